//! A hash table with linear probing, for items that carry a secret digest.
//!
//! In tables far larger than the cache, a decision's time goes to waiting for memory. Here an item lies at or just
//! after a place that its hash alone gives, so finding or adding it waits once. `hashbrown` waits twice: for its tags,
//! and then for the item. With it, a decision takes a tenth longer.

/// An item whose hash has evenly spread high bits, which no caller can aim.
pub(crate) trait Hashed {
    fn hash(&self) -> u64;
}

/// At most three quarters of the slots are taken, so every search ends at a free one.
#[derive(Clone)]
pub(crate) struct Slots<T> {
    slots: Vec<Option<T>>,
    len: usize,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), len: 0 }
    }
}

impl<T: Hashed> Slots<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().flatten()
    }

    pub fn into_items(self) -> impl Iterator<Item = T> {
        self.slots.into_iter().flatten()
    }

    /// Where a search for the hash begins.
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    fn after(&self, place: usize) -> usize {
        if place + 1 < self.slots.len() { place + 1 } else { 0 }
    }

    /// The item's place, or else the free one where it belongs.
    fn search(&self, hash: u64, is_it: impl Fn(&T) -> bool) -> Result<usize, usize> {
        let mut place = self.home(hash);
        while let Some(Some(item)) = self.slots.get(place) {
            if is_it(item) {
                return Ok(place);
            }
            place = self.after(place);
        }
        Err(place)
    }

    /// Reads where a search will begin. No branch depends on it, so several such reads wait for memory together.
    pub fn prefetch(&self, hash: u64) {
        if let Some(first) = self.slots[self.home(hash)..].first_chunk::<3>() {
            std::hint::black_box(first.iter().map(|slot| u8::from(slot.is_some())).sum::<u8>());
        }
    }

    pub fn find(&self, hash: u64, is_it: impl Fn(&T) -> bool) -> Option<&T> {
        self.slots[self.search(hash, is_it).ok()?].as_ref()
    }

    pub fn find_mut(&mut self, hash: u64, is_it: impl Fn(&T) -> bool) -> Option<&mut T> {
        let place = self.search(hash, is_it).ok()?;
        self.slots[place].as_mut()
    }

    /// The table must not hold it yet.
    pub fn insert(&mut self, item: T) -> &mut T {
        self.reserve(1);
        self.len += 1;
        self.put(item)
    }

    fn put(&mut self, item: T) -> &mut T {
        let (Ok(place) | Err(place)) = self.search(item.hash(), |_| false);
        self.slots[place].insert(item)
    }

    pub fn remove(&mut self, hash: u64, is_it: impl Fn(&T) -> bool) -> Option<T> {
        let item = self.take(self.search(hash, is_it).ok()?);
        self.shrink();
        item
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&T) -> bool) {
        for place in 0..self.slots.len() {
            while self.slots[place].as_ref().is_some_and(|item| !keeps(item)) {
                self.take(place);
            }
        }
        self.shrink();
    }

    /// Moves up the items that a search could not reach across the gap.
    fn take(&mut self, mut gap: usize) -> Option<T> {
        let (taken, mut place) = (self.slots[gap].take()?, self.after(gap));
        while let Some(item) = &self.slots[place] {
            let steps_from =
                |start: usize| place + if start > place { self.slots.len() } else { 0 } - start;
            if steps_from(self.home(item.hash())) >= steps_from(gap) {
                self.slots.swap(gap, place);
                gap = place;
            }
            place = self.after(place);
        }
        self.len -= 1;
        Some(taken)
    }

    /// Call it before adding another table's items: they come in the order of their hashes, and would crowd one end.
    pub fn reserve(&mut self, more: usize) {
        if 4 * (self.len + more) > 3 * self.slots.len() {
            self.resize_for(self.len + more);
        }
    }

    fn shrink(&mut self) {
        if 5 * self.len < self.slots.len() {
            self.resize_for(self.len);
        }
    }

    /// To about twice the items. Tables that fill alike would otherwise all grow at once, and leave the allocator holes
    /// that none of them fits into.
    #[cold]
    fn resize_for(&mut self, items: usize) {
        let jitter = self.iter().next().map_or(0, |item| (item.hash() >> 41) as usize % 32);
        let slots = (items * (112 + jitter)).div_ceil(64);
        let free = std::iter::repeat_with(|| None).take(slots).collect();
        for item in std::mem::replace(&mut self.slots, free).into_iter().flatten() {
            self.put(item);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    impl Hashed for u8 {
        /// Many collide, and at the table's end, where a search wraps round.
        fn hash(&self) -> u64 {
            !(u64::from(*self / 4).pow(2) << 52)
        }
    }

    #[test]
    fn it_holds_what_a_set_holds() {
        let (mut rng, mut slots, mut set) =
            (fastrand::Rng::with_seed(0), Slots::<u8>::default(), BTreeSet::new());
        for step in 0..3_000 {
            let item = rng.u8(..);
            if rng.u8(..100) == 0 {
                slots.retain(|own| own % 8 > item % 8);
                set.retain(|own| own % 8 > item % 8);
            } else if set.insert(item) {
                slots.insert(item);
            } else {
                assert_eq!(slots.remove(item.hash(), |own| *own == item), set.take(&item));
            }
            let found =
                (0..=u8::MAX).filter_map(|item| slots.find(item.hash(), |own| *own == item));
            assert!(found.eq(&set), "step {step}");
            assert_eq!((slots.len(), slots.iter().count()), (set.len(), set.len()), "step {step}");
            assert!(slots.slots.len() <= 5 * set.len(), "step {step}");
        }
    }
}
