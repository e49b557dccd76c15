//! A stretch of time that caches its figures, and splits into sixteen finer parts once it is busy.
//!
//! A bucket of level L spans 16^L ticks and starts at a multiple of that. Its parts are buckets again, or else cells
//! where the resolution allows no finer.

use super::cell::Cell;
use super::entry::{Entry, Width};
use super::figures::Aggregate;
use super::sparse::{SLOTS, Sparse};
use super::walk::REFUND;
use crate::budget::{Booking, cost};
use crate::timeline::{Tick, Ticks, Timeline};

const BITS_PER_LEVEL: u32 = SLOTS.ilog2();

/// A read scans plain entries one by one, so there are never more than this in one place.
pub(crate) const MAX_ENTRIES: usize = 32;

/// Growing by one leaves the allocator many odd pieces.
const ENTRIES_PER_GROWTH: usize = 4;

/// Where a bucket is. It does not keep that itself.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub level: u32,
    pub number: i64,
}

impl Place {
    pub fn of(tick: Tick, level: u32) -> Self {
        Self { level, number: tick >> (level * BITS_PER_LEVEL) }
    }

    pub fn bits(self) -> u32 {
        self.level * BITS_PER_LEVEL
    }

    pub fn ticks(self) -> Ticks {
        Ticks::block(self.number << self.bits(), self.bits())
    }

    /// Which of its parts the tick lies in.
    pub fn slot(self, tick: Tick) -> u32 {
        Self::of(tick, self.level - 1).number as u32 % SLOTS
    }

    pub fn part(self, slot: u32) -> Self {
        Self { level: self.level - 1, number: (self.number << BITS_PER_LEVEL) + i64::from(slot) }
    }

    /// Whether its parts may be cells.
    pub fn takes_cells(self, timeline: &Timeline) -> bool {
        self.level == 1
            || self.part(0).bits() <= timeline.cells.bits_at(self.ticks().last, timeline.aged_at())
    }
}

pub(super) struct Bucket<W: Width> {
    /// They may still count what [`Self::remove_before`] took out, which is harmless: only a read that reaches back
    /// past the horizon could cover such a bucket whole.
    pub figures: Aggregate<W>,
    pub content: Content<W>,
}

pub(super) enum Content<W: Width> {
    Entries(Vec<W>),
    Buckets(Sparse<Bucket<W>>),
    Cells(Sparse<Cell<W>>),
}

impl<W: Width> Default for Bucket<W> {
    fn default() -> Self {
        Self { figures: Aggregate::default(), content: Content::Entries(Vec::new()) }
    }
}

impl<W: Width> Bucket<W> {
    pub fn insert(&mut self, mut place: Place, entry: W, booking: &mut Booking<'_>) {
        let (mut bucket, tick, nanos) = (self, entry.tick(), entry.nanos());
        loop {
            if matches!(&bucket.content, Content::Entries(entries) if should_split(entries, place, tick))
            {
                bucket.split(place, booking);
            }
            bucket.figures.add(nanos);
            let slot = place.slot(tick);
            match &mut bucket.content {
                Content::Buckets(buckets) => {
                    (bucket, place) = (part_in(buckets, place, slot, booking), place.part(slot));
                }
                Content::Cells(cells) => {
                    return change_cell(cells, place, slot, booking, |cell| {
                        cell.add(nanos, entry.is_correctable())
                    });
                }
                Content::Entries(entries) => {
                    insert_entry(entries, entries.len(), entry);
                    return booking.charge(tick, W::ENTRY_BYTES);
                }
            }
        }
    }

    /// Adds transactions that are merged already.
    pub fn merge(&mut self, place: Place, tick: Tick, cell: &Cell<W>, booking: &mut Booking<'_>) {
        self.split(place, booking);
        self.figures.merge(cell.figures);
        let slot = place.slot(tick);
        match &mut self.content {
            Content::Buckets(buckets) => {
                part_in(buckets, place, slot, booking).merge(place.part(slot), tick, cell, booking);
            }
            Content::Cells(cells) => {
                change_cell(cells, place, slot, booking, |own| own.merge(cell))
            }
            // It has just been split.
            Content::Entries(_) => {}
        }
    }

