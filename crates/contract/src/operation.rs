//! One operation's way from a request to typed arguments.

use crate::access::Guard;
use crate::events::Streams;
use crate::metrics::OperationMetrics;
use crate::request::{BodyRules, QueryRules};
use crate::{ApiError, Events};
use axum::extract::Request;
use axum::http::{HeaderMap, Uri};
use axum::response::{IntoResponse, Response};
use serde::de::{DeserializeOwned, IgnoredAny};
use std::sync::Arc;
use std::time::Instant;

/// The compiled rules of one operation of a [`Contract`](crate::Contract).
pub struct Operation {
    /// `None` if the operation is public, or the service open.
    pub(crate) guard: Option<Guard>,
    pub(crate) query: QueryRules,
    pub(crate) body: Option<BodyRules>,
    pub(crate) metrics: OperationMetrics,
    pub(crate) streams: Arc<Streams>,
}

impl Operation {
    /// Runs the stub, and counts and times its answer.
    pub async fn answer(&self, stub: impl Future<Output = Result<Response, ApiError>>) -> Response {
        let start = Instant::now();
        let response = stub.await.into_response();
        self.metrics.observe(response.status(), start.elapsed());
        response
    }

    /// Refuses a caller who lacks the role that the contract's `security` asks for.
    pub async fn authorize(&self, headers: &HeaderMap) -> Result<(), ApiError> {
        match &self.guard {
            Some(guard) => guard.admit(headers).await,
            None => Ok(()),
        }
    }

    /// The query parameters, validated.
    pub fn query<T: DeserializeOwned>(&self, uri: &Uri) -> Result<T, ApiError> {
        self.query.decode(uri.query().unwrap_or_default())
    }

    /// Refuses any query parameter, for an operation that has none.
    pub fn no_query(&self, uri: &Uri) -> Result<(), ApiError> {
        uri.query().map_or(Ok(()), |query| self.query.decode(query).map(|IgnoredAny| ()))
    }

    /// A response of server-sent events, to the caller who sent `headers`.
    pub fn stream<T: 'static>(
        &self,
        headers: HeaderMap,
        events: Events<T>,
    ) -> Result<Response, ApiError> {
        self.streams.clone().respond(events, self.guard.clone(), headers)
    }

    /// The body, read and validated.
    pub async fn body<T: DeserializeOwned + Send + 'static>(
        &self,
        request: Request,
    ) -> Result<T, ApiError> {
        let rules = self
            .body
            .as_ref()
            .ok_or_else(|| ApiError::internal("the contract gives this operation no body"))?;
        rules.decode(request).await
    }
}
