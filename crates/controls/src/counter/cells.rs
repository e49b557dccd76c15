//! The transactions of a sliding window, in bounded memory.

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use window::{Millis, Span};

/// This many of the newest cells keep their own millisecond.
pub(super) const EXACT: usize = 1_000;

/// Older ones merge into this many steps of the window.
const STEPS: i64 = 1_000;

/// Transactions that leave the window together, when the newest of them does.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct CounterCell {
    pub time: Millis,
    pub count: u64,
    pub nanos: i128,
}

/// Both lists are in order of time, and every merged cell is older than every exact one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Cells {
    merged: VecDeque<CounterCell>,
    exact: VecDeque<CounterCell>,
}

impl CounterCell {
    pub fn absorb(&mut self, other: &Self) {
        self.time = self.time.max(other.time);
        self.count += other.count;
        self.nanos = self.nanos.saturating_add(other.nanos);
    }

    /// Undoes an [`Self::absorb`], but for the time.
    pub fn give_up(&mut self, part: &Self) {
        self.count = self.count.saturating_sub(part.count);
        self.nanos = self.nanos.saturating_sub(part.nanos);
    }

    /// An increment has an amount and no count.
    pub fn is_empty(&self) -> bool {
        self.count == 0 && self.nanos == 0
    }
}

fn step_millis(window: Span) -> i64 {
    (window.millis() / STEPS).max(1)
}

/// Where the cell of `time` is or belongs, in a list with one cell for each `width` milliseconds.
fn position(cells: &VecDeque<CounterCell>, time: Millis, width: i64) -> Result<usize, usize> {
    if width == 1 && cells.back().is_none_or(|last| last.time < time) {
        return Err(cells.len());
    }
    cells.binary_search_by_key(&time.div_euclid(width), |cell| cell.time.div_euclid(width))
}

fn insert(cells: &mut VecDeque<CounterCell>, cell: CounterCell, width: i64) {
    match position(cells, cell.time, width) {
        Ok(found) => cells[found].absorb(&cell),
        Err(place) => {
            // Doubling would add far more at once than admission expects.
            if cells.len() == cells.capacity() {
                cells.reserve_exact(1 + cells.len() / 8);
            }
            cells.insert(place, cell);
        }
    }
}

impl Cells {
    pub fn oldest_first(&self) -> impl Iterator<Item = &CounterCell> {
        self.merged.iter().chain(&self.exact)
    }

    /// The cells from the newest on, as they will be once `added` is among them. That must be no older than any.
    pub fn newest_first(
        &self,
        added: Option<CounterCell>,
        window: Span,
    ) -> impl Iterator<Item = CounterCell> {
        let is_new =
            |added: CounterCell| self.exact.back().is_some_and(|last| last.time < added.time);
        let displaced =
            self.exact.front().filter(|_| self.exact.len() == EXACT && added.is_some_and(is_new));
        let step = move |cell: &CounterCell| cell.time.div_euclid(step_millis(window));
        let merged = self.merged.iter().rev().map(move |cell| match displaced {
            Some(newer) if step(newer) == step(cell) => CounterCell { time: newer.time, ..*cell },
            _ => *cell,
        });
        added.into_iter().chain(self.exact.iter().rev().copied()).chain(merged)
    }

    fn list_for(&mut self, time: Millis, window: Span) -> (&mut VecDeque<CounterCell>, i64) {
        if self.merged.back().is_some_and(|last| time <= last.time) {
            (&mut self.merged, step_millis(window))
        } else {
            (&mut self.exact, 1)
        }
    }

    pub fn add(&mut self, cell: CounterCell, window: Span) {
        let (cells, width) = self.list_for(cell.time, window);
        insert(cells, cell, width);
        if self.exact.len() > EXACT
            && let Some(oldest) = self.exact.pop_front()
        {
            insert(&mut self.merged, oldest, step_millis(window));
        }
    }

    /// Takes `part` out of the cell that it was added to.
    pub fn subtract(&mut self, part: CounterCell, window: Span) {
        let (cells, width) = self.list_for(part.time, window);
        let Ok(found) = position(cells, part.time, width) else { return };
        cells[found].give_up(&part);
        if cells[found].is_empty() {
            cells.remove(found);
        }
    }

    pub fn drop_before(&mut self, horizon: Millis) {
        for cells in [&mut self.merged, &mut self.exact] {
            while cells.pop_front_if(|cell| cell.time < horizon).is_some() {}
            if cells.len() < cells.capacity() / 4 {
                cells.shrink_to(2 * cells.len());
            }
        }
    }

    pub fn bytes(&self) -> usize {
        (self.merged.capacity() + self.exact.capacity()) * size_of::<CounterCell>()
    }
}
