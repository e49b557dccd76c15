//! Transactions that have been merged.
//!
//! A sum and a count can be corrected by subtracting, but a maximum cannot: only the other amounts tell the next one.
//! So a cell lists the amounts that can still be corrected. Of the rest, which are *settled*, it keeps the extremes.

use super::entry::{Entry, Width};
use super::figures::Aggregate;
use std::collections::VecDeque;

#[derive(Clone)]
pub(crate) struct Cell<W: Width> {
    pub figures: Aggregate<W>,
    /// The smallest and the largest. They mean nothing while no amount is settled.
    pub settled: [W::Nanos; 2],
    /// In the order of their arrival, which is also the order in which they settle.
    pub correctable: VecDeque<W::Nanos>,
}

impl<W: Width> Default for Cell<W> {
    fn default() -> Self {
        Self {
            figures: Aggregate::default(),
            settled: Default::default(),
            correctable: VecDeque::new(),
        }
    }
}

impl<W: Width> Cell<W> {
    #[inline]
    pub fn add(&mut self, nanos: W::Nanos, is_correctable: bool) {
        if is_correctable {
            self.reserve(1);
            self.correctable.push_back(nanos);
        } else {
            self.widen_settled([nanos; 2]);
        }
        self.figures.add(nanos);
    }

    /// The amount must have been added as correctable. Otherwise the extremes become mere bounds.
    pub fn remove(&mut self, nanos: W::Nanos) {
        self.unlist(nanos);
        if self.figures.try_subtract(nanos) {
            return;
        }
        let Aggregate { mut sum, count, .. } = self.figures;
        sum -= W::Sum::from(nanos);
        (self.figures.sum, self.figures.count) = (sum, count - 1);
        self.find_extremes();
    }

    /// Stops listing an amount that can no longer be corrected.
    pub fn settle(&mut self, nanos: W::Nanos) {
        if self.correctable.contains(&nanos) {
            self.widen_settled([nanos; 2]);
            self.unlist(nanos);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        if other.has_settled() {
            self.widen_settled(other.settled);
        }
        self.reserve(other.correctable.len());
        self.correctable.extend(&other.correctable);
        self.figures.merge(other.figures);
    }

    /// Works out the extremes of all amounts from the list and from those of the settled ones.
    pub fn find_extremes(&mut self) {
        let settled = self.has_settled().then_some(self.settled).into_iter().flatten();
        let all = self.correctable.iter().copied().chain(settled);
        (self.figures.min, self.figures.max) =
            (all.clone().min().unwrap_or_default(), all.max().unwrap_or_default());
    }

    /// Its logical bytes, with the spare places in its list.
    #[inline]
    pub fn bytes(&self) -> i64 {
        let listed = self.correctable.len();
        let places = if listed == 0 { 0 } else { listed + listed / 8 + 4 };
        W::CELL_BYTES as i64 + (places * size_of::<W::Nanos>()) as i64
    }

    /// The same in another width. `None` if it does not fit.
    pub fn converted<V: Width>(&self) -> Option<Cell<V>> {
        let convert = |nanos: W::Nanos| V::Nanos::try_from(nanos.into()).ok();
        let Aggregate { sum, count, min, max } = self.figures;
        let sum = Into::<ethnum::I256>::into(sum).try_into().ok()?;
        let figures = Aggregate { sum, count, min: convert(min)?, max: convert(max)? };
        let settled = if self.has_settled() { self.settled } else { Default::default() };
        let mut correctable = VecDeque::with_capacity(self.correctable.len());
        for nanos in &self.correctable {
            correctable.push_back(convert(*nanos)?);
        }
        Some(Cell { figures, settled: [convert(settled[0])?, convert(settled[1])?], correctable })
    }

    pub fn widened(&self) -> Cell<Entry> {
        self.converted().unwrap_or_default()
    }

    fn has_settled(&self) -> bool {
        self.figures.count > self.correctable.len() as u64
    }

    /// Call it before the amounts are counted.
    #[inline]
    fn widen_settled(&mut self, [min, max]: [W::Nanos; 2]) {
        let [low, high] = if self.has_settled() { self.settled } else { [min, max] };
        self.settled = [low.min(min), high.max(max)];
    }

    /// Grows by a quarter, where a list by itself would double.
    fn reserve(&mut self, more: usize) {
        let listed = self.correctable.len();
        if listed + more > self.correctable.capacity() {
            self.correctable.reserve_exact(more.max(listed / 4 + 4));
        }
    }

    fn unlist(&mut self, nanos: W::Nanos) {
        let list = &mut self.correctable;
        list.iter().position(|own| *own == nanos).and_then(|position| list.remove(position));
        if list.len() <= list.capacity() / 2 {
            list.shrink_to_fit();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::entry::Packed;
    use super::*;

    #[test]
    fn extremes_are_exact_through_any_number_of_removals() {
        for seed in 0..2_000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let (mut cell, mut settled, mut listed) =
                (Cell::<Packed>::default(), Vec::new(), Vec::new());
            for _ in 0..30 {
                let mut other = Cell::default();
                let target = if rng.bool() { &mut other } else { &mut cell };
                for _ in 0..rng.usize(..9) {
                    let (nanos, is_correctable) = (rng.i64(-20..20), rng.u64(..=seed % 50) > 0);
                    target.add(nanos, is_correctable);
                    if is_correctable { &mut listed } else { &mut settled }.push(nanos);
                }
                if other.figures.count > 0 {
                    cell.merge(&other);
                }
                listed.sort_unstable();
                for _ in 0..rng.usize(..9).min(listed.len()) {
                    let nanos =
                        listed.remove([0, listed.len() - 1, listed.len() / 2][rng.usize(..3)]);
                    if rng.u8(..20) == 0 {
                        cell.settle(nanos);
                        settled.push(nanos);
                    } else {
                        cell.remove(nanos);
                    }
                }
                let Aggregate { sum, count, min, max } = cell.figures;
                let all = || listed.iter().chain(&settled).copied();
                assert_eq!((sum, count), (all().sum::<i64>().into(), all().count() as u64));
                if count > 0 {
                    assert_eq!((Some(min), Some(max)), (all().min(), all().max()), "seed {seed}");
                }
            }
        }
    }
}
