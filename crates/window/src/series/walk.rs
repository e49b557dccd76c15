//! What goes through many buckets: visiting them, merging them as they age, and booking their bytes.

use super::bucket::{Bucket, Content, Place};
use super::cell::Cell;
use super::entry::{Entry, Width};
use crate::budget::{Booking, cost};
use crate::timeline::{Tick, Ticks};
use std::hint::black_box;
use std::ops::ControlFlow;

/// Which way bytes are booked.
pub(super) const CHARGE: i64 = 1;
pub(super) const REFUND: i64 = -1;

/// What a series holds at one tick. A cell that spans several is at the first.
#[derive(Clone, Copy)]
pub(crate) enum Item<'a> {
    Entry(Entry),
    Cell(Tick, &'a Cell<Entry>),
}

impl Item<'_> {
    pub fn tick(self) -> Tick {
        match self {
            Self::Entry(entry) => entry.tick,
            Self::Cell(tick, _) => tick,
        }
    }
}

impl<W: Width> Bucket<W> {
    /// Visits the entries and cells within `wanted`, and takes their number from `budget`. When that is spent, it
    /// breaks off with the first tick that it has not visited.
    pub fn visit(
        &self,
        place: Place,
        wanted: Ticks,
        budget: &mut usize,
        visit: &mut impl FnMut(Item<'_>),
    ) -> ControlFlow<Tick> {
        let wanted = wanted.within(place.ticks());
        let (start, end) = (place.slot(wanted.first), place.slot(wanted.last) + 1);
        match &self.content {
            _ if wanted.is_empty() => {}
            _ if *budget == 0 => return ControlFlow::Break(wanted.first),
            Content::Entries(entries) => {
                *budget = budget.saturating_sub(entries.len());
                let entries = entries.iter().filter(|entry| wanted.contains(entry.tick()));
                entries.for_each(|entry| visit(Item::Entry(entry.unpack())));
            }
            Content::Cells(cells) => {
                let ticked = cells
                    .iter_between(start, end)
                    .map(|(slot, cell)| (place.part(slot).ticks().first, cell));
                for (tick, cell) in ticked.filter(|(tick, _)| wanted.contains(*tick)) {
                    // A cell has several amounts to write.
                    *budget = budget.saturating_sub(4 + cell.correctable.len());
                    visit(Item::Cell(tick, &cell.widened()));
                }
            }
            Content::Buckets(buckets) => {
                // First in a loop of their own, so that the waits for memory overlap.
                for part in buckets.between(start, end) {
                    if let Content::Entries(entries) = &part.content {
                        black_box(
                            [entries.first(), entries.last()]
                                .map(|end| end.map(|entry| entry.tick())),
                        );
                    }
                }
                for (slot, part) in buckets.iter_between(start, end) {
                    part.visit(place.part(slot), wanted, budget, visit)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Merges the ticks `old` into cells of 2^`bits` ticks. They must be whole buckets of sixteen such cells.
    pub fn age(&mut self, place: Place, old: Ticks, bits: u32, booking: &mut Booking<'_>) {
        let Content::Buckets(buckets) = &mut self.content else { return };
        if old.within(place.ticks()).is_empty() {
            return;
        }
        if place.part(0).bits() > bits {
            return buckets
                .iter_mut()
                .for_each(|(slot, part)| part.age(place.part(slot), old, bits, booking));
        }
        self.content = Content::Cells(buckets.filter_map(|slot, part| {
            let mut cell = Cell::default();
            part.merge_into(&mut cell);
            part.book_as_part(place.part(slot), REFUND, booking);
            let release = booking.timeline.release(place.part(slot).ticks().first);
            (cell.figures.count > 0).then(|| booking.book(release, cell.bytes())).map(|()| cell)
        }));
    }

    fn merge_into(&self, merged: &mut Cell<W>) {
        match &self.content {
            Content::Entries(entries) => {
                entries.iter().for_each(|entry| merged.add(entry.nanos(), entry.is_correctable()))
            }
            Content::Cells(cells) => cells.iter().for_each(|(_, cell)| merged.merge(cell)),
            Content::Buckets(buckets) => {
                buckets.iter().for_each(|(_, part)| part.merge_into(merged))
            }
        }
    }

    /// Charges or refunds all of its content.
    pub fn book(&self, place: Place, sign: i64, booking: &mut Booking<'_>) {
        let mut book =
            |tick, bytes| booking.book(booking.timeline.release(tick), sign * bytes as i64);
        match &self.content {
            Content::Entries(entries) => {
                entries.iter().for_each(|entry| book(entry.tick(), W::ENTRY_BYTES));
            }
            Content::Cells(cells) => {
                book(place.ticks().first, cost::BRANCH);
                cells.iter().for_each(|(slot, cell)| {
                    book(place.part(slot).ticks().first, cell.bytes() as u64)
                });
            }
            Content::Buckets(buckets) => {
                book(place.ticks().first, cost::BRANCH);
                buckets
                    .iter()
                    .for_each(|(slot, part)| part.book_as_part(place.part(slot), sign, booking));
            }
        }
    }

    /// A ring's own buckets are part of the ring, and any other has a charge of its own.
    pub fn book_as_part(&self, place: Place, sign: i64, booking: &mut Booking<'_>) {
        booking.book(booking.timeline.release(place.ticks().first), sign * W::BUCKET_BYTES as i64);
        self.book(place, sign, booking);
    }
}
