//! The commands.

use crate::directory::{self, Keeper};
use crate::state::{Shared, State};
use crate::{Clock, StorageError, StoreError, TopError, Unavailable};
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;
use tokio::sync::{Mutex, Semaphore};
use window::{
    Check, Config, Decision, Engine, Fact, Refusal, Summary, Tally, TopQuery, TopScan, Transaction,
    Usage, Verdict,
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
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory => f.write_str("memory"),
            Self::Directory { path, .. } => path.display().fmt(f),
        }
    }
}

/// An engine that many tasks share, on a clock and a log.
pub struct Store {
    shared: Arc<Shared>,
    keeper: Option<Keeper>,
    scan_line: Semaphore,
    scan_turn: Mutex<()>,
}

impl Store {
    /// Claims the storage and starts restoring it. Needs a Tokio runtime.
    pub fn open(
        storage: &Storage,
        config: Config,
        clock: Arc<dyn Clock>,
    ) -> Result<Self, StorageError> {
        let shared =
            Shared::new(State { engine: Engine::new(config), trouble: None, queue: None }, clock);
        let keeper = match storage {
            Storage::Memory => None,
            Storage::Directory { path, fsync } => {
                Some(directory::keep(path, *fsync, config, shared.clone())?)
            }
        };
        tokio::spawn(sweep_while_alive(Arc::downgrade(&shared)));
        Ok(Self {
            shared,
            keeper,
            scan_line: Semaphore::new(MAX_WAITING_SCANS),
            scan_turn: Mutex::new(()),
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
        self.write(|engine| engine.decide(transactions)).await
    }

    /// Decides on limits and records, in one atomic step.
    pub async fn check(&self, check: Check) -> Result<Verdict, StoreError> {
        self.write(|engine| engine.decide_check(check)).await
    }

    /// Forgets everything.
    pub async fn clear(&self) -> Result<(), StoreError> {
        self.write(|engine| {
            Ok(Decision { outcome: (), fact: Some(Fact::Cleared { at: engine.now() }) })
        })
        .await
    }

    /// Looks at the engine at the present time. Writes wait meanwhile, so be brief.
    pub async fn read<T>(&self, look: impl FnOnce(&Engine) -> T) -> Result<T, Unavailable> {
        let state = self.shared.lock();
        if state.trouble == Some(Unavailable::Restoring) {
            Err(Unavailable::Restoring)
        } else {
            Ok(look(&state.engine))
        }
    }

    /// The largest keys. The lock is given up after every thousand keys or so.
    pub async fn top(&self, query: TopQuery) -> Result<Vec<(String, Summary)>, TopError> {
        // One at a time, so that however many ask, writers wait for one step at most.
        let _place = self.scan_line.try_acquire().map_err(|_| TopError::Busy)?;
        let _turn = self.scan_turn.lock().await;
        let mut scan = TopScan::new(query);
        while self.read(|engine| scan.step(engine)).await?? {
            tokio::task::yield_now().await;
        }
        Ok(scan.finish())
    }

    /// What the engine holds.
    pub fn usage(&self) -> Usage {
        self.shared.lock().engine.usage()
    }

    async fn write<T>(
        &self,
        decide: impl FnOnce(&Engine) -> Result<Decision<T>, Refusal>,
    ) -> Result<T, StoreError> {
        let (outcome, receipt) = {
            let mut state = self.shared.lock();
            state.writable()?;
            let decided = decide(&state.engine);
            let (outcome, fact) = match decided {
                Ok(Decision { outcome, fact }) => (Ok(outcome), fact),
                // A refusal waits too: the id that it conflicts with may yet be lost.
                Err(refusal) => (Err(refusal), None),
            };
            fact.iter().try_for_each(|fact| state.commit(fact))?;
            let receipt = state.queue.as_ref().and_then(|queue| queue.latest());
            // A batch is freed outside the lock.
            drop(state);
            (outcome, receipt)
        };
        if let Some(receipt) = receipt {
            (*receipt.wait().await)?;
        }
        Ok(outcome?)
    }
}

/// Each step takes the lock anew, and lets waiting requests go first.
async fn sweep_while_alive(shared: Weak<Shared>) {
    while let Some(shared) = shared.upgrade() {
        for _ in 0..SWEEP_STEPS_PER_PAUSE {
            shared.lock().engine.sweep();
            tokio::task::yield_now().await;
        }
        drop(shared);
        tokio::time::sleep(SWEEP_PAUSE).await;
    }
}
