//! Tells the time by the monotonic clock, and follows the wall clock only once a step has lasted.
//!
//! A wall clock that is wrong for a moment would expire data for good. One that is never followed would leave the
//! service wrong after NTP has corrected it.

use super::{Clock, roughly};
use controls::SHORTEST_LEAP;
use std::sync::Arc;
use window::Millis;

/// A step counts as the right time once it has lasted this long.
pub(crate) const LASTING: Millis = 5 * 60 * 1_000;

/// A lasting step back by up to this much is followed by letting the time stand still.
pub(crate) const LONGEST_PAUSE: Millis = 1_000;

/// Two clocks that are read in whole milliseconds may differ by this much and still agree.
const ROUNDING: Millis = 2;

/// A smaller difference is drift. It is treated like a step, but not reported.
const SMALLEST_STEP: Millis = 50;

/// The start of 2026, before which no release existed. A clock that reads earlier has been reset, not corrected.
const EARLIEST_PLAUSIBLE: Millis = 1_767_225_600_000;

pub(crate) struct Timekeeper {
    clock: Arc<dyn Clock>,
    /// False if the wall clock is the storage's, whose readings come through [`Self::observe`].
    reads_wall: bool,
    /// The time is the monotonic clock plus this.
    offset: Millis,
    /// The first reading may have been slow, so the offset may yet rise to this without any step.
    highest_offset: Millis,
    step: Option<Step>,
    steps_seen: u64,
    /// The times just before and after a long step forward that it has followed, until somebody takes note.
    leap: Option<(Millis, Millis)>,
}

/// What the wall clock read at some moment between two readings of the monotonic clock.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub wall: Millis,
    pub before: Millis,
    pub after: Millis,
}

/// How far the wall clock is ahead of the time, and since when by the monotonic clock.
#[derive(Clone, Copy)]
struct Step {
    size: Millis,
    since: Millis,
}

impl Timekeeper {
    /// It tells no useful time until it has been set.
    pub fn new(clock: Arc<dyn Clock>, reads_wall: bool) -> Self {
        Self {
            clock,
            reads_wall,
            offset: 0,
            highest_offset: 0,
            step: None,
            steps_seen: 0,
            leap: None,
        }
    }

    /// The monotonic clock.
    pub fn elapsed(&self) -> Millis {
        self.clock.elapsed()
    }

    /// The wall clock, unless that is the storage's.
    pub fn wall(&self) -> Option<Millis> {
        self.reads_wall.then(|| self.clock.now())
    }

    pub fn set_by_wall(&mut self, Reading { wall, before, after }: Reading) {
        (self.offset, self.highest_offset, self.step) = (wall - after, wall - before, None);
    }

    pub fn set(&mut self, time: Millis) {
        let offset = time - self.elapsed();
        (self.offset, self.highest_offset) = (offset, offset);
    }

    /// The time, without a look at the wall clock.
    pub fn now(&self) -> Millis {
        self.elapsed() + self.offset
    }

    /// The time, and what [`Self::wall`] reads. It notices any step.
    pub fn now_and_wall(&mut self) -> (Millis, Option<Millis>) {
        let (before, wall) = (self.elapsed(), self.wall());
        if let Some(wall) = wall
            && (self.step.is_some() || (wall - before - self.offset).abs() > ROUNDING)
        {
            let after = self.elapsed();
            self.observe(Reading { wall, before, after });
        }
        (before + self.offset, wall)
    }

    /// Follows the log's time where that is clearly ahead, as when another replica has followed a step first.
    pub fn keep_up_with(&mut self, time: Millis) {
        if time - self.now() > LONGEST_PAUSE {
            self.set(time);
        }
    }

    /// Compares the wall clock with the time.
    pub fn observe(&mut self, Reading { wall, before, after }: Reading) {
        if (self.offset..=self.highest_offset).contains(&(wall - after)) {
            self.offset = wall - after;
        }
        let (least, most) = (wall - after - self.offset, wall - before - self.offset);
        let fits = |size: Millis, slack: Millis| (least - slack..=most + slack).contains(&size);
        let (agrees, size) = (fits(0, ROUNDING), 0.max(least).min(most));
        match self.step {
            Some(step) if fits(step.size, if agrees { ROUNDING } else { SMALLEST_STEP }) => {
                if after - step.since >= LASTING && !agrees && size >= -LONGEST_PAUSE {
                    self.offset += size;
                    self.highest_offset = self.offset;
                    if size > SHORTEST_LEAP {
                        let to = before + self.offset;
                        self.leap = Some((self.leapt_from().unwrap_or(to - size), to));
                    }
                    self.end_step("has kept its new time for five minutes: following it");
                }
            }
            _ if agrees => {
                self.highest_offset = self.highest_offset.min(wall - before);
                self.end_step("agrees with the service's time again");
            }
            _ => self.begin_step(Step { size, since: after }, wall),
        }
    }

