//! Changes to the controls, the overrides and the blocks.

use super::{Controls, Occasion, Past};
use crate::control::Control;
use crate::table::{Expiring, LayeredMap, Revised};
use crate::{Definition, Flaw, Listed, Override, Zone};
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

/// One of several overrides that are stored together. Its fields are those of [`Edit::SetOverride`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct NewOverride {
    pub key: Name,
    pub value: Override,
    pub distinct_of: Option<Name>,
}

/// One atomic change. With `may_reset`, counters that will not do start from zero. Without, they are counted from
/// history, and a change that would lose any of what they hold is refused.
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
    /// Stores the rules of zones. See [`Controls::zone_updates`] and [`Controls::zones_needed_by`].
    UpdateZones(Vec<Zone>),
    /// The standing override stays.
    RemoveTemporaryOverride { control: Name, key: Name },
    /// The standing block stays.
    RemoveTemporaryBlock { key: Name },
    /// What [`Self::SetOverride`] meant in format 2, which had neither layers nor their revisions.
    ReplaceOverrides { control: Name, key: Name, value: Override, distinct_of: Option<Name> },
    /// Likewise for [`Self::Block`].
    ReplaceBlocks { key: Name, block: Block },
    /// Like [`Self::SetOverride`] for each.
    SetOverrides { control: Name, overrides: Vec<NewOverride> },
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

/// Why an [`Edit`] changed nothing. A position is one in [`Edit::ReplaceAll`] or [`Edit::SetOverrides`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum EditFault {
    #[error("{flaw}")]
    Invalid { position: Option<usize>, flaw: Flaw },
    /// Worded to follow the name of `field`.
    #[error(
        "would empty the counters of {control}, as the ledger lacks some of what they hold: add ?reset=true to accept that, or use a new name"
    )]
    WouldReset { position: Option<usize>, control: Name, field: &'static str },
    #[error(
        "the list leaves out {0}, which would delete it with its counters and overrides: keep it, DELETE it first, or add ?reset=true, which also starts new controls from zero"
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
            Self::Block { key, block } => LayeredMap::bytes_of(key, block),
            _ => self.overrides().map(|(key, value, _)| LayeredMap::bytes_of(key, value)).sum(),
        }
    }

    /// Those that it stores, each with its key and its `distinct_of`.
    pub fn overrides(&self) -> impl Iterator<Item = (&Name, &Override, Option<&str>)> {
        let (one, many) = match self {
            Self::SetOverride { key, value, distinct_of, .. }
            | Self::ReplaceOverrides { key, value, distinct_of, .. } => {
                (Some((key, value, distinct_of.as_deref())), &[][..])
            }
            Self::SetOverrides { overrides, .. } => (None, &overrides[..]),
            _ => (None, &[][..]),
        };
        one.into_iter()
            .chain(many.iter().map(|own| (&own.key, &own.value, own.distinct_of.as_deref())))
    }

    /// The control that must exist.
    pub fn needed_control(&self) -> Option<&Name> {
        match self {
            Self::Delete { name: control }
            | Self::SetOverride { control, .. }
            | Self::SetOverrides { control, .. }
            | Self::ReplaceOverrides { control, .. }
            | Self::RemoveOverride { control, .. }
            | Self::RemoveTemporaryOverride { control, .. } => Some(control),
            _ => None,
        }
    }
}

impl Controls {
    /// Like [`Self::edit_with`], where there is no ledger to count from.
    pub fn edit(&mut self, edit: &Edit) -> Result<Edited, EditFault> {
        self.edit_with(edit, Past::default(), Occasion::WithoutLedger)
    }

