//! Changes what has been counted.

use super::Total;
use crate::budget::Booking;
use crate::series::{Entry, Owner, Series};
use crate::{Amount, Currency, Engine, Handle, Millis, Name, Placement};

/// Says where a correctable transaction is counted.
#[derive(Debug, Clone, Copy)]
pub struct Counted<'a> {
    /// When it counts. If the stored times have been moved since, this must have moved with them.
    pub time: Millis,
    /// What [`Engine::placement`] gave when it was added.
    pub placement: Placement,
    /// The transaction's.
    pub currency: Option<Currency>,
    /// Its keys, but for those that have been reset since.
    pub keys: &'a [Name],
}

impl Engine {
    /// Has a transaction count with another amount, at its original time. `None` is not counting at all. Every
    /// statistic follows exactly, and it is never refused for want of memory.
    pub fn change(&mut self, counted: Counted<'_>, before: Option<Amount>, after: Option<Amount>) {
        let (tick, slice) = self.locate(counted.time, counted.placement);
        if before == after || (tick, slice) == (None, None) {
            return;
        }
        let entries = |amount: Option<Amount>| {
            Some(Entry { tick: tick?, amount: amount?, is_correctable: true })
        };
        let replace = |series: &mut Series, owner, booking: &mut Booking<'_>| {
            entries(before).into_iter().for_each(|entry| series.remove(entry, owner, booking));
            entries(after).into_iter().for_each(|entry| series.insert(entry, owner, booking));
        };
        let Self { timeline, memory, totals, keys, snapshot, .. } = self;
        let booking = &mut Booking::new(timeline, memory);
        let total = totals.entry(counted.currency).or_insert_with(|| Total::new(timeline));
        if let Some(snapshot) = snapshot {
            snapshot.before_total_changes(counted.currency, total, tick, slice, timeline);
        }
        replace(&mut total.series, Owner::Total, booking);
        // Sketches expire by whole slices, and so not together with the series.
        if let Some(slice) = slice {
            after.into_iter().for_each(|amount| total.sketches.insert(slice, amount, booking));
            before
                .into_iter()
                .for_each(|amount| total.sketches.remove(slice, amount, &total.series, booking));
        }
        for name in counted.keys.iter().filter(|_| tick.is_some()) {
            let handle = keys.find_or_add(keys.hashed(counted.currency, name));
            keys.change(handle, tick, booking, snapshot.as_deref_mut(), |key, booking| {
                let owner = key.owner();
                replace(&mut key.series, owner, booking);
            });
        }
    }

    /// Notes that a transaction will not be changed again, which frees memory. No answer depends on it.
    pub fn settle(&mut self, counted: Counted<'_>, amount: Amount) {
        let (Some(tick), _) = self.locate(counted.time, counted.placement) else { return };
        let entry = Entry { tick, amount, is_correctable: true };
        let Self { timeline, memory, totals, keys, snapshot, .. } = self;
        let booking = &mut Booking::new(timeline, memory);
        if let Some(total) = totals.get_mut(&counted.currency) {
            if let Some(snapshot) = snapshot {
                snapshot.before_total_changes(counted.currency, total, Some(tick), None, timeline);
            }
            total.series.settle(entry, booking);
        }
        for name in counted.keys {
            if let Some(handle) = keys.find(counted.currency, name) {
                keys.change(
                    handle,
                    Some(tick),
                    booking,
                    snapshot.as_deref_mut(),
                    |key, booking| key.series.settle(entry, booking),
                );
            }
        }
    }

    /// Starts the key from zero, in every currency. Totals and other keys keep their amounts.
    pub fn reset(&mut self, key: &str) {
        let Self { timeline, memory, totals, keys, snapshot, .. } = self;
        // A key that has a live transaction has it in its currency's total too.
        for currency in totals.keys() {
            if let Some(handle) = keys.find(*currency, key) {
                keys.reset(handle, &mut Booking::new(timeline, memory), snapshot.as_deref_mut());
            }
        }
    }

    /// The key that a transaction was added to under this handle. `None` if it has been reset since.
    pub fn key_name(&self, handle: Handle) -> Option<&Name> {
        self.keys.name_of(handle)
    }
}
