//! The log of one directory: append, replay, trim. Every call blocks.

use super::claim::claim;
use super::database::{Database, Row};
use super::files::{Files, Identity};
use super::head::{Ending, Head};
use crate::queue::Commit;
use crate::{StorageError, format};
use std::fs::File;
use std::path::Path;
use window::{Config, Engine, Fact, Millis};

pub(super) struct Log {
    /// `None` between losing the database and opening it again.
    database: Option<Database>,
    files: Files,
    /// That of the files when the database was opened.
    identity: Identity,
    head: Head,
    config: Config,
    extent: Extent,
    _lock: File,
}

/// What the log holds.
#[derive(Clone, Copy, Default)]
struct Extent {
    /// The number of the last commit. Its row is never trimmed, so that numbering goes on after a restart; an
    /// empty commit takes its place when it has expired.
    last: i64,
    last_is_empty: bool,
    /// Commits before this one were cleared.
    first_needed: i64,
    /// No commit is needed from this time on.
    needed_until: Millis,
}

impl Extent {
    fn extend(&mut self, number: i64, facts: &[u8], clears: bool, expiry: Millis) {
        (self.last, self.last_is_empty) = (number, facts.is_empty());
        if clears {
            (self.first_needed, self.needed_until) = (number, 0);
        }
        self.needed_until = self.needed_until.max(expiry);
    }

    fn has_expired(&self, now: Millis) -> bool {
        self.last > 0 && self.needed_until <= now
    }
}

impl Log {
    pub fn claim(directory: &Path, fsync: bool, config: Config) -> Result<Self, StorageError> {
        let lock = claim(directory)?;
        let head = Head::open(&directory.join("head"))
            .map_err(|error| StorageError::io(directory.join("head"), error))?;
        let files = Files { directory: directory.to_owned(), fsync };
        Ok(Self {
            database: None,
            files,
            identity: Identity::default(),
            head,
            config,
            extent: Extent::default(),
            _lock: lock,
        })
    }

    pub fn files(&self) -> Files {
        self.files.clone()
    }

    pub fn last(&self) -> i64 {
        self.extent.last
    }

    pub fn mark_synced(&mut self, number: i64) {
        self.head.synced = self.head.synced.max(number);
    }

    fn with_database<T>(
        &mut self,
        work: impl FnOnce(&mut Database) -> rusqlite::Result<T>,
    ) -> Result<T, StorageError> {
        let mut open = || {
            let database =
                Database::open(&self.files.path(""), self.files.fsync, true)?.for_writing()?;
            self.identity = self.files.identity();
            Ok(database)
        };
        self.database
            .take()
            .map_or_else(&mut open, Ok)
            .and_then(|database| work(self.database.insert(database)))
            .map_err(|error| self.files.error(error))
    }

    fn ensure_files_are_in_place(&self) -> Result<(), StorageError> {
        let moved = || {
            StorageError::io(
                self.files.path(""),
                "was removed or replaced while in use: restart the service",
            )
        };
        (self.files.identity() == self.identity).then_some(()).ok_or_else(moved)
    }

    fn note(&mut self, number: i64) -> Result<(), StorageError> {
        self.head
            .note(number)
            .map_err(|error| StorageError::io(self.files.directory.join("head"), error))
    }

    /// Looks for damage that replaying would not show.
    pub fn verify(&mut self) -> Result<(), StorageError> {
        let has_tail = self.files.path("-wal").metadata().is_ok_and(|wal| wal.len() > 0);
        let tail = self.files.path(if has_tail { "-wal" } else { "" });
        let is_missing = !self.files.path("").exists();
        let found =
            if is_missing { 0 } else { self.with_database(|database| database.last_number())? };
        match self
            .head
            .judge(found)
            .map_err(|error| StorageError::io(self.files.directory.join("head"), error))?
        {
            Ending::Whole => {}
            Ending::Torn(count) => {
                tracing::warn!("{}: dropped {count} torn write(s) at its end", tail.display())
            }
            Ending::Lost(_) if is_missing => {
                return Err(StorageError::damaged(self.files.path(""), "it is missing"));
            }
            Ending::Lost(count) => {
                return Err(StorageError::damaged(
                    tail,
                    format!("its last {count} writes are unreadable"),
                ));
            }
        }
        match self.with_database(|database| database.structural_fault())? {
            Some(fault) => Err(StorageError::damaged(self.files.path(""), fault)),
            None => Ok(()),
        }
    }

