//! All that the store's one lock guards.

use crate::backlog::{Backlog, NameSet};
use crate::queue::Queue;
use crate::{Clock, Unavailable};
use parking_lot::{Mutex, MutexGuard};
use std::sync::Arc;
use window::{ClockMove, Engine, Fact};

pub(crate) struct Shared {
    state: Mutex<State>,
    /// `None` if the log has a clock of its own.
    clock: Option<Arc<dyn Clock>>,
}

pub(crate) struct State {
    pub engine: Engine,
    /// Why writes are refused, if they are. Reads go on if it is only that the log takes no writes.
    pub trouble: Option<Unavailable>,
    /// `None` if facts are kept nowhere.
    pub queue: Option<Queue>,
    backlog: Option<Backlog>,
}

impl Shared {
    pub fn new(state: State, clock: Option<Arc<dyn Clock>>) -> Arc<Self> {
        Arc::new(Self { state: Mutex::new(state), clock })
    }

    /// The state, at the present time.
    ///
    /// The clock is read under the lock, so that a thread that waited does not look like a clock stepping back.
    pub fn lock(&self) -> MutexGuard<'_, State> {
        let mut state = self.state.lock();
        let Some(wall) = self.clock.as_ref().map(|clock| clock.now()) else { return state };
        let before = state.engine.now();
        if state.engine.advance(wall) == ClockMove::FarBehind
            && state.commit(&Fact::Cleared { at: wall }).is_ok()
        {
            let step = before.saturating_sub(wall);
            tracing::warn!(
                "the clock stepped back by {step} ms, more than the retention: starting again from it, empty"
            );
        }
        state
    }
}

impl State {
    pub fn new(engine: Engine) -> Self {
        Self { engine, trouble: None, queue: None, backlog: None }
    }

    pub fn writable(&self) -> Result<(), Unavailable> {
        self.trouble.map_or(Ok(()), Err)
    }

    pub fn readable(&self) -> Result<(), Unavailable> {
        self.trouble.filter(|trouble| *trouble != Unavailable::NotWritable).map_or(Ok(()), Err)
    }

    /// Queues the fact to be kept, and applies it.
    pub fn commit(&mut self, fact: &Fact) -> Result<(), Unavailable> {
        self.enqueue(fact).map(|()| self.apply(fact))
    }

    /// Like [`Self::commit`], but leaves the keys and ids, which are `names`, to [`Self::work_off_slice`].
    /// There must be no backlog.
    pub fn commit_in_slices(&mut self, fact: Fact, names: NameSet) -> Result<(), Unavailable> {
        self.enqueue(&fact)?;
        match fact {
            Fact::Recorded { at, records } => {
                self.engine.apply_to_totals(&records, at);
                self.backlog = Some(Backlog::new(at, records, names));
            }
            Fact::Cleared { .. } => self.apply(&fact),
        }
        Ok(())
    }

    /// Returns whether any of the backlog is left.
    pub fn work_off_slice(&mut self) -> bool {
        self.backlog.take_if(|backlog| !backlog.apply_slice(&mut self.engine));
        self.backlog.is_some()
    }

    pub fn work_off_if(&mut self, is_needed: impl FnOnce(&Backlog) -> bool) {
        if self.backlog.as_ref().is_some_and(is_needed) {
            while self.work_off_slice() {}
        }
    }

    fn enqueue(&mut self, fact: &Fact) -> Result<(), Unavailable> {
        self.writable()?;
        self.queue.as_mut().map_or(Ok(()), |queue| queue.push(fact))
    }

    pub fn apply(&mut self, fact: &Fact) {
        if let Fact::Cleared { .. } = fact {
            self.forget();
        }
        self.engine.apply(fact);
    }

    /// Empties the engine, and frees what it held where nobody waits.
    pub fn forget(&mut self) {
        let forgotten = (self.engine.take(), self.backlog.take());
        tokio::task::spawn_blocking(move || drop(forgotten));
    }
}
