//! Changes to controls, overrides and blocks. Whether a definition can work by itself is taken from the real check.

use super::control::{Control, has_counters};
use super::limits::last_start_day;
use super::{Layer, NaiveControls, Refused, holds_at, kind};
use controls::{Ceilings, Definition, Edit, Edited, Listed, Override, Window};
use std::collections::BTreeSet;
use window::{Millis, Name};

#[derive(Clone, Copy, PartialEq)]
enum Counting {
    Unchanged,
    GoesOn,
    FromZero,
    FromHistory,
}

fn require(is_right: bool, refusal: Refused) -> Result<(), Refused> {
    if is_right { Ok(()) } else { Err(refusal) }
}

/// Format 2 had one layer, and no revisions.
fn store<T>(all: &mut Vec<Layer<T>>, ended: &mut Vec<Layer<T>>, new: Layer<T>) {
    let is_replaced =
        |old: &Layer<T>| new.number == 0 || old.until.is_some() == new.until.is_some();
    for list in [&mut *all, ended] {
        list.retain(|old| !(old.key == new.key && is_replaced(old)));
    }
    all.push(new);
}

/// Whether `new` has a ceiling on a window that `old` lacks.
fn adds_ceiling(new: &Ceilings, old: &Ceilings) -> bool {
    (new.max_sum.is_some() && old.max_sum.is_none())
        || (new.max_count.is_some() && old.max_count.is_none())
        || (new.max_distinct.is_some() && old.max_distinct.is_none())
}

fn needs_reset(new: &Definition, old: &Definition) -> bool {
    let counters = |of: &Definition| {
        has_counters(of).then(|| (of.per.clone(), of.window.clone(), of.currency, of.counts))
    };
    counters(new) != counters(old)
        || adds_ceiling(&new.ceilings, &old.ceilings)
        || (new.distinct_of.is_some() && new.distinct_of != old.distinct_of)
}

fn can_override(
    own: &Definition,
    (key, value, distinct_of): (&Name, &Override, Option<&str>),
) -> bool {
    let fits_calendar = value.calendar.iter().all(|new| match &own.window {
        Some(Window::Calendar(usual)) if has_counters(own) && own.per.is_some() => {
            value.until.is_none() && new.start_day.is_none_or(|day| day <= last_start_day(usual))
        }
        _ => false,
    });
    let lists = value.allow_only.iter().zip(&value.deny_any);
    own.per.iter().chain(&own.inherit_from).any(|each| kind(key) == Some(each))
        && *value != Override { until: value.until, ..Override::default() }
        && !adds_ceiling(&value.ceilings, &own.ceilings)
        && (value.ceilings.max_amount.is_none() || own.ceilings.max_amount.is_some())
        && (distinct_of.is_none() || distinct_of == own.distinct_of.as_deref())
        && lists
            .into_iter()
            .all(|(allowed, denied)| allowed.iter().all(|key| !denied.contains(key)))
        && fits_calendar
}

impl NaiveControls {
    pub fn edit(&mut self, edit: &Edit) -> Result<Edited, Refused> {
        self.edit_or_repeat(edit, false)
    }

