//! The commands.

use crate::backlog::{Backlog, NameSet};
use crate::command::{Command, Decided, Outcome};
use crate::directory;
use crate::lifecycle::Keeper;
use crate::queue::{Queue, Receipt};
use crate::state::{Shared, State};
use crate::valkey::{self, Inbox};
use crate::{Clock, StorageError, StoreError, TopError, Unavailable, Valkey};
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;
use tokio::sync::{Mutex, Semaphore};
use window::{
    Check, Config, Engine, Summary, Tally, TopQuery, TopScan, Transaction, Usage, Verdict,
};

/// Together these visit every key and id in about a second.
const SWEEP_PAUSE: Duration = Duration::from_millis(8);
const SWEEP_STEPS_PER_PAUSE: usize = Engine::SWEEP_STEPS / 128;

const MAX_WAITING_SCANS: usize = 64;

/// Where facts are kept.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Storage {
    /// Nowhere: a restart forgets them.
    Memory,
    /// In a directory. An answered write survives a killed process, and is on disk within a second.
    Directory {
        /// It is created if it is missing.
        path: PathBuf,
        /// Have a write on disk before it is answered, so that it survives a power cut too.
        fsync: bool,
    },
    /// In a stream of Valkey or Redis, which any number of replicas follow.
    Valkey(Box<Valkey>),
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory => f.write_str("memory"),
            Self::Directory { path, .. } => path.display().fmt(f),
            Self::Valkey(valkey) => valkey.fmt(f),
        }
    }
}

/// An engine that many tasks share, on a clock and a log.
pub struct Store {
    shared: Arc<Shared>,
    keeper: Option<Keeper>,
    /// With Valkey, every request waits here for a round trip.
    inbox: Option<Arc<Inbox>>,
    scan_line: Semaphore,
    scan_turn: Mutex<()>,
    batch_turn: Mutex<()>,
}

impl Store {
    /// Claims the storage and starts restoring it. Needs a Tokio runtime.
    pub fn open(
        storage: &Storage,
        config: Config,
        clock: Arc<dyn Clock>,
    ) -> Result<Self, StorageError> {
        let own_clock = (!matches!(storage, Storage::Valkey(_))).then(|| clock.clone());
        let shared = Shared::new(State::new(Engine::new(config)), own_clock);
        let (keeper, inbox) = match storage {
            Storage::Memory => (None, None),
            Storage::Directory { path, fsync } => {
                (Some(directory::keep(path, *fsync, config, shared.clone())?), None)
            }
            Storage::Valkey(valkey) => {
                Some(valkey::follow(valkey, config, clock, shared.clone())).unzip()
            }
        };
        tokio::spawn(sweep_while_alive(Arc::downgrade(&shared)));
        Ok(Self {
            shared,
            keeper,
            inbox,
            scan_line: Semaphore::new(MAX_WAITING_SCANS),
            scan_turn: Mutex::new(()),
            batch_turn: Mutex::new(()),
        })
    }

    /// Waits until what was stored is restored. After an error the store is of no use.
    pub async fn restored(&self) -> Result<(), Arc<StorageError>> {
        match &self.keeper {
            Some(keeper) => keeper.restored().await,
            None => Ok(()),
        }
    }

    /// Resolves if the storage fails in a way that waiting cannot cure, such as damage.
    pub async fn failed(&self) -> Arc<StorageError> {
        match &self.keeper {
            Some(keeper) => keeper.failed().await,
            None => std::future::pending().await,
        }
    }

    /// Puts everything on disk and gives the storage up. A restore under way is not waited for.
    pub async fn close(&self) {
        if let Some(keeper) = &self.keeper {
            keeper.stop().await;
        }
    }

    /// Whether both reads and writes are being taken.
    pub fn ready(&self) -> Result<(), Unavailable> {
        self.shared.lock().writable()
    }

    /// Records the transactions, all or nothing.
    pub async fn record(&self, transactions: Vec<Transaction>) -> Result<Tally, StoreError> {
        Ok(self.write(Command::Record(transactions)).await?.tally)
    }

    /// Decides on limits and records, in one atomic step.
    pub async fn check(&self, check: Check) -> Result<Verdict, StoreError> {
        Ok(self.write(Command::Check(check.into())).await?.verdict)
    }

