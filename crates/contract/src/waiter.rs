//! Requests that wait for something to answer with.

use crate::{ApiError, Charge, Operation};
use axum::body::{Body, Bytes, HttpBody};
use axum::http::header::CONTENT_LENGTH;
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use hyper::body::Frame;
use parking_lot::Mutex;
use std::time::Duration;
use tokio::time::Instant;

/// A page of about a megabyte, and what it is made from.
const LARGE_ANSWER_BYTES: usize = 4 << 20;

/// One request to an operation with `x-waits` or `x-large-answer`. It holds a share of the body budget for its answer,
/// but not while it waits: a few waiting requests would take all of it.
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

/// Keeps the charge until the last of the answer has been sent.
fn holding(response: Response, charge: Option<Charge>) -> Response {
    struct Held(Bytes, #[expect(dead_code, reason = "it is only dropped")] Option<Charge>);
    impl AsRef<[u8]> for Held {
        fn as_ref(&self) -> &[u8] {
            &self.0
        }
    }
    let Some(mut charge) = charge else { return response };
    let length = response.body().size_hint().lower();
    // Its buffer may be half empty.
    charge.shrink_to(2 * length as usize);
    let mut charge = Some(charge);
    let hold = move |frame: Frame<Bytes>| {
        frame.map_data(|bytes| Bytes::from_owner(Held(bytes, charge.take())))
    };
    let mut response = response.map(|body| Body::new(body.map_frame(hold)));
    response.headers_mut().insert(CONTENT_LENGTH, length.into());
    response
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Contract, Limits, Policy};
    use axum::http::StatusCode;
    use futures_util::FutureExt;
    use std::future::pending;
    use std::pin::pin;
    use tokio::sync::oneshot;

    /// Its budget has room for one large answer.
    fn operation() -> Operation {
        let document = r#"{ "paths": { "/": { "get": { "operationId": "follow" } } } }"#;
        let limits = Limits { body_budget: 2 * LARGE_ANSWER_BYTES, ..Limits::default() };
        let policy = Policy { limits, ..Policy::default() };
        let contract = Contract::parse(document, policy, &prometheus::Registry::new());
        contract.unwrap().operation("follow").unwrap()
    }

    /// 200 for news, and 204 for a server that stops.
    async fn follow(operation: &Operation, news: impl Future) -> StatusCode {
        let waiter = operation.waiter();
        let stub = async {
            let news = waiter.wait(news).await?;
            Ok(news.map_or(StatusCode::NO_CONTENT, |_| StatusCode::OK).into_response())
        };
        waiter.answer(stub).await.status()
    }

    #[tokio::test]
    async fn a_request_holds_its_share_of_the_budget_except_while_it_waits() {
        let (operation, (tell, news)) = (operation(), oneshot::channel());
        let share = || operation.intake.charge(LARGE_ANSWER_BYTES).now_or_never().unwrap();
        let mut request = pin!(follow(&operation, news));
        assert_eq!(request.as_mut().now_or_never(), None);
        let other = share().unwrap();
        tell.send(()).unwrap();
        assert_eq!(request.as_mut().now_or_never(), None);
        drop(other);
        assert_eq!(request.await, StatusCode::OK);

        let other = share().unwrap();
        let waiter = operation.waiter();
        assert!(waiter.answer(async { Ok(().into_response()) }).now_or_never().is_none());
        drop(other);
    }

    #[tokio::test]
    async fn a_server_that_stops_ends_every_wait_though_the_budget_is_spent() {
        let operation = operation();
        let mut request = pin!(follow(&operation, pending::<()>()));
        assert_eq!(request.as_mut().now_or_never(), None);
        let _other = operation.intake.charge(LARGE_ANSWER_BYTES).await.unwrap();
        operation.streams.close();
        assert_eq!(request.now_or_never(), Some(StatusCode::NO_CONTENT));
    }
}
