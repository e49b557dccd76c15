//! Requests that wait for something to answer with.

use crate::operation::{LARGE_ANSWER_BYTES, holding};
use crate::{ApiError, Charge, Operation};
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use std::time::Duration;
use tokio::time::Instant;

/// One request to an operation with `x-waits`. Its answer may be large, so it holds a share of the body budget, but
/// not while it waits: a few waiting requests would take all of it.
pub struct Waiter<'a> {
    operation: &'a Operation,
    charge: Mutex<Option<Charge>>,
    waited: Mutex<Duration>,
}

impl<'a> Waiter<'a> {
    pub(crate) fn new(operation: &'a Operation) -> Self {
        Self { operation, charge: Mutex::default(), waited: Mutex::default() }
    }

    /// As [`Operation::answer`]. The time in [`Self::wait`] is what the caller asked for, and so is no latency.
    pub async fn answer(&self, stub: impl Future<Output = Result<Response, ApiError>>) -> Response {
        let start = Instant::now();
        let response = match self.take_share().await {
            Ok(()) => {
                let response = stub.await.into_response();
                holding(response, self.charge.lock().take())
            }
            Err(busy) => busy.into_response(),
        };
        let latency = start.elapsed().saturating_sub(*self.waited.lock());
        self.operation.metrics.observe(response.status(), latency);
        response
    }

    /// Awaits `news`, and then its turn in the budget, which can fail with a 503. Keep nothing large meanwhile.
    ///
    /// `None` means that the server is stopping: answer at once, and with little.
    pub async fn wait<T>(&self, news: impl Future<Output = T>) -> Result<Option<T>, ApiError> {
        *self.charge.lock() = None;
        let start = Instant::now();
        let news = tokio::select! {
            biased;
            () = self.operation.streams.closed() => None,
            news = news => Some(news),
        };
        *self.waited.lock() += start.elapsed();
        if news.is_some() {
            self.take_share().await?;
        }
        Ok(news)
    }

    async fn take_share(&self) -> Result<(), ApiError> {
        let charge = self.operation.intake.charge(LARGE_ANSWER_BYTES).await?;
        *self.charge.lock() = Some(charge);
        Ok(())
    }
}
