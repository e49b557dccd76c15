//! What can go wrong, for a request and for the operator.

use crate::machine::MAX_BATCH_UPDATES;
use crate::store::MAX_WAITING;
use controls::Unmet;
use std::path::PathBuf;
use window::{Name, Span, WindowTooLong};

/// Why a write did not succeed. Each kind of write has its own `Fault`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum WriteError<Fault> {
    /// The write is at fault, and nothing changed.
    #[error(transparent)]
    Refused(Fault),
    /// A precondition does not hold or an idempotency key is reused, and nothing changed.
    #[error(transparent)]
    Unmet(#[from] Unmet),
    /// It was not decided.
    #[error(transparent)]
    NotWritten(#[from] NotWritten),
}

/// Why a write did not reach the log, or may not have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum NotWritten {
    /// Nothing changed.
    #[error("the memory limit is reached")]
    MemoryFull {
        /// How long it takes until enough has expired. `None` if the write alone is larger than the limit.
        fits_in: Option<Span>,
    },
    /// Nothing changed.
    #[error(
        "the batch would make over {MAX_BATCH_UPDATES} updates of keys, ids and controls, while decisions wait: send it in smaller batches"
    )]
    TooManyUpdates,
    /// Its outcome is unknown. A retry with the same id or idempotency key is safe.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
}

impl<Fault> From<Unavailable> for WriteError<Fault> {
    fn from(why: Unavailable) -> Self {
        Self::NotWritten(why.into())
    }
}

/// Why a backup did not begin, or broke off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BackupError {
    /// No read is being taken.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
    /// One is taken at a time.
    #[error("another backup is under way: try again when it has ended")]
    Busy,
    /// The state was cleared or rebuilt meanwhile, or changed far faster than the backup was read.
    #[error("the state was replaced meanwhile, or changed far faster than the backup was read")]
    Interrupted,
}

/// Why the largest keys were not found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum TopError {
    /// The window is longer than is kept.
    #[error(transparent)]
    Window(#[from] WindowTooLong),
    /// No read is being taken.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
    /// Too many others are waiting for theirs.
    #[error("too many requests for top keys are waiting: try again shortly")]
    Busy,
}

/// Why a reader has not waited for events.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("{MAX_WAITING} readers already wait for events: try again shortly, or without wait")]
pub struct TooManyReaders;

/// Why payments were not found.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum SearchError {
    /// The query names a control that does not exist.
    #[error("there is no control named {0}")]
    UnknownControl(Name),
    /// No read is being taken.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
}

/// Why the store cannot answer just now.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unavailable {
    /// The state is being rebuilt from the log.
    #[error("the stored transactions are being restored: try again shortly")]
    Restoring,
    /// The log takes no writes, or not as fast as they come.
    #[error("the storage is not taking writes: retry with the same id, which is safe")]
    NotWritable,
    /// The log cannot be read, so the state may be out of date.
    #[error(
        "the storage cannot be reached: try again shortly, and a write with the same id, which is safe"
    )]
    Unreachable,
    /// The ledger's archive could not be read, so it is not known whether an id is in it.
    #[error(
        "the ledger cannot be read: try again shortly, and a write with the same id, which is safe"
    )]
    LedgerUnreadable,
}

/// Why a storage cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum StorageError {
    /// Another process has it open.
    #[error("{} is in use by another process: stop that, or choose another --storage", .0.display())]
    InUse(PathBuf),
    /// A later release wrote it.
    #[error("{} has storage format {found}, and this release reads up to {known}: run a newer release", .path.display())]
    Newer {
        /// The directory.
        path: PathBuf,
        /// Its format.
        found: u32,
        /// The newest format that this release reads.
        known: u32,
    },
    /// Writes that were answered cannot be read back.
    #[error(
        "{} is damaged: {how}. Move its directory away, then restore a backup or start empty",
        .path.display()
    )]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        how: String,
    },
    /// A directory's log lacks writes that were answered, or nothing shows that it has them all.
    #[error(
        "{} is damaged: {how}. Put the right file back, or move its directory away and restore a backup. \
         To go on from the snapshot and what is left of the log, without any lost writes, run: echo accept > {}",
        .path.display(),
        .watermark.display()
    )]
    Incomplete {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        how: String,
        /// The file in which an operator can accept the loss.
        watermark: PathBuf,
    },
    /// The ledger's file lacks payments that have left memory, or they cannot be trusted.
    #[error(
        "{path} is damaged: {how}. Put the right file back, or move its directory away and restore a backup. \
         To keep only the payments that can be read, though a retry of a lost one then counts again, start after: touch {salvage}", path = .path.display(), salvage = .salvage.display()
    )]
    Ledger {
        /// The file.
        path: PathBuf,
        /// The file that asks for a salvage.
        salvage: PathBuf,
        /// What is wrong with it.
        how: String,
    },
    /// Valkey or PostgreSQL is not set up as it must be, or its log is not one that this replica can follow.
    #[error("{storage}: {cause}")]
    Server {
        /// Its address, and the prefix or the schema.
        storage: String,
        /// What is wrong.
        cause: String,
    },
    /// A file is not a whole backup.
    #[error("{} cannot be restored: {why}", .path.display())]
    Backup {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        why: String,
    },
    /// A background task ended by a fault in this program.
    #[error("the storage's background task failed, so the service must be restarted: {0}")]
    Crashed(String),
    /// The operating system refused, or the directory is not as it must be.
    #[error("{}: {cause}", .path.display())]
    Io {
        /// The file or directory.
        path: PathBuf,
        /// What they said.
        cause: String,
    },
}

impl StorageError {
    pub(crate) fn io(path: impl Into<PathBuf>, cause: impl ToString) -> Self {
        Self::Io { path: path.into(), cause: cause.to_string() }
    }

    pub(crate) fn crashed(panic: impl ToString) -> Self {
        Self::Crashed(panic.to_string())
    }

    pub(crate) fn damaged(path: impl Into<PathBuf>, how: impl ToString) -> Self {
        Self::Damaged { path: path.into(), how: how.to_string() }
    }
}
