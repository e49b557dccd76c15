//! The log in a directory. `docs/operations.md` describes its files.

mod claim;
pub(crate) mod files;
pub(crate) mod head;
mod journal;
mod pacing;
mod recovery;
pub(crate) mod segment;
mod snapshots;
mod watermark;

pub(crate) use pacing::Pacing;
pub(crate) use recovery::Ending;

use super::{
    Contents, Entry, Kind, Log, LogError, Page, Position, Purpose, Rejection, Request, Snapshot,
};
use crate::StorageError;
use crate::blocking::{blocking, briefly_blocking};
pub(crate) use claim::Claim;
use journal::Journal;
use parking_lot::Mutex;
use snapshots::{DraftFile, Snapshots};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::Instant;

const SYNC_PERIOD: Duration = Duration::from_millis(250);

/// How long an append may hold up the thread that asks for it. The page cache takes one in a small part of this.
const APPEND_PATIENCE: Duration = Duration::from_micros(500);

pub(crate) struct DirectoryLog {
    directory: Arc<Directory>,
    /// Syncing and deleting, which appends do not wait for.
    syncing: JoinSet<()>,
    deleting: JoinSet<()>,
    next_sync: Instant,
}

/// What the log and its drafts share. Slow calls, such as a sync, are made outside the lock.
struct Directory {
    claim: Claim,
    fsync: bool,
    /// `None` until there is a snapshot.
    stored: Mutex<Option<Stored>>,
}

struct Stored {
    snapshots: Snapshots,
    journal: Journal,
}

impl DirectoryLog {
    /// Takes the directory for this process, and creates it if it is missing.
    pub fn claim(path: &Path, fsync: bool) -> Result<Self, StorageError> {
        let directory = Directory { claim: Claim::of(path)?, fsync, stored: Mutex::default() };
        Ok(Self {
            directory: Arc::new(directory),
            syncing: JoinSet::new(),
            deleting: JoinSet::new(),
            next_sync: Instant::now(),
        })
    }

    /// Works on the directory's files, on a thread that may block.
    pub async fn with_claim<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Claim) -> Result<T, StorageError> + Send + 'static,
    ) -> Result<T, LogError> {
        self.run(|directory| Ok(work(&directory.claim)?)).await
    }

    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Directory) -> Result<T, LogError> + Send + 'static,
    ) -> Result<T, LogError> {
        let directory = self.directory.clone();
        blocking(move || work(&directory)).await
    }

    fn sync_if_due(&mut self) -> Result<(), LogError> {
        while let Some(ended) =
            self.syncing.try_join_next().or_else(|| self.deleting.try_join_next())
        {
            ended.map_err(StorageError::crashed)?;
        }
        if self.syncing.is_empty() && Instant::now() >= self.next_sync {
            self.next_sync = Instant::now() + SYNC_PERIOD;
            let directory = self.directory.clone();
            self.syncing.spawn_blocking(move || drop(directory.sync()));
        }
        Ok(())
    }
}

impl Directory {
    fn path(&self) -> &Path {
        &self.claim.path
    }

    fn pacing(&self) -> Pacing {
        Pacing::of(self.fsync)
    }

    fn with<T>(&self, work: impl FnOnce(&mut Stored) -> T) -> Result<T, LogError> {
        self.stored.lock().as_mut().map(work).ok_or(LogError::Diverged)
    }

    fn contents(&self) -> Result<Contents, StorageError> {
        let mut stored = self.stored.lock();
        if stored.is_none() {
            *stored = self.open()?;
        }
        Ok(stored.as_ref().map_or(Contents::Nothing, |stored| stored.snapshots.contents()))
    }

    fn open(&self) -> Result<Option<Stored>, StorageError> {
        let Some(snapshots) = Snapshots::find(self.path())? else {
            return self.claim.ensure_is_new().map(|()| None);
        };
        let scan = recovery::verify(&self.claim, snapshots.newest.position.number)?;
        let journal = Journal::open(&self.claim, scan, self.fsync)?;
        self.claim.complete_format()?;
        self.claim.remove_format_2_head();
        snapshots.remove_unused()?;
        Ok(Some(Stored { snapshots, journal }))
    }

    /// Puts all that was appended on disk. A failure shows at the next append.
    fn sync(&self) -> Result<(), LogError> {
        let mut guard = self.stored.lock();
        // A directory that has only been given its first snapshot, as by a restore, has no log to sync.
        let Some(Stored { journal, .. }) = guard.as_mut() else { return Ok(()) };
        // A directory that has taken this one's place belongs to somebody else.
        let is_own = self.claim.lock.ensure_in_place().is_ok();
        let mended = if is_own { journal.repair_watermark() } else { Ok(()) };
        let unsynced = journal.take_unsynced();
        drop(guard);
        if let Some(unsynced) = unsynced {
            let synced = unsynced.sync();
            self.with(|stored| stored.journal.note_synced(synced))?.map_err(LogError::Rejected)?;
        }
        mended.map_err(|error| LogError::Rejected(files::about(self.path(), error)))
    }

