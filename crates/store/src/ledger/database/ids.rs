//! The index that leads from an id to the pages that may have it.
//!
//! Every decision looks its id up, and "absent" lets a payment count. Damage to a plain index would say just that. So
//! each row here is a range of hashes with all its entries, under a checksum, and the ranges leave no gap.
//!
//! Hashes are spread evenly, so a batch would change nearly every block of one large index. So there are *levels*, each 16
//! times as large as the one before. New entries go to the smallest, and a full level passes a narrow range on to the next.
//! An entry's cost then hardly grows with the ledger. Those of trimmed pages are dropped when their row is rewritten.

use super::{Fault, IdFilter, Result};
use controls::Digest;
use itertools::Itertools;
use rusqlite::{Connection, OptionalExtension, params};
use std::ops::Range;

/// A row's `first` and `end` have its level above the hash. `id_levels` has how many entries a level holds, and the hash
/// where passing them on continues.
const SCHEMA: &str = "
    CREATE TABLE ids (first INTEGER PRIMARY KEY, end INTEGER NOT NULL, checksum INTEGER NOT NULL, entries BLOB NOT NULL);
    CREATE TABLE id_levels (level INTEGER PRIMARY KEY, entries INTEGER NOT NULL, next INTEGER NOT NULL);";

pub(super) const HASHES: u64 = 1 << 48;

/// A longer row is split. Several fit into one of SQLite's blocks.
const MAX_ENTRIES: usize = 64;

/// The most entries of each level. Tests must get to fill them.
const CAPACITIES: [i64; 4] =
    if cfg!(test) { [100, 200, 400, i64::MAX] } else { [1 << 19, 1 << 23, 1 << 27, i64::MAX] };

/// Six bytes of a hash and four of a page's index, big-endian, so that the order of bytes is that of the numbers.
pub(super) type Entry = [u8; 10];

struct Level<'a> {
    connection: &'a Connection,
    number: usize,
}

struct Row {
    first: u64,
    end: u64,
    /// In order.
    entries: Vec<Entry>,
}

pub(super) fn entry(id: &Digest, page: u64) -> Entry {
    let mut entry = [0; 10];
    entry[..6].copy_from_slice(&id[..6]);
    entry[6..].copy_from_slice(&(page as u32).to_be_bytes());
    entry
}

pub(super) fn hash_of(&[a, b, c, d, e, f, ..]: &Entry) -> u64 {
    u64::from_be_bytes([0, 0, a, b, c, d, e, f])
}

fn page_of(&[.., a, b, c, d]: &Entry) -> u64 {
    u32::from_be_bytes([a, b, c, d]).into()
}

fn checksum(first: u64, end: u64, entries: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update([first, end].map(u64::to_le_bytes).as_flattened());
    hasher.update(entries);
    hasher.finalize()
}

fn levels(connection: &Connection) -> impl Iterator<Item = Level<'_>> {
    (0..CAPACITIES.len()).map(move |number| Level { connection, number })
}

impl Level<'_> {
    /// What its rows' `first` and `end` are above their hashes.
    fn base(&self) -> u64 {
        self.number as u64 * HASHES
    }

    /// The one whose range has this hash.
    fn row(&self, hash: u64) -> Result<Row> {
        let (base, wanted) = (self.base(), self.base() + hash);
        let read = |row: &rusqlite::Row<'_>| {
            let (first, end) = (row.get::<_, i64>(0)? as u64, row.get::<_, i64>(1)? as u64);
            let (stored, bytes) = (row.get::<_, u32>(2)?, row.get_ref(3)?.as_blob()?);
            let is_sound = (base..=wanted).contains(&first)
                && wanted < end
                && stored == checksum(first, end, bytes);
            let entries = bytes.as_chunks().0.to_vec();
            Ok(is_sound.then(|| Row { first: first - base, end: end - base, entries }))
        };
        let query = "SELECT * FROM ids WHERE first <= ? ORDER BY first DESC LIMIT 1";
        let found = self.connection.prepare_cached(query)?.query_row([wanted as i64], read);
        let damaged = || Fault::Damaged("the index of ids is not as it was written".into());
        found.optional()?.flatten().ok_or_else(damaged)
    }

    fn store(&self, row: &Row) -> Result<()> {
        let mut put = self.connection.prepare_cached(
            "INSERT INTO ids VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET end = ?2, checksum = ?3, entries = ?4",
        )?;
        let (mut first, mut rest) = (row.first, &row.entries[..]);
        while first < row.end {
            // The entries of one hash stay together.
            let later = rest
                .get(MAX_ENTRIES / 2..)
                .filter(|_| rest.len() > MAX_ENTRIES)
                .unwrap_or_default();
            let end = later.iter().map(hash_of).find(|hash| *hash > first).unwrap_or(row.end);
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|entry| hash_of(entry) < end));
            let (from, to, bytes) = (self.base() + first, self.base() + end, own.as_flattened());
            put.execute(params![from as i64, to as i64, checksum(from, to, bytes), bytes])?;
            first = end;
        }
        Ok(())
    }

    /// The entries must be in order. The rows that they go to lose those of pages before `first_page`. Gives how many
    /// entries the level has gained.
    fn merge(&self, mut entries: &[Entry], first_page: u64) -> Result<i64> {
        let mut gained = 0;
        while let Some(next) = entries.first() {
            let mut row = self.row(hash_of(next))?;
            let own;
            (own, entries) = entries
                .split_at(entries.iter().take_while(|entry| hash_of(entry) < row.end).count());
            let merged = row.entries.iter().merge_by(own, |one, other| order(one) <= order(other));
            let merged = merged.dedup().filter(|entry| page_of(entry) >= first_page);
            let merged: Vec<Entry> = merged.copied().collect();
            gained += merged.len() as i64 - row.entries.len() as i64;
            row.entries = merged;
            self.store(&row)?;
        }
        Ok(gained)
    }

    /// Like [`Self::merge`], and gives the entries that it has no room for then, in order.
    fn add(&self, entries: &[Entry], first_page: u64) -> Result<Vec<Entry>> {
        let (connection, level) = (self.connection, self.number as i64);
        let query = "SELECT entries, next FROM id_levels WHERE level = ?";
        let (held, next): (i64, i64) =
            connection.query_row(query, [level], |row| row.try_into())?;
        let held = held + self.merge(entries, first_page)?;
        let first = self.row(next as u64)?.first;
        let (mut end, mut surplus) = (first, Vec::new());
        while held - surplus.len() as i64 > CAPACITIES[self.number] && end < HASHES {
            let row = self.row(end)?;
            surplus.extend(row.entries);
            end = row.end;
        }
        let range = [first, end].map(|hash| (self.base() + hash) as i64);
        connection.execute("DELETE FROM ids WHERE first >= ? AND first < ?", range)?;
        self.store(&Row { first, end, entries: Vec::new() })?;
        let left = [held - surplus.len() as i64, (end % HASHES) as i64, level];
        connection.execute("UPDATE id_levels SET entries = ?, next = ? WHERE level = ?", left)?;
        Ok(surplus)
    }
}