    /// An engine with every stored fact applied, and all that has aged by `now` expired.
    pub fn replay(&mut self, now: Millis) -> Result<Engine, StorageError> {
        let config = self.config;
        let mut engine = Engine::new(config);
        let mut extent = Extent::default();
        let visit = |row: Row<'_>| {
            if !row.is_intact || (extent.last != 0 && row.number != extent.last + 1) {
                return Err(format!("write {} is not as it was stored", row.number));
            }
            let (mut bytes, mut clears) = (row.facts, false);
            while !bytes.is_empty() {
                let (fact, rest) = format::take(bytes)
                    .ok_or_else(|| format!("write {} is unreadable", row.number))?;
                engine.advance(now);
                engine.apply(&fact);
                clears |= matches!(fact, Fact::Cleared { .. });
                bytes = rest;
            }
            extent.extend(row.number, row.facts, clears, expiry(&config, row.at, row.has_ids));
            Ok(())
        };
        self.with_database(|database| database.scan(visit))?
            .map_err(|how| StorageError::damaged(self.files.path(""), how))?;
        self.extent = extent;
        engine.advance(now);
        Ok(engine)
    }

    pub fn append(&mut self, commit: &Commit) -> Result<(), StorageError> {
        let number = self.extent.last + 1;
        self.note(number)?;
        self.with_database(|database| database.insert(number, commit))?;
        self.ensure_files_are_in_place()?;
        self.extent.extend(
            number,
            &commit.facts,
            commit.clears,
            expiry(&self.config, commit.at, commit.has_ids),
        );
        if self.files.fsync {
            self.mark_synced(number);
        }
        Ok(())
    }

    /// Deletes some of what is no longer needed. Returns whether there was any.
    pub fn trim(&mut self, now: Millis) -> Result<bool, StorageError> {
        if self.extent.has_expired(now) && !self.extent.last_is_empty {
            self.append(&Commit::default())?;
        }
        let (config, Extent { last, first_needed, .. }) = (self.config, self.extent);
        let is_dead = |number, at, has_ids| {
            number < last && (number < first_needed || expiry(&config, at, has_ids) <= now)
        };
        self.with_database(|database| match database.dead_through(is_dead)? {
            Some(number) => database.delete_through(number).map(|()| true),
            None => database.shrink(),
        })
    }

    /// Puts everything on disk, and makes that the new beginning, so that a torn write is reported once.
    pub fn settle(&mut self) -> Result<(), StorageError> {
        self.note(self.extent.last)?;
        if self.with_database(|database| database.settle())? {
            self.mark_synced(self.extent.last);
        }
        self.note(self.extent.last)
    }

    /// Succeeds once a commit of `bytes` would, after a failure.
    pub fn try_recovery(&mut self, bytes: usize, now: Millis) -> Result<(), StorageError> {
        let mut attempt = || {
            self.settle()?;
            while self.trim(now)? {}
            self.with_database(|database| database.try_room(bytes))?;
            self.ensure_files_are_in_place()?;
            self.settle()
        };
        let result = attempt();
        if result.is_err() && self.extent.has_expired(now) {
            self.start_over()?;
        }
        result
    }

    /// Deleting rows needs room too. So if this log itself has filled the disk, it is removed once all has expired.
    fn start_over(&mut self) -> Result<(), StorageError> {
        (self.extent, self.head.synced) = (Extent::default(), 0);
        self.note(0)?;
        self.database = None;
        self.files.remove()
    }

    pub fn close(mut self) -> Result<(), StorageError> {
        self.settle()?;
        self.database
            .take()
            .map_or(Ok(()), Database::close)
            .map_err(|error| self.files.error(error))
    }
}

/// When a commit is no longer needed.
fn expiry(config: &Config, at: Millis, has_ids: bool) -> Millis {
    let for_ids = if has_ids { config.id_retention.millis() } else { 0 };
    at.saturating_add(for_ids.max(config.reach().millis()))
}