    /// Makes a change at the present time, or none at all.
    pub fn edit_with(
        &mut self,
        edit: &Edit,
        past: Past,
        occasion: Occasion,
    ) -> Result<Edited, EditFault> {
        let (digester, mut is_created) = (self.digester, false);
        let digest = |key| digester.key(key);
        match edit {
            Edit::ReplaceAll { definitions, may_reset } => {
                self.replace_all(definitions, *may_reset, past, occasion)?;
            }
            Edit::Put { definition, may_reset } => {
                is_created = self.position_of(&definition.name).is_err();
                self.put(definition, *may_reset, past, occasion)?;
            }
            Edit::Delete { name } => self.delete(self.known(name)?, past),
            Edit::SetOverride { control, .. }
            | Edit::SetOverrides { control, .. }
            | Edit::ReplaceOverrides { control, .. } => {
                self.set_overrides(self.known(control)?, edit, occasion)?;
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
                self.check_end(block)?;
                let layer = self.new_layer(block.clone(), is_format_2);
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
        let versions = self.controls.iter().flat_map(|control| control.versions());
        let stored = versions.filter_map(|version| Some(&version.definition().calendar()?.zone));
        let newer = stored
            .chain(self.zones.values())
            .filter_map(|own| Zone::named(own.name()).ok().filter(|zone| zone.supersedes(own)));
        storing(newer)
    }

    /// The edit that must come before this one, if its overrides name zones whose rules are not stored yet.
    pub fn zones_needed_by(&self, edit: &Edit) -> Option<Edit> {
        let names = edit.overrides().filter_map(|(_, value, _)| value.time_zone());
        let missing = names.filter(|name| !self.zones.contains_key(*name)).unique();
        storing(missing.filter_map(|name| Zone::named(name).ok()))
    }

    fn update_zones(&mut self, zones: &[Zone]) {
        for zone in zones {
            let stored = self.zones.entry(zone.name().into()).or_insert_with(|| zone.clone());
            if zone.supersedes(stored) {
                *stored = zone.clone();
            }
        }
        for version in self.controls.iter_mut().flat_map(|control| control.versions_mut()) {
            let definition = Arc::make_mut(&mut version.listed.definition);
            zones.iter().for_each(|zone| definition.update_zone(zone));
            version.follow_clock(self.scalars.now, self.scalars.now);
        }
        self.add_up();
    }

    /// Where the control is, or else where it belongs.
    pub(super) fn position_of(&self, name: &str) -> Result<usize, usize> {
        self.controls.binary_search_by(|control| control.definition().name.as_str().cmp(name))
    }

    pub(super) fn named(&self, name: &str) -> Option<&Control> {
        self.position_of(name).ok().map(|position| &self.controls[position])
    }

    fn known(&self, name: &Name) -> Result<usize, EditFault> {
        self.position_of(name).map_err(|_| EditFault::UnknownControl(name.clone()))
    }

    pub(super) fn check_end(&self, value: &impl Expiring) -> Result<(), Flaw> {
        let message = "has passed already: give a later time, or leave it out for no end";
        value.holds_at(self.now()).then_some(()).ok_or_else(|| Flaw::new("until", message))
    }

    /// One of format 2 gets no number, so that it has the same revision from the log as from a snapshot.
    pub(super) fn new_layer<T>(&mut self, value: T, is_format_2: bool) -> Revised<T> {
        self.layers_stored += u64::from(!is_format_2);
        Revised { value, number: if is_format_2 { 0 } else { self.layers_stored } }
    }
}

fn storing(zones: impl Iterator<Item = Zone>) -> Option<Edit> {
    let zones: Vec<Zone> = zones.unique_by(|zone| zone.name().to_owned()).collect();
    (!zones.is_empty()).then_some(Edit::UpdateZones(zones))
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
                window: Some(Window::Calendar(Calendar::new(Unit::Day, zone))),
                ceilings: Ceilings { max_count: Some(1), ..Ceilings::default() },
                ..Definition::default()
            },
            may_reset: false,
        };
        let resets_at = |controls: &Controls| {
            controls.view(noon).key("card:1", &[]).controls[0].usage.resets_at
        };
        let from_older_release = put(Zone::outdated("America/New_York", "UTC"));
        controls.edit(&from_older_release).unwrap();
        assert_eq!(resets_at(&controls), Some(noon + 12 * HOUR));

        controls.edit(&controls.zone_updates().unwrap()).unwrap();
        assert_eq!((resets_at(&controls), controls.zone_updates()), (Some(noon + 17 * HOUR), None));
        assert_eq!(controls.edit(&from_older_release).unwrap().controls[0].version, 1);
        assert_eq!(resets_at(&controls), Some(noon + 17 * HOUR));
    }
}
