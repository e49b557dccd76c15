//! The ledger's payments in the contract's shapes.

use super::{Handlers, errors, usage};
use contract::ApiError;
use controls::Page;
use payments::{Amendment, Entry, EventKind, NetworkEvent, Number, Query, Statement, Status};
use stats_api::models::{self, PaymentEventType as Type, PaymentStatus};
use stats_api::models::{Parsed, Time};
use window::{Amount, Millis, Name, Transaction};

impl Handlers {
    pub(super) async fn search(&self, query: Query) -> Result<Page<Statement, Number>, ApiError> {
        self.store.search(query).await.map_err(errors::not_found)
    }

    /// Oldest first.
    pub(super) async fn entries(
        &self,
        query: &Query,
        after: Number,
    ) -> Result<models::PaymentPage, ApiError> {
        let page = self.store.entries(query, after).await.map_err(errors::not_found)?;
        Ok(models::PaymentPage {
            transactions: page.entries.into_iter().map(entry).collect(),
            next: page.next.map(Parsed),
            end: Some(Parsed(page.end)),
            since: Some(Time(page.since)),
            denials_since: page.denials_since.map(Time),
        })
    }
}

pub(super) fn period(
    from: Option<Time>,
    to: Option<Time>,
) -> Result<(Option<Millis>, Option<Millis>), ApiError> {
    let (from, to) = (from.map(|from| from.0), to.map(|to| to.0));
    if from.zip(to).is_some_and(|(from, to)| to < from) {
        return Err(ApiError::invalid("/to", "is before from: swap the two"));
    }
    Ok((from, to))
}

pub(super) fn status(status: PaymentStatus) -> Status {
    match status {
        PaymentStatus::Held => Status::Held,
        PaymentStatus::Counted => Status::Counted,
        PaymentStatus::Voided => Status::Voided,
        PaymentStatus::Expired => Status::Expired,
        PaymentStatus::Denied => Status::Denied,
        PaymentStatus::Awaited => Status::Awaited,
    }
}

fn entry(Entry { statement, numbers, is_overruled, lacks_keys, resets }: Entry) -> models::Payment {
    let renews = |(_, amendment): &(Millis, Amendment)| {
        matches!(amendment, Amendment::Incremented { hold_for: Some(_), .. })
    };
    let renewals: Vec<bool> = statement.history.iter().map(renews).collect();
    let first = statement.arrival.map(|_| (statement.number, false));
    let mut payment = payment(statement);
    let places = first.into_iter().chain(numbers.into_iter().zip(renewals));
    for (event, (number, renews)) in payment.history.iter_mut().zip(places) {
        (event.cursor, event.renews) = (Some(Parsed(number)), renews.then_some(true));
    }
    let reset = |(key, number)| models::PaymentKeyReset { key, cursor: Parsed(number) };
    models::Payment {
        overruled: is_overruled.then_some(true),
        erased: lacks_keys.then_some(true),
        resets: (!resets.is_empty()).then(|| resets.into_iter().map(reset).collect()),
        ..payment
    }
}

pub(super) fn payment(statement: Statement) -> models::Payment {
    let is_denied = statement.status == Status::Denied || !statement.denied_by.is_empty();
    let first = match (statement.is_decision, statement.is_forced) {
        _ if is_denied => Type::TransactionDenied,
        (_, true) => Type::TransactionForced,
        (true, _) => Type::TransactionAllowed,
        (false, _) => Type::TransactionRecorded,
    };
    let first = statement
        .arrival
        .map(|time| event(first, time, statement.approved.or(Some(statement.amount))));
    let later = statement.history.into_iter().map(|(time, amendment)| later_event(time, amendment));
    models::Payment {
        id: statement.id.map(Into::into),
        time: Time(statement.time),
        status: match statement.status {
            Status::Held => PaymentStatus::Held,
            Status::Counted => PaymentStatus::Counted,
            Status::Voided => PaymentStatus::Voided,
            Status::Expired => PaymentStatus::Expired,
            Status::Denied => PaymentStatus::Denied,
            Status::Awaited => PaymentStatus::Awaited,
        },
        amount: Parsed(statement.amount.into()),
        counted: Parsed(statement.counted.into()),
        currency: statement.currency.map(Parsed),
        keys: statement.keys,
        increments: statement.increments.map(Into::into),
        hold_ends_at: statement.hold_ends_at.map(Time),
        denied_by: usage::if_any(statement.denied_by),
        overruled: None,
        erased: None,
        resets: None,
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

fn later_event(time: Millis, amendment: Amendment) -> models::PaymentEvent {
    let named = |r_type, amount, id: Name| models::PaymentEvent {
        event_id: Some(id.into()),
        ..event(r_type, time, amount)
    };
    match amendment {
        Amendment::Captured(amount) => event(Type::TransactionCaptured, time, Some(amount)),
        Amendment::Voided => event(Type::TransactionVoided, time, None),
        Amendment::Expired => event(Type::TransactionExpired, time, None),
        Amendment::Reinstated => event(Type::TransactionReinstated, time, None),
        Amendment::Forced { amount, .. } => event(Type::TransactionForced, time, Some(amount)),
        Amendment::Incremented { id, amount, .. } => {
            named(Type::TransactionIncremented, Some(amount), id)
        }
        Amendment::Reported(NetworkEvent { id, kind }) => match kind {
            EventKind::Clearing { amount, is_final } => models::PaymentEvent {
                r_final: Some(is_final),
                ..named(Type::TransactionCleared, Some(amount), id)
            },
            EventKind::PartialReversal(amount) => {
                named(Type::TransactionReversed, Some(amount), id)
            }
            EventKind::IncrementReversal(increment) => models::PaymentEvent {
                increment: Some(increment.into()),
                ..named(Type::TransactionReversed, None, id)
            },
            EventKind::Reversal => named(Type::TransactionReversed, None, id),
        },
    }
}

fn event(r_type: Type, time: Millis, amount: Option<Amount>) -> models::PaymentEvent {
    models::PaymentEvent {
        r_type,
        time: Time(time),
        amount: amount.map(|amount| Parsed(amount.into())),
        event_id: None,
        r_final: None,
        increment: None,
        cursor: None,
        renews: None,
    }
}
