//! The ring buffer: a fixed circle of coarse buckets that time moves around.

use super::bucket::{Bucket, Place};
use super::cell::Cell;
use super::entry::{Entry, Width};
use super::figures::Aggregate;
use super::walk::Item;
use crate::budget::Booking;
use crate::timeline::{Tick, Ticks, Timeline};
use crate::{Millis, Summary};
use std::ops::ControlFlow;

/// The live ticks span at most this many bucket widths.
const LIVE_BUCKETS: i64 = 16;

/// One more than that, because the live ticks seldom start at a bucket's edge and so touch one more. Without the
/// extra slot, the newest bucket would overwrite live data.
const SLOTS: i64 = LIVE_BUCKETS + 1;

pub(crate) struct Ring<W: Width> {
    /// Bucket n lives in slot n mod [`SLOTS`]. Only the [`SLOTS`] buckets from the horizon's on are present.
    slots: [Bucket<W>; SLOTS as usize],
    level: u32,
    /// The oldest tick still held.
    horizon: Tick,
    /// No entry is later.
    pub newest: Tick,
    /// When its cells were last merged.
    aged_at: Millis,
}

impl<W: Width> Ring<W> {
    /// A ring for the live ticks.
    pub fn new(timeline: &Timeline) -> Self {
        let mut level = 1;
        while (Place { level, number: LIVE_BUCKETS }).ticks().first < timeline.span() {
            level += 1;
        }
        let (horizon, aged_at) = (timeline.live.first, timeline.aged_at());
        Self { slots: Default::default(), level, horizon, newest: Tick::MIN, aged_at }
    }

    /// Adds an entry within the span from the horizon.
    pub fn insert(&mut self, entry: W, booking: &mut Booking<'_>) {
        let place = self.extend_to(entry.tick());
        self.slots[slot(place)].insert(place, entry, booking);
    }

    /// Like [`Self::insert`], for transactions that are merged already.
    pub fn merge(&mut self, tick: Tick, cell: &Cell<W>, booking: &mut Booking<'_>) {
        // Its transactions may be anywhere in the cell, and a correction looks for them at their own ticks.
        let timeline = booking.timeline;
        let place = self.extend_to(timeline.cells.block_at(tick, timeline.aged_at()).last);
        self.slots[slot(place)].merge(place, tick, cell, booking);
    }

    /// The bucket that an entry at `tick` would go into.
    pub(super) fn bucket_at(&self, tick: Tick) -> (&Bucket<W>, Place) {
        let place = Place::of(tick, self.level);
        (&self.slots[slot(place)], place)
    }

    fn extend_to(&mut self, tick: Tick) -> Place {
        self.newest = self.newest.max(tick);
        Place::of(tick, self.level)
    }

    pub fn remove(&mut self, entry: W, booking: &mut Booking<'_>) {
        for place in self.places(Ticks { first: entry.tick(), last: entry.tick() }) {
            self.slots[slot(place)].remove(place, entry, booking);
        }
    }

    pub fn settle(&mut self, entry: W, booking: &mut Booking<'_>) {
        for place in self.places(Ticks { first: entry.tick(), last: entry.tick() }) {
            self.slots[slot(place)].settle(place, entry, booking);
        }
    }

    /// The buckets that hold any of these ticks.
    fn places(&self, wanted: Ticks) -> impl Iterator<Item = Place> + use<W> {
        let (held, level) =
            (wanted.within(Ticks { first: self.horizon, last: self.newest }), self.level);
        let numbers = Place::of(held.first, level).number..=Place::of(held.last, level).number;
        numbers.filter(move |_| !held.is_empty()).map(move |number| Place { level, number })
    }

    /// The summary of the ticks `wanted`, as far as they are held.
    pub fn summarize(&self, wanted: Ticks) -> Summary {
        // Nothing lies past the newest entry, so a read up to now can take the last bucket whole.
        let last = if wanted.last >= self.newest { Tick::MAX } else { wanted.last };
        let (wanted, mut figures) =
            (Ticks { first: wanted.first.max(self.horizon), last }, Aggregate::default());
        self.places(wanted)
            .for_each(|place| self.slots[slot(place)].summarize(place, wanted, &mut figures));
        figures.summary()
    }

    /// Like [`Bucket::visit`], for the whole ring.
    pub fn visit(
        &self,
        wanted: Ticks,
        budget: &mut usize,
        visit: &mut impl FnMut(Item<'_>),
    ) -> ControlFlow<Tick> {
        self.places(wanted)
            .try_for_each(|place| self.slots[slot(place)].visit(place, wanted, budget, visit))
    }

    /// Frees what has expired, and merges what has aged.
    #[inline]
    pub fn tidy(&mut self, booking: &mut Booking<'_>) {
        let timeline = booking.timeline;
        if timeline.live.first > self.horizon {
            self.remove_before(timeline.live.first);
        }
        if timeline.is_aging_due(self.aged_at) {
            self.age(booking);
        }
    }

    #[inline(never)]
    fn remove_before(&mut self, horizon: Tick) {
        let (edge, level) = (Place::of(horizon, self.level), self.level);
        for number in (Place::of(self.horizon, level).number..edge.number).take(SLOTS as usize) {
            self.slots[slot(Place { level, number })] = Bucket::default();
        }
        self.slots[slot(edge)].remove_before(edge, horizon);
        self.horizon = horizon;
    }

    #[cold]
    fn age(&mut self, booking: &mut Booking<'_>) {
        let Timeline { cells, now, .. } = *booking.timeline;
        for bits in cells.merged_bits().rev() {
            let old = Ticks {
                first: cells.merged_before(bits, self.aged_at),
                last: cells.merged_before(bits, now) - 1,
            };
            self.places(old)
                .for_each(|place| self.slots[slot(place)].age(place, old, bits, booking));
        }
        self.aged_at = now;
    }

    /// Charges or refunds all of its content.
    pub fn book(&self, sign: i64, booking: &mut Booking<'_>) {
        self.places(Ticks::ALL)
            .for_each(|place| self.slots[slot(place)].book(place, sign, booking));
    }

    pub fn widened(&self) -> Ring<Entry> {
        let Self { level, horizon, newest, aged_at, .. } = *self;
        Ring { slots: self.slots.each_ref().map(Bucket::widened), level, horizon, newest, aged_at }
    }
}

fn slot(place: Place) -> usize {
    place.number.rem_euclid(SLOTS) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Amount, Config, Span};

    #[test]
    fn what_it_holds_is_bounded_by_its_span_not_by_the_traffic() {
        const SPAN: i64 = 1_000;
        let mut timeline = Timeline::at(SPAN, &Config::new(Span::from_millis(SPAN as u64)));
        let (mut ring, mut rng) = (Ring::new(&timeline), fastrand::Rng::with_seed(1));
        for now in SPAN..5 * SPAN {
            timeline.move_to(now);
            let mut memory = Default::default();
            let booking = &mut Booking::new(&timeline, &mut memory);
            ring.tidy(booking);
            for _ in 0..100 {
                ring.insert(
                    Entry {
                        tick: now - rng.i64(0..SPAN),
                        amount: Amount::default(),
                        is_correctable: false,
                    },
                    booking,
                );
            }
            let mut held = 0;
            let _ = ring.visit(Ticks::ALL, &mut { usize::MAX }, &mut |_| held += 1);
            assert!(held <= 1_150 || now < SPAN + 100, "{held} entries and cells at {now}");
        }
    }
}
