//! Changes to the controls, the overrides and the blocks.

use super::Controls;
use crate::control::Control;
use crate::index::Index;
use crate::table::{Counters, Expiring, LayeredMap, Revised};
use crate::{Definition, Flaw, Listed, Override, Tally, Zone};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use window::{Millis, Name};

/// The most controls that there can be.
pub const MAX_CONTROLS: usize = 1_000;

/// Denies every decision with its key, refunds aside.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Block {
    /// Free text.
    pub reason: Option<String>,
    /// The first instant when it no longer holds.
    pub until: Option<Millis>,
}

/// One atomic change. Without `may_reset`, one that would empty any counters is refused.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Edit {
    /// These become the whole list.
    ReplaceAll { definitions: Vec<Definition>, may_reset: bool },
    /// Adds or changes one control.
    Put { definition: Definition, may_reset: bool },
    /// Deletes a control with its counters and overrides.
    Delete { name: Name },
    /// Replaces the temporary override if it has an end, and otherwise the standing one. `distinct_of`, if it is
    /// given, must be the control's.
    SetOverride { control: Name, key: Name, value: Override, distinct_of: Option<Name> },
    /// Removes both layers, which need not exist.
    RemoveOverride { control: Name, key: Name },
    /// Replaces the temporary block if it has an end, and otherwise the standing one.
    Block { key: Name, block: Block },
    /// Removes both layers, which need not exist.
    Unblock { key: Name },
    /// Gives calendars later rules for their zones. See [`Controls::zone_updates`].
    UpdateZones(Vec<Zone>),
    /// The standing override stays.
    RemoveTemporaryOverride { control: Name, key: Name },
    /// The standing block stays.
    RemoveTemporaryBlock { key: Name },
    /// What [`Self::SetOverride`] meant in format 2, which had neither layers nor their revisions.
    ReplaceOverrides { control: Name, key: Name, value: Override, distinct_of: Option<Name> },
    /// Likewise for [`Self::Block`].
    ReplaceBlocks { key: Name, block: Block },
}

/// What an [`Edit`] left.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Edited {
    /// The control of an [`Edit::Put`], or all of an [`Edit::ReplaceAll`].
    pub controls: Vec<Listed>,
    /// That of the list, the control, the overrides or the blocks that it was about. Zero if none are left.
    pub revision: u64,
    /// An [`Edit::Put`] has added its control.
    pub is_created: bool,
}

/// Why an [`Edit`] changed nothing. A position is that of a definition in [`Edit::ReplaceAll`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum EditFault {
    #[error("{flaw}")]
    Invalid { position: Option<usize>, flaw: Flaw },
    /// Worded to follow the name of `field`.
    #[error(
        "would empty the counters of {control}: add ?reset=true to accept that, or use a new name"
    )]
    WouldReset { position: Option<usize>, control: Name, field: &'static str },
    #[error(
        "the list leaves out {0}, which would delete it with its counters and overrides: keep it, or add ?reset=true"
    )]
    WouldDrop(Name),
    #[error("there is no control named {0}")]
    UnknownControl(Name),
    #[error("there can be at most {MAX_CONTROLS} controls: delete one first")]
    TooManyControls,
}

impl Expiring for Block {
    fn until(&self) -> Option<Millis> {
        self.until
    }

    fn heap_bytes(&self) -> usize {
        self.reason.as_ref().map_or(0, String::len)
    }
}

impl From<Flaw> for EditFault {
    fn from(flaw: Flaw) -> Self {
        Self::Invalid { position: None, flaw }
    }
}

impl Edit {
    /// The logical bytes of the block or the override that it adds. The controls themselves are bounded by number.
    pub fn growth(&self) -> u64 {
        match self {
            Self::SetOverride { key, value, .. } => LayeredMap::bytes_of(key, value),
            Self::Block { key, block } => LayeredMap::bytes_of(key, block),
            _ => 0,
        }
    }

