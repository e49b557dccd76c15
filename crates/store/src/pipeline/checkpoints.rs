//! When to store a snapshot, and when to trim the log behind it.
//!
//! The log must stay short, so that restarts are quick and erased keys leave the storage. But a snapshot costs as much
//! as the state is large, and the log behind it may still be needed, by another replica or by an undo.

use super::replay::{Replay, write_snapshot};
use super::{LiveSnapshot, Pipeline, State};
use crate::StorageError;
use crate::log::{Draft, Entry, Kind, Log, LogError, Page, Position, Purpose, Snapshot};
use std::time::Duration;
use tokio::task::JoinSet;
use tokio::time::Instant;
use window::Millis;

/// A pause in the writes that is long enough for a snapshot that is merely useful.
const QUIET: Millis = 1_000;

/// What has expired leaves the storage within this time, however little else happens.
const MAX_AGE: Millis = 30 * 60 * 1_000;

/// On a shared log, the time that other replicas get to read past a snapshot before the log is trimmed behind it.
const TRIM_GRACE: Duration = Duration::from_secs(2);

/// An erasure is followed by a snapshot at once, unless that would have snapshots written faster than this.
const ERASURE_BYTES_PER_MILLI: u64 = 5_000;

const MIN_RETRY_PAUSE: Duration = Duration::from_secs(1);

/// `None` if the snapshot was interrupted.
type Stored = Result<Option<Snapshot>, LogError>;

#[derive(Default)]
pub(super) struct Checkpoints {
    newest: Snapshot,
    /// The time, the memory in use and the machine's generation when the newest snapshot was first seen.
    baseline: Baseline,
    peak_usage: u64,
    last_entry_at: Millis,
    /// The count of erasures, and the number of an entry no earlier than the last of them.
    last_erasure: (u64, u64),
    is_needed: bool,
    /// A failover has gone back to an earlier snapshot, so the tail may be much longer than it was counted.
    has_lost_newest: bool,
    running: JoinSet<Stored>,
    /// Of the snapshot that is being stored: its position and its baseline.
    begun: Option<(Position, Baseline)>,
    last_begun_at: Option<Instant>,
    retry_at: Option<Instant>,
    /// The last failure logged, so that each is logged once.
    last_logged: Option<String>,
    /// Several snapshots can have one position, and trimming deletes the earlier ones too.
    trimmed_behind: Option<Snapshot>,
    /// A snapshot to trim behind, and when it was first seen.
    next_trim: Option<(Snapshot, Instant)>,
}

#[derive(Clone, Copy, Default)]
struct Baseline {
    time: Millis,
    usage: u64,
    generation: u64,
    erasures: u64,
}

impl Baseline {
    fn of(state: &mut State) -> Self {
        let (usage, generation) = (state.machine.book.bytes(), state.machine.generation);
        Self { time: state.time.now(), usage, generation, erasures: state.machine.erasures }
    }
}

impl Checkpoints {
    pub fn after(newest: Snapshot, state: &mut State) -> Self {
        // The keys that were erased while the log was replayed are still in the storage.
        let baseline = Baseline { erasures: 0, ..Baseline::of(state) };
        // A snapshot is smaller than the memory that it was taken from.
        let peak_usage = baseline.usage.max(newest.bytes / 2);
        Self { newest, baseline, peak_usage, last_entry_at: baseline.time, ..Self::default() }
    }

    pub fn note_entry(&mut self, entry: &Entry, bytes: usize, state: &mut State) {
        self.last_entry_at = entry.stamp.time;
        if state.machine.erasures != self.last_erasure.0 {
            self.last_erasure = (state.machine.erasures, entry.position.number);
        }
        if entry.position.number > self.newest.position.number {
            state.tail.add_entry(entry.position.number, bytes);
        }
    }

    pub fn note_page(&mut self, page: &Page, state: &mut State) {
        self.is_needed = page.needs_snapshot;
        if page.newest.position.number < self.newest.position.number {
            (self.newest, self.has_lost_newest) = (page.newest, true);
        } else if page.newest.id != self.newest.id {
            self.note_newest(page.newest, state);
        }
    }

