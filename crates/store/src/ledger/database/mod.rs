//! The ledger's archive in SQLite. Every call may block.
//!
//! A row holds one [`Page`] of payments, under a checksum of our own, since SQLite has none. This is a stored format.

mod id_filter;
mod ids;
mod keys;
mod read;
mod write;

pub(super) use id_filter::IdFilter;

use crate::format::VERSION;
use controls::Digester;
use payments::{Archive, Number, Page};
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use std::sync::Arc;

/// A file up to this size is read whole at a start. Damage in a larger one may show only when that part is read.
const MAX_VERIFIED_BYTES: i64 = 64 << 20;

/// What a block of 4,096 bytes holds of a row that is too long for its tree, and the least that stays in the tree.
const OVERFLOW_BYTES: usize = 4_092;
const MIN_LOCAL_BYTES: usize = 489;

/// `summaries` lets a search by time and a rollback pass over pages without reading them.
const SCHEMA: &str = "
    CREATE TABLE ledger (identity BLOB NOT NULL, through INTEGER NOT NULL);
    CREATE TABLE pages (page INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, padding BLOB NOT NULL, payments BLOB NOT NULL);
    CREATE TABLE summaries (page INTEGER PRIMARY KEY, earliest INTEGER NOT NULL, revision INTEGER NOT NULL);";

pub(super) struct Database {
    pub connection: Connection,
    digester: Digester,
    /// Whoever writes keeps it up to date.
    pub id_filter: Arc<IdFilter>,
}

#[derive(Debug)]
pub(crate) enum Fault {
    Damaged(String),
    Io(String),
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode::{DatabaseCorrupt, NotADatabase, Unknown};
        match error.sqlite_error_code() {
            None | Some(DatabaseCorrupt | NotADatabase | Unknown) => {
                Self::Damaged(error.to_string())
            }
            Some(_) => Self::Io(error.to_string()),
        }
    }
}

type Result<T> = std::result::Result<T, Fault>;

fn require(holds: bool, how: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Fault::Damaged(how())) }
}

fn missing(index: u64) -> Fault {
    Fault::Damaged(format!("page {index} is missing"))
}

impl Database {
    pub fn new(connection: Connection, digester: Digester) -> Result<Self> {
        // Deleted content is overwritten with zeros. The writer empties SQLite's journal itself, between batches.
        connection.execute_batch(
            "PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 0; PRAGMA cache_size = -8192",
        )?;
        Ok(Self { connection, digester, id_filter: Arc::default() })
    }