    /// The control that must exist.
    pub(super) fn needed_control(&self) -> Option<&Name> {
        match self {
            Self::Delete { name: control }
            | Self::SetOverride { control, .. }
            | Self::ReplaceOverrides { control, .. }
            | Self::RemoveOverride { control, .. }
            | Self::RemoveTemporaryOverride { control, .. } => Some(control),
            _ => None,
        }
    }
}

impl Controls {
    /// Whether it is an override that raises none of the key's ceilings.
    pub fn only_lowers(&self, edit: &Edit) -> bool {
        let Edit::SetOverride { control, key, value: Override { ceilings: new, .. }, .. } = edit
        else {
            return false;
        };
        let Ok(control) = self.position_of(control).map(|position| &self.controls[position]) else {
            return false;
        };
        let old = control.ceilings_under(control.overrides.get(
            key,
            || self.digester.key(key),
            self.now(),
        ));
        // `None` is less than any ceiling.
        new.max_sum <= old.max_sum
            && new.max_count <= old.max_count
            && new.max_distinct <= old.max_distinct
            && new.max_amount <= old.max_amount
    }

    /// Makes a change at the present time, or none at all.
    pub fn edit(&mut self, edit: &Edit) -> Result<Edited, EditFault> {
        let (digester, mut is_created) = (self.digester, false);
        let digest = |key| digester.key(key);
        match edit {
            Edit::ReplaceAll { definitions, may_reset } => {
                self.replace_all(definitions, *may_reset)?;
                self.mark_set_up();
            }
            Edit::Put { definition, may_reset } => {
                is_created = self.position_of(&definition.name).is_err();
                if is_created && self.controls.len() >= MAX_CONTROLS {
                    return Err(EditFault::TooManyControls);
                }
                self.check(definition, None, *may_reset)?;
                self.change_list(|controls| controls.put(definition));
                self.mark_set_up();
            }
            Edit::Delete { name } => {
                let position = self.known(name)?;
                self.change_list(|controls| controls.delete(position));
            }
            Edit::SetOverride { control, key, value, distinct_of }
            | Edit::ReplaceOverrides { control, key, value, distinct_of } => {
                let position = self.known(control)?;
                self.controls[position].definition().check_override(
                    key,
                    &value.ceilings,
                    distinct_of.as_deref(),
                )?;
                let is_format_2 = matches!(edit, Edit::ReplaceOverrides { .. });
                let layer = self.new_layer(value, is_format_2)?;
                self.change_tables(position, |control| {
                    if is_format_2 {
                        control.overrides.remove(key, &digest(key));
                    }
                    control.overrides.insert(key, &digest(key), layer);
                });
            }
            Edit::RemoveOverride { control, key } => {
                self.change_tables(self.known(control)?, |control| {
                    control.overrides.remove(key, &digest(key))
                });
            }
            Edit::RemoveTemporaryOverride { control, key } => {
                self.change_tables(self.known(control)?, |control| {
                    control.overrides.remove_temporary(key, &digest(key))
                });
            }
            Edit::Block { key, block } | Edit::ReplaceBlocks { key, block } => {
                let is_format_2 = matches!(edit, Edit::ReplaceBlocks { .. });
                if !is_format_2 {
                    self.screen_key(key).map_err(|fault| Flaw::new("key", fault.to_string()))?;
                }
                let layer = self.new_layer(block, is_format_2)?;
                if is_format_2 {
                    self.blocks.remove(key, &digest(key));
                }
                self.blocks.insert(key, &digest(key), layer);
                self.mark_set_up();
            }
            Edit::Unblock { key } => self.blocks.remove(key, &digest(key)),
            Edit::RemoveTemporaryBlock { key } => self.blocks.remove_temporary(key, &digest(key)),
            Edit::UpdateZones(zones) => self.update_zones(zones),
        }
        Ok(Edited { is_created, ..self.as_it_stands(edit) })
    }

