//! One operation's way from a request to typed arguments.

use crate::access::{Guard, Protection};
use crate::events::Streams;
use crate::metrics::OperationMetrics;
use crate::request::{BodyRules, IgnoredBody, Intake, ParameterRules, RawBodyRules};
use crate::{ApiError, Caller, Charge, Events, RawBody, Waiter};
use axum::RequestExt;
use axum::extract::{RawPathParams, Request};
use axum::http::{HeaderMap, HeaderName, Uri};
use axum::response::{IntoResponse, Response};
use serde::de::{DeserializeOwned, IgnoredAny};
use std::sync::Arc;
use std::time::Instant;

/// The compiled rules of one operation of a [`Contract`](crate::Contract).
pub struct Operation {
    /// `None` if the operation is public, or the service has no credentials.
    pub(crate) guard: Option<Guard>,
    /// `None` if the operation is public, or the service is not in protected mode.
    pub(crate) protection: Option<Protection>,
    pub(crate) query: ParameterRules,
    pub(crate) path: Option<ParameterRules>,
    /// Whether the contract has this code among those of the operation's 400.
    pub(crate) lists_bad_request: bool,
    pub(crate) headers: Option<ParameterRules>,
    /// Each with its path in an error.
    pub(crate) unhonoured_headers: Vec<(HeaderName, String)>,
    pub(crate) cookies: Option<ParameterRules>,
    pub(crate) body: Option<Arc<BodyRules>>,
    pub(crate) raw_body: Option<RawBodyRules>,
    pub(crate) ignored_body: Option<IgnoredBody>,
    pub(crate) has_large_answer: bool,
    pub(crate) intake: Arc<Intake>,
    pub(crate) metrics: OperationMetrics,
    pub(crate) streams: Arc<Streams>,
}

impl Operation {
    /// Runs the stub, and counts and times its answer.
    pub async fn answer(&self, stub: impl Future<Output = Result<Response, ApiError>>) -> Response {
        if self.has_large_answer {
            return self.waiter().answer(stub).await;
        }
        let start = Instant::now();
        let response = stub.await.into_response();
        self.metrics.observe(response.status(), start.elapsed());
        response
    }

    /// For one request to an operation with `x-waits`, which [`Waiter::answer`] then answers.
    pub fn waiter(&self) -> Waiter<'_> {
        Waiter::new(self)
    }

    /// Refuses a caller who lacks the role that the contract's `security` asks for, or whom protected mode shuts out.
    pub async fn authorize(&self, uri: &Uri, headers: &HeaderMap) -> Result<Caller<'_>, ApiError> {
        let identity = match &self.guard {
            Some(guard) => Some(guard.admit(headers).await?),
            None => None,
        };
        let limited_by = match &self.protection {
            Some(protection) => protection.admit(uri, headers)?.map(|reason| (protection, reason)),
            None => None,
        };
        Ok(Caller { identity, limited_by })
    }

    /// The query parameters, validated.
    pub fn query<T: DeserializeOwned>(&self, uri: &Uri) -> Result<T, ApiError> {
        let decoded = self.query.decode_query(uri.query().unwrap_or_default());
        decoded.map_err(|error| match &self.ignored_body {
            Some(ignored_body) => ignored_body.explain(error, &self.query.names),
            None => error,
        })
    }

    /// Refuses any query parameter, for an operation that has none.
    pub fn no_query(&self, uri: &Uri) -> Result<(), ApiError> {
        uri.query().map_or(Ok(()), |_| self.query(uri).map(|IgnoredAny| ()))
    }

    /// Refuses a header of `x-binding-headers` that the operation does not declare, and so would ignore.
    pub fn no_unhonoured_headers(&self, headers: &HeaderMap) -> Result<(), ApiError> {
        let found = self.unhonoured_headers.iter().find(|(name, _)| headers.contains_key(name));
        found.map_or(Ok(()), |(_, path)| {
            let message = "is not supported by this operation, so nothing was changed";
            Err(ApiError::invalid(path, message))
        })
    }

    /// The path's parameters, validated. A fault in them is a `BAD_REQUEST` where the contract lists that code,
    /// and otherwise a `VALIDATION_ERROR`.
    pub async fn path<T: DeserializeOwned>(
        &self,
        mut request: Request,
    ) -> Result<(T, Request), ApiError> {
        let raw = request.extract_parts::<RawPathParams>().await;
        let rules = declared(&self.path)?;
        let path = raw.map_err(|_| rules.not_utf8()).and_then(|raw| rules.decode_path(&raw));
        let coded =
            |error: ApiError| if self.lists_bad_request { error.into_bad_request() } else { error };
        Ok((path.map_err(coded)?, request))
    }

    /// The header parameters, validated.
    pub fn headers<T: DeserializeOwned>(&self, headers: &HeaderMap) -> Result<T, ApiError> {
        declared(&self.headers)?.decode_headers(headers)
    }

    /// The cookie parameters, validated.
    pub fn cookies<T: DeserializeOwned>(&self, headers: &HeaderMap) -> Result<T, ApiError> {
        declared(&self.cookies)?.decode_cookies(headers)
    }

    /// A response of server-sent events, to the caller who sent `headers`.
    pub fn stream<T: 'static>(
        &self,
        headers: HeaderMap,
        events: Events<T>,
    ) -> Result<Response, ApiError> {
        self.streams.clone().respond(events, self.guard.clone(), headers)
    }

    /// The body, read and validated, and the memory that it takes. Keep the charge until the request is answered.
    pub async fn body<T: DeserializeOwned + Send + 'static>(
        &self,
        request: Request,
    ) -> Result<(T, Charge), ApiError> {
        declared(&self.body)?.decode(&self.intake, request, None).await
    }

    /// The body of an operation with `x-raw-body`, and the memory that it takes.
    pub async fn raw_body(&self, request: Request) -> Result<(RawBody, Charge), ApiError> {
        declared(&self.raw_body)?.read(&self.intake, request).await
    }

    /// A body that comes from a file and not in a request, validated by the same rules. It needs no runtime.
    pub fn body_from_bytes<T: DeserializeOwned>(
        &self,
        content_type: &str,
        bytes: &[u8],
    ) -> Result<T, ApiError> {
        declared(&self.body)?.decode_bytes(content_type, bytes)
    }

    /// For an operation that takes no body: refuses one that `x-ignored-body` rules out, or that cannot be read.
    pub async fn ignored_body(&self, request: Request) -> Result<(), ApiError> {
        declared(&self.ignored_body)?.inspect(&self.intake, request).await
    }
}

pub(crate) fn declared<T>(rules: &Option<T>) -> Result<&T, ApiError> {
    rules
        .as_ref()
        .ok_or_else(|| ApiError::internal("the stub asks for what the contract does not declare"))
}
