//! Follows a step back of the clock. No entry can take the stored time back, so it ends in a snapshot that replaces
//! the log.

use super::Pipeline;
use super::recounting::archived_before;
use super::replay::{Replay, begin_replacement, store_in};
use super::undo::Undo;
use crate::clock::{LASTING, LONGEST_PAUSE};
use crate::log::{Draft, Log, LogError};
use crate::machine::Probation;
use payments::{Book, Rewind};
use window::Millis;

/// A probation that has less than this left is prolonged while the clock shows that its start was wrong.
const PROLONG_BELOW: Millis = LASTING - 60_000;

impl<L: Log> Pipeline<L> {
    /// Follows a step back of the clock once it has lasted.
    pub(super) async fn follow_step_back(&mut self) -> Result<(), LogError> {
        let (now, step, lasting, probation, settings) = {
            let mut state = self.shared.lock();
            let (now, step) = (state.time.now(), state.time.step_size());
            let lasting = state.time.take_lasting_step_back();
            (now, step, lasting, state.machine.probation_at(now), state.machine.settings)
        };
        // The clock was ahead at the start and has been put right since, as when NTP comes up after the service.
        let wrong_start = probation.filter(|probation| {
            self.undo_attempts > 0 && step < -LONGEST_PAUSE && probation.since <= now + step
        });
        match (lasting, wrong_start) {
            (Some(step), Some(Probation { since, .. })) => {
                self.take_machine().await?.discard();
                self.undo_probation(Undo { time: now + step, settings, since, is_final: true })
                    .await?;
                self.restore().await
            }
            (Some(step), None) => self.move_times(step).await,
            (None, Some(probation))
                if probation.until - now < PROLONG_BELOW && self.own_commands.is_empty() =>
            {
                self.plan_probation(probation.since, now);
                Ok(())
            }
            (None, _) => Ok(()),
        }
    }

    /// Moves every stored time by `step`, so that all keeps its age.
    async fn move_times(&mut self, step: Millis) -> Result<(), LogError> {
        let Some(position) = self.position else { return Ok(()) };
        self.checkpoints.finish().await?;
        let mut draft = match begin_replacement(&mut self.log).await {
            Ok(draft) => draft,
            Err(LogError::Rejected(cause)) => {
                tracing::warn!(
                    "cannot follow the clock yet, and goes on by the monotonic one: {cause}"
                );
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        let mut replay = Replay::new(self.take_machine().await?, position);
        replay.catch_up(&mut self.log).await?;
        let Replay { mut machine, position, .. } = replay;
        let now = self.shared.lock().time.now();
        machine.book.advance(now);
        let (book, settings) = (&mut machine.book, machine.settings);
        let rewind = book.convert(settings.config, settings.payments, step);
        if let Some(rewind) = rewind.map_err(|fault| self.log.error(fault.to_string()))? {
            self.bring_back(book, rewind, &mut draft).await?;
        }
        machine.probation = None;
        machine.version.note_rewrite(machine.book.now());
        let snapshot = store_in(draft, &mut machine, None, position).await?;
        self.shared.lock().time.follow(step);
        self.put_machine(Replay::new(machine, snapshot.position), snapshot);
        self.shared.lock().unavailable = self.probe_bytes.map(|_| crate::Unavailable::NotWritable);
        Ok(())
    }

    /// Reads the whole ledger. Nothing is decided meanwhile, since the counters lack what the wrong clock has ended.
    async fn bring_back(
        &mut self,
        book: &mut Book,
        mut rewind: Rewind,
        draft: &mut L::Draft,
    ) -> Result<(), LogError> {
        let pages = self.shared.tuning.slice_pages;
        while rewind.cursor > 0 {
            let archive = book.archive();
            let archived =
                archived_before(self.shared.ledger.as_deref(), &archive, rewind.cursor, pages);
            let archived =
                archived.await.map_err(|error| LogError::Unreachable(error.to_string()))?;
            let slice = book.slice_before(rewind.cursor, &archive, archived, pages);
            book.rewind(&mut rewind, &slice);
            draft.renew().await?;
            tokio::task::yield_now().await;
        }
        tracing::warn!(
            "the clock had been ahead: brought back the counters, holds and blocks that it had ended"
        );
        Ok(())
    }
}
