//! Loads a backup into an empty storage.

use crate::ledger::{DraftLedger, PostgresLedger};
use crate::log::directory::DirectoryLog;
use crate::log::postgres::PostgresLog;
use crate::log::valkey::ValkeyLog;
use crate::log::{Contents, LogError, Position};
use crate::machine::Machine;
use crate::migrate::Migrate;
use crate::pipeline::{Replay, replace};
use crate::postgres::Database;
use crate::snapshot::{Fault, Reader};
use crate::{GivenSettings, Settings, Storage, StorageError};
use payments::{Page, Payment, Usage};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use window::Millis;

/// What a backup held.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Restored {
    /// When it was taken.
    pub time: Millis,
    /// The transactions within the retention at that time.
    pub transactions: u64,
    /// The payments that came from the ledger's archive.
    pub archived: u64,
    /// Its keys and ids in memory, and the memory that they take.
    pub usage: Usage,
    /// The settings that came with it.
    pub settings: Settings,
}

/// Loads a backup into a storage that holds no data. Nothing is stored unless the whole file is sound, and
/// [`Storage::Memory`] checks just that. It blocks while it reads the file.
pub async fn restore(file: &Path, storage: &Storage) -> Result<Restored, StorageError> {
    let backup = BackupFile::open(file)?;
    let (mut machine, archived) = match storage {
        Storage::Memory => backup.finish(async |_, _| Ok(())).await?,
        Storage::Directory { path, fsync } => {
            let mut log = DirectoryLog::claim(path, *fsync)?;
            let end = end_of_empty(&mut log).await?;
            let mut ledger = DraftLedger::create(path, &backup.machine.book.archive())?;
            let mut whole = backup.finish(async |_, pages| ledger.add(pages)).await?;
            ledger.publish()?;
            fill(log, &mut whole.0, end).await?;
            whole
        }
        Storage::Valkey(valkey) => {
            let mut whole =
                backup.finish(async |machine, pages| take_back(machine, &pages, file)).await?;
            whole.0.book.forget_archive();
            let mut log = ValkeyLog::new(valkey);
            let end = end_of_empty(&mut log).await?;
            fill(log, &mut whole.0, end).await?;
            whole
        }
        Storage::Postgres(postgres) => {
            let database = Database::new(postgres);
            let (mut log, ledger) = (PostgresLog::new(&database), PostgresLedger::new(&database));
            let (end, archive) = (end_of_empty(&mut log).await?, backup.machine.book.archive());
            ledger.begin_restore(archive.clone()).await?;
            let add =
                async |_: &mut Machine, pages| ledger.restore(archive.clone(), pages, false).await;
            let mut whole = match backup.finish(add).await {
                Err(refusal @ StorageError::Backup { .. }) => {
                    return ledger.begin_restore(archive).await.and(Err(refusal));
                }
                read => read?,
            };
            ledger.restore(archive, Vec::new(), true).await?;
            fill(log, &mut whole.0, end).await?;
            whole
        }
    };
    let (time, usage, settings) = (machine.book.now(), machine.book.usage(), machine.settings);
    let transactions = machine.transactions_within(settings.config.retention, time);
    Ok(Restored { time, transactions, archived, usage, settings })
}

/// A backup whose state has been read. The ledger's pages follow, and are never all in memory.
struct BackupFile<'a> {
    path: &'a Path,
    file: BufReader<File>,
    reader: Reader,
    machine: Machine,
}

impl<'a> BackupFile<'a> {
    fn open(path: &'a Path) -> Result<Self, StorageError> {
        let file = File::open(path).map_err(|error| StorageError::io(path, error))?;
        let (mut file, mut reader) = (BufReader::with_capacity(1 << 20, file), Reader::default());
        // Up to the first page, so that most files are refused before the storage is touched.
        while reader.pages.is_empty() && read_on(path, &mut file, &mut reader)? {}
        if reader.pages.is_empty() && reader.has_ledger() && !reader.has_ended() {
            return Err(refused(path, Fault::CutOff));
        }
        let mut machine = reader.take_machine().map_err(|fault| refused(path, fault))?;
        if !reader.has_ledger() && machine.book.has_archive() {
            return Err(refused(
                path,
                "it is a snapshot, and lacks the payments in its directory's ledger.db: copy the whole directory",
            ));
        }
        machine.probation = None;
        machine.version.note_rewrite(machine.book.now());
        Ok(Self { path, file, reader, machine })
    }

