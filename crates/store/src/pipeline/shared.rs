//! What requests and the pipeline's tasks share.

use super::Inbox;
use super::tail::Tail;
use crate::clock::Timekeeper;
use crate::command::{Command, Decided};
use crate::ledger::Ledger;
use crate::log::{Kind, Stamp};
use crate::machine::{Effect, Machine};
use crate::{StorageError, Unavailable};
use controls::Ruling;
use parking_lot::{Mutex, MutexGuard};
use payments::{Book, Number, Payment, Position, Request};
use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use tokio::sync::{Notify, SetOnce};
use window::{Engine, Millis, Span, UnreadableSnapshot};

/// A snapshot is given up once changes have written this much ahead of it, or an eighth of the memory limit if that
/// is more.
const SNAPSHOT_BACKLOG_BYTES: u64 = 16 << 20;

/// When time alone next changes what a read looks at. Only the log can take the state past that.
pub(crate) type NextEvent = fn(&Book) -> Millis;

pub(crate) type ArchiveStamp = (u64, Number);

pub(crate) type DenialHook = Box<dyn Fn(&Request, &Ruling) + Send + Sync>;

pub(crate) struct Shared {
    state: Mutex<State>,
    /// `None` if every payment stays in the state.
    pub ledger: Option<Arc<dyn Ledger>>,
    /// The last failure to read it, so that each is logged once.
    ledger_failure: Mutex<String>,
    pub on_denial: OnceLock<DenialHook>,
    pub kind: Kind,
    pub tuning: Tuning,
    pub inbox: Inbox,
    /// It wakes the readers that wait for an event.
    pub news: Notify,
    /// An engine writes one snapshot at a time.
    pub snapshot_lock: Arc<tokio::sync::Mutex<()>>,
    /// A copy of the setting, which every read needs before it takes the lock.
    window_millis: AtomicU64,
    pub restored: SetOnce<Result<(), Arc<StorageError>>>,
    pub failed: SetOnce<Arc<StorageError>>,
    pub stop: SetOnce<()>,
    pub stopped: SetOnce<()>,
}

/// Sizes that tests make small, and what they make repeatable.
#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    /// A log shorter than this is not worth a snapshot while writes go on.
    pub min_log_bytes: u64,
    pub part_bytes: usize,
    /// How many cells a snapshot writes before it lets requests pass.
    pub step_items: usize,
    /// The ledger's archive takes a batch once it lacks this much, and at most this many events in one. Larger batches
    /// cost less for each payment.
    pub batch_bytes: u64,
    pub batch_events: u64,
    /// The most pages of history that one round counts.
    pub slice_pages: usize,
    /// What a new storage hashes keys and ids with. `None` has it drawn at random.
    pub secret: Option<[u8; 16]>,
}

/// All that the one lock guards.
pub(crate) struct State {
    pub machine: Machine,
    pub time: Timekeeper,
    /// Why writes are refused, if they are. Reads go on if it is only that the log takes no writes.
    pub unavailable: Option<Unavailable>,
    pub snapshots_stored: u64,
    pub ledger_writes: u64,
    pub tail: Tail,
    /// The last event that readers of the feed may have. `None` until that is known.
    pub published: Option<Position>,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            min_log_bytes: 2 << 20,
            part_bytes: 128 << 10,
            step_items: 1_000,
            batch_bytes: 16 << 20,
            batch_events: 1 << 18,
            slice_pages: 32,
            secret: None,
        }
    }
}

impl Shared {
    pub fn new(
        machine: Machine,
        time: Timekeeper,
        kind: Kind,
        ledger: Option<Arc<dyn Ledger>>,
        tuning: Tuning,
    ) -> Arc<Self> {
        let window_millis = machine.settings.window.millis().unsigned_abs().into();
        let unavailable = Some(Unavailable::Restoring);
        Arc::new(Self {
            state: Mutex::new(State {
                machine,
                time,
                unavailable,
                snapshots_stored: 0,
                ledger_writes: 0,
                tail: Tail::default(),
                published: None,
            }),
            ledger,
            ledger_failure: Mutex::default(),
            on_denial: OnceLock::new(),
            kind,
            tuning,
            inbox: Inbox::default(),
            news: Notify::new(),
            snapshot_lock: Arc::default(),
            window_millis,
            restored: SetOnce::new(),
            failed: SetOnce::new(),
            stop: SetOnce::new(),
            stopped: SetOnce::new(),
        })
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    /// What the ledger's archive has for those of the ids that memory lacks, and the [stamp](State::archive_stamp) that this
    /// holds under.
    pub fn look_up<'a, I: Iterator<Item = Cow<'a, str>>>(
        &self,
        ids: I,
    ) -> impl Future<Output = Result<(ArchiveStamp, Vec<Payment>), Unavailable>> + use<'_, I> {
        let state = self.lock();
        let (stamp, book) = (state.archive_stamp(), &state.machine.book);
        let archive = state.machine.archive_for_log(Millis::MIN);
        let ids = if archive.may_hold_any() { book.ids_to_fetch(ids) } else { Vec::new() };
        let ledger = self.ledger.as_ref().filter(|_| !ids.is_empty());
        let finding = ledger.map(|ledger| ledger.find(ids, archive.digester()));
        drop(state);
        async move {
            let Some(finding) = finding else { return Ok((stamp, Vec::new())) };
            let found = finding.await.map_err(|error| self.unreadable(&error))?;
            Ok((
                stamp,
                found.into_iter().filter_map(|payment| archive.as_it_stood(payment)).collect(),
            ))
        }
    }

