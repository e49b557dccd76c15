//! How the times of earlier payments have moved, each time that a clock which was far ahead was put right.
//!
//! The records in memory are rewritten at once. Those in the archive are too many, so they are moved whenever one is read.

use crate::payment::{Id, Number, Payment};
use controls::Closure;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use window::{Millis, Placement};

/// Oldest first. A clone is quick. This is a stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Retimings(Arc<Vec<Retiming>>);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Retiming {
    /// It moves the payments up to this event.
    pub through: Number,
    pub closure: Closure,
    /// Where those have been put in the statistics.
    pub placement: Placement,
}

impl Retimings {
    pub fn add(&mut self, retiming: Retiming) {
        Arc::make_mut(&mut self.0).push(retiming);
    }

    fn due_for(&self, payment: &Payment) -> impl Iterator<Item = &Retiming> + use<'_> {
        let number = payment.number;
        self.0.iter().skip(payment.retimed).filter(move |own| number <= own.through)
    }

    #[inline]
    pub fn arrival_of(&self, payment: &Payment) -> Millis {
        self.due_for(payment).fold(payment.arrival, |time, own| own.closure.moved(time))
    }

    /// For a payment of the ledger.
    #[inline]
    pub fn applied_to(&self, mut payment: Payment) -> Payment {
        for Retiming { closure, placement, .. } in self.due_for(&payment) {
            let time = payment.time;
            payment.retime(*closure);
            payment.retimed = self.0.len();
            if payment.time != time {
                payment.placement =
                    payment.placement.and(payment.is_correctable().then_some(*placement));
            }
        }
        payment
    }

    pub fn is_sound(&self) -> bool {
        self.0.iter().all(|own| own.closure.is_sound())
    }
}

impl Payment {
    pub(crate) fn retime(&mut self, closure: Closure) {
        let later = self.history.iter_mut().map(|amended| (&mut amended.at, &mut amended.time));
        for (arrival, time) in later.chain([(&mut self.arrival, &mut self.time)]) {
            *arrival = closure.moved(*arrival);
            *time = closure.moved_within(*time, *arrival);
        }
        self.copy.iter_mut().for_each(|copy| copy.retime(closure));
    }

    /// Whether the statistics can take it out again.
    fn is_correctable(&self) -> bool {
        (self.id != Id::None || self.hold_for.is_some())
            && self.exceeded.is_empty()
            && !self.is_migrated
    }
}