    /// It has no tables yet, as when a kill has interrupted its creation.
    pub fn is_blank(&self) -> Result<bool> {
        Ok(self
            .connection
            .query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))?)
    }

    /// It must be blank. It then claims to have every change up to `through`.
    pub fn create(&self, through: Number) -> Result<()> {
        self.connection.execute_batch(
            "PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL",
        )?;
        let transaction = self.connection.unchecked_transaction()?;
        transaction
            .execute_batch(&format!("{SCHEMA}{} PRAGMA user_version = {VERSION}", keys::SCHEMA))?;
        ids::create(&transaction)?;
        transaction.execute(
            "INSERT INTO ledger VALUES (?, ?)",
            params![Archive::identity_under(&self.digester), through as i64],
        )?;
        Ok(transaction.commit()?)
    }

    /// See [`Ledger::open`](crate::ledger::Ledger::open).
    pub fn open(&self, archive: &Archive) -> Result<()> {
        self.id_filter.forget();
        if self.verify(archive)? > archive.through {
            self.roll_back(archive.through)
        } else {
            Ok(())
        }
    }

    /// Refuses one that is empty, outdated or of another storage. Gives its last event.
    pub fn verify_origin(&self, archive: &Archive) -> Result<Number> {
        let connection = &self.connection;
        require(!self.is_blank()?, || "it is empty".into())?;
        let (identity, through): (Vec<u8>, i64) =
            connection
                .query_row("SELECT identity, through FROM ledger", [], |row| row.try_into())?;
        let (through, needed) = (through.unsigned_abs(), archive.through);
        require(identity == archive.identity(), || "it belongs to another storage".into())?;
        require(through >= needed, || {
            format!("it ends at event {through} and must reach {needed}, so it is an older copy")
        })?;
        Ok(through)
    }

    /// Refuses one that is damaged too, and changes nothing.
    fn verify(&self, archive: &Archive) -> Result<Number> {
        let (connection, through) = (&self.connection, self.verify_origin(archive)?);
        let is_large = self.pragma("page_count")? * self.pragma("page_size")? > MAX_VERIFIED_BYTES;
        let indexes = if is_large {
            self.ends()?.into_iter().flatten().collect()
        } else {
            let finding: String =
                connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
            require(finding == "ok", || finding.replace('\n', " "))?;
            ids::verify(connection)?;
            keys::verify(connection)?;
            self.indexes("SELECT page FROM summaries UNION SELECT page FROM pages", [])?
        };
        indexes.into_iter().try_for_each(|index| self.listed_page(index).map(drop))?;
        Ok(through)
    }

    fn pragma(&self, name: &str) -> Result<i64> {
        Ok(self.connection.pragma_query_value(None, name, |row| row.get(0))?)
    }

    fn indexes(&self, query: &str, parameters: impl rusqlite::Params) -> Result<Vec<u64>> {
        let mut select = self.connection.prepare_cached(query)?;
        Ok(select
            .query_map(parameters, |row| row.get(0).map(i64::unsigned_abs))?
            .collect::<rusqlite::Result<_>>()?)
    }

    /// The indexes of the first page and the last.
    fn ends(&self) -> Result<Option<[u64; 2]>> {
        let query = "SELECT (SELECT min(page) FROM summaries), (SELECT max(page) FROM summaries)";
        let (first, last): (Option<i64>, Option<i64>) =
            self.connection.prepare_cached(query)?.query_row([], |row| row.try_into())?;
        Ok(first.zip(last).map(|(first, last)| [first, last].map(i64::unsigned_abs)))
    }

    /// `None` if it has no payments.
    pub fn page(&self, index: u64) -> Result<Option<Page>> {
        let mut select = self
            .connection
            .prepare_cached("SELECT checksum, payments FROM pages WHERE page = ?")?;
        let read = |row: &rusqlite::Row<'_>| {
            let (checksum, mut bytes) = (row.get::<_, u32>(0)?, row.get_ref(1)?.as_blob()?);
            Ok((crc32fast::hash(bytes) == checksum).then(|| Page::read(&mut bytes)).flatten())
        };
        let damaged = || Fault::Damaged(format!("page {index} is not as it was written"));
        let found = select.query_row([index as i64], read).optional()?;
        match found {
            Some(page) => page.filter(|page| page.index() == index).ok_or_else(damaged).map(Some),
            None if self
                .indexes("SELECT page FROM summaries WHERE page = ?", [index as i64])?
                .is_empty() =>
            {
                Ok(None)
            }
            None => Err(missing(index)),
        }
    }

    /// One that must be there.
    fn listed_page(&self, index: u64) -> Result<Page> {
        self.page(index)?.ok_or_else(|| missing(index))
    }

    /// Deletes the page if it is empty. `earliest` is a time that none of its new payments is before.
    fn store_page(&self, page: &Page, earliest: i64) -> Result<()> {
        let (connection, index) = (&self.connection, page.index() as i64);
        if page.is_empty() {
            connection.prepare_cached("DELETE FROM pages WHERE page = ?")?.execute([index])?;
            return Ok(connection
                .prepare_cached("DELETE FROM summaries WHERE page = ?")?
                .execute([index])
                .map(drop)?);
        }
        let mut bytes = Vec::new();
        page.write(&mut bytes);
        // SQLite leaves stray copies of rows in the blocks of a tree as it balances them, and an erasure would miss those.
        // The padding pushes all payments out of the tree, into blocks of their own that are zeroed when they are freed.
        let padding = MIN_LOCAL_BYTES + bytes.len().next_multiple_of(OVERFLOW_BYTES) - bytes.len();
        let mut replace =
            connection.prepare_cached("REPLACE INTO pages VALUES (?, ?, zeroblob(?), ?)")?;
        replace.execute(params![index, crc32fast::hash(&bytes), padding as i64, bytes])?;
        let mut summarize = connection.prepare_cached(
            "INSERT INTO summaries VALUES (?, ?, ?) ON CONFLICT DO UPDATE
             SET earliest = min(earliest, excluded.earliest), revision = excluded.revision",
        )?;
        Ok(summarize.execute(params![index, earliest, page.revision() as i64]).map(drop)?)
    }
}
