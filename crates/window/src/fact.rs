//! What was decided. Applying a fact never decides again.

use crate::{Millis, Transaction};

/// One atomic change to an engine.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fact {
    /// These transactions were accepted.
    Recorded {
        /// When they arrived.
        at: Millis,
        /// The transactions.
        records: Vec<Record>,
    },
    /// Everything was forgotten.
    Cleared {
        /// The time to go on from, which is earlier than before if the clock had been far ahead.
        at: Millis,
    },
}

/// An accepted transaction.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    /// The transaction as it was submitted.
    pub transaction: Transaction,
}

impl Record {
    /// When it counts, given when it arrived: a missing or skewed timestamp means then.
    pub(crate) fn time(&self, arrival: Millis) -> Millis {
        self.transaction.timestamp.map_or(arrival, |timestamp| timestamp.millis().min(arrival))
    }
}
