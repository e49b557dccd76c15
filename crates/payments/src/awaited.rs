//! The clearings and reversals that have come before their payments.

use crate::life::Amended;
use crate::payment::{Id, Payment};
use crate::payments::Payments;
use controls::Digest;
use window::{Millis, Name};

/// How long the events of an id wait, from the latest of them.
pub(crate) const WAIT: Millis = 7 * 24 * 60 * 60 * 1_000;

const MAX_IDS: usize = 100_000;
const MAX_BYTES: u64 = 16 << 20;

impl Payments {
    /// Whether one more event of an id can wait, which `is_new` if none does yet.
    pub fn can_await(&self, is_new: bool) -> bool {
        self.awaited.len() + usize::from(is_new) <= MAX_IDS && self.awaited.bytes() < MAX_BYTES
    }

    /// The record takes a new number, so that the oldest comes first.
    pub fn await_event(&mut self, id: &Name, event: Amended) {
        let earlier = self.awaited.find(&self.digester.digest(id));
        earlier.iter().for_each(|earlier| self.awaited.remove(earlier));
        let (number, now) = (self.next_event(), event.at);
        let mut history = earlier.unwrap_or_default().history;
        history.push(event);
        history.iter_mut().for_each(|amended| amended.number = number);
        let id = Id::Text(id.clone());
        self.awaited.insert(&Payment {
            number,
            id,
            arrival: now,
            time: now,
            is_awaited: true,
            history,
            ..Payment::default()
        });
    }

    /// Those of this id, unless its payment cannot take them all, as a refund takes no clearing.
    pub fn take_awaited(&mut self, id: &Digest, payment: &Payment) -> Vec<Amended> {
        let Some(awaited) = self.awaited.find(id) else { return Vec::new() };
        if awaited.events().any(|event| payment.lacks(event).is_err()) {
            return Vec::new();
        }
        self.awaited.remove(&awaited);
        awaited.history
    }

    /// No sweep can do this, since what is refused depends on it.
    pub fn expire_awaited(&mut self, given_up: Millis) {
        while let Some(oldest) = self.awaited.first_from(0).filter(|own| own.arrival <= given_up) {
            self.awaited.remove(&oldest);
        }
    }
}
