//! Writes a replica's state back to a shared storage that has lost some of it.
//!
//! A replica that cannot go on from its position may only be behind. But the storage may also have been flushed,
//! evicted, or started from an older dump, and then the replica may hold the last copy of a block or a payment. So it
//! gives its state up only once the storage is known to include it. Otherwise it replaces the storage's content, with
//! all that was written there meanwhile. A roll call follows, in which a replica with a newer state does the same.

use super::replay::{Replay, page_after, read_snapshot, write_snapshot};
use super::{Pipeline, TICK};
use crate::log::{Contents, Draft, Log, LogError, Position, Purpose, Snapshot};
use crate::machine::{Machine, Merge};
use crate::version_vector::VersionVector;
use tokio::time::sleep;

const CONFLICT: &str = "the storage has lost writes that this replica answered, and has since taken others that it \
    can no longer list. No replica serves until you choose. To keep this replica's data, stop the other replicas and \
    delete this prefix's keys or this schema. To keep the storage's, stop this replica";

/// What can be read of a storage.
#[derive(Default)]
struct Survey {
    version: VersionVector,
    /// Set if its newest snapshot and all entries after that are there.
    oldest: Option<Snapshot>,
}

impl Survey {
    fn includes(&self, version: &VersionVector) -> bool {
        self.oldest.is_some() && self.version.includes(version)
    }
}

impl<L: Log> Pipeline<L> {
    /// Ends without a state if the storage has all of it, and else with the state written back and in use again.
    pub(super) async fn recover(&mut self) -> Result<(), LogError> {
        let taken = self.take_machine().await?;
        let mut machine = self.set_aside.take().unwrap_or(taken);
        match self.write_back_if_lost(&mut machine).await {
            Ok(None) => machine.discard(),
            Ok(Some(snapshot)) => {
                tracing::warn!("the storage had lost data: wrote this replica's state back");
                self.confirmed = machine.version.clone();
                self.put_machine(Replay::new(machine, snapshot.position), snapshot);
            }
            Err(error) => {
                self.set_aside = Some(machine);
                return Err(error);
            }
        }
        Ok(())
    }

    async fn write_back_if_lost(
        &mut self,
        machine: &mut Machine,
    ) -> Result<Option<Snapshot>, LogError> {
        if self.confirmed.is_empty() {
            return Ok(None);
        }
        let survey = self.survey().await?;
        if survey.includes(&self.confirmed) {
            return Ok(None);
        }
        // Another replica must step in if this one gave its state up for a reload that then failed, or if even the
        // remains of the storage are ahead of it.
        let is_behind =
            survey.version.includes(&self.confirmed) && !machine.version.includes(&survey.version);
        if is_behind || !machine.version.includes(&self.confirmed) {
            return Err(LogError::Diverged);
        }
        let busy = || LogError::Unreachable("another replica is rewriting the storage".into());
        let draft = self.log.draft(Purpose::Recovery).await?.ok_or_else(busy)?;
        // Only from here on does the storage stand still.
        let survey = self.survey().await?;
        if survey.includes(&self.confirmed) {
            return draft.abandon().await.map(|()| None);
        }
        if let Some(oldest) = survey.oldest.filter(|_| !machine.version.includes(&survey.version))
            && !self.merge(oldest, machine).await?
        {
            if self.has_expired(machine) {
                self.confirmed = VersionVector::default();
                return draft.abandon().await.map(|()| None);
            }
            // The draft stays open, which keeps the other replicas from serving.
            self.log_once(CONFLICT.into());
            sleep(4 * TICK).await;
            return Err(LogError::Rejected(CONFLICT.into()));
        }
        write_snapshot(draft, machine, None, Position::default()).await.map(Some)
    }

    async fn survey(&mut self) -> Result<Survey, LogError> {
        let Contents::Snapshots { oldest, newest } = self.log.contents().await? else {
            return Ok(Survey::default());
        };
        let read = read_snapshot(&mut self.log, newest, |reader| reader.version().is_some()).await;
        let mut version = match read.map(|reader| reader.version().cloned()) {
            Ok(Some(version)) => version,
            // It is damaged, missing, or a dump from before the migration that this replica has passed.
            Ok(None) | Err(LogError::Diverged | LogError::Fatal(_)) => return Ok(Survey::default()),
            Err(error) => return Err(error),
        };
        let mut position = newest.position;
        loop {
            let page = match page_after(&mut self.log, position).await {
                Err(LogError::Diverged) => return Ok(Survey { version, oldest: None }),
                page => page?,
            };
            for entry in &page.entries {
                position = entry.position;
                version.note(position.token, entry.stamp.time);
            }
            if page.is_last {
                return Ok(Survey { version, oldest: Some(oldest) });
            }
        }
    }

    /// Adds to `machine` what only the storage has. Returns false if some of that is no longer in the log.
    async fn merge(&mut self, oldest: Snapshot, machine: &mut Machine) -> Result<bool, LogError> {
        let mut stored = Replay::load(&mut self.log, oldest, None).await?;
        // Writes that left nothing, such as refused decisions, need no merging.
        if stored.machine.is_empty_at(stored.machine.book.now()) {
            machine.version.absorb(&stored.machine.version);
        }
        if !machine.version.includes(&stored.machine.version) {
            stored.catch_up(&mut self.log).await?;
            let has_expired = self.has_expired(&mut stored.machine);
            if has_expired {
                machine.version.absorb(&stored.machine.version);
            }
            stored.machine.discard();
            return Ok(has_expired);
        }
        if self.shared.ledger.is_some() && !self.shares_archive(oldest, machine).await? {
            stored.machine.discard();
            return Ok(false);
        }
        let own = machine.version.clone();
        let mut merge = Merge::new(machine);
        let caught_up = stored.catch_up_by(&mut self.log, |entry, other, command| {
            if own.has(entry.position.token, entry.stamp.time) {
                return other.apply(entry.stamp, command).map(drop);
            }
            merge.add(other, entry, command)
        });
        caught_up.await?;
        machine.book.succeed(&stored.machine.book);
        stored.machine.discard();
        Ok(true)
    }

    /// Whether all that has left the machine's memory had done so before the branches parted. Otherwise the ledger may
    /// have the other branch's payments under the same numbers.
    async fn shares_archive(
        &mut self,
        oldest: Snapshot,
        machine: &Machine,
    ) -> Result<bool, LogError> {
        let mut stored = Replay::load(&mut self.log, oldest, None).await?;
        let common = stored.catch_up_by(&mut self.log, |entry, other, command| {
            let is_common = machine.version.has(entry.position.token, entry.stamp.time);
            if is_common { other.apply(entry.stamp, command).map(drop) } else { Ok(()) }
        });
        common.await?;
        let archived = stored.machine.book.archived_through();
        stored.machine.discard();
        Ok(!machine.book.has_archive() || machine.book.archived_through() <= archived)
    }

    /// Whether time has left nothing of this state, so that giving it up loses nothing.
    fn has_expired(&self, machine: &mut Machine) -> bool {
        let now = self.shared.lock().time.now();
        machine.is_empty_at(now)
    }
}