    fn append(
        &self,
        stamp: super::Stamp,
        commands: &[u8],
    ) -> Result<Result<u64, String>, LogError> {
        self.with(|Stored { snapshots, journal }| {
            snapshots.ensure_in_place().or_else(|cause| journal.note_loss(cause))?;
            journal.append(stamp, commands)
        })
    }
}

impl Log for DirectoryLog {
    type Draft = DraftFile;

    fn kind(&self) -> Kind {
        Kind::Private
    }

    async fn contents(&mut self) -> Result<Contents, LogError> {
        self.run(|directory| Ok(directory.contents()?)).await
    }

    async fn read_snapshot(
        &mut self,
        snapshot: Snapshot,
        chunk: u64,
    ) -> Result<Option<Vec<u8>>, LogError> {
        self.run(move |directory| Ok(snapshots::read_chunk(directory.path(), snapshot, chunk)?))
            .await
    }

    async fn exchange(&mut self, request: Request<'_>) -> Result<Page, LogError> {
        let (after, stamp) = (request.after.number, request.stamp_after(0));
        let (mut entries, mut rejection) = (Vec::new(), None);
        if after < self.directory.with(|stored| stored.journal.last())? {
            entries = self
                .run(move |directory| Ok(directory.with(|stored| stored.journal.read(after))??))
                .await?;
        } else if let Some(append) = request.append {
            let (directory, commands) = (self.directory.clone(), append.commands.to_vec());
            let patience = if directory.fsync { Duration::ZERO } else { APPEND_PATIENCE };
            match briefly_blocking(patience, move || directory.append(stamp, &commands)).await? {
                Ok(number) => {
                    let position = Position { number, token: append.token };
                    entries.push(Entry { position, stamp, commands: Vec::new() });
                }
                Err(cause) => rejection = Some(Rejection::Failing(cause)),
            }
        }
        self.sync_if_due()?;
        self.directory.with(|Stored { snapshots, journal }| Page {
            is_last: entries.last().map_or(after, |entry| entry.position.number) >= journal.last(),
            entries,
            rejection,
            stamp,
            newest: snapshots.newest,
            needs_snapshot: journal.has_loss(),
            ..Page::default()
        })
    }

    async fn probe(&mut self, bytes: usize) -> Result<Option<Rejection>, LogError> {
        self.run(move |directory| {
            let probe = || directory.with(|stored| stored.journal.probe(bytes));
            let probed = match probe()?.and_then(|()| snapshots::set_space_aside(directory.path()))
            {
                // The reserve may have taken the space that the first probe found.
                Ok(()) => probe()?,
                failed => failed,
            };
            Ok(probed.err().map(Rejection::Failing))
        })
        .await
    }

    async fn draft(&mut self, purpose: Purpose) -> Result<Option<DraftFile>, LogError> {
        let directory = self.directory.clone();
        blocking(move || DraftFile::create(directory, purpose).map(Some)).await
    }

    async fn trim(&mut self, through: u64) -> Result<(), LogError> {
        let obsolete = self.directory.with(|stored| stored.trim(through))?;
        let directory = self.directory.clone();
        self.deleting.spawn_blocking(move || {
            directory.pacing().remove(&obsolete);
            // The lock on the directory must last until they are gone.
            drop(directory);
        });
        Ok(())
    }

    async fn sync(&mut self) -> Result<(), LogError> {
        if self.directory.fsync {
            return Ok(());
        }
        // One that is under way has taken some of the files that are to be synced.
        while let Some(ended) = self.syncing.join_next().await {
            ended.map_err(StorageError::crashed)?;
        }
        self.run(Directory::sync).await
    }

    async fn close(&mut self) -> Result<(), LogError> {
        for chores in [&mut self.syncing, &mut self.deleting] {
            while chores.join_next().await.is_some() {}
        }
        // The second puts the note of the first on disk.
        self.run(|directory| directory.sync().and_then(|()| directory.sync())).await
    }

    fn error(&self, cause: String) -> StorageError {
        StorageError::io(self.directory.path(), cause)
    }

    fn damaged(&self, snapshot: Snapshot, how: String) -> StorageError {
        StorageError::damaged(files::SNAPSHOT.path(self.directory.path(), snapshot.id), how)
    }
}

impl Stored {
    /// Forgets the files that are no longer needed, and gives them. Snapshots come first, so that a kill while they
    /// are deleted leaves none without its log.
    fn trim(&mut self, through: u64) -> Vec<std::path::PathBuf> {
        self.snapshots
            .drop_before(through)
            .into_iter()
            .chain(self.journal.drop_through(through))
            .collect()
    }
}
