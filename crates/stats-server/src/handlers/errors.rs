//! Gives the domain's errors their status, code and path.

use axum::http::StatusCode;
use contract::{ApiError, Detail};
use stats_api::models::ErrorCode;
use window::Reason;

/// `transaction` is the JSON Pointer to the transaction at fault.
pub(super) fn refused(reason: Reason, transaction: &str) -> ApiError {
    let code = match reason {
        Reason::InFuture { .. } => ErrorCode::TimestampInFuture,
        Reason::WrongUnit(_) => ErrorCode::TimestampWrongUnit,
    };
    ApiError::of_fields(
        StatusCode::UNPROCESSABLE_ENTITY,
        code,
        [Detail::new(format!("{transaction}/timestamp"), reason)],
    )
}