    fn note_newest(&mut self, newest: Snapshot, state: &mut State) {
        let own = self.begun.take_if(|(position, ..)| position.number == newest.position.number);
        let (_, baseline) = own.unwrap_or_else(|| {
            let now = Baseline::of(state);
            let has_erased_key = newest.position.number < self.last_erasure.1;
            let erasures = if has_erased_key { self.baseline.erasures } else { now.erasures };
            (newest.position, Baseline { erasures, ..now })
        });
        state.tail.cut_at(newest.position.number);
        self.has_lost_newest = false;
        (self.newest, self.baseline, self.peak_usage) = (newest, baseline, baseline.usage);
    }

    /// It may have been a failover, which can lose a trim.
    pub fn note_interruption(&mut self) {
        self.trimmed_behind = None;
    }

    /// Resolves when the snapshot under way has been stored or has failed. `None` if there is none.
    pub async fn stored(&mut self) -> Option<Result<Stored, StorageError>> {
        Some(self.running.join_next().await?.map_err(StorageError::crashed))
    }

    /// Waits until no snapshot is under way. The next page tells whether one was stored.
    pub async fn finish(&mut self) -> Result<(), StorageError> {
        self.stored().await.transpose().map(drop)
    }

    /// Writing a snapshot costs about as much as the state is large. Waiting for as much log keeps the cost per write
    /// constant, and the storage within three times the snapshot.
    fn is_log_long(&self, log_bytes: u64, min_log_bytes: u64) -> bool {
        log_bytes >= self.newest.bytes.max(min_log_bytes)
    }

    fn is_snapshot_due(&mut self, state: &mut State, min_log_bytes: u64) -> bool {
        let (now, baseline) = (Baseline::of(state), self.baseline);
        self.peak_usage = self.peak_usage.max(now.usage);
        let (age, log_bytes) = (now.time - baseline.time, state.tail.bytes());
        let erasure_delay = MAX_AGE.min((self.newest.bytes / ERASURE_BYTES_PER_MILLI) as Millis);
        let is_quiet = now.time - self.last_entry_at >= QUIET;
        // Its log may have keys from the ledger that were erased after they had expired.
        let has_left_probation = state.machine.probation_at(baseline.time).is_some()
            && state.machine.probation_at(now.time).is_none();
        self.is_needed
            || self.has_lost_newest
            || (has_left_probation && log_bytes > 0)
            || now.generation != baseline.generation
            || (now.erasures != baseline.erasures && age >= erasure_delay)
            || (is_quiet && log_bytes >= (self.newest.bytes / 16).max(min_log_bytes / 32))
            || (age >= QUIET && now.usage < self.peak_usage / 2)
            || (age >= QUIET && now.usage == 0 && log_bytes > 0)
            || (age >= MAX_AGE && (log_bytes > 0 || now.usage < baseline.usage))
    }

    /// A snapshot that keeps failing takes at most a tenth of the time.
    fn note_failure(&mut self, error: &LogError) {
        let spent = self.last_begun_at.map_or(Duration::ZERO, |begun| begun.elapsed());
        self.retry_at = Some(Instant::now() + MIN_RETRY_PAUSE.max(10 * spent));
        self.log_once(error);
    }

    fn log_once(&mut self, error: &LogError) {
        let message =
            format!("the log grows, as it cannot be trimmed behind a new snapshot: {error}");
        if self.last_logged.as_ref() != Some(&message) {
            tracing::warn!("{}", self.last_logged.insert(message));
        }
    }
}

impl<L: Log> Pipeline<L> {
    pub(super) async fn checkpoint_and_trim(&mut self, is_tick: bool) -> Result<(), LogError> {
        if self.shared.kind == Kind::Volatile {
            return Ok(());
        }
        let (checkpoints, min_log_bytes) =
            (&mut self.checkpoints, self.shared.tuning.min_log_bytes);
        let is_due = checkpoints.running.is_empty()
            && checkpoints.retry_at.is_none_or(|retry_at| Instant::now() >= retry_at)
            && {
                let mut state = self.shared.lock();
                checkpoints.is_log_long(state.tail.bytes(), min_log_bytes)
                    || (is_tick && checkpoints.is_snapshot_due(&mut state, min_log_bytes))
            };
        if is_due {
            let begun = self.begin_checkpoint().await;
            self.ignore_retryable_error(begun, Checkpoints::note_failure)?;
        }
        let trimmed = if is_tick { self.trim().await } else { Ok(()) };
        self.ignore_retryable_error(trimmed, Checkpoints::log_once)
    }

