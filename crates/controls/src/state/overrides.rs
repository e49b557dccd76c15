//! Stores overrides, all or none.

use super::limits::Overrides;
use super::{Controls, Edit, EditFault, Occasion};
use crate::control::Control;
use crate::definition::range_of;
use crate::keys::RequestKeys;
use crate::{Ceilings, Flaw, Override, OwnCalendar};
use hashbrown::HashSet;
use window::Millis;

impl Controls {
    /// Whether it is an override that raises none of the key's ceilings, and gives nothing else.
    pub fn only_lowers(&self, edit: &Edit) -> bool {
        let Edit::SetOverride { control, key, value, .. } = edit else { return false };
        let Some(control) = self.named(control) else { return false };
        let (names, definition) = (std::slice::from_ref(key), control.definition());
        let overrides = Overrides::of(
            control,
            definition,
            &RequestKeys::new(names, self.digester),
            Some(0),
            self.now(),
        );
        let Ceilings { max_sum, max_count, max_distinct, max_amount } =
            overrides.limits(definition, names, self.now()).ceilings;
        let Override { ceilings: new, allow_only: None, deny_any: None, calendar: None, .. } =
            value
        else {
            return false;
        };
        // `None` is less than any ceiling.
        new.max_sum <= max_sum
            && new.max_count <= max_count
            && new.max_distinct <= max_distinct
            && new.max_amount <= max_amount
    }

    pub(super) fn set_overrides(
        &mut self,
        position: usize,
        edit: &Edit,
        occasion: Occasion,
    ) -> Result<(), EditFault> {
        let (definition, mut seen) =
            (self.controls[position].latest().definition(), HashSet::new());
        for (place, (key, value, distinct_of)) in edit.overrides().enumerate() {
            let is_first = seen.insert((key, value.until.is_some()));
            let twice = || {
                Flaw::new(
                    "key",
                    "is given twice: give each key one standing and one temporary override at most",
                )
            };
            let checked = definition
                .check_override(key, value, distinct_of)
                .and_then(|()| self.check_end(value))
                .and_then(|()| is_first.then_some(()).ok_or_else(twice))
                .and_then(|()| self.check_references(key, value, occasion));
            let position = matches!(edit, Edit::SetOverrides { .. }).then_some(place);
            checked.map_err(|flaw| EditFault::Invalid { position, flaw })?;
        }
        let is_format_2 = matches!(edit, Edit::ReplaceOverrides { .. });
        for (key, value, _) in edit.overrides() {
            let (digest, mut layer) =
                (self.digester.key(key), self.new_layer(value.clone(), is_format_2));
            if let Some(new) = &mut layer.value.calendar {
                new.since = self.since_for(&self.controls[position], key, new);
            }
            self.change_tables(position, |control| {
                control.has_own_calendars |= value.calendar.is_some();

                control.has_own_lists |= value.lists().next().is_some();
                if is_format_2 {
                    control.overrides.remove(key, &digest);
                }
                control.overrides.insert(key, &digest, layer);
            });
        }
        Ok(())
    }

    /// See [`OwnCalendar::since`]. The counters that the key's earlier calendar has kept running must go on.
    fn since_for(&self, control: &Control, key: &str, new: &OwnCalendar) -> Millis {
        let now = self.now();
        let earlier = control.overrides.get(key, || self.digester.key(key), now);
        let earlier = earlier.and_then(|own| own.beneath.unwrap_or(own.top).calendar.as_deref());
        match earlier.zip(control.latest().definition().calendar()) {
            Some((own, _)) if *own == (OwnCalendar { since: own.since, ..new.clone() }) => {
                own.since
            }
            Some((own, calendar)) => {
                let period = self.changed_calendar(calendar, Some(own), Some(own)).period_at(now);
                own.since.max(self.steady(period.start))
            }
            None => self.steady(now),
        }
    }

    /// A listed key that no decision may have would silently match nothing.
    fn check_references(
        &self,
        key: &str,
        value: &Override,
        occasion: Occasion,
    ) -> Result<(), Flaw> {
        if range_of(key).is_some()
            && matches!(occasion, Occasion::Request | Occasion::WithoutLedger)
        {
            return Err(Flaw::new("key", "is a range: give each key an override of its own"));
        }
        if value.time_zone().is_some_and(|name| !self.zones.contains_key(name)) {
            return Err(Flaw::new("timeZone", crate::UnknownZone.to_string()));
        }
        value.lists().filter(|_| occasion != Occasion::Repeat).try_for_each(|(field, list)| {
            list.iter()
                .try_for_each(|key| self.screen_key(key))
                .map_err(|fault| Flaw::new(field, fault.to_string()))
        })
    }
}
