//! Adds transactions to the counters.

use super::matching::{MatchedCounter, Matches};
use super::{Controls, Judgement, Terms};
use crate::definition::kind_of;
use crate::keys::RequestKeys;
use crate::{Contribution, Contributions, ControlUsage};
use itertools::Itertools;
use window::{Millis, Transaction};

impl Controls {
    /// Counts a new decision as it was judged. Nothing may have changed since, the time included. `number` is that of its
    /// event, which only [`Self::change`] goes by.
    pub fn commit(
        &mut self,
        transaction: &Transaction,
        judgement: &Judgement,
        number: u64,
    ) -> Contributions {
        // Format 2 decided without controls, and a storage that did so goes on.
        self.mark_set_up();
        self.tally(&judgement.matches, &judgement.ruling.usages);
        self.count_judged(transaction, judgement, number)
    }

    /// Like [`Self::commit`], for what is no decision and so is in no tally.
    pub fn count_judged(
        &mut self,
        transaction: &Transaction,
        Judgement { ruling, time, matches }: &Judgement,
        number: u64,
    ) -> Contributions {
        debug_assert!(!ruling.is_retry && ruling.at == self.now());
        self.count(matches, transaction, *time, ruling.is_allowed(), number)
    }

    /// Adds a new decision to the tally of each control that it met.
    fn tally(&mut self, matches: &[MatchedCounter], usages: &[ControlUsage]) {
        let mut usages = usages.iter();
        for of_control in matches.chunk_by(|one, next| one.control == next.control) {
            let own = usages.by_ref().take(of_control.len());
            let is_exceeded = own.filter(|usage| usage.is_exceeded()).count() > 0;
            let tally = &mut self.controls[of_control[0].control].tally;
            tally.applied += 1;
            tally.exceeded += u64::from(is_exceeded);
        }
    }

    /// Counts a transaction that was recorded without a decision, at its own `time`. One that was denied counts only as
    /// an attempt.
    pub fn record(
        &mut self,
        transaction: &Transaction,
        time: Millis,
        is_allowed: bool,
        number: u64,
    ) -> Contributions {
        let (matches, _) = self.counting(transaction, time, is_allowed);
        self.prefetch(&matches);
        self.count(&matches, transaction, time, is_allowed, number)
    }

    /// The counters that take a transaction of this time, and how many times it is held to a control for that.
    fn counting(
        &self,
        transaction: &Transaction,
        time: Millis,
        is_allowed: bool,
    ) -> (Matches, usize) {
        let keys = RequestKeys::new(&transaction.keys, self.digester);
        let mut matches = self.matches(
            transaction,
            &keys,
            self.now(),
            Terms { time: Some(time), is_recorded: true, ..Terms::default() },
        );
        let checks = matches
            .len()
            .max(self.index.filed_under(&keys, transaction.currency).map(Vec::len).sum());
        matches.retain(|matched| self.counts(matched, transaction.amount.nanos(), is_allowed));
        (matches, checks)
    }

    fn count(
        &mut self,
        matches: &[MatchedCounter],
        transaction: &Transaction,
        time: Millis,
        is_allowed: bool,
        number: u64,
    ) -> Contributions {
        let (nanos, time) = (transaction.amount.nanos(), self.steady(time));
        let mut contributions = Contributions::new();
        for matched @ MatchedCounter { control, key, digest, distinct, is_summed, .. } in matches {
            let (empties, now) = (matched.empties && is_allowed, self.steady(self.now()));
            let is_changed = empties || self.counts(matched, nanos, is_allowed);
            let Some(frame) = matched.frame.filter(|_| is_changed) else { continue };
            self.change_tables(*control, |control| {
                let own =
                    matched.cycle.filter(|_| control.has_own_calendars).map(|own| (own, number));
                control.current.change_counter(*digest, frame, own, |counter| match empties {
                    true => counter.empty(number, now, frame),
                    false => counter.add(matched.cell(time, nanos), distinct, frame),
                });
            });
            if empties {
                continue;
            }
            let control = &self.controls[*control];
            let of_kind =
                control.definition().distinct_of.iter().filter(|_| matched.is_counted).flat_map(
                    |kind| transaction.keys.iter().positions(move |key| kind_of(key) == Some(kind)),
                );
            contributions.push(Contribution::new(
                control.current.serial,
                *key,
                *is_summed,
                of_kind,
            ));
        }
        contributions
    }

    /// How many counters a transaction of this time is added to, and how many times it is held to a control. That takes
    /// time, whether or not the control counts it.
    pub fn work_of(
        &self,
        transaction: &Transaction,
        time: Millis,
        is_allowed: bool,
    ) -> (usize, usize) {
        let (matches, checks) = self.counting(transaction, time, is_allowed);
        (matches.len(), checks)
    }

    /// How many counters a decision is added to.
    pub fn counters_of(
        &self,
        transaction: &Transaction,
        Judgement { ruling, matches, .. }: &Judgement,
    ) -> usize {
        let (nanos, is_allowed) = (transaction.amount.nanos(), ruling.is_allowed());
        matches.iter().filter(|each| self.counts(each, nanos, is_allowed)).count()
    }

    /// A quick upper bound on both figures of [`Self::work_of`].
    #[inline]
    pub fn most_counters_of(&self, transaction: &Transaction) -> usize {
        self.controls.len() * transaction.keys.len().max(1)
    }

    /// Whether it is a denial that would add a counter, as each of a flood from new addresses does.
    pub fn is_denial_of_new_key(&self, Judgement { ruling, matches, .. }: &Judgement) -> bool {
        let is_new = |each: &MatchedCounter| {
            self.controls[each.control].current.counters.get(&each.digest).is_none()
        };
        !ruling.is_allowed()
            && !ruling.is_retry
            && matches.iter().any(|each| self.counts(each, 0, false) && is_new(each))
    }
}
