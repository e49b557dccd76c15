//! The one task that works the log: it restores the state, runs rounds of requests, and tidies up between them.
//!
//! Replicas and restarts must all reach one state, and no answer may rest on a write that the log lacks. So only this
//! task changes the state, and only by entries that have come back from the log. A failed append then needs no undo.

mod archiving;
mod checkpoints;
mod inbox;
mod live_snapshot;
mod recounting;
mod recovery;
mod replay;
mod reporter;
mod rewind;
mod round;
mod shared;
mod start;
mod supervisor;
mod tail;
mod time_share;
mod undo;

pub(crate) use inbox::Inbox;
pub(crate) use live_snapshot::LiveSnapshot;
pub(crate) use replay::{Replay, replace};
pub(crate) use reporter::{Reporter, log_change};
pub(crate) use shared::{NextEvent, Shared, State, Tuning};
pub(crate) use supervisor::spawn;

use crate::command::Command;
use crate::log::{Kind, Log, LogError, Position, Rejection};
use crate::machine::Machine;
use crate::migrate::Migrate;
use crate::version_vector::{Tokens, VersionVector};
use crate::{GivenSettings, StorageError, Unavailable};
use archiving::Archiving;
use checkpoints::Checkpoints;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep_until};
use window::Millis;

/// How often an idle pipeline catches up, and how often it tidies up and probes a failing log.
const TICK: Duration = Duration::from_millis(250);

/// A probe asks for no less than this, unless the write that failed was smaller.
const MIN_PROBE_BYTES: usize = 64 * 1024;

struct Pipeline<L> {
    log: L,
    shared: Arc<Shared>,
    /// The settings that this start asks for, until it has served.
    given: Option<GivenSettings>,
    /// The last entry applied. `None` while the state has to be rebuilt.
    position: Option<Position>,
    tokens: Tokens,
    /// What may have been answered, by any replica. The state is never given up for one that lacks any of it.
    confirmed: VersionVector,
    /// The state, while it is open whether the storage includes it.
    set_aside: Option<Machine>,
    /// The era that the time was set in.
    era: Option<u64>,
    /// The pipeline's own commands, which go first in its next entry.
    own_commands: Vec<Command>,
    /// The storage may have gone back since the feed last began a timeline.
    is_timeline_due: bool,
    /// The end of a probation that is among those, and so not yet part of the state. Until then nothing else moves
    /// the log's time on.
    unlogged_probation: Millis,
    /// How often it may still fail to bring back what a start had let expire.
    undo_attempts: u8,
    /// Set while the log is failing: how many bytes a probe must find space for.
    probe_bytes: Option<usize>,
    checkpoints: Checkpoints,
    archiving: Archiving,
    /// How many [barriers](Command::is_barrier) it has applied.
    barriers: u64,
    /// The last slice of a recount could not be had or appended, so the next waits for a tick.
    is_recount_paused: bool,
    /// The latest rounds without a write, in a row.
    idle_rounds: usize,
    has_warned_of_recount: bool,
    /// The last trouble logged, so that each is logged once.
    last_logged: Option<String>,
    memory_warning: MemoryWarning,
    has_warned_of_trail: bool,
}

/// The most urgent warning that has been given since memory was last plentiful.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MemoryWarning {
    None,
    NearLimit,
    OverLimit,
}

/// Why a round did not end with the state up to date.
enum Interruption {
    /// More entries are left than one round may take the time for.
    Behind,
    /// The log waits to hear from the other replicas.
    RollCall,
    /// A shared ledger cannot be read, or lacks some of what the state has left to it.
    Ledger(StorageError),
    Log(LogError),
}

impl From<LogError> for Interruption {
    fn from(error: LogError) -> Self {
        Self::Log(error)
    }
}

impl<L: Migrate> Pipeline<L> {
    fn new(log: L, shared: Arc<Shared>, given: GivenSettings) -> Self {
        let is_volatile = shared.kind == Kind::Volatile;
        Self {
            log,
            shared,
            given: Some(given),
            position: is_volatile.then(Position::default),
            tokens: Tokens::default(),
            confirmed: VersionVector::default(),
            set_aside: None,
            era: None,
            own_commands: Vec::new(),
            is_timeline_due: false,
            unlogged_probation: 0,
            undo_attempts: undo::UNDO_ATTEMPTS,
            probe_bytes: None,
            checkpoints: Checkpoints::default(),
            archiving: Archiving::default(),
            barriers: 0,
            is_recount_paused: false,
            idle_rounds: 0,
            has_warned_of_recount: false,
            last_logged: None,
            memory_warning: MemoryWarning::None,
            has_warned_of_trail: false,
        }
    }

