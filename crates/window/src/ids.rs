//! Remembers ids, to tell a retry from a new transaction.

use crate::shards::Shards;
use crate::timeline::{Timeline, second_from};
use crate::{Currency, Exceeded, Millis, Timestamp, Transaction, TransactionFault};
use siphasher::sip128::{Hasher128, SipHasher13};
use std::hash::{BuildHasher, Hash, Hasher, RandomState};

pub(crate) struct Ids {
    slots: Shards<Remembered>,
    /// Keyed with a secret, so that nobody can aim for a collision.
    hasher: SipHasher13,
}

/// Stands in for an id, and for the content sent with it, in a fixed size. Among a billion live ids, the chance
/// that any two share their 128 bits is 10^-21.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprint {
    pub id: (u64, u64),
    content: u64,
}

impl Fingerprint {
    /// A retry must have the content that its id first came with.
    pub fn must_match(&self, first: &Self) -> Result<(), TransactionFault> {
        if self.content == first.content { Ok(()) } else { Err(TransactionFault::IdConflict) }
    }
}

pub(crate) struct Remembered {
    pub fingerprint: Fingerprint,
    /// The first instant when it is forgotten.
    pub until: Millis,
    pub exceeded: Exceeded,
}

impl Ids {
    pub fn new() -> Self {
        let random = RandomState::new();
        Self {
            slots: Shards::new(),
            hasher: SipHasher13::new_with_keys(random.hash_one(0), random.hash_one(1)),
        }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// `None` if the transaction has no id. Its keys must be sorted and distinct.
    pub fn fingerprint(&self, transaction: &Transaction) -> Option<Fingerprint> {
        let Transaction { id, amount, timestamp, currency, keys } = transaction;
        let mut hasher = self.hasher;
        id.as_ref()?.hash(&mut hasher);
        let id = hasher.finish128().as_u64();
        (amount, timestamp.map(Timestamp::millis), Currency::bytes_or_zeros(*currency), keys)
            .hash(&mut hasher);
        Some(Fingerprint { id, content: hasher.finish() })
    }

    pub fn get(&self, Fingerprint { id, .. }: Fingerprint, now: Millis) -> Option<&Remembered> {
        self.slots
            .table(id.0)
            .find(id.0, |slot| slot.fingerprint.id == id)
            .filter(|slot| now < slot.until)
    }

    pub fn insert(&mut self, remembered: Remembered) {
        let id = remembered.fingerprint.id;
        let table = self.slots.table_mut(id.0, second_from(remembered.until));
        table
            .entry(id.0, |slot| slot.fingerprint.id == id, |slot| slot.fingerprint.id.0)
            .insert(remembered);
    }

    pub fn sweep(&mut self, shard: usize, timeline: &Timeline) {
        let next_due =
            |slot: &mut Remembered| (timeline.now < slot.until).then(|| second_from(slot.until));
        self.slots.sweep(shard, timeline.second(), next_due, |slot| slot.fingerprint.id.0);
    }
}
