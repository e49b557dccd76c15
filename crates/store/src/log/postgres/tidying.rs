//! Deletes what has been trimmed, in the background.
//!
//! The log's tables turn over within seconds under load, and autovacuum comes once a minute at best. So it vacuums too.

use crate::postgres::{Commit, Fault, LENGTHY, Lane, only};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Notify;
use tokio::task::AbortHandle;
use tokio::time::{Instant, sleep};

const RETRY_PAUSE: Duration = Duration::from_secs(2);

pub(super) struct Tidying {
    asked: Arc<Notify>,
    task: AbortHandle,
}

impl Tidying {
    pub fn start(lane: Lane) -> Self {
        let asked = Arc::new(Notify::new());
        let own = asked.clone();
        let task = tokio::spawn(async move {
            loop {
                own.notified().await;
                let mut has_warned = false;
                while let Err(fault) = tidy(&lane).await {
                    if !std::mem::replace(&mut has_warned, true) {
                        tracing::warn!("the log's old rows stay for now: {fault}");
                    }
                    sleep(RETRY_PAUSE).await;
                }
            }
        });
        Self { asked, task: task.abort_handle() }
    }

    pub fn ask(&self) {
        self.asked.notify_one();
    }
}

impl Drop for Tidying {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn tidy(lane: &Lane) -> Result<(), Fault> {
    let mut connection = lane.hold(Instant::now() + 10 * LENGTHY).await?;
    if only(connection.call(Commit::Lazy, "SELECT tidy()", &[]).await?)?.try_get(0)? {
        let schema = &lane.database.schema;
        connection
            .script(&format!("VACUUM (SKIP_LOCKED) {schema}.entries, {schema}.chunks"))
            .await?;
    }
    Ok(())
}
