//! Streams a backup, and logs how that ended.

use super::errors;
use contract::{ApiError, Download};
use futures_util::stream;
use jiff::Timestamp;
use payments::Actor;
use store::{Backup, BackupError, Store};
use window::Millis;

struct Transfer {
    backup: Backup,
    bytes: usize,
    /// Set from the first chunk until the outcome is logged.
    is_under_way: bool,
}

pub(super) async fn download(
    store: &Store,
    actor: Actor,
    is_head: bool,
) -> Result<Download, ApiError> {
    let now = store.read(|engine| engine.now()).await.map_err(errors::unavailable)?;
    // Nobody gets the data, so the audit trail must not say so.
    if is_head {
        return Ok(Download::new(&file_name(now), stream::empty::<Result<Vec<u8>, BackupError>>()));
    }
    let backup = store.backup(actor).await.map_err(errors::no_backup)?;
    let transfer = Transfer { backup, bytes: 0, is_under_way: false };
    let chunks = stream::try_unfold(transfer, async |mut transfer| {
        transfer.next().await.map(|chunk| Some((chunk?, transfer)))
    });
    Ok(Download::new(&file_name(now), chunks))
}

impl Transfer {
    async fn next(&mut self) -> Result<Option<Vec<u8>>, BackupError> {
        self.is_under_way = true;
        let next = self.backup.next().await;
        match &next {
            Ok(Some(chunk)) => self.bytes += chunk.len(),
            Ok(None) => tracing::info!("sent a backup of {} bytes", self.bytes),
            Err(cause) => tracing::warn!("a backup broke off after {} bytes: {cause}", self.bytes),
        }
        self.is_under_way = matches!(next, Ok(Some(_)));
        next
    }
}

impl Drop for Transfer {
    fn drop(&mut self) {
        if self.is_under_way {
            tracing::warn!(
                "a backup broke off after {} bytes: its client left or stopped reading, or the service is stopping",
                self.bytes
            );
        }
    }
}

/// It sorts by time, and has no colon, which Windows forbids.
fn file_name(now: Millis) -> String {
    let time = Timestamp::from_millisecond(now).unwrap_or_default();
    format!("realtime-statistic-{}.backup", time.strftime("%Y%m%dT%H%M%SZ"))
}
