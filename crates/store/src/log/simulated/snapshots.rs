//! The simulated log's snapshots. A shared one follows `valkey/snapshots.lua`, and a private one the directory.

use super::storage::Writer;
use super::{Event, Fault, Process, REFUSAL, Storage};
use crate::Clock;
use crate::log::{Contents, Kind, LogError, Position, Purpose, Snapshot};
use window::Millis;

/// What a draft has sent so far.
#[derive(Clone, Copy)]
pub(super) struct Sent {
    pub id: u64,
    pub chunks: u64,
    pub bytes: u64,
}

impl Storage {
    pub(super) fn contents(&self) -> Contents {
        let listed = |(oldest, newest)| Contents::Snapshots { oldest, newest };
        let has_chunks = !self.stored.chunks.is_empty() && self.stored.writer.is_none();
        let has_remnants =
            self.kind == Kind::Shared && (has_chunks || !self.stored.entries.is_empty());
        let unlisted = if has_remnants { Contents::Remnants } else { Contents::Nothing };
        self.stored.snapshots.map_or(unlisted, listed)
    }

    pub(super) fn read(&self, id: u64, index: u64) -> Result<Option<Vec<u8>>, LogError> {
        let chunk = self.stored.chunks.get(&(id, index)).map(|chunk| chunk.to_vec());
        let is_there = self.stored.is_listed(id) && self.stored.chunks.contains_key(&(id, 0));
        is_there.then_some(chunk).ok_or(LogError::Diverged)
    }

    /// Returns false while another process is storing a snapshot.
    pub(super) fn begin(
        &mut self,
        process: Process,
        purpose: Purpose,
        draft: u64,
    ) -> Result<bool, LogError> {
        let goes_first =
            |other: Writer| purpose != Purpose::Checkpoint && other.purpose == Purpose::Checkpoint;
        if !self.other_writer(process).is_none_or(goes_first) {
            return Ok(false);
        }
        self.ensure_writable()?;
        self.stored.writer = Some(Writer { process, purpose, draft, seen: self.clock.now() });
        self.delete_unlisted_chunks();
        Ok(true)
    }

    pub(super) fn add(&mut self, sent: Sent, chunk: Vec<u8>) -> Result<(), LogError> {
        let writer = self.writer_of(sent)?;
        if self.kind == Kind::Private && self.condition == Some(Fault::Full) {
            return Err(LogError::Rejected(REFUSAL.into()));
        }
        self.stored.chunks.insert((sent.id, sent.chunks), chunk.into());
        self.stored.writer = Some(Writer { seen: self.clock.now(), ..writer });
        if self.kind == Kind::Shared && self.is_durable && writer.purpose == Purpose::Checkpoint {
            if self.condition == Some(Fault::Unreplicated) {
                return Err(LogError::Rejected(REFUSAL.into()));
            }
            self.sync();
        }
        Ok(())
    }

    pub(super) fn publish(
        &mut self,
        sent: Sent,
        after: Position,
        time: Millis,
        peers: &[Process],
    ) -> Result<Snapshot, LogError> {
        let (Writer { process, purpose, .. }, after) =
            (self.writer_of(sent)?, self.as_stored(after));
        self.stored.writer = None;
        let is_whole =
            (0..sent.chunks).all(|index| self.stored.chunks.contains_key(&(sent.id, index)));
        if !(is_whole && self.follows_from_log(purpose, after, time)) {
            assert_eq!(self.kind, Kind::Shared, "a directory would publish this unsound snapshot");
            self.delete_unlisted_chunks();
            return Err(LogError::Diverged);
        }
        let mut snapshot = Snapshot { id: sent.id, position: after, bytes: sent.bytes };
        if purpose != Purpose::Checkpoint {
            snapshot.position =
                self.as_stored(Position { number: after.number + 1, token: sent.id });
        }
        if self.kind == Kind::Private {
            snapshot.id = self.name_by_number(sent, snapshot.position.number);
        }
        let stored = &mut self.stored;
        stored.loss.take_if(|last| *last <= snapshot.position.number);
        match stored.snapshots {
            Some((oldest, _)) if purpose == Purpose::Checkpoint => {
                (stored.snapshots, stored.time) = (Some((oldest, snapshot)), stored.time.max(time));
            }
            _ => {
                if purpose == Purpose::Recovery || stored.snapshots.is_none() {
                    stored.roll.begin_call(peers, self.clock.now());
                }
                stored.snapshots = Some((snapshot, snapshot));
                (stored.end, stored.time, stored.epoch) = (snapshot.position, time, sent.id);
                stored.entries.clear();
                self.witness(Event::Replaced { by: process, time });
            }
        }
        self.note(&format!(
            "process {process} stores a {purpose:?} after {} at {time}",
            after.number
        ));
        self.published += 1;
        self.finish_change();
        Ok(snapshot)
    }

    pub(super) fn trim(&mut self, through: u64) -> Result<(), LogError> {
        self.ensure_writable()?;
        let (oldest, newest) = self.stored.snapshots.ok_or(LogError::Diverged)?;
        let through = through.min(newest.position.number);
        self.note(&format!("trimmed through {through}"));
        self.stored.drop_through(through);
        if oldest.position.number < through || through == newest.position.number {
            self.stored.snapshots = Some((newest, newest));
        }
        self.finish_change();
        Ok(())
    }

    fn follows_from_log(&self, purpose: Purpose, after: Position, time: Millis) -> bool {
        let Some((_, newest)) = self.stored.snapshots else {
            return purpose != Purpose::Checkpoint;
        };
        let is_in_order =
            self.stored.entry_after(after).is_some_and(|next| next.stamp.time >= time);
        (after == self.stored.end || purpose == Purpose::Recovery)
            || (purpose == Purpose::Checkpoint
                && is_in_order
                && after.number >= newest.position.number)
    }

    /// A directory names a snapshot by its position, so a second one there takes the place of the first.
    fn name_by_number(&mut self, sent: Sent, number: u64) -> u64 {
        let chunks = &mut self.stored.chunks;
        chunks.retain(|(id, _), _| *id != number);
        for index in 0..sent.chunks {
            let chunk = chunks.remove(&(sent.id, index)).unwrap();
            chunks.insert((number, index), chunk);
        }
        number
    }

    fn writer_of(&self, sent: Sent) -> Result<Writer, LogError> {
        let writer = self.stored.writer.filter(|writer| writer.draft == sent.id);
        self.ensure_writable().and(writer.ok_or(LogError::Diverged))
    }

    fn ensure_writable(&self) -> Result<(), LogError> {
        match self.condition {
            Some(Fault::ReadOnly) => Err(LogError::Rejected(REFUSAL.into())),
            _ => Ok(()),
        }
    }

    fn finish_change(&mut self) {
        self.delete_unlisted_chunks();
        if self.kind == Kind::Private {
            self.sync();
        }
    }

    fn delete_unlisted_chunks(&mut self) {
        let mut chunks = std::mem::take(&mut self.stored.chunks);
        let draft = self.stored.writer.map(|writer| writer.draft);
        chunks.retain(|(id, _), _| self.stored.is_listed(*id) || Some(*id) == draft);
        self.stored.chunks = chunks;
    }
}
