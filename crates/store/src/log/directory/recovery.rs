//! Finds how far a directory's log can be read, and whether that is as far as it must. Nothing here writes.
//!
//! A kill leaves a torn last entry, which nobody was answered for. Damage or a deleted file can look the same, and
//! loses answered writes. Only the watermark, which is kept apart from the log, tells the two apart.

use super::claim::Claim;
use super::files::{SEGMENT, SNAPSHOT};
use super::head::{self, FORMAT_2_HEAD};
use super::segment::{Next, Rest, SegmentReader};
use super::watermark::{Mark, WATERMARK};
use crate::StorageError;
use crate::format::VERSION;
use std::path::{Path, PathBuf};

/// The readable entries after a snapshot.
pub(super) struct Scan {
    /// The number of the first entry of each file, whether it can be read or not.
    pub segments: Vec<u64>,
    pub last: u64,
    /// The files with entries, and the bytes that those take.
    pub whole_lengths: Vec<(PathBuf, u64)>,
    /// The file in which the entry after the last would be.
    file: PathBuf,
    /// What follows the last entry.
    rest: Rest,
}

/// What became of the end of the log.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Whole,
    /// This many entries are missing, and a kill or a power cut explains it.
    Torn(u64),
    /// This many are missing, and nothing excuses it.
    Lost(u64),
    /// An older format has left no note to compare with.
    Unknown,
}

/// Refuses a log that may lack an answered write after the snapshot with this number.
pub(super) fn verify(claim: &Claim, snapshot: u64) -> Result<Scan, StorageError> {
    let directory = &claim.path;
    let (scan, mark) = (Scan::of(directory, snapshot)?, Mark::read(directory)?);
    let is_current = claim.format()? == Some(VERSION);
    let old_head = Some(directory.join(FORMAT_2_HEAD)).filter(|head| !is_current && head.exists());
    let refuse = |path: PathBuf, how: &str| Err(lost(directory, path, how.into()));
    let ending = match (mark, old_head) {
        (Mark::Accept, _) => {
            let (directory, entries) = (directory.display(), scan.last - snapshot);
            tracing::warn!(
                "{directory}: as {WATERMARK} says, going on from snapshot {snapshot} and {entries} write(s) after it. \
                 Any later ones are lost"
            );
            return Ok(scan);
        }
        (_, Some(path)) => {
            head::ending(&path, scan.last).map_err(|error| StorageError::io(path, error))?
        }
        // A snapshot that replaces the log takes the next number, so it can be one ahead.
        (Mark::At { written, .. }, None) if snapshot.saturating_sub(written) > 1 => {
            let how = format!(
                "it ends at write {written}, before {}, so one of the two is from another time or directory",
                SNAPSHOT.path(directory, snapshot).display()
            );
            return refuse(directory.join(WATERMARK), &how);
        }
        (Mark::At { written, required }, None) => scan.ending(written, required),
        (Mark::Missing, None) if claim.format()? == Some(2) => {
            if claim.has_been_served()? {
                return refuse(directory.join(FORMAT_2_HEAD), MISSING_MARK);
            }
            // Format 2 left nothing but the snapshot after a restore.
            Ending::Whole
        }
        (Mark::Missing, None) => return refuse(directory.join(WATERMARK), MISSING_MARK),
        (Mark::Unreadable, None) => return refuse(directory.join(WATERMARK), UNREADABLE_MARK),
    };
    match ending {
        Ending::Lost(count) if !scan.file.exists() => {
            let how =
                format!("it is missing, or a later snapshot is, and with it {count} write(s)");
            refuse(scan.file, &how)
        }
        Ending::Lost(count) => {
            refuse(scan.file, &format!("the last {count} write(s) are missing or unreadable"))
        }
        Ending::Unknown if scan.rest == Rest::Damaged => {
            refuse(scan.file, &format!("write {} is unreadable", scan.last + 1))
        }
        Ending::Torn(count) => {
            tracing::warn!("{}: dropped {count} torn write(s) at its end", scan.file.display());
            Ok(scan)
        }
        Ending::Whole | Ending::Unknown => Ok(scan),
    }
}

const MISSING_MARK: &str = "it is missing, so nothing shows that the log is whole";
const UNREADABLE_MARK: &str = "it is unreadable, so nothing shows that the log is whole";

fn lost(directory: &Path, path: PathBuf, how: String) -> StorageError {
    StorageError::Incomplete { path, how, watermark: directory.join(WATERMARK) }
}

impl Scan {
    fn of(directory: &Path, snapshot: u64) -> Result<Self, StorageError> {
        let segments = SEGMENT.list(directory)?;
        let (mut last, mut file) = (snapshot, SEGMENT.path(directory, snapshot + 1));
        let (mut rest, mut whole_lengths) = (Rest::Nothing, Vec::new());
        for first in segments.iter().copied().filter(|first| *first > snapshot) {
            if first != last + 1 {
                if rest == Rest::Nothing {
                    file = SEGMENT.path(directory, last + 1);
                }
                rest = Rest::Damaged;
                break;
            }
            file = SEGMENT.path(directory, first);
            let failed = |error| StorageError::io(&file, error);
            let mut reader = SegmentReader::open(&file, first).map_err(failed)?;
            rest = loop {
                if let Next::End(rest) = reader.read().map_err(failed)? {
                    break rest;
                }
            };
            last = reader.next - 1;
            whole_lengths.extend((reader.offset > 0).then(|| (file.clone(), reader.offset)));
        }
        Ok(Self { segments, last, whole_lengths, file, rest })
    }

    /// Compares the log with what the watermark says of it.
    fn ending(&self, written: u64, required: u64) -> Ending {
        match written.saturating_sub(self.last) {
            missing if self.last < required => Ending::Lost(missing),
            0 if self.rest == Rest::Nothing => Ending::Whole,
            missing => Ending::Torn(missing.max(1)),
        }
    }
}
