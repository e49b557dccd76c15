//! Keeps the ledger's archive in step with the state: stores the changed payments, and looks up the ids of a round.
//!
//! Payments leave memory in three steps, and a kill may come between any two. A background job stores a batch. The
//! pipeline then logs how far the archive is whole. Only that entry frees the memory, so a replay frees the same.

use super::inbox::Write;
use super::{Pipeline, State};
use crate::log::{Kind, Log, LogError};
use crate::{StorageError, Unavailable};
use payments::{Number, Payment};
use std::time::Duration;
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout};
use window::Millis;

/// A batch that is not full is stored after this long. Trimming waits as long too.
const PERIOD: Duration = Duration::from_secs(10);
/// Only what had expired by the last entry is trimmed. So an idle service logs one this often, while it has payments.
const MAX_SILENCE: Millis = 30 * 60 * 1_000;
const MIN_RETRY_PAUSE: Duration = Duration::from_secs(1);
/// A round waits this long for each batch that the archive is behind, and at most [`MAX_WAIT`].
const WAIT_PER_BATCH: Duration = Duration::from_millis(100);
const MAX_WAIT: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Archiving {
    /// It gives whether more is left to trim.
    pub running: JoinSet<Result<bool, StorageError>>,
    latest: Job,
    /// The archive is whole through this event, and the log has yet to say so.
    pub unlogged: Option<Number>,
    /// The time of the log's last entry.
    pub logged_at: Millis,
    /// The state has been rebuilt or the archive has failed, so a shared one has to be opened again.
    pub is_in_doubt: bool,
    /// `None` if the next job is due at once.
    next_at: Option<Instant>,
    /// What the last job failed of. Until one succeeds, none begins early.
    failure: Option<String>,
}

#[derive(Default)]
struct Job {
    begun_at: Option<Instant>,
    /// `None` if there is nothing to log afterwards.
    through: Option<Number>,
    /// It has not taken all that the archive lacked.
    is_partial: bool,
    /// Those of the state when it began.
    bytes_written: u64,
    erasures: u64,
}

impl Job {
    fn age(&self) -> Duration {
        self.begun_at.map_or(Duration::ZERO, |begun| begun.elapsed())
    }
}

impl Archiving {
    /// Waits until no job is under way.
    pub async fn finish(&mut self) -> Result<(), StorageError> {
        let Some(ended) = self.running.join_next().await else { return Ok(()) };
        match ended.map_err(StorageError::crashed)? {
            Ok(has_more_to_trim) => {
                self.unlogged = self.latest.through.or(self.unlogged);
                let is_behind = has_more_to_trim || self.latest.is_partial;
                self.next_at = (!is_behind).then(|| Instant::now() + PERIOD);
                if self.failure.take().is_some() {
                    tracing::info!("the ledger has recovered");
                }
            }
            Err(error @ StorageError::Crashed(_)) => return Err(error),
            Err(error) => self.note_failure(error.to_string()),
        }
        Ok(())
    }

    /// A job that keeps failing takes at most half of the time.
    fn note_failure(&mut self, cause: String) {
        self.is_in_doubt = true;
        self.next_at = Some(Instant::now() + MIN_RETRY_PAUSE.max(self.latest.age()));
        if self.failure.as_ref() != Some(&cause) {
            tracing::error!(
                "payments stay in memory until the ledger can be written: {}",
                self.failure.insert(cause)
            );
        }
    }

    /// The bytes that the ledger has taken since the latest job began.
    fn backlog(&self, state: &State) -> u64 {
        state.machine.book.ledger_bytes_written().saturating_sub(self.latest.bytes_written)
    }
}

impl<L: Log> Pipeline<L> {
    fn batch_bytes(&self, state: &State) -> u64 {
        self.shared.tuning.batch_bytes.min(state.machine.settings.config.memory_limit / 16).max(1)
    }

    /// A job in a shared archive is given up, since its connection may hang, and the next writer waits for it anyway.
    pub(super) async fn end_archiving(&mut self) -> Result<(), StorageError> {
        if self.shared.kind != Kind::Shared {
            self.archiving.finish().await?;
        }
        self.archiving.running.shutdown().await;
        self.archiving = Archiving::default();
        Ok(())
    }

    pub(super) fn must_open_shared_ledger(&self) -> bool {
        self.archiving.is_in_doubt
            && self.archiving.running.is_empty()
            && self.shared.kind == Kind::Shared
            && self.shared.ledger.is_some()
    }