/// As the bytes compare, and quicker.
fn order(entry: &Entry) -> (u64, u64) {
    (hash_of(entry), page_of(entry))
}

pub(super) fn create(connection: &Connection) -> Result<()> {
    connection.execute_batch(SCHEMA)?;
    clear(connection)
}

pub(super) fn clear(connection: &Connection) -> Result<()> {
    connection.execute_batch("DELETE FROM ids; DELETE FROM id_levels")?;
    levels(connection).try_for_each(|level| {
        connection.execute("INSERT INTO id_levels VALUES (?, 0, 0)", [level.number as i64])?;
        level.store(&Row { first: 0, end: HASHES, entries: Vec::new() })
    })
}

/// No page before `first_page` is left.
pub(super) fn add(
    connection: &Connection,
    filter: &IdFilter,
    mut entries: Vec<Entry>,
    first_page: u64,
) -> Result<()> {
    entries.sort_unstable_by_key(order);
    filter.add(entries.iter().map(hash_of));
    levels(connection).try_fold(entries, |new, level| level.add(&new, first_page)).map(drop)
}

/// Hands over each entry's hash that is within this range, in no order. Some may be of pages that are gone.
pub(super) fn visit(
    connection: &Connection,
    hashes: Range<u64>,
    mut take: impl FnMut(u64),
) -> Result<()> {
    for level in levels(connection) {
        let mut next = hashes.start;
        while next < hashes.end {
            let row = level.row(next)?;
            row.entries.iter().map(hash_of).filter(|own| hashes.contains(own)).for_each(&mut take);
            next = row.end;
        }
    }
    Ok(())
}

/// Reads every row.
pub(super) fn verify(connection: &Connection) -> Result<()> {
    visit(connection, 0..HASHES, drop)
}

/// Newest first. Some may be gone.
pub(super) fn pages_with(connection: &Connection, id: &Digest) -> Result<Vec<u64>> {
    let hash = hash_of(&entry(id, 0));
    let rows: Vec<Row> = levels(connection).map(|level| level.row(hash)).try_collect()?;
    let own = rows.iter().flat_map(|row| &row.entries).filter(|entry| hash_of(entry) == hash);
    Ok(own.map(page_of).sorted().rev().dedup().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn entries_of(connection: &Connection, level: usize) -> i64 {
        let query = "SELECT sum(length(entries)) / 10 FROM ids WHERE first >> 48 = ?";
        connection.query_row(query, [level as i64], |row| row.get(0)).unwrap()
    }

    #[test]
    fn it_finds_what_a_set_does_forgets_trimmed_pages_and_misses_a_lost_row() {
        let (connection, mut rng) =
            (Connection::open_in_memory().unwrap(), fastrand::Rng::with_seed(1));
        create(&connection).unwrap();
        // The first two are in more pages than a row should have entries.
        let ids = Vec::from_iter([0, 255].into_iter().chain(1..255).map(|byte| [byte; 12]));
        let (mut right, mut first_page) = (BTreeSet::new(), 0);
        for page in 0..1_000_u64 {
            let new = Vec::from_iter(
                (0..rng.usize(..40)).map(|_| ids[rng.usize(..ids.len()) >> rng.u8(..9)]),
            );
            right.extend(new.iter().map(|id| (*id, page)));
            first_page = page.saturating_sub(200);
            let entries = new.iter().map(|id| entry(id, page)).collect();
            add(&connection, &IdFilter::default(), entries, first_page).unwrap();
            assert!((0..3).all(|level| entries_of(&connection, level) <= 2 * CAPACITIES[level]));
        }
        right.retain(|(_, page)| *page >= first_page);
        for id in &ids {
            let found =
                pages_with(&connection, id).unwrap().into_iter().filter(|page| *page >= first_page);
            assert!(
                found.eq(right.iter().rev().filter(|(own, _)| own == id).map(|(_, page)| *page))
            );
        }
        assert!((1..right.len() as i64 * 12 / 10).contains(&entries_of(&connection, 3)));
        verify(&connection).unwrap();
        connection.execute("DELETE FROM ids WHERE end = ?", [2 * HASHES as i64]).unwrap();
        assert!(verify(&connection).is_err() && pages_with(&connection, &ids[1]).is_err());
    }
}
