//! What the simulated log keeps. A shared one follows `valkey/exchange.lua` and `postgres/log.sql`, and a private one the directory.

use super::roll_call::Roll;
use super::{Fault, Faults, SimulatedClock};
use crate::Clock;
use crate::log::{Entry, Kind, LogError, Page, Position, Purpose, Rejection, Snapshot, Stamp};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::DefaultHasher;
use std::sync::Arc;
use window::Millis;

/// Few, so that catching up takes several pages.
const PAGE_ENTRIES: usize = 12;

/// The cause that it gives whenever it takes no writes.
pub(crate) const REFUSAL: &str = "the simulated storage takes no writes";

/// One run of the service, from its start to its end.
pub(crate) type Process = usize;

/// What the storage has witnessed.
pub(crate) enum Event {
    /// A process has sent these commands, which may or may not arrive.
    Proposed {
        by: Process,
        token: u64,
        commands: Arc<[u8]>,
    },
    Appended {
        token: u64,
        stamp: Stamp,
    },
    Replaced {
        by: Process,
        time: Millis,
    },
    /// No failover or power cut takes back what came before.
    Synced,
    /// All since the last sync is gone.
    LostTail,
}

pub(crate) struct Storage {
    pub kind: Kind,
    /// It syncs before it vouches for an entry, as with `--fsync` or `--redis-wait-replicas`.
    pub is_durable: bool,
    pub clock: SimulatedClock,
    pub faults: Faults,
    /// A fault that lasts until it is taken away.
    pub condition: Option<Fault>,
    pub dead: BTreeSet<Process>,
    /// Its calls stand still.
    pub paused: Option<Process>,
    /// Each with its time by [`SimulatedClock::steady`].
    pub events: Vec<(Millis, Event)>,
    /// A hash of every call and its time.
    pub trace: DefaultHasher,
    pub published: u64,
    /// What has happened, for whoever looks into a failure.
    pub notes: Vec<String>,
    /// The epoch that each process has last been told of.
    pub(super) epochs: BTreeMap<Process, u64>,
    pub(super) stored: Stored,
    synced: Stored,
    /// No replica has served since a restart or a failover.
    is_new_server: bool,
}

#[derive(Clone, Default)]
pub(super) struct Stored {
    pub end: Position,
    pub time: Millis,
    pub entries: VecDeque<Logged>,
    /// The oldest and the newest.
    pub snapshots: Option<(Snapshot, Snapshot)>,
    pub chunks: BTreeMap<(u64, u64), Arc<[u8]>>,
    pub writer: Option<Writer>,
    pub roll: Roll,
    /// The id of the last snapshot that replaced the log.
    pub epoch: u64,
    /// The last entry that a failed sync may have lost.
    pub loss: Option<u64>,
}

#[derive(Clone)]
pub(super) struct Logged {
    after: Position,
    position: Position,
    pub stamp: Stamp,
    commands: Arc<[u8]>,
    is_barrier: bool,
}

/// Who is storing a snapshot.
#[derive(Clone, Copy)]
pub(super) struct Writer {
    pub process: Process,
    pub purpose: Purpose,
    pub draft: u64,
    pub seen: Millis,
}

/// A [`Request`](crate::log::Request) that can arrive after its sender has gone on.
pub(super) struct Exchange {
    pub by: Process,
    pub after: Position,
    pub time: Option<Millis>,
    pub wall: Option<Millis>,
    /// The token, the commands, and whether they are urgent and a barrier.
    pub append: Option<(u64, Arc<[u8]>, bool, bool)>,
    pub peers: Vec<Process>,
}

impl Storage {
    pub fn new(kind: Kind, clock: SimulatedClock) -> Self {
        Self {
            kind,
            is_durable: false,
            clock,
            faults: Faults::default(),
            condition: None,
            dead: BTreeSet::new(),
            paused: None,
            events: Vec::new(),
            trace: DefaultHasher::new(),
            published: 0,
            notes: Vec::new(),
            epochs: BTreeMap::new(),
            stored: Stored::default(),
            synced: Stored::default(),
            is_new_server: false,
        }
    }

    pub fn note(&mut self, what: &str) {
        self.notes.push(format!("{} {what}", self.clock.steady()));
    }

    pub fn sync(&mut self) {
        self.synced = self.stored.clone();
        self.witness(Event::Synced);
    }

    pub fn lose_tail(&mut self) {
        (self.stored, self.is_new_server) = (self.synced.clone(), true);
        self.witness(Event::LostTail);
    }

    pub fn flush(&mut self) {
        self.stored = Stored::default();
    }

    pub fn evict(&mut self) {
        let stored = &mut self.stored;
        match fastrand::u8(..3) {
            0 => stored.entries.clear(),
            1 => stored.chunks.clear(),
            _ => (stored.snapshots, stored.writer, stored.roll) = Default::default(),
        }
    }

    /// `None` if the log has been replaced since the process last heard of it.
    pub fn epoch_of(&self, process: Process) -> Option<u64> {
        self.epochs.get(&process).copied().filter(|own| *own == self.stored.epoch)
    }

    pub fn fail_sync(&mut self) {
        self.stored.loss = Some(self.stored.end.number);
    }

    /// How many entries it holds, and the bytes of its published snapshots.
    pub fn size(&self) -> (usize, usize) {
        let listed = self.stored.chunks.iter().filter(|((id, _), _)| self.stored.is_listed(*id));
        (self.stored.entries.len(), listed.map(|(_, chunk)| chunk.len()).sum())
    }

    pub(super) fn witness(&mut self, event: Event) {
        self.events.push((self.clock.steady(), event));
    }

