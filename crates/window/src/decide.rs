//! Decides plain writes against the engine's state, without changing it.

use crate::ids::Fingerprint;
use crate::{
    Engine, Exceeded, Fact, Record, Refusal, Span, TimeUnit, Timestamp, Transaction,
    TransactionFault,
};
use std::collections::HashMap;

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
    /// Retries of a known id, not counted again.
    pub duplicates: usize,
    /// Older than the retention.
    pub expired: usize,
}

impl Engine {
    /// Decides on transactions that arrive now, all or nothing.
    pub fn decide(&self, transactions: Vec<Transaction>) -> Result<Decision<Tally>, Refusal> {
        let mut tally = Tally::default();
        let last = transactions.len().saturating_sub(1);
        let mut records = Vec::with_capacity(transactions.len());
        let mut earlier: HashMap<(u64, u64), Fingerprint> = HashMap::new();
        for (index, mut transaction) in transactions.into_iter().enumerate() {
            let at_fault = |fault| Refusal::Transaction(index, fault);
            transaction.normalize_keys();
            let fingerprint = self.ids.fingerprint(&transaction);
            let known = fingerprint.and_then(|fingerprint| {
                let remembered =
                    self.ids.get(fingerprint, self.now()).map(|remembered| &remembered.fingerprint);
                Some((fingerprint, remembered.or_else(|| earlier.get(&fingerprint.id))?))
            });
            if let Some((fingerprint, first)) = known {
                fingerprint.must_match(first).map_err(at_fault)?;
                tally.duplicates += 1;
            } else if self.is_live(transaction.timestamp).map_err(at_fault)? {
                earlier.extend(
                    fingerprint
                        .filter(|_| index < last)
                        .map(|fingerprint| (fingerprint.id, fingerprint)),
                );
                records.push(Record { transaction, exceeded: Exceeded::default() });
                tally.accepted += 1;
            } else {
                tally.expired += 1;
            }
        }
        Ok(Decision { outcome: tally, fact: self.fact_within_room(records)? })
    }

    fn is_live(&self, timestamp: Option<Timestamp>) -> Result<bool, TransactionFault> {
        let Some(timestamp) = timestamp else { return Ok(true) };
        let ahead = timestamp.millis().saturating_sub(self.now());
        let max_skew = self.config.max_skew;
        if ahead > -self.config.retention.millis() && ahead <= max_skew.millis() {
            Ok(true)
        } else if let Some(unit) = self.mistaken_unit(timestamp) {
            Err(TransactionFault::WrongUnit(unit))
        } else if ahead > 0 {
            Err(TransactionFault::InFuture { now: self.now(), max_skew })
        } else {
            Ok(false)
        }
    }

    fn mistaken_unit(&self, timestamp: Timestamp) -> Option<TimeUnit> {
        let Timestamp::Number(number) = timestamp else { return None };
        let tolerance = CLOSE_TO_NOW.max(self.config.retention).millis().unsigned_abs();
        let is_close = |millis: i64| millis.abs_diff(self.now()) <= tolerance;
        TimeUnit::ALL.into_iter().find(|unit| is_close(unit.to_millis(number)) && !is_close(number))
    }
}
