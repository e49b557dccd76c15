//! The ledger's file in a storage directory. It is created with the first payment that leaves memory.

use super::database::{Database, Fault, IdFilter};
use super::{Ledger, PAGES_PER_READ, Pages, Reply};
use crate::StorageError;
use crate::blocking::{blocking, briefly_blocking};
use crate::log::directory::Pacing;
use crate::log::directory::files::{self, Watched};
use controls::{Digest, Digester};
use parking_lot::Mutex;
use payments::{Archive, Number, Page, Payment, Scan, Unarchived};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, OpenFlags};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub(crate) const FILE_NAME: &str = "ledger.db";

/// An operator makes this file to have the next start go on with what can be read of the ledger.
const SALVAGE: &str = "salvage";

/// How long the writer waits for another connection. It tries again later.
const BUSY_TIMEOUT: Duration = Duration::from_millis(200);
/// How long a look-up may hold up the thread that asks for it. A round's ids take a small part of this.
const LOOK_UP_PATIENCE: Duration = Duration::from_micros(500);

pub(crate) struct LedgerFile(Arc<Connections>);

/// One for each job, so that no look-up waits behind a batch or a search. Each is `None` until there is a file.
struct Connections {
    path: PathBuf,
    pacing: Pacing,
    look_ups: Mutex<Option<Database>>,
    searches: Mutex<Option<Database>>,
    /// It must be dropped after the others. See [`Writer::files`].
    writer: Mutex<Option<Writer>>,
    id_filter: Arc<IdFilter>,
}

struct Writer {
    database: Database,
    /// The file and its journal, to pace their way to the disk. Closing the first drops all of this process's locks on
    /// it, so that must come after every connection has closed.
    files: Vec<File>,
    place: Watched,
    /// The journal may hold the text of a key that has been erased.
    has_stale_journal: bool,
}

/// With SQLite's journal and the index of that.
pub(super) fn files_of(path: &Path) -> [PathBuf; 3] {
    ["", "-wal", "-shm"].map(|ending| {
        [path.as_os_str(), ending.as_ref()].into_iter().collect::<std::ffi::OsString>().into()
    })
}

pub(super) fn connect(
    path: &Path,
    digester: Digester,
    may_create: bool,
) -> Result<Database, Fault> {
    // Without `SQLITE_OPEN_URI`, so that no name of a directory is taken for one.
    let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    flags.set(OpenFlags::SQLITE_OPEN_CREATE, may_create);
    let connection = Connection::open_with_flags(path, flags)?;
    // A file that is refused stays as it was found.
    connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Database::new(connection, digester)
}

pub(super) fn error(path: &Path, fault: Fault) -> StorageError {
    let salvage = path.with_file_name(SALVAGE);
    match fault {
        Fault::Damaged(how) => StorageError::Ledger { path: path.to_owned(), how, salvage },
        Fault::Io(cause) => StorageError::io(path, cause),
    }
}

impl LedgerFile {
    pub fn new(directory: &Path, pacing: Pacing) -> Self {
        let (writer, look_ups, searches, id_filter) = Default::default();
        let path = directory.join(FILE_NAME);
        Self(Arc::new(Connections { path, pacing, writer, look_ups, searches, id_filter }))
    }

    fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connections) -> Result<T, Fault> + Send + 'static,
    ) -> Reply<T> {
        let own = self.0.clone();
        Box::pin(blocking(move || work(&own).map_err(|fault| error(&own.path, fault))))
    }

    /// For what decisions wait for.
    fn look_up<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T, Fault> + Send + 'static,
    ) -> Reply<T> {
        let own = self.0.clone();
        let work = move || read(&own.look_ups, work).map_err(|fault| error(&own.path, fault));
        Box::pin(briefly_blocking(LOOK_UP_PATIENCE, work))
    }
}

impl Connections {
    fn open(&self, archive: &Archive) -> Result<(), Fault> {
        if self.path.exists() {
            *self.writer.lock() = Some(self.start(archive, archive.through == 0)?);
        } else if archive.through > 0 {
            return Err(Fault::Damaged("it is missing".into()));
        }
        Ok(())
    }

    fn start(&self, archive: &Archive, may_create: bool) -> Result<Writer, Fault> {
        let mut database = connect(&self.path, archive.digester(), may_create)?;
        database.id_filter = self.id_filter.clone();
        if may_create && database.is_blank()? {
            database.create(archive.through)?;
        }
        database.open(archive)?;
        let synced = self.path.parent().map_or(Ok(()), files::sync_directory);
        synced.map_err(|cause| Fault::Io(cause.to_string()))?;
        database.connection.busy_timeout(BUSY_TIMEOUT)?;
        for reader in [&self.look_ups, &self.searches] {
            *reader.lock() = Some(connect(&self.path, archive.digester(), false)?);
        }
        let [file, journal, _] = files_of(&self.path);
        let files =
            [file, journal].iter().flat_map(|own| File::options().write(true).open(own)).collect();
        Ok(Writer {
            database,
            files,
            place: Watched::new(self.path.clone()),
            has_stale_journal: true,
        })
    }

