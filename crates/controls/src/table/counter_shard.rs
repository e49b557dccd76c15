//! A part of one control's counters, which a snapshot may share.
//!
//! Under load, every part changes within milliseconds of a snapshot's start. Copying or encoding them all then would stall
//! decisions. So a changed counter waits beside its part until the snapshot has written that. If too many wait, as behind
//! a slow backup, or a large one changes, the part is encoded for the snapshot after all. That takes less memory than a copy.

use super::slots::{Hashed, Slots};
use crate::KeyDigest;
use crate::counter::Counter;
use std::sync::{Arc, Mutex, PoisonError, Weak};

type Table = Slots<Counter>;

#[derive(Clone, Default)]
pub(crate) struct CounterShard {
    table: Arc<Table>,
    /// They hide those of the same keys in the table.
    waiting: Table,
    unwritten: Weak<Unwritten>,
}

/// A part as it was when a snapshot began.
pub(crate) struct Unwritten(Mutex<(Option<Arc<Table>>, Vec<u8>)>);

impl Unwritten {
    /// Lets go of the part.
    pub fn encode<T>(&self, then: impl FnOnce(&[u8]) -> T) -> T {
        let (table, bytes) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(table) = table.take() {
            *bytes = crate::to_bytes(&table.iter().collect::<Vec<_>>(), Vec::new());
            bytes.shrink_to_fit();
        }
        then(bytes)
    }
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

fn find<'a>(table: &'a Table, key: &KeyDigest) -> Option<&'a Counter> {
    table.find(hash_of(key), |counter| counter.key == *key)
}

impl CounterShard {
    pub fn is_empty(&self) -> bool {
        self.table.len() + self.waiting.len() == 0
    }

    /// See [`Slots::prefetch`].
    pub fn prefetch(&self, key: &KeyDigest) {
        self.table.prefetch(hash_of(key));
    }

    pub fn get(&self, key: &KeyDigest) -> Option<&Counter> {
        find(&self.waiting, key).or_else(|| find(&self.table, key))
    }

    /// In no order.
    pub fn iter(&self) -> impl Iterator<Item = &Counter> {
        let shown = self.table.iter().filter(|own| find(&self.waiting, &own.key).is_none());
        shown.chain(self.waiting.iter())
    }

    /// Hands over the key's counter, or else a new one, and tells by how many bytes that has grown.
    pub fn change(&mut self, key: KeyDigest, change: impl FnOnce(&mut Counter)) -> i64 {
        let (hash, is_it) = (hash_of(&key), |own: &Counter| own.key == key);
        let (table, shared) = if self.may_wait(&key) {
            (&mut self.waiting, find(&self.table, &key))
        } else {
            (self.table_mut(), None)
        };
        let (before, counter) = match table.find_mut(hash, is_it) {
            Some(counter) => (counter.bytes(), counter),
            None => {
                let counter = shared.cloned().unwrap_or_else(|| Counter::new(key));
                (shared.map_or(0, Counter::bytes), table.insert(counter))
            }
        };
        change(counter);
        counter.bytes() as i64 - before as i64
    }

    fn may_wait(&self, key: &KeyDigest) -> bool {
        // The bound differs from part to part, so that they do not all reach it at once.
        Arc::strong_count(&self.table) > 1
            && self.waiting.len() < self.table.len() / (4 + usize::from(key[9] % 8))
            && !find(&self.table, key).is_some_and(Counter::is_large)
    }

    pub fn remove(&mut self, key: &KeyDigest) -> Option<Counter> {
        self.table_mut().remove(hash_of(key), |own| own.key == *key)
    }

    /// With all the counters in it, and shared with no snapshot.
    pub fn table_mut(&mut self) -> &mut Table {
        if let Some(unwritten) = std::mem::take(&mut self.unwritten).upgrade() {
            unwritten.encode(|_| ());
        }
        let table = Arc::make_mut(&mut self.table);
        if self.waiting.len() > 0 {
            for counter in std::mem::take(&mut self.waiting).into_items() {
                match table.find_mut(counter.hash(), |own| own.key == counter.key) {
                    Some(earlier) => *earlier = counter,
                    None => _ = table.insert(counter),
                }
            }
        }
        table
    }

    /// For a snapshot. `None` if it holds nothing.
    pub fn freeze(&mut self) -> Option<Arc<Unwritten>> {
        (self.table_mut().len() > 0).then(|| {
            let unwritten = Arc::new(Unwritten(Mutex::new((Some(self.table.clone()), Vec::new()))));
            self.unwritten = Arc::downgrade(&unwritten);
            unwritten
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::counter::{CounterCell, Frame};
    use std::collections::BTreeMap;

    fn births<'a>(counters: impl Iterator<Item = &'a Counter>) -> Vec<(KeyDigest, u64)> {
        let mut all = Vec::from_iter(counters.map(|own| (own.key, own.born)));
        all.sort_unstable();
        all
    }

    #[test]
    fn a_large_counter_is_not_copied_for_a_snapshot() {
        let (mut shard, cards) =
            (CounterShard::default(), Vec::from_iter((0..20).map(|n| [n; 10])));
        let frame = Frame { horizon: 0, sliding: None };
        (0..100).for_each(|key| _ = shard.change([key; 10], |_| {}));
        shard.change([0; 10], |own| {
            own.add(CounterCell { time: 0, count: 1, nanos: 0 }, &cards, frame)
        });
        let _snapshot = shard.freeze();
        for (key, waiting) in [(1, 1), (0, 0)] {
            shard.change([key; 10], |own| own.born = 1);
            assert_eq!(shard.waiting.len(), waiting);
        }
    }

    #[test]
    fn a_snapshot_has_its_moment_however_much_changes_before_it_is_written() {
        let (mut rng, mut shard) = (fastrand::Rng::with_seed(0), CounterShard::default());
        let keys: Vec<KeyDigest> = (0..400).map(|_| [0; 10].map(|_| rng.u8(..))).collect();
        let (mut right, mut bytes, mut most_waiting) = (BTreeMap::new(), 0, 0);
        for round in 0..60 {
            let (frozen, then) = (shard.freeze(), Vec::from_iter(right.clone()));
            for _ in 0..rng.usize(..150) {
                let (key, born) = (keys[rng.usize(..keys.len())], rng.u64(..));
                if round % 3 == 0 && rng.u8(..20) == 0 {
                    let removed = shard.remove(&key).inspect(|own| bytes -= own.bytes() as i64);
                    assert_eq!(removed.map(|own| own.born), right.remove(&key));
                } else {
                    let before = right.insert(key, born).unwrap_or(0);
                    bytes += shard.change(key, |own| {
                        assert_eq!(std::mem::replace(&mut own.born, born), before)
                    });
                }
                assert_eq!(shard.get(&key).map(|own| own.born), right.get(&key).copied());
                most_waiting = most_waiting.max(shard.waiting.len());
            }
            assert_eq!(births(shard.iter()), Vec::from_iter(right.clone()));
            assert_eq!(bytes, shard.iter().map(|own| own.bytes() as i64).sum::<i64>());
            let read = |bytes: &[u8]| postcard::from_bytes::<Vec<Counter>>(bytes).unwrap();
            let written = frozen.map(|own| own.encode(read)).unwrap_or_default();
            assert_eq!(births(written.iter()), then);
        }
        assert!((20..=100).contains(&most_waiting), "{most_waiting}");
    }
}
