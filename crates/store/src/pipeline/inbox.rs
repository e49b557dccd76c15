//! Requests that wait for the next round.

use crate::command::{Command, Decided};
use crate::{NotWritten, Unavailable, format};
use parking_lot::Mutex;
use payments::Actor;
use std::collections::VecDeque;
use std::time::Duration;
use tokio::sync::{Notify, oneshot};
use tokio::time::Instant;

/// With this much waiting, the log is not keeping up, and more would only fill the memory.
const MAX_WAITING_BYTES: usize = 32 << 20;

/// An entry takes no further command once it has this much. Valkey serves nobody else while it appends one.
const ENTRY_BYTES: usize = 256 * 1024;

/// How often other tasks get a turn to add to a round, and for how long. Beside a scan or a large batch, turns are slow.
const MAX_TURNS: usize = 16;
const MAX_GATHERING: Duration = Duration::from_micros(500);

pub(super) type Answer = oneshot::Sender<Result<Decided, NotWritten>>;

/// The reads that wait for one round. They are woken in the order that they came, so that a simulation replays.
#[derive(Default)]
pub(super) struct Readers(Vec<oneshot::Sender<Result<(), Unavailable>>>);

#[derive(Default)]
pub(crate) struct Inbox {
    waiting: Mutex<Waiting>,
    filled: Notify,
}

#[derive(Default)]
struct Waiting {
    writes: VecDeque<Write>,
    bytes: usize,
    readers: Readers,
    arrivals: usize,
    is_closed: bool,
}

pub(super) struct Write {
    pub command: Command,
    pub actor: Actor,
    pub bytes: Vec<u8>,
    /// Dropping it says that the storage cannot be reached.
    pub answer: Answer,
}

impl Inbox {
    /// Waits until the command has been logged and decided.
    pub async fn submit(&self, command: Command, actor: Actor) -> Result<Decided, NotWritten> {
        let bytes = format::encode(&command);
        let (answer, receiver) = oneshot::channel();
        self.add(|waiting| {
            if waiting.bytes > MAX_WAITING_BYTES {
                return Err(Unavailable::NotWritable);
            }
            waiting.bytes += bytes.len();
            waiting.writes.push_back(Write { command, actor, bytes, answer });
            Ok(())
        })?;
        receiver.await.unwrap_or(Err(Unavailable::Unreachable.into()))
    }

    /// Waits for a round that starts after this call, and so brings every write answered before it.
    pub async fn catch_up(&self) -> Result<(), Unavailable> {
        let (reader, receiver) = oneshot::channel();
        self.add(|waiting| {
            waiting.readers.0.push(reader);
            Ok(())
        })?;
        receiver.await.unwrap_or(Err(Unavailable::Unreachable))
    }

    fn add<T>(
        &self,
        add: impl FnOnce(&mut Waiting) -> Result<T, Unavailable>,
    ) -> Result<T, Unavailable> {
        let mut waiting = self.waiting.lock();
        if waiting.is_closed {
            return Err(Unavailable::Unreachable);
        }
        if waiting.is_empty() {
            self.filled.notify_one();
        }
        waiting.arrivals += 1;
        add(&mut waiting)
    }

    pub(super) async fn filled(&self) {
        while self.waiting.lock().is_empty() {
            self.filled.notified().await;
        }
    }

    /// The requests of one round. Other tasks get a turn for as long as that brings more, so that requests share a
    /// round without a timer.
    pub(super) async fn take(&self) -> (Vec<Write>, Readers) {
        let deadline = Instant::now() + MAX_GATHERING;
        for _ in 0..MAX_TURNS {
            let before = self.waiting.lock().arrivals;
            tokio::task::yield_now().await;
            if self.waiting.lock().arrivals == before || Instant::now() >= deadline {
                break;
            }
        }
        let mut waiting = self.waiting.lock();
        let (mut writes, mut bytes) = (Vec::new(), 0);
        while bytes < ENTRY_BYTES
            && let Some(write) = waiting.writes.pop_front()
        {
            bytes += write.bytes.len();
            writes.push(write);
        }
        waiting.bytes -= bytes;
        (writes, std::mem::take(&mut waiting.readers))
    }

    pub(super) fn fail_all(&self, why: Unavailable) {
        let mut waiting = self.waiting.lock();
        waiting.bytes = 0;
        for write in waiting.writes.drain(..) {
            let _ = write.answer.send(Err(why.into()));
        }
        std::mem::take(&mut waiting.readers).tell(Err(why));
    }

    pub(super) fn close(&self) {
        self.waiting.lock().is_closed = true;
        self.fail_all(Unavailable::Unreachable);
    }
}

impl Readers {
    pub fn tell(self, caught_up: Result<(), Unavailable>) {
        for reader in self.0 {
            let _ = reader.send(caught_up);
        }
    }
}

impl Waiting {
    fn is_empty(&self) -> bool {
        self.writes.is_empty() && self.readers.0.is_empty()
    }
}