    /// Runs until it is told to stop. An error is one that waiting cannot cure.
    async fn run(mut self) -> Result<(), StorageError> {
        let mut next_tick = Instant::now();
        while !self.shared.stop.initialized() {
            let is_recounting = self.is_recounting();
            tokio::select! {
                biased;
                Some(stored) = self.checkpoints.stored() => self.note_checkpoint(stored?),
                ended = self.archiving.finish(), if !self.archiving.running.is_empty() => ended?,
                () = self.shared.inbox.filled() => {}
                _ = self.shared.stop.wait() => {}
                () = sleep_until(next_tick) => {}
                () = std::future::ready(()), if is_recounting => {}
            }
            let is_tick = Instant::now() >= next_tick;
            self.is_recount_paused &= !is_tick;
            match self.turn(is_tick).await {
                Ok(()) if is_tick => next_tick = Instant::now() + TICK,
                Ok(()) => {}
                Err(interruption) => {
                    next_tick = Instant::now() + self.handle_interruption(interruption)?
                }
            }
        }
        self.stop().await
    }

    async fn turn(&mut self, is_tick: bool) -> Result<(), Interruption> {
        if self.position.is_none() {
            if let Some(given) = self.given {
                self.migrate(given).await?;
            }
            self.restore().await?;
            self.probe_bytes.get_or_insert(0);
            self.probe().await?;
        } else if is_tick {
            self.probe().await?;
        }
        self.round().await?;
        self.given = None;
        if is_tick {
            self.warn_of_memory();
            self.warn_of_trail();
            self.follow_step_back().await?;
        }
        let _ = self.shared.restored.set(Ok(()));
        self.archive_if_due().await?;
        Ok(self.checkpoint_and_trim(is_tick).await?)
    }
}

impl<L: Log> Pipeline<L> {
    /// Fails the requests that wait, and gives the pause before the next attempt.
    fn handle_interruption(
        &mut self,
        interruption: Interruption,
    ) -> Result<Duration, StorageError> {
        let has_served = self.shared.restored.initialized();
        let unavailable = interruption.unavailable();
        let pause = match interruption {
            Interruption::Behind => Duration::ZERO,
            // Every new storage begins with one.
            Interruption::RollCall if !has_served => Duration::ZERO,
            Interruption::RollCall => {
                self.log_once(
                    "the storage may have lost data: waiting until each replica has checked it"
                        .into(),
                );
                Duration::ZERO
            }
            Interruption::Ledger(error) => {
                self.log_once(error.to_string());
                TICK
            }
            Interruption::Log(LogError::Fatal(error)) => return Err(error),
            Interruption::Log(LogError::Misconfigured(error)) if !has_served => return Err(error),
            Interruption::Log(LogError::Rejected(cause))
                if !has_served && self.shared.kind == Kind::Private =>
            {
                return Err(self.log.error(cause));
            }
            Interruption::Log(error @ LogError::Diverged) if self.position.take().is_some() => {
                tracing::warn!("{error}: rebuilding whichever of the two is behind");
                Duration::ZERO
            }
            Interruption::Log(LogError::Diverged) => {
                self.log_once(
                    "part of the storage is missing: waiting for a running replica to store it again. If none does, \
                     delete this prefix's keys or this schema. A running replica then writes back what it holds; without one, \
                     restore a backup or start empty"
                        .into(),
                );
                TICK
            }
            Interruption::Log(error) => {
                self.log_once(error.to_string());
                TICK / 5
            }
        };
        self.checkpoints.note_interruption();
        self.is_recount_paused = true;
        self.shared.lock().unavailable = Some(unavailable);
        self.shared.inbox.fail_all(unavailable);
        Ok(pause)
    }

