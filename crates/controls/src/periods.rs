//! The periods that one control's counters are in.
//!
//! Usually all are in the control's own, and go at once when that ends. With calendars from overrides, each counter
//! names its period, and is judged by the calendar of the payment at hand, since only that shows whose card it is.

use crate::Calendar;
use crate::bounds::is_in_range;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::ops::Range;
use window::Millis;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Period {
    /// What arrived from this [steady](crate::Controls::steady) time on is in its counters.
    pub steady_start: Millis,
    /// By the calendar, which differs once the clock has stepped.
    pub start: Millis,
    pub end: Millis,
    /// Its end is that of another calendar than it began under. It is moved only once, or a card whose payments
    /// alternate between two calendars would never start again.
    pub is_stretched: bool,
}

/// Empty unless the control has a calendar. Many counters share a period, so they hold only its id.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Periods {
    first_id: u32,
    list: VecDeque<Period>,
    /// That of the control's own calendar.
    present_id: u32,
}

/// Where one counter stands in its calendar.
#[derive(Clone, Copy)]
pub(crate) struct Cycle {
    /// What the counter has once something is added to it.
    pub period: Period,
    /// When it starts again from zero.
    pub end: Millis,
    /// Otherwise what the counter holds is of an earlier period.
    pub goes_on: bool,
}

impl Period {
    /// `shift` is how far the time is ahead of the steady one.
    pub fn of(Range { start, end }: Range<Millis>, shift: i64) -> Self {
        Self { steady_start: start - shift, start, end, is_stretched: false }
    }
}

impl Cycle {
    pub fn of(period: Period, goes_on: bool) -> Self {
        Self { period, end: period.end, goes_on }
    }

    /// A counter runs to the calendar's first boundary at or after the end that it `had`. `present` is the calendar's period.
    pub fn under(calendar: &Calendar, present: Period, had: Option<Period>) -> Self {
        let Some(had) = had.filter(|had| had.end > present.start) else {
            return Self::of(present, false);
        };
        let end =
            if had.end <= present.end { present.end } else { calendar.period_at(had.end - 1).end };
        let is_moved = end != had.end && !had.is_stretched;
        let period = if is_moved { Period { end, is_stretched: true, ..had } } else { had };
        Self { period, end, goes_on: true }
    }
}

impl Periods {
    pub fn of(present: Option<Period>) -> Self {
        Self { list: present.into_iter().collect(), ..Self::default() }
    }

    /// `None` once it has been dropped.
    #[inline]
    pub fn get(&self, id: u32) -> Option<Period> {
        self.list.get(id.wrapping_sub(self.first_id) as usize).copied()
    }

    #[inline]
    pub fn present(&self) -> Option<Period> {
        self.get(self.present_id)
    }

    pub fn id_of(&mut self, period: Period) -> u32 {
        let place = self.list.iter().rposition(|own| *own == period).unwrap_or_else(|| {
            self.list.push_back(period);
            self.list.len() - 1
        });
        self.first_id.wrapping_add(place as u32)
    }

    /// Begins the control's next period, and drops some that had ended by `spent`.
    pub fn turn(&mut self, present: Period, spent: Millis) {
        self.present_id = self.id_of(present);
        while self.list.pop_front_if(|oldest| oldest.end <= spent).is_some() {
            self.first_id = self.first_id.wrapping_add(1);
        }
    }

    /// After a change of the clock or of the zone's rules. What has been counted stays, which errs towards denying. Those
    /// that had ended by `spent` stay so, since some replicas have freed their counters.
    pub fn follow_clock(&mut self, present: Range<Millis>, now: Millis, spent: Millis) {
        for (id, period) in (0..).map(|place| self.first_id.wrapping_add(place)).zip(&mut self.list)
        {
            (period.start, period.end) = match *period {
                _ if id == self.present_id => (present.start, present.end),
                Period { end, .. } if end <= spent => (Millis::MIN, Millis::MIN),
                Period { start, .. } if start > now => (now, now + 1),
                Period { start, end, .. } => (start, end),
            };
        }
    }

    pub fn retime(&mut self, moved: impl Fn(Millis) -> Millis) {
        self.list.iter_mut().for_each(|period| period.steady_start = moved(period.steady_start));
    }

    pub fn is_sound(&self) -> bool {
        let is_time =
            |time: Millis| is_in_range(time) || [Millis::MIN, Millis::MAX].contains(&time);
        self.list
            .iter()
            .all(|own| is_in_range(own.steady_start) && is_time(own.start) && is_time(own.end))
    }
}
