//! What requests can ask of the controls.

use super::Store;
use crate::command::{Command, ControlsOutcome};
use crate::{Unavailable, WriteError};
use controls::{Conditions, Edit, EditFault, Edited, Ruling, View};
use payments::{Book, DecisionFault, Request};

impl Store {
    /// Holds a transaction to every control and block, and records it if it is allowed, in one atomic step.
    pub async fn decide(&self, request: Request) -> Result<Ruling, WriteError<DecisionFault>> {
        match self.write(Command::Decide(request.into())).await?.of_controls.map(|own| *own) {
            Some(ControlsOutcome::Decided(ruling)) => ruling.map_err(WriteError::Refused),
            _ => Err(Unavailable::NotWritable.into()),
        }
    }

    /// Answers as [`Self::decide`] would, and changes nothing.
    pub async fn dry_run(&self, request: &Request) -> Result<Ruling, WriteError<DecisionFault>> {
        loop {
            let looking_up = self.shared.look_up(request.ids().map(|id| id.as_str().into()));
            let (stamp, found) = looking_up.await?;
            let mut state = self.caught_up(Book::next_event).await?;
            let now = state.reading_time(Book::next_event)?;
            // Otherwise the payment may have left memory since it was looked up.
            if stamp == state.archive_stamp() {
                state.machine.book.fetch(&found);
                return Ok(state
                    .machine
                    .book
                    .decide(request, now)
                    .map_err(WriteError::Refused)?
                    .judgement
                    .ruling);
            }
        }
    }

    /// Has `hook` called with each new [denial](Ruling::is_denial) that this process has sent, before it is answered, and
    /// even if the answer is an error. Writes wait meanwhile. Only the first hook is taken.
    pub fn on_denial(&self, hook: impl Fn(&Request, &Ruling) + Send + Sync + 'static) {
        let _ = self.shared.on_denial.set(Box::new(hook));
    }

    /// Changes controls, an override or a block, at one point in the log for all replicas.
    pub async fn edit(
        &self,
        edit: Edit,
        conditions: Conditions,
    ) -> Result<Edited, WriteError<EditFault>> {
        let outcome = self.write(Command::Edit(edit.into()).under(conditions)).await?;
        match outcome.of_controls.map(|own| *own) {
            Some(ControlsOutcome::Edited(edited)) => edited.map_err(WriteError::Refused),
            _ => Err(Unavailable::NotWritable.into()),
        }
    }

    /// Looks at the controls at the present time. Writes wait meanwhile, so be brief.
    pub async fn read_controls<T>(
        &self,
        look: impl FnOnce(View<'_>) -> T,
    ) -> Result<T, Unavailable> {
        let mut state = self.caught_up(Book::next_event).await?;
        let now = state.reading_time(Book::next_event)?;
        Ok(look(state.machine.book.controls.view(now)))
    }
}
