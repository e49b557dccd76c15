//! Decides writes against the engine's state, without changing it.

use crate::{Engine, Fact, Record, Span, TimeUnit, Timestamp, Transaction};

/// A number this near to now in another unit was surely meant in that unit: no two units are ever this close.
const CLOSE_TO_NOW: Span = Span::from_secs(24 * 60 * 60);

/// An outcome, which holds once its fact is applied.
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct Decision<T> {
    /// What to tell the sender.
    pub outcome: T,
    /// What to apply before the next decision, if anything.
    pub fact: Option<Fact>,
}

/// What became of the transactions of one write.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    /// Recorded.
    pub accepted: usize,
    /// Older than the retention.
    pub expired: usize,
}

/// Why a write was refused whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("item {index}: {reason}")]
pub struct Refusal {
    /// The position of the first transaction at fault.
    pub index: usize,
    /// What is wrong with it.
    pub reason: Reason,
}

/// What is wrong with a transaction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    /// Its timestamp is further ahead than skew explains.
    #[error(
        "is {ahead} ahead of the server's clock, and {max_skew} is allowed: check the sender's clock and offset"
    )]
    InFuture {
        /// How far ahead it is.
        ahead: Span,
        /// How far ahead it may be.
        max_skew: Span,
    },
    /// Its timestamp is close to now only when read in this unit.
    #[error("looks like epoch {0}: send epoch milliseconds")]
    WrongUnit(TimeUnit),
}

impl Engine {
    /// Decides on transactions that arrive now, all or nothing.
    pub fn decide(&self, transactions: Vec<Transaction>) -> Result<Decision<Tally>, Refusal> {
        let mut tally = Tally::default();
        let mut records = Vec::with_capacity(transactions.len());
        for (index, transaction) in transactions.into_iter().enumerate() {
            if self.is_live(transaction.timestamp).map_err(|reason| Refusal { index, reason })? {
                tally.accepted += 1;
                records.push(Record { transaction });
            } else {
                tally.expired += 1;
            }
        }
        Ok(Decision {
            outcome: tally,
            fact: (!records.is_empty()).then_some(Fact::Recorded { at: self.now, records }),
        })
    }

    fn is_live(&self, timestamp: Option<Timestamp>) -> Result<bool, Reason> {
        let Some(timestamp) = timestamp else { return Ok(true) };
        let ahead = timestamp.millis().saturating_sub(self.now);
        let max_skew = self.config.max_skew;
        if ahead > -self.config.retention.millis() && ahead <= max_skew.millis() {
            Ok(true)
        } else if let Some(unit) = self.mistaken_unit(timestamp) {
            Err(Reason::WrongUnit(unit))
        } else if ahead > 0 {
            Err(Reason::InFuture { ahead: Span::from_millis(ahead.unsigned_abs()), max_skew })
        } else {
            Ok(false)
        }
    }

    fn mistaken_unit(&self, timestamp: Timestamp) -> Option<TimeUnit> {
        let Timestamp::Number(number) = timestamp else { return None };
        let is_close = |millis: i64| {
            millis.abs_diff(self.now) <= CLOSE_TO_NOW.max(self.config.retention).millis() as u64
        };
        TimeUnit::ALL.into_iter().find(|unit| is_close(unit.to_millis(number)) && !is_close(number))
    }
}
