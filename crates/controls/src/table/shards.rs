//! A table in parts that are small enough to grow, copy or sweep without a pause.

use crate::KeyDigest;
use window::Millis;

const SHARDS: usize = 256;

/// A step of a sweep ends once it has looked at this many entries.
const ENTRIES_PER_STEP: usize = 1_000;

#[derive(Clone, Default)]
pub(super) struct Shards<T> {
    /// Empty until the first write.
    parts: Vec<T>,
    next_to_sweep: usize,
    last_swept_at: Option<Millis>,
}

/// A hash table within a part uses the digest's first bytes.
fn shard_of(key: &KeyDigest) -> usize {
    key[key.len() - 1].into()
}

impl<T: Default> Shards<T> {
    pub fn get(&self, key: &KeyDigest) -> Option<&T> {
        self.parts.get(shard_of(key))
    }

    pub fn get_mut(&mut self, key: &KeyDigest) -> &mut T {
        if self.parts.is_empty() {
            self.parts.resize_with(SHARDS, T::default);
        }
        &mut self.parts[shard_of(key)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.parts.iter()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.parts.iter_mut()
    }

    pub fn into_parts(self) -> impl Iterator<Item = T> {
        self.parts.into_iter()
    }

    /// Hands some parts to `sweep`, which says how many entries it looked at. A round over all of them begins at most
    /// once in `pause`. Returns false if none is due.
    pub fn sweep_step(
        &mut self,
        now: Millis,
        pause: i64,
        mut sweep: impl FnMut(&mut T) -> usize,
    ) -> bool {
        let is_resting = self.last_swept_at.is_some_and(|then| (then..then + pause).contains(&now));
        if is_resting || self.parts.is_empty() {
            return false;
        }
        let mut entries = 0;
        while entries < ENTRIES_PER_STEP && self.next_to_sweep < SHARDS {
            entries += sweep(&mut self.parts[self.next_to_sweep]);
            self.next_to_sweep += 1;
        }
        if self.next_to_sweep == SHARDS {
            (self.next_to_sweep, self.last_swept_at) = (0, Some(now));
        }
        true
    }
}
