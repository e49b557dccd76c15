//! What a replay is told of each entry of the ledger.

use crate::payment::{Key, Payment};
use crate::{Amendment, Number};
use window::{Amount, Millis, Name, Transaction};

/// A payment, an increment or a denial, as it really went.
pub struct PastPayment {
    /// That of its first event.
    pub number: Number,
    /// When it was decided or recorded.
    pub arrival: Millis,
    /// When it counts.
    pub time: Millis,
    /// What was asked. Its keys must be sorted and distinct.
    pub transaction: Transaction,
    /// What came of that.
    pub outcome: Outcome,
    /// The id of the payment that it raises.
    pub increments: Option<Name>,
    /// What that payment counted for, where the replay [lacks it](super::Replay::lacks_parent).
    pub raises: Amount,
    /// It is a denial that a later entry with its id overrules.
    pub is_overruled: bool,
    /// Its keys that are reset later, each with the number of that event.
    pub resets: Vec<(Name, Number)>,
    /// In the order of their numbers, of which none is below its own.
    pub later: Vec<LaterEvent>,
}

/// How an entry began.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The controls allowed it.
    Allowed {
        /// What they allowed, if that was less.
        part: Option<Amount>,
    },
    /// The controls denied it.
    Denied,
    /// The network had approved it.
    Forced,
    /// The controls were not asked.
    Recorded {
        /// Otherwise an inline check denied it.
        is_allowed: bool,
    },
    /// It was denied in an earlier entry, and counts from its first later event on.
    Overruled,
}

/// Something that happened to a payment after it began.
#[derive(Debug, Clone)]
pub struct LaterEvent {
    /// Its place among all events.
    pub number: Number,
    /// When it happened.
    pub at: Millis,
    /// Of a `hold_for`, it only matters whether an increment has one: a hold ends by an event.
    pub amendment: Amendment,
}

impl PastPayment {
    /// Its record, before it is in any counter.
    pub(super) fn payment(&self) -> Payment {
        Payment {
            number: self.number,
            arrival: self.arrival,
            time: self.time,
            is_decision: !matches!(self.outcome, Outcome::Recorded { .. }),
            keys: self.transaction.keys.iter().cloned().map(Key::Text).collect(),
            ..Payment::without_text(&self.transaction, None)
        }
    }
}
