//! One file of the log: entries as frames, one after another, and then perhaps zeros.
//!
//! Syncing a file that has grown also writes its length and its new blocks' places, which doubles the wait. So where
//! answers wait for the sync, the file grows in large steps, and most entries only overwrite zeros.

use super::files::Watched;
use crate::frame::{self, Frame};
use crate::log::{Entry, Position, Stamp};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const GROWTH_BYTES: usize = 256 * 1024;

pub(super) fn encode(number: u64, Stamp { time, wall }: Stamp, commands: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    frame::append(number, &[&time.to_le_bytes(), &wall.to_le_bytes(), commands], &mut bytes);
    bytes
}

/// The file that is appended to.
pub(super) struct SegmentWriter {
    pub file: Arc<File>,
    pub place: Watched,
    /// The bytes of the committed entries.
    length: u64,
    /// The bytes after those, of a write that is not committed. They may be only partly there.
    pending: Option<u64>,
    /// Where the zeros end.
    zeroed: u64,
}

impl SegmentWriter {
    /// A file of that name holds no committed entry, so it is emptied.
    pub fn create(path: PathBuf) -> io::Result<Self> {
        // Not in append mode, in which Windows cannot truncate a file.
        let file = Arc::new(File::create(&path)?);
        Ok(Self { file, place: Watched::new(path), length: 0, pending: None, zeroed: 0 })
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.roll_back()?;
        self.pending = Some(bytes.len() as u64);
        (&*self.file).write_all(bytes)
    }

    /// Adds zeros, if the last write has used them up. A disk without space for those still takes entries.
    pub fn grow(&mut self) -> io::Result<()> {
        let (mut file, end) = (&*self.file, self.length + self.pending.unwrap_or(0));
        if end > self.zeroed {
            self.zeroed = end + GROWTH_BYTES as u64;
            file.write_all(&vec![0; GROWTH_BYTES]).or_else(|_| file.set_len(end))?;
            file.seek(SeekFrom::Start(end))?;
        }
        Ok(())
    }

    pub fn commit(&mut self) {
        self.length += self.pending.take().unwrap_or(0);
    }

    /// Removes what was written and not committed. If that fails, the next write tries again.
    pub fn roll_back(&mut self) -> io::Result<()> {
        if self.pending.is_some() {
            self.file.set_len(self.length)?;
            (&*self.file).seek(SeekFrom::Start(self.length))?;
            (self.pending, self.zeroed) = (None, 0);
        }
        Ok(())
    }
}

pub(crate) struct SegmentReader {
    file: BufReader<File>,
    /// The number of the entry that comes next.
    pub next: u64,
    /// The bytes of the whole entries so far.
    pub offset: u64,
    buffer: Vec<u8>,
}

pub(crate) enum Next {
    Entry(Entry),
    End(Rest),
}

/// What follows the last entry of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rest {
    Nothing,
    /// The beginning of one entry.
    CutOff,
    Damaged,
}

impl SegmentReader {
    pub fn open(path: &Path, first: u64) -> io::Result<Self> {
        let file = BufReader::with_capacity(256 * 1024, File::open(path)?);
        Ok(Self { file, next: first, offset: 0, buffer: Vec::new() })
    }

    pub fn read(&mut self) -> io::Result<Next> {
        self.buffer.clear();
        let payload = loop {
            match frame::read(self.next, &self.buffer) {
                Frame::Whole(payload) => break payload,
                Frame::Damaged => return self.unless_ended(Rest::Damaged),
                Frame::Incomplete(needed) => {
                    let missing = needed - self.buffer.len();
                    if (&mut self.file).take(missing as u64).read_to_end(&mut self.buffer)?
                        < missing
                    {
                        return self.unless_ended(Rest::CutOff);
                    }
                }
            }
        };
        let stamp = payload
            .split_first_chunk()
            .and_then(|(time, rest)| Some((time, rest.split_first_chunk()?)));
        let Some((time, (wall, commands))) = stamp else { return Ok(Next::End(Rest::Damaged)) };
        let entry = Entry {
            position: Position { number: self.next, token: 0 },
            stamp: Stamp { time: i64::from_le_bytes(*time), wall: i64::from_le_bytes(*wall) },
            commands: commands.to_vec(),
        };
        (self.next, self.offset) = (self.next + 1, self.offset + self.buffer.len() as u64);
        Ok(Next::Entry(entry))
    }

    /// What is no entry is the end, if only zeros are left.
    fn unless_ended(&mut self, fault: Rest) -> io::Result<Next> {
        let mut rest = self.buffer.as_slice().chain(&mut self.file).bytes();
        let stray = rest.find(|byte| !matches!(byte, Ok(0))).transpose()?;
        Ok(Next::End(stray.map_or(Rest::Nothing, |_| fault)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zeros_end_a_file_only_if_nothing_follows_them() {
        let (file, entry) =
            (tempfile::NamedTempFile::new().unwrap(), encode(1, Stamp { time: 1, wall: 1 }, b"x"));
        for (zeros, rest) in [(0, &[][..]), (3, &[]), (500, &[]), (500, &[1])] {
            std::fs::write(&file, [&entry, &vec![0; zeros], rest].concat()).unwrap();
            let mut reader = SegmentReader::open(file.path(), 1).unwrap();
            assert!(matches!(reader.read().unwrap(), Next::Entry(_)));
            assert_eq!(matches!(reader.read().unwrap(), Next::End(Rest::Nothing)), rest.is_empty());
        }
    }
}
