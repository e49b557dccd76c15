//! The one error envelope.

use axum::Json;
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use std::fmt::Display;

// The bounds that `ErrorResponse` promises. Paths and messages quote the sender, who decides how long that is.
pub(crate) const MAX_DETAILS: usize = 20;
const MAX_PATH_CHARS: usize = 500;
const MAX_MESSAGE_CHARS: usize = 1_000;

/// A failure, as the client is told it.
#[derive(Debug, Serialize)]
pub struct ApiError {
    #[serde(skip)]
    status: StatusCode,
    code: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    details: Vec<Detail>,
}

/// One fault in a request.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Detail {
    path: String,
    message: String,
}

#[derive(Serialize)]
struct Envelope<'a> {
    error: &'a ApiError,
}

impl Detail {
    /// `path` is a JSON Pointer into the body, or `/name` for a parameter.
    pub fn new(path: impl AsRef<str>, message: impl Display) -> Self {
        Self {
            path: shorten(path.as_ref(), MAX_PATH_CHARS),
            message: shorten(&message.to_string(), MAX_MESSAGE_CHARS),
        }
    }
}

impl ApiError {
    /// A failure that concerns no field in particular.
    pub fn new(status: StatusCode, code: impl Into<&'static str>, message: impl Display) -> Self {
        let message = shorten(&message.to_string(), MAX_MESSAGE_CHARS);
        Self { status, code: code.into(), message, details: Vec::new() }
    }

    /// A failure of some fields. The message repeats the first, for those who read nothing else.
    pub fn of_fields(
        status: StatusCode,
        code: impl Into<&'static str>,
        details: impl IntoIterator<Item = Detail>,
    ) -> Self {
        let details: Vec<Detail> = details.into_iter().take(MAX_DETAILS).collect();
        let mut message = match details.first() {
            Some(Detail { path, message }) if path.is_empty() => format!("the body: {message}"),
            Some(Detail { path, message }) => format!("{path}: {message}"),
            None => "the request is not valid".to_owned(),
        };
        if details.len() > 1 {
            message.push_str(" (details lists more)");
        }
        Self { status, code: code.into(), message, details }
    }

    /// 400 `VALIDATION_ERROR`.
    pub fn validation(details: impl IntoIterator<Item = Detail>) -> Self {
        Self::of_fields(StatusCode::BAD_REQUEST, "VALIDATION_ERROR", details)
    }

    /// 400 `INVALID_JSON`.
    pub(crate) fn invalid_json(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "INVALID_JSON", message)
    }

    /// 500 `INTERNAL`. The cause goes to the log only.
    pub fn internal(cause: impl Display) -> Self {
        tracing::error!(cause = ?cause.to_string(), "a request failed");
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "INTERNAL",
            "the server failed; its log has the cause",
        )
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(Envelope { error: &self })).into_response();
        if self.status == StatusCode::SERVICE_UNAVAILABLE {
            response.headers_mut().insert(RETRY_AFTER, HeaderValue::from_static("1"));
        }
        response
    }
}

/// Cuts `text` to `max_chars`, marking the cut.
pub(crate) fn shorten(text: &str, max_chars: usize) -> String {
    if text.chars().nth(max_chars).is_none() {
        return text.to_owned();
    }
    text.chars().take(max_chars - 1).chain(['…']).collect()
}

/// The JSON Pointer to the member `name` of `parent`.
pub(crate) fn pointer(parent: &str, name: &str) -> String {
    format!("{parent}/{}", name.replace('~', "~0").replace('/', "~1"))
}

/// What serde_json says, without the line and column.
pub(crate) fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned()
}
