//! Requests that wait for the next round trip.

use super::encoding;
use crate::Unavailable;
use crate::command::{Command, Decided};
use crate::gather::gather;
use crate::queue::{MAX_WAITING_BYTES, Receipt};
use parking_lot::Mutex;
use std::collections::VecDeque;
use tokio::sync::{Notify, oneshot};

/// An entry takes no further command once it has this much. Valkey serves nobody else while it appends one.
const ENTRY_BYTES: usize = 256 * 1024;

type Answer = Result<Decided, Unavailable>;

#[derive(Default)]
pub(crate) struct Inbox {
    waiting: Mutex<Waiting>,
    filled: Notify,
}

#[derive(Default)]
struct Waiting {
    writes: VecDeque<Write>,
    bytes: usize,
    readers: Option<Receipt>,
    arrivals: usize,
    is_closed: bool,
}

pub(super) struct Write {
    pub command: Command,
    pub bytes: Vec<u8>,
    /// Dropping it says that the storage cannot be reached.
    pub answer: oneshot::Sender<Answer>,
}

impl Inbox {
    pub fn submit(&self, command: Command) -> Result<oneshot::Receiver<Answer>, Unavailable> {
        let bytes = encoding::encode(&command).map_err(|_| Unavailable::NotWritable)?;
        let (answer, receiver) = oneshot::channel();
        self.add(|waiting| {
            if waiting.bytes > MAX_WAITING_BYTES {
                return Err(Unavailable::NotWritable);
            }
            waiting.bytes += bytes.len();
            waiting.writes.push_back(Write { command, bytes, answer });
            Ok(receiver)
        })
    }

    /// Waits for a round trip that starts after this call, and so brings every write answered before it.
    pub async fn catch_up(&self) -> Result<(), Unavailable> {
        let receipt = self.add(|waiting| Ok(waiting.readers.get_or_insert_default().clone()))?;
        *receipt.wait().await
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

    /// The requests of one round trip.
    pub(super) async fn take(&self) -> (Vec<Write>, Option<Receipt>) {
        gather(|| self.waiting.lock().arrivals).await;
        let mut waiting = self.waiting.lock();
        let (mut writes, mut bytes) = (Vec::new(), 0);
        while bytes < ENTRY_BYTES
            && let Some(write) = waiting.writes.pop_front()
        {
            bytes += write.bytes.len();
            writes.push(write);
        }
        waiting.bytes -= bytes;
        (writes, waiting.readers.take())
    }

    pub(super) fn fail_writes(&self, why: Unavailable) {
        let mut waiting = self.waiting.lock();
        waiting.bytes = 0;
        for write in waiting.writes.drain(..) {
            let _ = write.answer.send(Err(why));
        }
    }

    pub(super) fn fail_all(&self, why: Unavailable) {
        self.fail_writes(why);
        let _ = self.waiting.lock().readers.take().map(|readers| readers.set(Err(why)));
    }

    pub(super) fn close(&self) {
        self.waiting.lock().is_closed = true;
        self.fail_all(Unavailable::Unreachable);
    }
}

impl Waiting {
    fn is_empty(&self) -> bool {
        self.writes.is_empty() && self.readers.is_none()
    }
}
