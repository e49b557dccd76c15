//! The engine's time, and its division into ticks of one resolution each.

use crate::{Config, Millis, Span, Timestamp};

/// An instant divided by the resolution, rounded down.
pub(crate) type Tick = i64;

/// Whole seconds since the epoch.
pub(crate) type Second = i64;

/// A run of whole ticks that lasts at most a second, or else one tick. Percentiles are kept by it.
pub(crate) type Slice = i64;

/// Where the resolution coarsens with age, a window of up to this length is still exact.
const EXACT_MILLIS: i64 = 60_000;

/// A longer one may count its length divided by this too long.
const TOLERANCE: i64 = 1_000;

/// Expiries are rounded to this fraction of a lifetime, so that few distinct ones are ever pending.
const EXPIRY_STEPS: i64 = 1_024;

/// The ticks, or slices, `first..=last`.
#[derive(Clone, Copy)]
pub(crate) struct Ticks {
    pub first: Tick,
    pub last: Tick,
}

impl Ticks {
    pub const ALL: Self = Self { first: Tick::MIN, last: Tick::MAX };

    /// The 2^`bits` ticks around `tick` that start at a multiple of that.
    pub fn block(tick: Tick, bits: u32) -> Self {
        let first = tick >> bits << bits;
        Self { first, last: first + ((1 << bits) - 1) }
    }

    pub fn contains(self, tick: Tick) -> bool {
        self.first <= tick && tick <= self.last
    }

    pub fn within(self, other: Self) -> Self {
        Self { first: self.first.max(other.first), last: self.last.min(other.last) }
    }

    pub fn is_empty(self) -> bool {
        self.first > self.last
    }
}

/// Which ticks, or slices, may be merged as they age. A merged block has 2^bits of them.
///
/// A window's edge is always moved back to a block that is at least as wide as those that may have been merged at its
/// age. So no answer depends on whether the merging has been done yet.
#[derive(Clone, Copy)]
pub(crate) struct Scale {
    unit_millis: i64,
    /// The bits of a block are a multiple of this.
    step_bits: u32,
    /// The blocks of one bucket merge together, and there are 2^this of them.
    group_bits: u32,
    /// Zero unless the resolution coarsens with age.
    pub widest_bits: u32,
}

impl Scale {
    fn new(unit_millis: i64, step_bits: u32, group_bits: u32, config: &Config) -> Self {
        let widest_bits = if config.coarsens_with_age { u32::MAX } else { 0 };
        let unbounded = Self { unit_millis, step_bits, group_bits, widest_bits };
        Self { widest_bits: unbounded.edge_bits(config.retention.millis()), ..unbounded }
    }

    /// Those of the block that the edge of a window of this length is moved back to.
    fn edge_bits(self, window: i64) -> u32 {
        if self.widest_bits == 0 || window <= EXACT_MILLIS {
            return 0;
        }
        let bits = (window / TOLERANCE / self.unit_millis).checked_ilog2().unwrap_or(0);
        self.widest_bits.min(bits - bits % self.step_bits)
    }

    /// The sizes that blocks can have, finest first.
    pub fn merged_bits(self) -> impl DoubleEndedIterator<Item = u32> {
        (1..=self.widest_bits / self.step_bits).map(move |steps| steps * self.step_bits)
    }

    /// At the time `now`, all before this may be merged into blocks of this size.
    pub fn merged_before(self, bits: u32, now: Millis) -> i64 {
        let age = EXACT_MILLIS.max((TOLERANCE * self.unit_millis) << bits);
        Ticks::block((now - age + 1).div_euclid(self.unit_millis), bits + self.group_bits).first
    }

    /// Those of the widest block that `unit` may have been merged into at the time `now`.
    #[inline]
    pub fn bits_at(&self, unit: i64, now: Millis) -> u32 {
        if self.widest_bits == 0 || now - unit * self.unit_millis < EXACT_MILLIS {
            return 0;
        }
        self.merged_bits()
            .take_while(|bits| unit < self.merged_before(*bits, now))
            .last()
            .unwrap_or(0)
    }

    pub fn block_at(self, unit: i64, now: Millis) -> Ticks {
        Ticks::block(unit, self.bits_at(unit, now))
    }

