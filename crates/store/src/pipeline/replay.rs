//! Builds a machine from a snapshot and the log after it, and stores a machine in place of both.

use super::tail::Tail;
use crate::command::Command;
use crate::format;
use crate::log::{
    Draft, Entry, Kind, Log, LogError, Page, Position, Purpose, Request, Snapshot, Stamp,
};
use crate::machine::{Effect, Machine};
use crate::snapshot::{Fault, Provisional, Reader, Writer};
use crate::{Settings, StorageError};
use std::time::Duration;
use tokio::task::yield_now;
use tokio::time::Instant;
use window::UnreadableSnapshot;

const PAGE_TIMEOUT: Duration = Duration::from_secs(5);

/// Nobody waits for the machine that is being stored, so these are larger than in a checkpoint.
const PART_BYTES: usize = 256 * 1024;
const STEP_ITEMS: usize = 16 * 1024;

/// A machine that no request sees yet.
pub(crate) struct Replay {
    pub machine: Machine,
    /// The last entry applied.
    pub position: Position,
    pub tail: Tail,
    /// That of the snapshot which it began with.
    pub format: u32,
}

impl Replay {
    pub fn new(machine: Machine, position: Position) -> Self {
        Self { machine, position, tail: Tail::default(), format: format::VERSION }
    }

    /// Loads a snapshot. With `set_aside`, any provisional part is put there and not applied.
    pub async fn load(
        log: &mut impl Log,
        snapshot: Snapshot,
        set_aside: Option<&mut Option<Provisional>>,
    ) -> Result<Self, LogError> {
        let mut reader = read_snapshot(log, snapshot, |_| false).await?;
        if let Some(place) = set_aside {
            *place = reader.take_provisional();
        }
        let format = reader.format();
        let machine = reader.finish().map_err(|fault| unloadable(log, snapshot, fault))?;
        Ok(Self { format, ..Self::new(machine, snapshot.position) })
    }

    /// Applies the log to its end, and gives the stamp there.
    pub async fn catch_up(&mut self, log: &mut impl Log) -> Result<Stamp, LogError> {
        self.catch_up_observing(log, |_, _, _| {}).await
    }

    /// Like [`Self::catch_up`], and tells of each command: its entry, the settings after it, and its change.
    pub async fn catch_up_observing(
        &mut self,
        log: &mut impl Log,
        mut observe: impl FnMut(&Entry, Settings, Option<Effect>),
    ) -> Result<Stamp, LogError> {
        self.catch_up_by(log, |entry, machine, command| {
            let (_, effect) = machine.apply(entry.stamp, command)?;
            observe(entry, machine.settings, effect);
            Ok(())
        })
        .await
    }

    /// Like [`Self::catch_up`], but `apply` gives each command to the machine.
    pub async fn catch_up_by(
        &mut self,
        log: &mut impl Log,
        mut apply: impl FnMut(&Entry, &mut Machine, Command) -> Result<(), UnreadableSnapshot>,
    ) -> Result<Stamp, LogError> {
        loop {
            let page = page_after(log, self.position).await?;
            for entry in &page.entries {
                for command in commands_of(log, entry)? {
                    apply(entry, &mut self.machine, command).map_err(|_| unreadable(log, entry))?;
                }
                self.position = entry.position;
                note_version(log, entry, &mut self.machine);
                self.tail.add_entry(entry.position.number, entry.commands.len());
            }
            if page.is_last {
                return Ok(Stamp {
                    time: page.stamp.time.max(self.machine.book.now()),
                    ..page.stamp
                });
            }
            while self.machine.book.sweep_step() {}
            yield_now().await;
        }
    }
}

/// Reads a snapshot until `is_enough`, or else to its end.
pub(super) async fn read_snapshot(
    log: &mut impl Log,
    snapshot: Snapshot,
    is_enough: fn(&Reader) -> bool,
) -> Result<Reader, LogError> {
    let (mut reader, mut chunks) = (Reader::default(), 0);
    while !is_enough(&reader)
        && let Some(chunk) = log.read_snapshot(snapshot, chunks).await?
    {
        reader.feed(&chunk).map_err(|fault| unloadable(log, snapshot, fault))?;
        chunks += 1;
        yield_now().await;
    }
    Ok(reader)
}

fn unloadable(log: &impl Log, snapshot: Snapshot, fault: Fault) -> StorageError {
    match fault {
        Fault::Newer => log.error("a later release wrote its snapshot: run a newer release".into()),
        _ => log.damaged(snapshot, fault.to_string()),
    }
}

/// Reads on, and changes nothing.
pub(super) async fn page_after(log: &mut impl Log, after: Position) -> Result<Page, LogError> {
    let deadline = Instant::now() + PAGE_TIMEOUT;
    log.exchange(Request { after, time: None, wall: None, append: None, deadline }).await
}

/// Only a shared log keeps its tokens.
pub(super) fn note_version(log: &impl Log, entry: &Entry, machine: &mut Machine) {
    if log.kind() == Kind::Shared {
        machine.version.note(entry.position.token, entry.stamp.time);
    }
}

pub(super) fn commands_of(log: &impl Log, entry: &Entry) -> Result<Vec<Command>, LogError> {
    format::decode(&entry.commands).ok_or_else(|| unreadable(log, entry))
}

pub(super) fn unreadable(log: &impl Log, entry: &Entry) -> LogError {
    let number = entry.position.number;
    log.error(format!(
        "entry {number} holds a command that this release does not know: run a newer release"
    ))
    .into()
}

/// Keeps other replicas from appending, until [`store_in`] has ended or some seconds have passed.
pub(super) async fn begin_replacement<L: Log>(log: &mut L) -> Result<L::Draft, LogError> {
    let busy = || {
        LogError::Unreachable("waiting for another replica to finish rewriting the storage".into())
    };
    log.draft(Purpose::Replacement).await?.ok_or_else(busy)
}

/// Stores `machine` in place of a log that ends at `position`.
pub(crate) async fn replace(
    log: &mut impl Log,
    machine: &mut Machine,
    position: Position,
) -> Result<Snapshot, LogError> {
    store_in(begin_replacement(log).await?, machine, None, position).await
}

/// Like [`write_snapshot`], and has every replica set its time anew.
pub(super) async fn store_in(
    draft: impl Draft,
    machine: &mut Machine,
    provisional: Option<Provisional>,
    position: Position,
) -> Result<Snapshot, LogError> {
    machine.era = fastrand::u64(..);
    write_snapshot(draft, machine, provisional, position).await
}

pub(super) async fn write_snapshot(
    mut draft: impl Draft,
    machine: &mut Machine,
    provisional: Option<Provisional>,
    position: Position,
) -> Result<Snapshot, LogError> {
    let time = provisional.as_ref().map_or(machine.book.now(), |provisional| provisional.time);
    let mut writer = Writer::begin(machine, PART_BYTES).ending_with(provisional);
    while let Some(chunk) = writer.step(machine, STEP_ITEMS) {
        if !chunk.is_empty() {
            draft.add(chunk).await?;
        }
    }
    draft.publish(position, time).await
}
