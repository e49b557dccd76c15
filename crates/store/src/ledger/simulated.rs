//! The real database in memory, behind calls that lag, fail, and end in the death of the process.
//!
//! Beside a shared log, it keeps to the epochs of the ledger in PostgreSQL.

use super::database::Database;
use super::{Ledger, PAGES_PER_READ, Pages, Reply};
use crate::StorageError;
use crate::log::Kind;
use crate::log::simulated::{Fault, Link, REFUSAL, Storage};
use controls::{Digest, Digester};
use parking_lot::Mutex;
use payments::{Archive, Number, Page, Payment, Scan, Unarchived};
use std::sync::Arc;
use std::time::Duration;

/// It outlasts the processes that use it.
#[derive(Clone, Default)]
pub(crate) struct SimulatedFile(Arc<Mutex<Option<Database>>>, Arc<Mutex<Option<u64>>>);

pub(crate) struct SimulatedLedger {
    pub file: SimulatedFile,
    pub link: Link,
}

impl SimulatedFile {
    pub fn is_empty(&self) -> bool {
        self.0.lock().as_ref().is_none_or(|database| {
            database.pages(Pages::from(0), PAGES_PER_READ).unwrap().is_empty()
        })
    }

    fn with<T, E: std::fmt::Debug>(&self, work: impl FnOnce(&Database) -> Result<T, E>) -> T {
        work(self.0.lock().as_ref().expect("there is no ledger")).unwrap()
    }
}

fn failure() -> StorageError {
    StorageError::io("simulated", REFUSAL)
}

impl SimulatedLedger {
    fn draw(&self, candidates: &[(Fault, u32)]) -> Option<Fault> {
        self.link.storage.lock().faults.draw(candidates)
    }

    fn is_shared(&self) -> bool {
        self.link.storage.lock().kind == Kind::Shared
    }

    fn call<T: Send + 'static>(
        &self,
        risks: &'static [(Fault, u32)],
        work: impl FnOnce(&SimulatedFile) -> T + Send + 'static,
    ) -> Reply<T> {
        self.call_in_epoch(risks, |file, epoch, _| (*file.1.lock() == epoch).then(|| work(file)))
    }

    /// `work` is given the log's epoch, and gives `None` to refuse. A process of an earlier epoch does not get that far.
    fn call_in_epoch<T: Send + 'static>(
        &self,
        risks: &'static [(Fault, u32)],
        work: impl FnOnce(&SimulatedFile, Option<u64>, &mut Storage) -> Option<T> + Send + 'static,
    ) -> Reply<T> {
        let (is_shared, process) = (self.is_shared(), self.link.process);
        let epoch = self.link.storage.lock().epoch_of(process).filter(|_| is_shared);
        let (link, file, fails) = (
            self.link.clone(),
            self.file.clone(),
            self.draw(&[(Fault::LedgerFailure, 10)]).is_some(),
        );
        // A write may fail after it has been committed.
        let is_done = !fails || fastrand::bool();
        Box::pin(async move {
            let outcome = link.call(risks, move |storage| {
                let is_current =
                    !is_shared || (epoch.is_some() && storage.epoch_of(process) == epoch);
                Ok((is_done && is_current).then(|| work(&file, epoch, storage)).flatten())
            });
            let outcome = outcome.await;
            outcome.ok().flatten().filter(|_| !fails).ok_or_else(failure)
        })
    }
}

impl Ledger for SimulatedLedger {
    fn open(&self, archive: Archive) -> Reply<()> {
        self.call_in_epoch(&[(Fault::KillInLedger, 20)], move |file, epoch, storage| {
            let goes_on = std::mem::replace(&mut *file.1.lock(), epoch) == epoch && epoch.is_some();
            match &*file.0.lock() {
                Some(database) if goes_on => drop(database.verify_origin(&archive).unwrap()),
                Some(database) => database.open(&archive).unwrap(),
                None => assert_eq!(archive.through, 0, "the ledger is missing"),
            }
            // In one database, a commit makes all before it durable.
            epoch.inspect(|_| storage.sync());
            Some(())
        })
    }

    fn find(&self, mut ids: Vec<Digest>, _: Digester) -> Reply<Vec<Payment>> {
        self.call(&[], |file| {
            file.with(|database| {
                ids.retain(|id| database.id_filter.may_have(id));
                database.find(ids)
            })
        })
    }

    /// It reads at once, so that no trim and no erasure comes between the excerpt and the scan.
    fn scan(&self, scan: Scan) -> Reply<Scan> {
        let scan = self.file.with(|database| database.scan(scan));
        self.call(&[], |_| scan)
    }

    fn payments(&self, numbers: Vec<Number>) -> Reply<Vec<Payment>> {
        self.call(&[], move |file| file.with(|database| database.payments(&numbers)))
    }

    fn pages(&self, which: Pages) -> Reply<Vec<Page>> {
        self.call(&[], move |file| file.with(|database| database.pages(which, PAGES_PER_READ)))
    }

    fn pages_before(&self, end: u64, count: usize) -> Reply<Vec<Page>> {
        let which = Pages { indexes: 0..end, is_backwards: true };
        self.call(&[], move |file| file.with(|database| database.pages(which, count)))
    }

    fn write(&self, changes: Unarchived, may_trim: bool) -> Reply<bool> {
        let lag = self.draw(&[(Fault::SlowLedger, 30)]).map_or(0, |_| fastrand::u64(..7_000));
        let is_shared = self.is_shared();
        let written = self.call(&[(Fault::KillInLedger, 10)], move |file| {
            file.0.lock().get_or_insert_with(|| {
                let database = Database::new(
                    rusqlite::Connection::open_in_memory().unwrap(),
                    changes.archive.digester(),
                )
                .unwrap();
                database.create(0).unwrap();
                database
            });
            file.with(|database| match database.verify_origin(&changes.archive)? {
                stored if is_shared && stored >= changes.through => {
                    Ok(may_trim && database.trim(&changes.archive)?)
                }
                _ => database.write(&changes, may_trim),
            })
        });
        Box::pin(async move {
            tokio::time::sleep(Duration::from_millis(lag)).await;
            written.await
        })
    }

    fn close(&self) -> Reply<()> {
        self.call(&[], |_| ())
    }
}
