//! Gives the errors of decisions and edits their status, code and path.

use super::errors::{self, at, conflict, missing};
use axum::http::StatusCode;
use contract::ApiError;
use controls::{EditFault, KeyInUse, ScreenFault, Unmet};
use payments::{DecisionFault, IncrementFault, Refusal};
use stats_api::models::ErrorCode;
use std::convert::Infallible;
use store::WriteError;

/// `is_keyed` tells whether the id came from the `Idempotency-Key`.
pub(super) fn not_decided(fault: DecisionFault, is_keyed: bool) -> ApiError {
    let id = if is_keyed { "/Idempotency-Key" } else { "/id" };
    match fault {
        DecisionFault::IdConflict => conflict(ErrorCode::IdConflict, id, fault),
        DecisionFault::Voided => conflict(ErrorCode::TransactionVoided, id, fault),
        DecisionFault::Timestamp(fault) => {
            errors::refused(Refusal::Transaction(0, fault), |_| String::new())
        }
        DecisionFault::Increment(fault) => not_raised(fault),
        DecisionFault::HoldTooLong { .. } | DecisionFault::EmptyHold => {
            ApiError::invalid("/holdFor", fault)
        }
        DecisionFault::Screened(
            ScreenFault::EmptyValue { .. } | ScreenFault::MisspeltKind { .. },
        ) => ApiError::invalid("/keys", fault),
        DecisionFault::Screened(ScreenFault::NoControls) => {
            ApiError::new(StatusCode::SERVICE_UNAVAILABLE, ErrorCode::NoControls, fault)
        }
    }
}

fn not_raised(fault: IncrementFault) -> ApiError {
    let path = "/increments";
    match fault {
        IncrementFault::Unknown => {
            at(StatusCode::NOT_FOUND, ErrorCode::UnknownTransaction, path, fault)
        }
        IncrementFault::Denied => conflict(ErrorCode::TransactionDenied, path, fault),
        IncrementFault::Ended => conflict(ErrorCode::HoldEnded, path, fault),
        IncrementFault::TooManyEvents => conflict(ErrorCode::TooManyEvents, path, fault),
        IncrementFault::NoPayment | IncrementFault::KeysUnknown => ApiError::invalid(path, fault),
        IncrementFault::OtherKeys => ApiError::invalid("/keys", fault),
        IncrementFault::OtherCurrency => ApiError::invalid("/currency", fault),
        IncrementFault::Negative | IncrementFault::TooLarge => ApiError::invalid("/amount", fault),
    }
}

pub(crate) fn not_edited(fault: EditFault) -> ApiError {
    match &fault {
        EditFault::Invalid { position, flaw } => {
            ApiError::invalid(pointer(*position, flaw.field), &flaw.message)
        }
        EditFault::WouldReset { position, field, .. } => {
            conflict(ErrorCode::CountersWouldReset, &pointer(*position, field), &fault)
        }
        EditFault::WouldDrop(_) => {
            ApiError::new(StatusCode::CONFLICT, ErrorCode::CountersWouldReset, &fault)
        }
        EditFault::UnknownControl(_) => missing("/name", &fault),
        EditFault::TooManyControls => ApiError::invalid("/name", &fault),
    }
}

pub(super) fn not_erased(why: KeyInUse) -> ApiError {
    conflict(ErrorCode::KeyInUse, "/key", why)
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
    match why {
        Unmet::Changed => at(failed, ErrorCode::PreconditionFailed, "/If-Match", why),
        Unmet::Exists => at(failed, ErrorCode::PreconditionFailed, "/If-None-Match", why),
        Unmet::KeyReused => conflict(ErrorCode::IdConflict, "/Idempotency-Key", why),
    }
}

/// `position` is that of an item in a list. An empty `field` stands for the whole item.
pub(super) fn pointer(position: Option<usize>, field: &str) -> String {
    let parent = position.map(|position| format!("/{position}")).unwrap_or_default();
    if field.is_empty() { parent } else { format!("{parent}/{field}") }
}
