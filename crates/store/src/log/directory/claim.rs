//! Takes a directory for this process alone, if its format is one that this release reads.

use super::files::{self, SEGMENT, SNAPSHOT, Watched};
use super::head::FORMAT_2_HEAD;
use super::snapshots::RESERVE;
use super::watermark::{Mark, Watermark};
use crate::StorageError;
use crate::format::VERSION;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// The lock lasts as long as this, and ends with the process however that ends.
pub(crate) struct Claim {
    pub path: PathBuf,
    pub(super) lock: Watched,
    _locked: File,
}

impl Claim {
    pub fn of(directory: &Path) -> Result<Self, StorageError> {
        let failed = |error| not_writable(directory, error);
        // First, so that a newer release's directory stays untouched.
        format_of(directory)?;
        create_private(directory).map_err(failed)?;
        let path = directory.join("lock");
        // Windows cannot lock a file that is open only for appending.
        let locked = File::options().create(true).write(true).truncate(false).open(&path);
        let locked = locked.map_err(failed)?;
        locked.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => StorageError::InUse(directory.to_owned()),
            TryLockError::Error(error) => failed(error),
        })?;
        Ok(Self { path: directory.to_owned(), lock: Watched::new(path), _locked: locked })
    }

    /// `None` if the directory names none.
    pub fn format(&self) -> Result<Option<u32>, StorageError> {
        format_of(&self.path)
    }

    /// The format of the log that its files show, whatever the `format` file says.
    pub fn format_of_log(&self) -> Result<Option<u32>, StorageError> {
        if Mark::read(&self.path)?.shows_use() {
            return Ok(Some(VERSION));
        }
        let has_log =
            self.path.join(FORMAT_2_HEAD).exists() || !SEGMENT.list(&self.path)?.is_empty();
        Ok(has_log.then_some(2))
    }

    /// Whether a file is left that only a running service makes.
    pub fn has_been_served(&self) -> Result<bool, StorageError> {
        Ok([RESERVE, FORMAT_2_HEAD, crate::ledger::FILE_NAME]
            .iter()
            .any(|name| self.path.join(name).exists())
            || !SEGMENT.list(&self.path)?.is_empty())
    }

    /// Call it if there is no snapshot. Every directory that has been used has one.
    pub fn ensure_is_new(&self) -> Result<(), StorageError> {
        if self.format()?.is_some()
            || self.has_been_served()?
            || Mark::read(&self.path)?.shows_use()
        {
            return Err(StorageError::damaged(self.path.join("snapshot-…"), "it is missing"));
        }
        Ok(())
    }

    /// Call it before the first snapshot is put in place. A snapshot is then never without a watermark, wherever a
    /// kill comes, so a missing watermark is always damage.
    pub fn begin_format(&self) -> Result<(), StorageError> {
        // An interrupted migration may have left one.
        let unused = SNAPSHOT.list(&self.path)?;
        files::remove(&Vec::from_iter(unused.iter().map(|id| SNAPSHOT.path(&self.path, *id))));
        Watermark::create(&self.path, 0, 0).map_err(|error| not_writable(&self.path, error))
    }

    /// Call it once a snapshot and a watermark are on disk. It is the moment when a migration takes effect.
    pub fn complete_format(&self) -> Result<(), StorageError> {
        if self.format()? != Some(VERSION) {
            sync_ancestors(&self.path);
            files::replace(&self.path, "format", &format!("{VERSION}\n"))
                .map_err(|error| not_writable(&self.path, error))?;
        }
        Ok(())
    }

    /// Call it once a watermark has taken its place.
    pub fn remove_format_2_head(&self) {
        files::remove(&[self.path.join(FORMAT_2_HEAD)]);
    }
}

fn not_writable(directory: &Path, error: io::Error) -> StorageError {
    StorageError::io(directory, format!("{error}; --storage needs a writable directory"))
}

/// `None` if the directory names none yet.
fn format_of(directory: &Path) -> Result<Option<u32>, StorageError> {
    let path = directory.join("format");
    match fs::read_to_string(&path).map(|text| text.trim().parse::<u32>()) {
        Ok(Ok(found @ 1..=VERSION)) => Ok(Some(found)),
        Ok(Ok(found)) if found > VERSION => {
            Err(StorageError::Newer { path: directory.to_owned(), found, known: VERSION })
        }
        Ok(_) => Err(StorageError::damaged(path, "it holds no format version")),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(StorageError::io(path, error)),
    }
}

/// Keys are often card numbers or addresses, so other users of the machine get no access.
fn create_private(directory: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(directory)
}

/// Any of them may have been created with the directory. One that is not readable is left to the system.
fn sync_ancestors(directory: &Path) {
    for ancestor in directory.canonicalize().unwrap_or_default().ancestors().skip(1) {
        let _ = files::sync_directory(ancestor);
    }
}
