//! Writes a long series a stretch at a time, so that no write waits for the whole of it.

use super::format::{Encoder, Piece, Subject};
use crate::percentiles::Sketches;
use crate::series::{Entry, Item, Series};
use crate::timeline::{Scale, Ticks, Timeline};
use std::collections::BTreeSet;
use std::ops::ControlFlow;

/// Content that is ordered by time: a series by tick, or sketches by slice.
pub(super) trait Timed {
    fn scale(timeline: &Timeline) -> Scale;

    /// Writes what lies in `range`, unless `is_written` says that of its time. If `budget` runs out, it breaks off with
    /// the first time that it has not written.
    fn write(
        &self,
        range: Ticks,
        is_written: impl Fn(i64) -> bool,
        budget: &mut usize,
        out: &mut Encoder,
    ) -> ControlFlow<i64>;
}

/// How much of one [`Timed`] has been written.
pub(super) struct Progress {
    unwritten: Ticks,
    /// The starts of the blocks among those that were written out of turn, because they were about to change.
    written_early: BTreeSet<i64>,
    /// Such a block is a cell, or has this many bits if that is wider.
    least_block_bits: u32,
}

impl Progress {
    pub fn new(unwritten: Ticks) -> Self {
        Self { unwritten, written_early: BTreeSet::new(), least_block_bits: 0 }
    }

    /// For a total. A batch that is out of order changes most of its cells, and would descend to each in turn.
    pub fn in_wide_blocks(unwritten: Ticks) -> Self {
        Self { least_block_bits: 8, ..Self::new(unwritten) }
    }

    fn block_at<T: Timed>(&self, time: i64, timeline: &Timeline) -> Ticks {
        let cell_bits = T::scale(timeline).bits_at(time, timeline.now);
        Ticks::block(time, cell_bits.max(self.least_block_bits))
    }

    /// Writes on, as far as `budget` goes. Returns whether all is written.
    pub fn write_on(
        &mut self,
        subject: Subject<'_>,
        content: &impl Timed,
        budget: &mut usize,
        out: &mut Encoder,
    ) -> bool {
        self.write_through(self.unwritten.last, subject, content, budget, out);
        self.unwritten.is_empty()
    }

    /// Writes what is about to be freed, which is all before `horizon`, and what is about to change at `time`.
    pub fn write_before_change<T: Timed>(
        &mut self,
        subject: Subject<'_>,
        content: &T,
        (horizon, time): (i64, Option<i64>),
        out: &mut Encoder,
    ) {
        let mut unbounded = usize::MAX;
        self.write_through(horizon - 1, subject, content, &mut unbounded, out);
        let Some(block) = time.map(|time| self.block_at::<T>(time, &out.timeline)) else { return };
        let range = block.within(self.unwritten);
        if !range.is_empty() && self.written_early.insert(block.first) {
            let end =
                out.about(subject, |out| content.write(range, |_| false, &mut unbounded, out));
            debug_assert!(end.is_continue(), "the budget is unbounded");
        }
    }

    fn write_through<T: Timed>(
        &mut self,
        last: i64,
        subject: Subject<'_>,
        content: &T,
        budget: &mut usize,
        out: &mut Encoder,
    ) {
        let range = Ticks { last: last.min(self.unwritten.last), ..self.unwritten };
        if !range.is_empty() {
            let (timeline, early) = (out.timeline, &self.written_early);
            let is_written = |time| {
                !early.is_empty() && early.contains(&self.block_at::<T>(time, &timeline).first)
            };
            let stop = out.about(subject, |out| content.write(range, is_written, budget, out));
            self.unwritten.first = stop.break_value().unwrap_or(range.last + 1);
        }
    }
}

impl Timed for Series {
    fn scale(timeline: &Timeline) -> Scale {
        timeline.cells
    }

    fn write(
        &self,
        range: Ticks,
        is_written: impl Fn(i64) -> bool,
        budget: &mut usize,
        out: &mut Encoder,
    ) -> ControlFlow<i64> {
        self.visit(range, budget, &mut |item| {
            let age = out.timeline.live.last.abs_diff(item.tick());
            match item {
                _ if is_written(item.tick()) => {}
                Item::Entry(Entry { amount, is_correctable: true, .. }) => {
                    out.push(&Piece::Entry { age, nanos: amount.nanos() })
                }
                Item::Entry(Entry { amount, .. }) => {
                    out.push(&Piece::SettledEntry { age, nanos: amount.nanos() })
                }
                Item::Cell(_, cell) => out.push_cell(age, cell),
            }
        })
    }
}

impl Timed for Sketches {
    fn scale(timeline: &Timeline) -> Scale {
        timeline.sketches
    }

    fn write(
        &self,
        range: Ticks,
        is_written: impl Fn(i64) -> bool,
        budget: &mut usize,
        out: &mut Encoder,
    ) -> ControlFlow<i64> {
        let timeline = out.timeline;
        for (slice, sketch) in self.bases(range, &timeline).filter(|(slice, _)| !is_written(*slice))
        {
            if *budget == 0 {
                return ControlFlow::Break(slice);
            }
            *budget = budget.saturating_sub(sketch.digits.len().div_ceil(8));
            let digits: Vec<u8> =
                sketch.digits.iter().flat_map(|digit| digit.to_le_bytes()).collect();
            let (age, min, max) = (
                timeline.live_slices().last.abs_diff(slice),
                sketch.min.nanos(),
                sketch.max.nanos(),
            );
            out.push(&Piece::Sketch { age, min, max, digits: &digits });
        }
        ControlFlow::Continue(())
    }
}
