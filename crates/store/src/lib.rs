//! Puts commands in order, gives them their time, and keeps the facts that they lead to.

mod clock;

pub use clock::{Clock, ManualClock, SystemClock};

use parking_lot::{Mutex, MutexGuard};
use std::sync::{Arc, Weak};
use std::time::Duration;
use window::{
    Check, ClockMove, Config, Decision, Engine, Fact, Refusal, Scope, Span, Summary, Tally,
    Transaction, Usage, Verdict, WindowTooLong,
};

/// Together these visit every key and id in about a second.
const SWEEP_PAUSE: Duration = Duration::from_millis(8);
const SWEEP_STEPS_PER_PAUSE: usize = Engine::SWEEP_STEPS / 128;

/// An engine that many threads share, on a clock.
pub struct Store {
    engine: Mutex<Engine>,
    clock: Arc<dyn Clock>,
}

impl Store {
    /// A store that keeps its facts nowhere: a restart forgets them. Needs a Tokio runtime.
    pub fn in_memory(config: Config, clock: Arc<dyn Clock>) -> Arc<Self> {
        let store = Arc::new(Self { engine: Mutex::new(Engine::new(config)), clock });
        tokio::spawn(sweep_while_alive(Arc::downgrade(&store)));
        store
    }

    /// Records the transactions, all or nothing.
    pub fn record(&self, transactions: Vec<Transaction>) -> Result<Tally, Refusal> {
        self.write(|engine| engine.decide(transactions))
    }

    /// Decides on limits and records, in one atomic step.
    pub fn check(&self, check: Check) -> Result<Verdict, Refusal> {
        self.write(|engine| engine.decide_check(check))
    }

    /// Forgets everything.
    pub fn clear(&self) {
        let forgotten = self.engine_now().take();
        tokio::task::spawn_blocking(move || drop(forgotten));
    }

    /// The summary of the last `window`.
    pub fn read(&self, scope: Scope<'_>, window: Span) -> Result<Summary, WindowTooLong> {
        self.engine_now().read(scope, window)
    }

    /// What the engine holds.
    pub fn usage(&self) -> Usage {
        self.engine_now().usage()
    }

    fn write<T>(
        &self,
        decide: impl FnOnce(&Engine) -> Result<Decision<T>, Refusal>,
    ) -> Result<T, Refusal> {
        let mut engine = self.engine_now();
        let Decision { outcome, fact } = decide(&engine)?;
        fact.iter().for_each(|fact| engine.apply(fact));
        // A batch is freed outside the lock.
        drop(engine);
        Ok(outcome)
    }

    /// The clock is read under the lock, so that a thread that waited for it does not look like a clock stepping back.
    fn engine_now(&self) -> MutexGuard<'_, Engine> {
        let mut engine = self.engine.lock();
        let wall = self.clock.now();
        if engine.advance(wall) == ClockMove::FarBehind {
            tracing::warn!(
                "the clock stepped back by {} ms, more than the retention: starting again, empty, from its new time",
                engine.now().saturating_sub(wall)
            );
            engine.apply(&Fact::Cleared { at: wall });
        }
        engine
    }
}

/// Each step takes the lock anew, and lets waiting requests go first.
async fn sweep_while_alive(store: Weak<Store>) {
    while let Some(store) = store.upgrade() {
        for _ in 0..SWEEP_STEPS_PER_PAUSE {
            store.engine_now().sweep();
            tokio::task::yield_now().await;
        }
        drop(store);
        tokio::time::sleep(SWEEP_PAUSE).await;
    }
}
