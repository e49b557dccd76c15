//! Gives the errors of decisions and edits their status, code and path.

use super::errors;
use axum::http::StatusCode;
use contract::{ApiError, Detail};
use controls::{EditFault, KeyInUse, ScreenFault, Unmet};
use payments::{DecisionFault, IncrementFault, Refusal};
use stats_api::models::ErrorCode;
use std::convert::Infallible;
use store::WriteError;

/// `is_keyed` tells whether the id came from the `Idempotency-Key`.
pub(super) fn not_decided(fault: DecisionFault, is_keyed: bool) -> ApiError {
    let id = Detail::new(if is_keyed { "/Idempotency-Key" } else { "/id" }, &fault);
    match fault {
        DecisionFault::IdConflict => conflict(ErrorCode::IdConflict, id),
        DecisionFault::Voided => conflict(ErrorCode::TransactionVoided, id),
        DecisionFault::Timestamp(fault) => {
            errors::refused(Refusal::Transaction(0, fault), |_| String::new())
        }
        DecisionFault::Increment(fault) => not_raised(fault),
        DecisionFault::HoldTooLong { .. } | DecisionFault::EmptyHold => {
            ApiError::validation([Detail::new("/holdFor", fault)])
        }
        DecisionFault::Screened(
            ScreenFault::EmptyValue { .. } | ScreenFault::MisspeltKind { .. },
        ) => ApiError::validation([Detail::new("/keys", fault)]),
        DecisionFault::Screened(ScreenFault::NoControls) => {
            ApiError::new(StatusCode::SERVICE_UNAVAILABLE, ErrorCode::NoControls, fault)
        }
    }
}

fn not_raised(fault: IncrementFault) -> ApiError {
    let (at, invalid) = (Detail::new("/increments", fault), |path: &str| {
        ApiError::validation([Detail::new(path, fault)])
    });
    match fault {
        IncrementFault::Unknown => {
            ApiError::of_fields(StatusCode::NOT_FOUND, ErrorCode::UnknownTransaction, [at])
        }
        IncrementFault::Denied => conflict(ErrorCode::TransactionDenied, at),
        IncrementFault::Ended => conflict(ErrorCode::HoldEnded, at),
        IncrementFault::TooManyEvents => conflict(ErrorCode::TooManyEvents, at),
        IncrementFault::NoPayment | IncrementFault::KeysUnknown => invalid("/increments"),
        IncrementFault::OtherKeys => invalid("/keys"),
        IncrementFault::OtherCurrency => invalid("/currency"),
        IncrementFault::Negative | IncrementFault::TooLarge => invalid("/amount"),
    }
}

pub(crate) fn not_edited(fault: EditFault) -> ApiError {
    let at = |path: &str| [Detail::new(path, &fault)];
    match &fault {
        EditFault::Invalid { position, flaw } => {
            ApiError::validation([Detail::new(pointer(*position, flaw.field), &flaw.message)])
        }
        EditFault::WouldReset { position, field, .. } => {
            let detail = Detail::new(pointer(*position, field), &fault);
            conflict(ErrorCode::CountersWouldReset, detail)
        }
        EditFault::WouldDrop(_) => {
            ApiError::new(StatusCode::CONFLICT, ErrorCode::CountersWouldReset, &fault)
        }
        EditFault::UnknownControl(_) => {
            ApiError::of_fields(StatusCode::NOT_FOUND, ErrorCode::NotFound, at("/name"))
        }
        EditFault::TooManyControls => ApiError::validation(at("/name")),
    }
}

pub(super) fn not_erased(why: KeyInUse) -> ApiError {
    conflict(ErrorCode::KeyInUse, Detail::new("/key", why))
}

pub(super) fn not_cleared(error: WriteError<Infallible>) -> ApiError {
    match error {
        WriteError::Unmet(Unmet::Exists) => {
            let message = "this would empty the counters of every control, and give every key its limits again: add ?reset=true to accept that";
            ApiError::new(StatusCode::CONFLICT, ErrorCode::CountersWouldReset, message)
        }
        _ => errors::not_written(error, |never| match never {}),
    }
}

pub(super) fn unmet(why: Unmet) -> ApiError {
    let failed = StatusCode::PRECONDITION_FAILED;
    let (status, code, header) = match why {
        Unmet::Changed => (failed, ErrorCode::PreconditionFailed, "/If-Match"),
        Unmet::Exists => (failed, ErrorCode::PreconditionFailed, "/If-None-Match"),
        Unmet::KeyReused => (StatusCode::CONFLICT, ErrorCode::IdConflict, "/Idempotency-Key"),
    };
    ApiError::of_fields(status, code, [Detail::new(header, why)])
}

/// For a key that has no block, or no override.
pub(super) fn key_lacks(message: impl std::fmt::Display) -> ApiError {
    ApiError::of_fields(StatusCode::NOT_FOUND, ErrorCode::NotFound, [Detail::new("/key", message)])
}

fn conflict(code: ErrorCode, detail: Detail) -> ApiError {
    ApiError::of_fields(StatusCode::CONFLICT, code, [detail])
}

/// `position` is that of a control in a list. An empty `field` stands for the whole control.
fn pointer(position: Option<usize>, field: &str) -> String {
    let parent = position.map(|position| format!("/{position}")).unwrap_or_default();
    if field.is_empty() { parent } else { format!("{parent}/{field}") }
}
