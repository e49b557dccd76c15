//! Runs work that blocks on a thread of its own.

use crate::StorageError;
use std::sync::mpsc;
use std::time::Duration;
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;

pub(crate) async fn blocking<T: Send + 'static, E: From<StorageError> + Send + 'static>(
    work: impl FnOnce() -> Result<T, E> + Send + 'static,
) -> Result<T, E> {
    spawn_blocking(work).await.map_err(StorageError::crashed)?
}

/// Like [`blocking`], but this thread sleeps until the work is done, for `patience` at most. Where the two share a
/// core, the work would otherwise wait for the rest of this thread's time slice.
pub(crate) async fn briefly_blocking<T: Send + 'static, E: From<StorageError> + Send + 'static>(
    patience: Duration,
    work: impl FnOnce() -> Result<T, E> + Send + 'static,
) -> Result<T, E> {
    let ((answer, outcome), (working, ended)) = (oneshot::channel(), mpsc::sync_channel::<()>(0));
    let task = spawn_blocking(move || {
        let _ = answer.send(work());
        drop(working);
    });
    let _ = ended.recv_timeout(patience);
    match outcome.await {
        Ok(outcome) => outcome,
        Err(gone) => {
            Err(task.await.err().map_or(StorageError::crashed(gone), StorageError::crashed).into())
        }
    }
}
