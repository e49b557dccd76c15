//! Runs the background tasks, and makes sure that nobody waits for one that has ended.

use super::{Pipeline, Shared};
use crate::migrate::Migrate;
use crate::{GivenSettings, StorageError, Unavailable};
use std::sync::Arc;
use std::time::Duration;
use tokio::task::{JoinHandle, JoinSet, yield_now};
use tokio::time::sleep;
use window::Engine;

/// Together these visit every key in about a second.
const SWEEP_PAUSE: Duration = Duration::from_millis(8);
const SWEEP_STEPS_PER_PAUSE: usize = Engine::SWEEP_STEPS / 128;

/// Aborting the returned task ends all of them at once, as a kill would.
pub(crate) fn spawn(
    log: impl Migrate,
    shared: Arc<Shared>,
    given: GivenSettings,
) -> JoinHandle<()> {
    tokio::spawn(async move {
        let mut tasks = JoinSet::new();
        tasks.spawn(Pipeline::new(log, shared.clone(), given).run());
        tasks.spawn(sweep(shared.clone()));
        let outcome = tasks.join_next().await.unwrap_or(Ok(Ok(())));
        tasks.shutdown().await;
        let outcome = outcome.unwrap_or_else(|panic| Err(StorageError::Crashed(panic.to_string())));
        let unavailable =
            if outcome.is_ok() { Unavailable::NotWritable } else { Unavailable::Unreachable };
        let mut state = shared.lock();
        state.unavailable = state.readable().err().or(Some(unavailable));
        drop(state);
        shared.inbox.close();
        if let Err(error) = outcome.map_err(Arc::new) {
            let _ = shared.restored.set(Err(error.clone()));
            let _ = shared.failed.set(error);
        }
        let _ = shared.stopped.set(());
    })
}

/// Frees what has expired. Each step takes the lock anew, and lets waiting requests go first.
async fn sweep(shared: Arc<Shared>) -> Result<(), StorageError> {
    loop {
        let mut steps = 0;
        while steps < SWEEP_STEPS_PER_PAUSE && shared.lock().machine.book.sweep_step() {
            steps += 1;
            yield_now().await;
        }
        sleep(if steps == 0 { super::TICK } else { SWEEP_PAUSE }).await;
    }
}
