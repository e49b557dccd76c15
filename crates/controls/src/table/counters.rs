//! One control's counters, by key.

use super::counter_shard::{CounterShard, Unwritten};
use super::shards::Shards;
use crate::KeyDigest;
use crate::counter::{Counter, Frame};
use std::sync::Arc;
use window::Millis;

/// Expired counters are looked for this many times in a window, and at most once a second.
const SWEEPS_PER_WINDOW: i64 = 32;

#[derive(Clone, Default)]
pub(crate) struct Counters {
    shards: Shards<CounterShard>,
    bytes: u64,
}

impl Counters {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Changes nothing, but makes it quicker to find the key straight afterwards.
    pub fn prefetch(&self, key: &KeyDigest) {
        self.shards.get(key).into_iter().for_each(|shard| shard.prefetch(key));
    }

    /// It may have expired.
    pub fn get(&self, key: &KeyDigest) -> Option<&Counter> {
        self.shards.get(key)?.get(key)
    }

    /// Changes the key's counter, or else a new one. The result is the same whether or not a sweep
    /// has removed an expired one.
    pub fn change(&mut self, key: KeyDigest, frame: Frame, change: impl FnOnce(&mut Counter)) {
        let growth = self.shards.get_mut(&key).change(key, |counter| {
            if counter.has_expired(frame) {
                *counter = Counter::new(key);
            }
            change(counter);
        });
        self.bytes = self.bytes.saturating_add_signed(growth);
    }

    /// Adds the counters of one of the parts of [`Self::freeze`].
    pub fn extend(&mut self, part: Vec<Counter>) {
        if let Some(first) = part.first() {
            self.shards.get_mut(&first.key).table_mut().reserve(part.len());
        }
        for counter in part {
            self.bytes += counter.bytes();
            self.shards.get_mut(&counter.key).table_mut().insert(counter);
        }
    }

    pub fn remove(&mut self, key: &KeyDigest) {
        if self.get(key).is_some() {
            self.bytes -= self.shards.get_mut(key).remove(key).map_or(0, |own| own.bytes());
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
                let mut entries = 0;
                if shard.iter().inspect(|_| entries += 1).any(&has_ended) {
                    entries += shard.table_mut().len();
                    shard.table_mut().retain(|counter| {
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
        self.shards.iter_mut().filter_map(CounterShard::freeze).collect()
    }

    pub fn into_parts(self) -> impl Iterator<Item = CounterShard> {
        self.shards.into_parts().filter(|part| !part.is_empty())
    }
}
