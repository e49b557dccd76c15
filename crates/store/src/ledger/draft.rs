//! A new file for the ledger, which takes the place of the directory's once it is whole.

use super::database::{Database, Fault};
use super::file::{FILE_NAME, connect, error, files_of};
use crate::StorageError;
use crate::log::directory::files;
use payments::{Archive, Number, Page, Payment};
use std::path::{Path, PathBuf};

const DRAFT: &str = "ledger.new";

/// This many are stored together.
const PAGES_PER_BATCH: usize = 1_024;

/// It is deleted if it is dropped unpublished.
pub(crate) struct DraftLedger {
    path: PathBuf,
    database: Option<Database>,
    through: Number,
    waiting: Vec<Page>,
}

/// Replaces the file at `path` with one that has its sound pages, and new indexes. An older copy gives none, since it
/// would let a payment be voided twice.
pub(super) fn salvage(path: &Path, archive: &Archive) -> Result<(), StorageError> {
    // Only damage is passed over. A disk that fails to read may yet recover.
    fn unless_damaged<T>(path: &Path, read: Result<T, Fault>) -> Result<Option<T>, StorageError> {
        match read.map_err(|fault| error(path, fault)) {
            Err(StorageError::Ledger { .. }) => Ok(None),
            other => other.map(Some),
        }
    }
    let open = || {
        let old = connect(path, archive.digester(), false)?;
        old.verify_origin(archive).and_then(|_| old.checkpoint(true)).map(|_| old)
    };
    let (mut draft, mut kept, mut lost) =
        (DraftLedger::create(path.parent().unwrap_or(path), archive)?, 0, 0);
    let old = if path.exists() { unless_damaged(path, open())? } else { None };
    let is_readable = old.is_some();
    if let Some(old) = old {
        for index in 0..=Page::index_of(archive.through) {
            let page = unless_damaged(path, old.page(index))?;
            lost += u64::from(page.is_none());
            let page =
                page.flatten().map(|page| page.filter_map(|payment| archive.as_it_stood(payment)));
            kept += page.iter().flat_map(Page::payments).filter(Payment::is_payment).count();
            draft.add(page.into_iter().collect())?;
        }
    }
    draft.publish()?;
    let loss = if is_readable {
        format!("those of {lost} damaged page(s), up to 128 in each")
    } else {
        "all that it held".into()
    };
    tracing::warn!("{}: salvaged {kept} payments, and lost {loss}", path.display());
    Ok(())
}

impl DraftLedger {
    /// The directory must be claimed.
    pub fn create(directory: &Path, archive: &Archive) -> Result<Self, StorageError> {
        let mut draft = Self {
            path: directory.join(DRAFT),
            database: None,
            through: archive.through,
            waiting: Vec::new(),
        };
        files::remove(&files_of(&draft.path));
        if archive.through > 0 {
            let created = connect(&draft.path, archive.digester(), true)
                .and_then(|own| own.create(archive.through).map(|()| own));
            draft.database = Some(created.map_err(|fault| error(&draft.path, fault))?);
        }
        Ok(draft)
    }

    /// The pages must come in order.
    pub fn add(&mut self, pages: Vec<Page>) -> Result<(), StorageError> {
        self.waiting.extend(pages);
        if self.waiting.len() < PAGES_PER_BATCH { Ok(()) } else { self.store(false) }
    }

    /// Puts it in place of the directory's ledger.
    pub fn publish(mut self) -> Result<(), StorageError> {
        self.store(true)?;
        let (has_file, target) =
            (self.database.take().is_some(), self.path.with_file_name(FILE_NAME));
        // The rename replaces the file itself, so that a kill cannot leave the directory without one.
        files::remove(&files_of(&target)[usize::from(has_file)..]);
        let renamed = if has_file { std::fs::rename(&self.path, &target) } else { Ok(()) };
        renamed
            .and_then(|()| target.parent().map_or(Ok(()), files::sync_directory))
            .map_err(|cause| StorageError::io(target, cause))
    }

    fn store(&mut self, is_last: bool) -> Result<(), StorageError> {
        let (Some(database), pages) = (&self.database, std::mem::take(&mut self.waiting)) else {
            return Ok(());
        };
        let stored = database
            .add(pages.iter().flat_map(Page::payments), self.through)
            .and_then(|()| database.checkpoint(is_last));
        match stored.map_err(|fault| error(&self.path, fault))? {
            false if is_last => Err(StorageError::io(&self.path, "another program has it open")),
            _ => Ok(()),
        }
    }
}

impl Drop for DraftLedger {
    fn drop(&mut self) {
        self.database = None;
        files::remove(&files_of(&self.path));
    }
}
