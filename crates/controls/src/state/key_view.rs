//! Where one key stands: what it has used, which limits it has, and which payments make up its usage.

use super::View;
use super::limits::Overrides;
use crate::control::Control;
use crate::definition::kind_of;
use crate::history::History;
use crate::keys::RequestKeys;
use crate::ruling::CounterValue;
use crate::{
    Block, Calendar, Contribution, ControlUsage, Counted, Counts, EVERYONE, KeyList, Layers,
    Override,
};
use std::sync::Arc;
use window::{Millis, Name};

/// Where one key stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeyView {
    /// Its blocks.
    pub block: Option<Layers<Block>>,
    /// One for each control on its kind that can apply to it.
    pub controls: Vec<KeyUsage>,
}

/// Where one key stands under one control.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeyUsage {
    /// It is exceeded if the window is above a ceiling as it is.
    pub usage: ControlUsage,
    /// The key's own.
    pub overrides: Option<Layers<Override>>,
    /// One of the keys is in `unless`.
    pub is_exempt: bool,
    /// The one in force.
    pub allow_only: Option<KeyList>,
    /// The one in force.
    pub deny_any: Option<KeyList>,
    /// Set if an override changes the control's.
    pub calendar: Option<Calendar>,
    /// Each field that an override gives, as the API spells it, with that override's key.
    pub sources: Vec<(&'static str, Name)>,
}

/// What a control counts at one moment, for one key or for all. Its times are [steady](crate::Controls::steady).
#[derive(Clone)]
pub struct UsageWindow {
    /// See [`Contribution::serial`].
    pub serial: u32,
    /// Whether denied and voided payments count.
    pub counts: Counts,
    /// A payment that counts at an earlier time has left a sliding window.
    horizon: Millis,
    /// A payment that arrived earlier is of another period.
    period_start: Millis,
    reach: Millis,
    born: u64,
    lost: (u64, Millis),
    history: Option<Arc<History>>,
}

impl UsageWindow {
    /// No part that arrived earlier is in the key's counter.
    pub fn start(&self) -> Millis {
        self.horizon.max(self.period_start)
    }

    /// Whether the control counted the part when it came, or has it from history within its reach.
    pub fn has_counted(&self, part: &Counted<'_>) -> bool {
        part.contributions.iter().any(|own| own.serial == self.serial)
            || (part.time >= self.reach && self.contributions(part).next().is_some())
    }

    /// Where the part is in the counter of its key at this position, or in the control's one counter for all.
    pub fn contribution(&self, part: &Counted<'_>, position: usize) -> Option<Contribution> {
        let is_own = |(own, since): &(Contribution, Millis)| {
            own.key().is_none_or(|key| key == position)
                && part.key_of(*own).is_some()
                && *since >= self.period_start
        };
        let is_in_window =
            part.time >= self.horizon && part.number >= self.born && !part.is_before(self.lost);
        self.contributions(part).find(is_own).filter(|_| is_in_window).map(|(own, _)| own)
    }

    /// Each with the time that says which period it is of.
    fn contributions(&self, part: &Counted<'_>) -> impl Iterator<Item = (Contribution, Millis)> {
        let stored = part.contributions.iter().filter(|own| own.serial == self.serial);
        let derived = self.history.iter().flat_map(|own| own.contributions(part, self.serial));
        stored.map(|own| (*own, part.arrival)).chain(derived.map(|own| (own, part.time)))
    }
}

