//! Finds payments. Each call reads one moment of the file.

use super::{Database, Result, ids, keys};
use crate::ledger::{PAGES_PER_READ, Pages, key_index};
use controls::Digest;
use payments::{Number, Page, Payment, Scan};
use std::collections::{BTreeMap, BTreeSet};

impl Database {
    /// See [`Ledger::find`](crate::ledger::Ledger::find). Each page is read once, since a retried batch has its ids together.
    pub fn find(&self, wanted: Vec<Digest>) -> Result<Vec<Payment>> {
        let (_moment, mut found) = (self.connection.unchecked_transaction()?, BTreeMap::new());
        let (wanted, mut indexes) = (BTreeSet::from_iter(wanted), BTreeSet::new());
        for id in &wanted {
            indexes.extend(ids::pages_with(&self.connection, id)?);
        }
        for index in indexes {
            let Some(page) = self.page(index)? else { continue };
            let with_id = |payment: Payment| {
                Some((payment.id_digest(&self.digester).filter(|id| wanted.contains(id))?, payment))
            };
            found.extend(page.payments().filter_map(with_id));
        }
        Ok(found.into_values().collect())
    }

    /// See [`Ledger::scan`](crate::ledger::Ledger::scan).
    pub fn scan(&self, mut scan: Scan) -> Result<Scan> {
        let (_moment, wanted) = (self.connection.unchecked_transaction()?, scan.pages());
        if let Some(id) = scan.id() {
            self.feed(&mut scan, ids::pages_with(&self.connection, &id)?)?;
        } else if let Some(key) = scan.key() {
            let [first, last] = self.ends()?.unwrap_or_default();
            for period in (key_index::period_of(first.max(wanted.start))
                ..=key_index::period_of(last.min(wanted.end)))
                .rev()
            {
                if !self.feed(&mut scan, keys::pages_with(&self.connection, &key, period)?)? {
                    break;
                }
            }
        } else {
            let (query, mut end) = (
                "SELECT page FROM summaries WHERE page < ? AND earliest < ? ORDER BY page DESC LIMIT ?",
                wanted.end,
            );
            while let indexes =
                self.indexes(query, (end as i64, scan.end_time(), PAGES_PER_READ as i64))?
                && let Some(&last) = indexes.last()
            {
                end = if self.feed(&mut scan, indexes)? && last > wanted.start { last } else { 0 };
            }
        }
        Ok(scan)
    }

    /// Returns whether the scan wants more.
    fn feed(&self, scan: &mut Scan, indexes: Vec<u64>) -> Result<bool> {
        let wanted = scan.pages();
        for index in indexes.into_iter().filter(|index| wanted.contains(index)) {
            if self.page(index)?.is_some_and(|page| !scan.read(&page)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// See [`Ledger::payments`](crate::ledger::Ledger::payments).
    pub fn payments(&self, numbers: &[Number]) -> Result<Vec<Payment>> {
        let (_moment, mut found) = (self.connection.unchecked_transaction()?, Vec::new());
        for same in numbers.chunk_by(|one, next| Page::index_of(*one) == Page::index_of(*next)) {
            let page = self.page(Page::index_of(same[0]))?;
            found.extend(same.iter().filter_map(|number| page.as_ref()?.get(*number)));
        }
        Ok(found)
    }

    /// Up to `count` of those that have payments.
    pub fn pages(&self, Pages { indexes, is_backwards }: Pages, count: usize) -> Result<Vec<Page>> {
        let order = if is_backwards { "DESC" } else { "ASC" };
        let query = format!(
            "SELECT page FROM summaries WHERE page >= ? AND page < ? ORDER BY page {order} LIMIT ?"
        );
        let _moment = self.connection.unchecked_transaction()?;
        let listed =
            self.indexes(&query, [indexes.start as i64, indexes.end as i64, count as i64])?;
        listed.into_iter().map(|index| self.listed_page(index)).collect()
    }
}
