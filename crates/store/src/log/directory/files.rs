//! The names of a directory's numbered files, and what all its files need.

use crate::StorageError;
use itertools::Itertools;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// A log file is numbered by its first entry.
pub(super) const SEGMENT: Numbered = Numbered("log-");

/// A snapshot is numbered by the last entry that it covers.
pub(super) const SNAPSHOT: Numbered = Numbered("snapshot-");

pub(super) struct Numbered(&'static str);

impl Numbered {
    pub fn path(&self, directory: &Path, number: u64) -> PathBuf {
        directory.join(format!("{}{number:020}", self.0))
    }

    /// The numbers of the files that there are, in order.
    pub fn list(&self, directory: &Path) -> Result<Vec<u64>, StorageError> {
        let names = fs::read_dir(directory).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let names = names.map_err(|error| StorageError::io(directory, error))?;
        let number = |entry: &fs::DirEntry| {
            let name = entry.file_name();
            name.to_str()?.strip_prefix(self.0).filter(|digits| digits.len() == 20)?.parse().ok()
        };
        Ok(names.iter().filter_map(number).sorted_unstable().collect())
    }
}

/// A file that was in place, and can tell whether it still is. A file can be removed while it is open, and
/// writes to it then succeed and are lost.
pub(crate) struct Watched {
    pub path: PathBuf,
    inode: Option<u64>,
}

impl Watched {
    pub fn new(path: PathBuf) -> Self {
        Self { inode: inode(&path), path }
    }

    pub fn ensure_in_place(&self) -> Result<(), String> {
        let moved = || about(&self.path, "it was removed or replaced while in use");
        (inode(&self.path) == self.inode).then_some(()).ok_or_else(moved)
    }
}

#[cfg(unix)]
fn inode(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|file| std::os::unix::fs::MetadataExt::ino(&file))
}

/// The standard library gives no identity here, so only a removal shows.
#[cfg(not(unix))]
fn inode(path: &Path) -> Option<u64> {
    path.exists().then_some(0)
}

/// A new or renamed file survives a power cut only if its directory's entry for it does. Windows does not
/// open a directory as a file.
pub(crate) fn sync_directory(directory: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(directory)?.sync_all() } else { Ok(()) }
}

/// Writes a small file by renaming, so that a crash leaves either the old content or the new.
pub(super) fn replace(directory: &Path, name: &str, content: &str) -> io::Result<()> {
    let draft = directory.join(format!("{name}.new"));
    let mut file = File::create(&draft)?;
    file.write_all(content.as_bytes())?;
    file.sync_all()?;
    drop(file);
    fs::rename(draft, directory.join(name))?;
    sync_directory(directory)
}

/// A file that cannot be removed merely takes space.
pub(crate) fn remove(paths: &[PathBuf]) {
    for path in paths {
        if let Err(error) = fs::remove_file(path)
            && error.kind() != ErrorKind::NotFound
        {
            tracing::warn!("could not delete {}", about(path, error));
        }
    }
}

pub(super) fn about(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("{}: {cause}", path.display())
}