    /// About how many blocks a span of this length is cut into.
    pub fn blocks_in(self, span: i64) -> i64 {
        let (mut blocks, mut covered, mut width) = (0, 0, self.unit_millis);
        for bits in self.merged_bits() {
            let age = EXACT_MILLIS.max((TOLERANCE * self.unit_millis) << bits);
            (blocks, covered, width) =
                (blocks + (age - covered) / width, age, self.unit_millis << bits);
        }
        blocks + (span - covered).max(0) / width + 1
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Timeline {
    pub now: Millis,
    /// The ticks of the retention.
    pub live: Ticks,
    /// The first slice of the retention.
    pub oldest_slice: Slice,
    /// How far the wall clock is ahead of `now`, while it is not trusted.
    pub clock_step: i64,
    /// While a snapshot is taken, the time that it began at. Nothing ages meanwhile.
    pub frozen_at: Option<Millis>,
    pub cells: Scale,
    pub sketches: Scale,
    second: Second,
    newest_slice: Slice,
    /// The first tick of that slice.
    newest_slice_start: Tick,
    max_skew: i64,
    retention: i64,
    resolution: i64,
    ticks_per_slice: i64,
    expiry_bits: u32,
}

impl Timeline {
    pub fn at(now: Millis, config: &Config) -> Self {
        let (retention, resolution) =
            (config.retention.millis(), config.resolution.millis().max(1));
        let ticks_per_slice = (1_000 / resolution).max(1);
        let mut timeline = Self {
            now,
            live: Ticks::ALL,
            oldest_slice: 0,
            clock_step: 0,
            frozen_at: None,
            cells: Scale::new(resolution, 4, 4, config),
            sketches: Scale::new(resolution * ticks_per_slice, 1, 0, config),
            second: 0,
            newest_slice: 0,
            newest_slice_start: 0,
            max_skew: config.max_skew.millis(),
            retention,
            resolution,
            ticks_per_slice,
            expiry_bits: (retention / 1_000 / EXPIRY_STEPS).checked_ilog2().unwrap_or(0),
        };
        timeline.move_to(now);
        timeline
    }

    pub fn move_to(&mut self, now: Millis) {
        (self.now, self.second) = (now, now / 1_000);
        let retention = Span::from_millis(self.retention.unsigned_abs());
        (self.live, self.oldest_slice) = (self.window(retention), self.first_slice(retention));
        self.newest_slice = self.live.last.div_euclid(self.ticks_per_slice);
        self.newest_slice_start = self.newest_slice * self.ticks_per_slice;
    }

    /// The time by which cells and sketches are merged.
    pub fn aged_at(&self) -> Millis {
        self.frozen_at.unwrap_or(self.now)
    }

    /// Whether it is time to merge in something that was last merged at `aged_at`.
    pub fn is_aging_due(&self, aged_at: Millis) -> bool {
        self.cells.widest_bits > 0 && self.frozen_at.is_none() && self.now - aged_at >= 1_000
    }

    pub fn tick(&self, time: Millis) -> Tick {
        // The division would be a third of the cost of a record.
        if self.resolution == 1 { time } else { time.div_euclid(self.resolution) }
    }

    pub fn slice(&self, tick: Tick) -> Slice {
        let is_newest = self.newest_slice_start <= tick && tick <= self.live.last;
        if is_newest { self.newest_slice } else { tick.div_euclid(self.ticks_per_slice) }
    }

    pub fn live_slices(&self) -> Ticks {
        Ticks { first: self.oldest_slice, last: self.newest_slice }
    }

    pub fn ticks_of(&self, slices: Ticks) -> Ticks {
        Ticks {
            first: slices.first * self.ticks_per_slice,
            last: (slices.last + 1) * self.ticks_per_slice - 1,
        }
    }

    pub fn first_instant(&self, tick: Tick) -> Millis {
        tick * self.resolution
    }

    pub fn last_instant(&self, tick: Tick) -> Millis {
        (tick + 1) * self.resolution - 1
    }

    /// Whether a transaction that arrives at `arrival` may have this time.
    pub fn takes(&self, time: Millis, arrival: Millis) -> bool {
        let ahead = time.saturating_sub(arrival);
        ahead > -self.retention && ahead <= self.max_skew
    }

    /// A sender's timestamp in the engine's time. One that makes sense only by the wall clock keeps its age.
    pub fn own_time(&self, timestamp: Millis, arrival: Millis) -> Millis {
        if self.clock_step == 0 || self.takes(timestamp, arrival) {
            return timestamp;
        }
        let by_wall = timestamp.saturating_sub(self.clock_step);
        // History that is too old by both clocks may still count in a control, at its own time.
        if timestamp > arrival || self.takes(by_wall, arrival) { by_wall } else { timestamp }
    }

    /// A transaction counts at its timestamp, or at its arrival if that is missing or skewed.
    #[inline]
    pub fn counting_time(&self, timestamp: Option<Timestamp>, arrival: Millis) -> Millis {
        timestamp.map_or(arrival, |sent| self.own_time(sent.millis(), arrival).min(arrival))
    }

    /// The ticks that hold any instant of the window, and the rest of the cell that its edge falls in.
    pub fn window(&self, window: Span) -> Ticks {
        let edge = self.tick(self.now - window.millis() + 1);
        Ticks {
            first: Ticks::block(edge, self.cells.edge_bits(window.millis())).first,
            last: self.tick(self.now),
        }
    }

    /// Like [`Self::window`], for percentiles.
    pub fn first_slice(&self, window: Span) -> Slice {
        let edge = self.tick(self.now - window.millis() + 1).div_euclid(self.ticks_per_slice);
        Ticks::block(edge, self.sketches.edge_bits(window.millis())).first
    }

    /// The most ticks that are ever live at once.
    pub fn span(&self) -> i64 {
        (self.retention + self.resolution - 2) / self.resolution + (1 << self.cells.widest_bits)
    }

    /// About how many slices are live at once.
    pub fn slices_per_span(&self) -> i64 {
        self.retention / (self.resolution * self.ticks_per_slice) + 1
    }

    pub fn second(&self) -> Second {
        self.second
    }

    /// The first second at whose start `tick` is no longer live.
    pub fn expiry(&self, tick: Tick) -> Second {
        second_from(
            self.last_instant(Ticks::block(tick, self.cells.widest_bits).last) + self.retention,
        )
    }

    /// The second from which `tick` no longer counts against the memory limit.
    pub fn release(&self, tick: Tick) -> Second {
        Ticks::block(second_from(self.last_instant(tick) + self.retention), self.expiry_bits).first
    }

    /// The second in which to free `tick`.
    pub fn sweep_time(&self, tick: Tick) -> Second {
        Ticks::block(self.expiry(tick), self.expiry_bits).last
    }
}

/// The first second that starts at or after `time`.
pub(crate) fn second_from(time: Millis) -> Second {
    (time + 999).div_euclid(1_000)
}
