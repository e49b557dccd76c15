//! Puts commands in order, gives them their time, and keeps the facts that they lead to.

mod clock;

pub use clock::{Clock, ManualClock, SystemClock};

use parking_lot::{Mutex, MutexGuard};
use std::sync::Arc;
use window::{
    ClockMove, Config, Engine, Fact, Refusal, Span, Summary, Tally, Transaction, WindowTooLong,
};

/// An engine that many threads share, on a clock.
pub struct Store {
    engine: Mutex<Engine>,
    clock: Arc<dyn Clock>,
}

impl Store {
    /// A store that keeps its facts nowhere: a restart forgets them.
    pub fn in_memory(config: Config, clock: Arc<dyn Clock>) -> Self {
        Self { engine: Mutex::new(Engine::new(config)), clock }
    }

    /// Records the transactions, all or nothing.
    pub fn record(&self, transactions: Vec<Transaction>) -> Result<Tally, Refusal> {
        let mut engine = self.engine_now();
        let decision = engine.decide(transactions)?;
        if let Some(fact) = &decision.fact {
            engine.apply(fact);
        }
        Ok(decision.outcome)
    }

    /// Forgets everything.
    pub fn clear(&self) {
        let mut engine = self.engine_now();
        let at = engine.now();
        engine.apply(&Fact::Cleared { at });
    }

    /// The summary of the last `window`.
    pub fn read(&self, window: Span) -> Result<Summary, WindowTooLong> {
        self.engine_now().read(window)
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