    /// The answer to a retry of `edit`. Controls are shown as they are now. A block or an override is not shown, so it
    /// gets its `first_revision`, lest the sender take someone else's change for its own.
    pub fn edited_before(&self, edit: &Edit, first_revision: u64) -> Edited {
        match edit {
            Edit::ReplaceAll { .. } | Edit::Put { .. } => self.as_it_stands(edit),
            _ => Edited { revision: first_revision, ..Edited::default() },
        }
    }

    fn as_it_stands(&self, edit: &Edit) -> Edited {
        let view = self.view(self.now());
        let controls = match edit {
            Edit::ReplaceAll { .. } => view.list(),
            Edit::Put { definition, .. } => view.get(&definition.name).into_iter().collect(),
            _ => Vec::new(),
        };
        Edited { controls, revision: self.revision_of_target(edit).unwrap_or(0), is_created: false }
    }

    /// The edit that gives calendars this build's rules for their zones, if any of theirs are older.
    pub fn zone_updates(&self) -> Option<Edit> {
        let stored = self.controls.iter().filter_map(|control| control.definition().calendar());
        let newer = stored.filter_map(|own| {
            Zone::named(own.zone.name()).ok().filter(|zone| zone.supersedes(&own.zone))
        });
        let zones: Vec<Zone> = newer.unique_by(|zone| zone.name().to_owned()).collect();
        (!zones.is_empty()).then_some(Edit::UpdateZones(zones))
    }

    fn update_zones(&mut self, zones: &[Zone]) {
        for control in &mut self.controls {
            zones
                .iter()
                .for_each(|zone| Arc::make_mut(&mut control.listed.definition).update_zone(zone));
            control.move_period_end(self.scalars.now);
        }
        self.recount();
    }

    /// Where the control is, or else where it belongs.
    pub(super) fn position_of(&self, name: &str) -> Result<usize, usize> {
        self.controls.binary_search_by(|control| control.definition().name.as_str().cmp(name))
    }

    fn known(&self, name: &Name) -> Result<usize, EditFault> {
        self.position_of(name).map_err(|_| EditFault::UnknownControl(name.clone()))
    }

    /// One of format 2 gets no number, so that it has the same revision from the log as from a snapshot.
    fn new_layer<T: Expiring>(&mut self, value: &T, is_format_2: bool) -> Result<Revised<T>, Flaw> {
        if !value.holds_at(self.now()) {
            let message = "has passed already: give a later time, or leave it out for no end";
            return Err(Flaw::new("until", message));
        }
        self.layers_stored += u64::from(!is_format_2);
        Ok(Revised {
            value: value.clone(),
            number: if is_format_2 { 0 } else { self.layers_stored },
        })
    }

    fn check(
        &self,
        definition: &Definition,
        position: Option<usize>,
        may_reset: bool,
    ) -> Result<(), EditFault> {
        definition.check().map_err(|flaw| EditFault::Invalid { position, flaw })?;
        let earlier = self.position_of(&definition.name).ok().filter(|_| !may_reset);
        match earlier
            .and_then(|earlier| definition.field_needing_reset(self.controls[earlier].definition()))
        {
            Some(field) => {
                Err(EditFault::WouldReset { position, control: definition.name.clone(), field })
            }
            None => Ok(()),
        }
    }

    fn replace_all(
        &mut self,
        definitions: &[Definition],
        may_reset: bool,
    ) -> Result<(), EditFault> {
        if definitions.len() > MAX_CONTROLS {
            return Err(EditFault::TooManyControls);
        }
        let mut names = hashbrown::HashSet::new();
        for (position, definition) in definitions.iter().enumerate() {
            self.check(definition, Some(position), true)?;
            if !names.insert(&definition.name) {
                let flaw = Flaw::new("name", "is used twice: give each control its own name");
                return Err(EditFault::Invalid { position: Some(position), flaw });
            }
        }
        // Only once all are valid, so that nobody agrees to a reset for a list that is refused anyway.
        for (position, definition) in definitions.iter().enumerate() {
            self.check(definition, Some(position), may_reset)?;
        }
        let dropped: Vec<usize> = self
            .controls
            .iter()
            .positions(|control| !names.contains(&control.definition().name))
            .collect();
        if let Some(first) = dropped.first().filter(|_| !may_reset) {
            return Err(EditFault::WouldDrop(self.controls[*first].definition().name.clone()));
        }
        self.change_list(|controls| {
            let deleted =
                dropped.into_iter().rev().filter(|position| controls.delete(*position)).count();
            deleted + definitions.iter().filter(|definition| controls.put(definition)).count() > 0
        });
        Ok(())
    }

