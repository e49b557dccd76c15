//! The index that leads from an id to the pages that may have it.
//!
//! Every decision looks its id up, and "absent" lets a payment count. Damage to a plain index would say just that. So
//! each row here is a range of hashes with all its entries, under a checksum, and the ranges leave no gap.
//!
//! Hashes are spread evenly, so a batch would change nearly every block of one large index. New entries therefore wait in
//! a small table, and move to the large one a narrow range at a time. Those of trimmed pages are dropped on that occasion.

use super::{Fault, Result};
use controls::Digest;
use itertools::Itertools;
use rusqlite::{Connection, OptionalExtension, params};

/// `id_moves` has how many entries wait, and the hash where moving them goes on.
const SCHEMA: &str = "
    CREATE TABLE new_ids (first INTEGER PRIMARY KEY, end INTEGER NOT NULL, checksum INTEGER NOT NULL, entries BLOB NOT NULL);
    CREATE TABLE old_ids (first INTEGER PRIMARY KEY, end INTEGER NOT NULL, checksum INTEGER NOT NULL, entries BLOB NOT NULL);
    CREATE TABLE id_moves (waiting INTEGER NOT NULL, next INTEGER NOT NULL);";

const HASHES: u64 = 1 << 48;

/// A longer row is split. Several fit into one of SQLite's blocks.
const MAX_ENTRIES: usize = 64;

/// More make each batch dearer, and fewer each move. Tests must get to move some.
const MAX_WAITING: usize = if cfg!(test) { 100 } else { 1 << 19 };

/// Six bytes of a hash and four of a page's index, big-endian, so that the order of bytes is that of the numbers.
pub(super) type Entry = [u8; 10];

/// The statements that read and write a row.
struct Table {
    select: &'static str,
    put: &'static str,
}

const NEW: Table = Table {
    select: "SELECT * FROM new_ids WHERE first <= ? ORDER BY first DESC LIMIT 1",
    put: "INSERT INTO new_ids VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET end = ?2, checksum = ?3, entries = ?4",
};

const OLD: Table = Table {
    select: "SELECT * FROM old_ids WHERE first <= ? ORDER BY first DESC LIMIT 1",
    put: "INSERT INTO old_ids VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET end = ?2, checksum = ?3, entries = ?4",
};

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

fn hash_of(&[a, b, c, d, e, f, ..]: &Entry) -> u64 {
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

impl Table {
    /// The one whose range has this hash.
    fn row(&self, connection: &Connection, hash: u64) -> Result<Row> {
        let read = |row: &rusqlite::Row<'_>| {
            let (first, end) = (row.get::<_, i64>(0)? as u64, row.get::<_, i64>(1)? as u64);
            let (stored, bytes) = (row.get::<_, u32>(2)?, row.get_ref(3)?.as_blob()?);
            let is_sound = (first..end).contains(&hash) && stored == checksum(first, end, bytes);
            Ok(is_sound.then(|| Row { first, end, entries: bytes.as_chunks().0.to_vec() }))
        };
        let found = connection
            .prepare_cached(self.select)?
            .query_row([hash as i64], read)
            .optional()?
            .flatten();
        found.ok_or_else(|| Fault::Damaged("the index of ids is not as it was written".into()))
    }

    fn store(&self, connection: &Connection, row: &Row) -> Result<()> {
        let (mut put, mut first, mut rest) =
            (connection.prepare_cached(self.put)?, row.first, &row.entries[..]);
        while first < row.end {
            // The entries of one hash stay together.
            let later = rest
                .get(MAX_ENTRIES / 2..)
                .filter(|_| rest.len() > MAX_ENTRIES)
                .unwrap_or_default();
            let end = later.iter().map(hash_of).find(|hash| *hash > first).unwrap_or(row.end);
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|entry| hash_of(entry) < end));
            let bytes = own.as_flattened();
            put.execute(params![first as i64, end as i64, checksum(first, end, bytes), bytes])?;
            first = end;
        }
        Ok(())
    }

    /// The entries must be in order. The rows that they go to lose those of pages before `first_page`. Gives how many
    /// entries the table has gained.
    fn add(&self, connection: &Connection, mut entries: &[Entry], first_page: u64) -> Result<i64> {
        let mut gained = 0;
        while let Some(next) = entries.first() {
            let mut row = self.row(connection, hash_of(next))?;
            let own;
            (own, entries) = entries
                .split_at(entries.iter().take_while(|entry| hash_of(entry) < row.end).count());
            let merged =
                row.entries.iter().merge(own).dedup().filter(|entry| page_of(entry) >= first_page);
            let merged: Vec<Entry> = merged.copied().collect();
            gained += merged.len() as i64 - row.entries.len() as i64;
            row.entries = merged;
            self.store(connection, &row)?;
        }
        Ok(gained)
    }
}

