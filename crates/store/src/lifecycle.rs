//! How the store and the task that looks after its log tell each other of start and end.

use crate::StorageError;
use std::sync::Arc;
use tokio::sync::SetOnce;

/// The store's end of the task.
pub(crate) struct Keeper(pub Arc<Signals>);

#[derive(Default)]
pub(crate) struct Signals {
    pub restored: SetOnce<Result<(), Arc<StorageError>>>,
    pub stop: SetOnce<()>,
    failed: SetOnce<Arc<StorageError>>,
    stopped: SetOnce<()>,
}

impl Signals {
    /// The task's last word.
    pub fn end(&self, outcome: Result<(), StorageError>) {
        if let Err(error) = outcome.map_err(Arc::new) {
            let _ = self.restored.set(Err(error.clone()));
            let _ = self.failed.set(error);
        }
        let _ = self.stopped.set(());
    }
}

impl Keeper {
    pub async fn restored(&self) -> Result<(), Arc<StorageError>> {
        self.0.restored.wait().await.clone()
    }

    pub async fn failed(&self) -> Arc<StorageError> {
        self.0.failed.wait().await.clone()
    }

    pub async fn stop(&self) {
        let _ = self.0.stop.set(());
        if self.0.restored.initialized() {
            self.0.stopped.wait().await;
        }
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.0.stop.set(());
    }
}