impl View<'_> {
    /// What is used and what is left in a payment that also has the keys `with`. The key need not be known.
    pub fn key(&self, key: &str, with: &[Name]) -> KeyView {
        let names: Vec<Name> = [key.into()].into_iter().chain(with.iter().cloned()).collect();
        let (keys, kind) = (RequestKeys::new(&names, self.state.digester), kind_of(key));
        let can_apply = |control: &&Control| {
            let definition = control.definition();
            kind.is_some()
                && definition.per.as_deref() == kind
                && !definition.when.rules_out(&names)
        };
        let controls = self.state.controls.iter().filter(can_apply);
        KeyView {
            block: self.blocks_of(key),
            controls: controls.map(|own| self.usage(own, &keys)).collect(),
        }
    }

    /// That of the first of the keys.
    fn usage(&self, control: &Control, keys: &RequestKeys<'_>) -> KeyUsage {
        let (Self { state, now }, definition, key) = (*self, control.definition(), &keys.names[0]);
        let overrides = Overrides::of(control, definition, keys, Some(0), now);
        let ceilings = overrides.limits(definition, keys.names, now).ceilings;
        let cycle = state.cycle((control, &control.current), keys, Some(0), now, false);
        let counter = control
            .current
            .counters
            .get(&keys.digest(0))
            .filter(|_| cycle.is_none_or(|own| own.goes_on));
        let counted = control.current.frame(state.steady(now)).zip(counter);
        let figures = counted
            .map_or(CounterValue::default(), |(frame, counter)| counter.figures(frame, &[]).0);
        let reasons = ceilings.exceeded_by(&figures);
        let mut usage =
            control.usage(Some(key.clone()), ceilings, figures, reasons, cycle.map(|own| own.end));
        usage.clears_at = counted
            .and_then(|(frame, counter)| counter.detail(frame).clears_at(frame))
            .map(|steady| steady + state.scalars.shift);

        let allow_only = overrides.naming(now, |own| own.allow_only.as_ref()).next();
        let deny_any = overrides.naming(now, |own| own.deny_any.as_ref()).next();
        let calendar = definition.calendar().and_then(|own| state.own_calendar(own, &overrides));
        let start_day = cycle.and(overrides.naming(now, Override::start_day).next());
        let time_zone = cycle.and(overrides.naming(now, Override::time_zone).next());
        let sources = [
            ("maxSum", overrides.source(&ceilings, now, |own| own.max_sum)),
            ("maxCount", overrides.source(&ceilings, now, |own| own.max_count)),
            ("maxDistinct", overrides.source(&ceilings, now, |own| own.max_distinct)),
            ("maxAmount", overrides.source(&ceilings, now, |own| own.max_amount)),
            ("allowOnly", allow_only.map(|own| own.0)),
            ("denyAny", deny_any.map(|own| own.0)),
            ("startDay", start_day.map(|own| own.0)),
            ("timeZone", time_zone.map(|own| own.0)),
        ];
        KeyUsage {
            usage,
            overrides: control.overrides.get(key, || keys.digest(0), now).map(Layers::cloned),
            is_exempt: definition.unless.has_any_of(keys.names),
            allow_only: allow_only.map(|own| own.1).or(definition.allow_only.as_ref()).cloned(),
            deny_any: deny_any.map(|own| own.1).or(definition.deny_any.as_ref()).cloned(),
            calendar: calendar.map(|(own, _)| own),
            sources: sources
                .into_iter()
                .filter_map(|(field, key)| Some((field, keys.names[key?].clone())))
                .collect(),
        }
    }

    /// What the control of this name counts, for `key` if one is given. `None` if there is no such control.
    pub fn usage_window(&self, name: &str, key: Option<&Name>) -> Option<UsageWindow> {
        let Self { state, now } = *self;
        let control = state.named(name)?;
        let names = key
            .filter(|_| control.definition().per.is_some())
            .map_or(&[][..], std::slice::from_ref);
        let (version, keys, own) =
            (&control.current, RequestKeys::new(names, state.digester), names.first().map(|_| 0));
        let (frame, cycle) = (
            version.frame(state.steady(now)),
            state.cycle((control, version), &keys, own, now, false),
        );
        let counter = version.counters.get(&own.map_or(EVERYONE, |key| keys.digest(key)));
        let frame = frame.filter(|_| cycle.is_none_or(|own| own.goes_on));
        Some(UsageWindow {
            serial: version.serial,
            counts: control.definition().counts,
            horizon: frame.map_or(Millis::MAX, |frame| frame.horizon),
            period_start: cycle.map_or(Millis::MIN, |cycle| cycle.period.steady_start),
            born: counter.map_or(0, |counter| counter.born),
            reach: version.reach(state.steady(now), control.has_own_calendars),
            lost: version.lost,
            history: version.history.clone(),
        })
    }
}
