//! The database's files.

use super::database::Database;
use crate::StorageError;
use rusqlite::ErrorCode;
use std::path::PathBuf;

/// Enough to open the database, on any thread.
#[derive(Clone)]
pub(super) struct Files {
    pub directory: PathBuf,
    pub fsync: bool,
}

/// Which files the names of the database and its write-ahead file lead to.
pub(super) type Identity = [Option<u64>; 2];

impl Files {
    pub fn path(&self, suffix: &str) -> PathBuf {
        self.directory.join(format!("facts.db{suffix}"))
    }

    pub fn error(&self, error: rusqlite::Error) -> StorageError {
        match error.sqlite_error_code() {
            None
            | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) => {
                StorageError::damaged(self.path(""), error)
            }
            Some(_) => StorageError::io(self.path(""), error),
        }
    }

    /// Puts what is committed on disk, without stopping the writer. Returns false if the writer was doing just that.
    pub fn sync(&self) -> Result<bool, StorageError> {
        Database::open(&self.path(""), self.fsync, false)
            .and_then(|database| database.sync())
            .map_err(|error| self.error(error))
    }

    /// Unix lets a file be removed while it is open, and writes to it then succeed and are lost.
    #[cfg(unix)]
    pub fn identity(&self) -> Identity {
        use std::os::unix::fs::MetadataExt;
        ["", "-wal"].map(|suffix| self.path(suffix).metadata().ok().map(|file| file.ino()))
    }

    #[cfg(not(unix))]
    pub fn identity(&self) -> Identity {
        Identity::default()
    }

    pub fn remove(&self) -> Result<(), StorageError> {
        let paths = ["", "-wal", "-shm"].map(|suffix| self.path(suffix));
        let mut present = paths.into_iter().filter(|path| path.exists());
        present.try_for_each(|path| {
            std::fs::remove_file(&path).map_err(|error| StorageError::io(path, error))
        })
    }
}