    fn write(&self, changes: &Unarchived, may_trim: bool) -> Result<bool, Fault> {
        let (mut writer, has_changes) =
            (self.writer.lock(), changes.through > changes.archive.through);
        let Writer { database, files, place, has_stale_journal } = match &mut *writer {
            Some(writer) => writer,
            None if has_changes => {
                writer.insert(self.start(&changes.archive, changes.archive.through == 0)?)
            }
            None => return Ok(false),
        };
        let write = move || -> Result<bool, Fault> {
            let written = database.write(changes, may_trim);
            // Growing the journal again for every batch would cost the disk more. After a failure, the log may need its space.
            *has_stale_journal |=
                !has_changes || written.is_err() || changes.archive.erased_keys().next().is_some();
            let is_checkpointed = database.checkpoint(*has_stale_journal);
            let has_more_to_trim = written?;
            *has_stale_journal &= !is_checkpointed?;
            Ok(has_more_to_trim)
        };
        let paced = self.pacing.run(files, write);
        let has_more_to_trim = paced.map_err(|cause| Fault::Io(cause.to_string()))??;
        place.ensure_in_place().map_err(|_| {
            Fault::Io("it was removed or replaced while in use: take a backup now".into())
        })?;
        Ok(has_more_to_trim)
    }

    /// The last connection moves the journal into the file, and deletes it.
    fn close(&self) -> Result<(), Fault> {
        (*self.look_ups.lock(), *self.searches.lock()) = (None, None);
        let writer = self.writer.lock().take();
        self.id_filter.forget();
        Ok(writer.iter().try_for_each(|own| {
            own.database.connection.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false).map(drop)
        })?)
    }
}

fn read<T>(
    reader: &Mutex<Option<Database>>,
    read: impl FnOnce(&Database) -> Result<T, Fault>,
) -> Result<T, Fault> {
    read(reader.lock().as_ref().ok_or_else(|| Fault::Io("it is closed".into()))?)
}

impl Ledger for LedgerFile {
    fn open(&self, archive: Archive) -> Reply<()> {
        let own = self.0.clone();
        Box::pin(blocking(move || {
            let (failed, request) =
                (|fault| error(&own.path, fault), own.path.with_file_name(SALVAGE));
            own.close().map_err(failed)?;
            if request.exists() {
                super::draft::salvage(&own.path, &archive)?;
                std::fs::remove_file(&request).map_err(|cause| StorageError::io(request, cause))?;
            }
            own.open(&archive).map_err(failed)
        }))
    }

    fn find(&self, mut ids: Vec<Digest>, _: Digester) -> Reply<Vec<Payment>> {
        ids.retain(|id| self.0.id_filter.may_have(id));
        if ids.is_empty() {
            return Box::pin(std::future::ready(Ok(Vec::new())));
        }
        self.look_up(|database| database.find(ids))
    }

    fn pages_before(&self, end: u64, count: usize) -> Reply<Vec<Page>> {
        let which = Pages { indexes: 0..end, is_backwards: true };
        self.look_up(move |database| database.pages(which, count))
    }

    fn scan(&self, scan: Scan) -> Reply<Scan> {
        self.run(|own| read(&own.searches, |database| database.scan(scan)))
    }

    fn payments(&self, numbers: Vec<Number>) -> Reply<Vec<Payment>> {
        self.run(move |own| read(&own.searches, |database| database.payments(&numbers)))
    }

    fn pages(&self, which: Pages) -> Reply<Vec<Page>> {
        self.run(move |own| read(&own.searches, |database| database.pages(which, PAGES_PER_READ)))
    }

    fn write(&self, changes: Unarchived, may_trim: bool) -> Reply<bool> {
        self.run(move |own| own.write(&changes, may_trim))
    }

    fn close(&self) -> Reply<()> {
        self.run(Connections::close)
    }

    #[cfg(unix)]
    fn disk(&self) -> Option<super::Disk> {
        let disk = rustix::fs::statvfs(self.0.path.parent()?).ok()?;
        let ledger = files_of(&self.0.path)
            .iter()
            .filter_map(|path| path.metadata().ok())
            .map(|file| file.len())
            .sum();
        Some(super::Disk {
            ledger,
            free: disk.f_bavail.saturating_mul(disk.f_frsize),
            size: disk.f_blocks.saturating_mul(disk.f_frsize),
        })
    }
}
