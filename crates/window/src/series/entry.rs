//! One transaction in a series, in two widths. A series is narrow until it gets an entry that does not fit.

use super::bucket::Bucket;
use super::cell::Cell;
use super::ring::Ring;
use crate::Amount;
use crate::timeline::Tick;
use ethnum::I256;
use std::ops::{AddAssign, SubAssign};

const TICK_BITS: u32 = 42;
const AMOUNT_BITS: u32 = 61;

/// Any entry, in 25 bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(Rust, packed)]
pub(crate) struct Entry {
    pub tick: Tick,
    pub amount: Amount,
    /// A cell must keep the amount itself, since it may be taken out again.
    pub is_correctable: bool,
}

/// An entry in 13 bytes: one before the year 2109, with a magnitude below 1.15 billion.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Packed([u8; 13]);

/// A width, named by the type that its entries are kept in.
pub(crate) trait Width: Copy + PartialEq {
    /// An amount in billionths.
    type Nanos: Copy + Ord + Into<i128> + TryFrom<i128> + Default;
    /// It holds 2^64 of those.
    type Sum: Copy
        + Default
        + AddAssign
        + SubAssign
        + From<Self::Nanos>
        + Into<I256>
        + TryFrom<I256>;

    /// The logical bytes of an entry, a cell, a bucket with the spare places in its list, and a ring.
    const ENTRY_BYTES: u64 = size_of::<Self>().next_multiple_of(16) as u64;
    const CELL_BYTES: u64 = size_of::<Cell<Self>>() as u64 + 8;
    const BUCKET_BYTES: u64 = size_of::<Bucket<Self>>() as u64 + 3 * Self::ENTRY_BYTES;
    const RING_BYTES: u64 = size_of::<Ring<Self>>() as u64 + 24;

    fn pack(entry: Entry) -> Option<Self>;
    fn tick(self) -> Tick;
    fn nanos(self) -> Self::Nanos;
    fn is_correctable(self) -> bool;

    fn unpack(self) -> Entry {
        let amount = Amount(self.nanos().into());
        Entry { tick: self.tick(), amount, is_correctable: self.is_correctable() }
    }
}

impl Width for Entry {
    type Nanos = i128;
    type Sum = I256;

    fn pack(entry: Entry) -> Option<Self> {
        Some(entry)
    }

    fn tick(self) -> Tick {
        self.tick
    }

    fn nanos(self) -> i128 {
        self.amount.0
    }

    fn is_correctable(self) -> bool {
        self.is_correctable
    }
}

/// The tick is in the low bits, then one bit for whether it is correctable, and then the amount.
impl Width for Packed {
    type Nanos = i64;
    type Sum = i128;

    fn pack(Entry { tick, amount: Amount(nanos), is_correctable }: Entry) -> Option<Self> {
        let fits = tick >> TICK_BITS == 0 && matches!(nanos >> (AMOUNT_BITS - 1), -1 | 0);
        let above_tick = nanos << 1 | i128::from(is_correctable);
        let [bytes @ .., _, _, _] = (above_tick << TICK_BITS | i128::from(tick)).to_le_bytes();
        fits.then_some(Self(bytes))
    }

    fn tick(self) -> Tick {
        let [low @ .., _, _, _, _, _] = self.0;
        i64::from_le_bytes(low) & ((1 << TICK_BITS) - 1)
    }

    fn nanos(self) -> i64 {
        let [_, _, _, _, _, high @ ..] = self.0;
        i64::from_le_bytes(high) >> (i64::BITS - AMOUNT_BITS)
    }

    fn is_correctable(self) -> bool {
        self.0[TICK_BITS as usize / 8] >> (TICK_BITS % 8) & 1 == 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_packed_exactly_or_not_at_all() {
        let (ticks, nanos) = (1_i64 << TICK_BITS, 1_i128 << (AMOUNT_BITS - 1));
        for (tick, is_narrow_tick) in [(-1, false), (0, true), (ticks - 1, true), (ticks, false)] {
            for (nanos, is_narrow) in
                [(-nanos - 1, false), (-nanos, true), (-1, true), (nanos - 1, true), (nanos, false)]
            {
                let entry = Entry { tick, amount: Amount(nanos), is_correctable: nanos % 2 == 0 };
                assert!(
                    Packed::pack(entry).map(Packed::unpack)
                        == (is_narrow_tick && is_narrow).then_some(entry)
                );
            }
        }
    }
}
