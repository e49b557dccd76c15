//! A backup: a snapshot, and then the ledger's archive as it stood at that moment.
//!
//! Sending a large archive takes long, so no lock and no transaction lasts for that. Each page is read as it is by
//! then, and wound back to the snapshot's last event.

use crate::BackupError;
use crate::ledger::Pages;
use crate::pipeline::{LiveSnapshot, Shared, State};
use crate::snapshot::Frames;
use payments::Archive;
use std::sync::Arc;
use tokio::sync::{OwnedMutexGuard, OwnedSemaphorePermit};

/// The bytes of a backup, from [`Store::backup`](crate::Store::backup).
pub struct Backup {
    shared: Arc<Shared>,
    stage: Stage,
    /// `None` if it holds no payment.
    archive: Option<Archive>,
    /// The machine's, when it began.
    generation: u64,
    _permit: OwnedSemaphorePermit,
}

enum Stage {
    Snapshot(Box<LiveSnapshot>),
    /// With the index of the next page.
    Archive(Frames, u64),
    Ended,
}

impl Backup {
    /// `turn` is that of [`Shared::snapshot_lock`].
    pub(crate) fn begin(
        shared: Arc<Shared>,
        state: &mut State,
        turn: OwnedMutexGuard<()>,
        permit: OwnedSemaphorePermit,
    ) -> Self {
        let mut snapshot = LiveSnapshot::begin(shared.clone(), state, turn);
        snapshot.leave_open();
        let (book, generation) = (&state.machine.book, state.machine.generation);
        let archive = book.has_archive().then(|| book.archive());
        Self {
            shared,
            stage: Stage::Snapshot(snapshot.into()),
            archive,
            generation,
            _permit: permit,
        }
    }

    /// The next bytes. `None` after the last. What came before an error is refused by [`restore`](crate::restore).
    pub async fn next(&mut self) -> Result<Option<Vec<u8>>, BackupError> {
        if let Stage::Snapshot(snapshot) = &mut self.stage {
            match snapshot.next().await.map_err(|_| BackupError::Interrupted)? {
                Some(chunk) => return Ok(Some(chunk)),
                None => self.stage = Stage::Archive(snapshot.frames(), 0),
            }
        }
        let Stage::Archive(frames, next) = &mut self.stage else { return Ok(None) };
        if let Some((ledger, archive)) = self.shared.ledger.as_ref().zip(self.archive.as_ref()) {
            let pages = ledger
                .pages(Pages::from(*next))
                .await
                .map_err(|error| self.shared.unreadable(&error))?;
            // A deletion or an undo may have taken pages away.
            if self.shared.lock().machine.generation != self.generation {
                return Err(BackupError::Interrupted);
            }
            if let Some(last) =
                pages.last().filter(|_| *next <= payments::Page::index_of(archive.through))
            {
                *next = last.index() + 1;
                let as_they_stood = pages
                    .iter()
                    .map(|page| page.filter_map(|payment| archive.as_it_stood(payment)));
                return Ok(Some(frames.ledger_part(as_they_stood.filter(|page| !page.is_empty()))));
            }
        }
        let end = frames.end();
        self.stage = Stage::Ended;
        Ok(Some(end))
    }
}
