//! Loads the memory that insertions into many series will need.
//!
//! One insertion follows a chain of pointers, and waits for memory at each. This takes one step along every chain
//! before the next step along any, so that the processor overlaps the waits.

use super::Series;
use super::bucket::{Bucket, Content, Place};
use super::cell::Cell;
use super::entry::{Packed, Width};
use crate::timeline::Tick;
use smallvec::SmallVec;
use std::hint::black_box;

impl Series {
    /// Changes nothing. Each series comes with the tick that it is about to get an entry at.
    pub fn prefetch<'a>(all: impl Iterator<Item = (&'a Self, Tick)>) {
        let mut rings = SmallVec::<[_; 8]>::new();
        for (series, tick) in all {
            match series {
                Self::Quiet(list) => list.prefetch(),
                Self::Busy(ring) => {
                    black_box(ring.newest);
                    rings.push((ring, tick));
                }
                Self::Wide(_) => {}
            }
        }
        let mut paths: SmallVec<[_; 8]> =
            rings.iter().map(|(ring, tick)| (Stop::at(ring.bucket_at(*tick)), *tick)).collect();
        while !paths.is_empty() {
            paths.iter().for_each(|(stop, _)| stop.load());
            paths.retain(|(stop, tick)| stop.next(*tick).map(|next| *stop = next).is_some());
        }
    }
}

/// A place on the way down from a ring.
#[derive(Clone, Copy)]
enum Stop<'a> {
    Bucket(&'a Bucket<Packed>, Place),
    LastEntry(&'a Packed),
    Cell(&'a Cell<Packed>),
}

impl<'a> Stop<'a> {
    fn at((bucket, place): (&'a Bucket<Packed>, Place)) -> Self {
        Self::Bucket(bucket, place)
    }

    /// Reads fields that lie apart, to get at every cache line.
    fn load(self) {
        black_box(match self {
            Self::Bucket(Bucket { figures, content }, _) => {
                figures.count as i64 ^ i64::from(matches!(content, Content::Entries(_)))
            }
            Self::LastEntry(entry) => entry.nanos(),
            Self::Cell(Cell { figures, settled, correctable }) => {
                figures.count as i64 ^ settled[0] ^ correctable.back().unwrap_or(&0)
            }
        });
    }

    fn next(self, tick: Tick) -> Option<Self> {
        let Self::Bucket(bucket, place) = self else { return None };
        let slot = place.slot(tick);
        Some(match &bucket.content {
            Content::Buckets(parts) => Self::Bucket(parts.get(slot)?, place.part(slot)),
            Content::Entries(entries) => Self::LastEntry(entries.last()?),
            Content::Cells(cells) => Self::Cell(cells.get(slot)?),
        })
    }
}