    /// A snapshot or a trim that the storage does not take is tried again later.
    fn ignore_retryable_error(
        &mut self,
        result: Result<(), LogError>,
        note: fn(&mut Checkpoints, &LogError),
    ) -> Result<(), LogError> {
        match result {
            Err(error @ (LogError::Rejected(_) | LogError::Unreachable(_))) => {
                note(&mut self.checkpoints, &error);
                Ok(())
            }
            other => other,
        }
    }

    async fn begin_checkpoint(&mut self) -> Result<(), LogError> {
        // In a directory it could take the place of the one that a probation is to keep.
        let is_at_newest =
            self.position.map(|own| own.number) == Some(self.checkpoints.newest.position.number);
        let is_unlogged = self.shared.lock().time.now() < self.unlogged_probation;
        if (is_unlogged || is_at_newest && self.is_on_probation()) && !self.checkpoints.is_needed {
            return Ok(());
        }
        if is_at_newest
            && (is_unlogged || self.is_on_probation())
            && self.shared.kind != Kind::Shared
            && self.store_newest_again().await?
        {
            return Ok(());
        }
        // Skip if a backup holds the snapshot lock.
        let (Some(position), Ok(turn)) =
            (self.position, self.shared.snapshot_lock.clone().try_lock_owned())
        else {
            return Ok(());
        };
        self.checkpoints.last_begun_at = Some(Instant::now());
        let Some(draft) = self.log.draft(Purpose::Checkpoint).await? else {
            self.checkpoints.retry_at = Some(Instant::now() + MIN_RETRY_PAUSE);
            return Ok(());
        };
        let mut state = self.shared.lock();
        let snapshot = LiveSnapshot::begin(self.shared.clone(), &mut state, turn);
        self.checkpoints.begun = Some((position, Baseline::of(&mut state)));
        state.tail.mark(position.number);
        drop(state);
        self.checkpoints.running.spawn(store(snapshot, draft, position));
        Ok(())
    }

    /// Makes the storage whole, and keeps what only an undo can bring back. False if that snapshot is lost too.
    async fn store_newest_again(&mut self) -> Result<bool, LogError> {
        let (newest, mut provisional) = (self.checkpoints.newest, None);
        let Ok(mut loaded) = Replay::load(&mut self.log, newest, Some(&mut provisional)).await
        else {
            return Ok(false);
        };
        self.checkpoints.last_begun_at = Some(Instant::now());
        let Some(draft) = self.log.draft(Purpose::Checkpoint).await? else { return Ok(false) };
        let stored = write_snapshot(draft, &mut loaded.machine, provisional, newest.position).await;
        self.note_checkpoint(stored.map(Some));
        Ok(true)
    }

    pub(super) fn note_checkpoint(&mut self, stored: Stored) {
        let checkpoints = &mut self.checkpoints;
        match stored {
            Ok(Some(snapshot)) => {
                let mut state = self.shared.lock();
                state.snapshots_stored += 1;
                // A page may have brought it already. Its id does not tell: a directory reuses that at one position.
                let is_newest = snapshot.position.number >= checkpoints.newest.position.number;
                if is_newest && checkpoints.begun.is_some() {
                    checkpoints.note_newest(snapshot, &mut state);
                }
                (checkpoints.is_needed, checkpoints.last_logged) = (false, None);
            }
            Ok(None) | Err(LogError::Diverged) => {
                checkpoints.retry_at = Some(Instant::now() + MIN_RETRY_PAUSE)
            }
            Err(error) => checkpoints.note_failure(&error),
        }
        checkpoints.begun = None;
    }

