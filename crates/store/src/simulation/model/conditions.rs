//! What a change must do under a precondition or an idempotency key.

use super::undo::Change;
use super::{Answer, Model};
use crate::command::Command;
use crate::log::Stamp;
use controls::{Conditions, Edit, Edited, KeyedChange, Unmet};
use payments::{Correction, EventKind, NetworkEvent};

fn operation(command: &Command) -> &'static str {
    match command {
        Command::Correct(Correction::Report {
            event: NetworkEvent { kind: EventKind::Clearing { .. }, .. },
            ..
        }) => "POST capture",
        Command::Correct(Correction::Void { .. } | Correction::Report { .. }) => "POST void",
        Command::Correct(Correction::Capture { .. }) => "POST capture",
        Command::Correct(Correction::Reset { .. }) => "DELETE counters",
        Command::Erase(_) => "DELETE key",
        Command::Edit(edit) => match **edit {
            Edit::Put { .. } => "PUT control",
            Edit::Delete { .. } => "DELETE control",
            Edit::SetOverride { .. } => "PUT override",
            Edit::RemoveOverride { .. } | Edit::RemoveTemporaryOverride { .. } => "DELETE override",
            Edit::SetOverrides { .. } => "POST overrides",
            Edit::Block { .. } => "PUT block",
            Edit::Unblock { .. } | Edit::RemoveTemporaryBlock { .. } => "DELETE block",
            _ => "PUT controls",
        },
        _ => "DELETE transactions",
    }
}

impl Model {
    pub(super) fn apply_if(
        &mut self,
        stamp: Stamp,
        command: &Command,
        conditions: &Conditions,
    ) -> Result<Answer, Unmet> {
        let edit = if let Command::Edit(edit) = command { Some(&**edit) } else { None };
        let keyed = conditions.idempotency_key.clone().map(|key| KeyedChange {
            operation: operation(command),
            key,
            content: format!("{command:?}").into(),
            is_of_payment: false,
        });
        if let Some(keyed) = &keyed
            && let Some(revision) = self.controls.recall(keyed)?
        {
            return Ok(
                edit.map_or(Answer::Done, |edit| Answer::Edited(Ok(self.retried(edit, revision))))
            );
        }
        self.controls.check_preconditions(conditions, edit)?;
        let answer = self.apply(stamp, command);
        if let (Some(keyed), Answer::Done | Answer::Awaited | Answer::Edited(Ok(_))) =
            (keyed, &answer)
        {
            self.remember(&keyed, edit);
            self.note(|| Change::Remembered(keyed, edit.cloned().map(Box::new)));
        }
        Ok(answer)
    }

    pub(super) fn remember(&mut self, keyed: &KeyedChange, edit: Option<&Edit>) {
        let revision = edit.and_then(|edit| self.controls.revision_of(edit));
        self.controls.remember(keyed, revision.unwrap_or(0));
    }

    fn retried(&self, edit: &Edit, first_revision: u64) -> Edited {
        let all = self.controls.controls.iter().map(|control| control.latest().listed.clone());
        let controls = match edit {
            Edit::ReplaceAll { .. } => all.collect(),
            Edit::Put { definition, .. } => {
                all.filter(|each| each.definition.name == definition.name).collect()
            }
            _ => return Edited { revision: first_revision, ..Edited::default() },
        };
        Edited {
            controls,
            revision: self.controls.revision_of(edit).unwrap_or(0),
            is_created: false,
        }
    }
}