    /// Any roll call must have ended, or this could take back what a replica with a newer state relies on.
    pub(super) async fn open_shared_ledger(&mut self) -> Result<(), StorageError> {
        let archive = self.shared.lock().machine.book.archive();
        if let Some(ledger) = &self.shared.ledger {
            ledger.open(archive).await?;
        }
        (self.archiving.is_in_doubt, self.archiving.unlogged) = (false, None);
        Ok(())
    }

    pub(super) async fn archive_if_due(&mut self) -> Result<(), LogError> {
        let archiving = &self.archiving;
        let is_due = self.shared.ledger.is_some() && archiving.running.is_empty() && {
            let state = self.shared.lock();
            let is_pressing = archiving.backlog(&state) >= self.batch_bytes(&state)
                || state.machine.erasures != archiving.latest.erasures;
            // A log that takes nothing must not keep the ledger from being trimmed.
            let is_logged = archiving.unlogged.is_none() || archiving.latest.age() >= PERIOD;
            is_logged
                && (archiving.next_at.is_none_or(|next_at| Instant::now() >= next_at)
                    || (is_pressing && archiving.failure.is_none()))
        };
        if is_due { self.begin_archiving().await } else { Ok(()) }
    }

    /// No job may be under way.
    pub(super) async fn begin_archiving(&mut self) -> Result<(), LogError> {
        let Some(ledger) = self.shared.ledger.clone() else { return Ok(()) };
        // An undo may need what a wrong clock has let expire.
        let may_trim = !self.is_on_probation();
        let changes = {
            let machine = &self.shared.lock().machine;
            let changes =
                machine.book.unarchived(self.shared.tuning.batch_events, self.archiving.logged_at);
            let is_silent = machine.book.now() - self.archiving.logged_at >= MAX_SILENCE
                && changes.archive.keeps_any();
            let lag = changes.through - changes.archive.through;
            self.archiving.latest = Job {
                begun_at: Some(Instant::now()),
                through: (lag > 0 || is_silent).then_some(changes.through),
                is_partial: lag < machine.book.archive_lag(),
                bytes_written: machine.book.ledger_bytes_written(),
                erasures: machine.erasures,
            };
            changes
        };
        if changes.through == 0 {
            self.archiving.next_at = Some(Instant::now() + PERIOD);
            return Ok(());
        }
        // A deletion or an erasure cannot be taken back, so a power cut must not take it from the log.
        match self.log.sync().await {
            Ok(()) => drop(self.archiving.running.spawn(ledger.write(changes, may_trim))),
            Err(LogError::Rejected(cause) | LogError::Unreachable(cause)) => {
                self.archiving.note_failure(cause)
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Slows writes down while the archive is behind, so that memory does not grow. If memory `is_tight`, it has the
    /// archive take what it can first.
    pub(super) async fn wait_for_archive(&mut self, is_tight: bool) -> Result<(), LogError> {
        if self.shared.ledger.is_none() || self.archiving.failure.is_some() {
            return Ok(());
        }
        let (backlog, batch_bytes) = {
            let state = self.shared.lock();
            (self.archiving.backlog(&state), self.batch_bytes(&state))
        };
        if is_tight && self.archiving.running.is_empty() && backlog >= batch_bytes / 8 {
            self.begin_archiving().await?;
        }
        let batches = u32::try_from(backlog / batch_bytes).unwrap_or(u32::MAX);
        let wait =
            if is_tight { MAX_WAIT } else { MAX_WAIT.min(WAIT_PER_BATCH.saturating_mul(batches)) };
        if !wait.is_zero()
            && let Ok(ended) = timeout(wait, self.archiving.finish()).await
        {
            ended?;
        }
        Ok(())
    }

    /// What the archive has for the ids of these writes. If it cannot tell, the writes that depend on it are refused.
    pub(super) async fn look_up(&mut self, writes: &mut Vec<Write>) -> Vec<Payment> {
        let ids = writes.iter().flat_map(|write| write.command.ids());
        let found = self.shared.look_up(ids).await.map(|(_, found)| found);
        found.unwrap_or_else(|why: Unavailable| {
            self.archiving.is_in_doubt = true;
            for write in writes.extract_if(.., |write| write.command.ids().next().is_some()) {
                let _ = write.answer.send(Err(why.into()));
            }
            Vec::new()
        })
    }
}
