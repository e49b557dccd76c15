//! What one control has counted for one key.

mod cells;
mod detail;
mod distinct;
mod entry;

pub(crate) use cells::CounterCell;
pub(crate) use distinct::MAX_DISTINCT;

use crate::KeyDigest;
use crate::bounds::is_in_range;
use crate::ruling::CounterValue;
use detail::Detail;
use distinct::SEEN_BYTES;
use entry::Packed;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use window::{Millis, Span};

/// A counter in its hash table, which on average is three fifths full, and its copy for a snapshot.
const COUNTER_BYTES: usize = 112;

/// With the allocator's share for it and its lists.
const DETAIL_BYTES: usize = size_of::<Detail>() + 32;

/// Up to this many transactions in a window are kept as a plain list.
const FEW: usize = 8;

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
    One(Packed),
    /// In the order of their arrival.
    Few(Vec<Packed>),
    Detail(Box<Detail>),
}

/// Packed like an [`Packed`].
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
    /// The counters in a part of format 2, each with the number of keys that had been reset when it was made.
    pub fn of_format_2(bytes: &[u8]) -> postcard::Result<Vec<(Self, u32)>> {
        let stored: Vec<(KeyDigest, u32, Form)> = postcard::from_bytes(bytes)?;
        let counter = |(key, resets, content)| (Self { content, ..Self::new(key) }, resets);
        Ok(stored.into_iter().map(counter).collect())
    }

    pub fn new(key: KeyDigest) -> Self {
        Self { key, period: 0, born: 0, content: Form::Totals(Totals::default()) }
    }

    /// Whether a counter from a snapshot is safe to count on with.
    pub fn is_in_range(&self) -> bool {
        match &self.content {
            Form::Totals(totals) => is_in_range(totals.count),
            Form::Detail(detail) => detail.is_in_range(),
            Form::One(_) | Form::Few(_) => {
                let entries = self.entries();
                entries.len() <= FEW && entries.iter().all(|entry| is_in_range(entry.time))
            }
        }
    }

    fn entries(&self) -> &[Packed] {
        match &self.content {
            Form::One(entry) => std::slice::from_ref(entry),
            Form::Few(entries) => entries,
            Form::Totals(_) | Form::Detail(_) => &[],
        }
    }

    fn entries_in(&self, frame: Frame) -> impl Iterator<Item = &Packed> + Clone {
        self.entries().iter().filter(move |entry| entry.time >= frame.horizon)
    }

    pub fn has_expired(&self, frame: Frame) -> bool {
        frame.sliding.is_some()
            && match &self.content {
                Form::Detail(detail) => detail.newest < frame.horizon,
                _ => self.entries_in(frame).next().is_none(),
            }
    }

    /// What is in the window, and how many of `distinct` are not.
    pub fn figures(&self, frame: Frame, distinct: &[KeyDigest]) -> (CounterValue, usize) {
        let entries = match &self.content {
            Form::Totals(totals) => return (totals.figures(0), distinct.len()),
            Form::Detail(detail) => return detail.figures(frame, distinct),
            Form::One(_) | Form::Few(_) => self.entries_in(frame),
        };
        let keys = entries.clone().filter_map(|entry| entry.distinct);
        let first_place = |key: &KeyDigest| keys.clone().position(|own| own == *key);
        let seen = keys.clone().enumerate().filter(|(place, key)| first_place(key) == Some(*place));
        let totals = entries.fold(Totals::default(), |totals, entry| totals.with(&entry.cell()));
        let new = distinct.iter().filter(|key| first_place(key).is_none());
        (totals.figures(seen.count()), new.count())
    }

    /// The same in the form that can answer every question.
    pub fn detail(&self, frame: Frame) -> Cow<'_, Detail> {
        let mut detail = match &self.content {
            Form::Detail(detail) => return Cow::Borrowed(detail),
            Form::Totals(totals) => Detail::new(*totals),
            Form::One(_) | Form::Few(_) => Detail::new(Totals::default()),
        };
        for entry in self.entries_in(frame) {
            detail.add(entry.cell(), entry.distinct.as_slice(), frame);
        }
        Cow::Owned(detail)
    }

    fn change_detail(&mut self, frame: Frame, change: impl FnOnce(&mut Detail)) {
        if let Form::Detail(detail) = &mut self.content {
            return change(detail);
        }
        let mut detail = Box::new(self.detail(frame).into_owned());
        change(&mut detail);
        self.content = Form::Detail(detail);
    }

    /// The cell's time must be within the frame.
    pub fn add(&mut self, cell: CounterCell, distinct: &[KeyDigest], frame: Frame) {
        if let Form::Few(entries) = &mut self.content {
            entries.retain(|entry| entry.time >= frame.horizon);
        }
        match (&mut self.content, Packed::of(cell, distinct)) {
            (Form::Totals(totals), _) if frame.sliding.is_none() && distinct.is_empty() => {
                *totals = totals.with(&cell);
            }
            (Form::Totals(Totals { count: 0, nanos: 0 }), Some(entry)) => {
                self.content = Form::One(entry);
            }
            (Form::One(first), Some(entry)) => self.content = Form::Few(vec![*first, entry]),
            (Form::Few(entries), Some(entry)) if entries.len() < FEW => entries.push(entry),
            _ => self.change_detail(frame, |detail| detail.add(cell, distinct, frame)),
        }
    }

    /// Adds nothing, but has it last as if it held a transaction of this time.
    pub fn keep_for(&mut self, time: Millis, frame: Frame) {
        if frame.sliding.is_some() {
            self.change_detail(frame, |detail| detail.newest = detail.newest.max(time));
        }
    }

    /// Starts from zero at the event with this number.
    pub fn empty(&mut self, born: u64, time: Millis, frame: Frame) {
        *self = Self { period: self.period, born, ..Self::new(self.key) };
        self.keep_for(time, frame);
    }

    /// Moves the times of what it holds within the frame. Their order must stay.
    pub fn retime(&mut self, frame: Frame, moved: impl Fn(Millis) -> Millis) {
        let retime = |entry: &mut Packed| entry.time = moved(entry.time);
        match &mut self.content {
            Form::Totals(_) => {}
            Form::One(entry) => retime(entry),
            Form::Few(entries) => {
                entries.retain(|entry| entry.time >= frame.horizon);
                entries.iter_mut().for_each(retime);
            }
            Form::Detail(detail) => detail.retime(frame, moved),
        }
    }

    /// Undoes an [`Self::add`]. With a count of zero, it changes only the amount.
    pub fn subtract(&mut self, cell: CounterCell, distinct: &[KeyDigest], frame: Frame) {
        match &mut self.content {
            Form::Totals(totals) => *totals = totals.without(&cell),
            _ => self.change_detail(frame, |detail| detail.subtract(cell, distinct, frame)),
        }
    }

    /// Entries count as the detail that a correction makes of them, since none is ever refused for lack of memory.
    pub fn bytes(&self) -> u64 {
        let of_entry =
            |entry: &Packed| size_of::<CounterCell>() + entry.distinct.map_or(0, |_| SEEN_BYTES);
        let of_lists = match &self.content {
            Form::Totals(_) => return COUNTER_BYTES as u64,
            Form::Detail(detail) => detail.cells.bytes() + detail.distinct.bytes(),
            Form::One(_) | Form::Few(_) => self.entries().iter().map(of_entry).sum(),
        };
        (COUNTER_BYTES + DETAIL_BYTES + of_lists) as u64
    }
}
