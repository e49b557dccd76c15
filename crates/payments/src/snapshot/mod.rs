//! Writes the records of one moment as bytes while they go on changing, and loads a whole book.
//!
//! This is a stored format. A new kind of [`Part`] goes at the end; any other change needs a migration.

mod format_2;
mod load;

pub use load::Loader;

use crate::format::put;
use crate::resets::Resets;
use crate::{Book, Page};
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
}

/// The parts of a snapshot, which must be loaded in this order. Each frees what only the snapshot still held.
pub struct Snapshot(Box<dyn Iterator<Item = Vec<u8>> + Send + Sync>);

impl Iterator for Snapshot {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        self.0.next()
    }
}

impl Book {
    /// A snapshot of the records in memory. This call is quick, and later changes do not reach it. The engine and the
    /// controls must begin theirs at the same moment.
    pub fn snapshot_of_payments(&mut self) -> Snapshot {
        let (first_short, payments) = (self.first_short_page_in_use(), &mut self.payments);
        payments.short.orphaned_bytes = 0;
        let (mut header, resets) = (Vec::new(), payments.resets.clone());
        put(&(Part::Header, payments.scalars, &payments.retimings), &mut header);
        let has_erased_text = resets.last_erasure > self.sweep.done.last_erasure;
        let tables = [
            (Part::Short, &payments.short, None),
            (Part::Denied, &payments.denied, None),
            (Part::Denials, &payments.denials, None),
            (Part::Awaited, &payments.awaited, None),
            (Part::Ledger, &payments.ledger, has_erased_text.then(|| resets.clone())),
        ];
        let tables = tables.map(|(part, table, resets)| {
            let first = if matches!(part, Part::Short) { first_short } else { 0 };
            page_parts(part, table.pages(first..).cloned().collect(), resets)
        });
        Snapshot(Box::new(
            [header].into_iter().chain(tombstone_parts(resets)).chain(tables.into_iter().flatten()),
        ))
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

fn page_parts(
    part: Part,
    pages: Vec<Arc<Page>>,
    resets: Option<Resets>,
) -> impl Iterator<Item = Vec<u8>> {
    let mut pages = pages.into_iter().peekable();
    std::iter::from_fn(move || {
        pages.peek()?;
        let mut bytes = Vec::new();
        put(&part, &mut bytes);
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
        let (mut rest, mut bytes) = (resets.by_key.range(next?..), Vec::new());
        put(
            &(Part::Tombstones, Vec::from_iter(rest.by_ref().take(TOMBSTONES_PER_PART))),
            &mut bytes,
        );
        next = rest.next().map(|(key, _)| *key);
        Some(bytes)
    })
}
