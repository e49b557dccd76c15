//! The changes that were made under an idempotency key, oldest first.

use crate::{Digest, put, take, to_bytes};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;
use window::{Millis, UnreadableSnapshot, require};

/// So many idempotency keys of voids and captures are remembered, and as many of other changes.
pub const MAX_RECEIPTS: usize = 100_000;

const CHUNK_BYTES: usize = 64 * 1024;

/// Where a receipt starts. It grows without end, as if nothing had ever been freed.
type Position = u64;

/// It holds no text, so an erasure need not look here.
#[derive(Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub key: Digest,
    pub content: Digest,
    /// In steady time.
    pub arrival: Millis,
    /// The one that the change was answered with.
    pub revision: u64,
}

#[derive(Default)]
pub(crate) struct Receipts {
    /// Each receipt lies behind its length.
    chunks: VecDeque<Arc<Vec<u8>>>,
    /// That of the oldest, or where the next will be.
    front: Position,
    len: usize,
    newest: HashMap<Digest, Position>,
}

impl Receipts {
    /// It may have expired.
    pub fn find(&self, key: &Digest) -> Option<Receipt> {
        self.read(*self.newest.get(key)?).map(|(receipt, _)| receipt)
    }

    pub fn push(&mut self, receipt: &Receipt) {
        let record = to_bytes(receipt, Vec::new());
        debug_assert!(record.len() < 128, "its length takes one byte");
        if self.chunks.back().is_none_or(|last| last.len() + 1 + record.len() > CHUNK_BYTES) {
            self.chunks.push_back(Arc::default());
        }
        let last = self.chunks.len() - 1;
        self.newest.insert(receipt.key, self.position(last, self.chunks[last].len()));
        let chunk = Arc::make_mut(&mut self.chunks[last]);
        chunk.reserve_exact(CHUNK_BYTES - chunk.len());
        put(&record, chunk);
        self.len += 1;
        if self.len > MAX_RECEIPTS {
            self.pop_if_through(Millis::MAX);
        }
    }

    /// Takes the oldest out, unless it arrived after `time`.
    pub fn pop_if_through(&mut self, time: Millis) -> Option<Receipt> {
        let (oldest, end) = self.read(self.front).filter(|(oldest, _)| oldest.arrival <= time)?;
        if self.newest.get(&oldest.key) == Some(&self.front) {
            self.newest.remove(&oldest.key);
        }
        self.len -= 1;
        if end < self.chunks[0].len() {
            self.front = self.position(0, end);
        } else {
            self.front = self.position(1, 0);
            self.chunks.pop_front();
        }
        Some(oldest)
    }

    pub fn retime(&mut self, moved: impl Fn(Millis) -> Millis) {
        let mut earlier = std::mem::take(self);
        while let Some(oldest) = earlier.pop_if_through(Millis::MAX) {
            self.push(&Receipt { arrival: moved(oldest.arrival), ..oldest });
        }
    }

    /// For a snapshot: the receipts of each chunk, behind `tag`.
    pub fn parts(&self, tag: Vec<u8>) -> impl Iterator<Item = Vec<u8>> + use<> {
        let starts = [self.front as usize % CHUNK_BYTES].into_iter().chain(std::iter::repeat(0));
        let chunks = self.chunks.clone().into_iter().zip(starts);
        chunks.map(move |(chunk, start)| [&tag, &chunk[start..]].concat())
    }

    /// Adds one of [`Self::parts`], without its tag.
    pub fn load_part(&mut self, part: &[u8]) -> Result<(), UnreadableSnapshot> {
        require(!part.is_empty())?;
        self.chunks.push_back(Arc::new(part.to_vec()));
        let mut offset = 0;
        while offset < part.len() {
            require(offset < CHUNK_BYTES)?;
            let position = self.position(self.chunks.len() - 1, offset);
            let (receipt, end) = self.read(position).ok_or(UnreadableSnapshot)?;
            self.newest.insert(receipt.key, position);
            self.len += 1;
            offset = end;
        }
        Ok(())
    }

    fn position(&self, chunk: usize, offset: usize) -> Position {
        (self.front / CHUNK_BYTES as u64 + chunk as u64) * CHUNK_BYTES as u64 + offset as u64
    }

    /// The receipt at this position, and where it ends in its chunk.
    fn read(&self, position: Position) -> Option<(Receipt, usize)> {
        let index = (position / CHUNK_BYTES as u64).checked_sub(self.front / CHUNK_BYTES as u64)?;
        let chunk = self.chunks.get(index as usize)?;
        let mut rest = chunk.get(position as usize % CHUNK_BYTES..)?;
        let receipt = postcard::from_bytes(take(&mut rest)?).ok()?;
        Some((receipt, chunk.len() - rest.len()))
    }
}
