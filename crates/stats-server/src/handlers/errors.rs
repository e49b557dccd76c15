//! Gives the domain's errors their status, code and path.

use super::control_errors::unmet;
use axum::http::StatusCode;
use contract::{ApiError, Detail};
use controls::Unmet;
use payments::{CorrectionFault, Refusal};
use stats_api::models::ErrorCode;
use std::fmt::Display;
use std::time::Duration;
use store::{BackupError, NotWritten, SearchError, TopError, Unavailable, WriteError};
use window::{HistoryFault, LimitFault, Span, TransactionFault, WindowTooLong};

const UNPROCESSABLE: StatusCode = StatusCode::UNPROCESSABLE_ENTITY;

/// A failure of the one field or parameter at `path`.
pub(super) fn at(status: StatusCode, code: ErrorCode, path: &str, why: impl Display) -> ApiError {
    ApiError::of_fields(status, code, [Detail::new(path, why)])
}

pub(super) fn conflict(code: ErrorCode, path: &str, why: impl Display) -> ApiError {
    at(StatusCode::CONFLICT, code, path, why)
}

pub(super) fn missing(path: &str, why: impl Display) -> ApiError {
    at(StatusCode::NOT_FOUND, ErrorCode::NotFound, path, why)
}

/// `refused` words what is particular to the kind of write.
pub(super) fn not_written<Fault>(
    error: WriteError<Fault>,
    refused: impl FnOnce(Fault) -> ApiError,
) -> ApiError {
    match error {
        WriteError::Refused(fault) => refused(fault),
        WriteError::Unmet(why) => unmet(why),
        WriteError::NotWritten(NotWritten::MemoryFull { fits_in }) => at_memory_limit(fits_in),
        WriteError::NotWritten(NotWritten::Unavailable(why)) => unavailable(why),
        WriteError::NotWritten(why @ NotWritten::TooManyUpdates) => {
            ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, ErrorCode::PayloadTooLarge, why)
        }
    }
}

fn at_memory_limit(fits_in: Option<Span>) -> ApiError {
    let Some(wait) = fits_in else {
        let message = "this write alone needs more than the memory limit, so waiting will not help: send less at once, or raise --memory-limit";
        return ApiError::capacity(message).retry_after(Duration::MAX);
    };
    let seconds = wait.millis().unsigned_abs().div_ceil(1_000).max(1);
    ApiError::capacity(format_args!(
        "the memory limit is reached: enough for this write expires in {seconds} s at the earliest"
    ))
    .retry_after(Duration::from_secs(seconds))
}

/// `is_keyed` tells whether the id came from the `Idempotency-Key`. `pointer` gives the JSON Pointer to the transaction
/// at a position.
pub(super) fn not_recorded(
    error: WriteError<Refusal>,
    is_keyed: bool,
    pointer: impl FnOnce(usize) -> String,
) -> ApiError {
    not_written(error, |refusal| match refusal {
        Refusal::IdConflict(_) if is_keyed => unmet(Unmet::KeyReused),
        _ => refused(refusal, pointer),
    })
}

pub(super) fn not_corrected(fault: CorrectionFault) -> ApiError {
    match fault {
        CorrectionFault::Unknown { .. } => {
            at(StatusCode::NOT_FOUND, ErrorCode::UnknownTransaction, "/id", fault)
        }
        CorrectionFault::Voided => conflict(ErrorCode::TransactionVoided, "/id", fault),
        CorrectionFault::Denied => conflict(ErrorCode::TransactionDenied, "/id", fault),
        CorrectionFault::Increment => conflict(ErrorCode::IdConflict, "/id", fault),
        CorrectionFault::TooManyEvents => conflict(ErrorCode::TooManyEvents, "/id", fault),
        CorrectionFault::EventConflict => conflict(ErrorCode::IdConflict, "/eventId", fault),
        CorrectionFault::TooManyAwaited => ApiError::capacity(fault).retry_after(Duration::MAX),
        CorrectionFault::OtherSign | CorrectionFault::TooLarge => {
            ApiError::invalid("/amount", fault)
        }
    }
}

pub(super) fn unavailable(why: Unavailable) -> ApiError {
    ApiError::new(StatusCode::SERVICE_UNAVAILABLE, ErrorCode::StorageUnavailable, why)
}

pub(super) fn not_found(error: SearchError) -> ApiError {
    match error {
        SearchError::Unavailable(why) => unavailable(why),
        SearchError::UnknownControl(_) => missing("/control", error),
    }
}

pub(super) fn no_backup(error: BackupError) -> ApiError {
    match error {
        BackupError::Unavailable(why) => unavailable(why),
        _ => ApiError::capacity(error),
    }
}

pub(super) fn refused(refusal: Refusal, pointer: impl FnOnce(usize) -> String) -> ApiError {
    match refusal {
        Refusal::Transaction(index, fault) => {
            let (status, code) = match fault {
                TransactionFault::InFuture { .. } => (UNPROCESSABLE, ErrorCode::TimestampInFuture),
                TransactionFault::WrongUnit(_) => (UNPROCESSABLE, ErrorCode::TimestampWrongUnit),
                TransactionFault::Dated => (StatusCode::BAD_REQUEST, ErrorCode::ValidationError),
            };
            at(status, code, &format!("{}/timestamp", pointer(index)), fault)
        }
        Refusal::IdConflict(index) => {
            conflict(ErrorCode::IdConflict, &format!("{}/id", pointer(index)), refusal)
        }
        Refusal::Limit(index, fault) => match fault {
            LimitFault::Window(fault) => window_too_long(fault, &format!("/limits/{index}")),
            LimitFault::ForeignKey => ApiError::invalid(format!("/limits/{index}/key"), fault),
            LimitFault::TooMany => ApiError::invalid(format!("/limits/{index}"), fault),
        },
    }
}

/// `parent` is the JSON Pointer to what has the `window`.
pub(super) fn window_too_long(fault: WindowTooLong, parent: &str) -> ApiError {
    at(UNPROCESSABLE, ErrorCode::WindowTooLong, &format!("{parent}/window"), fault)
}

pub(super) fn no_history(fault: HistoryFault) -> ApiError {
    match fault {
        HistoryFault::Window(fault) => window_too_long(fault, ""),
        HistoryFault::StepOffResolution(_) | HistoryFault::StepTooShort(_) => {
            ApiError::invalid("/step", fault)
        }
    }
}

pub(super) fn no_top(error: TopError) -> ApiError {
    match error {
        TopError::Window(fault) => window_too_long(fault, ""),
        TopError::Unavailable(why) => unavailable(why),
        TopError::Busy => ApiError::capacity(error),
    }
}
