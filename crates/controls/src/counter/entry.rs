//! One transaction of a counter that has few.

use super::CounterCell;
use crate::KeyDigest;
use serde::{Deserialize, Serialize};
use window::Millis;

/// Packed, so that one fits into its counter's place in the table.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[repr(C, packed)]
pub(super) struct Packed {
    pub time: Millis,
    nanos: i64,
    /// The key that is counted as distinct.
    pub distinct: Option<KeyDigest>,
}

impl Packed {
    /// `None` if the transaction is too large for an entry.
    pub fn of(cell: CounterCell, distinct: &[KeyDigest]) -> Option<Self> {
        let nanos = cell.nanos.try_into().ok()?;
        let entry = Self { time: cell.time, nanos, distinct: distinct.first().copied() };
        (cell.count == 1 && distinct.len() <= 1).then_some(entry)
    }

    pub fn cell(&self) -> CounterCell {
        CounterCell { time: self.time, count: 1, nanos: self.nanos.into() }
    }
}
