//! Frees what has expired, a little at a time. No answer or decision depends on it.

use super::Controls;
use crate::control::Version;
use window::{Millis, Span};

const RECEIPTS_PER_STEP: usize = 1_000;

/// The parts of tables that were dropped.
#[derive(Default)]
pub(super) struct Garbage(Vec<Box<dyn Send + Sync>>);

impl Garbage {
    pub fn add_parts(&mut self, parts: impl Iterator<Item: Send + Sync + 'static>) {
        parts.for_each(|part| self.0.push(Box::new(part)));
    }
}

impl Version {
    fn sweep_step(&mut self, now: Millis, steady_now: Millis, has_own_calendars: bool) -> bool {
        let (Some(frame), spent) = (self.frame(steady_now), self.spent_at(now)) else {
            return false;
        };
        let Self { counters, periods, .. } = self;
        match frame.sliding {
            Some(window) => counters.sweep_step(now, window.millis(), |own| own.has_expired(frame)),
            None if has_own_calendars && periods.present().is_some() => {
                counters.sweep_step(now, now - spent, |own| {
                    periods.get(own.period).is_none_or(|own| own.end <= spent)
                })
            }
            None => false,
        }
    }
}

impl Controls {
    /// Takes one short step. Returns false if nothing is due.
    pub fn sweep_step(&mut self) -> bool {
        self.garbage.0.pop().is_some()
            || self.sweep_receipts()
            || self.blocks.sweep_step(self.certain_time(self.now()))
            || self.sweep_controls()
            || self.sweep_histories()
    }

    pub(super) fn sweep_receipts(&mut self) -> bool {
        let last_forgotten = self.last_forgotten(self.steady(self.now()));
        let pop = || self.receipts.iter_mut().find_map(|pool| pool.pop_if_through(last_forgotten));
        std::iter::from_fn(pop).take(RECEIPTS_PER_STEP).count() > 0
    }

    /// A control needs its history until all that it counted from there has left its window, even if an override is yet
    /// to give it a calendar of its own.
    fn sweep_histories(&mut self) -> bool {
        let now = self.steady(self.now());
        let is_spent = |position: &&usize| {
            let current = &self.controls[**position].current;
            current.history.as_ref().is_some_and(|own| own.span.0 < current.depth(now, true))
        };
        let Some(&position) = self.index.recounted.iter().find(is_spent) else { return false };
        self.controls[position].current.history = None;
        self.add_up();
        true
    }

    fn sweep_controls(&mut self) -> bool {
        let (now, certain) = (self.now(), self.certain_time(self.now()));
        let steady_now = self.steady(now);
        for _ in 0..self.controls.len() {
            self.next_to_sweep %= self.controls.len();
            let has_swept = self.change_tables(self.next_to_sweep, |control| {
                let has_own_calendars = control.has_own_calendars;
                control.versions_mut().any(|own| own.sweep_step(now, steady_now, has_own_calendars))
                    || control.overrides.sweep_step(certain)
            });
            if has_swept {
                return true;
            }
            self.next_to_sweep += 1;
        }
        false
    }

    /// How long it takes at least until time alone frees any memory. `None` if it never does.
    pub fn time_until_freeing(&self) -> Option<Span> {
        let versions = self.controls.iter().map(|control| &control.current);
        let of_counters = versions.filter(|own| own.counters.bytes() > 0).filter_map(|version| {
            match version.periods.present() {
                Some(period) => Some(period.end.saturating_sub(self.now())),
                // Its keys expire one by one, at times that no index lists.
                None => version.frame(0)?.sliding.map(|window| window.millis() / 32),
            }
        });
        let wait: Millis = of_counters.min()?;
        Some(Span::from_millis(wait.max(0).unsigned_abs()))
    }
}
