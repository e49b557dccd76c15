//! The series of every key.

use super::slab::{Handle, Slab};
use super::wheel::Wheel;
use super::{SHARDS, shard_of};
use crate::budget::Booking;
use crate::series::{Entry, Owner, Series};
use crate::snapshot::PendingSnapshot;
use crate::timeline::{Second, Tick, Timeline};
use crate::{Amount, Currency, Name};
use hashbrown::HashTable;
use siphasher::sip::SipHasher13;
use smallvec::SmallVec;
use std::hash::Hasher;
use std::hint::black_box;

/// A step of a sweep looks at this many keys, or at more where that is needed to get through them all.
const KEYS_PER_SWEEP: usize = 256;

/// The wheel may hold this many places that are out of date, however few keys there are.
const SPARE_PLACES: usize = 4_096;

/// A key is looked at within this many seconds, so that the low bits of a second can stand for it.
const LONGEST_WAIT: Second = 1 << 30;

pub(crate) struct KeyTable {
    slots: Slab<Key>,
    index: Box<[HashTable<Handle>]>,
    wheel: Wheel,
    /// Keyed with a secret, since strangers choose the names and could otherwise make them collide.
    hasher: SipHasher13,
    /// A key has this mark unless the snapshot under way has yet to write it.
    saved: bool,
}

/// Names of up to 24 bytes, and up to three transactions, lie in the key itself.
pub(crate) struct Key {
    pub name: Name,
    pub series: Series,
    /// See [`Currency::number`].
    currency: u16,
    /// It has no name any more, and is not in the index. It holds on to its handle for as long as a correction may
    /// name it, by one entry at the time of its newest.
    pub is_reset: bool,
    mark: bool,
    /// The low bits of the second in which the wheel has it. Its other places in the wheel are out of date.
    due: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct HashedKey<'a> {
    hash: u64,
    currency: u16,
    name: &'a str,
}

const _: () = assert!(size_of::<Option<Key>>() <= 72);

impl KeyTable {
    pub fn new(secret: &[u8; 16]) -> Self {
        Self {
            slots: Slab::new(),
            index: (0..SHARDS).map(|_| HashTable::new()).collect(),
            wheel: Wheel::default(),
            hasher: SipHasher13::new_with_key(secret),

            saved: false,
        }
    }

    pub fn len(&self) -> usize {
        self.index.iter().map(HashTable::len).sum()
    }

    /// Quicker than [`Self::len`], and counts the keys that have been reset too.
    pub fn slots_in_use(&self) -> usize {
        self.slots.len()
    }

    pub fn get(&self, currency: Option<Currency>, name: &str) -> Option<&Series> {
        self.slots.get(self.find(currency, name)?).map(|key| &key.series)
    }

    /// `None` if the key has been reset.
    pub fn name_of(&self, handle: Handle) -> Option<&Name> {
        self.slots.get(handle).filter(|key| !key.is_reset).map(|key| &key.name)
    }

    pub fn find(&self, currency: Option<Currency>, name: &str) -> Option<Handle> {
        let HashedKey { hash, currency, name } = self.hashed(currency, name);
        self.find_hashed(hash, currency, name)
    }

    fn find_hashed(&self, hash: u64, currency: u16, name: &str) -> Option<Handle> {
        let is_it = |handle: &Handle| {
            self.slots.get(*handle).is_some_and(|key| key.currency == currency && key.name == name)
        };
        self.index[shard_of(hash)].find(hash, is_it).copied()
    }

    pub fn iter_from(&self, handle: Handle) -> impl Iterator<Item = (Handle, &Key)> {
        self.slots.iter_from(handle)
    }

