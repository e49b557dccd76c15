//! Finds the cell of a transaction that was counted long ago.
//!
//! A change of the retention or the resolution, or a move of the stored times, puts every transaction into a new cell.
//! The records of transactions may be on disk by then, and cannot follow. So the engine remembers these *conversions*,
//! and repeats them for the one transaction that is corrected.

use crate::timeline::{Slice, Tick, Ticks, Timeline};
use crate::{Config, Engine, Millis, Span};
use serde::{Deserialize, Serialize};

/// What finds a transaction's cell again, together with its time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    /// How many conversions came before the transaction.
    pub conversions: u32,
    /// Only from format 2, whose conversions are not known: how long after its time it lies in the series and in the
    /// percentiles. `None` if it has left them.
    pub offsets: Option<[Option<i64>; 2]>,
}

/// The settings that say what the ticks are, at one moment.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub now: Millis,
    retention_millis: u64,
    resolution_millis: u64,
    coarsens_with_age: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Conversions {
    /// So many are too old for any live transaction to have passed through them.
    forgotten: u32,
    /// Each the layout that it began with, and by how much it moved the times.
    recent: Vec<(Layout, i64)>,
}

/// How the ticks of one layout become those of another. A cell counts from its last instant, so that no window counts
/// too short.
pub(crate) struct Conversion {
    pub from: Timeline,
    to: Timeline,
    shift: i64,
    /// The ticks are the same, and age alike.
    keeps_ticks: bool,
}

impl Layout {
    pub fn of(config: &Config, now: Millis) -> Self {
        Self {
            now,
            retention_millis: config.retention.millis().unsigned_abs(),
            resolution_millis: config.resolution.millis().unsigned_abs(),
            coarsens_with_age: config.coarsens_with_age,
        }
    }

    /// Whether these times can be computed with, before and after a move by `shift`.
    pub fn is_sound(&self, shift: i64) -> bool {
        [self.now, self.now.saturating_add(shift)]
            .iter()
            .all(|time| (0..=super::END_OF_TIME).contains(time))
    }

    fn config(&self) -> Config {
        let (resolution, coarsens_with_age) =
            (Span::from_millis(self.resolution_millis), self.coarsens_with_age);
        Config {
            resolution,
            coarsens_with_age,
            ..Config::new(Span::from_millis(self.retention_millis))
        }
    }
}

impl Conversions {
    pub fn is_sound(&self) -> bool {
        self.forgotten < 1 << 31
            && self.recent.iter().all(|(layout, shift)| layout.is_sound(*shift))
    }

    pub fn push(&mut self, from: Layout, shift: i64) {
        self.recent.push((from, shift));
    }

    /// Empty once the latest is so old that every transaction before it has expired.
    pub fn pruned(&self, config: &Config, now: Millis) -> Self {
        match self.recent.last() {
            Some((from, shift)) if from.now + shift <= now - 2 * config.reach().millis() => {
                Self { forgotten: self.forgotten + self.recent.len() as u32, recent: Vec::new() }
            }
            _ => self.clone(),
        }
    }
}

impl Conversion {
    pub fn new(from: Layout, to: &Config, shift: i64) -> Self {
        let ticks = |of: &Config| (of.resolution, of.coarsens_with_age);
        Self {
            from: Timeline::at(from.now, &from.config()),
            to: Timeline::at(from.now + shift, to),
            shift,
            keeps_ticks: shift == 0 && ticks(to) == ticks(&from.config()),
        }
    }

    /// `None` unless it is live before and after. It depends on nothing but the tick, whatever had been merged.
    pub fn tick(&self, tick: Tick) -> Option<Tick> {
        let Self { from, to, keeps_ticks, .. } = self;
        let tick = from.live.contains(tick).then_some(tick)?;
        let new = if *keeps_ticks {
            tick
        } else {
            self.last_tick_of(from.cells.block_at(tick, from.now))
        };
        to.live.contains(new).then_some(new)
    }

    /// Like [`Self::tick`].
    pub fn slice(&self, slice: Slice) -> Option<Slice> {
        let Self { from, to, keeps_ticks, .. } = self;
        let slice = from.live_slices().contains(slice).then_some(slice)?;
        let ticks = from.ticks_of(from.sketches.block_at(slice, from.now));
        let new = if *keeps_ticks { slice } else { to.slice(self.last_tick_of(ticks)) };
        to.live_slices().contains(new).then_some(new)
    }

    fn last_tick_of(&self, ticks: Ticks) -> Tick {
        self.to.tick(self.from.last_instant(ticks.last).min(self.from.now) + self.shift)
    }
}

impl Engine {
    /// That of a transaction which is added now.
    #[inline]
    pub fn placement(&self) -> Placement {
        let Conversions { forgotten, recent } = &self.conversions;
        Placement { conversions: forgotten + recent.len() as u32, offsets: None }
    }

    /// The transaction's tick and slice, as far as they are live.
    pub(super) fn locate(
        &self,
        time: Millis,
        placement: Placement,
    ) -> (Option<Tick>, Option<Slice>) {
        let Conversions { forgotten, recent } = &self.conversions;
        let since = placement
            .conversions
            .checked_sub(*forgotten)
            .and_then(|first| recent.get(first as usize..));
        let Some(since) = since else { return (None, None) };
        let config_at =
            |step: usize| since.get(step).map_or(self.config, |(from, _)| from.config());
        let then = since.iter().fold(time, |time, (_, shift)| time.saturating_sub(*shift));
        let first =
            since.first().map_or(self.timeline, |(from, _)| Timeline::at(from.now, &from.config()));
        let offsets = placement.offsets.unwrap_or([Some(0); 2]);
        let [mut tick, slice] =
            offsets.map(|offset| Some(first.tick(then.saturating_add(offset?))));
        let mut slice = slice.map(|tick| first.slice(tick));
        for (step, (from, shift)) in since.iter().enumerate() {
            let conversion = Conversion::new(*from, &config_at(step + 1), *shift);
            tick = tick.and_then(|tick| conversion.tick(tick));
            slice = slice.and_then(|slice| conversion.slice(slice));
        }
        let timeline = &self.timeline;
        (
            tick.filter(|tick| timeline.live.contains(*tick)),
            slice.filter(|slice| timeline.live_slices().contains(*slice)),
        )
    }
}
