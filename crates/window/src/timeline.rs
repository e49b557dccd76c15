//! The engine's time, and its division into ticks of one resolution each.

use crate::{Config, Millis, Span};

/// An instant divided by the resolution, rounded down.
pub(crate) type Tick = i64;

/// Whole seconds since the epoch.
pub(crate) type Second = i64;

/// The ticks `first..=last`.
#[derive(Clone, Copy)]
pub(crate) struct Ticks {
    pub first: Tick,
    pub last: Tick,
}

impl Ticks {
    pub fn contains(self, tick: Tick) -> bool {
        (self.first..=self.last).contains(&tick)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Timeline {
    pub now: Millis,
    /// The ticks of the retention.
    pub live: Ticks,
    retention: i64,
    resolution: i64,
}

impl Timeline {
    pub fn at(now: Millis, config: &Config) -> Self {
        let (retention, resolution) =
            (config.retention.millis(), config.resolution.millis().max(1));
        let unset = Self { now, live: Ticks { first: 0, last: 0 }, retention, resolution };
        Self { live: unset.window(config.retention), ..unset }
    }

    pub fn tick(&self, time: Millis) -> Tick {
        // The division would be a third of the cost of a record.
        if self.resolution == 1 { time } else { time.div_euclid(self.resolution) }
    }

    /// The ticks that hold any instant of the window, so a partial one at its edge too.
    pub fn window(&self, window: Span) -> Ticks {
        Ticks { first: self.tick(self.now - window.millis() + 1), last: self.tick(self.now) }
    }

    /// The most ticks that are ever live at once.
    pub fn span(&self) -> i64 {
        (self.retention + self.resolution - 2) / self.resolution + 1
    }

    pub fn second(&self) -> Second {
        self.now / 1_000
    }

    /// The first second at whose start `tick` is no longer live.
    pub fn expiry(&self, tick: Tick) -> Second {
        second_from((tick + 1) * self.resolution + self.retention - 1)
    }
}

/// The first second that starts at or after `time`.
pub(crate) fn second_from(time: Millis) -> Second {
    (time + 999).div_euclid(1_000)
}
