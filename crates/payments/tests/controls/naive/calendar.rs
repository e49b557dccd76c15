//! Periods, found by looking at local dates and never by working out a midnight.

use controls::{Calendar, Unit};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use window::Millis;

const LONGER_THAN_A_YEAR: Millis = 370 * 86_400_000;

#[derive(Clone)]
pub struct Dates(pub Unit, TimeZone, i8);

impl Dates {
    pub fn of(calendar: &Calendar) -> Self {
        Self(calendar.unit, calendar.zone.time_zone().unwrap(), calendar.start_day as i8)
    }

    #[allow(dead_code, reason = "the simulation does not ask")]
    pub fn are_in_one_period(&self, one: Millis, other: Millis) -> bool {
        self.label(one) == self.label(other)
    }

    pub fn start_of_period(&self, time: Millis) -> Millis {
        self.first_unlike(time, time - LONGER_THAN_A_YEAR) + 1
    }

    pub fn end_of_period(&self, time: Millis) -> Millis {
        self.first_unlike(time, time + LONGER_THAN_A_YEAR)
    }

    /// By bisection, so the zone's date must never go back.
    fn first_unlike(&self, mut inside: Millis, mut outside: Millis) -> Millis {
        let label = self.label(inside);
        while outside.abs_diff(inside) > 1 {
            let middle = inside.midpoint(outside);
            *(if self.label(middle) == label { &mut inside } else { &mut outside }) = middle;
        }
        outside
    }

    fn label(&self, time: Millis) -> (i32, i8, i8) {
        let date = self.1.to_datetime(Timestamp::from_millisecond(time).unwrap()).date();
        let is_early = date.day() < self.2.min(date.days_in_month());
        let months =
            12 * i32::from(date.year()) + i32::from(date.month()) - 1 - i32::from(is_early);
        match self.0 {
            Unit::Day => (date.year().into(), date.month(), date.day()),
            Unit::Week => {
                let week = (date - (self.2 - 1).days()).iso_week_date();
                (week.year().into(), week.week(), 0)
            }
            Unit::Month => (months, 0, 0),
            Unit::Quarter => (months / 3, 0, 0),
            Unit::Year => (date.year().into(), 0, 0),
        }
    }
}
