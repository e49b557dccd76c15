//! Bodies and parameters. Generated: do not edit.

use crate::models;
use serde::{Deserialize, Serialize};
pub use stats_wire::*;

/// The five figures of a window, with the amounts as strings. All are zero when it is empty.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DecimalStatistics {
    /// The total of the amounts.
    #[serde(rename = "sum")]
    pub sum: models::FigureText,
    /// The sum divided by the count, rounded half to even at 9 places.
    #[serde(rename = "avg")]
    pub avg: models::FigureText,
    /// The largest amount.
    #[serde(rename = "max")]
    pub max: models::FigureText,
    /// The smallest amount.
    #[serde(rename = "min")]
    pub min: models::FigureText,
    #[serde(rename = "count")]
    pub count: models::Count,
}

/// For programs to switch on. A code never changes its meaning.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorCode {
    #[serde(rename = "INVALID_JSON")]
    InvalidJson,
    #[serde(rename = "VALIDATION_ERROR")]
    ValidationError,
    #[serde(rename = "NOT_FOUND")]
    NotFound,
    #[serde(rename = "METHOD_NOT_ALLOWED")]
    MethodNotAllowed,
    #[serde(rename = "REQUEST_TIMEOUT")]
    RequestTimeout,
    #[serde(rename = "PAYLOAD_TOO_LARGE")]
    PayloadTooLarge,
    #[serde(rename = "UNSUPPORTED_MEDIA_TYPE")]
    UnsupportedMediaType,
    #[serde(rename = "TIMESTAMP_IN_FUTURE")]
    TimestampInFuture,
    #[serde(rename = "TIMESTAMP_WRONG_UNIT")]
    TimestampWrongUnit,
    #[serde(rename = "INTERNAL")]
    Internal,
}

impl From<ErrorCode> for &'static str {
    fn from(value: ErrorCode) -> Self {
        match value {
            ErrorCode::InvalidJson => "INVALID_JSON",
            ErrorCode::ValidationError => "VALIDATION_ERROR",
            ErrorCode::NotFound => "NOT_FOUND",
            ErrorCode::MethodNotAllowed => "METHOD_NOT_ALLOWED",
            ErrorCode::RequestTimeout => "REQUEST_TIMEOUT",
            ErrorCode::PayloadTooLarge => "PAYLOAD_TOO_LARGE",
            ErrorCode::UnsupportedMediaType => "UNSUPPORTED_MEDIA_TYPE",
            ErrorCode::TimestampInFuture => "TIMESTAMP_IN_FUTURE",
            ErrorCode::TimestampWrongUnit => "TIMESTAMP_WRONG_UNIT",
            ErrorCode::Internal => "INTERNAL",
        }
    }
}

/// One fault in a request.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ErrorDetail {
    /// A JSON Pointer into the body (empty for the body as a whole), or `/name` for a parameter.
    #[serde(rename = "path")]
    pub path: String,
    /// What is wrong there, and what to send instead.
    #[serde(rename = "message")]
    pub message: String,
}

/// The body of every failure.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ErrorResponse {
    #[serde(rename = "error")]
    pub error: models::Failure,
}

/// What went wrong.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Failure {
    #[serde(rename = "code")]
    pub code: models::ErrorCode,
    /// For people. It says what to send instead, and its wording may change.
    #[serde(rename = "message")]
    pub message: String,
    /// The fields at fault, where the failure has any. Only the first 20 are listed.
    #[serde(rename = "details", skip_serializing_if = "Option::is_none")]
    pub details: Option<Vec<models::ErrorDetail>>,
}

/// The answer to a probe.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Health {
    #[serde(rename = "status")]
    pub status: models::HealthStatus,
}

/// Always `ok`. A probe that fails gets an `ErrorResponse` instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum HealthStatus {
    #[serde(rename = "ok")]
    Ok,
}

impl From<HealthStatus> for &'static str {
    fn from(value: HealthStatus) -> Self {
        match value {
            HealthStatus::Ok => "ok",
        }
    }
}

/// The five figures of a window. All are zero when it is empty.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Statistics {
    /// The total of the amounts.
    #[serde(rename = "sum")]
    pub sum: models::Figure,
    /// The sum divided by the count, rounded half to even at 9 places.
    #[serde(rename = "avg")]
    pub avg: models::Figure,
    /// The largest amount.
    #[serde(rename = "max")]
    pub max: models::Figure,
    /// The smallest amount.
    #[serde(rename = "min")]
    pub min: models::Figure,
    #[serde(rename = "count")]
    pub count: models::Count,
}

/// One payment, refund or other amount at a point in time. `null` in an optional field means absent.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Transaction {
    #[serde(rename = "amount")]
    pub amount: models::Amount,
    #[serde(rename = "timestamp", skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<models::Timestamp>,
}
