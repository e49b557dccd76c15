//! Leaps of the time, and steps back of the clock.

use super::{Controls, Past};
use crate::control::{Control, Version};
use crate::{Closure, Leaps, SHORTEST_LEAP, Window};
use std::sync::Arc;
use window::{END_OF_TIME, Millis};

impl Controls {
    /// Those that have been noted.
    pub fn leaps(&self) -> &Leaps {
        &self.leaps
    }

    /// Notes that its time is about to jump to `end`.
    pub fn leap(&mut self, end: Millis) {
        self.drop_old_leaps();
        if self.is_set_up() {
            self.leaps.add(self.steady(self.now()), self.steady(end.min(END_OF_TIME)));
        }
    }

    /// Notes that a payment arrives now. Returns whether that has shortened a leap.
    #[inline]
    pub fn note_running(&mut self) -> bool {
        self.leaps.note_running(self.steady(self.now()))
    }

    /// What `now` would be if none of the leaps that can still be closed had been real.
    #[inline]
    pub fn certain_time(&self, now: Millis) -> Millis {
        let steady = self.steady(now);
        now - self.leaps.within(self.last_forgotten(steady), steady)
    }

    pub(super) fn drop_old_leaps(&mut self) {
        self.leaps.drop_through(self.last_forgotten(self.steady(self.now())));
    }

    /// Moves its time and every stored time by `step`, so that all keeps its age.
    ///
    /// A long step back shows that the latest leaps were wrong, and closes them instead. What came before then keeps its
    /// date, and the controls that the ledger reaches far enough for get drafts, which the caller must count.
    pub fn shift(&mut self, step: i64, past: Past) -> Vec<Closure> {
        self.drop_old_leaps();
        let (before, steady) = (self.now(), self.steady(self.now()));
        let has_lost = |own: &Control| {
            own.definition().counted_window().is_some_and(|own| *own != Window::Lifetime)
        };
        // To regain all but the start of a stretched period is better than to regain nothing.
        let is_due = |own: &Control| {
            has_lost(own) && self.ledger_reaches(own, Version::reach, own.definition(), past)
        };
        let recounts: Vec<bool> = self.controls.iter().map(is_due).collect();
        let forgotten = self.last_forgotten(steady);
        let closures = self.leaps.close(steady, if -step > SHORTEST_LEAP { -step } else { 0 });
        if step < 0 {
            // What has really ended would hold again, but only on replicas that have not swept it yet.
            let ended = before - closures.iter().map(|own| own.length()).sum::<i64>();
            self.blocks.drop_expired(ended);
            self.controls.iter_mut().for_each(|control| control.overrides.drop_expired(ended));
        }
        (self.scalars.now, self.scalars.shift) = (before + step, self.scalars.shift + step);
        for version in self.controls.iter_mut().flat_map(Control::versions_mut) {
            version.follow_clock(before, before + step);
        }
        if !closures.is_empty() {
            self.scalars.forgotten_through = forgotten;
            self.retime(past, |time| closures.iter().fold(time, |time, own| own.moved(time)));
            for (position, is_due) in recounts.into_iter().enumerate() {
                let control = &self.controls[position];
                if is_due || control.draft.is_some() {
                    let latest = control.latest();
                    let (listed, start) = (latest.listed.clone(), (latest.after, latest.since));
                    self.controls[position].draft = Some(self.new_draft(listed, start, past));
                }
            }
            self.promote_drafts(past);
        }
        self.add_up();
        closures
    }

    fn retime(&mut self, past: Past, moved: impl Fn(Millis) -> Millis) {
        let now = self.steady(self.now());
        self.scalars.forgotten_through = moved(self.scalars.forgotten_through);
        self.scalars.set_up_at = self.scalars.set_up_at.map(&moved);
        self.receipts.iter_mut().for_each(|pool| pool.retime(&moved));
        for version in self.controls.iter_mut().flat_map(Control::versions_mut) {
            version.since = moved(version.since);
            version.periods.retime(&moved);
            if let Some(history) = version.history.as_mut().map(Arc::make_mut) {
                history.span = (moved(history.span.0), moved(history.span.1));
            }
            if let Some(frame) = version.frame(now) {
                version.counters.retime(frame, &moved);
                version.lost = (past.last_event, moved(version.lost.1.max(frame.horizon)));
            }
        }
    }
}
