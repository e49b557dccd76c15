//! The form of a counter that holds any number of transactions.

use super::cells::{Cells, EXACT};
use super::distinct::Distinct;
use super::entries::{Entry, Unpacked};
use super::{CounterCell, Frame, Totals};
use crate::KeyDigest;
use crate::bounds::is_in_range;
use crate::ruling::CounterValue;
use serde::{Deserialize, Serialize};
use window::Millis;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Detail {
    totals: Totals,
    /// A void leaves it as it is, so that an expired hold still finds its counter when it is captured.
    pub(super) newest: Millis,
    pub cells: Cells,
    pub distinct: Distinct,
}

impl Detail {
    pub(super) fn new(totals: Totals) -> Self {
        Self { totals, newest: Millis::MIN, cells: Cells::default(), distinct: Distinct::default() }
    }

    pub(super) fn of(entries: &Unpacked, frame: Frame) -> Self {
        let mut detail = Self::new(Totals::default());
        for Entry { cell, key } in entries.0.iter().rev() {
            detail.add(*cell, key.as_slice(), frame);
        }
        detail
    }

    pub(super) fn is_in_range(&self) -> bool {
        let cells = || self.cells.oldest_first();
        is_in_range(self.totals.count)
            && is_in_range(cells().map(|cell| i128::from(cell.count)).sum::<i128>())
            && cells().all(|cell| is_in_range(cell.time))
            && self.distinct.is_in_range()
    }

    fn totals_in(&self, frame: Frame) -> Totals {
        let expired = self.cells.oldest_first().take_while(|cell| cell.time < frame.horizon);
        expired.fold(self.totals, Totals::without)
    }

    pub(super) fn figures(&self, frame: Frame, distinct: &[KeyDigest]) -> (CounterValue, usize) {
        let (seen, new) = self.distinct.count(frame.horizon, distinct);
        (self.totals_in(frame).figures(seen), new)
    }

    /// The first steady time when a sliding window holds none of this. `None` if it holds none already.
    pub fn clears_at(&self, frame: Frame) -> Option<Millis> {
        let window = frame.sliding?;
        let cell = self.cells.newest_first(None, window).next().map(|cell| cell.time);
        // After a void in a busy counter, a distinct key may outlast every cell.
        let newest = cell.max(self.distinct.others(frame.horizon, &[]).next())?;
        (newest >= frame.horizon).then(|| newest + window.millis())
    }

    pub(super) fn add(&mut self, cell: CounterCell, distinct: &[KeyDigest], frame: Frame) {
        self.drop_expired(frame);
        (self.totals, self.newest) = (self.totals.with(&cell), self.newest.max(cell.time));
        if let Some(window) = frame.sliding.filter(|_| !cell.is_empty()) {
            self.cells.add(cell, window);
        }
        let is_busy = frame.sliding.is_none() || self.totals.count > EXACT as u64;
        distinct.iter().for_each(|key| self.distinct.add(*key, cell.time, frame.horizon, is_busy));
    }

    pub(super) fn subtract(&mut self, cell: CounterCell, distinct: &[KeyDigest], frame: Frame) {
        self.drop_expired(frame);
        self.totals = self.totals.without(&cell);
        frame.sliding.into_iter().for_each(|window| self.cells.subtract(cell, window));
        distinct.iter().for_each(|key| self.distinct.remove(*key, cell.time));
    }

    pub(super) fn retime(&mut self, frame: Frame, moved: impl Fn(Millis) -> Millis) {
        self.drop_expired(frame);
        let cells = std::mem::take(&mut self.cells);
        for (cell, window) in cells.oldest_first().filter_map(|cell| Some((cell, frame.sliding?))) {
            self.cells.add(CounterCell { time: moved(cell.time), ..*cell }, window);
        }
        self.newest = moved(self.newest);
        self.distinct.retime(moved);
    }

    fn drop_expired(&mut self, frame: Frame) {
        self.totals = self.totals_in(frame);
        self.cells.drop_before(frame.horizon);
        self.distinct.drop_before(frame.horizon);
    }
}
