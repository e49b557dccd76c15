//! Counts new transactions.
//!
//! A batch spends its time waiting for memory. So it goes through one structure after another, in short loops whose
//! turns the processor can overlap.

use super::Total;
use crate::budget::Booking;
use crate::series::{Entry, Owner};
use crate::table::{Handle, HashedKey};
use crate::timeline::Tick;
use crate::{Currency, Engine, Transaction};
use smallvec::SmallVec;

/// What this many keys touch still fits the processor's cache.
const KEYS_PER_ROUND: usize = 256;

/// The handles of the keys that were added to, in order.
pub type Handles = SmallVec<[Handle; 16]>;

type KeyEntries<'a> = SmallVec<[(HashedKey<'a>, Entry); 4]>;

impl Engine {
    /// Counts a transaction that arrives now. The engine must [retain](Self::retains) it, and its keys must be distinct.
    /// Only a correctable one can be [changed](Self::change) later.
    #[inline]
    pub fn add(&mut self, transaction: &Transaction, is_correctable: bool) -> Handles {
        let (entry, mut handles) = (self.entry_of(transaction, is_correctable), Handles::new());
        let Self { timeline, memory, totals, snapshot, .. } = self;
        let total = match totals.get_mut(&transaction.currency) {
            Some(total) => total,
            None => totals.entry(transaction.currency).or_insert_with(|| Total::new(timeline)),
        };
        let slice = timeline.slice(entry.tick);
        if let Some(snapshot) = snapshot {
            snapshot.before_total_changes(
                transaction.currency,
                total,
                Some(entry.tick),
                Some(slice),
                timeline,
            );
        }
        let booking = &mut Booking::new(timeline, memory);
        total.sketches.insert(slice, entry.amount, booking);
        total.series.insert(entry, Owner::Total, booking);
        if !transaction.keys.is_empty() {
            self.add_to_keys(
                &self.key_entries(transaction, entry).collect::<KeyEntries<'_>>(),
                &mut handles,
            );
        }
        handles
    }

    /// Like [`Self::add`] for each that it retains, and quicker.
    #[inline]
    pub fn add_all<'a>(
        &mut self,
        mut all: impl ExactSizeIterator<Item = (&'a Transaction, bool)>,
    ) -> Handles {
        if all.len() == 1 {
            let only = all.next().filter(|(only, _)| self.retains(only));
            return only
                .map(|(only, is_correctable)| self.add(only, is_correctable))
                .unwrap_or_default();
        }
        let (mut of_totals, mut of_keys) = (Vec::with_capacity(all.len()), KeyEntries::new());
        let (mut handles, keys_before) = (Handles::new(), self.keys.slots_in_use());
        for (transaction, is_correctable) in all {
            if !self.retains(transaction) {
                continue;
            }
            let entry = self.entry_of(transaction, is_correctable);
            of_totals.push((transaction.currency, entry));
            if !transaction.keys.is_empty() {
                of_keys.extend(self.key_entries(transaction, entry));
            }
            if of_keys.len() >= KEYS_PER_ROUND {
                self.add_to_keys(&of_keys, &mut handles);
                of_keys.clear();
            }
        }
        self.add_to_keys(&of_keys, &mut handles);
        self.add_to_totals(of_totals);
        // Expired keys no longer count against the limit, and a flood of batches leaves the sweep few turns to free them.
        let Self { timeline, memory, keys, snapshot, .. } = self;
        let new_keys = keys.slots_in_use().saturating_sub(keys_before);
        keys.sweep(new_keys, &mut Booking::new(timeline, memory), snapshot.as_deref_mut());
        handles
    }

    /// Changes nothing, but makes it quicker to check or add these one by one straight afterwards.
    pub fn prefetch<'a>(&self, transactions: impl Iterator<Item = &'a Transaction>) {
        let live = transactions.filter(|each| self.retains(each));
        let all: KeyEntries<'_> =
            live.flat_map(|each| self.key_entries(each, self.entry_of(each, false))).collect();
        self.keys.prefetch(&all);
    }

    #[inline]
    fn entry_of(&self, transaction: &Transaction, is_correctable: bool) -> Entry {
        debug_assert!(self.retains(transaction));
        Entry {
            tick: self.timeline.tick(self.time_of(transaction)),
            amount: transaction.amount,
            is_correctable,
        }
    }

    fn key_entries<'a>(
        &self,
        transaction: &'a Transaction,
        entry: Entry,
    ) -> impl Iterator<Item = (HashedKey<'a>, Entry)> {
        transaction.keys.iter().map(move |key| (self.keys.hashed(transaction.currency, key), entry))
    }

    fn add_to_totals(&mut self, mut all: Vec<(Option<Currency>, Entry)>) {
        let Self { timeline, memory, totals, snapshot, .. } = self;
        all.sort_by_key(|(currency, _)| Currency::number(*currency));
        for same in all.chunk_by(|(one, _), (next, _)| one == next) {
            let (currency, entries) = (same[0].0, in_order_of_time(same, timeline.live.first));
            let total = totals.entry(currency).or_insert_with(|| Total::new(timeline));
            if let Some(snapshot) = snapshot {
                for &Entry { tick, .. } in &entries {
                    let slice = Some(timeline.slice(tick));
                    snapshot.before_total_changes(currency, total, Some(tick), slice, timeline);
                }
            }
            total.insert_all(&entries, &mut Booking::new(timeline, memory));
        }
    }

    fn add_to_keys(&mut self, added: &[(HashedKey<'_>, Entry)], handles: &mut Handles) {
        if added.len() > 1 {
            self.keys.prefetch(added);
        }
        let (Self { timeline, memory, keys, snapshot, .. }, first) = (self, handles.len());
        handles.extend(added.iter().map(|(key, _)| keys.find_or_add(*key)));
        let booking = &mut Booking::new(timeline, memory);
        for (handle, (_, entry)) in handles[first..].iter().zip(added) {
            keys.change(
                *handle,
                Some(entry.tick),
                booking,
                snapshot.as_deref_mut(),
                |key, booking| key.insert(*entry, booking),
            );
        }
    }
}

/// Sorts plain numbers, each a time above a position, which is several times quicker than sorting the entries.
fn in_order_of_time(all: &[(Option<Currency>, Entry)], oldest: Tick) -> Vec<Entry> {
    let position_bits = all.len().next_power_of_two().ilog2();
    let number = |(position, (_, entry)): (usize, &(Option<Currency>, Entry))| {
        let time = entry.tick.saturating_sub(oldest).clamp(0, Tick::MAX >> position_bits);
        time << position_bits | position as i64
    };
    let mut order: Vec<i64> = all.iter().enumerate().map(number).collect();
    order.sort_unstable();
    order.iter().map(|number| all[(number & ((1 << position_bits) - 1)) as usize].1).collect()
}
