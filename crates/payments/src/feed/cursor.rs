//! An event's place in the feed, and how a reader names it.
//!
//! A storage can go back: to a backup, to what was synced before a power cut, or to an older replica. New events then
//! get positions that a reader has passed already, and it would skip them unawares. So, as in PostgreSQL, each start
//! begins a *timeline*, and a cursor names its own. One that lies beyond the end of that is wound back to there.

use crate::Number;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

/// A payment's event has the step zero, and its warnings the next. Changes go on from here.
const FIRST_CHANGE: u64 = 100_000;
/// A cursor of a timeline before these is taken for one of another storage.
const MAX_TIMELINES: usize = 10_000;
const ID_MASK: u64 = (1 << 48) - 1;

/// It is alike on every replica. The default is before all events. This is a stored format.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    /// That of the ledger's event that it is, or follows.
    pub(crate) number: Number,
    pub(crate) step: u64,
}

/// What a reader stores.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cursor {
    pub(super) timeline: u64,
    /// The reader has seen the events up to this one.
    pub position: Position,
    /// The [losses](crate::Book::losses) that it knows of, while it catches up. Zero if none.
    pub told: u64,
}

/// The first has the id zero. A clone is quick. This is a stored format.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Timelines {
    present: u64,
    /// Those that led to it, oldest first, each with its end.
    earlier: Arc<Vec<(u64, Position)>>,
    /// Those of branches that were given up, each with the last event that it shares with this one.
    abandoned: Arc<Vec<(u64, Position)>>,
}

impl Position {
    const END: Self = Self { number: Number::MAX, step: 0 };

    /// That of the event with which the payment of this number began.
    pub fn first_of(number: Number) -> Self {
        Self { number, step: 0 }
    }

    /// After that event and its warnings, and before any change that follows.
    pub(crate) fn through(number: Number) -> Self {
        Self { number, step: FIRST_CHANGE - 1 }
    }

    /// The first that is later.
    pub fn next(self) -> Self {
        Self { step: self.step + 1, ..self }
    }

    /// The reverse of [`Self::next`].
    pub fn previous(self) -> Self {
        Self { step: self.step.saturating_sub(1), ..self }
    }
}

impl Timelines {
    pub fn begin(&mut self, id: u64, after: Position) {
        push(&mut self.earlier, (std::mem::replace(&mut self.present, id & ID_MASK), after));
    }

    pub fn id_at(&self, position: Position) -> u64 {
        let first = self.earlier.partition_point(|(_, end)| *end < position);
        self.earlier.get(first).map_or(self.present, |(id, _)| *id)
    }

    /// `None` if it is not known.
    pub fn end_of(&self, id: u64) -> Option<Position> {
        self.all().find(|(own, _)| *own == id).map(|(_, end)| end)
    }

    pub fn succeed(&mut self, other: &Self) {
        let shared = other.all().filter_map(|(id, end)| Some(self.end_of(id)?.min(end))).max();
        for (id, end) in other.all() {
            if self.end_of(id).is_none() {
                push(&mut self.abandoned, (id, shared.unwrap_or_default().min(end)));
            }
        }
    }

    /// The likeliest first.
    fn all(&self) -> impl Iterator<Item = (u64, Position)> {
        let ended = self.earlier.iter().rev().chain(self.abandoned.iter()).copied();
        [(self.present, Position::END)].into_iter().chain(ended)
    }
}

fn push(list: &mut Arc<Vec<(u64, Position)>>, timeline: (u64, Position)) {
    let list = Arc::make_mut(list);
    list.push(timeline);
    list.drain(..list.len().saturating_sub(MAX_TIMELINES));
}

impl fmt::Display for Cursor {
    fn fmt(&self, to: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(to, "{:012x}-{}-{}", self.timeline, self.position.number, self.position.step)?;
        if self.told > 0 { write!(to, "-{}", self.told) } else { Ok(()) }
    }
}

impl FromStr for Cursor {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut parts = text.splitn(4, '-');
        let mut next = |absent| parts.next().unwrap_or(absent);
        Ok(Self {
            timeline: u64::from_str_radix(next(""), 16)?,
            position: Position { number: next("").parse()?, step: next("").parse()? },
            told: next("0").parse()?,
        })
    }
}
