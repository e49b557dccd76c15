//! Takes over what was answered on another branch of the log, with the outcome that it had there.
//!
//! A sender on that branch could not see this one's controls, overrides and blocks. So its edit counts only where both
//! branches had the same, and otherwise it may only add a block or a control.

use super::conditions::keyed_change;
use super::{Effect, Machine};
use crate::command::{Command, Outcome};
use crate::log::Entry;
use crate::snapshot::Change;
use controls::{Block, Edit, Layers, NewOverride, View};
use std::collections::HashSet;
use window::{Name, UnreadableSnapshot};

pub(crate) struct Merge<'a> {
    own: &'a mut Machine,
    /// What differed at some edit: a control, a key's block, or both for an override. What looks alike later may still
    /// have two causes.
    contested: HashSet<(Option<Name>, Option<Name>)>,
}

impl<'a> Merge<'a> {
    pub fn new(own: &'a mut Machine) -> Self {
        Self { own, contested: HashSet::new() }
    }

    /// Applies a command to the `other` branch, and its effect to this one.
    pub fn add(
        &mut self,
        other: &mut Machine,
        &Entry { position, stamp, .. }: &Entry,
        command: Command,
    ) -> Result<(), UnreadableSnapshot> {
        self.own.version.note(position.token, stamp.time);
        let (at, settings) = (stamp.time.max(self.own.book.now()), other.settings);
        self.own.book.advance(at);
        let changes = self.judge(
            command.without_conditions(),
            &other.book.controls.view(at.max(other.book.now())),
        );
        let own = &mut *self.own;
        match other.apply(stamp, command)?.1 {
            Some(Effect::Recorded(mut transactions, exceeded)) => {
                // A sender may have retried on one branch what the other had recorded.
                transactions.retain(|transaction| !own.has_counted(transaction));
                Change::new(at, stamp.clock_step(), transactions, exceeded).apply_to(own)?;
            }
            Some(Effect::Cleared) => own.clear_unless_controlled(),
            Some(Effect::Decision(request, denial))
                if request.is_forced() || !own.has_counted(request.transaction()) =>
            {
                own.book.repeat_decision(
                    &request,
                    denial.as_ref().map_or(&[], |ruling| &ruling.denied_by),
                );
            }
            Some(Effect::KeyedClear(command)) if !own.has_made(&command) => {
                own.clear_unless_controlled();
                own.remember(keyed_change(&command), &Outcome::default());
            }
            Some(Effect::Accepted(command)) if !own.has_made(&command) => {
                own.take_over(&command, changes);
            }
            _ => {}
        }
        if other.settings != settings {
            own.note_settings(&{ own.settings }, &other.settings);
            own.convert(other.settings)?;
        }
        Ok(())
    }

    /// The parts of a change, each with whether it is to be made. `theirs` is what its sender could see.
    fn judge(&mut self, command: &Command, theirs: &View<'_>) -> Vec<(Command, bool)> {
        let ours = &self.own.book.controls.view(self.own.book.now());
        let definition = |view: &View<'_>, name: &str| view.get(name).map(|own| own.definition);
        let overrides = |view: &View<'_>, control: &str, key: &str| {
            view.overrides_of(control, key).flatten().map(values)
        };
        let mut has_seen = |control: Option<&Name>, key: Option<&Name>| {
            let is_alike = match (control, key) {
                (Some(control), Some(key)) => {
                    overrides(ours, control, key) == overrides(theirs, control, key)
                }
                (Some(control), None) => definition(ours, control) == definition(theirs, control),
                (None, key) => key.is_none_or(|key| {
                    ours.blocks_of(key).map(values) == theirs.blocks_of(key).map(values)
                }),
            };
            let target = (control.cloned(), key.cloned());
            self.contested.extend((!is_alike).then(|| target.clone()));
            !self.contested.contains(&target)
        };
        let edit = match command {
            Command::Edit(edit) => edit,
            Command::Erase(key) => {
                let is_made =
                    ours.list().iter().all(|own| has_seen(Some(&own.definition.name), Some(key)));
                return vec![(command.clone(), is_made)];
            }
            Command::Correct(_)
            | Command::Fetched(_)
            | Command::Leap { .. }
            | Command::Actor(_)
            | Command::BackupTaken => return vec![(command.clone(), true)],
            _ => return Vec::new(),
        };
        let judged = |part: Edit| {
            let is_made = match &part {
                Edit::Put { definition: new, .. } => {
                    has_seen(Some(&new.name), None)
                        || definition(ours, &new.name).is_none_or(|own| *own == *new)
                }
                Edit::Delete { name } => has_seen(Some(name), None),
                Edit::SetOverride { control, key, .. }
                | Edit::ReplaceOverrides { control, key, .. }
                | Edit::RemoveOverride { control, key }
                | Edit::RemoveTemporaryOverride { control, key } => {
                    has_seen(Some(control), Some(key))
                        && definition(ours, control) == definition(theirs, control)
                }
                Edit::Block { key, .. }
                | Edit::ReplaceBlocks { key, .. }
                | Edit::Unblock { key }
                | Edit::RemoveTemporaryBlock { key } => {
                    has_seen(None, Some(key)) || outlasts(&part, ours.blocks_of(key).map(values))
                }
                Edit::ReplaceAll { .. } | Edit::SetOverrides { .. } | Edit::UpdateZones(_) => true,
            };
            (Command::Edit(part.into()), is_made)
        };
        parts_of(edit, theirs).into_iter().map(judged).collect()
    }
}