    /// Too short a ledger does not stop one that `is_repeat`.
    pub fn edit_or_repeat(&mut self, edit: &Edit, is_repeat: bool) -> Result<Edited, Refused> {
        let (now, mut edited) = (self.now, Edited::default());
        match edit {
            Edit::ReplaceAll { definitions, may_reset } => {
                let names = BTreeSet::from_iter(definitions.iter().map(|each| &each.name));
                require(names.len() == definitions.len(), Refused::Invalid)?;
                let plans = self.plan(definitions, *may_reset, is_repeat)?;
                let stays = |control: &Control| names.contains(&control.definition().name);
                let drops_any = !self.controls.iter().all(stays);
                require(*may_reset || !drops_any, Refused::WouldReset)?;
                self.controls.retain(stays);
                self.put_all(definitions, plans, drops_any);
                edited
                    .controls
                    .extend(self.controls.iter().map(|each| each.latest().listed.clone()));
            }
            Edit::Put { definition, may_reset } => {
                edited.is_created = self.named(&definition.name).is_err();
                let definitions = std::slice::from_ref(definition);
                self.put_all(definitions, self.plan(definitions, *may_reset, is_repeat)?, false);
                edited.controls.push(self.named(&definition.name)?.latest().listed.clone());
            }
            Edit::Delete { name } => {
                self.named(name)?;
                self.controls.retain(|control| control.definition().name != name);
                self.put_all(&[], Vec::new(), true);
            }
            Edit::SetOverride { control, .. }
            | Edit::SetOverrides { control, .. }
            | Edit::ReplaceOverrides { control, .. } => self.set_overrides(control, edit)?,
            Edit::RemoveOverride { control, key }
            | Edit::RemoveTemporaryOverride { control, key } => {
                let spares_standing = matches!(edit, Edit::RemoveTemporaryOverride { .. });
                self.named(control)?.for_both(|control| {
                    control
                        .overrides
                        .retain(|own| own.key != key || (spares_standing && own.until.is_none()));
                    control.ended_overrides.retain(|own| own.key != key);
                });
            }
            Edit::Block { key, block } | Edit::ReplaceBlocks { key, block } => {
                require(holds_at(block.until, now), Refused::Invalid)?;
                let number = self.next_layer(edit);
                let layer =
                    Layer { key: key.clone(), value: block.clone(), until: block.until, number };
                store(&mut self.blocks, &mut self.ended_blocks, layer);
                self.set_up_at.get_or_insert(now);
            }
            Edit::Unblock { key } | Edit::RemoveTemporaryBlock { key } => {
                let spares_standing = matches!(edit, Edit::RemoveTemporaryBlock { .. });
                self.blocks
                    .retain(|own| own.key != key || (spares_standing && own.until.is_none()));
                self.ended_blocks.retain(|own| own.key != key);
            }
            // There is only one release of the zones here.
            Edit::UpdateZones(zones) => {
                self.zones.extend(zones.iter().map(|zone| zone.name().into()))
            }
        }
        Ok(Edited { revision: self.revision_of(edit).unwrap_or(0), ..edited })
    }

    fn next_layer(&mut self, edit: &Edit) -> u64 {
        if matches!(edit, Edit::ReplaceOverrides { .. } | Edit::ReplaceBlocks { .. }) {
            return 0;
        }
        self.layers_stored += 1;
        self.layers_stored
    }

    fn named(&mut self, name: &Name) -> Result<&mut Control, Refused> {
        self.controls.iter_mut().find(|each| each.definition().name == name).ok_or(Refused::Unknown)
    }

    fn set_overrides(&mut self, name: &Name, edit: &Edit) -> Result<(), Refused> {
        let (definition, mut seen) =
            (self.named(name)?.latest().definition().clone(), BTreeSet::new());
        for new @ (key, value, _) in edit.overrides() {
            let mut zone = value.calendar.iter().filter_map(|own| own.time_zone.as_ref());
            let can_work = can_override(&definition, new)
                && holds_at(value.until, self.now)
                && seen.insert((key, value.until.is_some()))
                && zone.all(|name| self.zones.contains(name));
            require(can_work, Refused::Invalid)?;
        }
        for (key, value, _) in edit.overrides() {
            let (number, mut value, steady_now) =
                (self.next_layer(edit), value.clone(), self.now - self.shift);
            let now = self.now;
            let control = self.named(name)?;
            if let Some(new) = &mut value.calendar {
                let earlier = control
                    .overrides
                    .iter()
                    .filter(|own| own.key == key)
                    .find_map(|own| own.value.calendar.as_ref());
                let same = earlier.filter(|own| {
                    (own.start_day, &own.time_zone) == (new.start_day, &new.time_zone)
                });
                let running = earlier.map(|own| {
                    let start = control
                        .latest()
                        .dates_with(Some(own), Some(own))
                        .unwrap()
                        .start_of_period(now);
                    own.since.max(start - (now - steady_now))
                });
                new.since = same.map(|own| own.since).or(running).unwrap_or(steady_now);
            }
            control.for_both(|own| {
                own.has_own_calendars |= value.calendar.is_some();
                own.has_own_lists |= value.allow_only.is_some() || value.deny_any.is_some();
                let layer =
                    Layer { key: key.clone(), value: value.clone(), until: value.until, number };
                store(&mut own.overrides, &mut own.ended_overrides, layer);
            });
        }
        Ok(())
    }

