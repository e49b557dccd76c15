//! What must be left once starts with a wrong clock or retention are undone.

use super::Model;
use controls::{Edit, KeyedChange};
use payments::{Correction, Request};
use std::sync::Arc;
use window::{Millis, Name, Transaction};

/// The state before such starts, and all that has been acknowledged since.
#[derive(Clone)]
pub struct Doubt {
    certain: Arc<Model>,
    changes: Vec<(Millis, Arc<Change>)>,
}

pub(super) enum Change {
    /// With which limits were exceeded.
    Recorded(Transaction, Vec<bool>),
    /// It follows the whole batch of that transaction.
    CaughtUp(Transaction),
    /// With what denied it.
    Decided(Request, Vec<Name>),
    Corrected(Correction),
    Erased(Name),
    Edited(Box<Edit>),
    Recounted(std::ops::Range<u64>),
    Leapt(Millis),
    /// The idempotency key of the change before it, and that change if it is an edit.
    Remembered(KeyedChange, Option<Box<Edit>>),
}

impl Model {
    pub fn begin_doubt(&mut self) {
        self.doubt = Some(Doubt { certain: self.clone().into(), changes: Vec::new() });
    }

    pub(super) fn note(&mut self, change: impl FnOnce() -> Change) {
        if let Some(doubt) = &mut self.doubt {
            doubt.changes.push((self.naive.now, change().into()));
        }
    }

    /// Brings back all that wrong starts have let expire. What is later than `now` counts from then.
    pub fn undo(&mut self, (config, of_payments): (window::Config, payments::Config), now: Millis) {
        let mut doubt = self.doubt.take().unwrap();
        *self = Self::clone(&doubt.certain);
        for (time, change) in &mut doubt.changes {
            *time = now.min(*time);
            if let Change::Leapt(to) = **change {
                *change = Change::Leapt(now.min(to)).into();
            }
            self.advance(*time);
            self.repeat(change);
        }
        self.advance(now);
        self.convert(config, of_payments, 0);
        self.doubt = Some(doubt);
    }

    fn repeat(&mut self, change: &Change) {
        match change {
            Change::Recorded(sent, exceeded) => {
                self.naive.keep(self.naive.now, sent, exceeded.clone());
                self.controls.release_id(&sent.id);
                self.count(sent, self.naive.now, exceeded, true);
            }
            Change::CaughtUp(sent) => self.catch_up(sent),
            Change::Decided(request, denied_by) => {
                let is_new = !request.is_forced()
                    || self.controls.payment(&request.transaction().id).is_none();
                if denied_by.is_empty() && is_new {
                    self.naive.reuse_id(request.transaction());
                }
                self.controls.repeat(request, denied_by.clone());
                self.tell_statistics();
            }
            Change::Corrected(correction) => _ = self.correct(correction),
            Change::Erased(key) => {
                // A block or an override that the wrong clock had let end must not bring an erased key back.
                let mut endings = vec![Edit::Unblock { key: key.clone() }];
                for control in &self.controls.controls {
                    for own in control.overrides.iter().filter(|own| own.value.until.is_some()) {
                        let mut lists = own.value.allow_only.iter().chain(&own.value.deny_any);
                        if lists.any(|list| list.contains(key)) {
                            let control = control.definition().name.clone();
                            endings.push(Edit::RemoveTemporaryOverride {
                                control,
                                key: own.key.clone(),
                            });
                        }
                    }
                }
                endings.iter().for_each(|edit| _ = self.controls.edit(edit).unwrap());
                self.erase(key).unwrap();
            }
            Change::Remembered(keyed, edit) => self.remember(keyed, edit.as_deref()),
            Change::Edited(edit) => _ = self.controls.edit_or_repeat(edit, true).unwrap(),
            Change::Recounted(numbers) => self.controls.recount(numbers.clone()),
            Change::Leapt(to) => self.controls.leap(*to),
        }
    }
}
