//! Changes to controls, overrides and blocks. Whether a definition can work by itself is taken from the real check.

use super::calendar::Dates;
use super::control::{Control, has_counters};
use super::{Layer, NaiveControls, Refused, holds_at, kind};
use controls::{Ceilings, Definition, Edit, Edited, Listed, Tally, Window};
use std::collections::BTreeSet;
use window::Name;

fn require(is_right: bool, refusal: Refused) -> Result<(), Refused> {
    if is_right { Ok(()) } else { Err(refusal) }
}

/// Format 2 had one layer, and no revisions.
fn store<T>(all: &mut Vec<Layer<T>>, new: Layer<T>) {
    let is_replaced =
        |old: &Layer<T>| new.number == 0 || old.until.is_some() == new.until.is_some();
    all.retain(|old| !(old.key == new.key && is_replaced(old)));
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

impl NaiveControls {
    pub fn edit(&mut self, edit: &Edit) -> Result<Edited, Refused> {
        let (now, mut edited) = (self.now, Edited::default());
        let is_numbered = matches!(edit, Edit::SetOverride { .. } | Edit::Block { .. });
        let number = if is_numbered { self.layers_stored + 1 } else { 0 };
        match edit {
            Edit::ReplaceAll { definitions, may_reset } => {
                let names = BTreeSet::from_iter(definitions.iter().map(|each| &each.name));
                require(names.len() == definitions.len(), Refused::Invalid)?;
                self.check(definitions, *may_reset)?;
                let stays = |control: &Control| names.contains(&control.definition().name);
                let drops_any = !self.controls.iter().all(stays);
                require(*may_reset || !drops_any, Refused::WouldReset)?;
                self.controls.retain(stays);
                let changed = definitions.iter().filter(|each| self.put(each)).count();
                self.revision += u64::from(drops_any || changed > 0);
                edited.controls.extend(self.controls.iter().map(|each| each.listed.clone()));
            }
            Edit::Put { definition, may_reset } => {
                let earlier = self.named(&definition.name).ok().map(|own| own.listed.revision);
                self.check(std::slice::from_ref(definition), *may_reset)?;
                self.revision += u64::from(self.put(definition));
                edited.controls.push(self.named(&definition.name)?.listed.clone());
                edited.is_created = earlier.is_none();
            }
            Edit::Delete { name } => {
                self.named(name)?;
                self.controls.retain(|control| control.definition().name != name);
                self.revision += 1;
            }
            Edit::SetOverride { control, key, value, distinct_of }
            | Edit::ReplaceOverrides { control, key, value, distinct_of } => {
                let (control, ceilings) = (self.named(control)?, &value.ceilings);
                let own = control.definition();
                let can_work = own.per.as_deref().is_some_and(|per| kind(key) == Some(per))
                    && *ceilings != Ceilings::default()
                    && !adds_ceiling(ceilings, &own.ceilings)
                    && (ceilings.max_amount.is_none() || own.ceilings.max_amount.is_some())
                    && (distinct_of.is_none() || *distinct_of == own.distinct_of)
                    && holds_at(value.until, now);
                require(can_work, Refused::Invalid)?;
                store(
                    &mut control.overrides,
                    Layer { key: key.clone(), value: *value, until: value.until, number },
                );
            }
            Edit::RemoveOverride { control, key } => {
                self.named(control)?.overrides.retain(|own| own.key != key);
            }
            Edit::RemoveTemporaryOverride { control, key } => {
                self.named(control)?.overrides.retain(|own| own.key != key || own.until.is_none());
            }
            Edit::Block { key, block } | Edit::ReplaceBlocks { key, block } => {
                require(holds_at(block.until, now), Refused::Invalid)?;
                store(
                    &mut self.blocks,
                    Layer { key: key.clone(), value: block.clone(), until: block.until, number },
                );
            }
            Edit::Unblock { key } => self.blocks.retain(|own| own.key != key),
            Edit::RemoveTemporaryBlock { key } => {
                self.blocks.retain(|own| own.key != key || own.until.is_none())
            }
            // There is only one release of the zones here.
            Edit::UpdateZones(_) => {}
        }
        self.layers_stored += u64::from(is_numbered);
        self.is_set_up |= matches!(edit, Edit::ReplaceAll { .. })
            || !self.controls.is_empty()
            || !self.blocks.is_empty();
        Ok(Edited { revision: self.revision_of(edit).unwrap_or(0), ..edited })
    }

    fn named(&mut self, name: &Name) -> Result<&mut Control, Refused> {
        self.controls.iter_mut().find(|each| each.definition().name == name).ok_or(Refused::Unknown)
    }

    fn check(&mut self, definitions: &[Definition], may_reset: bool) -> Result<(), Refused> {
        require(definitions.iter().all(|each| each.check().is_ok()), Refused::Invalid)?;
        let resets = |new: &Definition| {
            self.named(&new.name).is_ok_and(|old| needs_reset(new, old.definition()))
        };
        require(may_reset || !definitions.iter().any(resets), Refused::WouldReset)
    }

    /// Returns whether anything changed.
    fn put(&mut self, definition: &Definition) -> bool {
        let old = self.named(&definition.name).ok().cloned();
        if old.as_ref().is_some_and(|old| old.definition() == definition) {
            return false;
        }
        self.last_counters += 1;
        let mut new = Control {
            listed: Listed {
                definition: definition.clone().into(),
                version: old.as_ref().map_or(1, |old| old.listed.version + 1),
                revision: self.revision + 1,
                counting_since: self.now,
            },
            counters: self.last_counters,
            overrides: old.as_ref().map_or(Vec::new(), |old| old.overrides.clone()),
            entries: Vec::new(),
            tally: Tally::default(),
            dates: match &definition.window {
                Some(Window::Calendar(own)) if has_counters(definition) => Some(Dates::of(own)),
                _ => None,
            },
            period_end: None,
        };
        new.find_period_end(self.now);
        if let Some(old) = old.filter(|old| !needs_reset(definition, old.definition())) {
            (new.counters, new.entries, new.tally) = (old.counters, old.entries, old.tally);
            new.listed.counting_since = old.listed.counting_since;
        }
        self.controls.retain(|control| control.definition().name != definition.name);
        self.controls.push(new);
        self.controls.sort_by(|one, other| one.definition().name.cmp(&other.definition().name));
        true
    }
}
