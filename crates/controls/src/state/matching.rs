//! Which counters a transaction meets.

use super::{Controls, Terms};
use crate::counter::{Counter, CounterCell, Frame, MAX_DISTINCT};
use crate::keys::{EVERYONE, RequestKeys};
use crate::periods::Cycle;
use crate::ruling::CounterValue;
use crate::{Counts, KeyDigest};
use smallvec::SmallVec;
use window::{Amount, Millis, Transaction};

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
    /// `None` unless the control has a calendar.
    pub cycle: Option<Cycle>,
    /// The transaction lacks the key that the control requires, and so has no counter.
    pub is_missing: bool,
    /// It is a decision with a key of `reset_when`.
    pub passes: bool,
    /// It is also a new payment, and so empties the counter if it is allowed.
    pub empties: bool,
    /// See [`Terms::raises`].
    pub raises: Option<Amount>,
    /// Otherwise the transaction is too old for the window, or is in it already.
    pub is_added: bool,
    /// It adds to the count and the distinct keys, which an increment does only among attempts.
    pub is_counted: bool,
}

pub(super) type Matches = SmallVec<[MatchedCounter; 4]>;

impl MatchedCounter {
    /// Whether the counter changes if it is told of this amount.
    pub fn takes(&self, nanos: i128) -> bool {
        self.frame.is_some() && self.is_added && (self.is_counted || (self.is_summed && nanos > 0))
    }

    /// What an amount adds to the counter.
    pub fn cell(&self, steady_time: Millis, nanos: i128) -> CounterCell {
        let nanos = if self.is_summed && self.is_added { nanos } else { 0 };
        CounterCell { time: steady_time, count: u64::from(self.is_counted && self.is_added), nanos }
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
        let cell = self.cell(0, nanos);
        let with_it = CounterValue {
            nanos: figures.nanos.saturating_add(cell.nanos),
            count: figures.count + cell.count,
            distinct: (figures.distinct + new_keys as u64).min(MAX_DISTINCT as u64),
        };
        (figures, with_it)
    }
}

impl Controls {
    /// Loads the places of a transaction's counters at once, which takes little longer than one of them.
    pub(super) fn prefetch(&self, matches: &[MatchedCounter]) {
        for MatchedCounter { control, digest, .. } in matches {
            self.controls[*control].current.counters.prefetch(digest);
        }
    }

    /// It may have expired.
    pub(super) fn counter_of(&self, matched: &MatchedCounter) -> Option<&Counter> {
        let counter = self.controls[matched.control].current.counters.get(&matched.digest);
        counter.filter(|_| matched.cycle.is_none_or(|cycle| cycle.goes_on))
    }

    /// In the order of the controls, and then of the keys.
    pub(super) fn matches(
        &self,
        transaction: &Transaction,
        keys: &RequestKeys<'_>,
        now: Millis,
        terms: Terms,
    ) -> Matches {
        let mut matches = Matches::new();
        for &position in &self.index.candidates(&self.controls, keys, transaction.currency) {
            let control = &self.controls[position];
            let (version, definition) = (&control.current, control.definition());
            if definition.ignores(transaction.currency) {
                continue;
            }
            let is_foreign = definition.is_foreign(transaction.currency);
            let has_attempts = definition.counts == Counts::Attempts;
            let passes = !terms.is_recorded && definition.reset_when.has_any_of(keys.names);
            let is_payment =
                terms.raises.is_none() && !terms.was_attempted && transaction.amount.nanos() >= 0;
            let is_counted = terms.raises.is_none() || has_attempts;
            let before = matches.len();
            let matched = |key: Option<usize>, is_missing: bool| {
                let frame = version.frame(self.steady(now)).filter(|_| !is_missing);
                let cycle =
                    frame.and_then(|_| self.cycle((control, version), keys, key, now, false));
                let is_in_window = |time: Millis| {
                    frame.is_none_or(|frame| self.steady(time) >= frame.horizon)
                        && cycle.is_none_or(|cycle| time >= cycle.period.start)
                };
                let is_added = terms.time.is_none_or(is_in_window)
                    && !(terms.was_attempted && has_attempts)
                    && !passes;
                let mut distinct = SmallVec::new();
                if let Some(kind) =
                    definition.distinct_of.as_ref().filter(|_| is_added && is_counted)
                {
                    keys.positions_of(kind).for_each(|key| distinct.push(keys.digest(key)));
                }
                MatchedCounter {
                    control: position,
                    key,
                    digest: key.map_or(EVERYONE, |key| keys.digest(key)),
                    distinct,
                    is_foreign,
                    is_summed: definition.ceilings.max_sum.is_some() && !is_foreign,
                    frame,
                    cycle,
                    is_missing,
                    passes,
                    empties: passes && is_payment && frame.is_some(),
                    raises: terms.raises,
                    is_added,
                    is_counted,
                }
            };
            match &definition.per {
                Some(kind) => {
                    keys.positions_of(kind).for_each(|key| matches.push(matched(Some(key), false)))
                }
                None => matches.push(matched(None, false)),
            }
            if definition.required && matches.len() == before {
                matches.push(matched(None, true));
            }
        }
        matches
    }
}
