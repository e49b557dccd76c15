//! An item of `GET /transactions?after=`, as a replay takes it.

use payments::{Amendment, EventKind, LaterEvent, NetworkEvent, Outcome, PastPayment};
use serde::Deserialize;
use smallvec::SmallVec;
use stats_api::models::{Amount, Currency, Cursor, PaymentEventType as Type, Time};
use window::{Name, Names, Span, Transaction};

/// What the contract allows.
const MAX_KEYS: usize = 16;

#[derive(Deserialize)]
#[serde(try_from = "Listed")]
#[expect(clippy::large_enum_variant, reason = "nearly all are known")]
pub enum Entry {
    /// It is of format 2.
    WithoutHistory,
    Known {
        past: PastPayment,
        lacks_keys: bool,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    id: Option<Name>,
    time: Time,
    amount: Amount,
    currency: Option<Currency>,
    keys: Names,
    increments: Option<Name>,
    denied_by: Option<serde::de::IgnoredAny>,
    #[serde(default)]
    overruled: bool,
    #[serde(default)]
    erased: bool,
    #[serde(default)]
    resets: Vec<Reset>,
    history: SmallVec<[Event; 1]>,
}

#[derive(Deserialize)]
struct Reset {
    key: Name,
    cursor: Cursor,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    r#type: Type,
    time: Time,
    cursor: Cursor,
    amount: Option<Amount>,
    event_id: Option<Name>,
    increment: Option<Name>,
    #[serde(default)]
    r#final: bool,
    #[serde(default)]
    renews: bool,
}

impl TryFrom<Listed> for Entry {
    type Error = &'static str;

    fn try_from(listed: Listed) -> Result<Self, Self::Error> {
        if listed.keys.len() > MAX_KEYS || !listed.history.is_sorted_by_key(|own| own.cursor.0) {
            return Err("a payment has too many keys, or its events are out of order");
        }
        let mut events = listed.history.into_iter().peekable();
        let Some(first) = events.next() else { return Ok(Self::WithoutHistory) };
        let outcome = match first.r#type {
            Type::TransactionAllowed => Outcome::Allowed {
                part: first.amount.filter(|own| *own != listed.amount).map(|own| own.0),
            },
            Type::TransactionDenied if listed.denied_by.is_none() => {
                Outcome::Recorded { is_allowed: false }
            }
            Type::TransactionDenied if events.peek().is_some() => Outcome::Overruled,
            Type::TransactionDenied => Outcome::Denied,
            Type::TransactionForced => Outcome::Forced,
            Type::TransactionRecorded => Outcome::Recorded { is_allowed: true },
            _ => return Ok(Self::WithoutHistory),
        };
        let mut transaction = Transaction {
            id: listed.id,
            currency: listed.currency.map(|own| own.0),
            keys: listed.keys,
            ..Transaction::new(listed.amount.0)
        };
        transaction.normalize_keys();
        let past = PastPayment {
            number: first.cursor.0,
            arrival: first.time.0,
            time: listed.time.0,
            transaction,
            outcome,
            increments: listed.increments,
            raises: window::Amount::default(),
            is_overruled: listed.overruled,
            resets: listed.resets.into_iter().map(|own| (own.key, own.cursor.0)).collect(),
            later: events.map(later).collect::<Option<_>>().ok_or("an event makes no sense")?,
        };
        Ok(Self::Known { past, lacks_keys: listed.erased })
    }
}

fn later(event: Event) -> Option<LaterEvent> {
    let (id, amount) = (event.event_id, event.amount.map(|own| own.0));
    let amendment = match event.r#type {
        Type::TransactionCaptured => Amendment::Captured(amount?),
        Type::TransactionVoided => Amendment::Voided,
        Type::TransactionExpired => Amendment::Expired,
        Type::TransactionReinstated => Amendment::Reinstated,
        Type::TransactionForced => Amendment::Forced { amount: amount?, hold_for: None },
        Type::TransactionIncremented => {
            let hold_for = event.renews.then(|| Span::from_secs(1));
            Amendment::Incremented { id: id?, amount: amount?, hold_for }
        }
        Type::TransactionCleared => {
            let kind = EventKind::Clearing { amount: amount?, is_final: event.r#final };
            Amendment::Reported(NetworkEvent { id: id?, kind })
        }
        Type::TransactionReversed => {
            let kind = amount.map(EventKind::PartialReversal);
            let kind = kind.or(event.increment.map(EventKind::IncrementReversal));
            Amendment::Reported(NetworkEvent { id: id?, kind: kind.unwrap_or(EventKind::Reversal) })
        }
        Type::TransactionAllowed | Type::TransactionDenied | Type::TransactionRecorded => {
            return None;
        }
    };
    Some(LaterEvent { number: event.cursor.0, at: event.time.0, amendment })
}
