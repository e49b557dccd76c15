//! Periods, found by looking at local dates and never by working out a midnight.

use controls::{Calendar, Unit};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use window::Millis;

const LONGER_THAN_A_YEAR: Millis = 370 * 86_400_000;

#[derive(Clone)]
pub struct Dates(Unit, TimeZone);

impl Dates {
    pub fn of(calendar: &Calendar) -> Self {
        Self(calendar.unit, calendar.zone.time_zone().unwrap())
    }

    pub fn are_in_one_period(&self, one: Millis, other: Millis) -> bool {
        self.label(one) == self.label(other)
    }

    /// By bisection, so the zone's date must never go back.
    pub fn end_of_period(&self, time: Millis) -> Millis {
        let (label, mut inside, mut outside) = (self.label(time), time, time + LONGER_THAN_A_YEAR);
        while outside - inside > 1 {
            let middle = inside.midpoint(outside);
            *(if self.label(middle) == label { &mut inside } else { &mut outside }) = middle;
        }
        outside
    }

    fn label(&self, time: Millis) -> (i16, i8, i8) {
        let date = self.1.to_datetime(Timestamp::from_millisecond(time).unwrap()).date();
        match self.0 {
            Unit::Day => (date.year(), date.month(), date.day()),
            Unit::Week => (date.iso_week_date().year(), date.iso_week_date().week(), 0),
            Unit::Month => (date.year(), date.month(), 0),
            Unit::Year => (date.year(), 0, 0),
        }
    }
}
