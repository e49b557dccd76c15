//! What the log and the ledger in PostgreSQL share: the way to the server, and their tables.
//!
//! Both are in one database, so whatever moment it comes back from, the ledger is whole for the log that it has. Nothing
//! outlasts a transaction, neither a setting nor a lock nor a prepared statement, so a pooler may stand in between.

mod connection;
mod schema;
mod tls;
mod url;

pub(crate) use connection::{Commit, Connection, Lane, Parameters, only};
pub use url::{Postgres, UrlError};

use crate::StorageError;
use crate::log::{LogError, Position};
use parking_lot::Mutex;
use payments::Number;
use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;
use tokio_postgres::error::SqlState;

/// For the calls that requests wait behind, who are to hear of a failure within a second.
pub(crate) const BRIEF: Duration = Duration::from_millis(800);
/// For all others.
pub(crate) const LENGTHY: Duration = Duration::from_secs(30);

const CODES_OF_SETTINGS: [SqlState; 4] = [
    SqlState::INVALID_PASSWORD,
    SqlState::INVALID_AUTHORIZATION_SPECIFICATION,
    SqlState::INVALID_CATALOG_NAME,
    SqlState::INSUFFICIENT_PRIVILEGE,
];

/// The client and PgBouncer give these no code of their own.
const WORDS_OF_SETTINGS: [&str; 7] = [
    "invalid configuration",
    "peer certificate",
    "fatal alert",
    "does not support TLS",
    "channel binding",
    "authentication failed",
    "no such database",
];

/// One replica's view of the database.
pub(crate) struct Database {
    options: Postgres,
    /// The schema's name, quoted for SQL.
    pub schema: String,
    pub seen: Mutex<Seen>,
    /// The host that last took a connection.
    host: AtomicUsize,
    /// Counts the signs that the server has gone. Connections from before the latest are not used again.
    outages: AtomicU64,
}

/// What the replica's state rests on. The ledger answers only while the database still has all of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seen {
    /// The id of the last snapshot that replaced the log.
    pub epoch: i64,
    pub position: Position,
    /// The ledger has been whole through this event.
    pub through: Number,
}

/// Why a call has failed. No text holds a password or a key.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    /// The outcome is unknown.
    #[error("{0}")]
    Unreachable(String),
    /// The server is full or read-only.
    #[error("{0}")]
    Rejected(String),
    #[error("{0}")]
    Misconfigured(String),
    #[error("{0}")]
    Fatal(String),
}

impl Database {
    pub fn new(options: &Postgres) -> Arc<Self> {
        let schema = format!("\"{}\"", options.schema.replace('"', "\"\""));
        let (seen, host, outages) = Default::default();
        Arc::new(Self { options: options.clone(), schema, seen, host, outages })
    }

    pub fn error(&self, cause: impl ToString) -> StorageError {
        StorageError::Server { storage: self.options.to_string(), cause: cause.to_string() }
    }

    pub fn log_error(&self, fault: Fault) -> LogError {
        match fault {
            Fault::Unreachable(_) => LogError::Unreachable(self.error(fault).to_string()),
            Fault::Rejected(_) => LogError::Rejected(self.error(fault).to_string()),
            Fault::Misconfigured(_) => LogError::Misconfigured(self.error(fault)),
            Fault::Fatal(_) => LogError::Fatal(self.error(fault)),
        }
    }
}

impl From<tokio_postgres::Error> for Fault {
    fn from(error: tokio_postgres::Error) -> Self {
        let message = match (error.as_db_error(), error.source()) {
            // Its detail is left out, since that may quote a row.
            (Some(own), _) => own.message().to_owned(),
            (_, Some(cause)) => format!("{error}: {cause}"),
            _ => error.to_string(),
        };
        let is_among = |codes: &[SqlState]| error.code().is_some_and(|own| codes.contains(own));
        if is_among(&CODES_OF_SETTINGS) || WORDS_OF_SETTINGS.iter().any(|own| message.contains(own))
        {
            Self::Misconfigured(message)
        } else if is_among(&[SqlState::DISK_FULL, SqlState::READ_ONLY_SQL_TRANSACTION]) {
            Self::Rejected(message)
        } else {
            Self::Unreachable(message)
        }
    }
}
