//! A payment as it is shown.

use crate::payment::{Id, Payment};
use crate::{Amendment, EventKind, NetworkEvent, Number, Status};
use controls::Ruling;
use window::{Amount, Currency, Millis, Name};

/// What became of a payment. Its times are by the book's clock.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Statement {
    /// A search goes on below it.
    pub number: Number,
    /// `None` if it had none, or is of format 2 and was not asked for by it.
    pub id: Option<Name>,
    /// When it counts.
    pub time: Millis,
    /// What has become of it.
    pub status: Status,
    /// What was first asked. Format 2 kept only the latest amount.
    pub amount: Amount,
    /// What it counts for now.
    pub counted: Amount,
    /// That of its amounts.
    pub currency: Option<Currency>,
    /// Those whose text is known.
    pub keys: Vec<Name>,
    /// Set while it is held.
    pub hold_ends_at: Option<Millis>,
    /// See [`Ruling::denied_by`].
    pub denied_by: Vec<Name>,
    /// Otherwise it was recorded without asking the controls.
    pub is_decision: bool,
    /// Its first decision was a forced one.
    pub is_forced: bool,
    /// What was allowed at first, if that was only a part.
    pub approved: Option<Amount>,
    /// The id of the payment that it raises.
    pub increments: Option<Name>,
    /// When it was first decided or recorded. `None` if it is awaited, or of format 2.
    pub arrival: Option<Millis>,
    /// What has happened to it since, oldest first.
    pub history: Vec<(Millis, Amendment)>,
    /// Only a query of denials gives it.
    pub ruling: Option<Box<Ruling>>,
}

impl Statement {
    pub(crate) fn of(payment: Payment, counted: Amount, shift: i64) -> Self {
        // A denial that is overruled arrives in the ledger only then.
        let arrival = if payment.was_denied() { payment.time } else { payment.arrival };
        let known = payment
            .history
            .iter()
            .filter(|amended| !payment.is_migrated || amended.number > payment.number);
        Self {
            number: payment.number,
            time: payment.time + shift,
            status: payment.status(),
            amount: payment.amount,
            counted,
            currency: payment.currency,
            keys: payment.keys.iter().filter_map(|key| key.text().cloned()).collect(),
            hold_ends_at: payment.hold_expiry().map(|expiry| expiry + shift),
            is_decision: payment.is_decision,
            is_forced: payment.is_forced,
            approved: payment.approved,
            arrival: (!payment.is_migrated && !payment.is_awaited).then_some(arrival + shift),
            history: known.map(|amended| (amended.at + shift, amended.amendment.clone())).collect(),
            denied_by: payment.grounds.map(|grounds| grounds.denied_by).unwrap_or_default(),
            id: if let Id::Text(text) = payment.id { Some(text) } else { None },
            ruling: payment.ruling,
            increments: payment.increments,
        }
    }

    /// About the bytes that it takes in an answer.
    pub fn bytes(&self) -> usize {
        let of_keys =
            |keys: &mut dyn Iterator<Item = &Name>| keys.map(|key| key.len() + 4).sum::<usize>();
        let usages = || self.ruling.iter().flat_map(|ruling| &ruling.usages);
        let of_usages = 220 * usages().count()
            + of_keys(&mut usages().flat_map(|usage| usage.key.iter().chain([&usage.control])));
        300 + of_keys(&mut self.keys.iter().chain(&self.id).chain(&self.denied_by))
            + self.history.iter().map(|(_, amendment)| bytes_of(amendment)).sum::<usize>()
            + of_usages
    }
}

fn bytes_of(amendment: &Amendment) -> usize {
    100 + match amendment {
        Amendment::Reported(NetworkEvent { id, kind: EventKind::IncrementReversal(other) }) => {
            id.len() + other.len()
        }
        Amendment::Reported(NetworkEvent { id, .. }) | Amendment::Incremented { id, .. } => {
            id.len()
        }
        _ => 0,
    }
}
