//! The snapshot files of a directory.

use super::Directory;
use super::files::{self, SEGMENT, SNAPSHOT, Watched, about};
use super::watermark::Watermark;
use crate::StorageError;
use crate::blocking::blocking;
use crate::log::{Contents, Draft, LogError, Position, Purpose, Snapshot};
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use window::Millis;

const CHUNK_BYTES: u64 = 256 * 1024;
const DRAFT: &str = "snapshot.new";

/// A log that has filled the disk can only be deleted behind a snapshot. So this file holds the space for a small one,
/// which is enough once all has expired.
pub(super) const RESERVE: &str = "reserve";
const RESERVE_BYTES: usize = 32 * 1024;

pub(super) struct Snapshots {
    directory: PathBuf,
    oldest: Snapshot,
    pub newest: Snapshot,
    newest_file: Watched,
}

/// It is deleted if it is dropped unpublished.
pub(crate) struct DraftFile {
    directory: Arc<Directory>,
    purpose: Purpose,
    file: Arc<File>,
    bytes: u64,
}

impl Snapshots {
    /// `None` if there is none.
    pub fn find(directory: &Path) -> Result<Option<Self>, StorageError> {
        let numbers = SNAPSHOT.list(directory)?;
        let Some(&newest) = numbers.last() else { return Ok(None) };
        let has_log = |number: &u64| SEGMENT.path(directory, number + 1).exists();
        let oldest = numbers.iter().copied().find(has_log).unwrap_or(newest);
        let described = |number| {
            let path = SNAPSHOT.path(directory, number);
            path.metadata()
                .map(|file| snapshot(number, file.len()))
                .map_err(|error| StorageError::io(path, error))
        };
        Ok(Some(Self {
            directory: directory.to_owned(),
            oldest: described(oldest)?,
            newest: described(newest)?,
            newest_file: Watched::new(SNAPSHOT.path(directory, newest)),
        }))
    }

    /// Deletes what a kill has left over.
    pub fn remove_unused(&self) -> Result<(), StorageError> {
        let mut unused = SNAPSHOT.list(&self.directory)?;
        unused.retain(|number| ![self.oldest.id, self.newest.id].contains(number));
        let unused = unused.into_iter().map(|number| SNAPSHOT.path(&self.directory, number));
        files::remove(&Vec::from_iter(unused.chain([self.directory.join(DRAFT)])));
        Ok(())
    }

    pub fn contents(&self) -> Contents {
        Contents::Snapshots { oldest: self.oldest, newest: self.newest }
    }

    pub fn ensure_in_place(&self) -> Result<(), String> {
        self.newest_file.ensure_in_place()
    }

    /// A snapshot at the position of the newest takes that one's file name, which is no loss.
    fn note_renamed(&mut self, id: u64) {
        if id == self.newest.id {
            self.newest_file = Watched::new(SNAPSHOT.path(&self.directory, id));
        }
    }

    /// Gives the file that this makes obsolete, if any.
    fn add(&mut self, newest: Snapshot) -> Option<PathBuf> {
        let previous = std::mem::replace(&mut self.newest, newest).id;
        self.newest_file = Watched::new(SNAPSHOT.path(&self.directory, newest.id));
        (![self.oldest.id, newest.id].contains(&previous))
            .then(|| SNAPSHOT.path(&self.directory, previous))
    }

    /// Forgets the oldest snapshot if it is before this number, and gives its file.
    pub fn drop_before(&mut self, number: u64) -> Option<PathBuf> {
        let is_obsolete = self.oldest.id < number.min(self.newest.id);
        is_obsolete.then(|| {
            SNAPSHOT.path(&self.directory, std::mem::replace(&mut self.oldest, self.newest).id)
        })
    }
}

fn snapshot(number: u64, bytes: u64) -> Snapshot {
    Snapshot { id: number, position: Position { number, token: 0 }, bytes }
}

pub(super) fn read_chunk(
    directory: &Path,
    snapshot: Snapshot,
    chunk: u64,
) -> Result<Option<Vec<u8>>, StorageError> {
    let (path, mut bytes) =
        (SNAPSHOT.path(directory, snapshot.id), Vec::with_capacity(CHUNK_BYTES as usize));
    let read = File::open(&path).and_then(|mut file| {
        file.seek(SeekFrom::Start(chunk * CHUNK_BYTES))?;
        file.take(CHUNK_BYTES).read_to_end(&mut bytes)
    });
    Ok((read.map_err(|error| StorageError::io(path, error))? > 0).then_some(bytes))
}

pub(super) fn set_space_aside(directory: &Path) -> Result<(), String> {
    let path = directory.join(RESERVE);
    if path.metadata().is_ok_and(|file| file.len() == RESERVE_BYTES as u64) {
        return Ok(());
    }
    // Random, so that a file system that compresses cannot store it in less.
    let filler: Vec<u8> = std::iter::repeat_with(|| fastrand::u8(..)).take(RESERVE_BYTES).collect();
    fs::write(&path, filler).map_err(|error| {
        // A part of it would take the last space that a snapshot could have.
        let _ = fs::remove_file(&path);
        about(&path, error)
    })
}

