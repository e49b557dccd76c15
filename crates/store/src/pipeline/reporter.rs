//! Tells the operator of the denials and the changes that this process has sent, even if their answer is an error.

use super::Shared;
use crate::command::Command;
use crate::machine::Effect;
use controls::Edit;
use payments::Actor;

/// It must be given the effects of whole entries, in order and outside the lock.
pub(crate) struct Reporter<'a> {
    pub shared: &'a Shared,
    pub actor: Actor,
}

impl<'a> Reporter<'a> {
    pub fn new(shared: &'a Shared) -> Self {
        Self { shared, actor: None }
    }

    #[inline]
    pub fn report(&mut self, effect: Option<&Effect>) {
        match effect {
            Some(Effect::Decision(request, Some(ruling))) => {
                self.shared.on_denial.get().iter().for_each(|hook| hook(request, ruling))
            }
            Some(Effect::Accepted(Command::Actor(actor))) => self.actor.clone_from(actor),
            Some(Effect::Accepted(command) | Effect::KeyedClear(command)) => {
                log_change(command.without_conditions(), &self.actor)
            }
            Some(Effect::Cleared) => log_change(&Command::Clear, &self.actor),
            _ => {}
        }
    }
}

/// It names no key, since logs are kept where no erasure reaches.
pub(crate) fn log_change(command: &Command, actor: &Actor) {
    let control = match command {
        Command::Correct(correction) if correction.id().is_some() => return,
        Command::Edit(edit) => match &**edit {
            Edit::UpdateZones(_) => return,
            Edit::Put { definition, .. } => Some(&definition.name),
            other => other.needed_control(),
        },
        _ => None,
    };
    if let Some(operation) = command.operation() {
        let actor = actor.as_deref().unwrap_or(payments::ANONYMOUS);
        tracing::info!(actor, operation, control = control.map(|name| name.as_str()), "change");
    }
}
