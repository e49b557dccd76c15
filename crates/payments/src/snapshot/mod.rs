//! Writes the records of one moment as bytes while they go on changing, and loads a whole book.
//!
//! This is a stored format. A new kind of [`Part`] goes at the end; any other change needs a migration.

mod format_2;
mod load;

pub use load::Loader;

use crate::feed::{Feed, Marks};
use crate::resets::Resets;
use crate::{Book, Page};
use controls::to_bytes;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A part takes no further page once it has this much.
const PART_BYTES: usize = 64 * 1024;
const TOMBSTONES_PER_PART: usize = 2_048;

/// Each part starts with one of these. Those of a table go on with pages.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Part {
    /// The first, with the scalars.
    Header,
    Tombstones,
    Short,
    Denied,
    Denials,
    Ledger,
    Awaited,
    ErasedDenials,
    /// It is left out until there is an event.
    Feed,
    /// One chunk.
    Trail,
}

/// The parts of a snapshot, which must be loaded in this order. Each frees what only the snapshot still held.
pub type Snapshot = Box<dyn Iterator<Item = Vec<u8>> + Send + Sync>;

impl Book {
    /// A snapshot of the records in memory. This call is quick, and later changes do not reach it. The engine and the
    /// controls must begin theirs at the same moment.
    pub fn snapshot_of_payments(&mut self) -> Snapshot {
        let (first_short, payments) = (self.first_short_page_in_use(), &mut self.payments);
        payments.short.orphaned_bytes = 0;
        let header = part_of(&(Part::Header, payments.scalars, &payments.retimings), &[]);
        let resets = payments.resets.clone();
        let has_erased_text = resets.last_erasure > self.sweep.done.last_erasure;
        let tables = [
            (Part::Short, &payments.short, None),
            (Part::Denied, &payments.denied, None),
            (Part::Denials, &payments.denials, None),
            (Part::Awaited, &payments.awaited, None),
            (Part::ErasedDenials, &payments.erased_denials, None),
            (Part::Ledger, &payments.ledger, has_erased_text.then(|| resets.clone())),
        ];
        let tables = tables.map(|(part, table, resets)| {
            let first = if matches!(part, Part::Short) { first_short } else { 0 };
            page_parts(part, table.pages(first..).cloned().collect(), resets)
        });
        let first = [header].into_iter().chain(self.parts_of_feed()).chain(tombstone_parts(resets));
        Box::new(first.chain(tables.into_iter().flatten()))
    }

    /// Those parts of a snapshot that outlast the payments.
    pub fn parts_of_feed(&self) -> impl Iterator<Item = Vec<u8>> + use<> {
        let Feed { marks, trail } = &self.feed;
        let of_feed = (*marks != Marks::default() || self.payments.scalars.last_event > 0)
            .then(|| part_of(&(Part::Feed, marks, &self.payments.horizon, trail.lost), &[]));
        let of_trail = trail.chunks().into_iter().map(|chunk| part_of(&Part::Trail, &chunk.bytes));
        of_feed.into_iter().chain(of_trail)
    }

    /// Those before it only wait to be swept. An idle storage would keep them in its last snapshot for good.
    fn first_short_page_in_use(&self) -> u64 {
        let (now, reach) = (self.steady_now(), self.engine.config().reach().millis());
        let spent = self.payments.short_forgotten(now).min(now - reach);
        let mut pages = self.payments.short.pages(..);
        pages
            .find(|page| page.payments().next_back().is_some_and(|last| last.arrival > spent))
            .map_or(u64::MAX, |page| page.index())
    }

    /// Gives up the snapshot under way, if any.
    pub fn abandon_snapshot(&mut self) {
        self.engine.abandon_snapshot();
        self.payments.short.orphaned_bytes = 0;
        self.snapshots_abandoned += 1;
    }

    /// The bytes that only a snapshot under way still holds, or has written ahead.
    pub fn snapshot_backlog(&self) -> u64 {
        self.engine.snapshot_backlog() as u64 + self.payments.short.orphaned_bytes
    }
}

fn part_of(start: &impl Serialize, rest: &[u8]) -> Vec<u8> {
    let mut bytes = to_bytes(start, Vec::new());
    bytes.extend_from_slice(rest);
    bytes
}

fn page_parts(
    part: Part,
    pages: Vec<Arc<Page>>,
    resets: Option<Resets>,
) -> impl Iterator<Item = Vec<u8>> {
    let mut pages = pages.into_iter().peekable();
    std::iter::from_fn(move || {
        pages.peek()?;
        let mut bytes = to_bytes(&part, Vec::new());
        while bytes.len() < PART_BYTES
            && let Some(page) = pages.next()
        {
            match &resets {
                Some(resets) => {
                    page.filter_map(|payment| Some(resets.masked(payment))).write(&mut bytes)
                }
                None => page.write(&mut bytes),
            }
        }
        Some(bytes)
    })
}

fn tombstone_parts(resets: Resets) -> impl Iterator<Item = Vec<u8>> {
    let mut next = resets.by_key.keys().next().copied();
    std::iter::from_fn(move || {
        let mut rest = resets.by_key.range(next?..);
        let tombstones = Vec::from_iter(rest.by_ref().take(TOMBSTONES_PER_PART));
        next = rest.next().map(|(key, _)| *key);
        Some(part_of(&(Part::Tombstones, tombstones), &[]))
    })
}
