//! When a transaction that arrives now counts, and whether that is within the retention.

use crate::{Engine, Millis, Span, TimeUnit, Timestamp, Transaction, TransactionFault};

/// A number this near to now in another unit was surely meant in that unit: no two units are ever this close.
const CLOSE_TO_NOW: Span = Span::from_secs(24 * 60 * 60);

impl Engine {
    /// The time at which a transaction counts if it arrives now.
    #[inline]
    pub fn time_of(&self, transaction: &Transaction) -> Millis {
        self.timeline.counting_time(transaction.timestamp, self.now())
    }

    /// Whether a transaction that arrives now is within the retention.
    #[inline]
    pub fn retains(&self, transaction: &Transaction) -> bool {
        transaction.timestamp.is_none()
            || self.timeline.takes(self.time_of(transaction), self.now())
    }

    /// Like [`Self::retains`], and refuses a timestamp that cannot be right.
    #[inline]
    pub fn is_live(&self, timestamp: Option<Timestamp>) -> Result<bool, TransactionFault> {
        let Some(timestamp) = timestamp else { return Ok(true) };
        let (now, max_skew) = (self.now(), self.config.max_skew);
        if self.timeline.takes(self.timeline.own_time(timestamp.millis(), now), now) {
            Ok(true)
        } else if let Some(unit) = self.mistaken_unit(timestamp) {
            Err(TransactionFault::WrongUnit(unit))
        } else if timestamp.millis() > now {
            Err(TransactionFault::InFuture { now, max_skew })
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