/// A list of overrides or controls changes each by itself, and deletes only those that its sender had.
fn parts_of(edit: &Edit, theirs: &View<'_>) -> Vec<Edit> {
    if let Edit::SetOverrides { control, overrides } = edit {
        let one = |NewOverride { key, value, distinct_of }| Edit::SetOverride {
            control: control.clone(),
            key,
            value,
            distinct_of,
        };
        return overrides.iter().cloned().map(one).collect();
    }
    let Edit::ReplaceAll { definitions, may_reset } = edit else { return vec![edit.clone()] };
    let names = theirs.list().into_iter().map(|listed| listed.definition.name.clone());
    let dropped = names.filter(|name| definitions.iter().all(|kept| kept.name != *name));
    let puts = definitions.iter().cloned();
    let puts = puts.map(|definition| Edit::Put { definition, may_reset: *may_reset });
    dropped.map(|name| Edit::Delete { name }).chain(puts).collect()
}

/// Revisions differ between branches, even where the values do not.
fn values<T>(layers: Layers<T>) -> (T, Option<T>) {
    (layers.top, layers.beneath)
}

/// Whether the edit shortens none of the `own` blocks, and replaces no standing one.
fn outlasts(edit: &Edit, own: Option<(Block, Option<Block>)>) -> bool {
    match (edit, own) {
        (_, None) => true,
        (Edit::Block { block, .. }, Some((top, beneath))) => match block.until {
            Some(_) => block.until >= top.until,
            None => top.until.is_some() && beneath.is_none(),
        },
        _ => false,
    }
}

/// Names no key, since the log holds none.
fn warn_of_dropped(command: &Command) {
    let what = match command {
        Command::Edit(edit) => match &**edit {
            Edit::Put { definition, .. } => format!("an edit of the control {}", definition.name),
            Edit::Delete { name } => format!("the deletion of the control {name}"),
            Edit::SetOverride { control, .. }
            | Edit::ReplaceOverrides { control, .. }
            | Edit::RemoveOverride { control, .. }
            | Edit::RemoveTemporaryOverride { control, .. } => {
                format!("a change to an override of {control}")
            }
            _ => "a change to a key's block".into(),
        },
        Command::Erase(_) => "the erasure of a key".into(),
        Command::Clear => "the deletion of all transactions".into(),
        _ => "a correction".into(),
    };
    tracing::warn!(
        "{what} was answered without the data that the storage had lost, and conflicts with it, so it is undone: make it again if it is still wanted"
    );
}

impl Machine {
    fn take_over(&mut self, command: &Command, changes: Vec<(Command, bool)>) {
        if let Command::Edit(edit) = command.without_conditions()
            && matches!(**edit, Edit::ReplaceAll { .. })
        {
            self.book.controls.mark_set_up();
        }
        let mut outcome = Outcome::default();
        for (change, is_made) in changes {
            match is_made.then(|| self.change(&change, true)) {
                Some((own, true)) => outcome = own,
                _ => warn_of_dropped(&change),
            }
        }
        self.remember(keyed_change(command), &outcome);
    }

