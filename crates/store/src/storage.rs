//! The kinds of storage.

use crate::{Postgres, Valkey};
use std::fmt;
use std::path::PathBuf;

/// Where transactions are kept.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Storage {
    /// Nowhere: a restart forgets them.
    Memory,
    /// In a directory. An answered write survives a killed process.
    Directory {
        /// It is created if it is missing.
        path: PathBuf,
        /// Have a write on disk before it is answered, so that it survives a power cut too. Otherwise it is on
        /// disk within a second.
        fsync: bool,
    },
    /// In a stream of Valkey or Redis, which any number of replicas follow.
    Valkey(Box<Valkey>),
    /// In a schema of PostgreSQL, which any number of replicas share.
    Postgres(Box<Postgres>),
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory => f.write_str("memory"),
            Self::Directory { path, .. } => path.display().fmt(f),
            Self::Valkey(valkey) => valkey.fmt(f),
            Self::Postgres(postgres) => postgres.fmt(f),
        }
    }
}
