//! Gives the domain's errors their status, code and words.

use crate::dynamo::{Fault, MAX_PAGE_ITEMS, MAX_TRANSACTION_BYTES, MAX_TRANSACTION_ITEMS};
use crate::registry::RegistryError;
use crate::rule_table::{MAX_HOST_PAGES, RuleError};
use axum::http::StatusCode;
use contract::{ApiError, Detail};
use rules_api::models::{ErrorCode, Target};

impl From<RegistryError> for ApiError {
    fn from(error: RegistryError) -> Self {
        match error {
            RegistryError::NotFound => no_target(ErrorCode::NotFound),
            RegistryError::Taken => taken(
                ErrorCode::TargetExists,
                "/tableName",
                "is registered already, in this region and account",
            ),
            RegistryError::Failed(fault) => {
                Self::internal(format_args!("the registry failed: {fault}"))
            }
        }
    }
}

pub fn no_target(code: ErrorCode) -> ApiError {
    ApiError::new(StatusCode::NOT_FOUND, code, "there is no such target: GET /targets lists them")
}

pub fn of_rule(error: RuleError, target: &Target) -> ApiError {
    match error {
        RuleError::NotFound => {
            ApiError::new(StatusCode::NOT_FOUND, ErrorCode::NotFound, "there is no such rule")
        }
        RuleError::Taken => {
            taken(ErrorCode::RuleExists, "/priority", "is taken by another rule of this kind")
        }
        RuleError::Changed => ApiError::new(
            StatusCode::PRECONDITION_FAILED,
            ErrorCode::PreconditionFailed,
            "the rule has changed: read it again",
        ),
        RuleError::NoHost => {
            ApiError::new(StatusCode::NOT_FOUND, ErrorCode::NotFound, "there is no such host")
        }
        RuleError::HostExists => taken(ErrorCode::HostExists, "/host", "is in this target already"),
        RuleError::RulesChanged => ApiError::new(
            StatusCode::CONFLICT,
            ErrorCode::RulesChanged,
            "the order does not name exactly the host's rules of this type: read them again",
        ),
        RuleError::TooManyMoves => ApiError::invalid(
            "/order",
            format_args!(
                "moves more than the {MAX_TRANSACTION_ITEMS} rules or {} MB that can move at once: reorder in \
                 smaller steps, or give one rule a new priority",
                (MAX_TRANSACTION_BYTES / 2) >> 20
            ),
        ),
        RuleError::UnknownPage => ApiError::invalid(
            "/page",
            "is no page of this list: send first, or the last answer's Next-Page",
        ),
        RuleError::HostTooLarge => ApiError::capacity(format_args!(
            "the host has over {MAX_HOST_PAGES} MB of rules or over {} of them, and the edge reads 1 MB of each type: \
             list them with ?page=first, and delete some",
            MAX_HOST_PAGES * MAX_PAGE_ITEMS
        )),
        RuleError::OutOfTime => ApiError::capacity(
            "the rules could not be read in time, and nothing was changed: try again",
        ),
        RuleError::Failed(fault) => unreachable(&fault, target, ""),
        RuleError::Interrupted(fault) => unreachable(
            &fault,
            target,
            ". A part may be done: send the same request again for the rest",
        ),
        RuleError::Other(error) => error,
    }
}

fn unreachable(fault: &Fault, target: &Target, advice: &str) -> ApiError {
    tracing::warn!(target_id = target.id, cause = ?fault.to_string(), "could not use a target's table");
    let Target { table_name, region, .. } = target;
    let message = format!("the table {table_name} in {region} {}{advice}", explain(fault, target));
    ApiError::new(StatusCode::BAD_GATEWAY, ErrorCode::TargetUnreachable, message)
}

fn taken(code: impl Into<&'static str>, path: &str, message: &str) -> ApiError {
    ApiError::of_fields(StatusCode::CONFLICT, code, [Detail::new(path, message)])
}

/// AWS's own message names this service's account and role, so it goes to the log only.
fn explain(fault: &Fault, target: &Target) -> String {
    let caller = target.role_arn.as_deref().unwrap_or("this service's role");
    match fault.code.as_str() {
        _ if fault.is_missing_table() => {
            "does not exist: it was deleted, or the target is wrong".into()
        }
        "AccessDeniedException" => format!("denies access: grant it to {caller}"),
        "ValidationException" => {
            "is no table of rules: its keys must be the strings pk and sk".into()
        }
        Fault::MALFORMED => {
            "has an item that is no rule, or lacks the string keys pk and sk".into()
        }
        _ if fault.is_contention() => "is too busy: try again shortly".into(),
        "" if target.role_arn.is_some() => {
            format!("did not answer, or {caller} could not be assumed: check its trust policy")
        }
        "" => "did not answer: try again shortly".into(),
        code => format!("gave {code}"),
    }
}
