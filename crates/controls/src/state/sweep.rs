//! Frees what has expired, a little at a time. No answer or decision depends on it.

use super::Controls;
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

impl Controls {
    /// Takes one short step. Returns false if nothing is due.
    pub fn sweep_step(&mut self) -> bool {
        self.garbage.0.pop().is_some()
            || self.sweep_receipts()
            || self.blocks.sweep_step(self.scalars.now)
            || self.sweep_controls()
    }

    pub(super) fn sweep_receipts(&mut self) -> bool {
        let last_forgotten = self.last_forgotten(self.steady(self.now()));
        let mut pop = || self.receipts.iter_mut().any(|pool| pool.pop_if_through(last_forgotten));
        (0..RECEIPTS_PER_STEP).take_while(|_| pop()).count() > 0
    }

    fn sweep_controls(&mut self) -> bool {
        let (now, steady_now) = (self.now(), self.steady(self.now()));
        for _ in 0..self.controls.len() {
            self.next_to_sweep %= self.controls.len();
            let has_swept = self.change_tables(self.next_to_sweep, |control| {
                let frame = control.frame(steady_now);
                frame.is_some_and(|frame| control.counters.sweep_step(now, frame))
                    || control.overrides.sweep_step(now)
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
        let counting = self.controls.iter().filter(|control| control.counters.bytes() > 0);
        let of_counters = counting.filter_map(|control| match control.period {
            Some(period) => Some(period.end - self.now()),
            // Its keys expire one by one, at times that no index lists.
            None => control.frame(0)?.sliding.map(|window| window.millis() / 32),
        });
        let wait: Millis = of_counters.min()?;
        Some(Span::from_millis(wait.max(0).unsigned_abs()))
    }
}
