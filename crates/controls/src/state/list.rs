//! Adds, changes and deletes controls, and says what becomes of their counters.

use super::{Controls, EditFault, MAX_CONTROLS};
use crate::control::{Control, Version};
use crate::{Definition, Flaw, Listed, Tally};
use hashbrown::HashSet;
use itertools::Itertools;
use window::Millis;

/// What the ledger has. The default is nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Past {
    /// The number of its latest event.
    pub last_event: u64,
    /// Whether it has any payment or denial.
    pub has_payments: bool,
    /// The steady time from which it has every denial.
    pub denials_since: Millis,
}

/// Why an edit is made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    /// Somebody asks for it.
    Request,
    /// It has been accepted under a wrong clock or on another branch of the log, so too short a ledger does not stop it.
    Repeat,
    /// Nothing can be counted from history.
    WithoutLedger,
    /// Format 2 has logged it, which had neither a ledger nor ranges.
    Format2,
}

/// What a definition gets for counters.
#[derive(Clone, Copy, PartialEq)]
enum Counting {
    /// It is stored already.
    Unchanged,
    GoesOn,
    FromZero,
    FromHistory,
}

impl Controls {
    pub(super) fn put(
        &mut self,
        definition: &Definition,
        may_reset: bool,
        past: Past,
        occasion: Occasion,
    ) -> Result<(), EditFault> {
        if self.position_of(&definition.name).is_err() && self.controls.len() >= MAX_CONTROLS {
            return Err(EditFault::TooManyControls);
        }
        check(definition, None, occasion)?;
        let (definition, counting) = self.plan(definition, None, may_reset, past, occasion)?;
        self.mark_set_up();
        self.change_list(Vec::new(), vec![(definition, counting)], past);
        Ok(())
    }

    pub(super) fn replace_all(
        &mut self,
        definitions: &[Definition],
        may_reset: bool,
        past: Past,
        occasion: Occasion,
    ) -> Result<(), EditFault> {
        if definitions.len() > MAX_CONTROLS {
            return Err(EditFault::TooManyControls);
        }
        let mut names = HashSet::new();
        for (position, definition) in definitions.iter().enumerate() {
            check(definition, Some(position), occasion)?;
            if !names.insert(&definition.name) {
                let flaw = Flaw::new("name", "is used twice: give each control its own name");
                return Err(EditFault::Invalid { position: Some(position), flaw });
            }
        }
        // Only once all are valid, so that nobody agrees to a reset for a list that is refused anyway.
        let plan = |(position, own)| self.plan(own, Some(position), may_reset, past, occasion);
        let plans = definitions.iter().enumerate().map(plan).try_collect()?;
        let dropped = self
            .controls
            .iter()
            .positions(|own| !names.contains(&own.definition().name))
            .collect_vec();
        if let Some(first) = dropped.first().filter(|_| !may_reset) {
            return Err(EditFault::WouldDrop(self.controls[*first].definition().name.clone()));
        }
        self.mark_set_up();
        self.change_list(dropped, plans, past);
        Ok(())
    }

    pub(super) fn delete(&mut self, position: usize, past: Past) {
        self.change_list(vec![position], Vec::new(), past);
    }

    /// Also gives the definition as it is to be stored.
    fn plan(
        &self,
        definition: &Definition,
        position: Option<usize>,
        may_reset: bool,
        past: Past,
        occasion: Occasion,
    ) -> Result<(Definition, Counting), EditFault> {
        let (mut new, earlier) = (definition.clone(), self.named(&definition.name));
        // The sender may be a replica with older zone data.
        for version in earlier.into_iter().flat_map(Control::versions) {
            version.definition().calendar().into_iter().for_each(|own| new.update_zone(&own.zone));
        }
        let has_ledger = matches!(occasion, Occasion::Request | Occasion::Repeat);
        let in_force = earlier.filter(|control| control.is_in_force());
        let field = in_force.and_then(|own| new.field_needing_reset(own.definition()));
        let reaches =
            |own: &Control| has_ledger && self.ledger_reaches(own, Version::depth, &new, past);
        let counting = match (in_force, field) {
            (None, _) | (_, Some(_)) if may_reset => Counting::FromZero,
            _ if earlier.is_some_and(|own| *own.latest().definition() == new) => {
                Counting::Unchanged
            }
            (Some(own), Some(field)) if occasion != Occasion::Repeat && !reaches(own) => {
                return Err(EditFault::WouldReset { position, control: new.name, field });
            }
            (Some(own), None) if !(new.selects_unlike(own.definition()) && reaches(own)) => {
                Counting::GoesOn
            }
            _ if has_ledger && new.ceilings.needs_counters() => Counting::FromHistory,
            _ => Counting::FromZero,
        };
        Ok((new, counting))
    }

    /// `dropped` are positions, in order.
    fn change_list(
        &mut self,
        dropped: Vec<usize>,
        mut plans: Vec<(Definition, Counting)>,
        past: Past,
    ) {
        plans.retain(|(_, counting)| *counting != Counting::Unchanged);
        if dropped.is_empty() && plans.is_empty() {
            return;
        }
        self.scalars.revision += 1;
        for position in dropped.into_iter().rev() {
            let Control { current, draft, overrides, .. } = self.controls.remove(position);
            let versions = [current].into_iter().chain(draft.map(|own| *own));
            self.garbage.add_parts(versions.flat_map(|own| own.counters.into_parts()));
            self.garbage.add_parts(overrides.into_parts());
        }
        plans.into_iter().for_each(|(definition, counting)| self.store(definition, counting, past));
        if self.controls.is_empty() {
            self.zones.clear();
        }
        self.promote_drafts(past);
    }

    fn store(&mut self, definition: Definition, counting: Counting, past: Past) {
        let (now, revision) = (self.now(), self.scalars.revision);
        let listed_as = |definition: Definition, version| Listed {
            definition: definition.into(),
            version,
            revision,
            counting_since: now,
            is_counting: false,
        };
        let position = self.position_of(&definition.name).unwrap_or_else(|position| {
            let none = Definition { name: definition.name.clone(), ..Definition::default() };
            let control = Control::new(self.new_version(listed_as(none, 0), 0), now);
            self.controls.insert(position, control);
            position
        });
        let version = self.controls[position].latest().listed.version + 1;
        let listed = listed_as(definition, version);
        let mut spent = Vec::from_iter(self.controls[position].draft.take().map(|own| *own));
        match counting {
            Counting::FromHistory => {
                self.controls[position].draft =
                    Some(self.new_draft(listed, (0, Millis::MIN), past));
            }
            Counting::FromZero => {
                let version = self.new_version(listed, past.last_event);
                let control = &mut self.controls[position];
                spent.push(std::mem::replace(&mut control.current, version));
                control.tally = Tally { since: now, ..Tally::default() };
            }
            Counting::GoesOn | Counting::Unchanged => {
                let current = &mut self.controls[position].current;
                current.listed = Listed { counting_since: current.listed.counting_since, ..listed };
                current.follow_clock(now, now);
            }
        }
        self.garbage.add_parts(spent.into_iter().flat_map(|own| own.counters.into_parts()));
    }
}

fn check(
    definition: &Definition,
    position: Option<usize>,
    occasion: Occasion,
) -> Result<(), EditFault> {
    let checked = match occasion {
        Occasion::Format2 | Occasion::Repeat => definition.check_as_format_2(),
        Occasion::Request | Occasion::WithoutLedger => definition.check(),
    };
    checked.map_err(|flaw| EditFault::Invalid { position, flaw })
}
