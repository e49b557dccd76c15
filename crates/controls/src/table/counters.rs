//! One control's counters, by key.
//!
//! A snapshot shares the table's parts. Under load all of them change before it has written many, and copies would
//! double the memory. So a part that is about to change is encoded for the snapshot, which takes a quarter of that.

use super::shards::{Shards, shard_of};
use super::slots::{Hashed, Slots};
use crate::KeyDigest;
use crate::counter::{Counter, Frame};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use window::Millis;

/// Expired counters are looked for this many times in a window, and at most once a second.
const SWEEPS_PER_WINDOW: i64 = 32;

#[derive(Clone, Default)]
pub(crate) struct Counters {
    shards: Shards<Slots<Counter>>,
    bytes: u64,
    /// By shard: what the latest snapshot has yet to write.
    unwritten: Vec<Weak<Unwritten>>,
}

type Part = Arc<Slots<Counter>>;

/// A part as it was when a snapshot began.
pub(crate) struct Unwritten(Mutex<(Option<Part>, Vec<u8>)>);

impl Unwritten {
    /// Lets go of the part.
    pub fn encode<T>(&self, then: impl FnOnce(&[u8]) -> T) -> T {
        let (part, bytes) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(part) = part.take() {
            *bytes = crate::to_bytes(&part.iter().collect::<Vec<_>>(), Vec::new());
            bytes.shrink_to_fit();
        }
        then(bytes)
    }
}

/// Call it before the key's part changes.
fn release(unwritten: &mut [Weak<Unwritten>], key: &KeyDigest) {
    let part = unwritten.get_mut(shard_of(key)).and_then(|part| std::mem::take(part).upgrade());
    part.iter().for_each(|part| part.encode(|_| ()));
}

fn hash_of(key: &KeyDigest) -> u64 {
    let [first @ .., _, _] = *key;
    u64::from_le_bytes(first)
}

impl Hashed for Counter {
    fn hash(&self) -> u64 {
        hash_of(&self.key)
    }
}

impl Counters {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// See [`Slots::prefetch`].
    pub fn prefetch(&self, key: &KeyDigest) {
        self.shards.get(key).into_iter().for_each(|table| table.prefetch(hash_of(key)));
    }

    /// It may have expired.
    pub fn get(&self, key: &KeyDigest) -> Option<&Counter> {
        self.shards.get(key)?.find(hash_of(key), |counter| counter.key == *key)
    }

    /// Changes the key's counter, or else a new one. The result is the same whether or not a sweep
    /// has removed an expired one.
    pub fn change(&mut self, key: KeyDigest, frame: Frame, change: impl FnOnce(&mut Counter)) {
        let (new, hash) = (Counter::new(key), hash_of(&key));
        release(&mut self.unwritten, &key);
        let table = self.shards.get_mut(&key);
        let (before, counter) = match table.find_mut(hash, |counter| counter.key == key) {
            Some(counter) => {
                let before = counter.bytes();
                if counter.has_expired(frame) {
                    *counter = new;
                }
                (before, counter)
            }
            None => (0, table.insert(new)),
        };
        change(counter);
        self.bytes = self.bytes + counter.bytes() - before;
    }

    /// Adds the counters of one of the parts of [`Self::freeze`].
    pub fn extend(&mut self, part: Vec<Counter>) {
        if let Some(first) = part.first() {
            self.shards.get_mut(&first.key).reserve(part.len());
        }
        for counter in part {
            self.bytes += counter.bytes();
            self.shards.get_mut(&counter.key).insert(counter);
        }
    }

    pub fn remove(&mut self, key: &KeyDigest) {
        release(&mut self.unwritten, key);
        if self.get(key).is_some()
            && let Some(found) =
                self.shards.get_mut(key).remove(hash_of(key), |own| own.key == *key)
        {
            self.bytes -= found.bytes();
        }
    }

    /// Frees some of the counters that have ended, of a window of about this length. Returns false if no sweep is due.
    pub fn sweep_step(
        &mut self,
        now: Millis,
        window: i64,
        has_ended: impl Fn(&Counter) -> bool,
    ) -> bool {
        let pause = (window / SWEEPS_PER_WINDOW).max(1_000);
        self.bytes > 0
            && self.shards.sweep_step(now, pause, |shard| {
                let entries = shard.len();
                let expired = shard.iter().find(|counter| has_ended(counter));
                if let Some(key) = expired.map(|counter| counter.key) {
                    release(&mut self.unwritten, &key);
                    Arc::make_mut(shard).retain(|counter| {
                        let has_expired = has_ended(counter);
                        self.bytes -= if has_expired { counter.bytes() } else { 0 };
                        !has_expired
                    });
                }
                entries
            })
    }

    /// Moves every time within the frame, and drops what lies before it.
    pub fn retime(&mut self, frame: Frame, moved: impl Fn(Millis) -> Millis) {
        for part in std::mem::take(self).into_parts() {
            let mut live: Vec<_> =
                part.iter().filter(|own| !own.has_expired(frame)).cloned().collect();
            live.iter_mut().for_each(|counter| counter.retime(frame, &moved));
            self.extend(live);
        }
    }

    /// The parts that hold anything, for a snapshot.
    pub fn freeze(&mut self) -> Vec<Arc<Unwritten>> {
        let frozen = |part: &mut Part| {
            (part.len() > 0)
                .then(|| Arc::new(Unwritten(Mutex::new((Some(part.clone()), Vec::new())))))
        };
        let parts: Vec<_> = self.shards.iter_mut().map(frozen).collect();
        self.unwritten =
            parts.iter().map(|part| part.as_ref().map_or_else(Weak::new, Arc::downgrade)).collect();
        parts.into_iter().flatten().collect()
    }

    pub fn into_parts(self) -> impl Iterator<Item = Part> {
        self.shards.into_parts().filter(|part| part.len() > 0)
    }
}
