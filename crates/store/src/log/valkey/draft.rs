//! A snapshot on its way into Valkey.

use super::link::{Connection, within};
use super::script::{Call, Caller, describe};
use super::{LENGTHY, WAIT_MILLIS, unreplicated};
use crate::log::{Draft, LogError, Position, Purpose, Snapshot};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;
use window::Millis;

/// Valkey serves nobody else while it takes a chunk.
const MAX_CHUNK_BYTES: usize = 512 * 1024;
const MIN_CHUNK_BYTES: usize = 4 * 1024;

/// About the longest that a write waits behind a chunk on the way to Valkey's replicas.
const CHUNK_TIME: Duration = Duration::from_millis(20);

/// One that is given up is deleted by the next.
pub(crate) struct ValkeyDraft {
    pub(super) caller: Arc<Caller>,
    pub(super) connection: Connection,
    pub(super) purpose: Purpose,
    pub(super) id: u64,
    pub(super) peers: String,
    pub(super) predecessor: Option<Predecessor>,
    pub(super) pace: Pace,
    pub(super) chunks: u64,
    pub(super) bytes: u64,
}

/// Data without a snapshot, which a migration has read.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Predecessor {
    /// They are deleted as the snapshot is published.
    pub keys: Vec<String>,
    /// Fields of `meta`, as `name=value` between spaces. If one has changed by then, nothing is published.
    pub expected: String,
}

/// A write is confirmed only after all that went before it. So a snapshot goes out one chunk at a time, each once the
/// last has reached Valkey's replicas, and in chunks that their link carries quickly.
pub(super) struct Pace {
    replicas: u32,
    chunk_bytes: usize,
    /// The quickest chunk so far, which stands for the part of the time that no smaller chunk would save.
    latency: Duration,
}

impl Pace {
    pub fn new(replicas: u32) -> Self {
        let chunk_bytes = if replicas == 0 { MAX_CHUNK_BYTES } else { MIN_CHUNK_BYTES };
        Self { replicas, chunk_bytes, latency: Duration::MAX }
    }

    fn note(&mut self, bytes: usize, took: Duration) {
        self.latency = self.latency.min(took);
        let transfer = took - self.latency;
        if transfer > CHUNK_TIME && self.replicas > 0 {
            self.chunk_bytes = (bytes / 2).max(MIN_CHUNK_BYTES);
        } else if transfer < CHUNK_TIME / 2 {
            self.chunk_bytes = (2 * bytes).clamp(self.chunk_bytes, MAX_CHUNK_BYTES);
        }
    }
}

impl ValkeyDraft {
    /// Gives how many of Valkey's replicas have confirmed it.
    async fn call(&mut self, call: Call) -> Result<u32, LogError> {
        let call = call.with("id", self.id);
        let sent = self.caller.send(&mut self.connection, &call);
        self.caller
            .interpret(within(Instant::now() + LENGTHY, sent).await, |reply| Ok(reply.reached))
    }
}

impl Draft for ValkeyDraft {
    async fn add(&mut self, bytes: Vec<u8>) -> Result<(), LogError> {
        let mut rest = &bytes[..];
        while let Some(chunk @ [_, ..]) = rest.split_off(..self.pace.chunk_bytes.min(rest.len())) {
            let (sent_at, wanted) = (Instant::now(), self.pace.replicas);
            let call = Call::step("add").with("index", self.chunks).with("chunk", chunk);
            if self.call(call.waiting_for(wanted, WAIT_MILLIS)).await? < wanted {
                return Err(LogError::Rejected(unreplicated(wanted)));
            }
            self.pace.note(chunk.len(), sent_at.elapsed());
            (self.chunks, self.bytes) = (self.chunks + 1, self.bytes + chunk.len() as u64);
        }
        Ok(())
    }

    async fn renew(&mut self) -> Result<(), LogError> {
        self.call(Call::step("renew")).await.map(drop)
    }

    async fn publish(mut self, after: Position, time: Millis) -> Result<Snapshot, LogError> {
        let position = match self.purpose {
            Purpose::Checkpoint => after,
            Purpose::Replacement | Purpose::Recovery => {
                Position { number: after.number + 1, token: self.id }
            }
        };
        let snapshot = Snapshot { id: self.id, position, bytes: self.bytes };
        let call = Call::step("publish")
            .after(after)
            .with("time", time)
            .with("purpose", self.purpose.name());
        let call = call.with("snapshot", describe(snapshot)).with("chunks", self.chunks);
        let call = match self.predecessor.take() {
            Some(Predecessor { keys, expected }) => call.with("expected", expected).with_keys(keys),
            None => call,
        };
        self.call(call.with("peers", &self.peers)).await.map(|_| snapshot)
    }

    async fn abandon(mut self) -> Result<(), LogError> {
        self.call(Call::step("abandon")).await.map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time that a chunk comes to spend on a link of this speed, apart from its latency.
    fn settled_transfer(bytes_per_milli: u64, latency: Duration) -> Duration {
        let mut pace = Pace::new(1);
        let transfer = |bytes| Duration::from_micros(1_000 * bytes as u64 / bytes_per_milli);
        for _ in 0..20 {
            pace.note(pace.chunk_bytes, latency + transfer(pace.chunk_bytes));
        }
        transfer(pace.chunk_bytes)
    }

    #[test]
    fn chunks_fit_the_speed_of_the_link_whatever_its_latency() {
        for latency in [0, 1, 80].map(Duration::from_millis) {
            for speed in [500, 5_000, 20_000] {
                let transfer = settled_transfer(speed, latency);
                assert!((CHUNK_TIME / 2..2 * CHUNK_TIME).contains(&transfer), "{transfer:?}");
            }
        }
    }
}