    /// The other branch did not know this one's counters.
    fn clear_unless_controlled(&mut self) {
        if !self.book.controls.has_any() && !self.book.has_ledger() {
            self.clear(self.book.now());
        } else {
            warn_of_dropped(&Command::Clear);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::GivenSettings;
    use crate::log::Stamp;
    use controls::{Ceilings, Conditions, Definition, Override, Window};
    use window::{Millis, Span};

    const STAMP: Stamp = Stamp { time: 9, wall: 9 };

    /// Both branches have `shared`. The result is this one after the merge.
    fn merged(shared: &[Command], ours: &[Command], theirs: &[Command]) -> Machine {
        let branch = |commands: &[&[Command]]| {
            let mut machine = Machine::empty(GivenSettings::default().or_defaults());
            for command in commands.concat() {
                assert!(machine.apply(STAMP, command).unwrap().1.is_some());
            }
            machine
        };
        let (mut own, mut other) = (branch(&[shared, ours]), branch(&[shared]));
        let mut merge = Merge::new(&mut own);
        let entry = Entry { position: Default::default(), stamp: STAMP, commands: Vec::new() };
        theirs.iter().for_each(|command| merge.add(&mut other, &entry, command.clone()).unwrap());
        own
    }

    fn edit(edit: Edit) -> Command {
        Command::Edit(edit.into())
    }

    fn block(until: Option<Millis>) -> Command {
        edit(Edit::Block { key: "card:1".into(), block: Block { reason: None, until } })
    }

    fn unblock() -> Command {
        edit(Edit::Unblock { key: "card:1".into() })
    }

    /// Each control is a name, its window in hours and its largest count.
    fn list(controls: &[(&str, u64, u64)]) -> Command {
        let definition = |(name, hours, count): &(&str, u64, u64)| Definition {
            name: (*name).into(),
            per: Some("card".into()),
            window: Some(Window::Sliding(Span::from_secs(3_600 * *hours))),
            ceilings: Ceilings { max_count: Some(*count), ..Ceilings::default() },
            ..Definition::default()
        };
        edit(Edit::ReplaceAll {
            definitions: controls.iter().map(definition).collect(),
            may_reset: true,
        })
    }

    fn counts(machine: &Machine) -> Vec<u64> {
        let all = machine.book.controls.view(9).list();
        all.iter().filter_map(|listed| listed.definition.ceilings.max_count).collect()
    }

    #[test]
    fn a_block_that_the_sender_never_saw_is_neither_lifted_nor_shortened() {
        let ends = |machine: Machine| {
            let layers = machine.book.controls.view(9).blocks_of("card:1")?;
            Some(layers.beneath.unwrap_or(layers.top).until)
        };
        for theirs in [
            vec![unblock()],
            vec![Command::Erase("card:1".into())],
            vec![block(Some(50)), unblock()],
            vec![block(None), unblock()],
        ] {
            assert_eq!(ends(merged(&[], &[block(None)], &theirs)), Some(None));
        }
        assert_eq!(ends(merged(&[], &[block(Some(99))], &[block(Some(50))])), Some(Some(99)));
        assert_eq!(ends(merged(&[], &[block(Some(50))], &[block(Some(99))])), Some(Some(99)));
        assert_eq!(ends(merged(&[], &[block(Some(50))], &[block(None)])), Some(None));
        assert_eq!(ends(merged(&[block(None)], &[], &[unblock()])), None);
        assert_eq!(ends(merged(&[], &[], &[block(None), unblock()])), None);
    }

    #[test]
    fn a_list_changes_only_the_controls_that_its_sender_saw() {
        let ours = [list(&[("a", 1, 2), ("b", 1, 3)])];
        for hours in [1, 2] {
            let theirs = [list(&[("a", hours, 100), ("c", 1, 4)])];
            assert_eq!(counts(&merged(&[], &ours, &theirs)), [2, 3, 4]);
            assert_eq!(counts(&merged(&ours, &[], &theirs)), [100, 4]);
        }
        assert_eq!(counts(&merged(&[], &ours, &[ours[0].clone(), list(&[])])), [2, 3]);
    }

    #[test]
    fn an_override_that_the_sender_never_saw_stays() {
        let (control, key) = (|| "a".into(), || "card:1".into());
        let ceilings = Ceilings { max_count: Some(1), ..Ceilings::default() };
        let value = Override { ceilings, ..Override::default() };
        let set =
            edit(Edit::SetOverride { control: control(), key: key(), value, distinct_of: None });
        let remove = edit(Edit::RemoveOverride { control: control(), key: key() });
        let has_override = |machine: Machine| {
            machine.book.controls.view(9).overrides_of("a", "card:1").flatten().is_some()
        };
        let (shared, ours) = ([list(&[("a", 1, 2)])], [set.clone()]);
        for theirs in [vec![remove.clone()], vec![set.clone(), remove], vec![Command::Erase(key())]]
        {
            assert!(has_override(merged(&shared, &ours, &theirs)));
        }
        assert!(has_override(merged(&shared, &[], &ours)));
        assert!(!has_override(merged(&[], &shared, &[list(&[("a", 1, 100)]), set])));
    }

    #[test]
    fn a_change_that_both_branches_got_is_made_once() {
        let once = unblock()
            .under(Conditions { idempotency_key: Some("k".into()), ..Conditions::default() });
        let machine = merged(&[block(None)], &[once.clone(), block(None)], &[once]);
        assert!(machine.book.controls.view(9).blocks_of("card:1").is_some());
    }
}
