//! The transactions of one key or total.

mod bucket;
mod cell;
mod entry;
mod figures;
mod list;
mod prefetch;
mod ring;
mod sparse;
mod walk;

pub(crate) use cell::Cell;
pub(crate) use entry::{Entry, Packed, Width};
pub(crate) use walk::Item;

use crate::Summary;
use crate::budget::{Booking, cost};
use crate::timeline::{Second, Tick, Ticks, Timeline};
use bucket::MAX_ENTRIES;
use list::List;
use ring::Ring;
use std::ops::ControlFlow;
use walk::{CHARGE, REFUND};

/// Most keys see a few transactions and are gone, so a series gets a ring only when it outgrows a plain list.
pub(crate) enum Series {
    Quiet(List),
    Busy(Box<Ring<Packed>>),
    /// Busy, with an entry that could not be packed.
    Wide(Box<Ring<Entry>>),
}

/// Whose series it is.
#[derive(Clone, Copy)]
pub(crate) enum Owner {
    Total,
    Key { name_bytes: usize },
}

/// Evaluates the first expression for a list, and the second for a ring of either width.
macro_rules! by_kind {
    ($series:expr, $list:pat => $quiet:expr, $ring:pat => $busy:expr) => {
        match $series {
            Series::Quiet($list) => $quiet,
            Series::Busy($ring) => $busy,
            Series::Wide($ring) => $busy,
        }
    };
}

impl Default for Series {
    fn default() -> Self {
        Self::Quiet(List::default())
    }
}

impl Series {
    /// Adds a live entry.
    #[inline]
    pub fn insert(&mut self, entry: Entry, owner: Owner, booking: &mut Booking<'_>) {
        if let Self::Busy(ring) = self
            && entry.tick <= ring.newest
            && let Some(packed) = Packed::pack(entry)
        {
            ring.tidy(booking);
            return ring.insert(packed, booking);
        }
        self.tidy(booking);
        self.changing(owner, booking, |series, booking| series.grow(entry, booking));
    }

    /// Like [`Self::insert`] for each, and quicker.
    pub fn insert_all(&mut self, entries: &mut [Entry], owner: Owner, booking: &mut Booking<'_>) {
        self.changing(owner, booking, |series, booking| match &mut *series {
            Self::Quiet(list) if list.len() == 0 && entries.len() <= MAX_ENTRIES => {
                entries.sort_unstable_by_key(|entry| entry.tick);
                *list = List::of(entries.iter().copied());
                entries.iter().for_each(|entry| booking.charge(entry.tick, List::cost_of(*entry)));
            }
            _ => entries.iter().for_each(|entry| series.grow(*entry, booking)),
        });
    }

    /// Adds live transactions that are merged already.
    pub fn merge(
        &mut self,
        tick: Tick,
        cell: &Cell<Entry>,
        owner: Owner,
        booking: &mut Booking<'_>,
    ) {
        self.changing(owner, booking, |series, booking| {
            series.make_busy(booking);
            match (&mut *series, cell.converted()) {
                (Self::Busy(ring), Some(narrow)) => ring.merge(tick, &narrow, booking),
                _ => series
                    .wide_ring(booking)
                    .into_iter()
                    .for_each(|ring| ring.merge(tick, cell, booking)),
            }
        });
    }

    /// Takes out a live entry that was inserted.
    pub fn remove(&mut self, entry: Entry, owner: Owner, booking: &mut Booking<'_>) {
        self.tidy(booking);
        self.changing(owner, booking, |series, booking| {
            match (&mut *series, Packed::pack(entry)) {
                (Self::Quiet(list), _) => {
                    let Some(position) = list.iter().position(|own| own == entry) else { return };
                    *list =
                        List::of(list.iter().take(position).chain(list.iter().skip(position + 1)));
                    booking.refund(entry.tick, List::cost_of(entry));
                }
                (Self::Busy(ring), Some(packed)) => ring.remove(packed, booking),
                _ => series
                    .wide_ring(booking)
                    .into_iter()
                    .for_each(|ring| ring.remove(entry, booking)),
            }
        });
    }

    /// Notes that a live entry can no longer be corrected. No answer changes.
    pub fn settle(&mut self, entry: Entry, booking: &mut Booking<'_>) {
        self.tidy(booking);
        match (self, Packed::pack(entry)) {
            (Self::Busy(ring), Some(packed)) => ring.settle(packed, booking),
            (Self::Wide(ring), _) => ring.settle(entry, booking),
            _ => {}
        }
    }

    /// Takes out everything.
    pub fn clear(&mut self, owner: Owner, booking: &mut Booking<'_>) {
        self.tidy(booking);
        self.changing(owner, booking, |series, booking| {
            by_kind!(
                std::mem::take(series),
                list => list.iter().for_each(|entry| booking.refund(entry.tick, List::cost_of(entry))),
                ring => ring.book(REFUND, booking)
            );
        });
    }