    /// Logs a failure to read the ledger, and gives what to tell the sender.
    pub fn unreadable(&self, error: &StorageError) -> Unavailable {
        let (cause, mut last) = (error.to_string(), self.ledger_failure.lock());
        if *last != cause {
            tracing::error!("refusing the requests that need the ledger: {cause}");
            *last = cause;
        }
        Unavailable::LedgerUnreadable
    }

    /// Lets readers of the feed have every event that the log has fixed.
    #[inline]
    pub fn publish(&self, state: &mut State) {
        let book = &mut state.machine.book;
        if self.kind == Kind::Volatile {
            book.settle();
        }
        if state.published.replace(book.settled()) != state.published {
            self.news.notify_waiters();
        }
    }

    pub fn window(&self) -> Span {
        Span::from_millis(self.window_millis.load(Ordering::Relaxed))
    }

    pub fn set_window(&self, window: Span) {
        self.window_millis.store(window.millis().unsigned_abs(), Ordering::Relaxed);
    }
}

impl State {
    /// Changes whenever payments leave memory for the ledger's archive, or the state is replaced.
    pub fn archive_stamp(&self) -> ArchiveStamp {
        (self.machine.generation, self.machine.book.archived_through())
    }

    pub fn writable(&self) -> Result<(), Unavailable> {
        self.unavailable.map_or(Ok(()), Err)
    }

    pub fn readable(&self) -> Result<(), Unavailable> {
        self.unavailable
            .filter(|unavailable| *unavailable != Unavailable::NotWritable)
            .map_or(Ok(()), Err)
    }

    /// Looks at the engine at the present time. Only the log moves the engine's own time.
    pub fn look<T>(&mut self, look: impl FnOnce(&Engine) -> T) -> Result<T, Unavailable> {
        let now = self.reading_time(Book::next_hold_expiry)?;
        Ok(self.machine.book.engine.as_of(now, look))
    }

    /// The present, or else the last instant before an event that the log has yet to pass.
    pub fn reading_time(&mut self, next_event: NextEvent) -> Result<Millis, Unavailable> {
        self.readable()?;
        let (now, _) = self.time.now_and_wall();
        let book = &self.machine.book;
        Ok(now.min(next_event(book) - 1).max(book.now()))
    }

    /// The present, for a log that has no time of its own.
    pub fn stamp(&mut self) -> Stamp {
        let (time, wall) = self.time.now_and_wall();
        Stamp { time, wall: wall.unwrap_or(time) }
    }

    /// Like [`Self::stamp`], for a log that appends nothing. The state hears of a leap at once.
    #[inline]
    pub fn stamp_in_place(&mut self) -> Stamp {
        let stamp = self.stamp();
        self.time.take_leap().into_iter().for_each(|to| self.machine.book.leap(to));
        stamp
    }

    /// Like [`Machine::apply`], and holds a snapshot under way to its share of memory.
    pub fn apply(
        &mut self,
        stamp: Stamp,
        command: Command,
    ) -> Result<(Decided, Option<Effect>), UnreadableSnapshot> {
        if self.machine.book.snapshot_backlog() > self.max_snapshot_backlog() {
            tracing::warn!(
                "giving up a snapshot or backup that has fallen too far behind the writes"
            );
            self.machine.book.abandon_snapshot();
        }
        self.machine.apply(stamp, command)
    }

    pub fn max_snapshot_backlog(&self) -> u64 {
        SNAPSHOT_BACKLOG_BYTES.max(self.machine.settings.config.memory_limit / 8)
    }
}
