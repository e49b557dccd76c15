//! Puts commands in order, gives them their time, and keeps them.
//!
//! A write is admitted, appended to a log, and only then decided and answered. The log is memory, a directory, or one
//! in Valkey or PostgreSQL that many replicas follow. Snapshots of the state let it be trimmed. In a directory and in
//! PostgreSQL, older payments leave the state for the ledger's archive.

mod backup;
mod batch_key;
mod blocking;
mod clock;
mod command;
mod error;
mod format;
mod frame;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod ledger;
mod log;
mod machine;
mod migrate;
mod pipeline;
mod postgres;
mod restore;
mod settings;
#[cfg(test)]
mod simulation;
mod snapshot;
mod storage;
mod store;
mod version_vector;

pub use backup::Backup;
pub use clock::{Clock, ManualClock, SystemClock};
pub use error::{
    BackupError, NotWritten, SearchError, StorageError, TooManyReaders, TopError, Unavailable,
    WriteError,
};
pub use ledger::Disk;
pub use log::valkey::{Nodes, NodesError, Sentinel, Valkey};
pub use postgres::{Postgres, UrlError};
pub use restore::{Restored, restore};
pub use settings::{GivenSettings, Settings};
pub use storage::Storage;
pub use store::{FeedPage, Following, Status, Store};
