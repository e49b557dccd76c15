//! The index that leads from a key to the pages that may have it.
//!
//! Digests are spread evenly, so a batch changes nearly every block of an index that it adds to. Keys are many and seldom
//! asked for. So they have an index for each *period* of about a million events, of which a batch changes only the
//! newest, and a search reads one row.

use super::{Result, require};
use controls::KeyDigest;
use rusqlite::{Connection, OptionalExtension, params};

/// An entry has this many low bits of its page's index. The others make the period.
const PAGE_BITS: u32 = 13;
const PAGE_MASK: u32 = (1 << PAGE_BITS) - 1;

/// A period has 2^this rows, each with the entries of the keys whose digests start alike.
const BUCKET_BITS: u32 = 12;

/// The checksum is the sum of the entries, so that SQLite can append to both.
pub(super) const SCHEMA: &str = "
    CREATE TABLE keys (bucket INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, entries BLOB NOT NULL);";

/// What one transaction adds. It is sorted first, so that each row is visited once.
#[derive(Default)]
pub(super) struct Additions(Vec<(i64, u32)>);

pub(super) fn period_of(page: u64) -> u64 {
    page >> PAGE_BITS
}

/// The key's row in a period, and the bits that its entries there have above their page.
fn place_of(key: &KeyDigest, period: u64) -> (i64, u32) {
    let [first @ .., _, _, _, _, _, _] = *key;
    let bits = u32::from_le_bytes(first);
    ((period << BUCKET_BITS) as i64 | i64::from(bits % (1 << BUCKET_BITS)), bits & !PAGE_MASK)
}

fn sound_entries((checksum, bytes): (i64, Vec<u8>)) -> Result<Vec<u32>> {
    let entries: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let sum: i64 = entries.iter().copied().map(i64::from).sum();
    require(sum == checksum, || "the index of keys is not as it was written".into())
        .map(|()| entries)
}

impl Additions {
    pub fn add(&mut self, key: &KeyDigest, page: u64) {
        let (bucket, bits) = place_of(key, period_of(page));
        self.0.push((bucket, bits | page as u32 & PAGE_MASK));
    }

    pub fn store(mut self, connection: &Connection) -> Result<()> {
        let mut append = connection.prepare_cached(
            "INSERT INTO keys VALUES (?1, ?2, ?3)
             ON CONFLICT DO UPDATE SET checksum = checksum + ?2, entries = CAST(entries || ?3 AS BLOB)",
        )?;
        self.0.sort_unstable();
        self.0.dedup();
        for same in self.0.chunk_by(|one, next| one.0 == next.0) {
            let entries = || same.iter().map(|(_, entry)| *entry);
            let bytes: Vec<u8> = entries().flat_map(u32::to_le_bytes).collect();
            append.execute(params![same[0].0, entries().map(i64::from).sum::<i64>(), bytes])?;
        }
        Ok(())
    }
}

/// Those of one period, newest first. Some may be gone.
pub(super) fn pages_with(
    connection: &Connection,
    key: &KeyDigest,
    period: u64,
) -> Result<Vec<u64>> {
    let (bucket, bits) = place_of(key, period);
    let mut select =
        connection.prepare_cached("SELECT checksum, entries FROM keys WHERE bucket = ?")?;
    let row = select.query_row([bucket], |row| row.try_into()).optional()?.unwrap_or_default();
    let own = sound_entries(row)?.into_iter().filter(|entry| entry & !PAGE_MASK == bits);
    let mut pages: Vec<u64> =
        own.map(|entry| period << PAGE_BITS | u64::from(entry & PAGE_MASK)).collect();
    pages.sort_unstable_by(|one, other| other.cmp(one));
    pages.dedup();
    Ok(pages)
}

/// `None` drops them all.
pub(super) fn drop_before(connection: &Connection, first_page: Option<u64>) -> Result<()> {
    let first = first_page.map_or(i64::MAX, |page| (period_of(page) << BUCKET_BITS) as i64);
    Ok(connection.execute("DELETE FROM keys WHERE bucket < ?", [first]).map(drop)?)
}

/// Reads every row.
pub(super) fn verify(connection: &Connection) -> Result<()> {
    let mut select = connection.prepare("SELECT checksum, entries FROM keys")?;
    select.query_map([], |row| row.try_into())?.try_for_each(|row| sound_entries(row?).map(drop))
}
