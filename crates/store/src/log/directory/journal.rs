//! The entries of a directory, in files that each begin after a snapshot. Every call may block.

use super::claim::Claim;
use super::files::{self, SEGMENT, about};
use super::recovery::Scan;
use super::segment::{self, Next, SegmentReader, SegmentWriter};
use super::watermark::Watermark;
use crate::StorageError;
use crate::format::VERSION;
use crate::log::{Entry, Stamp};
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

const PAGE_BYTES: usize = 1 << 20;

pub(super) struct Journal {
    directory: PathBuf,
    fsync: bool,
    watermark: Watermark,
    /// The number of the first entry of each file.
    segments: Vec<u64>,
    last: u64,
    /// The last entry known to be on disk.
    synced: u64,
    /// The file that is appended to. The next append begins one if there is none.
    open: Option<SegmentWriter>,
    unsynced: Unsynced,
    /// Set if entries may be gone: the last of those, and why. No more is appended until a snapshot covers them.
    loss: Option<(u64, String)>,
    /// The last append or probe failed.
    is_failing: bool,
    reader: Option<SegmentReader>,
}

/// What a sync has to put on disk.
#[derive(Default)]
pub(super) struct Unsynced {
    files: Vec<Arc<File>>,
    /// Set if it has a new file.
    directory: Option<PathBuf>,
    through: u64,
}

impl Unsynced {
    fn add(&mut self, file: &Arc<File>) {
        if !self.files.iter().any(|known| Arc::ptr_eq(known, file)) {
            self.files.push(file.clone());
        }
    }

    /// Gives the last entry that is now on disk.
    pub fn sync(self) -> io::Result<u64> {
        self.files.iter().try_for_each(|file| file.sync_data())?;
        self.directory.iter().try_for_each(|directory| files::sync_directory(directory))?;
        Ok(self.through)
    }
}

impl Journal {
    /// Drops whatever follows the entries that `scan` found, and puts those on disk.
    pub fn open(claim: &Claim, scan: Scan, fsync: bool) -> Result<Self, StorageError> {
        let (directory, Scan { mut segments, last, whole_lengths, .. }) = (&claim.path, scan);
        let failed = |error| StorageError::io(directory, error);
        let beyond = segments.split_off(segments.partition_point(|first| *first <= last));
        files::remove(&Vec::from_iter(beyond.iter().map(|first| SEGMENT.path(directory, *first))));
        // A killed process may have left them unsynced.
        for (path, length) in whole_lengths {
            let file = File::options().write(true).open(&path);
            let synced = file.and_then(|file| file.set_len(length).and_then(|()| file.sync_data()));
            synced.map_err(|error| StorageError::io(path, error))?;
        }
        files::sync_directory(directory).map_err(failed)?;
        if claim.format()? != Some(VERSION) {
            Watermark::create(directory, last, last).map_err(failed)?;
        }
        let journal = Self {
            directory: directory.clone(),
            fsync,
            watermark: Watermark::open(directory).map_err(failed)?,
            segments,
            last,
            synced: last,
            open: None,
            unsynced: Unsynced { through: last, ..Unsynced::default() },
            loss: None,
            is_failing: false,
            reader: None,
        };
        // On a full disk the probe that follows says so.
        let _ = journal.note_watermark();
        Ok(journal)
    }

    pub fn last(&self) -> u64 {
        self.last
    }

    /// Some of the entries after this one, which must not be the last.
    pub fn read(&mut self, after: u64) -> Result<Vec<Entry>, StorageError> {
        let first =
            self.segments.iter().copied().rfind(|first| *first <= after + 1).unwrap_or(after + 1);
        let path = SEGMENT.path(&self.directory, first);
        let failed = |error| StorageError::io(&path, error);
        let mut reader =
            match self.reader.take().filter(|reader| reader.next == after + 1 && first <= after) {
                Some(reader) => reader,
                None => SegmentReader::open(&path, first).map_err(failed)?,
            };
        let (mut entries, mut bytes) = (Vec::new(), 0);
        while bytes < PAGE_BYTES
            && reader.next <= self.last
            && let Next::Entry(entry) = reader.read().map_err(failed)?
        {
            if entry.position.number > after {
                bytes += entry.commands.len() + size_of::<Entry>();
                entries.push(entry);
            }
        }
        if entries.is_empty() {
            return Err(StorageError::damaged(path, format!("write {} is unreadable", after + 1)));
        }
        self.reader = (bytes >= PAGE_BYTES).then_some(reader);
        Ok(entries)
    }

    /// Gives the entry's number. After an error the log is as it was.
    pub fn append(&mut self, stamp: Stamp, commands: &[u8]) -> Result<u64, String> {
        let number = self.last + 1;
        let synced = if self.fsync { number } else { self.synced };
        let written = self.write(&segment::encode(number, stamp, commands));
        if let Err(cause) = written.and_then(|()| self.raise_watermark(number, synced)) {
            self.take_back();
            self.is_failing = true;
            return Err(cause);
        }
        self.open.iter_mut().for_each(SegmentWriter::commit);
        (self.last, self.synced, self.unsynced.through) = (number, synced, number);
        self.is_failing = false;
        Ok(number)
    }