    pub(super) fn is_on_probation(&self) -> bool {
        let state = self.shared.lock();
        let now = state.time.now();
        now < self.unlogged_probation || state.machine.probation_at(now).is_some()
    }

    async fn trim(&mut self) -> Result<(), LogError> {
        let is_on_probation = self.is_on_probation();
        let checkpoints = &mut self.checkpoints;
        let newest = checkpoints.newest;
        if is_on_probation || checkpoints.trimmed_behind == Some(newest) {
            checkpoints.next_trim = None;
            return Ok(());
        }
        let (behind, seen_at) = *checkpoints.next_trim.get_or_insert((newest, Instant::now()));
        if self.shared.kind == Kind::Private || seen_at.elapsed() >= TRIM_GRACE {
            self.log.trim(behind.position.number).await?;
            (checkpoints.trimmed_behind, checkpoints.next_trim) = (Some(behind), None);
        }
        Ok(())
    }

    pub(super) async fn store_last_snapshot(&mut self) -> Result<(), LogError> {
        if self.shared.kind == Kind::Volatile {
            return Ok(());
        }
        self.finish_checkpoint().await?;
        if self.checkpoints.has_lost_newest || self.shared.lock().tail.bytes() > 0 {
            self.begin_checkpoint().await?;
            self.finish_checkpoint().await?;
        }
        self.trim().await
    }

    async fn finish_checkpoint(&mut self) -> Result<(), LogError> {
        if let Some(stored) = self.checkpoints.stored().await {
            self.note_checkpoint(stored?);
        }
        Ok(())
    }
}

async fn store(mut snapshot: LiveSnapshot, mut draft: impl Draft, position: Position) -> Stored {
    loop {
        match snapshot.next().await {
            Ok(Some(chunk)) => draft.add(chunk).await?,
            Ok(None) => return draft.publish(position, snapshot.time).await.map(Some),
            Err(_) => return Ok(None),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clock::Timekeeper;
    use crate::log::Stamp;
    use crate::machine::Machine;
    use crate::pipeline::{Shared, Tuning};
    use crate::{GivenSettings, ManualClock};
    use std::sync::Arc;

    /// Long enough ago for the log to count as quiet.
    const STAMP: Stamp = Stamp { time: -QUIET, wall: -QUIET };

    struct Replica(Checkpoints, Arc<Shared>);

    fn at(number: u64) -> Position {
        Position { number, token: 1 }
    }

    impl Replica {
        fn after_entries(count: u64) -> Self {
            let machine = Machine::empty(GivenSettings::default().or_defaults());
            let time = Timekeeper::new(Arc::new(ManualClock::new(0)), true);
            let shared = Shared::new(machine, time, Kind::Shared, None, Tuning::default());
            let mut checkpoints = Checkpoints::default();
            for number in 1..=count {
                let entry = Entry { position: at(number), stamp: STAMP, commands: Vec::new() };
                checkpoints.note_entry(&entry, 1 << 20, &mut shared.lock());
            }
            Self(checkpoints, shared)
        }

        fn wants_another_after(&mut self, number: u64) -> bool {
            let page = Page {
                entries: Vec::new(),
                is_last: true,
                rejection: None,
                stamp: STAMP,
                newest: Snapshot { id: number, position: at(number), bytes: 100 },
                needs_snapshot: false,
                is_confirmed: false,
                is_in_roll_call: false,
            };
            let state = &mut self.1.lock();
            self.0.note_page(&page, state);
            self.0.is_snapshot_due(state, Tuning::default().min_log_bytes)
        }
    }

    #[test]
    fn another_replicas_snapshot_covers_only_the_entries_before_it() {
        let mut replica = Replica::after_entries(10);
        let wanted = [8, 9, 10].map(|number| replica.wants_another_after(number));
        assert_eq!(wanted, [true, true, false]);
    }

    #[test]
    fn a_snapshot_that_a_failover_has_lost_is_stored_again_once() {
        let mut replica = Replica::after_entries(10);
        let wanted = [10, 4, 4, 10].map(|number| replica.wants_another_after(number));
        assert_eq!(wanted, [false, true, true, false]);
    }
}
