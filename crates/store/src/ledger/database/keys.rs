//! The rows of the [index of keys](key_index).

use super::{Result, require};
use crate::ledger::key_index::{self, Additions};
use controls::KeyDigest;
use rusqlite::{Connection, OptionalExtension, params};

/// The checksum is the sum of the entries, so that SQLite can append to both.
pub(super) const SCHEMA: &str = "
    CREATE TABLE keys (bucket INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, entries BLOB NOT NULL);";

fn checksum_of(row: &[u8]) -> i64 {
    key_index::entries(row).map(i64::from).sum()
}

fn sound((checksum, row): (i64, Vec<u8>)) -> Result<Vec<u8>> {
    require(checksum_of(&row) == checksum, || "the index of keys is not as it was written".into())
        .map(|()| row)
}

pub(super) fn add(connection: &Connection, additions: Additions) -> Result<()> {
    let mut append = connection.prepare_cached(
        "INSERT INTO keys VALUES (?1, ?2, ?3)
         ON CONFLICT DO UPDATE SET checksum = checksum + ?2, entries = CAST(entries || ?3 AS BLOB)",
    )?;
    for (bucket, row) in additions.into_rows() {
        append.execute(params![bucket, checksum_of(&row), row])?;
    }
    Ok(())
}

/// Those of one period, newest first. Some may be gone.
pub(super) fn pages_with(
    connection: &Connection,
    key: &KeyDigest,
    period: u64,
) -> Result<Vec<u64>> {
    let bucket = key_index::bucket_of(key, period);
    let mut select =
        connection.prepare_cached("SELECT checksum, entries FROM keys WHERE bucket = ?")?;
    let row = select.query_row([bucket], |row| row.try_into()).optional()?.unwrap_or_default();
    Ok(key_index::pages_with(key, bucket, &sound(row)?))
}

/// `None` drops them all.
pub(super) fn drop_before(connection: &Connection, first_page: Option<u64>) -> Result<()> {
    let first = key_index::first_bucket_for(first_page);
    Ok(connection.execute("DELETE FROM keys WHERE bucket < ?", [first]).map(drop)?)
}

/// Reads every row.
pub(super) fn verify(connection: &Connection) -> Result<()> {
    let mut select = connection.prepare("SELECT checksum, entries FROM keys")?;
    select.query_map([], |row| row.try_into())?.try_for_each(|row| sound(row?).map(drop))
}
