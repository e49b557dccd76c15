//! Records of any length, in the order of their arrival. The oldest leave first.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use window::UnreadableSnapshot;

/// A record that is larger gets a chunk of its own.
const CHUNK_BYTES: usize = 64 * 1024;

/// Where a record starts. It grows without end, as if nothing had ever been freed.
pub(crate) type Position = u64;

/// Each record lies behind its length.
#[derive(Clone, Default)]
pub(crate) struct Journal {
    chunks: VecDeque<Arc<Vec<u8>>>,
    /// That of the oldest record, or where the next will be.
    front: Position,
    len: usize,
}

/// Where the content lies of the record that starts at `offset`.
fn record_at(chunk: &[u8], offset: usize) -> Option<Range<usize>> {
    let (record, rest): (&[u8], _) = postcard::take_from_bytes(chunk.get(offset..)?).ok()?;
    let end = chunk.len() - rest.len();
    Some(end - record.len()..end)
}

/// The offset and the content of each record from `offset` on.
fn records_of(chunk: &[u8], mut offset: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    std::iter::from_fn(move || {
        let content = record_at(chunk, offset)?;
        Some((std::mem::replace(&mut offset, content.end), content))
    })
}

impl Journal {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn front(&self) -> Position {
        self.front
    }

    fn position(&self, chunk: usize, offset: usize) -> Position {
        (self.front / CHUNK_BYTES as u64 + chunk as u64) * CHUNK_BYTES as u64 + offset as u64
    }

    fn locate(&self, position: Position) -> Option<(usize, Range<usize>)> {
        let chunk =
            (position / CHUNK_BYTES as u64).checked_sub(self.front / CHUNK_BYTES as u64)? as usize;
        Some((chunk, record_at(self.chunks.get(chunk)?, position as usize % CHUNK_BYTES)?))
    }

    pub fn get(&self, position: Position) -> Option<&[u8]> {
        self.locate(position).map(|(chunk, content)| &self.chunks[chunk][content])
    }

    pub fn push(&mut self, record: &[u8]) -> Position {
        let mut buffer = [0; 10];
        let length = postcard::to_slice(&record.len(), &mut buffer).unwrap_or_default();
        let needed = length.len() + record.len();
        if self.chunks.back().is_none_or(|last| last.len() + needed > CHUNK_BYTES) {
            self.chunks.push_back(Arc::default());
        }
        let last = self.chunks.len() - 1;
        let chunk = Arc::make_mut(&mut self.chunks[last]);
        let offset = chunk.len();
        chunk.reserve_exact(CHUNK_BYTES.max(needed) - offset);
        chunk.extend_from_slice(length);
        chunk.extend_from_slice(record);
        self.len += 1;
        self.position(last, offset)
    }

    pub fn pop_front(&mut self) {
        let Some((_, content)) = self.locate(self.front) else { return };
        self.len -= 1;
        if content.end < self.chunks[0].len() {
            self.front = self.position(0, content.end);
        } else {
            self.front = self.position(1, 0);
            self.chunks.pop_front();
        }
    }

    /// Each chunk, and where its first record starts.
    pub fn into_parts(self) -> impl Iterator<Item = (Arc<Vec<u8>>, usize)> {
        let starts = [self.front as usize % CHUNK_BYTES].into_iter().chain(std::iter::repeat(0));
        self.chunks.into_iter().zip(starts)
    }

    /// Adds one of [`Self::into_parts`], and gives the positions of its records.
    pub fn load_part(&mut self, part: &[u8]) -> Result<Vec<Position>, UnreadableSnapshot> {
        let (mut positions, mut end) = (Vec::new(), 0);
        for (offset, content) in records_of(part, 0).take_while(|(offset, _)| *offset < CHUNK_BYTES)
        {
            positions.push(self.position(self.chunks.len(), offset));
            end = content.end;
        }
        if positions.is_empty() || end != part.len() {
            return Err(UnreadableSnapshot);
        }
        self.len += positions.len();
        self.chunks.push_back(Arc::new(part.to_vec()));
        Ok(positions)
    }
}