    fn grow(&mut self, entry: Entry, booking: &mut Booking<'_>) {
        if let Self::Quiet(list) = self
            && list.len() < MAX_ENTRIES
        {
            list.insert(entry);
            return booking.charge(entry.tick, List::cost_of(entry));
        }
        self.make_busy(booking);
        match (&mut *self, Packed::pack(entry)) {
            (Self::Busy(ring), Some(packed)) => ring.insert(packed, booking),
            _ => self.wide_ring(booking).into_iter().for_each(|ring| ring.insert(entry, booking)),
        }
    }

    fn make_busy(&mut self, booking: &mut Booking<'_>) {
        if let Self::Quiet(list) = self {
            let list = std::mem::take(list);
            *self = Self::Busy(Box::new(Ring::new(booking.timeline)));
            for entry in list.iter() {
                booking.refund(entry.tick, List::cost_of(entry));
                self.grow(entry, booking);
            }
        }
    }

    /// Widens a narrow ring, and books the difference. The series must be busy.
    fn wide_ring(&mut self, booking: &mut Booking<'_>) -> Option<&mut Ring<Entry>> {
        debug_assert!(self.is_busy());
        if let Self::Busy(narrow) = self {
            let wide = Box::new(narrow.widened());
            narrow.book(REFUND, booking);
            wide.book(CHARGE, booking);
            *self = Self::Wide(wide);
        }
        if let Self::Wide(ring) = self { Some(ring) } else { None }
    }

    /// Makes a change that may alter the series' own charge, or move it to another second.
    fn changing(
        &mut self,
        owner: Owner,
        booking: &mut Booking<'_>,
        change: impl FnOnce(&mut Self, &mut Booking<'_>),
    ) {
        let before = self.own_charge(owner, booking.timeline);
        change(self, booking);
        let after = self.own_charge(owner, booking.timeline);
        if after != before {
            before.into_iter().for_each(|(release, bytes)| booking.book(release, -bytes));
            after.into_iter().for_each(|(release, bytes)| booking.book(release, bytes));
        }
    }

    /// What the series itself costs, which is due until its newest entry expires.
    fn own_charge(&self, owner: Owner, timeline: &Timeline) -> Option<(Second, i64)> {
        let newest = self.newest()?;
        let bytes = cost::SERIES
            + match self {
                Self::Quiet(_) => 0,
                Self::Busy(_) => Packed::RING_BYTES,
                Self::Wide(_) => Entry::RING_BYTES,
            };
        Some(match owner {
            // To the very second, so that an engine counts as empty only when it is.
            Owner::Total => (timeline.expiry(newest), bytes as i64),
            Owner::Key { name_bytes } => {
                let allocated =
                    if name_bytes > size_of::<crate::Name>() { name_bytes + 16 } else { 0 };
                (timeline.release(newest), bytes as i64 + allocated as i64)
            }
        })
    }

    pub fn is_busy(&self) -> bool {
        !matches!(self, Self::Quiet(_))
    }

    /// No entry is later. `None` if it has none, and needs no keeping.
    pub fn newest(&self) -> Option<Tick> {
        by_kind!(self, list => list.ticks().map(|ticks| ticks.last), ring => Some(ring.newest))
    }

    /// The summary of the ticks `wanted`, which must be live.
    pub fn summarize(&self, wanted: Ticks) -> Summary {
        by_kind!(self, list => list.summarize(wanted), ring => ring.summarize(wanted))
    }

    /// Like [`Ring::visit`]. A quiet series is always visited whole.
    pub fn visit(
        &self,
        wanted: Ticks,
        budget: &mut usize,
        visit: &mut impl FnMut(Item<'_>),
    ) -> ControlFlow<Tick> {
        by_kind!(
            self,
            list => {
                *budget = budget.saturating_sub(list.len());
                list.iter().filter(|entry| wanted.contains(entry.tick)).for_each(|entry| visit(Item::Entry(entry)));
                ControlFlow::Continue(())
            },
            ring => ring.visit(wanted, budget, visit)
        )
    }

    /// Frees what has expired, and merges what has aged.
    #[inline]
    pub fn tidy(&mut self, booking: &mut Booking<'_>) {
        let horizon = booking.timeline.live.first;
        by_kind!(
            self,
            list => if list.ticks().is_some_and(|ticks| ticks.first < horizon) {
                *list = List::of(list.iter().filter(|entry| entry.tick >= horizon));
            },
            ring => if ring.newest < horizon { *self = Self::default() } else { ring.tidy(booking) }
        );
    }

    /// The second when [`Self::tidy`] may next be worth calling. `None` if nothing is left.
    pub fn next_sweep(&self, timeline: &Timeline) -> Option<Second> {
        let Self::Quiet(list) = self else {
            // The older a ring's content is, the more slowly it ages.
            let idle = (timeline.now - timeline.last_instant(self.newest()?)) / 1_000;
            let aging =
                (timeline.cells.widest_bits > 0).then(|| timeline.second() + (idle / 16).max(1));
            let expiring = timeline.sweep_time(timeline.live.first);
            return Some(aging.map_or(expiring, |aging| aging.min(expiring)));
        };
        list.ticks().map(|ticks| timeline.sweep_time(ticks.first))
    }
}
