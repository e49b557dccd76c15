//! One layer of blocks or overrides, by key.

use super::shards::Shards;
use crate::KeyDigest;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;
use window::{Millis, Name};

const SWEEP_PAUSE: i64 = 60_000;

pub(crate) trait Expiring: Clone {
    /// The first instant when it no longer holds.
    fn until(&self) -> Option<Millis>;

    /// Those that lie outside of it.
    fn heap_bytes(&self) -> usize;

    fn holds_at(&self, now: Millis) -> bool {
        self.until().is_none_or(|until| now < until)
    }
}

/// A stretch of a list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Page<T, Cursor> {
    /// In the list's order.
    pub items: Vec<T>,
    /// Where the next page goes on. `None` on the last.
    pub next: Option<Cursor>,
}

impl<T, Cursor> Page<T, Cursor> {
    /// A page ends early with the item that takes it past this.
    pub const MAX_BYTES: usize = 1_000_000;

    /// Each item comes with about the bytes that it takes in an answer.
    pub fn of(
        mut all: impl Iterator<Item = (usize, T)>,
        limit: usize,
        cursor: impl FnOnce(&T) -> Cursor,
    ) -> Self {
        let (mut items, mut total) = (Vec::new(), 0);
        while items.len() < limit
            && total < Self::MAX_BYTES
            && let Some((bytes, item)) = all.next()
        {
            total += bytes;
            items.push(item);
        }
        let next = all.next().and(items.last()).map(cursor);
        Self { items, next }
    }
}

#[derive(Clone)]
pub(crate) struct KeyMap<T> {
    shards: Shards<Arc<BTreeMap<Name, T>>>,
    bytes: u64,
}

impl<T: Expiring> Default for KeyMap<T> {
    fn default() -> Self {
        Self { shards: Shards::default(), bytes: 0 }
    }
}

impl<T: Expiring> KeyMap<T> {
    /// A tree's nodes are about two thirds full.
    pub fn bytes_of(key: &str, value: &T) -> u64 {
        (size_of::<(Name, T)>() * 3 / 2 + key.len() + value.heap_bytes()) as u64
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// `digest` is called only if the map holds anything.
    pub fn get(&self, key: &str, digest: impl FnOnce() -> KeyDigest, now: Millis) -> Option<&T> {
        if self.bytes == 0 {
            return None;
        }
        self.shards.get(&digest())?.get(key).filter(|value| value.holds_at(now))
    }

    pub fn insert(&mut self, key: &str, digest: &KeyDigest, value: T) {
        self.remove(key, digest);
        self.bytes += Self::bytes_of(key, &value);
        Arc::make_mut(self.shards.get_mut(digest)).insert(key.into(), value);
    }

    pub fn remove(&mut self, key: &str, digest: &KeyDigest) {
        if self.shards.get(digest).is_some_and(|shard| shard.contains_key(key))
            && let Some(value) = Arc::make_mut(self.shards.get_mut(digest)).remove(key)
        {
            self.bytes -= Self::bytes_of(key, &value);
        }
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.shards.iter().flat_map(|shard| shard.values())
    }

    /// Those that hold, in the order of the keys.
    pub fn after(&self, after: Option<&str>, now: Millis) -> impl Iterator<Item = (&Name, &T)> {
        let rest = (after.map_or(Bound::Unbounded, Bound::Excluded), Bound::Unbounded);
        let of_shards = self
            .shards
            .iter()
            .map(|shard| shard.range::<str, _>(rest).filter(move |(_, value)| value.holds_at(now)));
        of_shards.kmerge_by(|one, other| one.0 < other.0)
    }

    /// Frees some expired entries. Returns false if no sweep is due.
    pub fn sweep_step(&mut self, now: Millis) -> bool {
        self.bytes > 0
            && self.shards.sweep_step(now, SWEEP_PAUSE, |shard| {
                let entries = shard.len();
                self.bytes -= Self::drop_expired_from(shard, now);
                entries
            })
    }

    /// Frees all expired entries at once.
    pub fn drop_expired(&mut self, now: Millis) {
        self.shards.iter_mut().for_each(|shard| self.bytes -= Self::drop_expired_from(shard, now));
    }

    /// Gives the bytes that this frees.
    fn drop_expired_from(shard: &mut Arc<BTreeMap<Name, T>>, now: Millis) -> u64 {
        if shard.values().all(|value| value.holds_at(now)) {
            return 0;
        }
        let expired = Arc::make_mut(shard).extract_if(.., |_, value| !value.holds_at(now));
        expired.map(|(key, value)| Self::bytes_of(&key, &value)).sum()
    }

    pub fn into_parts(self) -> impl Iterator<Item = Arc<BTreeMap<Name, T>>> {
        self.shards.into_parts().filter(|part| !part.is_empty())
    }
}
