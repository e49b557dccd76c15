//! Takes a directory for this process alone, if its format is one that this release reads.

use crate::StorageError;
use crate::format::VERSION;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// The lock lasts as long as the returned file, and ends with the process however that ends.
pub(super) fn claim(directory: &Path) -> Result<File, StorageError> {
    let failed = |error: io::Error| {
        StorageError::io(directory, format!("{error}; --storage needs a writable directory"))
    };
    // First, so that a newer release's directory stays untouched.
    let is_new = !has_known_format(directory)?;
    create_private(directory).map_err(failed)?;
    let lock =
        File::options().create(true).append(true).open(directory.join("lock")).map_err(failed)?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => StorageError::InUse(directory.to_owned()),
        TryLockError::Error(error) => failed(error),
    })?;
    if is_new {
        write_format(directory).map_err(failed)?;
    }
    Ok(lock)
}

fn has_known_format(directory: &Path) -> Result<bool, StorageError> {
    let path = directory.join("format");
    match fs::read_to_string(&path).map(|text| text.trim().parse::<u32>()) {
        Ok(Ok(VERSION)) => Ok(true),
        Ok(Ok(found)) if found > VERSION => {
            Err(StorageError::Newer { path: directory.to_owned(), found, known: VERSION })
        }
        Ok(_) => Err(StorageError::damaged(path, "it holds no format version")),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(false)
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

/// By renaming, so that a crash cannot leave it empty.
fn write_format(directory: &Path) -> io::Result<()> {
    let draft = directory.join("format.new");
    let mut file = File::create(&draft)?;
    writeln!(file, "{VERSION}")?;
    file.sync_all()?;
    fs::rename(draft, directory.join("format"))?;
    // A new directory survives a power cut only if its parent's entry for it does.
    #[cfg(unix)]
    for folder in [directory.to_owned(), directory.join("..")].iter().flat_map(File::open) {
        folder.sync_all()?;
    }
    Ok(())
}
