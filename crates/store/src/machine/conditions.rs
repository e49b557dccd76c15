//! Changes that depend on a precondition or an idempotency key. Both are judged here, in the log's order.

use super::{Effect, Machine};
use crate::command::{Command, ControlsOutcome, Outcome};
use crate::format;
use controls::{Conditions, KeyedChange, Unmet};

impl Machine {
    /// A retry is recognised first, since the change itself has spoilt its preconditions.
    pub(super) fn change_if(
        &mut self,
        conditional: Box<(Command, Conditions)>,
    ) -> (Outcome, Option<Effect>) {
        let (command, conditions) = &*conditional;
        let keyed = keyed(command, conditions);
        match self.answer_without_change(command, conditions, keyed.as_ref()) {
            Ok(None) => {}
            Ok(Some(outcome)) => return (outcome, None),
            Err(unmet) => return (ControlsOutcome::Unmet(unmet).into(), None),
        }
        if *command == Command::Clear {
            self.clear(self.book.now());
            let Some(keyed) = keyed else { return (Outcome::default(), Some(Effect::Cleared)) };
            self.book.controls.remember(&keyed, 0);
            return (
                Outcome::default(),
                Some(Effect::KeyedClear(Command::Conditional(conditional))),
            );
        }
        let (outcome, is_accepted) = self.change(command, false);
        if is_accepted {
            self.remember(keyed, &outcome);
        }
        (outcome, is_accepted.then_some(Effect::Accepted(Command::Conditional(conditional))))
    }

    /// Makes a change that was accepted once more. Its preconditions held then, and are not judged again.
    pub fn repeat_change(&mut self, command: &Command) {
        if let Command::Erase(key) = command.without_conditions() {
            // What a wrong clock had let end must not stop an erasure that was acknowledged.
            for edit in self.book.controls.endings_for_erasure(key) {
                let ended = self.book.controls.edit(&edit);
                debug_assert!(ended.is_ok());
            }
        }
        let (outcome, _) = self.change(command.without_conditions(), true);
        self.remember(keyed_change(command), &outcome);
    }

    /// Whether this very change has been made under its idempotency key.
    pub(super) fn has_made(&self, command: &Command) -> bool {
        keyed_change(command)
            .is_some_and(|keyed| matches!(self.book.controls.recall(&keyed), Ok(Some(_))))
    }

    /// `None` if the change is to be made.
    fn answer_without_change(
        &self,
        command: &Command,
        conditions: &Conditions,
        keyed: Option<&KeyedChange>,
    ) -> Result<Option<Outcome>, Unmet> {
        let edit = if let Command::Edit(edit) = command { Some(&**edit) } else { None };
        let Some(revision) = keyed.map_or(Ok(None), |keyed| self.book.controls.recall(keyed))?
        else {
            return self.book.controls.check_preconditions(conditions, edit).map(|()| None);
        };
        let edited = edit.map(|edit| self.book.controls.edited_before(edit, revision));
        Ok(Some(
            edited
                .map_or_else(Outcome::default, |edited| ControlsOutcome::Edited(Ok(edited)).into()),
        ))
    }

    pub(super) fn remember(&mut self, keyed: Option<KeyedChange>, outcome: &Outcome) {
        let revision = match outcome.of_controls.as_deref() {
            Some(ControlsOutcome::Edited(Ok(edited))) => edited.revision,
            _ => 0,
        };
        keyed.iter().for_each(|keyed| self.book.controls.remember(keyed, revision));
    }
}

pub(super) fn keyed_change(command: &Command) -> Option<KeyedChange> {
    let Command::Conditional(conditional) = command else { return None };
    keyed(&conditional.0, &conditional.1)
}

fn keyed(command: &Command, conditions: &Conditions) -> Option<KeyedChange> {
    let key = conditions.idempotency_key.clone()?;
    let operation = command.operation()?;
    let is_of_payment =
        matches!(command, Command::Correct(correction) if correction.id().is_some());
    Some(KeyedChange { operation, key, content: format::encode(command), is_of_payment })
}
