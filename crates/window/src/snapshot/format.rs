//! The bytes of a snapshot, in postcard's encoding.
//!
//! This is a stored format. A new kind of [`Piece`] goes at the end; any other change needs a migration.

use super::format_2;
use crate::engine::placement::{Conversions, Layout};
use crate::series::{Cell, Entry};
use crate::table::{Handle, Key};
use crate::timeline::Timeline;
use crate::{Amount, Currency, Engine};
use ethnum::I256;
use serde::{Deserialize, Serialize};

/// Bytes that no snapshot of this release holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("it holds something that this release cannot read")]
pub struct UnreadableSnapshot;

impl From<postcard::Error> for UnreadableSnapshot {
    fn from(_: postcard::Error) -> Self {
        Self
    }
}

/// Refuses a snapshot unless this holds of it.
pub fn require(holds: bool) -> Result<(), UnreadableSnapshot> {
    holds.then_some(()).ok_or(UnreadableSnapshot)
}

pub(super) struct Header {
    pub layout: Layout,
    pub secret: [u8; 16],
    pub conversions: Conversions,
}

/// A part is a run of these. Ages are counted back from the header's time.
#[derive(Serialize, Deserialize)]
pub(super) enum Piece<'a> {
    /// Names what the entries, cells and sketches after it belong to.
    Subject(#[serde(borrow)] Subject<'a>),
    /// One correctable transaction. Its age is in ticks.
    Entry {
        age: u64,
        nanos: i128,
    },
    Format2Cell {
        age: u64,
        cell: format_2::Cell,
    },
    /// One base sketch, with the age of its first slice. The shortcuts are merged from these again.
    Sketch {
        age: u64,
        min: i128,
        max: i128,
        digits: &'a [u8],
    },
    Format2Id(format_2::Id),
    /// Format 2 kept a key that had nothing but an expired hold.
    Format2Pin {
        age: u64,
    },
    /// One transaction that cannot be corrected.
    SettledEntry {
        age: u64,
        nanos: i128,
    },
    /// Transactions that are merged. The age is that of its first tick.
    Cell {
        age: u64,
        cell: StoredCell,
    },
}

/// A total, or a key with its handle. A key that has been reset has no name.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Subject<'a> {
    pub currency: u16,
    #[serde(borrow)]
    pub key: Option<(Handle, Option<&'a str>)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredCell {
    pub count: u64,
    /// The low half, and the high half less the sign of the low.
    pub sum: (i128, i64),
    pub settled: [i128; 2],
    pub correctable: Vec<i128>,
}

impl<'a> Subject<'a> {
    pub fn total(currency: Option<Currency>) -> Self {
        Self { currency: Currency::number(currency), key: None }
    }

    pub fn key(handle: Handle, key: &'a Key) -> Self {
        let name = (!key.is_reset).then_some(key.name.as_str());
        Self { currency: key.currency_number(), key: Some((handle, name)) }
    }
}

impl StoredCell {
    fn of(cell: &Cell<Entry>) -> Self {
        let (sum, count) = (cell.figures.sum, cell.figures.count);
        let low = *sum.low();
        let correctable = cell.correctable.iter().copied().collect();
        Self { count, sum: (low, *(sum - low).high() as i64), settled: cell.settled, correctable }
    }

    pub fn read(self) -> Result<Cell<Entry>, UnreadableSnapshot> {
        let Self { count, sum: (low, high), settled, correctable } = self;
        let are_amounts =
            settled.iter().chain(&correctable).all(|nanos| Amount::from_nanos(*nanos).is_ok());
        require(are_amounts && count >= correctable.len().max(1) as u64)?;
        let mut cell =
            Cell::<Entry> { settled, correctable: correctable.into(), ..Cell::default() };
        let sum =
            I256::from_words(high.into(), 0).checked_add(low.into()).ok_or(UnreadableSnapshot)?;
        (cell.figures.sum, cell.figures.count) = (sum, count);
        cell.find_extremes();
        let magnitude = { cell.figures.min }.abs().max({ cell.figures.max }.abs());
        require(sum.abs() <= I256::from(magnitude) * I256::from(count))?;
        Ok(cell)
    }
}

/// The digits of a sketch. None may be in the fourth place, so that its count cannot overflow.
pub(super) fn read_digits(bytes: &[u8]) -> Result<Vec<u32>, UnreadableSnapshot> {
    let digits: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    let bin_and_place = |digit: &u32| digit >> u16::BITS;
    let is_sound = digits.is_sorted_by(|one, next| bin_and_place(one) < bin_and_place(next))
        && digits.iter().all(|digit| *digit as u16 != 0 && bin_and_place(digit) % 4 < 3);
    is_sound.then_some(digits).ok_or(UnreadableSnapshot)
}

/// Collects pieces into parts.
pub(super) struct Encoder {
    /// The engine's when the snapshot began.
    pub timeline: Timeline,
    part_bytes: usize,
    open: Vec<u8>,
    complete: Vec<Vec<u8>>,
    complete_bytes: usize,
}

impl Header {
    pub fn write(engine: &Engine) -> Vec<u8> {
        let (config, now) = (&engine.config, engine.now());
        let conversions = engine.conversions.pruned(config, now);
        let mut bytes = Vec::new();
        append(&(Layout::of(config, now), engine.secret, conversions), &mut bytes);
        bytes
    }

    pub fn read(bytes: &[u8]) -> Result<Self, UnreadableSnapshot> {
        let ((layout, secret), rest) = postcard::take_from_bytes(bytes)?;
        // Format 2 ends here.
        let conversions: Conversions =
            if rest.is_empty() { Conversions::default() } else { postcard::from_bytes(rest)? };
        require(conversions.is_sound())?;
        Ok(Self { layout, secret, conversions })
    }
}

impl Encoder {
    pub fn new(timeline: Timeline, part_bytes: usize) -> Self {
        Self { timeline, part_bytes, open: Vec::new(), complete: Vec::new(), complete_bytes: 0 }
    }

    /// Has `write` push pieces of one subject. If it pushes none, not even the subject's name is kept.
    pub fn about<T>(&mut self, subject: Subject<'_>, write: impl FnOnce(&mut Self) -> T) -> T {
        // A part may end only here, where the next piece does not depend on those before.
        if self.open.len() >= self.part_bytes {
            self.end_part();
        }
        let before_name = self.open.len();
        self.push(&Piece::Subject(subject));
        let after_name = self.open.len();
        let written = write(self);
        if self.open.len() == after_name {
            self.open.truncate(before_name);
        }
        written
    }

    pub fn push(&mut self, piece: &Piece<'_>) {
        append(piece, &mut self.open);
    }

    pub fn push_cell(&mut self, age: u64, cell: &Cell<Entry>) {
        self.push(&Piece::Cell { age, cell: StoredCell::of(cell) });
    }

    pub fn end_part(&mut self) {
        if !self.open.is_empty() {
            let next = Vec::with_capacity(self.part_bytes + self.part_bytes / 8);
            self.complete_bytes += self.open.len();
            self.complete.push(std::mem::replace(&mut self.open, next));
        }
    }

    pub fn waiting_bytes(&self) -> usize {
        self.complete_bytes
    }

    pub fn take_parts(&mut self) -> Vec<Vec<u8>> {
        self.complete_bytes = 0;
        std::mem::take(&mut self.complete)
    }
}

fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    let is_written = postcard::to_io(value, bytes).is_ok();
    debug_assert!(is_written, "a vector takes any bytes");
}
