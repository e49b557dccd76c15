//! The few entries of a quiet series, in order of time.

use super::bucket::{MAX_ENTRIES, insert_entry, summarize_entries};
use super::entry::{Entry, Packed, Width};
use super::figures::Aggregate;
use super::sparse::insert_exact;
use crate::Summary;
use crate::timeline::Ticks;
use smallvec::SmallVec;

pub(crate) enum List {
    /// Up to three need no allocation.
    Inline(InlineLength, [Packed; 3]),
    Narrow(Vec<Packed>),
    /// Spare places of this size would take more than the entries count for.
    Wide(Box<[Entry]>),
}

/// As an enum, it leaves the compiler values to tell the kinds of list and series apart by.
#[derive(Clone, Copy)]
pub(crate) enum InlineLength {
    Zero,
    One,
    Two,
    Three,
}

impl Default for List {
    fn default() -> Self {
        Self::Inline(InlineLength::Zero, Default::default())
    }
}

impl List {
    /// The entries must be in order.
    pub fn of(entries: impl Iterator<Item = Entry> + Clone) -> Self {
        if entries.clone().nth(3).is_none() {
            return entries.fold(Self::default(), |mut list, entry| {
                list.insert(entry);
                list
            });
        }
        let packed: Option<SmallVec<[Packed; MAX_ENTRIES]>> =
            entries.clone().map(Packed::pack).collect();
        packed
            .map_or_else(|| Self::Wide(entries.collect()), |packed| Self::Narrow(packed[..].into()))
    }

    /// The logical bytes of one entry.
    pub fn cost_of(entry: Entry) -> u64 {
        if Packed::pack(entry).is_some() { Packed::ENTRY_BYTES } else { Entry::ENTRY_BYTES }
    }

    /// One of the two is empty.
    fn by_width(&self) -> (&[Packed], &[Entry]) {
        match self {
            Self::Inline(length, entries) => (&entries[..*length as usize], &[]),
            Self::Narrow(entries) => (entries, &[]),
            Self::Wide(entries) => (&[], entries),
        }
    }

    pub fn len(&self) -> usize {
        let (narrow, wide) = self.by_width();
        narrow.len() + wide.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = Entry> + Clone {
        let (narrow, wide) = self.by_width();
        narrow.iter().map(|entry| entry.unpack()).chain(wide.iter().copied())
    }

    /// From its oldest entry to its newest. `None` if it is empty.
    pub fn ticks(&self) -> Option<Ticks> {
        fn of<W: Width>(entries: &[W]) -> Option<Ticks> {
            Some(Ticks { first: entries.first()?.tick(), last: entries.last()?.tick() })
        }
        let (narrow, wide) = self.by_width();
        of(narrow).or_else(|| of(wide))
    }

    pub fn insert(&mut self, entry: Entry) {
        use InlineLength::{One, Three, Two, Zero};
        let (narrow, wide) = self.by_width();
        let position = narrow.iter().filter(|own| own.tick() <= entry.tick).count()
            + wide.iter().filter(|own| own.tick <= entry.tick).count();
        match (&mut *self, Packed::pack(entry)) {
            (Self::Inline(Three, [a, b, c]), Some(packed)) => {
                let mut entries = [*a, *b, *c, packed];
                entries[position..].rotate_right(1);
                *self = Self::Narrow(entries.into());
            }
            (Self::Inline(length, entries), Some(packed)) => {
                entries.copy_within(position..2, position + 1);
                entries[position] = packed;
                *length = match length {
                    Zero => One,
                    One => Two,
                    Two | Three => Three,
                };
            }
            (Self::Narrow(entries), Some(packed)) => insert_entry(entries, position, packed),
            (Self::Wide(entries), _) => insert_exact(entries, position, entry),
            (_, None) => {
                *self = Self::Wide(self.iter().collect());
                self.insert(entry);
            }
        }
    }

    /// Reads from every cache line of its entries.
    pub fn prefetch(&self) {
        if let Self::Narrow(entries) = self {
            let some = entries.iter().step_by(4).chain(entries.last());
            std::hint::black_box(some.fold(0, |all, entry| all ^ entry.tick()));
        }
    }

    pub fn summarize(&self, wanted: Ticks) -> Summary {
        fn of<W: Width>(entries: &[W], wanted: Ticks) -> Summary {
            let mut figures = Aggregate::default();
            summarize_entries(entries, wanted, &mut figures);
            figures.summary()
        }
        match self.by_width() {
            (narrow, []) => of(narrow, wanted),
            (_, wide) => of(wide, wanted),
        }
    }
}
