//! Which counters a payment is in, so that a correction can find them.

use crate::KeyDigest;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use window::{Amount, Currency, Millis, Name};

/// One counter that a payment was added to. It names the payment's keys by their positions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contribution {
    /// The serial number of the control's counters. A reset gives them a new one.
    pub serial: u32,
    /// The lowest bit says whether the amount was added to the sum. Above it is one more than the key's position, or
    /// zero for a control's one counter for all.
    key_and_sum: u16,
    /// One bit for each key that was counted as distinct.
    distinct: u32,
}

/// In the order of the controls' names, and then of the keys.
pub type Contributions = SmallVec<[Contribution; 4]>;

/// A payment or one of its increments, as its record has it. Its times are [steady](crate::Controls::steady).
#[derive(Clone, Copy)]
pub struct Counted<'a> {
    /// That of its own event.
    pub number: u64,
    /// That of its payment's first event.
    pub payment: u64,
    /// When it counts.
    pub time: Millis,
    /// When it was recorded.
    pub arrival: Millis,
    /// Its payment's.
    pub keys: &'a [CountedKey],
    /// Its payment's.
    pub currency: Option<Currency>,
    /// The counters that took it when it came.
    pub contributions: &'a [Contribution],
    /// It adds only to the sums of approved payments, and not to their counts.
    pub is_increment: bool,
    /// Otherwise it was recorded without asking the controls.
    pub is_decision: bool,
    /// No control counts a refund.
    pub is_refund: bool,
    /// It is only an attempt, and always will be.
    pub is_denial: bool,
    /// It has overruled a denial, which the controls that count attempts have in its place.
    pub was_attempted: bool,
}

impl Counted<'_> {
    /// Whether it came up to this event, and counts before this time.
    pub(crate) fn is_before(&self, (number, time): (u64, Millis)) -> bool {
        self.number <= number && self.time < time
    }
}

/// A key of a recorded payment.
#[derive(Clone)]
pub struct CountedKey {
    /// What its counters are found by.
    pub digest: KeyDigest,
    /// `None` once it has been erased.
    pub text: Option<Name>,
    /// What came before the event with this number no longer counts under it.
    pub reset: u64,
}

/// How a payment counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Share {
    /// Its latest amount.
    pub amount: Amount,
    /// Otherwise only the controls that count attempts have it.
    pub is_approved: bool,
}

impl Contribution {
    /// `key` is `None` for a control's one counter for all.
    pub fn new(
        serial: u32,
        key: Option<usize>,
        is_summed: bool,
        distinct: impl Iterator<Item = usize>,
    ) -> Self {
        let key_and_sum = (key.map_or(0, |key| key + 1) as u16) << 1 | u16::from(is_summed);
        let distinct = distinct.fold(0, |bits, key| bits | 1_u32.unbounded_shl(key as u32));
        Self { serial, key_and_sum, distinct }
    }

    /// The position of the counter's key.
    pub fn key(self) -> Option<usize> {
        usize::from(self.key_and_sum >> 1).checked_sub(1)
    }

    /// Whether the amount is in the counter's sum. One in another currency is not.
    pub fn is_summed(self) -> bool {
        self.key_and_sum & 1 == 1
    }

    pub(crate) fn distinct(self) -> impl Iterator<Item = usize> {
        (0..u32::BITS as usize).filter(move |key| self.distinct >> key & 1 == 1)
    }
}
