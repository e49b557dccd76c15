//! What one control has counted for one key.

mod cells;
mod detail;
mod distinct;
mod entries;
mod format_2;

pub(crate) use cells::CounterCell;
pub(crate) use distinct::MAX_DISTINCT;

use crate::KeyDigest;
use crate::bounds::is_in_range;
use crate::ruling::CounterValue;
use detail::Detail;
use entries::{Entries, Entry, Unpacked};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use window::{Millis, Span};

/// A counter in its hash table, which on average is three fifths full, and its copy for a snapshot.
const COUNTER_BYTES: usize = 112;

/// With the allocator's share for it and its lists.
const DETAIL_BYTES: usize = size_of::<Detail>() + 32;

/// A control's window at one moment.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// The first instant that counts.
    pub horizon: Millis,
    /// `None` for a calendar, whose counters all go at once when the period ends.
    pub sliding: Option<Span>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Counter {
    pub key: KeyDigest,
    /// Its id among the control's [periods](crate::periods::Periods).
    pub period: u32,
    /// No payment before this event is in it, since it was emptied or began its own period then.
    pub born: u64,
    content: Form,
}

const _: () = assert!(size_of::<Counter>() <= 56);

/// Most keys come once or a few times in a window. They need no allocation, or one.
#[derive(Clone, Serialize, Deserialize)]
enum Form {
    /// A calendar's sum and count need no more.
    Totals(Totals),
    Entries(Entries),
    Detail(Box<Detail>),
}

/// Packed, so that it fits into its counter's place in the table.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[repr(C, packed(8))]
struct Totals {
    nanos: i128,
    count: u64,
}

impl Totals {
    fn with(self, cell: &CounterCell) -> Self {
        Self { nanos: self.nanos.saturating_add(cell.nanos), count: self.count + cell.count }
    }

    fn without(self, cell: &CounterCell) -> Self {
        let count = self.count.saturating_sub(cell.count);
        Self { nanos: self.nanos.saturating_sub(cell.nanos), count }
    }

    fn figures(self, distinct: usize) -> CounterValue {
        CounterValue { nanos: self.nanos, count: self.count, distinct: distinct as u64 }
    }
}

impl Counter {
    pub fn new(key: KeyDigest) -> Self {
        Self { key, period: 0, born: 0, content: Form::Totals(Totals::default()) }
    }

    /// Whether a counter from a snapshot is safe to count on with.
    pub fn is_in_range(&self) -> bool {
        match &self.content {
            Form::Totals(totals) => is_in_range(totals.count),
            Form::Entries(entries) => entries.is_in_range(),
            Form::Detail(detail) => detail.is_in_range(),
        }
    }

    /// Whether it is in the form that may take many kilobytes.
    pub fn is_large(&self) -> bool {
        matches!(self.content, Form::Detail(_))
    }

    pub fn has_expired(&self, frame: Frame) -> bool {
        frame.sliding.is_some()
            && match &self.content {
                Form::Totals(_) => true,
                Form::Entries(entries) => entries.since(frame.horizon).next().is_none(),
                Form::Detail(detail) => detail.newest < frame.horizon,
            }
    }

    /// What is in the window, and how many of `distinct` are not.
    pub fn figures(&self, frame: Frame, distinct: &[KeyDigest]) -> (CounterValue, usize) {
        let mut entries = match &self.content {
            Form::Totals(totals) => return (totals.figures(0), distinct.len()),
            Form::Entries(entries) => entries.since(frame.horizon),
            Form::Detail(detail) => return detail.figures(frame, distinct),
        };
        let totals = entries.by_ref().fold(Totals::default(), |totals, own| totals.with(&own.cell));
        let new = distinct.iter().filter(|key| !entries.keys.contains(key));
        (totals.figures(entries.keys.len()), new.count())
    }