    /// Does nothing if it is split already.
    #[cold]
    fn split(&mut self, place: Place, booking: &mut Booking<'_>) {
        let Content::Entries(entries) = &mut self.content else { return };
        let entries = std::mem::take(entries);
        let takes_cells = place.takes_cells(booking.timeline);
        self.content = if takes_cells {
            Content::Cells(Sparse::new())
        } else {
            Content::Buckets(Sparse::new())
        };
        self.figures = Aggregate::default();
        booking.charge(place.ticks().first, cost::BRANCH);
        for entry in entries {
            booking.refund(entry.tick(), W::ENTRY_BYTES);
            self.insert(place, entry, booking);
        }
    }

    /// Takes out an entry that was inserted. Returns false if there is no trace of it.
    pub fn remove(&mut self, place: Place, entry: W, booking: &mut Booking<'_>) -> bool {
        let slot = place.slot(entry.tick());
        match &mut self.content {
            Content::Entries(entries) => {
                let Some(position) = entries.iter().position(|own| *own == entry) else {
                    return false;
                };
                entries.swap_remove(position);
                booking.refund(entry.tick(), W::ENTRY_BYTES);
            }
            Content::Cells(cells) => {
                if cells.get(slot).is_none() {
                    return false;
                }
                change_cell(cells, place, slot, booking, |cell| cell.remove(entry.nanos()));
            }
            Content::Buckets(buckets) => {
                let Some(part) = buckets.get_mut(slot) else { return false };
                if !part.remove(place.part(slot), entry, booking) {
                    return false;
                }
                if part.figures.count == 0 {
                    part.book_as_part(place.part(slot), REFUND, booking);
                    buckets.remove(slot);
                }
            }
        }
        if !self.figures.try_subtract(entry.nanos()) {
            let mut figures = Aggregate::default();
            self.summarize_parts(place, place.ticks(), &mut figures);
            self.figures = figures;
        }
        true
    }

    /// Notes that a correctable entry no longer is.
    pub fn settle(&mut self, place: Place, entry: W, booking: &mut Booking<'_>) {
        let slot = place.slot(entry.tick());
        match &mut self.content {
            // These few stay listed if they become a cell.
            Content::Entries(_) => {}
            Content::Cells(cells) if cells.get(slot).is_none() => {}
            Content::Cells(cells) => {
                change_cell(cells, place, slot, booking, |cell| cell.settle(entry.nanos()))
            }
            Content::Buckets(buckets) => buckets
                .get_mut(slot)
                .into_iter()
                .for_each(|part| part.settle(place.part(slot), entry, booking)),
        }
    }

    /// Merges in what lies within `wanted`, which must overlap this bucket.
    ///
    /// Only the two parts at the edges are entered, so each level costs at most 32 merges.
    pub fn summarize(&self, place: Place, wanted: Ticks, into: &mut Aggregate<W>) {
        let own = place.ticks();
        if wanted.first > own.first || own.last > wanted.last {
            self.summarize_parts(place, wanted.within(own), into);
        } else if self.figures.count > 0 {
            into.merge(self.figures);
        }
    }

    fn summarize_parts(&self, place: Place, wanted: Ticks, into: &mut Aggregate<W>) {
        let (first, last) = (place.slot(wanted.first), place.slot(wanted.last));
        match &self.content {
            Content::Entries(entries) => summarize_entries(entries, wanted, into),
            Content::Cells(cells) => {
                cells.between(first, last + 1).iter().for_each(|cell| into.merge(cell.figures))
            }
            Content::Buckets(buckets) => {
                let inner =
                    buckets.between(first + 1, last).iter().filter(|whole| whole.figures.count > 0);
                inner.for_each(|whole| into.merge(whole.figures));
                for slot in [Some(first), (last != first).then_some(last)].into_iter().flatten() {
                    buckets
                        .get(slot)
                        .into_iter()
                        .for_each(|edge| edge.summarize(place.part(slot), wanted, into));
                }
            }
        }
    }

