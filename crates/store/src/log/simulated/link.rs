//! The way from one process to the simulated storage, on which calls are delayed and lost, and the process dies.

use super::{Fault, Process, Storage};
use crate::log::{Kind, LogError};
use parking_lot::Mutex;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::yield_now;
use tokio::time::sleep;

/// How long a call to a shared log waits for its reply, in milliseconds.
const TIMEOUT: u64 = 1_500;

/// No call takes longer than this to end or to arrive.
pub(crate) const LONGEST_CALL: Duration = Duration::from_secs(8);

const SLOWNESS: [(Fault, u32); 2] = [(Fault::LateReply, 10), (Fault::Sleep, 1)];
const LOSSES: [(Fault, u32); 3] =
    [(Fault::LostRequest, 10), (Fault::LostReply, 15), (Fault::LateRequest, 2)];

#[derive(Clone)]
pub(crate) struct Link {
    pub storage: Arc<Mutex<Storage>>,
    pub process: Process,
}

impl Link {
    /// Has the storage do `work`. `risks` are the faults that this kind of call has besides the usual ones.
    pub async fn call<T: Send + 'static>(
        &self,
        risks: &[(Fault, u32)],
        work: impl FnOnce(&mut Storage) -> Result<T, LogError> + Send + 'static,
    ) -> Result<T, LogError> {
        let lost = || Err(LogError::Unreachable("the simulated storage did not answer".into()));
        self.travel().await;
        let fault = self.draw(risks);
        match fault {
            Some(Fault::Panic) => panic!("a simulated bug"),
            Some(Fault::TornWrite) => self.die().await,
            Some(Fault::LostRequest | Fault::Outage) => {
                wait_for_error().await;
                return lost();
            }
            Some(Fault::LateRequest) => {
                let (storage, delay) = (self.storage.clone(), fastrand::u64(TIMEOUT..2 * TIMEOUT));
                tokio::spawn(async move {
                    pause(delay).await;
                    drop(work(&mut storage.lock()));
                });
                pause(TIMEOUT).await;
                return lost();
            }
            _ => {}
        }
        let reply = work(&mut self.storage.lock());
        match fault {
            Some(Fault::LostReply) => {
                wait_for_error().await;
                return lost();
            }
            Some(Fault::LateReply) => pause(fastrand::u64(1..TIMEOUT) >> fastrand::u32(..6)).await,
            Some(Fault::Sleep) => pause(fastrand::u64(3_000..7_000)).await,
            Some(
                Fault::Kill
                | Fault::KillInSnapshot
                | Fault::KillInReplacement
                | Fault::KillInLedger,
            ) => self.die().await,
            _ => {}
        }
        self.travel().await;
        reply
    }

    fn draw(&self, risks: &[(Fault, u32)]) -> Option<Fault> {
        let storage = &mut *self.storage.lock();
        (self.process, storage.clock.steady(), storage.size()).hash(&mut storage.trace);
        let losses: &[_] = if storage.kind == Kind::Shared { &LOSSES } else { &[] };
        let outage = storage.condition.filter(|condition| *condition == Fault::Outage);
        let fault = outage.or_else(|| storage.faults.draw(&[risks, losses, &SLOWNESS].concat()))?;
        storage.note(&format!("process {} meets {fault:?}", self.process));
        Some(fault)
    }

    async fn travel(&self) {
        match fastrand::u8(..8) {
            0 => pause(1).await,
            turns => {
                for _ in 0..turns % 4 {
                    yield_now().await;
                }
            }
        }
        while self.storage.lock().paused == Some(self.process) {
            pause(10).await;
        }
        if self.storage.lock().dead.contains(&self.process) {
            std::future::pending().await
        }
    }

    async fn die(&self) {
        self.storage.lock().dead.insert(self.process);
        std::future::pending().await
    }
}

/// A connection mostly breaks at once, and sometimes just goes silent.
async fn wait_for_error() {
    pause(if fastrand::u8(..8) == 0 { TIMEOUT } else { 1 }).await;
}

async fn pause(millis: u64) {
    sleep(Duration::from_millis(millis)).await;
}
