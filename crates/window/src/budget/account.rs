//! Counts the logical bytes in use.

use crate::timeline::{Second, Tick, Timeline};
use std::collections::BTreeMap;

/// A prime, since the seconds of a long retention are multiples of a power of two.
const RECENT_SECONDS: usize = 127;

/// Every charge is booked under the second when its cause expires. So memory returns with time alone, whether or not
/// a sweep has freed it yet.
pub(crate) struct MemoryAccount {
    by_expiry: BTreeMap<Second, i64>,
    /// Some of those seconds, with bytes that have yet to be added there. It spares most bookings a search.
    recent: [(Second, i64); RECENT_SECONDS],
    used: i64,
}

/// Books what one change takes and gives back.
pub(crate) struct Booking<'a> {
    pub timeline: &'a Timeline,
    memory: &'a mut MemoryAccount,
}

impl Default for MemoryAccount {
    fn default() -> Self {
        Self { by_expiry: BTreeMap::new(), recent: [(Second::MIN, 0); RECENT_SECONDS], used: 0 }
    }
}

impl MemoryAccount {
    pub fn used(&self) -> u64 {
        self.used.max(0).unsigned_abs()
    }

    /// The bytes that return in each second, soonest first.
    pub fn releases(&self) -> impl Iterator<Item = (Second, i64)> {
        self.by_expiry.iter().map(|(second, bytes)| {
            let (recent, pending) = self.recent[place_of(*second)];
            (*second, bytes + if recent == *second { pending } else { 0 })
        })
    }

    pub fn release_through(&mut self, now: Second) {
        while let Some(earliest) =
            self.by_expiry.first_entry().filter(|earliest| *earliest.key() <= now)
        {
            let (second, bytes) = earliest.remove_entry();
            self.used -= bytes;
            let recent = &mut self.recent[place_of(second)];
            if recent.0 == second {
                self.used -= std::mem::replace(recent, (Second::MIN, 0)).1;
            }
        }
    }

    #[inline]
    fn add(&mut self, expiry: Second, bytes: i64) {
        let place = place_of(expiry);
        if self.recent[place].0 != expiry {
            self.make_recent(expiry);
        }
        self.recent[place].1 += bytes;
        self.used += bytes;
    }

    #[cold]
    fn make_recent(&mut self, expiry: Second) {
        let (other, pending) = std::mem::replace(&mut self.recent[place_of(expiry)], (expiry, 0));
        self.by_expiry.entry(other).and_modify(|bytes| *bytes += pending);
        self.by_expiry.entry(expiry).or_default();
    }
}

fn place_of(second: Second) -> usize {
    second as u32 as usize % RECENT_SECONDS
}

impl<'a> Booking<'a> {
    pub fn new(timeline: &'a Timeline, memory: &'a mut MemoryAccount) -> Self {
        Self { timeline, memory }
    }

    /// Charges for something that expires with `tick`.
    pub fn charge(&mut self, tick: Tick, bytes: u64) {
        self.book(self.timeline.release(tick), bytes as i64);
    }

    pub fn refund(&mut self, tick: Tick, bytes: u64) {
        self.book(self.timeline.release(tick), -(bytes as i64));
    }

    /// What has been released already is neither charged nor refunded.
    pub fn book(&mut self, release: Second, bytes: i64) {
        if bytes != 0 && release > self.timeline.second() {
            self.memory.add(release, bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_return_in_the_second_that_they_were_booked_under() {
        let (mut rng, mut memory, mut booked) =
            (fastrand::Rng::with_seed(1), MemoryAccount::default(), Vec::new());
        for now in 0..600 {
            memory.release_through(now);
            booked.retain(|(second, _)| *second > now);
            for _ in 0..3 {
                let (second, bytes) = (now + rng.i64(1..400), rng.i64(1..100));
                memory.add(second, bytes);
                booked.push((second, bytes));
            }
            let left_at = |time| -> i64 {
                booked.iter().filter(|(second, _)| *second > time).map(|(_, bytes)| bytes).sum()
            };
            assert_eq!(memory.used() as i64, left_at(now));
            let (second, _) = booked[rng.usize(..booked.len())];
            let later = memory.releases().filter(|(own, _)| *own > second);
            assert_eq!(later.map(|(_, bytes)| bytes).sum::<i64>(), left_at(second));
        }
    }
}
