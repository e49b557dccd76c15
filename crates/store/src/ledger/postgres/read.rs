//! Finds payments. No read lasts for more than one statement, so none holds up a vacuum.

use super::{Lanes, PAGES_PER_READ, eventually, rows, soon};
use crate::ledger::{Pages, key_index};
use crate::postgres::{Commit, Connection, Fault, Parameters, only};
use controls::{Digest, Digester, KeyDigest};
use itertools::Itertools;
use payments::{Number, Page, Payment, Scan};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use tokio_postgres::Row;
use tokio_postgres::types::Type;

/// A large batch has more time for its ids, since each may need a block from the disk.
const PATIENCE_PER_ID: Duration = Duration::from_micros(500);

/// The records of the pages in `$2`.
const IN_PAGES: &str = "SELECT record FROM unnest($2) AS page,
    LATERAL (SELECT record FROM records WHERE number >= page << 7 AND number < (page + 1) << 7 OFFSET 0) AS own
    WHERE is_as_seen($1)";

fn signed(numbers: &[u64]) -> Vec<i64> {
    numbers.iter().map(|number| *number as i64).collect()
}

/// No number is beyond a `bigint`, though the end of a range may be.
fn first_number(page: u64) -> i64 {
    Page::numbers_of(page.min(1 << 55)).start as i64
}

impl Lanes {
    /// The statement's first parameter is for `is_as_seen`, and its second a list of numbers.
    async fn read(
        &self,
        connection: &mut Connection,
        statement: &str,
        numbers: &[i64],
    ) -> Result<Vec<Row>, Fault> {
        let parameters: &Parameters<'_> =
            &[(&self.seen(), Type::INT8_ARRAY), (&numbers, Type::INT8_ARRAY)];
        connection.call(Commit::Lazy, statement, parameters).await
    }

    /// Those whose ids' digests start like any of these.
    pub(super) async fn with_ids(
        &self,
        connection: &mut Connection,
        ids: &[i64],
    ) -> Result<Vec<Row>, Fault> {
        let schema = &self.database.schema;
        let parameters: &Parameters<'_> =
            &[(schema, Type::TEXT), (&self.seen(), Type::INT8_ARRAY), (&ids, Type::INT8_ARRAY)];
        connection.query(&format!("SELECT {schema}.records_with_ids($1, $2, $3)"), parameters).await
    }

    /// See [`Ledger::find`](crate::ledger::Ledger::find).
    pub(super) async fn find(
        &self,
        ids: Vec<Digest>,
        digester: Digester,
    ) -> Result<Vec<Payment>, Fault> {
        let deadline = soon() + PATIENCE_PER_ID * ids.len() as u32;
        let indexed = ids.iter().map(rows::indexed).collect_vec();
        let found = self.with_ids(&mut *self.look_ups.hold(deadline).await?, &indexed).await?;
        if found.is_empty() {
            return Ok(Vec::new());
        }
        let wanted = BTreeSet::from_iter(ids);
        let with_id = |payment: Payment| {
            Some((payment.id_digest(&digester).filter(|id| wanted.contains(id))?, payment))
        };
        let newest = BTreeMap::from_iter(rows::payments(&found)?.into_iter().filter_map(with_id));
        Ok(newest.into_values().collect())
    }

    /// See [`Ledger::payments`](crate::ledger::Ledger::payments).
    pub(super) async fn payments(&self, numbers: Vec<Number>) -> Result<Vec<Payment>, Fault> {
        let statement = "SELECT record FROM records WHERE is_as_seen($1) AND number = ANY ($2)";
        let connection = &mut *self.searches.hold(eventually()).await?;
        rows::payments(&self.read(connection, statement, &signed(&numbers)).await?)
    }

    /// Up to `count` of those that have records. The records of that many whole pages cover at least as many.
    pub(super) async fn pages(
        &self,
        connection: &mut Connection,
        Pages { indexes, is_backwards }: Pages,
        count: usize,
    ) -> Result<Vec<Page>, Fault> {
        let order = if is_backwards { "DESC" } else { "ASC" };
        let statement = format!(
            "SELECT record FROM records WHERE is_as_seen($1) AND number >= ($2)[1] AND number < ($2)[2]
             ORDER BY number {order} LIMIT ($2)[3]"
        );
        let bounds = [indexes.start, indexes.end, count as u64].map(first_number);
        let mut pages = rows::pages(&self.read(connection, &statement, &bounds).await?)?;
        if is_backwards {
            pages.reverse();
        }
        pages.truncate(count);
        Ok(pages)
    }

    pub(super) async fn in_pages(
        &self,
        connection: &mut Connection,
        pages: &[i64],
    ) -> Result<Vec<Row>, Fault> {
        self.read(connection, IN_PAGES, pages).await
    }

    /// Those that may have the key, newest first.
    pub(super) async fn pages_with(
        &self,
        connection: &mut Connection,
        key: &KeyDigest,
    ) -> Result<Vec<u64>, Fault> {
        let statement = "SELECT min(page), max(page) FROM summaries";
        let ends = only(connection.call(Commit::Lazy, statement, &[]).await?)?;
        let [first, last] = [ends.try_get(0)?, ends.try_get(1)?]
            .map(|page: Option<i64>| key_index::period_of(page.unwrap_or(0).unsigned_abs()));
        let buckets = (first..=last).map(|period| key_index::bucket_of(key, period)).collect_vec();
        let statement =
            "SELECT bucket, entries FROM key_index WHERE is_as_seen($1) AND bucket = ANY ($2)
            ORDER BY bucket DESC";
        let mut pages = Vec::new();
        for row in self.read(connection, statement, &buckets).await? {
            pages.extend(key_index::pages_with(key, row.try_get(0)?, row.try_get(1)?));
        }
        Ok(pages)
    }

    /// See [`Ledger::scan`](crate::ledger::Ledger::scan).
    pub(super) async fn scan(&self, mut scan: Scan) -> Result<Scan, Fault> {
        let (connection, wanted) = (&mut *self.searches.hold(eventually()).await?, scan.pages());
        if let Some(id) = scan.id() {
            let pages = rows::pages(&self.with_ids(connection, &[rows::indexed(&id)]).await?)?;
            feed(&mut scan, &pages);
        } else if let Some(key) = scan.key() {
            let mut indexes = self.pages_with(connection, &key).await?;
            indexes.retain(|index| wanted.contains(index));
            for some in indexes.chunks(PAGES_PER_READ) {
                let pages = rows::pages(&self.in_pages(connection, &signed(some)).await?)?;
                if !feed(&mut scan, &pages) {
                    break;
                }
            }
        } else {
            let statement = "SELECT page FROM summaries WHERE is_as_seen($1) AND page < ($2)[1] AND earliest < ($2)[2]
                ORDER BY page DESC LIMIT ($2)[3]";
            let mut end = wanted.end as i64;
            while end > wanted.start as i64 {
                let bounds = [end, scan.end_time(), PAGES_PER_READ as i64];
                let listed = self.read(connection, statement, &bounds).await?;
                let some: Vec<i64> = listed.iter().map(|row| row.try_get(0)).try_collect()?;
                let pages = rows::pages(&self.in_pages(connection, &some).await?)?;
                end = some.last().copied().filter(|_| feed(&mut scan, &pages)).unwrap_or(0);
            }
        }
        Ok(scan)
    }
}

/// The pages are oldest first. Returns whether the scan wants more.
fn feed(scan: &mut Scan, pages: &[Page]) -> bool {
    let wanted = scan.pages();
    pages.iter().rev().filter(|page| wanted.contains(&page.index())).all(|page| scan.read(page))
}
