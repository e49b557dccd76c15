//! The limits and the calendar that hold for one transaction, out of all the overrides that its keys have.

use super::Controls;
use crate::control::{Control, Version};
use crate::keys::RequestKeys;
use crate::periods::{Cycle, Period};
use crate::{
    Calendar, Ceilings, Definition, EVERYONE, KeyList, Layers, Override, OwnCalendar, Reasons,
};
use smallvec::SmallVec;
use window::{Millis, Name};

/// Each with its rank and its key's position, in the order of their ranks. Keys of one kind share a rank.
pub(super) struct Overrides<'a>(SmallVec<[(usize, usize, Layers<&'a Override>); 2]>);

/// What a transaction is held to.
#[derive(Clone, Copy, Default)]
pub(super) struct Limits {
    pub ceilings: Ceilings,
    /// Those that its keys alone give.
    pub reasons: Reasons,
}

impl<'a> Overrides<'a> {
    /// `own` is the position of the counted key.
    #[inline]
    pub fn of(
        Control { overrides, .. }: &'a Control,
        Definition { inherit_from, .. }: &Definition,
        keys: &RequestKeys<'_>,
        own: Option<usize>,
        now: Millis,
    ) -> Self {
        let mut found = SmallVec::new();
        let mut look_up = |rank: usize, key: usize| {
            let layers = overrides.get(&keys.names[key], || keys.digest(key), now);
            found.extend(layers.map(|layers| (rank, key, layers)));
        };
        if overrides.bytes() > 0 {
            own.into_iter().for_each(|key| look_up(0, key));
            for (rank, kind) in (1..).zip(inherit_from) {
                keys.positions_of(kind).for_each(|key| look_up(rank, key));
            }
        }
        Self(found)
    }

    /// What the first rank that names a field at the time `at` says of it, with the positions of those keys.
    pub fn naming<T>(
        &self,
        at: Millis,
        field: impl Fn(&'a Override) -> Option<T>,
    ) -> impl Iterator<Item = (usize, T)> {
        let named = self.0.iter().filter_map(move |(rank, key, Layers { top, beneath, .. })| {
            let top = Some(*top).filter(|top| top.until.is_none_or(|until| at < until));
            Some((*rank, *key, top.and_then(&field).or_else(|| beneath.and_then(&field))?))
        });
        let mut first = None;
        named
            .take_while(move |(rank, ..)| rank == first.get_or_insert(*rank))
            .map(|(_, key, value)| (key, value))
    }

    /// Of two keys of one kind the stricter wins, so that adding a key cannot lift a limit.
    fn lowest<T: Ord + Copy>(
        &self,
        at: Millis,
        field: impl Fn(&Ceilings) -> Option<T>,
    ) -> Option<(usize, T)> {
        self.naming(at, |own| field(&own.ceilings)).min_by_key(|(_, value)| *value)
    }

    /// The position of the key whose override gives this field of the `ceilings` in force.
    pub fn source<T: Ord + Copy>(
        &self,
        ceilings: &Ceilings,
        at: Millis,
        field: impl Fn(&Ceilings) -> Option<T>,
    ) -> Option<usize> {
        field(ceilings).and(self.lowest(at, field)).map(|(key, _)| key)
    }

    /// At the time `at`, if nothing changes until then.
    #[inline]
    pub fn limits(&self, definition: &'a Definition, keys: &[Name], at: Millis) -> Limits {
        let mut ceilings = definition.ceilings;
        if !self.0.is_empty() {
            self.replace(&mut ceilings.max_sum, at, |own| own.max_sum);
            self.replace(&mut ceilings.max_count, at, |own| own.max_count);
            self.replace(&mut ceilings.max_distinct, at, |own| own.max_distinct);
            self.replace(&mut ceilings.max_amount, at, |own| own.max_amount);
        }
        let mut allowed = self.lists(&definition.allow_only, at, |own| own.allow_only.as_ref());
        let mut denied = self.lists(&definition.deny_any, at, |own| own.deny_any.as_ref());
        let reasons = Reasons {
            allow_only: allowed.any(|list| !list.is_met_by(keys)),
            deny_any: denied.any(|list| list.has_any_of(keys)),
            ..Reasons::default()
        };
        Limits { ceilings, reasons }
    }

    fn replace<T: Ord + Copy>(
        &self,
        own: &mut Option<T>,
        at: Millis,
        field: impl Fn(&Ceilings) -> Option<T>,
    ) {
        *own = own.map(|own| self.lowest(at, field).map_or(own, |(_, value)| value));
    }

    fn lists(
        &self,
        own: &'a Option<KeyList>,
        at: Millis,
        field: impl Fn(&'a Override) -> Option<&'a KeyList>,
    ) -> impl Iterator<Item = &'a KeyList> {
        let mut named = self.naming(at, field).map(|(_, list)| list);
        named.next().or(own.as_ref()).into_iter().chain(named)
    }

    /// When each temporary one ends.
    pub fn ends(&self) -> impl Iterator<Item = Millis> {
        self.0.iter().filter_map(|(.., layers)| layers.top.until)
    }
}

impl Controls {
    /// The control's calendar with what the overrides change, and their latest [`OwnCalendar::since`]. `None` if they
    /// change nothing.
    pub(super) fn own_calendar(
        &self,
        calendar: &Calendar,
        overrides: &Overrides<'_>,
    ) -> Option<(Calendar, Millis)> {
        let first = |names: fn(&Override) -> bool| {
            overrides
                .naming(Millis::MAX, move |own| own.calendar.as_ref().filter(|_| names(own)))
                .next()
                .map(|own| own.1)
        };
        let (day, zone) =
            (first(|own| own.start_day().is_some()), first(|own| own.time_zone().is_some()));
        let since = day.into_iter().chain(zone).map(|own| own.since).max()?;
        Some((self.changed_calendar(calendar, day.map(Box::as_ref), zone.map(Box::as_ref)), since))
    }

