//! Payments that count differently from now on, and keys that start from zero.

use super::Controls;
use crate::counter::CounterCell;
use crate::definition::kind_of;
use crate::{Contribution, Counts, EVERYONE, KeyDigest};
use smallvec::SmallVec;
use window::{Amount, Millis, Name};

/// Says where a payment is counted. Its times are [steady](Controls::steady).
#[derive(Clone, Copy)]
pub struct Counted<'a> {
    /// When it counts.
    pub time: Millis,
    /// When it was recorded.
    pub arrival: Millis,
    /// Its keys.
    pub keys: &'a [KeyDigest],
    /// Its counters, but for those of keys that have been reset since.
    pub contributions: &'a [Contribution],
    /// It adds only to the sums of approved payments, and not to their counts.
    pub is_increment: bool,
}

/// How a payment counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Share {
    /// Its latest amount.
    pub amount: Amount,
    /// Otherwise only the controls that count attempts have it.
    pub is_approved: bool,
}

/// Why a key cannot be erased. Each is worded to follow the name of its field.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum KeyInUse {
    /// Erasing it would lift the block.
    #[error("is blocked: remove the block first")]
    Blocked,
    /// The control of this name has it in `when` or `unless`.
    #[error("is named in the control {0}: take it out of when or unless first")]
    Named(Name),
}

impl Controls {
    /// Has a payment count differently, at its original time, in every window that still holds that.
    pub fn change(&mut self, counted: Counted<'_>, before: Share, after: Share) {
        for contribution in counted.contributions.iter().filter(|_| before != after) {
            self.change_counter(*contribution, counted, [before, after]);
        }
    }

    /// `None` if the payment is no longer in that counter's window.
    fn change_counter(
        &mut self,
        contribution: Contribution,
        counted: Counted<'_>,
        shares: [Share; 2],
    ) -> Option<()> {
        let Counted { time, arrival, keys, .. } = counted;
        let position = self.index.position_of(contribution.serial)?;
        let control = &self.controls[position];
        let frame = control.frame(self.steady(self.now())).filter(|frame| time >= frame.horizon)?;
        if control.period.is_some_and(|period| arrival < period.steady_start) {
            return None;
        }
        let key = contribution.key().map_or(Some(EVERYONE), |key| keys.get(key).copied())?;
        control.counters.get(&key).filter(|counter| !counter.has_expired(frame))?;
        let distinct: SmallVec<[KeyDigest; 2]> =
            contribution.distinct().filter_map(|key| keys.get(key)).copied().collect();
        let keeps_attempts = control.definition().counts == Counts::Attempts;
        let count = u64::from(keeps_attempts || !counted.is_increment);
        let [before, after] = shares.map(|Share { amount, is_approved }| {
            let nanos = if contribution.is_summed() { amount.nanos() } else { 0 };
            (keeps_attempts || is_approved)
                .then_some(CounterCell { time, count, nanos })
                .filter(|cell| cell.count > 0 || cell.nanos != 0)
        });
        self.change_tables(position, |control| {
            control.counters.change(key, frame, |counter| match (before, after) {
                (Some(before), Some(after)) if before.nanos != after.nanos => {
                    counter.subtract(
                        CounterCell { time, count: 0, nanos: before.nanos - after.nanos },
                        &[],
                        frame,
                    );
                }
                (Some(before), None) => counter.subtract(before, &distinct, frame),
                (None, Some(after)) => counter.add(after, &distinct, frame),
                _ => {}
            });
        });
        Some(())
    }

    /// Empties the key's counters.
    pub fn reset(&mut self, key: &str) {
        let digest = self.digester.key(key);
        for position in self.positions_per(kind_of(key)).collect::<Vec<_>>() {
            self.change_tables(position, |control| control.counters.remove(&digest));
        }
    }

    /// Whether the key's text can leave the controls.
    pub fn check_erasure(&self, key: &Name) -> Result<(), KeyInUse> {
        if self.blocks.get(key, || self.digester.key(key), self.now()).is_some() {
            return Err(KeyInUse::Blocked);
        }
        let mut definitions = self.controls.iter().map(|control| control.definition());
        let naming = definitions.find(|each| each.when.contains(key) || each.unless.contains(key));
        naming.map_or(Ok(()), |naming| Err(KeyInUse::Named(naming.name.clone())))
    }

    /// Removes the key's overrides and blocks. One that has ended may still hold its text.
    pub fn erase(&mut self, key: &str) {
        let digest = self.digester.key(key);
        self.blocks.remove(key, &digest);
        for position in 0..self.controls.len() {
            self.change_tables(position, |control| control.overrides.remove(key, &digest));
        }
    }

    /// The controls that count keys of this kind.
    pub(super) fn positions_per(&self, kind: Option<&str>) -> impl Iterator<Item = usize> {
        let is_per = move |position: &usize| {
            kind.is_some() && self.controls[*position].definition().per.as_deref() == kind
        };
        (0..self.controls.len()).filter(is_per)
    }
}
