//! The log: it gives commands their order and their time, and keeps them together with snapshots.
//!
//! A storage is a snapshot and the numbered entries after it. Every kind of storage is one implementation of [`Log`].

pub(crate) mod directory;
pub(crate) mod memory;
pub(crate) mod postgres;
#[cfg(test)]
pub(crate) mod simulated;
pub(crate) mod valkey;

use crate::StorageError;
use crate::clock::Timekeeper;
use std::time::Duration;
use tokio::time::Instant;
use window::Millis;

pub(crate) trait Log: Send + 'static {
    type Draft: Draft;

    /// How long a round may take, with all its tries.
    const ROUND_TIMEOUT: Duration = Duration::from_millis(1_500);

    fn kind(&self) -> Kind;

    /// What the storage holds. It is called before anything else, and again for every rebuild.
    fn contents(&mut self) -> impl Future<Output = Result<Contents, LogError>> + Send;

    /// The snapshot's bytes, in chunks that are numbered from zero. `None` after the last.
    fn read_snapshot(
        &mut self,
        snapshot: Snapshot,
        chunk: u64,
    ) -> impl Future<Output = Result<Option<Vec<u8>>, LogError>> + Send;

    /// Reads on from a position and, if that reaches the end, appends. The page includes the appended entry.
    fn exchange(
        &mut self,
        request: Request<'_>,
    ) -> impl Future<Output = Result<Page, LogError>> + Send;

    /// Whether an append of about `bytes` would be taken. It appends nothing. In a log that is never
    /// [failing](Rejection::Failing), the next append is its own probe.
    fn probe(
        &mut self,
        _bytes: usize,
    ) -> impl Future<Output = Result<Option<Rejection>, LogError>> + Send {
        std::future::ready(Ok(None))
    }

    /// Starts storing a snapshot. `None` while another replica is storing one.
    fn draft(
        &mut self,
        purpose: Purpose,
    ) -> impl Future<Output = Result<Option<Self::Draft>, LogError>> + Send;

    /// Deletes the entries up to the one with this number, and any snapshot before it. The number is a snapshot's.
    fn trim(&mut self, through: u64) -> impl Future<Output = Result<(), LogError>> + Send;

    /// Makes all that was appended durable. Only a log with a [`Ledger`](crate::ledger::Ledger) is asked to.
    fn sync(&mut self) -> impl Future<Output = Result<(), LogError>> + Send {
        std::future::ready(Ok(()))
    }

    /// Makes all that was appended durable, and tells a shared log not to expect this replica any more.
    fn close(&mut self) -> impl Future<Output = Result<(), LogError>> + Send {
        std::future::ready(Ok(()))
    }

    /// Words an error about the storage as a whole.
    fn error(&self, cause: String) -> StorageError;

    /// Words an error about a snapshot that cannot be loaded.
    fn damaged(&self, snapshot: Snapshot, how: String) -> StorageError;
}

/// A snapshot that is being stored. It counts for nothing until it is published.
pub(crate) trait Draft: Sized + Send + 'static {
    fn add(&mut self, chunk: Vec<u8>) -> impl Future<Output = Result<(), LogError>> + Send;

    /// Makes it the newest snapshot, in one atomic step. It holds the state after the entry at `position`, at `time`.
    /// Of the earlier snapshots only the oldest stays.
    fn publish(
        self,
        position: Position,
        time: Millis,
    ) -> impl Future<Output = Result<Snapshot, LogError>> + Send;

    /// Keeps other replicas waiting for some seconds more, as adding a chunk does.
    fn renew(&mut self) -> impl Future<Output = Result<(), LogError>> + Send {
        std::future::ready(Ok(()))
    }

    /// Lets other replicas go on at once. A draft that is dropped holds them up for some seconds.
    fn abandon(self) -> impl Future<Output = Result<(), LogError>> + Send {
        std::future::ready(Ok(()))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// It keeps nothing, so a write is applied where it arrives.
    Volatile,
    /// This process alone uses it, so reads need not ask it.
    Private,
    /// Other replicas append to it too.
    Shared,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The snapshot follows from the log, and lets that be trimmed.
    Checkpoint,
    /// The snapshot takes the place of all that is stored. Other replicas cannot append meanwhile. It is published
    /// only if `position` is still the end of the log, and then gets the next number.
    Replacement,
    /// A replacement for a shared log that has lost data, wherever that ends. No other replica serves meanwhile, nor
    /// in the roll call after it.
    Recovery,
}