    /// Forgets everything.
    pub async fn clear(&self) -> Result<(), StoreError> {
        self.write(Command::Clear).await.map(drop)
    }

    /// Looks at the engine at the present time. Writes wait meanwhile, so be brief.
    pub async fn read<T>(&self, look: impl FnOnce(&Engine) -> T) -> Result<T, Unavailable> {
        self.catch_up().await?;
        self.look(|_| true, look)
    }

    /// Like [`Self::read`], for a `look` at the totals and at no key but this one. It need not wait for a large batch
    /// of other keys.
    pub async fn read_series<T>(
        &self,
        key: Option<&str>,
        look: impl FnOnce(&Engine) -> T,
    ) -> Result<T, Unavailable> {
        self.catch_up().await?;
        self.look(|backlog| key.is_some_and(|key| backlog.holds(key)), look)
    }

    async fn catch_up(&self) -> Result<(), Unavailable> {
        let Some(inbox) = &self.inbox else { return Ok(()) };
        self.shared.lock().readable()?;
        inbox.catch_up().await
    }

    fn look<T>(
        &self,
        needs: impl FnOnce(&Backlog) -> bool,
        look: impl FnOnce(&Engine) -> T,
    ) -> Result<T, Unavailable> {
        let mut state = self.shared.lock();
        state.work_off_if(needs);
        state.readable().map(|()| look(&state.engine))
    }

    /// The largest keys. The lock is given up after every thousand keys or so.
    pub async fn top(&self, query: TopQuery) -> Result<Vec<(String, Summary)>, TopError> {
        // One at a time, so that however many ask, writers wait for one step at most.
        let _place = self.scan_line.try_acquire().map_err(|_| TopError::Busy)?;
        self.catch_up().await?;
        let _turn = self.scan_turn.lock().await;
        let mut scan = TopScan::new(query);
        while self.look(|_| true, |engine| scan.step(engine))?? {
            tokio::task::yield_now().await;
        }
        Ok(scan.finish())
    }

    /// What the engine holds.
    pub fn usage(&self) -> Usage {
        self.shared.lock().engine.usage()
    }

    async fn write(&self, command: Command) -> Result<Outcome, StoreError> {
        if let Some(inbox) = &self.inbox {
            self.ready()?;
            return Ok(inbox.submit(command)?.await.unwrap_or(Err(Unavailable::Unreachable))??);
        }
        let names = match &command {
            Command::Record(transactions) => NameSet::of_large_batch(transactions),
            _ => None,
        };
        let (outcome, receipt) = if names.is_some() {
            // One at a time, or the next would have the rest of this one applied at once.
            let _turn = self.batch_turn.lock().await;
            let decided = self.decide_and_commit(command, names)?;
            while self.shared.lock().work_off_slice() {
                tokio::task::yield_now().await;
            }
            decided
        } else {
            self.decide_and_commit(command, None)?
        };
        if let Some(receipt) = receipt {
            (*receipt.wait().await)?;
        }
        Ok(outcome?)
    }

    fn decide_and_commit(
        &self,
        command: Command,
        names: Option<NameSet>,
    ) -> Result<(Decided, Option<Receipt>), Unavailable> {
        let mut state = self.shared.lock();
        state.writable()?;
        state.work_off_if(|backlog| names.is_some() || backlog.is_needed_by(&command));
        let (outcome, mut fact) = command.decide(&state.engine);
        match names.and_then(|names| Some((fact.take()?, names))) {
            Some((fact, names)) => state.commit_in_slices(fact, names)?,
            None => fact.iter().try_for_each(|fact| state.commit(fact))?,
        }
        // A refusal waits too: the id that it conflicts with may yet be lost.
        let receipt = state.queue.as_ref().and_then(Queue::latest);
        // A batch is freed outside the lock.
        drop(state);
        Ok((outcome, receipt))
    }
}

/// Each step takes the lock anew, and lets waiting requests go first.
async fn sweep_while_alive(shared: Weak<Shared>) {
    while let Some(shared) = shared.upgrade() {
        for _ in 0..SWEEP_STEPS_PER_PAUSE {
            shared.lock().engine.sweep();
            tokio::task::yield_now().await;
        }
        // A batch whose sender has hung up may have left some.
        shared.lock().work_off_slice();
        drop(shared);
        tokio::time::sleep(SWEEP_PAUSE).await;
    }
}
