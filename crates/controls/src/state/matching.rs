//! Which counters a transaction meets.

use super::Controls;
use crate::KeyDigest;
use crate::counter::{Counter, CounterCell, Frame, MAX_DISTINCT};
use crate::keys::{EVERYONE, RequestKeys};
use crate::ruling::CounterValue;
use smallvec::SmallVec;
use window::{Millis, Transaction};

/// One control, for one key of a transaction.
pub(super) struct MatchedCounter {
    /// Its position in the list.
    pub control: usize,
    /// The key's position in the transaction. `None` if the control has one counter for all.
    pub key: Option<usize>,
    pub digest: KeyDigest,
    /// The keys of the kind that the control counts as distinct.
    pub distinct: SmallVec<[KeyDigest; 2]>,
    /// The transaction's currency is not the one that the control's ceilings are in.
    pub is_foreign: bool,
    /// The control keeps a sum, and in the transaction's currency.
    pub is_summed: bool,
    /// `None` if the control keeps no counters.
    pub frame: Option<Frame>,
}

pub(super) type Matches = SmallVec<[MatchedCounter; 4]>;

impl MatchedCounter {
    /// What an amount adds to the counter.
    pub fn cell(&self, steady_time: Millis, nanos: i128) -> CounterCell {
        CounterCell { time: steady_time, count: 1, nanos: if self.is_summed { nanos } else { 0 } }
    }

    /// Its counter as it is, and with an amount added.
    pub fn figures_without_and_with(
        &self,
        counter: Option<&Counter>,
        nanos: i128,
    ) -> (CounterValue, CounterValue) {
        let (figures, new_keys) = match counter.zip(self.frame) {
            Some((counter, frame)) => counter.figures(frame, &self.distinct),
            None => (CounterValue::default(), self.distinct.len()),
        };
        let with_it = CounterValue {
            nanos: figures.nanos.saturating_add(self.cell(0, nanos).nanos),
            count: figures.count + 1,
            distinct: (figures.distinct + new_keys as u64).min(MAX_DISTINCT as u64),
        };
        (figures, with_it)
    }
}

impl Controls {
    /// Loads the places of a transaction's counters at once, which takes little longer than one of them.
    pub(super) fn prefetch(&self, matches: &[MatchedCounter]) {
        for MatchedCounter { control, digest, .. } in matches {
            self.controls[*control].counters.prefetch(digest);
        }
    }

    /// It may have expired.
    pub(super) fn counter_of(&self, matched: &MatchedCounter) -> Option<&Counter> {
        self.controls[matched.control].counters.get(&matched.digest)
    }

    /// In the order of the controls, and then of the keys.
    pub(super) fn matches(
        &self,
        transaction: &Transaction,
        keys: &RequestKeys<'_>,
        now: Millis,
    ) -> Matches {
        let mut matches = Matches::new();
        for &position in &self.index.candidates(keys, transaction.currency) {
            let control = &self.controls[position];
            let definition = control.definition();
            if definition.ignores(transaction.currency) {
                continue;
            }
            let is_foreign = definition.is_foreign(transaction.currency);
            let mut distinct = SmallVec::<[KeyDigest; 2]>::new();
            if let Some(kind) = &definition.distinct_of {
                keys.positions_of(kind).for_each(|key| distinct.push(keys.digest(key)));
            }
            let mut apply = |key: Option<usize>| {
                matches.push(MatchedCounter {
                    control: position,
                    key,
                    digest: key.map_or(EVERYONE, |key| keys.digest(key)),
                    distinct: SmallVec::from_slice(&distinct),
                    is_foreign,
                    is_summed: definition.ceilings.max_sum.is_some() && !is_foreign,
                    frame: control.frame(self.steady(now)),
                });
            };
            match &definition.per {
                Some(kind) => keys.positions_of(kind).map(Some).for_each(apply),
                None => apply(None),
            }
        }
        matches
    }
}