pub(super) fn create(connection: &Connection) -> Result<()> {
    connection.execute_batch(SCHEMA)?;
    clear(connection)
}

pub(super) fn clear(connection: &Connection) -> Result<()> {
    connection.execute_batch("DELETE FROM new_ids; DELETE FROM old_ids; DELETE FROM id_moves; INSERT INTO id_moves VALUES (0, 0)")?;
    [NEW, OLD].iter().try_for_each(|table| {
        table.store(connection, &Row { first: 0, end: HASHES, entries: Vec::new() })
    })
}

/// No page before `first_page` is left.
pub(super) fn add(connection: &Connection, mut entries: Vec<Entry>, first_page: u64) -> Result<()> {
    entries.sort_unstable_by_key(|entry| (hash_of(entry), page_of(entry)));
    let (waiting, next): (i64, i64) =
        connection.query_row("SELECT * FROM id_moves", [], |row| row.try_into())?;
    let waiting = waiting + NEW.add(connection, &entries, first_page)?;
    let first = NEW.row(connection, next as u64)?.first;
    let (mut end, mut moved) = (first, Vec::new());
    while waiting - moved.len() as i64 > MAX_WAITING as i64 && end < HASHES {
        let row = NEW.row(connection, end)?;
        moved.extend(row.entries);
        end = row.end;
    }
    OLD.add(connection, &moved, first_page)?;
    connection.execute(
        "DELETE FROM new_ids WHERE first >= ? AND first < ?",
        [first as i64, end as i64],
    )?;
    NEW.store(connection, &Row { first, end, entries: Vec::new() })?;
    let left = [waiting - moved.len() as i64, (end % HASHES) as i64];
    Ok(connection.execute("UPDATE id_moves SET waiting = ?, next = ?", left).map(drop)?)
}

/// Reads every row.
pub(super) fn verify(connection: &Connection) -> Result<()> {
    for table in [NEW, OLD] {
        let mut next = 0;
        while next < HASHES {
            next = table.row(connection, next)?.end;
        }
    }
    Ok(())
}

/// Newest first. Some may be gone.
pub(super) fn pages_with(connection: &Connection, id: &Digest) -> Result<Vec<u64>> {
    let hash = hash_of(&entry(id, 0));
    let both = [NEW.row(connection, hash)?.entries, OLD.row(connection, hash)?.entries];
    let own = both.iter().flatten().filter(|entry| hash_of(entry) == hash);
    Ok(own.map(page_of).sorted().rev().dedup().collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn bytes_of(connection: &Connection, table: &str) -> usize {
        let query = format!("SELECT sum(length(entries)) FROM {table}");
        connection.query_row(&query, [], |row| row.get::<_, u32>(0)).unwrap() as usize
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
            add(&connection, new.iter().map(|id| entry(id, page)).collect(), first_page).unwrap();
            assert!(bytes_of(&connection, "new_ids") <= 10 * 2 * MAX_WAITING);
        }
        right.retain(|(_, page)| *page >= first_page);
        for id in &ids {
            let found =
                pages_with(&connection, id).unwrap().into_iter().filter(|page| *page >= first_page);
            assert!(
                found.eq(right.iter().rev().filter(|(own, _)| own == id).map(|(_, page)| *page))
            );
        }
        assert!(bytes_of(&connection, "old_ids") < 12 * right.len());
        verify(&connection).unwrap();
        connection.execute("DELETE FROM old_ids WHERE end = ?", [HASHES as i64]).unwrap();
        assert!(verify(&connection).is_err() && pages_with(&connection, &ids[1]).is_err());
    }
}
