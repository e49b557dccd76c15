//! Lists of keys, and what the overrides make of a control's limits and calendar.

use super::calendar::Dates;
use super::control::{Control, Period};
use super::{holds_at, kind};
use controls::{Calendar, Ceilings, KeyList, Override, OwnCalendar, Window, Zone};
use window::{Millis, Name};

/// Whose counter or limits are asked for: its key, and all keys of the payment.
pub type Whose<'a> = (&'a Option<Name>, &'a [Name]);

fn matches(item: &str, key: &str) -> bool {
    let value = |text: &str| text.split_once(':').map(|(_, value)| value.to_owned());
    let in_range = || {
        let (range, number) = (value(item)?, value(key)?.parse::<u64>().ok()?);
        let (first, last) = range.split_once("..")?;
        Some(first.parse::<u64>().ok()? <= number && number <= last.parse().ok()?)
    };
    item == key || (kind(item) == kind(key) && in_range() == Some(true))
}

pub fn has_any(list: &[Name], keys: &[Name]) -> bool {
    list.iter().any(|item| keys.iter().any(|key| matches(item, key)))
}

pub fn has_one_of_each_kind(list: &[Name], keys: &[Name]) -> bool {
    list.iter().all(|named| {
        let is_alternative =
            |item: &&Name| *item == named || (kind(item).is_some() && kind(item) == kind(named));
        has_any(&Vec::from_iter(list.iter().filter(is_alternative).cloned()), keys)
    })
}

impl Control {
    /// What the counted key's overrides say of a field, or else those of the first inherited kind that has it.
    fn overridden<T>(
        &self,
        (key, keys): Whose<'_>,
        at: Millis,
        field: impl Fn(&Override) -> Option<T>,
    ) -> Vec<T> {
        let of_key = |key: &Name| {
            let layers =
                self.overrides.iter().filter(|each| each.key == key && holds_at(each.until, at));
            let temporary = layers.clone().filter(|each| each.until.is_some());
            temporary.chain(layers).find_map(|each| field(&each.value))
        };
        let of_kind = |own: &Name| {
            Vec::from_iter(keys.iter().filter(|key| kind(key) == Some(own)).filter_map(of_key))
        };
        let inherited = self.definition().inherit_from.iter().map(of_kind);
        let mut ranks =
            [Vec::from_iter(key.iter().filter_map(of_key))].into_iter().chain(inherited);
        ranks.find(|values| !values.is_empty()).unwrap_or_default()
    }

    pub fn ceilings(&self, whose: Whose<'_>, at: Millis) -> Ceilings {
        let own = self.definition().ceilings;
        let money = |field: fn(&Ceilings) -> Option<window::Amount>| {
            field(&own).map(|own| {
                self.overridden(whose, at, |each| field(&each.ceilings))
                    .into_iter()
                    .min()
                    .unwrap_or(own)
            })
        };
        let number = |field: fn(&Ceilings) -> Option<u64>| {
            field(&own).map(|own| {
                self.overridden(whose, at, |each| field(&each.ceilings))
                    .into_iter()
                    .min()
                    .unwrap_or(own)
            })
        };
        Ceilings {
            max_sum: money(|own| own.max_sum),
            max_count: number(|own| own.max_count),
            max_distinct: number(|own| own.max_distinct),
            max_amount: money(|own| own.max_amount),
        }
    }

    /// Whether the keys break `allow_only`, and `deny_any`.
    pub fn broken_lists(&self, whose: Whose<'_>, at: Millis) -> (bool, bool) {
        let lists = |own: &Option<KeyList>, field: fn(&Override) -> Option<KeyList>| {
            let found = self.overridden(whose, at, field);
            if found.is_empty() { Vec::from_iter(own.clone()) } else { found }
        };
        let allowed = lists(&self.definition().allow_only, |own| own.allow_only.clone());
        let denied = lists(&self.definition().deny_any, |own| own.deny_any.clone());
        (
            allowed.iter().any(|list| !has_one_of_each_kind(list, whose.1)),
            denied.iter().any(|list| has_any(list, whose.1)),
        )
    }

    /// With the time since which overrides give it.
    fn own_dates(&self, whose: Whose<'_>, at: Millis) -> Option<(Dates, Millis)> {
        let day = self.overridden(whose, at, |own| {
            own.calendar.clone().filter(|own| own.start_day.is_some())
        });
        let zone = self.overridden(whose, at, |own| {
            own.calendar.clone().filter(|own| own.time_zone.is_some())
        });
        let since = day.first().into_iter().chain(zone.first()).map(|own| own.since).max()?;
        let dates = self.dates_with(day.first().map(Box::as_ref), zone.first().map(Box::as_ref))?;
        Some((dates, since + self.shift))
    }

    pub fn dates_with(
        &self,
        day: Option<&OwnCalendar>,
        zone: Option<&OwnCalendar>,
    ) -> Option<Dates> {
        let Some(Window::Calendar(usual)) = &self.definition().window else { return None };
        let start_day =
            day.and_then(|own| own.start_day).filter(|day| *day <= last_start_day(usual));
        let zone =
            zone.and_then(|own| own.time_zone.as_ref()).map(|name| Zone::named(name).unwrap());
        let (start_day, zone) =
            (start_day.unwrap_or(usual.start_day), zone.unwrap_or(usual.zone.clone()));
        Some(Dates::of(&Calendar { unit: usual.unit, zone, start_day }))
    }

    /// The counter's period at the time `at`, when that ends, and whether what it holds is of that period.
    pub fn cycle(
        &self,
        whose: Whose<'_>,
        at: Millis,
        is_past: bool,
    ) -> Option<(Period, Millis, bool)> {
        let (usual, had) = (self.period?, self.periods.get(whose.0).copied());
        if !self.has_own_calendars {
            return Some((usual, usual.end, at < usual.end));
        }
        let own = self.own_dates(whose, at);
        let dates = own.as_ref().map_or(self.dates.as_ref()?, |(dates, _)| dates);
        let present = if own.is_none() && at < usual.end { usual } else { Period::of(dates, at) };
        let kinds = &self.definition().inherit_from;
        let has_owner = kinds.is_empty()
            || whose.1.iter().any(|key| kinds.iter().any(|own| kind(key) == Some(own)));
        let Some(had) = had.filter(|had| is_past || own.iter().all(|(_, since)| had.end > *since))
        else {
            return Some((present, present.end, false));
        };
        let follows = !is_past && (own.is_some() || has_owner);
        let end = if follows { dates.end_of_period(had.end - 1) } else { had.end };
        let is_moved = end != had.end && !had.is_stretched;
        let period = if is_moved { Period { end, is_stretched: true, ..had } } else { had };
        Some(if at < end { (period, end, true) } else { (present, present.end, false) })
    }
}

pub fn last_start_day(calendar: &Calendar) -> u8 {
    use controls::Unit::*;
    match calendar.unit {
        Day | Year => 1,
        Week => 7,
        Month | Quarter => 31,
    }
}
