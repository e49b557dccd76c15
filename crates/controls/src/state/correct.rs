//! Payments that count differently from now on, and keys that start from zero.

use super::Controls;
use crate::control::{Control, Version};
use crate::counter::CounterCell;
use crate::definition::kind_of;
use crate::{Contribution, Counted, Counts, EVERYONE, Edit, KeyDigest, KeyList, Share};
use smallvec::SmallVec;
use std::sync::Arc;
use window::{Millis, Name};

/// Why a key cannot be erased. Each is worded to follow the name of its field.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum KeyInUse {
    /// Erasing it would lift the block.
    #[error("is blocked: remove the block first")]
    Blocked,
    /// The control of this name, or one of its overrides, has it in a list.
    #[error("is named in the control {0}: take it out of its lists and its overrides' first")]
    Named(Name),
}

impl Counted<'_> {
    /// `None` if the key has been reset since.
    pub(super) fn key_of(&self, contribution: Contribution) -> Option<KeyDigest> {
        contribution.key().map_or(Some(EVERYONE), |position| {
            self.keys.get(position).filter(|key| self.number >= key.reset).map(|key| key.digest)
        })
    }

    pub(super) fn distinct_of(&self, contribution: Contribution) -> SmallVec<[KeyDigest; 2]> {
        contribution.distinct().filter_map(|key| Some(self.keys.get(key)?.digest)).collect()
    }

    /// What it has in a counter. `None` if that is nothing.
    pub(super) fn cell(
        &self,
        counts: Counts,
        contribution: Contribution,
        share: Share,
    ) -> Option<CounterCell> {
        let has_attempts = counts == Counts::Attempts;
        let nanos = if contribution.is_summed() { share.amount.nanos() } else { 0 };
        let count = u64::from(has_attempts || !self.is_increment);
        let is_there = (has_attempts || share.is_approved) && (count > 0 || nanos != 0);
        is_there.then_some(CounterCell { time: self.time, count, nanos })
    }
}

impl Version {
    /// `since` must be within the counter's period. `None` if the part is no longer in that counter.
    fn change(
        &mut self,
        (part, since): (&Counted<'_>, Millis),
        contribution: Contribution,
        shares: [Share; 2],
        now: Millis,
    ) -> Option<()> {
        let frame = self
            .frame(now)
            .filter(|frame| part.time >= frame.horizon && !part.is_before(self.lost))?;
        let key = part.key_of(contribution)?;
        let counter = self
            .counters
            .get(&key)
            .filter(|own| !own.has_expired(frame) && own.born <= part.number)?;
        if self.periods.present().is_some() {
            self.periods.get(counter.period).filter(|period| since >= period.steady_start)?;
        }
        let (distinct, counts) = (part.distinct_of(contribution), self.definition().counts);
        let [before, after] = shares.map(|share| part.cell(counts, contribution, share));
        self.counters.change(key, frame, |counter| match (before, after) {
            (Some(before), Some(after)) if before.nanos != after.nanos => {
                let nanos = before.nanos - after.nanos;
                counter.subtract(CounterCell { count: 0, nanos, ..before }, &[], frame);
            }
            (Some(before), None) => counter.subtract(before, &distinct, frame),
            (None, Some(after)) => counter.add(after, &distinct, frame),
            _ => {}
        });
        Some(())
    }
}

impl Controls {
    /// Has a part of a payment count differently, at its original time, in every window that still holds that.
    pub fn change(&mut self, part: &Counted<'_>, before: Share, after: Share) {
        if before == after {
            return;
        }
        let (shares, now) = ([before, after], self.steady(self.now()));
        for contribution in part.contributions {
            if let Some(position) = self.index.position_of(contribution.serial) {
                self.change_tables(position, |control| {
                    control.current.change((part, part.arrival), *contribution, shares, now)
                });
            }
        }
        for place in 0..self.index.recounted.len() {
            self.change_tables(self.index.recounted[place], |control| {
                for version in control.versions_mut() {
                    let derived =
                        version.history.as_ref().map(|own| own.contributions(part, version.serial));
                    for contribution in derived.unwrap_or_default() {
                        version.change((part, part.time), contribution, shares, now);
                    }
                }
            });
        }
    }

    /// Empties the key's counters.
    pub fn reset(&mut self, key: &str) {
        let (digest, kind) = (self.digester.key(key), kind_of(key));
        let is_per = |own: &&mut Version| kind.is_some() && own.definition().per.as_deref() == kind;
        for position in 0..self.controls.len() {
            self.change_tables(position, |control| {
                control.versions_mut().filter(is_per).for_each(|own| own.counters.remove(&digest));
            });
        }
    }

    /// Whether the key's text can leave the controls.
    pub fn check_erasure(&self, key: &Name) -> Result<(), KeyInUse> {
        if self.blocks.get(key, || self.digester.key(key), self.now()).is_some() {
            return Err(KeyInUse::Blocked);
        }
        let has_it = |(_, list): (&str, &KeyList)| list.contains(key);
        let names_it = |control: &&Control| {
            let mut overrides =
                control.overrides.values(self.now()).take_while(|_| control.has_own_lists);
            control.versions().any(|version| version.definition().lists().any(has_it))
                || overrides.any(|own| own.lists().any(has_it))
        };
        let naming = self.controls.iter().find(names_it);
        naming.map_or(Ok(()), |naming| Err(KeyInUse::Named(naming.definition().name.clone())))
    }

    /// The edits that end the key's blocks, and the temporary overrides whose lists name it.
    pub fn endings_for_erasure(&self, key: &Name) -> Vec<Edit> {
        let mut edits = vec![Edit::Unblock { key: key.clone() }];
        for control in self.controls.iter().filter(|own| own.has_own_lists) {
            let naming = (control.overrides.temporary(self.now()))
                .filter(|(_, own)| own.lists().any(|(_, list)| list.contains(key)));
            edits.extend(naming.map(|(owner, _)| Edit::RemoveTemporaryOverride {
                control: control.definition().name.clone(),
                key: owner.clone(),
            }));
        }
        edits
    }

    /// Removes the key's overrides and blocks, and what else may still hold its text though it has ended.
    /// `erased_before` is the event that last erased it.
    pub fn erase(&mut self, key: &str, erased_before: u64) {
        let (digest, now) = (self.digester.key(key), self.now());
        self.blocks.remove(key, &digest);
        for control in &mut self.controls {
            control.overrides.remove(key, &digest);
            if control.has_own_lists {
                control.overrides.drop_expired(now);
            }
            for history in control.versions_mut().filter_map(|own| own.history.as_mut()) {
                Arc::make_mut(history).erase(key, digest, erased_before);
            }
        }
        self.add_up();
    }
}
