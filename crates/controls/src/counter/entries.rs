//! The form of a counter that has up to a few hundred transactions, at about five bytes each.
//!
//! Most keys stay below that, and a sliding window holds an entry for each of their transactions. So these are packed, and
//! a change unpacks and packs them all. This is a stored format.

use super::CounterCell;
use crate::bounds::is_in_range;
use crate::{KeyDigest, take};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;
use window::Millis;

/// With more entries or distinct keys, unpacking would slow a decision down.
const MAX_ENTRIES: usize = 256;
const MAX_KEYS: usize = 16;

// An entry's head has its count above these bits.
const COUNT_SHIFT: u32 = 6;
const HAS_AMOUNT: u64 = 1 << 5;
/// Zero for no key, or else one more than its place among those so far. A new one follows in full.
const KEY_MASK: u64 = HAS_AMOUNT - 1;

/// Newest first. Each is how much older it is than the one before, a head, and what that announces.
#[derive(Clone, Default)]
pub(super) struct Entries(SmallVec<[u8; 16]>);

/// The first entry of a time has all its figures, and the others only further keys. One that a void has emptied stays,
/// so that an expired hold still finds its counter when it is captured.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub cell: CounterCell,
    /// A key that is counted as distinct.
    pub key: Option<KeyDigest>,
}

/// Newest first.
#[derive(Default)]
pub(super) struct Unpacked(pub Vec<Entry>);

/// It ends at the horizon.
pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    horizon: Millis,
    time: Millis,
    /// The distinct keys so far.
    pub keys: SmallVec<[KeyDigest; MAX_KEYS]>,
}

/// The first entry's time is stored as its distance from this one.
const ORIGIN: Millis = 0;

impl Entries {
    pub fn since(&self, horizon: Millis) -> Reader<'_> {
        Reader { bytes: &self.0, horizon, time: ORIGIN, keys: SmallVec::new() }
    }

    pub fn unpack_since(&self, horizon: Millis) -> Unpacked {
        let mut entries = Vec::with_capacity(self.0.len() / 2 + 1);
        entries.extend(self.since(horizon));
        Unpacked(entries)
    }

    /// Whether bytes from a snapshot are entries in order, with numbers that are safe to count on with.
    pub fn is_in_range(&self) -> bool {
        let mut reader = self.since(Millis::MIN);
        let (mut later, mut count) = (Millis::MAX, 0);
        reader.by_ref().all(|Entry { cell, .. }| {
            count += i128::from(cell.count);
            is_in_range(cell.time) && cell.time <= std::mem::replace(&mut later, cell.time)
        }) && reader.bytes.is_empty()
            && is_in_range(count)
    }

    /// With the allocator's share, and half as much again for the copy that a snapshot may need.
    pub fn heap_bytes(&self) -> usize {
        if self.0.spilled() { 16 + self.0.len() * 3 / 2 } else { 0 }
    }
}

impl Iterator for Reader<'_> {
    type Item = Entry;

    #[inline]
    fn next(&mut self) -> Option<Entry> {
        let mut rest = self.bytes;
        let (older, head): (i64, u64) = take(&mut rest)?;
        let time = self.time.checked_sub(older).filter(|time| *time >= self.horizon)?;
        let nanos = if head & HAS_AMOUNT == 0 { 0 } else { take(&mut rest)? };
        let place = (head & KEY_MASK) as usize;
        if place == self.keys.len() + 1 {
            let key;
            (key, rest) = rest.split_first_chunk()?;
            self.keys.push(*key);
        }
        let key = if place == 0 { None } else { Some(*self.keys.get(place - 1)?) };
        (self.bytes, self.time) = (rest, time);
        Some(Entry { cell: CounterCell { time, count: head >> COUNT_SHIFT, nanos }, key })
    }
}

impl Unpacked {
    /// `None` if they are too many.
    pub fn pack(&self) -> Option<Entries> {
        if self.0.len() > MAX_ENTRIES {
            return None;
        }
        let (mut bytes, mut later) = (Vec::with_capacity(32 + 8 * self.0.len()), ORIGIN);
        let mut keys = SmallVec::<[KeyDigest; MAX_KEYS]>::new();
        for Entry { cell: CounterCell { time, count, nanos }, key } in &self.0 {
            let new = key.filter(|key| !keys.contains(key));
            keys.extend(new);
            let place = keys.iter().position(|own| Some(*own) == *key).map_or(0, |own| own + 1);
            let head =
                count << COUNT_SHIFT | if *nanos == 0 { 0 } else { HAS_AMOUNT } | place as u64;
            crate::put(&(std::mem::replace(&mut later, *time) - time, head), &mut bytes);
            if *nanos != 0 {
                crate::put(nanos, &mut bytes);
            }
            bytes.extend_from_slice(new.as_ref().map_or(&[], |key| key));
        }
        (keys.len() <= MAX_KEYS).then(|| Entries(SmallVec::from_slice(&bytes)))
    }

    pub fn add(&mut self, cell: CounterCell, distinct: &[KeyDigest]) {
        let empty = Entry { cell: CounterCell { count: 0, nanos: 0, ..cell }, key: None };
        let first = self.0.partition_point(|own| own.cell.time > cell.time);
        if self.at(cell.time).is_empty() {
            self.0.insert(first, empty);
        }
        self.0[first].cell.absorb(&cell);
        for &key in distinct {
            match self.at(cell.time).iter_mut().find(|own| own.key.is_none()) {
                Some(free) => free.key = Some(key),
                None => self.0.insert(first + 1, Entry { key: Some(key), ..empty }),
            }
        }
    }

    /// Undoes an [`Self::add`]. Putting a wrong clock right can move a payment and its entry apart, so it takes the nearest.
    pub fn subtract(&mut self, cell: CounterCell, distinct: &[KeyDigest]) {
        let distance = |own: &&mut Entry| own.cell.time.abs_diff(cell.time);
        let holders = self.0.iter_mut().filter(|own| own.cell.count >= cell.count);
        holders.min_by_key(distance).into_iter().for_each(|own| own.cell.give_up(&cell));
        for key in distinct {
            let sightings = self.0.iter_mut().filter(|own| own.key == Some(*key));
            sightings.min_by_key(distance).into_iter().for_each(|own| own.key = None);
        }
    }

    fn at(&mut self, time: Millis) -> &mut [Entry] {
        let first = self.0.partition_point(|own| own.cell.time > time);
        let count = self.0[first..].iter().take_while(|own| own.cell.time == time).count();
        &mut self.0[first..first + count]
    }
}

impl FromIterator<Entry> for Unpacked {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut all = Self::default();
        entries.into_iter().for_each(|Entry { cell, key }| all.add(cell, key.as_slice()));
        all
    }
}

impl Serialize for Entries {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self(SmallVec::from_slice(bytes)))
    }
}
