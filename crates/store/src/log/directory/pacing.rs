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
use std::thread;
use std::time::Duration;

const WRITE_STEP: u64 = 1 << 20;
const DELETE_STEP: u64 = 2 << 20;
/// A writer gets about one step into the page cache in this time.
const SYNC_PAUSE: Duration = Duration::from_millis(3);
/// It then takes a quarter of a core that requests need too, which is about twice what the ledger needs at full load.
#[cfg(target_os = "linux")]
const WRITER_NICENESS: i32 = 5;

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

    /// For a writer that cannot be asked to take steps: runs it at a lower priority, and syncs its files again and again
    /// meanwhile. Some systems report a failure only once, so the writer may not hear of one that this gives.
    pub fn run<T: Send>(self, files: &[File], work: impl FnOnce() -> T + Send) -> io::Result<T> {
        let (working, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            // A thread of its own, since none may raise its priority again.
            let writer = thread::Builder::new().spawn_scoped(scope, move || {
                let _working = working;
                #[cfg(target_os = "linux")]
                let _ = rustix::process::nice(WRITER_NICENESS);
                work()
            })?;
            while matches!(self, Self::InSteps)
                && ended.recv_timeout(SYNC_PAUSE) == Err(RecvTimeoutError::Timeout)
            {
                files.iter().try_for_each(File::sync_data)?;
            }
            Ok(writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    /// Adds to a file that has `length` bytes.
    pub fn append(self, mut file: &File, mut length: u64, bytes: &[u8]) -> io::Result<()> {
        for piece in bytes.chunks(WRITE_STEP as usize) {
            file.write_all(piece)?;
            let steps_before = length / WRITE_STEP;
            length += piece.len() as u64;
            if matches!(self, Self::InSteps) && length / WRITE_STEP > steps_before {
                file.sync_data()?;
            }
        }
        Ok(())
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