pub(crate) enum Contents {
    Nothing,
    /// A shared log has lost its list of snapshots, and kept other parts.
    Remnants,
    /// The log is whole from the oldest on, unless that is being trimmed just now.
    Snapshots {
        oldest: Snapshot,
        newest: Snapshot,
    },
}

/// An entry's place. The default is the end of a log that has never held anything.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Position {
    pub number: u64,
    /// Unique. It tells apart two entries of the same number, as after a failover that lost the first.
    pub token: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Snapshot {
    /// What the storage knows it by.
    pub id: u64,
    pub position: Position,
    pub bytes: u64,
}

/// When an entry was appended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Stamp {
    /// By the service's time, which never runs backwards along the log.
    pub time: Millis,
    /// By the wall clock, which differs from that after a step.
    pub wall: Millis,
}

pub(crate) struct Entry {
    pub position: Position,
    pub stamp: Stamp,
    /// It may be left empty in the entry that the request appended.
    pub commands: Vec<u8>,
}

pub(crate) struct Request<'a> {
    pub after: Position,
    /// The time to move the log on to, and to give the appended entry. `None` changes nothing.
    pub time: Option<Millis>,
    /// `None` has the log read a clock of its own.
    pub wall: Option<Millis>,
    pub append: Option<Append<'a>>,
    /// When a shared log gives up waiting for its reply.
    pub deadline: Instant,
}

/// Trying again from the same position with the same token appends once.
#[derive(Clone, Copy)]
pub(crate) struct Append<'a> {
    pub token: u64,
    pub commands: &'a [u8],
    /// A full storage takes it all the same, if it can.
    pub is_urgent: bool,
    /// It outdates what other replicas have read of a shared ledger. An append from a position before it is not made:
    /// the page ends there.
    pub is_barrier: bool,
}

#[derive(Default)]
pub(crate) struct Page {
    pub entries: Vec<Entry>,
    /// False if more entries follow. Nothing was appended then.
    pub is_last: bool,
    /// Why the append must not be acknowledged. Its entry may be in the page all the same.
    pub rejection: Option<Rejection>,
    /// No entry after the last page is earlier than this time.
    pub stamp: Stamp,
    pub newest: Snapshot,
    /// Something after the newest snapshot has been lost, so only a new one makes the storage whole again.
    pub needs_snapshot: bool,
    /// A shared log has all entries so far on its own replicas, so only a fault beyond a failover can lose them.
    pub is_confirmed: bool,
    /// A shared log may lack what some replica holds, and waits to hear from them all. Nothing is appended
    /// meanwhile, and nothing may be answered.
    pub is_in_roll_call: bool,
}

/// Why a log that can be read takes no write.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Rejection {
    /// The next append may be taken.
    Full(String),
    /// None is worth trying until a probe succeeds.
    Failing(String),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum LogError {
    /// The outcome is unknown, and trying again may help.
    #[error("{0}")]
    Unreachable(String),
    /// The storage did not take a snapshot or a trim, as when it is full.
    #[error("{0}")]
    Rejected(String),
    /// The position or the snapshot is not in the log.
    #[error("the log was trimmed past this replica, replaced, or lost data")]
    Diverged,
    /// The settings are wrong. That ends a start, while a replica that has served waits for it to be put right.
    #[error(transparent)]
    Misconfigured(StorageError),
    /// Waiting cannot cure it.
    #[error(transparent)]
    Fatal(#[from] StorageError),
}

impl Purpose {
    /// As shared logs store it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Checkpoint => "checkpoint",
            Self::Replacement => "replacement",
            Self::Recovery => "recovery",
        }
    }
}

impl Stamp {
    /// How far the wall clock was ahead of the time. Zero if there was no step.
    pub fn clock_step(self) -> Millis {
        Timekeeper::as_step(self.wall.saturating_sub(self.time))
    }
}

impl Request<'_> {
    /// The stamp that a log without a clock gives, if its last entry was at `latest`.
    pub fn stamp_after(&self, latest: Millis) -> Stamp {
        let time = self.time.map_or(latest, |time| time.max(latest));
        Stamp { time, wall: self.wall.unwrap_or(time) }
    }
}