    /// The same in the form that can answer every question.
    pub fn detail(&self, frame: Frame) -> Cow<'_, Detail> {
        Cow::Owned(match &self.content {
            Form::Totals(totals) => Detail::new(*totals),
            Form::Entries(entries) => Detail::of(&entries.unpack_since(frame.horizon), frame),
            Form::Detail(detail) => return Cow::Borrowed(detail),
        })
    }

    /// Makes the change that fits its form, and then takes the smallest form that can hold the result.
    fn change(
        &mut self,
        frame: Frame,
        of_entries: impl FnOnce(&mut Unpacked),
        of_detail: impl FnOnce(&mut Detail),
    ) {
        let mut entries = match &mut self.content {
            Form::Totals(Totals { count: 0, nanos: 0 }) => Unpacked::default(),
            Form::Entries(entries) => entries.unpack_since(frame.horizon),
            Form::Detail(detail) => return of_detail(detail),
            Form::Totals(totals) => {
                let mut detail = Box::new(Detail::new(*totals));
                of_detail(&mut detail);
                return self.content = Form::Detail(detail);
            }
        };
        of_entries(&mut entries);
        let detail = || Form::Detail(Detail::of(&entries, frame).into());
        self.content = entries.pack().map_or_else(detail, Form::Entries);
    }

    /// The cell's time must be within the frame.
    pub fn add(&mut self, cell: CounterCell, distinct: &[KeyDigest], frame: Frame) {
        match &mut self.content {
            Form::Totals(totals) if frame.sliding.is_none() && distinct.is_empty() => {
                *totals = totals.with(&cell);
            }
            _ => self.change(
                frame,
                |entries| entries.add(cell, distinct),
                |detail| detail.add(cell, distinct, frame),
            ),
        }
    }

    /// Adds nothing, but has it last as if it held a transaction of this time.
    pub fn keep_for(&mut self, time: Millis, frame: Frame) {
        if frame.sliding.is_some() {
            self.change(
                frame,
                |entries| entries.add(CounterCell { time, count: 0, nanos: 0 }, &[]),
                |detail| detail.newest = detail.newest.max(time),
            );
        }
    }

    /// Starts from zero at the event with this number.
    pub fn empty(&mut self, born: u64, time: Millis, frame: Frame) {
        *self = Self { period: self.period, born, ..Self::new(self.key) };
        self.keep_for(time, frame);
    }

    /// Moves the times of what it holds within the frame. Their order must stay.
    pub fn retime(&mut self, frame: Frame, moved: impl Fn(Millis) -> Millis) {
        let retime = |Entry { cell, key }| Entry {
            cell: CounterCell { time: moved(cell.time), ..cell },
            key,
        };
        if !matches!(self.content, Form::Totals(_)) {
            self.change(
                frame,
                |entries| *entries = entries.0.drain(..).map(retime).collect(),
                |detail| detail.retime(frame, &moved),
            );
        }
    }

    /// Undoes an [`Self::add`]. With a count of zero, it changes only the amount. No correction is refused for lack of
    /// memory, so this keeps the form.
    pub fn subtract(&mut self, cell: CounterCell, distinct: &[KeyDigest], frame: Frame) {
        match &mut self.content {
            Form::Totals(totals) => *totals = totals.without(&cell),
            _ => self.change(
                frame,
                |entries| entries.subtract(cell, distinct),
                |detail| detail.subtract(cell, distinct, frame),
            ),
        }
    }

    pub fn bytes(&self) -> u64 {
        let outside = match &self.content {
            Form::Totals(_) => 0,
            Form::Entries(entries) => entries.heap_bytes(),
            Form::Detail(detail) => DETAIL_BYTES + detail.cells.bytes() + detail.distinct.bytes(),
        };
        (COUNTER_BYTES + outside) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_entries_answer_as_the_detail_does() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut forms = [0; 2];
        for round in 0..40 {
            let (window, keys) = (Span::from_millis(rng.u64(20..400)), [2, 12, 40][round % 3]);
            let (mut counter, mut detail) = (Counter::new([0; 10]), Detail::new(Totals::default()));
            let (mut now, mut counted) = (-200, Vec::<(CounterCell, Vec<KeyDigest>)>::new());
            for _ in 0..600 {
                now += rng.i64(0..3);
                let frame = Frame { horizon: now - window.millis() + 1, sliding: Some(window) };
                counted.retain(|(cell, _)| cell.time >= frame.horizon);
                if !counted.is_empty() && rng.u8(..4) == 0 {
                    let (cell, distinct) = counted.swap_remove(rng.usize(..counted.len()));
                    counter.subtract(cell, &distinct, frame);
                    detail.subtract(cell, &distinct, frame);
                } else {
                    let (time, nanos) = (now - rng.i64(0..9), rng.i128(0..3) << rng.u8(..90));
                    let (cell, first) = (CounterCell { time, count: 1, nanos }, rng.u8(..keys));
                    let distinct = Vec::from_iter((0..rng.u8(..3)).map(|n| [first + n; 10]));
                    counter.add(cell, &distinct, frame);
                    detail.add(cell, &distinct, frame);
                    counted.push((cell, distinct));
                }
                let asked = [[rng.u8(..keys); 10]];
                assert_eq!(counter.figures(frame, &asked), detail.figures(frame, &asked));
                assert_eq!(counter.detail(frame).clears_at(frame), detail.clears_at(frame));
                assert_eq!(counter.has_expired(frame), detail.newest < frame.horizon);
                assert!(counter.is_in_range());
            }
            forms[usize::from(counter.is_large())] += 1;
        }
        assert!(forms.iter().all(|rounds| *rounds > 5), "{forms:?}");
    }

    #[test]
    fn a_correction_counts_even_if_a_wrong_clock_has_moved_its_entry() {
        for sliding in [None, Some(Span::from_secs(60))] {
            let (frame, mut counter) = (Frame { horizon: 0, sliding }, Counter::new([0; 10]));
            let cell = |time, count, nanos| CounterCell { time, count, nanos };
            let figures = |counter: &Counter| {
                let (CounterValue { nanos, count, distinct }, _) = counter.figures(frame, &[]);
                (nanos, count, distinct)
            };
            for (time, card) in [(100, 1), (200, 2), (300, 2)] {
                counter.add(cell(time, 1, 10), &[[card; 10]], frame);
            }
            counter.retime(frame, |time| (time + 1_000).min(1_200));
            assert_eq!(figures(&counter), (30, 3, 2));
            counter.subtract(cell(1_090, 0, -5), &[], frame);
            assert_eq!(figures(&counter), (35, 3, 2));
            counter.subtract(cell(1_090, 1, 15), &[[1; 10]], frame);
            assert_eq!(figures(&counter), (20, 2, 1));
            counter.subtract(cell(1_100, 1, 10), &[[2; 10]], frame);
            assert_eq!(figures(&counter), (10, 1, 1));
        }
    }

    #[test]
    fn a_few_transactions_take_few_bytes_and_a_void_adds_none() {
        let frame = Frame { horizon: 0, sliding: Some(Span::from_secs(3_600)) };
        let cell =
            |n: i64| CounterCell { time: 1_800_000_000_000 + 20_000 * n, count: 1, nanos: 0 };
        let (mut address, mut device) = (Counter::new([0; 10]), Counter::new([1; 10]));
        (0..3).for_each(|n| address.add(cell(n), &[], frame));
        (0..100).for_each(|n| device.add(cell(n), &[[7; 10]], frame));
        assert_eq!([address.bytes(), device.bytes()], [112, 747]);
        device.subtract(cell(50), &[[7; 10]], frame);
        assert_eq!((device.bytes(), device.figures(frame, &[]).0.count), (747, 99));
    }
}