    pub fn hashed<'a>(&self, currency: Option<Currency>, name: &'a str) -> HashedKey<'a> {
        let currency = Currency::number(currency);
        HashedKey { hash: hash(self.hasher, currency, name), currency, name }
    }

    /// Loads the memory that adding to these keys at these ticks will need, in short loops whose waits overlap.
    pub fn prefetch(&self, keys: &[(HashedKey<'_>, Entry)]) {
        let likely = |(key, entry): &(HashedKey<'_>, Entry)| {
            Some((*self.index[shard_of(key.hash)].find(key.hash, |_| true)?, entry.tick))
        };
        let handles: SmallVec<[_; 8]> = keys.iter().filter_map(likely).collect();
        handles.iter().for_each(|(handle, _)| load(&self.slots, *handle));
        Series::prefetch(
            handles
                .iter()
                .filter_map(|(handle, tick)| Some((&self.slots.get(*handle)?.series, *tick))),
        );
    }

    /// The key's handle. A new key must get an entry before it is read or swept.
    pub fn find_or_add(&mut self, HashedKey { hash, currency, name }: HashedKey<'_>) -> Handle {
        self.find_hashed(hash, currency, name).unwrap_or_else(|| {
            let handle = self.slots.free_handle();
            self.add(handle, currency, Some((name, hash)));
            handle
        })
    }

    /// Adds a key of a snapshot under the handle that it had. One without a name has been reset.
    pub fn add_at(&mut self, handle: Handle, currency: Option<Currency>, name: Option<&str>) {
        if self.slots.get(handle).is_none() {
            let currency = Currency::number(currency);
            self.add(handle, currency, name.map(|name| (name, hash(self.hasher, currency, name))));
        }
    }

    fn add(&mut self, handle: Handle, currency: u16, hashed_name: Option<(&str, u64)>) {
        let (name, is_reset) =
            (hashed_name.map_or("", |(name, _)| name).into(), hashed_name.is_none());
        let key =
            Key { name, series: Series::default(), currency, is_reset, mark: self.saved, due: 0 };
        self.slots.insert(handle, key);
        if let Some((_, hash)) = hashed_name {
            let table = &mut self.index[shard_of(hash)];
            if table.len() == table.capacity() {
                // Growing hashes every name, and would wait for each in turn.
                table.iter().for_each(|other| load(&self.slots, *other));
            }
            table.insert_unique(hash, handle, |other| hash_of(&self.slots, self.hasher, *other));
        }
    }

    /// Changes a key's series at `tick`, or else as a whole.
    pub fn change(
        &mut self,
        handle: Handle,
        tick: Option<Tick>,
        booking: &mut Booking<'_>,
        snapshot: Option<&mut PendingSnapshot>,
        change: impl FnOnce(&mut Key, &mut Booking<'_>),
    ) {
        let Some(key) = self.slots.get_mut(handle) else { return };
        if let Some(snapshot) = snapshot.filter(|_| key.mark != self.saved)
            && snapshot.before_key_changes(handle, key, tick, booking.timeline)
        {
            key.mark = self.saved;
        }
        change(key, booking);
        self.schedule(handle, booking.timeline);
    }

    /// Makes sure that the wheel has the key no later than it needs a look, or removes it if it is empty.
    fn schedule(&mut self, handle: Handle, timeline: &Timeline) {
        let Some(key) = self.slots.get_mut(handle) else { return };
        let Some(due) = key.series.next_sweep(timeline) else { return self.remove(handle) };
        let due = due.clamp(timeline.second() + 1, timeline.second() + LONGEST_WAIT);
        if key.due == 0 || (low_bits(due).wrapping_sub(key.due) as i32) < 0 {
            key.due = low_bits(due);
            self.wheel.push(due, handle);
            if self.wheel.len() > 3 * self.slots.len() + SPARE_PLACES {
                self.rebuild_wheel(timeline.second());
            }
        }
    }

    /// Drops the places that are out of date. Keys that are voided away would otherwise leave theirs for a retention.
    fn rebuild_wheel(&mut self, now: Second) {
        let mut wheel = Wheel::default();
        for (handle, key) in self.iter_from(0) {
            wheel.push(now + Second::from(key.due.wrapping_sub(now as u32) as i32), handle);
        }
        self.wheel = wheel;
    }

    fn remove(&mut self, handle: Handle) {
        self.unlist(handle);
        self.slots.remove(handle);
    }

    fn unlist(&mut self, handle: Handle) {
        let hash = hash_of(&self.slots, self.hasher, handle);
        let table = &mut self.index[shard_of(hash)];
        drop(table.find_entry(hash, |own| *own == handle).map(|found| found.remove()));
        if table.len() <= table.capacity() / 4 {
            table.shrink_to(2 * table.len(), |other| hash_of(&self.slots, self.hasher, *other));
        }
    }

    /// Forgets the key's name and transactions. The name then starts a new key.
    pub fn reset(
        &mut self,
        handle: Handle,
        booking: &mut Booking<'_>,
        snapshot: Option<&mut PendingSnapshot>,
    ) {
        self.unlist(handle);
        self.change(handle, None, booking, snapshot, |key, booking| {
            let newest =
                key.series.newest().filter(|newest| booking.timeline.live.contains(*newest));
            key.series.clear(key.owner(), booking);
            (key.name, key.is_reset) = (Name::default(), true);
            newest.into_iter().for_each(|tick| {
                key.insert(
                    Entry { tick, amount: Amount::default(), is_correctable: false },
                    booking,
                )
            });
        });
    }

    pub fn is_due(&self, now: Second) -> bool {
        self.wheel.is_due(now)
    }

    /// [`SHARDS`] sweeps of so many keys get through all that are due.
    pub fn keys_per_sweep(&self) -> usize {
        KEYS_PER_SWEEP.max(self.wheel.most().div_ceil(SHARDS))
    }

    /// Frees what has expired in up to `count` of the keys.
    pub fn sweep(
        &mut self,
        count: usize,
        booking: &mut Booking<'_>,
        mut snapshot: Option<&mut PendingSnapshot>,
    ) {
        let horizon = booking.timeline.live.first;
        for _ in 0..count {
            let Some((second, handle)) = self.wheel.pop_due(booking.timeline.second()) else {
                return;
            };
            if self.slots.get(handle).is_some_and(|key| key.due == low_bits(second)) {
                self.change(
                    handle,
                    Some(horizon - 1),
                    booking,
                    snapshot.as_deref_mut(),
                    |key, booking| {
                        key.series.tidy(booking);
                        key.due = 0;
                    },
                );
            }
        }
    }

    /// All must be saved before.
    pub fn mark_all_unsaved(&mut self) {
        self.saved = !self.saved;
    }

    pub fn mark_all_saved(&mut self) {
        self.save_from(0, |_, _| true);
    }

    /// Hands the unsaved keys from this handle on to `save`. If that returns false for one, it gives
    /// its handle.
    pub fn save_from(
        &mut self,
        mut from: Handle,
        mut save: impl FnMut(Handle, &Key) -> bool,
    ) -> Option<Handle> {
        loop {
            let handle = self.slots.next_used(from)?;
            if let Some(key) = self.slots.get_mut(handle).filter(|key| key.mark != self.saved) {
                if !save(handle, key) {
                    return Some(handle);
                }
                key.mark = self.saved;
            }
            from = handle + 1;
        }
    }
}

impl Key {
    /// See [`Currency::number`].
    pub fn currency_number(&self) -> u16 {
        self.currency
    }

    pub fn owner(&self) -> Owner {
        Owner::Key { name_bytes: self.name.len() }
    }

    pub fn insert(&mut self, entry: Entry, booking: &mut Booking<'_>) {
        self.series.insert(entry, self.owner(), booking);
    }
}

/// Never zero, which stands for a key that the wheel does not have.
fn low_bits(second: Second) -> u32 {
    (second as u32).max(1)
}

fn hash(mut hasher: SipHasher13, currency: u16, name: &str) -> u64 {
    hasher.write_u16(currency);
    hasher.write(name.as_bytes());
    hasher.finish()
}

/// Brings a key into the cache. It lies across two lines.
fn load(slots: &Slab<Key>, handle: Handle) {
    black_box(slots.get(handle).map(|key| (key.name.len(), key.series.is_busy(), key.due)));
}

fn hash_of(slots: &Slab<Key>, hasher: SipHasher13, handle: Handle) -> u64 {
    slots.get(handle).map_or(0, |key| hash(hasher, key.currency, &key.name))
}

#[cfg(test)]
mod tests {
    use crate::{Config, Counted, Engine, Span, Transaction};

    #[test]
    fn batches_of_new_keys_free_as_many_expired_ones() {
        let mut engine = Engine::new(Config::new(Span::from_secs(1)));
        for round in 0..20 {
            let keyed = |number| Transaction {
                keys: vec![format!("{round}-{number}").into()].into(),
                ..Transaction::default()
            };
            let batch = Vec::from_iter((0..1_000).map(keyed));
            engine.advance(round * 5_000);
            engine.add_all(batch.iter().map(|each| (each, false)));
            assert_eq!(engine.usage().keys, 1_000);
        }
    }

    #[test]
    fn keys_that_are_voided_away_do_not_pile_up_in_the_wheel() {
        let mut engine = Engine::new(Config::new(Span::from_secs(3_600)));
        for number in 0..20_000 {
            let keys = vec![number.to_string().into()];
            engine.add(&Transaction { keys: keys.clone().into(), ..Transaction::default() }, true);
            if number % 1_000 > 0 {
                let counted =
                    Counted { time: 0, placement: engine.placement(), currency: None, keys: &keys };
                engine.change(counted, Some(Default::default()), None);
            }
        }
        assert!(engine.usage().keys == 20 && engine.keys.wheel.len() < 5_000);
        engine.advance(4_000_000);
        while engine.sweep_step() {}
        assert_eq!(engine.usage().keys, 0);
    }
}
