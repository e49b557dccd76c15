//! The ledger's archive: the payments that have left memory.
//!
//! The state keeps only what has changed lately, so that memory does not grow with the payments. The archive takes
//! those changes in large batches, in the background. The log stays the only thing that an answer waits for: whatever
//! the archive lacks is still in a snapshot or the log, and whatever it has beyond the state is taken back at a start.
//!
//! In memory and on Valkey there is no archive, and every payment stays in the state.

mod database;
mod draft;
mod file;
mod key_index;
mod postgres;
#[cfg(test)]
pub(crate) mod simulated;

pub(crate) use database::Fault;
pub(crate) use draft::DraftLedger;
pub(crate) use file::{FILE_NAME, LedgerFile};
pub(crate) use postgres::PostgresLedger;

use crate::StorageError;
use controls::{Digest, Digester};
use payments::{Archive, Number, Page, Payment, Scan, Unarchived};
use std::ops::Range;
use std::pin::Pin;

const PAGES_PER_READ: usize = 16;

pub(crate) type Reply<T> = Pin<Box<dyn Future<Output = Result<T, StorageError>> + Send>>;

/// A failure to read is always an error, and never an empty answer.
pub(crate) trait Ledger: Send + Sync + 'static {
    /// Makes it hold just what `archive` says, or refuses if it lacks any of that. It is called before anything else, and
    /// again for every rebuild of the state. One that replicas share keeps what the others have added since.
    fn open(&self, archive: Archive) -> Reply<()>;

    /// The newest payment with each of these ids, if there is any.
    fn find(&self, ids: Vec<Digest>, digester: Digester) -> Reply<Vec<Payment>>;

    /// Gives the scan the pages that may match.
    fn scan(&self, scan: Scan) -> Reply<Scan>;

    /// Those that it has of the payments with these numbers, which must be in order.
    fn payments(&self, numbers: Vec<Number>) -> Reply<Vec<Payment>>;

    /// A few pages, for a backup or a reader. None if there are no more.
    fn pages(&self, which: Pages) -> Reply<Vec<Page>>;

    /// The last `count` pages before this index, newest first, for a recount. Decisions wait meanwhile.
    fn pages_before(&self, end: u64, count: usize) -> Reply<Vec<Page>>;

    /// Stores the changes durably. Repeating it is safe. If it `may_trim`, it also deletes some of the payments that are
    /// forgotten, and tells whether more are left.
    fn write(&self, changes: Unarchived, may_trim: bool) -> Reply<bool>;

    /// Leaves it as a copy of the storage should find it.
    fn close(&self) -> Reply<()> {
        Box::pin(std::future::ready(Ok(())))
    }

    /// `None` if it is on no disk of this machine, or that cannot be asked.
    fn disk(&self) -> Option<Disk> {
        None
    }
}

/// Which pages to read.
pub(crate) struct Pages {
    pub indexes: Range<u64>,
    /// From the newest of those down, and otherwise from the oldest up.
    pub is_backwards: bool,
}

impl Pages {
    /// The first from this index on.
    pub fn from(first: u64) -> Self {
        Self { indexes: first..i64::MAX.unsigned_abs(), is_backwards: false }
    }
}

/// The disk of a storage directory, in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Disk {
    /// What the ledger's files take.
    pub ledger: u64,
    /// What this process may still use.
    pub free: u64,
    /// The whole file system.
    pub size: u64,
}
