//! The SQLite database: one row per commit, numbered without gaps.

use crate::queue::Commit;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, Result, params};
use std::path::Path;
use std::time::Duration;
use window::Millis;

/// Writers wait while rows are deleted, so one step takes no more than this.
const TRIM_ROWS: i64 = 2_000;
const TRIM_BYTES: i64 = 8 << 20;
const VACUUM_PAGES: i64 = 1_024;

pub(super) struct Database(Connection);

/// One stored commit.
pub(super) struct Row<'a> {
    pub number: i64,
    pub at: Millis,
    pub has_ids: bool,
    pub facts: &'a [u8],
    pub is_intact: bool,
}

fn checksum(number: i64, at: Millis, has_ids: bool, facts: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for part in [&number.to_le_bytes(), &at.to_le_bytes(), &[u8::from(has_ids)][..], facts] {
        hasher.update(part);
    }
    hasher.finalize()
}

impl Database {
    pub fn open(path: &Path, fsync: bool, may_create: bool) -> Result<Self> {
        let mut flags = OpenFlags::default();
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, may_create);
        let connection = Connection::open_with_flags(path, flags)?;
        // Only an outside reader can be in the way, and writes must not wait long for one.
        connection.busy_timeout(Duration::from_millis(50))?;
        // Closing must leave a damaged database as it was found.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.pragma_update(None, "synchronous", if fsync { "FULL" } else { "NORMAL" })?;
        connection.pragma_update(None, "fullfsync", true)?;
        Ok(Self(connection))
    }

    /// Prepares the connection that writes. A checkpoint of its own stalls writes, so it makes one only to let the
    /// write-ahead file start over, when [`Self::sync`] has done nearly all the work.
    pub fn for_writing(self) -> Result<Self> {
        if !self.0.table_exists(None, "commits")? {
            self.0.execute_batch(
                "PRAGMA auto_vacuum = INCREMENTAL;
                 PRAGMA journal_mode = WAL;
                 CREATE TABLE commits (
                     number INTEGER PRIMARY KEY, at INTEGER NOT NULL, has_ids INTEGER NOT NULL,
                     checksum INTEGER NOT NULL, facts BLOB NOT NULL
                 );",
            )?;
        }
        self.0.execute_batch("PRAGMA wal_autocheckpoint = 8192")?;
        Ok(self)
    }

    /// Puts all that is committed on disk. Another connection can go on writing meanwhile.
    pub fn sync(&self) -> Result<bool> {
        self.checkpoint("PRAGMA wal_checkpoint(PASSIVE)")
    }

    /// Syncs, and empties the write-ahead file.
    pub fn settle(&self) -> Result<bool> {
        self.checkpoint("PRAGMA wal_checkpoint(TRUNCATE)")
    }

    /// Returns false if another connection was in the way.
    fn checkpoint(&self, pragma: &str) -> Result<bool> {
        self.0.query_row(pragma, [], |row| row.get(0).map(|was_busy: bool| !was_busy))
    }

    pub fn close(self) -> Result<()> {
        self.settle()?;
        self.0.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false).map(drop)
    }

    pub fn insert(&self, number: i64, Commit { facts, at, has_ids, .. }: &Commit) -> Result<()> {
        let checksum = checksum(number, *at, *has_ids, facts);
        let mut statement = self.0.prepare_cached("INSERT INTO commits VALUES (?, ?, ?, ?, ?)")?;
        statement.execute(params![number, at, has_ids, checksum, facts]).map(drop)
    }

    /// Whether `bytes` more could be committed. It stores nothing.
    pub fn try_room(&mut self, bytes: usize) -> Result<()> {
        let transaction = self.0.transaction()?;
        transaction.execute_batch("CREATE TABLE IF NOT EXISTS trial (filler)")?;
        transaction.execute("INSERT INTO trial VALUES (zeroblob(?))", [bytes as i64])?;
        transaction.commit()?;
        self.0.execute_batch("DROP TABLE trial")
    }

    pub fn last_number(&self) -> Result<i64> {
        self.0.query_row("SELECT coalesce(max(number), 0) FROM commits", [], |row| row.get(0))
    }

    /// What is wrong with the file's structure, if anything.
    pub fn structural_fault(&self) -> Result<Option<String>> {
        let verdict: String = self.0.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        Ok((verdict != "ok").then(|| verdict.replace('\n', " ")))
    }

    /// Visits the rows in order, until `visit` fails.
    pub fn scan<E>(
        &self,
        mut visit: impl FnMut(Row<'_>) -> Result<(), E>,
    ) -> Result<Result<(), E>> {
        let mut statement = self
            .0
            .prepare("SELECT number, at, has_ids, checksum, facts FROM commits ORDER BY number")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let (number, at, has_ids, facts) =
                (row.get(0)?, row.get(1)?, row.get(2)?, row.get_ref(4)?.as_blob()?);
            let is_intact =
                row.get::<_, i64>(3)? == i64::from(checksum(number, at, has_ids, facts));
            if let Err(error) = visit(Row { number, at, has_ids, facts, is_intact }) {
                return Ok(Err(error));
            }
        }
        Ok(Ok(()))
    }

    /// The last of the leading rows that are dead, as far as one step goes. `is_dead` gets number, time and `has_ids`.
    pub fn dead_through(&self, is_dead: impl Fn(i64, Millis, bool) -> bool) -> Result<Option<i64>> {
        let mut statement = self.0.prepare_cached(
            "SELECT number, at, has_ids, length(facts) FROM commits ORDER BY number LIMIT ?",
        )?;
        let mut rows = statement.query([TRIM_ROWS])?;
        let (mut through, mut bytes) = (None, 0);
        while let Some(row) = rows.next()?
            && bytes < TRIM_BYTES
            && is_dead(row.get(0)?, row.get(1)?, row.get(2)?)
        {
            through = Some(row.get(0)?);
            bytes += row.get::<_, i64>(3)?;
        }
        Ok(through)
    }

    pub fn delete_through(&self, number: i64) -> Result<()> {
        self.0.prepare_cached("DELETE FROM commits WHERE number <= ?")?.execute([number]).map(drop)
    }

    /// Gives some free pages back, if they are most of the file; fewer will soon be used again. Returns whether it did.
    pub fn shrink(&self) -> Result<bool> {
        let pages = |pragma| self.0.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0));
        let is_mostly_free = pages("freelist_count")? * 2 > pages("page_count")?;
        if is_mostly_free {
            self.0.pragma(None, "incremental_vacuum", VACUUM_PAGES, |_| Ok(()))?;
        }
        Ok(is_mostly_free)
    }
}
