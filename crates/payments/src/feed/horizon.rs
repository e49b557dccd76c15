//! How far the ledger has forgotten, by number.
//!
//! The ledger forgets by time, and a cursor has only a number. So the last number of each slice of time is noted.

use crate::Number;
use serde::{Deserialize, Serialize};
use window::Millis;

/// A reader may be told this share of the retention too soon that it has missed events.
const SLICES: i64 = 1_024;

/// Each slice's first arrival and last number, oldest first. This is a stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Horizon(Vec<(Millis, Number)>);

impl Horizon {
    /// `forgotten` is asked only now and then.
    #[inline]
    pub fn note(
        &mut self,
        (arrival, number): (Millis, Number),
        retention: i64,
        forgotten: impl FnOnce() -> Millis,
    ) {
        match self.0.last_mut() {
            Some((first, last)) if arrival <= first.saturating_add(retention / SLICES) => {
                *last = number
            }
            _ => {
                self.0.drain(..self.slices_lost(forgotten()).saturating_sub(1));
                self.0.push((arrival, number));
            }
        }
    }

    /// No later record has arrived by the time `forgotten`. Zero if none has.
    pub fn lost(&self, forgotten: Millis) -> Number {
        self.0[..self.slices_lost(forgotten)].last().map_or(0, |(_, last)| *last)
    }

    fn slices_lost(&self, forgotten: Millis) -> usize {
        self.0.partition_point(|(first, _)| *first <= forgotten)
    }

    /// As it is once every record has been deleted.
    pub fn cleared(&self) -> Self {
        Self(Vec::from_iter(self.0.last().map(|(_, last)| (Millis::MIN, *last))))
    }

    pub fn retime(&mut self, moved: impl Fn(Millis) -> Millis) {
        let timed = self.0.iter_mut().filter(|(first, _)| *first > Millis::MIN);
        timed.for_each(|(first, _)| *first = moved(*first));
    }

    pub fn is_sound(&self) -> bool {
        self.0.iter().all(|(first, last)| {
            controls::is_in_range(*last) && (*first == Millis::MIN || controls::is_in_range(*first))
        })
    }
}