impl DraftFile {
    pub(super) fn create(directory: Arc<Directory>, purpose: Purpose) -> Result<Self, LogError> {
        // A directory that has taken this one's place belongs to somebody else.
        let in_place = directory.claim.lock.ensure_in_place();
        in_place.map_err(|cause| LogError::Rejected(format!("{cause}: restart the service")))?;
        let path = directory.path().join(DRAFT);
        let mut stored = directory.stored.lock();
        if stored.as_ref().is_some_and(|stored| stored.journal.is_failing()) {
            files::remove(&[directory.path().join(RESERVE)]);
        }
        let file = File::create(&path).map_err(|error| LogError::Rejected(about(&path, error)))?;
        stored
            .iter_mut()
            .try_for_each(|stored| stored.journal.end_segment())
            .map_err(LogError::Rejected)?;
        drop(stored);
        Ok(Self { directory, purpose, file: Arc::new(file), bytes: 0 })
    }

    fn rejected(&self, error: std::io::Error) -> LogError {
        LogError::Rejected(about(&self.directory.path().join(DRAFT), error))
    }

    /// Under the lock, so that no append finds the newest snapshot replaced and takes that for damage.
    fn rename(&self, id: u64) -> std::io::Result<()> {
        let path = SNAPSHOT.path(self.directory.path(), id);
        // Freeing a large file is slow. While it is open, that waits until the lock has been released. Not every file system
        // of Windows lets an open file be replaced.
        let _replaced = cfg!(unix).then(|| File::open(&path));
        let mut stored = self.directory.stored.lock();
        fs::rename(self.directory.path().join(DRAFT), path)?;
        stored.iter_mut().for_each(|stored| stored.snapshots.note_renamed(id));
        Ok(())
    }

    fn put_in_place(self, position: Position) -> Result<Snapshot, LogError> {
        let (directory, is_replacement) = (&self.directory, self.purpose == Purpose::Replacement);
        let published = snapshot(position.number + u64::from(is_replacement), self.bytes);
        // A snapshot that is ahead of the watermark on disk would be taken for one of another directory.
        match directory.with(|stored| stored.journal.watermark_file()).ok() {
            Some(watermark) => watermark.sync_data().map_err(|error| self.rejected(error))?,
            None => directory.claim.begin_format()?,
        }
        self.file
            .sync_all()
            .and_then(|()| self.rename(published.id))
            .map_err(|error| self.rejected(error))?;
        let synced = files::sync_directory(directory.path());
        if is_replacement {
            // A restart would find it, so the log that it replaces must not go on.
            synced.map_err(|error| StorageError::io(directory.path(), error))?;
        } else {
            synced.map_err(|error| self.rejected(error))?;
        }
        let mut guard = directory.stored.lock();
        let Some(stored) = guard.as_mut() else {
            directory.claim.complete_format()?;
            Watermark::create(directory.path(), published.id, published.id)
                .map_err(|error| StorageError::io(directory.path(), error))?;
            return Ok(published);
        };
        stored.journal.note_snapshot(published.id);
        let mut obsolete = Vec::from_iter(stored.snapshots.add(published));
        if is_replacement {
            obsolete.extend(stored.trim(published.id));
        }
        drop(guard);
        directory.pacing().remove(&obsolete);
        Ok(published)
    }
}

impl Draft for DraftFile {
    async fn add(&mut self, chunk: Vec<u8>) -> Result<(), LogError> {
        let (file, length, pacing) = (self.file.clone(), self.bytes, self.directory.pacing());
        self.bytes += chunk.len() as u64;
        blocking(move || Ok::<_, LogError>(pacing.append(&file, length, &chunk)))
            .await?
            .map_err(|error| self.rejected(error))
    }

    async fn publish(self, position: Position, _: Millis) -> Result<Snapshot, LogError> {
        blocking(move || self.put_in_place(position)).await
    }
}

impl Drop for DraftFile {
    fn drop(&mut self) {
        files::remove(&[self.directory.path().join(DRAFT)]);
    }
}

#[cfg(test)]
mod tests {
    use super::super::DirectoryLog;
    use super::*;
    use crate::log::{Log, Stamp};

    async fn with_first_snapshot(path: &Path) -> (DirectoryLog, Snapshot) {
        let mut log = DirectoryLog::claim(path, false).unwrap();
        let draft = log.draft(Purpose::Replacement).await.unwrap().unwrap();
        (log, draft.publish(Position::default(), 0).await.unwrap())
    }

    #[tokio::test]
    async fn a_directory_closes_right_after_its_first_snapshot() {
        let directory = tempfile::tempdir().unwrap();
        with_first_snapshot(directory.path()).await.0.close().await.unwrap();
    }

    #[tokio::test]
    async fn an_append_is_taken_while_a_snapshot_replaces_one_of_the_same_position() {
        let directory = tempfile::tempdir().unwrap();
        let (mut log, first) = with_first_snapshot(directory.path()).await;
        log.contents().await.unwrap();
        let draft = log.draft(Purpose::Checkpoint).await.unwrap().unwrap();
        draft.rename(first.id).unwrap();
        let appended = log.directory.append(Stamp { time: 0, wall: 0 }, b"commands");
        assert_eq!(appended.unwrap(), Ok(first.id + 1));
    }
}
