//! The pieces that only format 2 wrote.

use super::format::{StoredCell, UnreadableSnapshot};
use crate::{Amount, Currency, Exceeded, Handle, Millis};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// It knew only its five largest and smallest amounts.
#[derive(Serialize, Deserialize)]
pub(super) struct Cell {
    count: u64,
    sum: (i128, i64),
    /// How much of each list is known. A list of which nothing is still has one item, as a bound.
    known: [u8; 2],
    /// The largest amounts, and the smallest with their bits inverted: the first, and then the steps down to the others.
    extremes: [SmallVec<[i128; 5]>; 2],
}

#[derive(Serialize, Deserialize)]
pub(super) struct Id {
    /// That of its arrival, in milliseconds.
    pub age: u64,
    pub id: [u8; 12],
    pub content: [u8; 6],
    pub exceeded: u64,
    pub is_refund: bool,
    pub nanos: Option<i128>,
    pub currency: u16,
    pub tick_age: Option<u64>,
    pub slice_age: Option<u64>,
    pub keys: SmallVec<[Handle; 4]>,
}

/// What an engine of format 2 remembered of a transaction that had an id.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Format2Id {
    /// The digests of the id and of what was sent with it.
    pub fingerprint: ([u8; 12], [u8; 6]),
    pub arrival: Millis,
    pub exceeded: Exceeded,
    pub is_refund: bool,
    /// `None` once it is voided.
    pub amount: Option<Amount>,
    pub currency: Option<Currency>,
    /// Where it lies in the series and in the percentiles. `None` if it has left them.
    pub times: [Option<Millis>; 2],
    pub keys: SmallVec<[Handle; 4]>,
}

impl Cell {
    /// The known amounts are listed, and the last of each list bounds the others.
    pub fn upgraded(self) -> Result<StoredCell, UnreadableSnapshot> {
        let [largest, smallest] = [0, 1].map(|side| {
            let stored = self.extremes[side].iter().scan(0_i128, |nanos, step| {
                *nanos = nanos.saturating_add(*step);
                Some(if side == 0 { *nanos } else { !*nanos })
            });
            stored.collect::<Vec<_>>()
        });
        let bounds = smallest.last().zip(largest.last()).ok_or(UnreadableSnapshot)?;
        let known = largest
            .iter()
            .take(self.known[0].into())
            .chain(smallest.iter().take(self.known[1].into()));
        // In a small cell, the ends of the two lists are the same amounts.
        let correctable =
            known.copied().take(self.count.try_into().unwrap_or(usize::MAX)).collect();
        Ok(StoredCell {
            count: self.count,
            sum: self.sum,
            settled: [*bounds.0, *bounds.1],
            correctable,
        })
    }
}
