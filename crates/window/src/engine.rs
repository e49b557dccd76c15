//! The state, and how time and facts change it.

use crate::bucket::{Entry, Ticks};
use crate::ring::Ring;
use crate::{Config, Fact, Millis, Span, Summary};

/// The end of the year 9999. Clocks are held to this and to the epoch, so that no sum of times can overflow.
const END_OF_TIME: Millis = 253_402_300_800_000;

/// The transactions of the retention period.
///
/// A record takes constant time. A read merges at most 17 buckets, and 32 more per factor of 16 in the retention.
/// Memory is at most one cell per millisecond of retention, however many transactions there are.
pub struct Engine {
    pub(crate) config: Config,
    pub(crate) now: Millis,
    total: Ring,
}

/// What [`Engine::advance`] made of the wall clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClockMove {
    /// The engine's time is now the wall clock's.
    Followed,
    /// The wall clock stepped back. The engine's time stands still until it catches up.
    Held,
    /// The wall clock is further behind than the retention, so everything it stamps would count as expired.
    /// Apply a [`Fact::Cleared`] at the wall clock's time to start again.
    FarBehind,
}

/// A read asked for more than is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("is longer than the retention: ask for at most {retention}")]
pub struct WindowTooLong {
    /// The longest window that can be read.
    pub retention: Span,
}

impl Engine {
    /// An empty engine whose time is the epoch.
    pub fn new(config: Config) -> Self {
        let span = config.retention.millis();
        Self { config, now: 0, total: Ring::new(span, 1 - span) }
    }

    /// The engine's time.
    pub fn now(&self) -> Millis {
        self.now
    }

    /// Moves the engine's time to `wall`, unless that is backwards: nothing expired ever returns.
    pub fn advance(&mut self, wall: Millis) -> ClockMove {
        let wall = wall.clamp(0, END_OF_TIME);
        if wall < self.now {
            let far = self.now - wall > self.config.retention.millis();
            return if far { ClockMove::FarBehind } else { ClockMove::Held };
        }
        self.now = wall;
        self.total.remove_before(self.ticks(self.config.retention).first);
        ClockMove::Followed
    }

    /// Makes the change that a fact describes, first advancing to its time.
    pub fn apply(&mut self, fact: &Fact) {
        match fact {
            Fact::Cleared { at } => {
                *self = Self::new(self.config);
                self.advance(*at);
            }
            Fact::Recorded { at, records } => {
                self.advance(*at);
                let live = self.ticks(self.config.retention);
                for record in records {
                    let tick = record.time(*at);
                    if (live.first..=live.last).contains(&tick) {
                        self.total.insert(Entry { tick, amount: record.transaction.amount });
                    }
                }
            }
        }
    }

    /// The summary of the transactions with `now − window < time ≤ now`.
    pub fn read(&self, window: Span) -> Result<Summary, WindowTooLong> {
        if window > self.config.retention {
            return Err(WindowTooLong { retention: self.config.retention });
        }
        Ok(self.total.summarize(self.ticks(window)))
    }

    fn ticks(&self, window: Span) -> Ticks {
        Ticks { first: self.now - window.millis() + 1, last: self.now }
    }
}
