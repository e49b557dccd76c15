//! What requests can ask of the store.

mod controls;
mod feed;
mod search;
mod top;

pub(crate) use feed::MAX_WAITING;
pub use feed::{FeedPage, Following};

use crate::batch_key::derive_ids;
use crate::clock::{Reading, Timekeeper};
use crate::command::{Command, ControlsOutcome, Decided, Outcome};
use crate::ledger::{Ledger, LedgerFile, PostgresLedger};
use crate::log::Kind;
use crate::log::directory::{DirectoryLog, Pacing};
use crate::log::memory::MemoryLog;
use crate::log::postgres::PostgresLog;
use crate::log::valkey::ValkeyLog;
use crate::machine::{Machine, names_in};
use crate::migrate::Migrate;
use crate::pipeline::{self, NextEvent, Reporter, Shared, State, Tuning};
use crate::postgres::Database;
use crate::{
    Backup, BackupError, Clock, Disk, GivenSettings, NotWritten, Settings, Storage, StorageError,
    SystemClock, Unavailable, WriteError,
};
use ::controls::{Conditions, KeyInUse, Unmet};
use parking_lot::MutexGuard;
use payments::{Actor, Book, Correction, CorrectionFault, Refusal, Usage, WriteCounts};
use std::convert::Infallible;
use std::sync::Arc;
use tokio::sync::{Mutex, Semaphore};
use tokio::task::{JoinHandle, yield_now};
use top::Scans;
use window::{Check, Engine, Millis, Name, Span, Transaction, Verdict};

/// Batches with more keys and ids than this take turns, so that no other request waits behind several.
const LARGE_BATCH_NAMES: usize = 512;

/// An engine that many tasks share, on a clock and a log.
pub struct Store {
    pub(crate) shared: Arc<Shared>,
    scans: Scans,
    large_batch_lock: Mutex<()>,
    /// Searches take turns, since decisions need the other cores.
    search_lock: Arc<Mutex<()>>,
    readers: feed::Readers,
    backup_permit: Arc<Semaphore>,
}

/// Figures for monitoring.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Status {
    /// The settings in force. Until the state is restored, they are those given, with defaults for the rest.
    pub settings: Settings,
    /// The milliseconds that the wall clock is ahead of the store's time, while a step is not yet followed.
    pub clock_step: i64,
    /// How many steps of the wall clock it has seen.
    pub clock_steps: u64,
    /// How many snapshots it has stored.
    pub snapshots: u64,
    /// About the bytes of log after the newest snapshot, which a restart would replay.
    pub log_bytes: u64,
    /// How many events the ledger's archive has yet to take. `None` if there is none.
    pub ledger_lag: Option<u64>,
    /// How many batches this process has stored in that.
    pub ledger_writes: u64,
    /// The bytes of the audit trail, and the bound beyond which it drops changes early.
    pub trail_bytes: (u64, u64),
}

impl Store {
    /// Claims the storage and starts restoring it. A setting that is not given keeps its stored value. Needs a Tokio
    /// runtime.
    pub fn open(
        storage: &Storage,
        given: impl Into<GivenSettings>,
        clock: Arc<dyn Clock>,
    ) -> Result<Self, StorageError> {
        let given = given.into();
        let is_shared = matches!(storage, Storage::Valkey(_) | Storage::Postgres(_));
        // Replicas go by the server's clock, so that theirs need not agree.
        let time = match is_shared && !clock.overrides_storage() {
            true => Timekeeper::new(Arc::new(SystemClock), false),
            false => Timekeeper::new(clock, true),
        };
        let tuning = Tuning::default();
        let (store, _) = match storage {
            Storage::Memory => Self::on_log(MemoryLog, None, given, time, tuning),
            Storage::Directory { path, fsync } => {
                let ledger = Arc::new(LedgerFile::new(path, Pacing::of(*fsync)));
                Self::on_log(DirectoryLog::claim(path, *fsync)?, Some(ledger), given, time, tuning)
            }
            Storage::Valkey(valkey) => {
                Self::on_log(ValkeyLog::new(valkey), None, given, time, tuning)
            }
            Storage::Postgres(postgres) => {
                let database = Database::new(postgres);
                let ledger = Arc::new(PostgresLedger::new(&database));
                Self::on_log(PostgresLog::new(&database), Some(ledger), given, time, tuning)
            }
        };
        Ok(store)
    }