    /// `change` says whether it has changed anything.
    fn change_list(&mut self, change: impl FnOnce(&mut Self) -> bool) {
        if change(self) {
            self.scalars.revision += 1;
            self.index = Index::of(&self.controls);
            self.recount();
        }
    }

    fn delete(&mut self, position: usize) -> bool {
        let Control { counters, overrides, .. } = self.controls.remove(position);
        self.garbage.add_parts(counters.into_parts());
        self.garbage.add_parts(overrides.into_parts());
        true
    }

    /// Returns whether it differs from the control of its name.
    fn put(&mut self, definition: &Definition) -> bool {
        let (mut definition, now, revision) =
            (definition.clone(), self.now(), self.scalars.revision + 1);
        let (position, is_reset) = match self.position_of(&definition.name) {
            Ok(position) => {
                let listed = &mut self.controls[position].listed;
                // The sender may be a replica with older zone data.
                listed
                    .definition
                    .calendar()
                    .into_iter()
                    .for_each(|earlier| definition.update_zone(&earlier.zone));
                if definition == *listed.definition {
                    return false;
                }
                let is_reset = definition.field_needing_reset(&listed.definition).is_some();
                (listed.definition, listed.version, listed.revision) =
                    (definition.into(), listed.version + 1, revision);
                (position, is_reset)
            }
            Err(position) => {
                let listed = Listed {
                    definition: definition.into(),
                    version: 1,
                    revision,
                    counting_since: now,
                };
                let (counters, overrides) = (Counters::default(), LayeredMap::default());
                self.controls.insert(
                    position,
                    Control {
                        listed,
                        serial: 0,
                        period: None,
                        tally: Tally::default(),
                        counters,
                        overrides,
                    },
                );
                (position, true)
            }
        };
        let control = &mut self.controls[position];
        if is_reset {
            self.garbage.add_parts(std::mem::take(&mut control.counters).into_parts());
            self.scalars.last_serial = self.scalars.last_serial.wrapping_add(1);
            (control.serial, control.listed.counting_since) = (self.scalars.last_serial, now);
            control.tally = Tally::default();
            control.begin_period(now, self.scalars.shift);
        } else {
            control.move_period_end(now);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Calendar, Ceilings, Unit, Window};

    #[test]
    fn stored_zone_rules_hold_until_an_edit_brings_later_ones() {
        const HOUR: Millis = 3_600_000;
        let (noon, mut controls) = (1_799_150_400_000, Controls::new([0; 16], 1_799_150_400_000));
        let put = |zone| Edit::Put {
            definition: Definition {
                per: Some("card".into()),
                window: Some(Window::Calendar(Calendar { unit: Unit::Day, zone })),
                ceilings: Ceilings { max_count: Some(1), ..Ceilings::default() },
                ..Definition::default()
            },
            may_reset: false,
        };
        let resets_at =
            |controls: &Controls| controls.view(noon).key("card:1").controls[0].0.resets_at;
        let from_older_release = put(Zone::outdated("America/New_York", "UTC"));
        controls.edit(&from_older_release).unwrap();
        assert_eq!(resets_at(&controls), Some(noon + 12 * HOUR));

        controls.edit(&controls.zone_updates().unwrap()).unwrap();
        assert_eq!((resets_at(&controls), controls.zone_updates()), (Some(noon + 17 * HOUR), None));
        assert_eq!(controls.edit(&from_older_release).unwrap().controls[0].version, 1);
        assert_eq!(resets_at(&controls), Some(noon + 17 * HOUR));
    }
}
