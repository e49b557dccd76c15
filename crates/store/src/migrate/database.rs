//! The SQLite database of format 1: one checksummed row of facts per commit, numbered without gaps.

use super::facts::{self, Fact};
use crate::StorageError;
use crate::ledger::Fault;
use crate::log::directory::Ending;
use crate::log::directory::head;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};
use std::path::{Path, PathBuf};
use window::Millis;

pub(super) const FILES: [&str; 4] = [DATABASE, WRITE_AHEAD, "facts.db-shm", HEAD];
const DATABASE: &str = "facts.db";
const WRITE_AHEAD: &str = "facts.db-wal";
const HEAD: &str = "head";

pub(super) struct Database {
    path: PathBuf,
    /// `None` if nothing was ever committed.
    connection: Option<Connection>,
}

pub(super) struct Commit {
    pub at: Millis,
    pub has_ids: bool,
    pub facts: Vec<Fact>,
}

impl Database {
    /// Refuses one that is damaged, and leaves it as it was found.
    pub fn open(directory: &Path) -> Result<Self, StorageError> {
        let (path, write_ahead) = (directory.join(DATABASE), directory.join(WRITE_AHEAD));
        let has_tail = write_ahead.metadata().is_ok_and(|file| file.len() > 0);
        let tail = if has_tail { write_ahead } else { path.clone() };
        let connection = path.exists().then(|| connect(&path)).transpose();
        let database =
            Self { connection: connection.map_err(|cause| error(&path, cause))?.flatten(), path };
        let last = database.ask("SELECT coalesce(max(number), 0) FROM commits")?.unwrap_or(0_i64);
        let head = directory.join(HEAD);
        match head::ending(&head, last.unsigned_abs())
            .map_err(|cause| StorageError::io(head, cause))?
        {
            Ending::Whole | Ending::Unknown => {}
            Ending::Torn(count) => {
                tracing::warn!("{}: dropped {count} torn write(s) at its end", tail.display())
            }
            Ending::Lost(_) if !database.path.exists() => {
                return Err(StorageError::damaged(database.path, "it is missing"));
            }
            Ending::Lost(count) => {
                return Err(StorageError::damaged(
                    tail,
                    format!("its last {count} writes are unreadable"),
                ));
            }
        }
        match database.ask::<String>("PRAGMA quick_check(1)")? {
            Some(fault) if fault != "ok" => {
                Err(StorageError::damaged(database.path, fault.replace('\n', " ")))
            }
            _ => Ok(database),
        }
    }

    fn ask<T: rusqlite::types::FromSql>(&self, query: &str) -> Result<Option<T>, StorageError> {
        let answer = self
            .connection
            .as_ref()
            .map(|connection| connection.query_row(query, [], |row| row.get(0)));
        answer.transpose().map_err(|cause| error(&self.path, cause))
    }

    /// Visits the commits in order.
    pub fn scan(
        &self,
        mut visit: impl FnMut(Commit) -> Result<(), StorageError>,
    ) -> Result<(), StorageError> {
        let Some(connection) = &self.connection else { return Ok(()) };
        let failed = |cause| error(&self.path, cause);
        let query = "SELECT number, at, has_ids, checksum, facts FROM commits ORDER BY number";
        let mut statement = connection.prepare(query).map_err(failed)?;
        let rows =
            statement.query_map([], |row| <(i64, Millis, bool, i64, Vec<u8>)>::try_from(row));
        let mut previous = None;
        for row in rows.map_err(failed)? {
            let (number, at, has_ids, stored_sum, bytes) = row.map_err(failed)?;
            let mut sum = crc32fast::Hasher::new();
            for part in [&number.to_le_bytes(), &at.to_le_bytes(), &[u8::from(has_ids)][..], &bytes]
            {
                sum.update(part);
            }
            let is_in_turn = previous.replace(number).is_none_or(|previous| number == previous + 1);
            let facts = facts::decode(&bytes)
                .filter(|_| is_in_turn && stored_sum == i64::from(sum.finalize()));
            let damaged = || {
                StorageError::damaged(&self.path, format!("write {number} is not as it was stored"))
            };
            visit(Commit { at, has_ids, facts: facts.ok_or_else(damaged)? })?;
        }
        Ok(())
    }
}

fn connect(path: &Path) -> rusqlite::Result<Option<Connection>> {
    let connection =
        Connection::open_with_flags(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(connection.table_exists(None, "commits")?.then_some(connection))
}

fn error(path: &Path, error: rusqlite::Error) -> StorageError {
    match error.into() {
        Fault::Damaged(how) => StorageError::damaged(path, how),
        Fault::Io(cause) => StorageError::io(path, cause),
    }
}