    /// Also gives the task that runs the pipeline.
    pub(crate) fn on_log(
        log: impl Migrate,
        ledger: Option<Arc<dyn Ledger>>,
        given: GivenSettings,
        time: Timekeeper,
        tuning: Tuning,
    ) -> (Self, JoinHandle<()>) {
        let correction_period =
            given.correction_period.or(ledger.as_ref().map(|_| Settings::MAX_CORRECTION_PERIOD));
        let if_new = GivenSettings { correction_period, ..given }.or_defaults();
        let shared = Shared::new(Machine::empty(if_new), time, log.kind(), ledger, tuning);
        if shared.kind == Kind::Volatile {
            // There is nothing to restore.
            let State { time, unavailable, published, .. } = &mut *shared.lock();
            let (before, wall) = (time.elapsed(), time.wall().unwrap_or_default());
            let after = time.elapsed();
            time.set_by_wall(Reading { wall, before, after });
            (*unavailable, *published) = (None, Some(Default::default()));
            let _ = shared.restored.set(Ok(()));
        }
        let task = pipeline::spawn(log, shared.clone(), given);
        let store = Self {
            shared,
            scans: Scans::default(),
            large_batch_lock: Mutex::new(()),
            search_lock: Arc::default(),
            readers: feed::Readers::default(),
            backup_permit: Arc::new(Semaphore::new(1)),
        };
        (store, task)
    }

    /// Waits until what was stored is restored. After an error the store is of no use.
    pub async fn restored(&self) -> Result<(), Arc<StorageError>> {
        self.shared.restored.wait().await.clone()
    }

    /// Resolves if the storage fails in a way that waiting cannot cure, such as damage.
    pub async fn failed(&self) -> Arc<StorageError> {
        self.shared.failed.wait().await.clone()
    }

    /// Puts everything on disk and gives the storage up. A restore under way is not waited for.
    pub async fn close(&self) {
        if self.shared.kind == Kind::Volatile {
            return;
        }
        let _ = self.shared.stop.set(());
        if self.shared.restored.initialized() {
            self.shared.stopped.wait().await;
        }
    }

    /// Whether both reads and writes are being taken.
    pub fn ready(&self) -> Result<(), Unavailable> {
        self.shared.lock().writable()
    }

    /// Records the transactions, all or nothing. Those without an id get one from the idempotency key, if there is one.
    pub async fn record(
        &self,
        mut transactions: Vec<Transaction>,
        idempotency_key: Option<&str>,
        actor: Actor,
    ) -> Result<WriteCounts, WriteError<Refusal>> {
        let keyed = idempotency_key.map_or(Vec::new(), |key| derive_ids(&mut transactions, key));
        let command = if keyed.is_empty() { Command::Record } else { Command::RecordKeyed };
        let is_large = transactions.iter().map(names_in).sum::<usize>() > LARGE_BATCH_NAMES;
        let turn = if is_large { Some(self.large_batch_lock.lock().await) } else { None };
        if turn.is_some() {
            // Requests that arrived during the last batch go first.
            yield_now().await;
        }
        match self.submit(command(transactions), actor).await? {
            Ok(outcome) => Ok(outcome.if_met()?.tally),
            Err(Refusal::IdConflict(at)) if keyed.contains(&at) => Err(Unmet::KeyReused.into()),
            Err(refusal) => Err(WriteError::Refused(refusal)),
        }
    }

    /// Decides on limits and records, in one atomic step.
    pub async fn check(&self, check: Check, actor: Actor) -> Result<Verdict, WriteError<Refusal>> {
        let decided = self.submit(Command::Check(check.into()), actor).await?;
        Ok(decided.map_err(WriteError::Refused)?.verdict)
    }

    /// Voids or captures a transaction, or resets a key. It is taken even at the memory limit.
    /// Returns whether it is an event that waits for its payment.
    pub async fn correct(
        &self,
        correction: Correction,
        conditions: Conditions,
        actor: Actor,
    ) -> Result<bool, WriteError<CorrectionFault>> {
        let outcome = self.write(Command::Correct(correction).under(conditions), actor).await?;
        outcome
            .correction_fault
            .map_or(Ok(outcome.is_awaited), |fault| Err(WriteError::Refused(fault)))
    }

    /// Resets a key, and removes its overrides, its denials and its text. Within an hour, the storage no longer holds its text.
    pub async fn erase(
        &self,
        key: Name,
        conditions: Conditions,
        actor: Actor,
    ) -> Result<(), WriteError<KeyInUse>> {
        let outcome = self.write(Command::Erase(key).under(conditions), actor).await?;
        match outcome.of_controls.map(|outcome| *outcome) {
            Some(ControlsOutcome::KeyInUse(in_use)) => Err(WriteError::Refused(in_use)),
            _ => Ok(()),
        }
    }

    /// Forgets every transaction and denial. Controls, overrides and blocks stay. The preconditions are about the list
    /// of controls.
    pub async fn clear(
        &self,
        conditions: Conditions,
        actor: Actor,
    ) -> Result<(), WriteError<Infallible>> {
        self.write(Command::Clear.under(conditions), actor).await.map(drop)
    }

    /// Looks at the engine at the present time. Writes wait meanwhile, so be brief.
    pub async fn read<T>(&self, look: impl FnOnce(&Engine) -> T) -> Result<T, Unavailable> {
        self.caught_up(Book::next_hold_expiry).await?.look(look)
    }