    /// Frees what lies before `horizon`, which must be within this bucket.
    pub fn remove_before(&mut self, place: Place, horizon: Tick) {
        let edge = place.slot(horizon);
        match &mut self.content {
            Content::Entries(entries) => entries.retain(|entry| entry.tick() >= horizon),
            Content::Cells(cells) => cells.remove_before(edge),
            Content::Buckets(buckets) => {
                buckets.remove_before(edge);
                buckets
                    .get_mut(edge)
                    .into_iter()
                    .for_each(|part| part.remove_before(place.part(edge), horizon));
            }
        }
    }

    pub fn widened(&self) -> Bucket<Entry> {
        let content = match &self.content {
            Content::Entries(entries) => {
                Content::Entries(entries.iter().map(|entry| entry.unpack()).collect())
            }
            Content::Cells(cells) => {
                Content::Cells(cells.filter_map(|_, cell| Some(cell.widened())))
            }
            Content::Buckets(buckets) => {
                Content::Buckets(buckets.filter_map(|_, part| Some(part.widened())))
            }
        };
        Bucket { figures: self.figures.widened(), content }
    }
}

pub(super) fn insert_entry<W>(entries: &mut Vec<W>, position: usize, entry: W) {
    if entries.len() == entries.capacity() {
        entries.reserve_exact(ENTRIES_PER_GROWTH);
    }
    entries.insert(position, entry);
}

pub(super) fn summarize_entries<W: Width>(entries: &[W], ticks: Ticks, into: &mut Aggregate<W>) {
    entries
        .iter()
        .filter(|entry| ticks.contains(entry.tick()))
        .for_each(|entry| into.add(entry.nanos()));
}

/// Whether these and one more entry at `tick` are too many to scan, or would take less memory as cells.
fn should_split<W: Width>(entries: &[W], place: Place, tick: Tick) -> bool {
    let cells = || {
        let ticks = entries.iter().map(|entry| entry.tick()).chain([tick]);
        ticks.fold(0_u16, |slots, tick| slots | 1 << place.slot(tick)).count_ones() as usize
    };
    // A cell is worth about four entries.
    let outweighs = |cells: usize| 4 * entries.len() > 4 + 15 * cells;
    entries.len() >= MAX_ENTRIES || (place.level == 1 && outweighs(1) && outweighs(cells()))
}

fn part_in<'a, W: Width>(
    buckets: &'a mut Sparse<Bucket<W>>,
    place: Place,
    slot: u32,
    booking: &mut Booking<'_>,
) -> &'a mut Bucket<W> {
    buckets.get_or_insert_with(slot, || {
        booking.charge(place.part(slot).ticks().first, W::BUCKET_BYTES);
        Bucket::default()
    })
}

/// Changes a cell, and books what that takes. It is added if it is missing, and removed if it ends up empty.
#[inline]
fn change_cell<W: Width>(
    cells: &mut Sparse<Cell<W>>,
    place: Place,
    slot: u32,
    booking: &mut Booking<'_>,
    change: impl FnOnce(&mut Cell<W>),
) {
    let bytes = |cell: &Cell<W>| if cell.figures.count == 0 { 0 } else { cell.bytes() };
    let cell = cells.get_or_insert_with(slot, Cell::default);
    let before = bytes(cell);
    change(cell);
    let after = bytes(cell);
    if after != before {
        booking.book(booking.timeline.release(place.part(slot).ticks().first), after - before);
    }
    if after == 0 {
        cells.remove(slot);
    }
}
