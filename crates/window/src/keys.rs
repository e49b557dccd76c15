//! The series of every key.

use crate::bucket::Entry;
use crate::ledger::Ledger;
use crate::series::Series;
use crate::shards::Shards;
use crate::timeline::{Second, Timeline};
use crate::{Currency, Name};
use std::hash::{BuildHasher, Hasher, RandomState};

pub(crate) struct Keys {
    slots: Shards<Slot>,
    /// Keyed with a secret, since strangers choose the names and could otherwise make them collide.
    hasher: RandomState,
}

/// Names of up to 24 bytes lie in the slot itself.
struct Slot {
    name: Name,
    series: Series,
    currency: Option<Currency>,
    /// When its oldest entry expires, so that a sweep need not look at the entries. From the year 2106 on, always.
    due: u32,
}

// A quiet key costs up to 2.3 slots and its entries.
const _: () = assert!(size_of::<Slot>() <= 48);

impl Keys {
    pub fn new() -> Self {
        Self { slots: Shards::new(), hasher: RandomState::new() }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn get(&self, currency: Option<Currency>, name: &str) -> Option<&Series> {
        let hash = hash(&self.hasher, currency, name);
        self.slots.table(hash).find(hash, |slot| slot.is(currency, name)).map(|slot| &slot.series)
    }

    pub fn in_shard(
        &self,
        shard: usize,
    ) -> impl Iterator<Item = (Option<Currency>, &str, &Series)> {
        self.slots.values(shard).map(|slot| (slot.currency, slot.name.as_str(), &slot.series))
    }

    pub fn insert(
        &mut self,
        currency: Option<Currency>,
        name: &str,
        entry: Entry,
        timeline: &Timeline,
        ledger: &mut Ledger,
    ) {
        let (hasher, expiry) = (&self.hasher, timeline.expiry(entry.tick));
        let hash = hash(hasher, currency, name);
        let slot = self
            .slots
            .table_mut(hash, expiry)
            .entry(hash, |slot| slot.is(currency, name), |slot| slot.hash(hasher))
            .or_insert_with(|| Slot {
                name: name.into(),
                series: Series::default(),
                currency,
                due: u32::MAX,
            })
            .into_mut();
        slot.due = slot.due.min(narrow(expiry));
        slot.series.insert(entry, name.len(), timeline, ledger);
    }

    pub fn sweep(&mut self, shard: usize, timeline: &Timeline) {
        let next_due = |slot: &mut Slot| {
            if Second::from(slot.due) <= timeline.second() {
                slot.due = narrow(slot.series.sweep(timeline)?);
            }
            Some(slot.due.into())
        };
        self.slots.sweep(shard, timeline.second(), next_due, |slot| slot.hash(&self.hasher));
    }
}

impl Slot {
    fn is(&self, currency: Option<Currency>, name: &str) -> bool {
        self.currency == currency && self.name == name
    }

    fn hash(&self, hasher: &RandomState) -> u64 {
        hash(hasher, self.currency, &self.name)
    }
}

fn hash(hasher: &RandomState, currency: Option<Currency>, name: &str) -> u64 {
    let mut hasher = hasher.build_hasher();
    hasher.write(&Currency::bytes_or_zeros(currency));
    hasher.write(name.as_bytes());
    hasher.finish()
}

fn narrow(second: Second) -> u32 {
    second.clamp(0, u32::MAX.into()) as u32
}
