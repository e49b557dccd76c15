//! The real database in memory, behind calls that lag, fail, and end in the death of the process.

use super::database::Database;
use super::{Disk, Ledger, Pages, Reply};
use crate::StorageError;
use crate::log::simulated::{Fault, Link, REFUSAL};
use controls::{Digest, Digester};
use parking_lot::Mutex;
use payments::{Archive, Number, Page, Payment, Scan, Unarchived};
use std::sync::Arc;
use std::time::Duration;

/// It outlasts the processes that use it.
#[derive(Clone, Default)]
pub(crate) struct SimulatedFile(Arc<Mutex<Option<Database>>>);

pub(crate) struct SimulatedLedger {
    pub file: SimulatedFile,
    pub link: Link,
}

impl SimulatedFile {
    pub fn is_empty(&self) -> bool {
        self.0
            .lock()
            .as_ref()
            .is_none_or(|database| database.pages(Pages::from(0)).unwrap().is_empty())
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

    fn call<T: Send + 'static>(
        &self,
        risks: &'static [(Fault, u32)],
        work: impl FnOnce(&SimulatedFile) -> T + Send + 'static,
    ) -> Reply<T> {
        let (link, file, fails) = (
            self.link.clone(),
            self.file.clone(),
            self.draw(&[(Fault::LedgerFailure, 10)]).is_some(),
        );
        // A write may fail after it has been committed.
        let is_done = !fails || fastrand::bool();
        Box::pin(async move {
            let outcome = link.call(risks, move |_| Ok(is_done.then(|| work(&file)))).await;
            outcome.ok().flatten().filter(|_| !fails).ok_or_else(failure)
        })
    }
}

impl Ledger for SimulatedLedger {
    fn open(&self, archive: Archive) -> Reply<()> {
        self.call(&[(Fault::KillInLedger, 20)], move |file| match &*file.0.lock() {
            Some(database) => database.open(&archive).unwrap(),
            None => assert_eq!(archive.through, 0, "the ledger is missing"),
        })
    }

    fn find(&self, ids: Vec<Digest>, _: Digester) -> Reply<Vec<Payment>> {
        self.call(&[], |file| file.with(|database| database.find(ids)))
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
        self.call(&[], move |file| file.with(|database| database.pages(which)))
    }

    fn pages_before(&self, end: u64, count: usize) -> Reply<Vec<Page>> {
        self.call(&[], move |file| file.with(|database| database.pages_before(end, count)))
    }

    fn write(&self, changes: Unarchived, may_trim: bool) -> Reply<bool> {
        let lag = self.draw(&[(Fault::SlowLedger, 30)]).map_or(0, |_| fastrand::u64(..7_000));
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
            file.with(|database| database.write(&changes, may_trim))
        });
        Box::pin(async move {
            tokio::time::sleep(Duration::from_millis(lag)).await;
            written.await
        })
    }

    fn close(&self) -> Reply<()> {
        self.call(&[], |_| ())
    }

    fn disk(&self) -> Option<Disk> {
        None
    }
}
