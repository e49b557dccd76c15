//! The keys that have been reset or erased: a tombstone for each.
//!
//! A key's earlier payments may be anywhere in the ledger, and are not visited when it is reset. Whoever reads one
//! later asks here which of its keys it still counts under, and whose text must not be shown.

use crate::payment::{Key, Number, Payment};
use controls::{CountedKey, Digester, KeyDigest};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::Arc;
use window::Millis;

/// A tombstone's place in its tree.
const TOMBSTONE_BYTES: u64 = 64;

/// A clone is quick.
#[derive(Clone)]
pub(crate) struct Resets {
    pub by_key: Arc<BTreeMap<KeyDigest, Tombstone>>,
    pub digester: Digester,
    /// The number of the latest erasure.
    pub last_erasure: Number,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Tombstone {
    /// Payments before this event no longer count under the key.
    pub reset: Number,
    /// Those before this one have lost its text too.
    pub erased: Number,
    /// The steady time of the reset.
    pub at: Millis,
}

impl Resets {
    pub fn new(digester: Digester) -> Self {
        Self { by_key: Arc::default(), digester, last_erasure: 0 }
    }

    pub fn bytes(&self) -> u64 {
        TOMBSTONE_BYTES * self.by_key.len() as u64
    }

    /// Its numbers are zero if the key has never been reset.
    pub fn of(&self, key: &KeyDigest) -> Tombstone {
        self.by_key.get(key).copied().unwrap_or_default()
    }

    /// The payment's keys as the controls need them. It must have been [masked](Self::masked).
    pub fn keys_of(&self, payment: &Payment) -> SmallVec<[CountedKey; 4]> {
        let counted = |key: &Key| {
            let digest = key.digest(&self.digester).unwrap_or_default();
            CountedKey { digest, text: key.text().cloned(), reset: self.of(&digest).reset }
        };
        payment.keys.iter().map(counted).collect()
    }

    pub fn add(&mut self, key: KeyDigest, new: Tombstone) {
        let own = Arc::make_mut(&mut self.by_key).entry(key).or_default();
        *own = Tombstone { erased: own.erased.max(new.erased), ..new };
        self.last_erasure = self.last_erasure.max(new.erased);
    }

    /// The payment without the text of its erased keys. Their digests stay, since distinct counts hold those.
    pub fn masked(&self, mut payment: Payment) -> Payment {
        self.mask(&mut payment);
        payment
    }

    pub fn mask(&self, payment: &mut Payment) {
        for key in payment.keys.iter_mut().filter(|_| payment.number < self.last_erasure) {
            let digest = key.text().map(|text| self.digester.key(text));
            if let Some(digest) = digest.filter(|digest| payment.number < self.of(digest).erased) {
                *key = Key::Digest(digest);
            }
        }
    }
}
