//! The ledger's archive in PostgreSQL, which all replicas read and any may write. Its tables are in `ledger.sql`.
//!
//! It may be ahead of a replica, which winds each payment back to its own moment. So unlike a file, it is taken back only
//! when a snapshot has replaced the log, which begins an *epoch*.

mod open;
mod read;
mod rows;
mod write;

use super::{Ledger, PAGES_PER_READ, Pages, Reply};
use crate::postgres::{BRIEF, Database, Fault, LENGTHY, Lane};
use controls::Digest;
use payments::{Archive, Number, Page, Payment, Scan, Unarchived};
use std::sync::Arc;
use tokio::time::Instant;

#[derive(Clone)]
pub(crate) struct PostgresLedger(Arc<Lanes>);

struct Lanes {
    database: Arc<Database>,
    look_ups: Lane,
    searches: Lane,
    writes: Lane,
}

impl PostgresLedger {
    pub fn new(database: &Arc<Database>) -> Self {
        let [look_ups, searches, writes] = [(); 3].map(|()| Lane::new(database));
        Self(Arc::new(Lanes { database: database.clone(), look_ups, searches, writes }))
    }

    fn run<T, F: Future<Output = Result<T, Fault>> + Send + 'static>(
        &self,
        work: impl FnOnce(Arc<Lanes>) -> F,
    ) -> Reply<T> {
        let (database, work) = (self.0.database.clone(), work(self.0.clone()));
        Box::pin(async move { work.await.map_err(|fault| database.error(fault)) })
    }

    /// Empties it for a restore. Until the restored snapshot is published, no replica can use it.
    pub fn begin_restore(&self, archive: Archive) -> Reply<()> {
        self.run(|own| async move { own.begin_restore(&archive).await })
    }

    /// The pages must come in order. With the last, it becomes whole.
    pub fn restore(&self, archive: Archive, pages: Vec<Page>, is_last: bool) -> Reply<()> {
        self.run(|own| async move { own.restore(&archive, &pages, is_last).await })
    }
}

impl Lanes {
    /// The argument of `is_as_seen`.
    fn seen(&self) -> Vec<i64> {
        let seen = *self.database.seen.lock();
        let position = [seen.position.number, seen.position.token, seen.through];
        [seen.epoch].into_iter().chain(position.map(u64::cast_signed)).collect()
    }
}

fn soon() -> Instant {
    Instant::now() + BRIEF
}

fn eventually() -> Instant {
    Instant::now() + LENGTHY
}

impl Ledger for PostgresLedger {
    fn open(&self, archive: Archive) -> Reply<()> {
        self.run(|own| async move { own.open(&archive).await })
    }

    fn find(&self, ids: Vec<Digest>, digester: controls::Digester) -> Reply<Vec<Payment>> {
        self.run(|own| async move { own.find(ids, digester).await })
    }

    fn scan(&self, scan: Scan) -> Reply<Scan> {
        self.run(|own| async move { own.scan(scan).await })
    }

    fn payments(&self, numbers: Vec<Number>) -> Reply<Vec<Payment>> {
        self.run(|own| async move { own.payments(numbers).await })
    }

    fn pages(&self, which: Pages) -> Reply<Vec<Page>> {
        self.run(|own| async move {
            own.pages(&mut *own.searches.hold(eventually()).await?, which, PAGES_PER_READ).await
        })
    }

    fn pages_before(&self, end: u64, count: usize) -> Reply<Vec<Page>> {
        self.run(|own| async move {
            let which = Pages { indexes: 0..end, is_backwards: true };
            own.pages(&mut *own.look_ups.hold(soon()).await?, which, count).await
        })
    }

    fn write(&self, changes: Unarchived, may_trim: bool) -> Reply<bool> {
        self.run(|own| async move { own.write(&changes, may_trim).await })
    }
}
