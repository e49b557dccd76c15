//! Memory that requests share, and wait their turn for.
//!
//! A request takes the most that it may need at once, and later only gives some back. So none waits while it holds a
//! part, and no two can wait for each other.

use crate::ApiError;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

pub(super) struct Budget {
    pool: Arc<Semaphore>,
    total: usize,
    patience: Duration,
}

/// The memory that one request holds. Dropping it lets waiting requests go on.
#[derive(Default)]
pub struct Charge(Option<OwnedSemaphorePermit>);

impl Budget {
    pub fn new(total: usize, patience: Duration) -> Self {
        let total = total.min(Semaphore::MAX_PERMITS).min(u32::MAX as usize);
        Self { pool: Arc::new(Semaphore::new(total)), total, patience }
    }

    /// A request gets three quarters at most. So no two huge ones run at once, and none waits for every small one to
    /// end, with all others queued behind it. It gets 503 after the client timeout.
    pub async fn charge(&self, bytes: usize) -> Result<Charge, ApiError> {
        let share = self.pool.clone().acquire_many_owned(bytes.min(self.total / 4 * 3) as u32);
        let busy =
            |_| ApiError::capacity("too many bodies are waiting for their turn: try again shortly");
        // Boxed, so that requests that do not wait do not carry its state.
        let share = Box::pin(timeout(self.patience, share)).await.map_err(busy)?;
        Ok(Charge(Some(share.map_err(ApiError::internal)?)))
    }

    pub fn is_tight(&self) -> bool {
        self.pool.available_permits() < self.total / 2
    }
}

impl Charge {
    pub(crate) fn shrink_to(&mut self, bytes: usize) {
        if let Some(share) = &mut self.0 {
            drop(share.split(share.num_permits().saturating_sub(bytes)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use futures_util::FutureExt;
    use std::pin::pin;

    #[tokio::test]
    async fn a_request_waits_until_memory_returns_and_a_huge_one_leaves_a_quarter() {
        let budget = Budget::new(100, Duration::from_secs(600));
        let mut first = budget.charge(70).await.unwrap();
        let mut second = pin!(budget.charge(50));
        assert!(second.as_mut().now_or_never().is_none());
        first.shrink_to(25);
        let (second, mut huge) = (second.await.unwrap(), pin!(budget.charge(500)));
        assert!(huge.as_mut().now_or_never().is_none());
        drop(second);
        assert!(huge.await.is_ok_and(|_| budget.is_tight()));
    }

    #[tokio::test]
    async fn a_request_that_waits_too_long_is_refused() {
        let budget = Budget::new(100, Duration::ZERO);
        let _most = budget.charge(100).await.unwrap();
        assert!(budget.charge(26).await.is_err_and(|error| error.code == "CAPACITY_EXCEEDED"));
    }
}