    /// Starts a backup, which holds every write that was answered before this call. Writes go on while it is read.
    pub async fn backup(&self, actor: Actor) -> Result<Backup, BackupError> {
        let permit =
            self.backup_permit.clone().try_acquire_owned().map_err(|_| BackupError::Busy)?;
        // First, so that the backup has its own event. A storage that takes no writes is in the most need of one.
        if self.submit(Command::BackupTaken, actor.clone()).await.is_err() {
            self.shared.lock().readable()?;
            pipeline::log_change(&Command::BackupTaken, &actor);
        }
        let turn = self.shared.snapshot_lock.clone().lock_owned().await;
        // A hold that is due expires when the backup is restored, so a log that is stuck need not hold this up.
        let mut state = self.caught_up(|_| Millis::MAX).await?;
        state.readable()?;
        Ok(Backup::begin(self.shared.clone(), &mut state, turn, permit))
    }

    /// That of the storage directory, if there is one.
    pub fn disk(&self) -> Option<Disk> {
        self.shared.ledger.as_ref()?.disk()
    }

    /// What it holds in memory.
    pub fn usage(&self) -> Usage {
        self.shared.lock().machine.book.usage()
    }

    /// Whether it has ever held a control or a block, and so decides payments.
    pub fn is_deciding(&self) -> bool {
        self.shared.lock().machine.book.controls.is_set_up()
    }

    /// The window of a read or limit that names none. Another replica may change it.
    pub fn window(&self) -> Span {
        self.shared.window()
    }

    /// Its settings, its clock and its snapshots.
    pub fn status(&self) -> Status {
        let mut state = self.shared.lock();
        if state.readable().is_ok() {
            state.time.now_and_wall();
        }
        Status {
            settings: state.machine.settings,
            clock_step: state.time.step_size(),
            clock_steps: state.time.steps_seen(),
            snapshots: state.snapshots_stored,
            ledger_writes: state.ledger_writes,
            trail_bytes: state.machine.book.trail_bytes(),
            ledger_lag: self.shared.ledger.as_ref().map(|_| state.machine.book.archive_lag()),
            log_bytes: if self.shared.kind == Kind::Volatile { 0 } else { state.tail.bytes() },
        }
    }

    /// The state, with every write that another replica has answered, and past every event that was due at this call.
    async fn caught_up(&self, next_event: NextEvent) -> Result<MutexGuard<'_, State>, Unavailable> {
        let asked_at = {
            let mut state = self.shared.lock();
            let (event, is_own) =
                (next_event(&state.machine.book), self.shared.kind != Kind::Shared);
            if is_own && event == Millis::MAX {
                return Ok(state);
            }
            state.readable()?;
            let stamp = state.stamp();
            if is_own && stamp.time < event {
                return Ok(state);
            }
            if self.shared.kind == Kind::Volatile {
                let stamp = state.stamp_in_place();
                state.machine.advance(stamp);
                self.shared.publish(&mut state);
                return Ok(state);
            }
            stamp.time
        };
        self.shared.inbox.catch_up().await?;
        let state = self.shared.lock();
        state.readable()?;
        // A log that takes no writes may not move its time on either, and an answer would be out of date.
        if next_event(&state.machine.book) <= asked_at {
            return Err(Unavailable::NotWritable);
        }
        Ok(state)
    }

    /// For a command that is neither a batch nor a check, and so is never refused by the engine.
    async fn write<Fault>(
        &self,
        command: Command,
        actor: Actor,
    ) -> Result<Outcome, WriteError<Fault>> {
        let decided = self.submit(command, actor).await?;
        debug_assert!(decided.is_ok());
        Ok(decided.map_err(|_| Unavailable::NotWritable)?.if_met()?)
    }

    async fn submit(&self, command: Command, actor: Actor) -> Result<Decided, NotWritten> {
        if self.shared.kind == Kind::Volatile {
            return self.write_in_place(command, actor);
        }
        self.ready()?;
        self.shared.inbox.submit(command, actor).await
    }

    /// The pipeline's steps for a log that appends nothing, and so need not be waited for.
    fn write_in_place(&self, command: Command, actor: Actor) -> Result<Decided, NotWritten> {
        let mut state = self.shared.lock();
        state.writable()?;
        let stamp = state.stamp_in_place();
        if !state.machine.surely_admits([&command].into_iter()) {
            state.machine.advance(stamp);
            state.machine.admit(&command, &mut 0)?;
        }
        state.machine.book.actor = actor;
        let applied = state.apply(stamp, command);
        let actor = state.machine.book.actor.take();
        self.shared.publish(&mut state);
        // A batch is freed outside the lock.
        drop(state);
        let (decided, effect) = applied.map_err(|_| Unavailable::NotWritable)?;
        Reporter { shared: &self.shared, actor }.report(effect.as_ref());
        Ok(decided)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        let _ = self.shared.stop.set(());
    }
}