    /// Hands the ledger's pages to `store`, and gives the state with the number of payments in them.
    async fn finish(
        mut self,
        mut store: impl AsyncFnMut(&mut Machine, Vec<Page>) -> Result<(), StorageError>,
    ) -> Result<(Machine, u64), StorageError> {
        let (mut payments, mut has_more) = (0, true);
        while has_more {
            has_more = read_on(self.path, &mut self.file, &mut self.reader)?;
            let pages = std::mem::take(&mut self.reader.pages);
            payments +=
                pages.iter().flat_map(Page::payments).filter(Payment::is_payment).count() as u64;
            store(&mut self.machine, pages).await?;
        }
        if self.reader.has_ended() {
            Ok((self.machine, payments))
        } else {
            Err(refused(self.path, Fault::CutOff))
        }
    }
}

/// Returns false at the end of the file.
fn read_on(
    path: &Path,
    file: &mut BufReader<File>,
    reader: &mut Reader,
) -> Result<bool, StorageError> {
    let chunk = file.fill_buf().map_err(|error| StorageError::io(path, error))?;
    let length = chunk.len();
    reader.feed(chunk).map_err(|fault| refused(path, fault))?;
    file.consume(length);
    Ok(length > 0)
}

fn refused(path: &Path, why: impl ToString) -> StorageError {
    StorageError::Backup { path: path.to_owned(), why: why.to_string() }
}

/// For a storage that keeps the whole ledger in memory.
fn take_back(machine: &mut Machine, pages: &[Page], path: &Path) -> Result<(), StorageError> {
    pages.iter().for_each(|page| machine.book.take_back(page));
    let limit = machine.settings.config.memory_limit;
    if !pages.is_empty() && machine.book.bytes() > limit {
        return Err(refused(
            path,
            format!(
                "Valkey's replicas keep every payment in memory, and these pass the backup's memory limit of {limit} bytes. \
             Restore it into a directory, start that with a higher --memory-limit or a shorter --correction-period, and back it up again"
            ),
        ));
    }
    Ok(())
}

/// Where the log ends. It must hold no data.
pub(crate) async fn end_of_empty(log: &mut impl Migrate) -> Result<Position, StorageError> {
    let cause = "it holds data, so nothing was restored: choose an empty directory, or another --redis-prefix or --postgres-schema";
    let end = end_if_empty(log).await;
    end.map_err(|error| not_restored(log, error))?.ok_or_else(|| log.error(cause.into()))
}

pub(crate) async fn fill(
    mut log: impl Migrate,
    machine: &mut Machine,
    end: Position,
) -> Result<(), StorageError> {
    let filled = async {
        replace(&mut log, machine, end).await?;
        log.close().await
    };
    filled.await.map_err(|error| not_restored(&log, error))
}

fn not_restored(log: &impl Migrate, error: LogError) -> StorageError {
    match error {
        LogError::Fatal(error) | LogError::Misconfigured(error) => error,
        LogError::Diverged => {
            log.error("it was written to meanwhile, so nothing was restored".into())
        }
        LogError::Unreachable(cause) | LogError::Rejected(cause) => log.error(cause),
    }
}

/// A storage that a service has merely been started on counts as empty.
async fn end_if_empty(log: &mut impl Migrate) -> Result<Option<Position>, LogError> {
    if let Some(machine) = log.unmigrated(GivenSettings::default()).await? {
        return Ok(machine.book.is_empty().then(Position::default));
    }
    Ok(match log.contents().await? {
        Contents::Nothing => Some(Position::default()),
        Contents::Remnants => None,
        Contents::Snapshots { newest, .. } => {
            let mut replay = Replay::load(log, newest, None).await?;
            let time = replay.catch_up(log).await?.time;
            let may_hold_more = replay.machine.probation_at(time).is_some();
            (replay.machine.is_empty_at(time) && !may_hold_more).then_some(replay.position)
        }
    })
}