    /// Finds out whether a failing log takes writes again.
    async fn probe(&mut self) -> Result<(), LogError> {
        let Some(bytes) = self.probe_bytes else { return Ok(()) };
        let rejection = self.log.probe(bytes).await?;
        self.probe_bytes = None;
        // One huge batch that does not fit must not shut out the small writes that would.
        self.note_rejection(rejection.as_ref(), bytes.min(MIN_PROBE_BYTES).max(bytes / 2));
        Ok(())
    }

    /// Takes note of how an append or a probe of `bytes` went.
    fn note_rejection(&mut self, rejection: Option<&Rejection>, bytes: usize) {
        match rejection {
            None => self.note_recovery(),
            Some(Rejection::Full(cause)) => self.log_once(format!("refusing writes: {cause}")),
            Some(Rejection::Failing(cause)) => {
                self.log_once(format!("refusing writes until the storage recovers: {cause}"));
                self.probe_bytes = Some(bytes);
            }
        }
    }

    fn log_once(&mut self, message: String) {
        if self.last_logged.as_ref() != Some(&message) {
            tracing::error!("{}", self.last_logged.insert(message));
        }
    }

    fn note_recovery(&mut self) {
        if self.last_logged.take().is_some() {
            tracing::info!("the storage has recovered");
        }
    }

    fn warn_of_memory(&mut self) {
        let state = self.shared.lock();
        let (used, limit) =
            (state.machine.book.bytes(), state.machine.settings.config.memory_limit);
        drop(state);
        let percent = used.saturating_mul(100) / limit.max(1);
        let (warning, outlook) = match percent {
            // Well below the threshold, so that hovering around it gives one warning.
            ..70 => return self.memory_warning = MemoryWarning::None,
            70..80 => return,
            _ if used <= limit => {
                (MemoryWarning::NearLimit, "at the limit, writes that need more get 503")
            }
            _ => (
                MemoryWarning::OverLimit,
                "nothing is dropped, but writes that need more get 503 until enough has expired",
            ),
        };
        if warning > self.memory_warning {
            self.memory_warning = warning;
            tracing::warn!(
                "the state takes {used} bytes, {percent}% of the memory limit: {outlook}. Raise --memory-limit, or shorten a retention"
            );
        }
    }

    fn warn_of_trail(&mut self) {
        let (used, bound) = self.shared.lock().machine.book.trail_bytes();
        let is_near = used > bound / 5 * 4;
        if !std::mem::replace(&mut self.has_warned_of_trail, is_near) && is_near {
            tracing::warn!(
                "the audit trail takes {used} of its {bound} bytes, beyond which it drops changes before their 400 days: raise --memory-limit, or follow GET /events into a file"
            );
        }
    }

    /// Answers the writes that wait, and leaves a snapshot, so that the next start has nothing to replay.
    async fn stop(mut self) -> Result<(), StorageError> {
        let is_sound = self.position.is_some() && self.shared.lock().readable().is_ok();
        let last_round = if is_sound { self.round().await } else { Err(LogError::Diverged.into()) };
        if let Err(Interruption::Log(LogError::Diverged)) = last_round
            && let Err(error) = self.recover().await
        {
            tracing::error!("stopping, though the storage may lack this replica's state: {error}");
        }
        if last_round.is_ok() {
            self.shared.lock().unavailable = Some(Unavailable::NotWritable);
            if let Err(error) = self.archive_last_batch().await {
                tracing::warn!(
                    "stopping before the ledger has the latest payments, which the snapshot keeps: {error}"
                );
            }
            if let Err(error) = self.store_last_snapshot().await {
                tracing::warn!(
                    "stopping without a snapshot, so the next start replays the log: {error}"
                );
            }
        }
        self.end_archiving().await?;
        if let Some(ledger) = &self.shared.ledger
            && let Err(error) = ledger.close().await
        {
            tracing::error!("could not close the ledger: {error}");
        }
        if let Err(error) = self.log.close().await {
            tracing::error!("could not close the storage: {error}");
        }
        Ok(())
    }
}

impl Interruption {
    /// What to tell requests meanwhile.
    fn unavailable(&self) -> Unavailable {
        match self {
            Self::Behind | Self::RollCall | Self::Log(LogError::Diverged) => Unavailable::Restoring,
            Self::Ledger(_) => Unavailable::LedgerUnreadable,
            Self::Log(_) => Unavailable::Unreachable,
        }
    }
}
