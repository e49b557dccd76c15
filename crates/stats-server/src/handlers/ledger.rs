//! The ledger's payments in the contract's shapes.

use super::{Handlers, errors, usage};
use contract::ApiError;
use controls::Page;
use payments::{Amendment, Number, Query, Statement, Status};
use stats_api::models::{self, PaymentEventType as Type, PaymentStatus};
use stats_api::models::{Parsed, Time};
use window::{Amount, Millis, Transaction};

impl Handlers {
    pub(super) async fn search(&self, query: Query) -> Result<Page<Statement, Number>, ApiError> {
        self.store.search(query).await.map_err(errors::not_found)
    }
}

pub(super) fn payment(statement: Statement) -> models::Payment {
    let first = match statement.status {
        Status::Denied => Type::TransactionDenied,
        _ if statement.is_decision => Type::TransactionAllowed,
        _ => Type::TransactionRecorded,
    };
    let first = statement.arrival.map(|time| event(first, time, Some(statement.amount)));
    let later = statement.history.into_iter().map(|(time, amendment)| match amendment {
        Amendment::Captured(amount) => event(Type::TransactionCaptured, time, Some(amount)),
        Amendment::Voided => event(Type::TransactionVoided, time, None),
        Amendment::Expired => event(Type::TransactionExpired, time, None),
    });
    models::Payment {
        id: statement.id.map(Into::into),
        time: Time(statement.time),
        status: match statement.status {
            Status::Held => PaymentStatus::Held,
            Status::Counted => PaymentStatus::Counted,
            Status::Voided => PaymentStatus::Voided,
            Status::Expired => PaymentStatus::Expired,
            Status::Denied => PaymentStatus::Denied,
        },
        amount: Parsed(statement.amount.into()),
        counted: Parsed(statement.counted.into()),
        currency: statement.currency.map(Parsed),
        keys: statement.keys,
        hold_ends_at: statement.hold_ends_at.map(Time),
        denied_by: usage::if_any(statement.denied_by),
        history: first.into_iter().chain(later).collect(),
    }
}

/// `None` unless it was found as a denial.
pub(super) fn denial(
    Statement { id, amount, currency, keys, ruling, .. }: Statement,
) -> Option<models::Denial> {
    let transaction = Transaction { amount, timestamp: None, currency, keys: keys.into(), id };
    Some(usage::denial(&transaction, *ruling?))
}

fn event(r_type: Type, time: Millis, amount: Option<Amount>) -> models::PaymentEvent {
    models::PaymentEvent {
        r_type,
        time: Time(time),
        amount: amount.map(|amount| Parsed(amount.into())),
    }
}