    fn begin_step(&mut self, step: Step, wall: Millis) {
        self.end_step("has moved again");
        (self.step, self.highest_offset) = (Some(step), self.offset);
        if self.step_size() == 0 {
            return;
        }
        self.steps_seen += 1;
        let distance = roughly(step.size);
        let direction = if step.size > 0 { "ahead of" } else { "behind" };
        let outlook = if wall < EARLIEST_PLAUSIBLE {
            "It reads a year before 2026, so it will not be followed: set it right"
        } else {
            "It is followed if it stays so for five minutes"
        };
        tracing::warn!(
            "{} stepped, and is {distance} {direction} the service's time, which goes on by the monotonic clock. {outlook}",
            self.name()
        );
    }

    fn end_step(&mut self, how: &str) {
        if self.step_size() != 0 {
            tracing::warn!("{} {how}", self.name());
        }
        self.step = None;
    }

    fn name(&self) -> &'static str {
        if self.reads_wall { "the clock" } else { "the storage's clock" }
    }

    /// How far the wall clock is ahead of the time. Zero if there is no step.
    pub fn step_size(&self) -> Millis {
        self.step.map_or(0, |step| Self::as_step(step.size))
    }

    /// Zero if this difference between two clocks is too small to be a step.
    pub fn as_step(difference: Millis) -> Millis {
        if difference.unsigned_abs() < SMALLEST_STEP.unsigned_abs() { 0 } else { difference }
    }

    pub fn leapt_from(&self) -> Option<Millis> {
        self.leap.map(|(from, _)| from)
    }

    #[inline]
    pub fn take_leap(&mut self) -> Option<Millis> {
        self.leap.take().map(|(_, to)| to)
    }

    pub fn steps_seen(&self) -> u64 {
        self.steps_seen
    }

    /// A step back that has lasted, and that only moving the stored times can follow. Asking starts its five
    /// minutes again, so an attempt that fails is repeated later.
    pub fn take_lasting_step_back(&mut self) -> Option<Millis> {
        let elapsed = self.elapsed();
        let step = self.step.as_mut().filter(|step| {
            let is_plausible = elapsed + self.offset + step.size >= EARLIEST_PLAUSIBLE;
            step.size < -LONGEST_PAUSE && elapsed - step.since >= LASTING && is_plausible
        })?;
        step.since = elapsed;
        Some(step.size)
    }

    /// Follows a step back, once the stored times have been moved by it.
    pub fn follow(&mut self, size: Millis) {
        self.offset += size;
        self.highest_offset = self.offset;
        self.end_step("has kept its earlier time for five minutes: following it");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ManualClock;

    const NOW: Millis = 1_790_000_000_000;

    fn on_remote_clock(first_delay: Millis) -> (Arc<ManualClock>, Timekeeper) {
        let clock = Arc::new(ManualClock::new(0));
        let mut time = Timekeeper::new(clock.clone(), false);
        clock.advance(first_delay);
        time.set_by_wall(Reading { wall: NOW, before: 0, after: first_delay });
        (clock, time)
    }

    /// A round trip whose reply takes `delay`, to a clock that is `step` off.
    fn ask(clock: &ManualClock, time: &mut Timekeeper, step: Millis, delay: Millis) {
        let before = time.elapsed();
        clock.advance(delay);
        time.observe(Reading { wall: NOW + before + step, before, after: before + delay });
    }

    #[test]
    fn a_slow_reply_is_no_step_and_a_slow_first_one_is_made_good() {
        let (clock, mut time) = on_remote_clock(400);
        ask(&clock, &mut time, 0, 0);
        ask(&clock, &mut time, 0, 9_000);
        assert_eq!((time.now(), time.steps_seen()), (NOW + 9_400, 0));
    }

    #[test]
    fn a_slow_reply_does_not_restart_the_five_minutes() {
        let (clock, mut time) = on_remote_clock(0);
        ask(&clock, &mut time, 500, 0);
        ask(&clock, &mut time, 500, LASTING - 1);
        assert_eq!((time.now(), time.step_size()), (NOW + LASTING - 1, 500));
        clock.advance(1);
        ask(&clock, &mut time, 500, 0);
        assert_eq!((time.now(), time.step_size(), time.steps_seen()), (NOW + LASTING + 500, 0, 1));
    }

    #[test]
    fn drift_is_followed_without_a_report() {
        for drift in [10, -10] {
            let (clock, mut time) = on_remote_clock(0);
            ask(&clock, &mut time, drift, 0);
            clock.advance(LASTING);
            ask(&clock, &mut time, drift, 0);
            assert_eq!((time.now(), time.steps_seen()), (NOW + LASTING + drift, 0));
        }
    }
}
