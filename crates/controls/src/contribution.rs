//! Which counters a payment is in, so that a correction can find them.

use crate::Counts;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use window::Millis;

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

/// What a control counts at one moment. Its times are [steady](crate::Controls::steady).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UsageWindow {
    /// See [`Contribution::serial`].
    pub serial: u32,

    /// Whether denied and voided payments count.
    pub counts: Counts,
    /// A payment that counts at an earlier time has left a sliding window.
    pub horizon: Millis,
    /// A payment that arrived earlier is of another period.
    pub period_start: Millis,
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