    fn plan(
        &self,
        definitions: &[Definition],
        may_reset: bool,
        is_repeat: bool,
    ) -> Result<Vec<Counting>, Refused> {
        require(definitions.iter().all(|each| each.check().is_ok()), Refused::Invalid)?;
        let plan = |new: &Definition| {
            let earlier = self.controls.iter().find(|own| own.definition().name == new.name);
            let afresh = if has_counters(new) { Counting::FromHistory } else { Counting::FromZero };
            let is_same = earlier.is_some_and(|own| own.latest().definition() == new);
            let Some(old) = earlier.filter(|own| own.is_in_force()) else {
                return Ok(if may_reset {
                    Counting::FromZero
                } else if is_same {
                    Counting::Unchanged
                } else {
                    afresh
                });
            };
            let selection = |of: &Definition| {
                [&of.when, &of.unless].map(|list| BTreeSet::from_iter(list.to_vec()))
            };
            let selects_others = has_counters(new) && selection(new) != selection(old.definition());
            match (
                needs_reset(new, old.definition()),
                self.ledger_reaches(old, new, old.depth(self.now)),
            ) {
                (true, _) if may_reset => Ok(Counting::FromZero),
                _ if is_same => Ok(Counting::Unchanged),
                (true, reaches) if reaches || is_repeat => Ok(afresh),
                (true, _) => Err(Refused::WouldReset),
                (false, true) if selects_others => Ok(afresh),
                (false, _) => Ok(Counting::GoesOn),
            }
        };
        definitions.iter().map(plan).collect()
    }

    fn put_all(&mut self, definitions: &[Definition], plans: Vec<Counting>, has_dropped: bool) {
        self.set_up_at.get_or_insert(self.now);
        if has_dropped || plans.iter().any(|own| *own != Counting::Unchanged) {
            self.revision += 1;
            definitions
                .iter()
                .zip(plans)
                .for_each(|(definition, counting)| self.put(definition, counting));
            self.zones.retain(|_| !self.controls.is_empty());
            self.promote_drafts_of_edit();
        }
    }

    fn put(&mut self, definition: &Definition, counting: Counting) {
        let (revision, counting_since) = (self.revision, self.now);
        let listed = |definition: Definition, version| Listed {
            definition: definition.into(),
            version,
            revision,
            counting_since,
            is_counting: false,
        };
        let none = listed(Definition { name: definition.name.clone(), ..Definition::default() }, 0);
        let earlier = self.named(&definition.name).ok().cloned();
        let mut old = earlier.unwrap_or_else(|| self.new_version(none, None));
        let listed = listed(definition.clone(), old.latest().listed.version + 1);
        old.draft = None;
        let new = match counting {
            Counting::Unchanged => return,
            Counting::GoesOn => Control {
                listed: Listed { counting_since: old.listed.counting_since, ..listed },
                ..old
            },
            Counting::FromZero => self.new_version(listed, Some(&old)),
            Counting::FromHistory => {
                Control { draft: Some(self.new_draft(listed, &old, (0, Millis::MIN / 2))), ..old }
            }
        };
        self.controls.retain(|control| control.definition().name != definition.name);
        self.controls.push(new);
        self.controls.sort_by(|one, other| one.definition().name.cmp(&other.definition().name));
    }
}