    /// With the start day of one override, and the zone of another.
    pub(super) fn changed_calendar(
        &self,
        calendar: &Calendar,
        day: Option<&OwnCalendar>,
        zone: Option<&OwnCalendar>,
    ) -> Calendar {
        // The control may have had another unit when the day was given.
        let day =
            day.and_then(|own| own.start_day).filter(|day| *day <= calendar.unit.last_start_day());
        let zone = zone.and_then(|own| self.zones.get(own.time_zone.as_ref()?));
        let (zone, start_day) =
            (zone.unwrap_or(&calendar.zone).clone(), day.unwrap_or(calendar.start_day));
        Calendar { unit: calendar.unit, zone, start_day }
    }

    /// Where the counter of the key at the position `own` stands. `None` unless the version has a calendar. Keys that
    /// are `past` say nothing of a counter that has its period already.
    #[inline]
    pub(super) fn cycle(
        &self,
        (control, version): (&Control, &Version),
        keys: &RequestKeys<'_>,
        own: Option<usize>,
        now: Millis,
        is_past: bool,
    ) -> Option<Cycle> {
        let usual = version.periods.present()?;
        if !control.has_own_calendars {
            return Some(Cycle::of(usual, true));
        }
        let (definition, shift) = (version.definition(), self.scalars.shift);
        let calendar = definition.calendar()?;
        let other =
            self.own_calendar(calendar, &Overrides::of(control, definition, keys, own, now));
        let present =
            other.as_ref().map_or(usual, |(own, _)| Period::of(own.period_at(now), shift));
        let counter = version.counters.get(&own.map_or(EVERYONE, |key| keys.digest(key)));
        let had = counter.and_then(|counter| version.periods.get(counter.period));
        let lacks = |kind: &Name| keys.positions_of(kind).next().is_none();
        let lacks_owner =
            !definition.inherit_from.is_empty() && definition.inherit_from.iter().all(lacks);
        Some(match other {
            // A counter that had ended before the calendar changed stays so.
            Some((calendar, since)) if !is_past => Cycle::under(
                &calendar,
                present,
                had.filter(|had| had.end.saturating_sub(shift) > since),
            ),
            None if !is_past && !lacks_owner => Cycle::under(calendar, present, had),
            _ => had
                .filter(|had| had.end > now)
                .map_or(Cycle::of(present, false), |had| Cycle::of(had, true)),
        })
    }
}