    /// Also gives the replicas that run, if the roll was called.
    pub(super) fn exchange(
        &mut self,
        request: Exchange,
    ) -> Result<(Page, Option<Vec<Process>>), LogError> {
        let (_, newest) = self.stored.snapshots.ok_or(LogError::Diverged)?;
        let (mut at, mut entries) = (self.as_stored(request.after), Vec::new());
        let (mut is_barred, mut unmet) = (false, request.append.as_ref().map(|own| own.0));
        while at != self.stored.end && entries.len() < PAGE_ENTRIES && !is_barred {
            let Logged { position, stamp, commands, is_barrier, .. } =
                self.stored.entry_after(at).ok_or(LogError::Diverged)?;
            entries.push(Entry { position: *position, stamp: *stamp, commands: commands.to_vec() });
            unmet.take_if(|token| *token == position.token);
            (at, is_barred) = (*position, *is_barrier && unmet.is_some());
        }
        let is_last = at == self.stored.end && !is_barred;
        let is_called = self.kind == Kind::Shared && is_last && request.time.is_some();
        let peers = is_called.then(|| self.answer_roll_call(request.by, &request.peers)).flatten();
        let is_in_roll_call = is_called && peers.is_none();
        let asked = request.time.filter(|_| is_last && self.condition != Some(Fault::ReadOnly));
        let stamp = if self.kind == Kind::Shared {
            self.stored.time = self.stored.time.max(asked.unwrap_or(0));
            Stamp { time: self.stored.time, wall: request.wall.unwrap_or(self.clock.now()) }
        } else {
            let time = request.time.unwrap_or(0);
            Stamp { time, wall: request.wall.unwrap_or(time) }
        };
        let mut rejection = None;
        if let Some((token, commands, is_urgent, is_barrier)) = request.append {
            if is_last
                && !is_in_roll_call
                && entries.iter().all(|entry| entry.position.token != token)
            {
                rejection = self.rejection(request.by, is_urgent);
                if rejection.is_none() {
                    entries.push(self.append(token, stamp, commands, is_barrier));
                }
            }
            if self.condition == Some(Fault::Unreplicated) {
                rejection = rejection.or(Some(Rejection::Failing(REFUSAL.into())));
            } else if self.is_durable {
                self.sync();
            }
        }
        let needs_snapshot = self.stored.loss.is_some() || !self.stored.is_whole(newest);
        let is_safe = !self.is_durable || self.synced.end == self.stored.end;
        let is_confirmed = self.kind == Kind::Shared && is_last && is_safe;
        let page = Page {
            entries,
            is_last,
            rejection,
            stamp,
            newest,
            needs_snapshot,
            is_confirmed,
            is_in_roll_call,
        };
        Ok((page, peers))
    }

    fn answer_roll_call(&mut self, by: Process, peers: &[Process]) -> Option<Vec<Process>> {
        let wall = self.clock.now();
        if std::mem::take(&mut self.is_new_server) {
            self.stored.roll.begin_call(peers, wall);
        }
        let is_recovering =
            self.other_writer(by).is_some_and(|other| other.purpose == Purpose::Recovery);
        if is_recovering { None } else { self.stored.roll.answer(by, peers, wall) }
    }

    fn append(&mut self, token: u64, stamp: Stamp, commands: Arc<[u8]>, is_barrier: bool) -> Entry {
        self.stored.writer.take_if(|writer| writer.purpose == Purpose::Recovery);
        let after = self.stored.end;
        let position = Position { number: after.number + 1, token };
        self.stored.end = self.as_stored(position);
        self.stored.entries.push_back(Logged {
            after,
            position: self.stored.end,
            stamp,
            commands,
            is_barrier,
        });
        self.note(&format!("entry {} at {}", position.number, stamp.time));
        self.witness(Event::Appended { token, stamp });
        Entry { position, stamp, commands: Vec::new() }
    }

    /// A directory keeps no tokens.
    pub(super) fn as_stored(&self, position: Position) -> Position {
        if self.kind == Kind::Shared { position } else { Position { token: 0, ..position } }
    }

    fn rejection(&self, by: Process, is_urgent: bool) -> Option<Rejection> {
        if self.other_writer(by).is_some_and(|writer| writer.purpose == Purpose::Replacement) {
            return Some(Rejection::Full("another replica is rewriting the storage".into()));
        }
        let is_taken = self.condition == Some(Fault::Unreplicated);
        self.probe().filter(|why| !(is_taken || is_urgent && matches!(why, Rejection::Full(_))))
    }

    pub(super) fn probe(&self) -> Option<Rejection> {
        match self.condition {
            Some(Fault::Full) if self.kind == Kind::Shared => Some(Rejection::Full(REFUSAL.into())),
            None if self.stored.loss.is_none() => None,
            _ => Some(Rejection::Failing(REFUSAL.into())),
        }
    }

    pub(super) fn other_writer(&self, process: Process) -> Option<Writer> {
        self.stored.writer.filter(|writer| {
            let is_recent = (self.clock.now() - writer.seen).abs() < 10_000;
            self.kind == Kind::Shared && writer.process != process && is_recent
        })
    }
}

impl Stored {
    pub fn entry_after(&self, position: Position) -> Option<&Logged> {
        let index = position.number.checked_sub(self.entries.front()?.after.number)?;
        self.entries.get(index as usize).filter(|entry| entry.after == position)
    }

    fn is_whole(&self, newest: Snapshot) -> bool {
        self.entries.len() as u64 >= self.end.number - newest.position.number
            && self.chunks.contains_key(&(newest.id, 0))
    }

    pub fn drop_through(&mut self, number: u64) {
        self.entries.retain(|entry| entry.position.number > number);
    }

    pub fn is_listed(&self, id: u64) -> bool {
        self.snapshots.is_some_and(|(oldest, newest)| id == oldest.id || id == newest.id)
    }
}
