//! The stretches of time that the service has jumped over, and not run through.
//!
//! After a long gap at a start, or a step of the clock, nobody can tell whether that time has really passed. Windows
//! and holds must take it that it has. But nothing is deleted for it, so if the clock is put right later, the leap can be
//! closed and all that it ended comes back. All times here are [steady](crate::Controls::steady).

use crate::bounds::is_in_range;
use serde::{Deserialize, Serialize};
use window::Millis;

/// A shorter gap passes for a restart, and a shorter step for drift.
pub const SHORTEST_LEAP: Millis = 5 * 60 * 1_000;

/// Past this many, the shortest is taken for real time.
const MAX_LEAPS: usize = 32;

/// Oldest first. They do not overlap.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Leaps(Vec<(Millis, Millis)>);

/// Closes a leap or a part of one, by moving all that came before its end up to there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Closure {
    end: Millis,
    by: i64,
}

impl Closure {
    /// The new time of something that has happened.
    pub fn moved(self, time: Millis) -> Millis {
        self.moved_within(time, self.end)
    }

    /// The new time of a timestamp. One within the leap was given by a right clock, some time before the `arrival`.
    pub fn moved_within(self, time: Millis, arrival: Millis) -> Millis {
        if time < self.end && time > Millis::MIN {
            time.saturating_add(self.by).min(arrival)
        } else {
            time
        }
    }

    pub(crate) fn length(self) -> i64 {
        self.by
    }

    /// Whether one from storage is safe to compute with.
    pub fn is_sound(self) -> bool {
        is_in_range(self.end) && is_in_range(self.by)
    }
}

impl Leaps {
    /// The time from which the service has run for `length` until `now`.
    #[inline]
    pub fn running_back(&self, now: Millis, length: i64) -> Millis {
        self.0.iter().rev().fold(now - length, |time, &(start, end)| {
            if time < end.min(now) { time - (end.min(now) - start).max(0) } else { time }
        })
    }

    /// Says that the time is about to jump from `now` to `end`. Several replicas may say so.
    pub(crate) fn add(&mut self, now: Millis, end: Millis) {
        // It starts after `now`, so that what came by then stays before its end when it is closed.
        let start = self.0.last().map_or(now + 1, |last| last.1.max(now + 1));
        self.0.extend((end - start > SHORTEST_LEAP).then_some((start, end)));
        if self.0.len() > MAX_LEAPS {
            let shortest = (0..MAX_LEAPS).min_by_key(|place| self.0[*place].1 - self.0[*place].0);
            self.0.remove(shortest.unwrap_or(0));
        }
    }

    /// Notes that something has happened at `now`, so no leap goes over it. Returns whether that shortens one.
    #[inline]
    pub(crate) fn note_running(&mut self, now: Millis) -> bool {
        let mut ahead = self.0.iter_mut().rev().take_while(|(_, end)| now < *end);
        let Some((start, end)) = ahead.find(|(start, _)| *start <= now) else { return false };
        if now - *start < *end - now {
            *start = now + 1
        } else {
            *end = now
        }
        true
    }

    /// Forgets those that have ended by this time.
    pub(crate) fn drop_through(&mut self, time: Millis) {
        self.0.retain(|(_, end)| *end > time);
    }

    /// How much has been jumped over between these times.
    pub(crate) fn within(&self, after: Millis, now: Millis) -> i64 {
        let recent = self.0.iter().filter(|(_, end)| *end > after);
        recent.map(|(start, end)| (now.min(*end) - start).max(0)).sum()
    }

    /// Takes up to `length` out of them, the newest first. The closures must be applied in their order.
    pub(crate) fn close(&mut self, now: Millis, mut length: i64) -> Vec<Closure> {
        let mut closures = Vec::new();
        while length > 0
            && let Some((start, end)) = self.0.pop()
        {
            let end = end.min(now);
            let by = length.min(end - start).max(0);
            self.0.iter_mut().for_each(|earlier| *earlier = (earlier.0 + by, earlier.1 + by));
            self.0.extend((start + by < end).then_some((start + by, end)));
            closures.extend((by > 0).then_some(Closure { end, by }));
            length -= by;
        }
        closures
    }

    pub(crate) fn is_sound(&self) -> bool {
        let times = || self.0.iter().flat_map(|(start, end)| [*start, *end]);
        self.0.len() <= MAX_LEAPS && times().all(is_in_range) && times().is_sorted()
    }
}
