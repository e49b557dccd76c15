//! A log in memory that behaves as Valkey or a directory does, and fails as they do. It needs Tokio's paused time.

mod clock;
mod faults;
mod link;
mod roll_call;
mod snapshots;
mod storage;

pub(crate) use clock::SimulatedClock;
pub(crate) use faults::{Fault, Faults};
pub(crate) use link::{LONGEST_CALL, Link};
pub(crate) use roll_call::LONGEST_ROLL_CALL;
pub(crate) use storage::{Event, Process, REFUSAL, Storage};

use super::{
    Contents, Draft, Kind, Log, LogError, Page, Position, Purpose, Rejection, Request, Snapshot,
};
use crate::StorageError;
use parking_lot::Mutex;
use snapshots::Sent;
use std::hash::Hash;
use std::sync::Arc;
use storage::{Exchange, Writer};
use window::Millis;

const IN_APPEND: &[(Fault, u32)] =
    &[(Fault::Panic, 1_000), (Fault::TornWrite, 3), (Fault::Kill, 3)];
const IN_CHECKPOINT: &[(Fault, u32)] = &[(Fault::Panic, 1_000), (Fault::KillInSnapshot, 3)];
const IN_REPLACEMENT: &[(Fault, u32)] = &[(Fault::KillInReplacement, 40)];

pub(crate) struct SimulatedLog {
    link: Link,
    /// The snapshot that it last read was damaged on its way, and has not been refused.
    has_read_damage: Mutex<bool>,
    /// It has read that snapshot to its end.
    has_read_all: bool,
    peers: Vec<Process>,
}

pub(crate) struct SimulatedDraft {
    link: Link,
    risks: &'static [(Fault, u32)],
    sent: Sent,
    peers: Vec<Process>,
}

impl SimulatedLog {
    pub fn new(storage: Arc<Mutex<Storage>>, process: Process) -> Self {
        Self {
            link: Link { storage, process },
            has_read_damage: Mutex::new(false),
            has_read_all: false,
            peers: Vec::new(),
        }
    }

    /// Flips a bit, or loses the end of the chunk, or the end of the snapshot.
    fn damage(&mut self, mut chunk: Vec<u8>) -> Option<Vec<u8>> {
        if self.link.storage.lock().faults.draw(&[(Fault::DamagedSnapshot, 8)]).is_some() {
            *self.has_read_damage.lock() = true;
            let place = fastrand::usize(..chunk.len());
            match fastrand::u8(..3) {
                0 => chunk[place] ^= 1 << fastrand::u8(..8),
                1 => chunk.truncate(place),
                _ => return None,
            }
        }
        Some(chunk)
    }
}

impl Log for SimulatedLog {
    type Draft = SimulatedDraft;

    fn kind(&self) -> Kind {
        self.link.storage.lock().kind
    }

    async fn contents(&mut self) -> Result<Contents, LogError> {
        *self.has_read_damage.lock() = false;
        let read = |storage: &mut Storage| Ok((storage.contents(), storage.stored.epoch));
        let (contents, epoch) = self.link.call(&[], read).await?;
        self.link.storage.lock().epochs.insert(self.link.process, epoch);
        Ok(contents)
    }

    async fn read_snapshot(
        &mut self,
        snapshot: Snapshot,
        chunk: u64,
    ) -> Result<Option<Vec<u8>>, LogError> {
        let chunk = self.link.call(&[], move |storage| storage.read(snapshot.id, chunk)).await?;
        let chunk = chunk.and_then(|chunk| self.damage(chunk));
        self.has_read_all = chunk.is_none();
        Ok(chunk)
    }

    async fn exchange(&mut self, request: Request<'_>) -> Result<Page, LogError> {
        assert!(
            !(*self.has_read_damage.lock() && self.has_read_all),
            "a damaged snapshot was loaded"
        );
        let (Request { after, time, wall, append, .. }, by) = (request, self.link.process);
        let append =
            append.map(|own| (own.token, Arc::from(own.commands), own.is_urgent, own.is_barrier));
        if let Some((token, commands, ..)) = append.clone() {
            self.link.storage.lock().witness(Event::Proposed { by, token, commands });
        }
        let risks = if append.is_some() { IN_APPEND } else { &[] };
        let request = Exchange { by, after, time, wall, append, peers: self.peers.clone() };
        let (page, peers) = self.link.call(risks, |storage| storage.exchange(request)).await?;
        peers.into_iter().for_each(|peers| self.peers = peers);
        Ok(page)
    }

    async fn probe(&mut self, _: usize) -> Result<Option<Rejection>, LogError> {
        self.link.call(&[], |storage| Ok(storage.probe())).await
    }

    async fn draft(&mut self, purpose: Purpose) -> Result<Option<SimulatedDraft>, LogError> {
        let (link, id) = (self.link.clone(), fastrand::u64(1 << 32..));
        let process = link.process;
        let is_free = link.call(&[], move |storage| storage.begin(process, purpose, id)).await?;
        let risks = if purpose == Purpose::Checkpoint { IN_CHECKPOINT } else { IN_REPLACEMENT };
        Ok(is_free.then_some(SimulatedDraft {
            link,
            risks,
            sent: Sent { id, chunks: 0, bytes: 0 },
            peers: self.peers.clone(),
        }))
    }

    async fn trim(&mut self, through: u64) -> Result<(), LogError> {
        self.link.call(&[], move |storage| storage.trim(through)).await
    }

    async fn sync(&mut self) -> Result<(), LogError> {
        let sync = |storage: &mut Storage| {
            storage.stored.loss.map_or(Ok(()), |_| Err(LogError::Rejected(REFUSAL.into())))?;
            storage.sync();
            Ok(())
        };
        self.link.call(&[], sync).await
    }

    async fn close(&mut self) -> Result<(), LogError> {
        let process = self.link.process;
        self.link.call(&[], move |storage| Ok(storage.stored.roll.leave(process))).await.map(drop)
    }

    fn error(&self, cause: String) -> StorageError {
        // A flipped bit in a snapshot's version looks like a later release.
        if std::mem::take(&mut *self.has_read_damage.lock()) {
            return StorageError::damaged("simulated", cause);
        }
        StorageError::io("simulated", cause)
    }

    fn damaged(&self, _: Snapshot, how: String) -> StorageError {
        let is_damaged = std::mem::take(&mut *self.has_read_damage.lock());
        assert!(is_damaged, "a snapshot was stored that cannot be loaded: {how}");
        StorageError::damaged("simulated", how)
    }
}

impl Draft for SimulatedDraft {
    async fn add(&mut self, chunk: Vec<u8>) -> Result<(), LogError> {
        chunk.hash(&mut self.link.storage.lock().trace);
        let sent = self.sent;
        self.sent =
            Sent { chunks: sent.chunks + 1, bytes: sent.bytes + chunk.len() as u64, ..sent };
        self.link.call(self.risks, move |storage| storage.add(sent, chunk)).await
    }

    async fn publish(self, position: Position, time: Millis) -> Result<Snapshot, LogError> {
        let Self { link, risks, sent, peers } = self;
        let publish = move |storage: &mut Storage| storage.publish(sent, position, time, &peers);
        let published = link.call(risks, publish).await?;
        if published.position != position {
            link.storage.lock().epochs.insert(link.process, sent.id);
        }
        Ok(published)
    }

    async fn abandon(self) -> Result<(), LogError> {
        let Self { link, sent, .. } = self;
        let is_own = move |writer: &mut Writer| writer.draft == sent.id;
        link.call(&[], move |storage| Ok(storage.stored.writer.take_if(is_own))).await.map(drop)
    }
}
