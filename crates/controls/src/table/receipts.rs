//! The changes that were made under an idempotency key, oldest first.

use super::{Journal, Position};
use crate::Digest;
use crate::to_bytes;
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use window::{Millis, UnreadableSnapshot};

/// So many idempotency keys of voids and captures are remembered, and as many of other changes.
pub const MAX_RECEIPTS: usize = 100_000;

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
    journal: Journal,
    newest: HashMap<Digest, Position>,
}

impl Receipts {
    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// It may have expired.
    pub fn find(&self, key: &Digest) -> Option<Receipt> {
        self.get(*self.newest.get(key)?)
    }

    pub fn push(&mut self, receipt: &Receipt) {
        self.newest.insert(receipt.key, self.journal.push(&to_bytes(receipt, Vec::new())));
        if self.journal.len() > MAX_RECEIPTS {
            self.pop_if_through(Millis::MAX);
        }
    }

    /// Forgets the oldest, unless it arrived after `time`. Returns whether it did.
    pub fn pop_if_through(&mut self, time: Millis) -> bool {
        let front = self.journal.front();
        let Some(oldest) = self.get(front).filter(|oldest| oldest.arrival <= time) else {
            return false;
        };
        if self.newest.get(&oldest.key) == Some(&front) {
            self.newest.remove(&oldest.key);
        }
        self.journal.pop_front();
        true
    }

    pub fn retime(&mut self, moved: impl Fn(Millis) -> Millis) {
        let mut earlier = std::mem::take(self);
        while let Some(oldest) = earlier.get(earlier.journal.front()) {
            self.push(&Receipt { arrival: moved(oldest.arrival), ..oldest });
            earlier.journal.pop_front();
        }
    }

    /// Adds one of [`Journal::into_parts`].
    pub fn load_part(&mut self, part: &[u8]) -> Result<(), UnreadableSnapshot> {
        for position in self.journal.load_part(part)? {
            self.newest.insert(self.get(position).ok_or(UnreadableSnapshot)?.key, position);
        }
        Ok(())
    }

    fn get(&self, position: Position) -> Option<Receipt> {
        postcard::from_bytes(self.journal.get(position)?).ok()
    }
}