    /// Succeeds if an entry of `bytes` could be appended.
    pub fn probe(&mut self, bytes: usize) -> Result<(), String> {
        // Zeros are no entry, so a kill just now leaves nothing that a restart would apply.
        let written = self.write(&vec![0; bytes + 64]).and_then(|()| self.note_watermark());
        self.take_back();
        self.is_failing = written.is_err();
        written
    }

    pub fn is_failing(&self) -> bool {
        self.is_failing
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), String> {
        if let Some((_, cause)) = &self.loss {
            return Err(cause.clone());
        }
        let open = match self.open.take() {
            Some(open) => open,
            None => self.begin_segment()?,
        };
        let open = self.open.insert(open);
        open.write(bytes).map_err(|error| about(&open.place.path, error))?;
        let synced = if self.fsync {
            open.grow().and_then(|()| open.file.sync_data())
        } else {
            self.unsynced.add(&open.file);
            Ok(())
        };
        let synced = synced.map_err(|error| about(&open.place.path, error));
        synced.and_then(|()| open.place.ensure_in_place()).or_else(|cause| self.note_loss(cause))
    }

    /// Removes what the last write left.
    fn take_back(&mut self) {
        // The next write does both again, and then reports the error.
        let _ = self.note_watermark();
        let _ = self.open.as_mut().map(SegmentWriter::roll_back);
    }

    fn begin_segment(&mut self) -> Result<SegmentWriter, String> {
        let first = self.last + 1;
        let path = SEGMENT.path(&self.directory, first);
        let segment = SegmentWriter::create(path.clone()).map_err(|error| about(&path, error))?;
        self.segments.extend((self.segments.last() != Some(&first)).then_some(first));
        if self.fsync {
            files::sync_directory(&self.directory)
                .or_else(|error| self.note_loss(about(&self.directory, error)))?;
        } else {
            self.unsynced.directory = Some(self.directory.clone());
        }
        Ok(segment)
    }

    /// Has the next entry begin a file, so that all before it can be deleted as whole files.
    pub fn end_segment(&mut self) -> Result<(), String> {
        if let Some(open) = self.open.as_mut().filter(|_| self.loss.is_none()) {
            open.roll_back().map_err(|error| about(&open.place.path, error))?;
        }
        self.open = None;
        Ok(())
    }

    /// A second sync for every entry would double the wait, so the watermark follows in the background. It is synced
    /// with a file's first entry, so that the loss of a whole file shows even after a power cut.
    fn raise_watermark(&self, written: u64, synced: u64) -> Result<(), String> {
        let is_due = self.fsync && self.segments.last() == Some(&written);
        let noted = self.watermark.note(written, synced);
        noted
            .and_then(|()| if is_due { self.watermark.file.sync_data() } else { Ok(()) })
            .map_err(|error| about(&self.watermark.place.path, error))
    }

    fn note_watermark(&self) -> Result<(), String> {
        let noted = self.watermark.note(self.last, self.synced);
        noted.map_err(|error| about(&self.watermark.place.path, error))
    }

    /// The watermark's file, for the caller to sync outside the lock.
    pub fn watermark_file(&self) -> Arc<File> {
        self.watermark.file.clone()
    }

    /// Writes the watermark anew if it was removed or replaced, or the next start would be refused.
    pub fn repair_watermark(&mut self) -> io::Result<()> {
        if self.watermark.place.ensure_in_place().is_err() {
            Watermark::create(&self.directory, self.last, self.synced)?;
            self.watermark = Watermark::open(&self.directory)?;
        }
        Ok(())
    }

    /// `None` if all is on disk.
    pub fn take_unsynced(&mut self) -> Option<Unsynced> {
        let is_watermark_behind = self.unsynced.through > 0;
        is_watermark_behind.then(|| {
            self.unsynced.add(&self.watermark.file);
            std::mem::take(&mut self.unsynced)
        })
    }

    /// A failed sync may have lost what it was to write, and a later one would not say so.
    pub fn note_synced(&mut self, synced: io::Result<u64>) -> Result<(), String> {
        let through = synced.or_else(|error| self.note_loss(about(&self.directory, error)))?;
        if through > self.synced {
            self.synced = through;
            // The next sync takes this note along.
            self.unsynced.through = self.last;
        }
        self.note_watermark()
    }

    pub fn note_loss<T>(&mut self, cause: String) -> Result<T, String> {
        self.loss = Some((self.last, cause.clone()));
        Err(cause)
    }

    pub fn has_loss(&self) -> bool {
        self.loss.is_some()
    }

    /// A snapshot with this number is on disk.
    pub fn note_snapshot(&mut self, number: u64) {
        if self.loss.take_if(|(last, _)| *last <= number).is_some() {
            self.open = None;
        }
        (self.last, self.synced) = (self.last.max(number), self.synced.max(number));
        self.unsynced.through = self.last;
        // The next sync does it again, and then reports the error.
        let _ = self.note_watermark();
    }

    /// Forgets the files up to a snapshot's number, and gives them.
    pub fn drop_through(&mut self, number: u64) -> Vec<PathBuf> {
        let obsolete =
            self.segments.drain(..self.segments.partition_point(|first| *first <= number));
        obsolete.map(|first| SEGMENT.path(&self.directory, first)).collect()
    }
}
