//! What requests can ask of the controls.

use super::Store;
use crate::command::{Command, ControlsOutcome};
use crate::{Unavailable, WriteError};
use controls::{Conditions, Edit, EditFault, Edited, Listed, Ruling, View};
use payments::{Actor, Book, DecisionFault, Request};
use std::time::Duration;
use tokio::time::{Instant, sleep_until, timeout_at};

/// Between two looks at a recount.
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

impl Store {
    /// Holds a transaction to every control and block, and records it if it is allowed, in one atomic step.
    pub async fn decide(
        &self,
        request: Request,
        actor: Actor,
    ) -> Result<Ruling, WriteError<DecisionFault>> {
        match self.write(Command::Decide(request.into()), actor).await?.of_controls.map(|own| *own)
        {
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
        actor: Actor,
    ) -> Result<Edited, WriteError<EditFault>> {
        let zones = self.shared.lock().machine.book.controls.zones_needed_by(&edit);
        if let Some(zones) = zones {
            self.write(Command::Edit(zones.into()), None).await?;
        }
        let outcome = self.write(Command::Edit(edit.into()).under(conditions), actor).await?;
        match outcome.of_controls.map(|own| *own) {
            Some(ControlsOutcome::Edited(edited)) => edited.map_err(WriteError::Refused),
            _ => Err(Unavailable::NotWritable.into()),
        }
    }

    /// Gives these controls as they are once they have been counted from history, or else after `patience`. Each that
    /// is still being counted comes with its [progress](View::progress).
    pub async fn once_counted(
        &self,
        mut controls: Vec<Listed>,
        patience: Duration,
    ) -> Vec<(Listed, Option<u8>)> {
        let (deadline, mut pause) = (Instant::now() + patience, Duration::ZERO);
        let mut progress = vec![None; controls.len()];
        while controls.iter().any(|own| own.is_counting) && Instant::now() < deadline {
            sleep_until(deadline.min(Instant::now() + pause)).await;
            pause = LONGEST_PAUSE.min(2 * pause + Duration::from_millis(1));
            // In memory, nothing else wakes the pipeline before its next tick. A failure leaves the last news.
            let _ = timeout_at(deadline, self.shared.inbox.catch_up()).await;
            let book = &self.shared.lock().machine.book;
            let view = book.controls.view(book.now());
            for (own, progress) in controls.iter_mut().zip(&mut progress) {
                let Some(present) =
                    view.get(&own.definition.name).filter(|new| new.revision == own.revision)
                else {
                    continue;
                };
                (*progress, *own) = (view.progress(&own.definition.name), present);
            }
        }
        controls.into_iter().zip(progress).collect()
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
