//! Writes and deletes large files in steps.
//!
//! The log's sync waits for whatever else the disk is doing. A snapshot that went to disk all at once, or a file
//! whose blocks were all freed at once, would hold up every answer for that long. So each step is synced before the
//! next begins, and the log waits for one step at most.

use super::files;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{iter, thread};

const WRITE_STEP: u64 = 1 << 20;
const DELETE_STEP: u64 = 2 << 20;
/// A writer gets about one step into the page cache in this time.
const SYNC_PAUSE: Duration = Duration::from_millis(1);

#[derive(Clone, Copy)]
pub(crate) enum Pacing {
    InSteps,
    /// No answer waits for the disk.
    AtOnce,
}

impl Pacing {
    pub fn of(fsync: bool) -> Self {
        if fsync { Self::InSteps } else { Self::AtOnce }
    }

    /// For a writer that cannot be asked to take steps: syncs its files again and again, while it works. Some systems
    /// report a failure only once, so the writer may not hear of one that this gives.
    pub fn beside<T>(self, files: &[File], work: impl FnOnce() -> T) -> io::Result<T> {
        let ((working, ended), mut synced) = (mpsc::channel::<()>(), Ok(()));
        let keep_syncing = || {
            let pauses = iter::repeat_with(move || ended.recv_timeout(SYNC_PAUSE));
            let mut pauses = pauses.take_while(|pause| *pause == Err(RecvTimeoutError::Timeout));
            synced = pauses.try_for_each(|_| files.iter().try_for_each(File::sync_data));
        };
        let outcome = thread::scope(|scope| {
            let _working = working;
            if matches!(self, Self::InSteps) {
                // Without a thread, the files go to disk at once.
                drop(thread::Builder::new().spawn_scoped(scope, keep_syncing));
            }
            work()
        });
        synced.map(|()| outcome)
    }

    /// Adds to a file that has `length` bytes.
    pub fn append(self, mut file: &File, length: u64, bytes: &[u8]) -> io::Result<()> {
        file.write_all(bytes)?;
        let ends_step = (length + bytes.len() as u64) / WRITE_STEP > length / WRITE_STEP;
        if matches!(self, Self::InSteps) && ends_step { file.sync_data() } else { Ok(()) }
    }

    /// A name goes first, so that a kill leaves no shortened file behind.
    pub fn remove(self, paths: &[PathBuf]) {
        let is_paced = cfg!(unix) && matches!(self, Self::InSteps);
        for path in paths {
            let open = is_paced.then(|| File::options().write(true).open(path));
            files::remove(std::slice::from_ref(path));
            // After an error, closing the file frees the rest.
            let _ = open.map(|file| shrink(&file?));
        }
    }
}

/// Leaves a file alone that still has a name, such as a hard link in somebody's copy of the directory.
fn shrink(file: &File) -> io::Result<()> {
    let metadata = file.metadata()?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(&metadata) > 0 {
        return Ok(());
    }
    (1..metadata.len().div_ceil(DELETE_STEP)).rev().try_for_each(|steps| {
        file.set_len(steps * DELETE_STEP)?;
        file.sync_data()
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn a_file_is_shrunk_only_once_its_last_name_is_gone() {
        let directory = tempfile::tempdir().unwrap();
        let [own, link] = ["own", "link"].map(|name| directory.path().join(name));
        let file = File::create(&own).unwrap();
        file.set_len(3 * DELETE_STEP).unwrap();
        fs::hard_link(&own, &link).unwrap();
        for (path, steps_left) in [(own, 3), (link, 1)] {
            Pacing::InSteps.remove(std::slice::from_ref(&path));
            assert!(!path.exists());
            assert_eq!(file.metadata().unwrap().len(), steps_left * DELETE_STEP);
        }
    }
}
