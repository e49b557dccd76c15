//! Leaps of the time, and steps back of the clock.

use super::control::{Control, Period, has_counters};
use super::{NaiveControls, Payment, Route, State};
use controls::Window;
use payments::Amendment;
use std::sync::Arc;
use window::{Millis, Transaction};

const FIVE_MINUTES: Millis = 300_000;

/// A leap's end, and how far what came before it moves.
type Closure = (Millis, Millis);

fn moved((end, by): Closure, time: Millis, latest: Millis) -> Millis {
    if time < end { time.saturating_add(by).min(latest) } else { time }
}

impl NaiveControls {
    pub fn leap(&mut self, to: Millis) {
        self.leaps.retain(|(_, end)| *end > self.forgotten);
        let from = self.leaps.iter().map(|(_, end)| *end).fold(self.now + 1, Millis::max);
        self.leaps
            .extend((self.set_up_at.is_some() && to - from > FIVE_MINUTES).then_some((from, to)));
    }

    pub(super) fn note_running(&mut self) {
        for (start, end) in
            self.leaps.iter_mut().filter(|(start, end)| *start <= self.now && self.now < *end)
        {
            if self.now - *start < *end - self.now {
                *start = self.now + 1
            } else {
                *end = self.now
            }
        }
    }

    /// How much of the time after `time` has been jumped over.
    pub fn leapt_since(&self, time: Millis) -> Millis {
        self.leaps.iter().map(|(start, end)| (self.now.min(*end) - time.max(*start)).max(0)).sum()
    }

    /// The latest time since which the service has run for this long.
    pub(super) fn running_back(&self, length: Millis) -> Millis {
        let mut time = self.now - length;
        while let missing @ 1.. = length - (self.now - time - self.leapt_since(time)) {
            let around = self.leaps.iter().find(|(start, end)| *start < time && time < *end);
            time = around.map_or(time, |(start, _)| *start).min(time - missing);
        }
        time
    }

    /// Counters, ids and holds keep their age, unless a leap was wrong. Whatever ends at a given time still does.
    pub fn shift(&mut self, step: Millis) {
        let has_lost = |own: &Control| {
            has_counters(own.definition()) && own.definition().window != Some(Window::Lifetime)
        };
        let is_due = |own: &Control| {
            own.draft.is_some()
                || (has_lost(own)
                    && self.ledger_reaches(own, own.definition(), own.reach(self.now)))
        };
        let recounts = Vec::from_iter(self.controls.iter().map(is_due));
        self.leaps.retain(|(_, end)| *end > self.forgotten);
        let (mut left, before) =
            (if -step > FIVE_MINUTES { -step } else { 0 }, self.payments.clone());
        let mut really = self.now;
        while left > 0
            && let Some((start, end)) = self.leaps.pop()
        {
            let end = end.min(self.now);
            let by = left.min(end - start).max(0);
            self.leaps.iter_mut().for_each(|own| *own = (own.0 + by, own.1 + by));
            self.leaps.extend((start + by < end).then_some((start + by, end)));
            self.close((end, by));
            (left, really) = (left - by, really - by);
        }
        let is_put_right = really < self.now;
        if step < 0 {
            self.blocks.extend(self.ended_blocks.drain(..).filter(|own| own.until > Some(really)));
            for control in &mut self.controls {
                control.for_both(|own| {
                    own.overrides.extend(
                        own.ended_overrides.drain(..).filter(|own| own.until > Some(really)),
                    )
                });
            }
        }
        let is_moved = Vec::from_iter(
            before.iter().zip(&self.payments).map(|(old, new)| old.time != new.time),
        );
        self.move_all(step);
        if is_put_right {
            self.restate_moved(is_moved);
            self.bring_back(recounts);
        }
    }

    fn move_all(&mut self, step: Millis) {
        let (before, now) = (self.now, self.now + step);
        (self.now, self.shift) = (now, self.shift + step);
        self.leaps.iter_mut().for_each(|own| *own = (own.0 + step, own.1 + step));
        self.close((Millis::MAX, step));
        for control in &mut self.controls {
            control.for_both(|own| {
                own.shift += step;
                let (Some(dates), Some(earlier)) = (&own.dates, own.period) else { return };
                let present = Period { since: earlier.since, ..Period::of(dates, now) };
                own.periods.retain(|_, period| period.end > before - dates.0.longest());
                for period in own.periods.values_mut().chain(&mut own.period) {
                    if *period == earlier {
                        *period = present;
                    } else if period.start > now {
                        (period.start, period.end) = (now, now + 1);
                    }
                }
            });
        }
    }

    /// Moves all that came before the end of a leap.
    fn close(&mut self, closure: Closure) {
        let event = |time: &mut Millis| *time = moved(closure, *time, closure.0);
        let times =
            [&mut self.forgotten, &mut self.denials_since].into_iter().chain(&mut self.set_up_at);
        times.chain(self.receipts.iter_mut().map(|(_, arrival, _)| arrival)).for_each(event);
        let lists = [&mut self.payments, &mut self.denied, &mut self.denials, &mut self.awaited];
        for payment in lists.into_iter().flatten().map(Arc::make_mut) {
            let before = payment.arrival;
            payment
                .history
                .iter_mut()
                .map(|(at, _)| at)
                .chain([&mut payment.arrival])
                .for_each(event);
            payment.time = moved(closure, payment.time, payment.arrival);
            let arrival = payment.arrival;
            payment.life.retime(|age, latest| {
                moved(closure, before + age, latest.map_or(closure.0, |own| arrival + own))
                    - arrival
            });
        }
        for control in &mut self.controls {
            control.for_both(|own| {
                let periods =
                    own.periods.values_mut().chain(&mut own.period).map(|period| &mut period.since);
                periods
                    .chain(own.entries.iter_mut().map(|entry| &mut entry.time))
                    .chain([&mut own.start.1])
                    .for_each(event);
            });
        }
    }

    /// Puts the payments that have other dates now into the statistics anew.
    fn restate_moved(&mut self, is_moved: Vec<bool>) {
        for (payment, _) in
            self.payments.iter().zip(is_moved).filter(|(own, is_moved)| *is_moved && own.is_placed)
        {
            let has_hold = matches!(payment.route, Route::Decision { hold_for: Some(_), .. });
            if (payment.sent.id.is_some() || has_hold) && payment.state() != State::Denied {
                let keys =
                    payment.keys.iter().filter(|key| self.resets.get(*key) < Some(&payment.number));
                let sent = Transaction { keys: keys.cloned().collect(), ..payment.sent.clone() };
                self.news.push((
                    payment.number,
                    Some((payment.time, sent)),
                    payment.life.counted(),
                ));
            }
        }
    }

    fn bring_back(&mut self, recounts: Vec<bool>) {
        for position in (0..recounts.len()).filter(|position| recounts[*position]) {
            let control = self.controls[position].clone();
            let (listed, start) = (control.latest().listed.clone(), control.latest().start);
            self.controls[position].draft = Some(self.new_draft(listed, &control, start));
        }
        let has_expired_early = |payment: &&Arc<Payment>| {
            let mut life = payment.life.clone();
            life.lapse.take() == Some(State::Expired)
                && matches!(life.state(), State::Held(hold) if payment.arrival + hold.millis() > self.now)
        };
        for number in Vec::from_iter(
            self.payments.iter().rev().filter(has_expired_early).map(|own| own.number),
        ) {
            self.amend(number, self.now, Amendment::Reinstated);
        }
        self.recount(0..self.last_event + 1);
    }
}
