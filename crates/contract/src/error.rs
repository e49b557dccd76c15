//! The one error envelope.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{AppendHeaders, IntoResponse, Response};
use serde::Serialize;
use std::fmt::{self, Display};
use std::time::Duration;

// The bounds that `ErrorResponse` promises. Paths and messages quote the sender, who decides how long that is.
pub(crate) const MAX_DETAILS: usize = 20;
const MAX_PATH_CHARS: usize = 500;
const MAX_MESSAGE_CHARS: usize = 1_000;

/// The bound that the contracts put on `Retry-After`.
const MAX_RETRY_SECONDS: u128 = 60;

/// A failure, as the client is told it.
#[derive(Debug, Clone, Serialize)]
pub struct ApiError {
    /// For the log alone.
    #[serde(skip)]
    pub(crate) cause: Option<Box<str>>,
    #[serde(skip)]
    pub(crate) status: StatusCode,
    /// The `Retry-After` of a 503.
    #[serde(skip)]
    retry_seconds: u16,
    pub(crate) code: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) details: Vec<Detail>,
}

/// One fault in a request.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Detail {
    pub(crate) path: String,
    pub(crate) message: String,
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
        Self {
            cause: None,
            status,
            retry_seconds: 1,
            code: code.into(),
            message,
            details: Vec::new(),
        }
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
        Self { cause: None, status, retry_seconds: 1, code: code.into(), message, details }
    }

    /// 400 `VALIDATION_ERROR`.
    pub fn validation(details: impl IntoIterator<Item = Detail>) -> Self {
        Self::of_fields(StatusCode::BAD_REQUEST, "VALIDATION_ERROR", details)
    }

    /// 400 `VALIDATION_ERROR`, for one [`Detail`].
    pub fn invalid(path: impl AsRef<str>, message: impl Display) -> Self {
        Self::validation([Detail::new(path, message)])
    }

    /// 400 `BAD_REQUEST`.
    pub fn bad_request(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "BAD_REQUEST", message)
    }

    pub(crate) fn into_bad_request(self) -> Self {
        Self { details: self.details, ..Self::bad_request(self.message) }
    }

    /// 400 `INVALID_JSON`.
    pub(crate) fn invalid_json(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "INVALID_JSON", message)
    }

    /// 408 `REQUEST_TIMEOUT`.
    pub(crate) fn timeout(message: impl Display) -> Self {
        Self::new(StatusCode::REQUEST_TIMEOUT, "REQUEST_TIMEOUT", message)
    }

    /// 413 `PAYLOAD_TOO_LARGE`.
    pub(crate) fn too_large(message: impl Display) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "PAYLOAD_TOO_LARGE", message)
    }

    /// 415 `UNSUPPORTED_MEDIA_TYPE`.
    pub(crate) fn unsupported(message: impl Display) -> Self {
        Self::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "UNSUPPORTED_MEDIA_TYPE", message)
    }

    /// 503 `CAPACITY_EXCEEDED`.
    pub fn capacity(message: impl Display) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "CAPACITY_EXCEEDED", message)
    }

    /// Sets the `Retry-After` of a 503, rounded up to whole seconds. It is at most a minute, so put a longer wait
    /// into the message.
    #[must_use]
    pub fn retry_after(self, wait: Duration) -> Self {
        let seconds = wait.as_millis().div_ceil(1_000).clamp(1, MAX_RETRY_SECONDS);
        Self { retry_seconds: seconds as u16, ..self }
    }

    /// 500 `INTERNAL`. The cause goes to the log only.
    pub fn internal(cause: impl Display) -> Self {
        let error = Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "INTERNAL",
            "the server failed; its log has the cause",
        );
        Self { cause: Some(cause.to_string().into()), ..error }
    }

    /// The header that HTTP wants with this status.
    fn header(&self) -> Option<(&'static str, String)> {
        match self.status {
            StatusCode::UNAUTHORIZED => Some(("www-authenticate", "Bearer".into())),
            StatusCode::SERVICE_UNAVAILABLE => {
                Some(("retry-after", self.retry_seconds.to_string()))
            }
            _ => None,
        }
    }

    /// The whole text of a response that closes its connection.
    pub(crate) fn to_last_response(&self) -> String {
        let body = serde_json::to_string(&Envelope { error: self }).unwrap_or_default();
        let header =
            self.header().map(|(name, value)| format!("{name}: {value}\r\n")).unwrap_or_default();
        let head = format!(
            "HTTP/1.1 {}\r\nconnection: close\r\ncontent-type: application/json\r\n{header}",
            self.status
        );
        format!("{head}content-length: {}\r\n\r\n{body}", body.len())
    }
}

/// For a terminal: the message, or every fault on a line of its own.
impl Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.details.len() < 2 {
            return f.write_str(&self.message);
        }
        let line = |Detail { path, message }: &Detail| format!("{path}: {message}");
        f.write_str(&self.details.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for ApiError {}

impl IntoResponse for ApiError {
    /// The error rides along as an extension, for the server to log.
    fn into_response(self) -> Response {
        let mut response =
            (self.status, AppendHeaders(self.header()), Json(Envelope { error: &self }))
                .into_response();
        response.extensions_mut().insert(self);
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
