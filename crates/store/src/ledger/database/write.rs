//! Adds, erases, trims and takes back payments. Each step is one transaction, and is safe to repeat.

use super::{Database, Result, ids, keys};
use crate::ledger::key_index;
use payments::{Archive, Number, Page, Payment, Unarchived};
use rusqlite::{Transaction, TransactionBehavior};
use std::collections::BTreeSet;

/// An erasure commits after this many pages, and a trim stops. That bounds the journal.
const PAGES_PER_STEP: usize = 1_024;

/// The filter of ids takes at most this fraction of the memory limit, beside it.
const ID_FILTER_SHARE: u64 = 32;

impl Database {
    /// See [`Ledger::write`](crate::ledger::Ledger::write). Trimming comes first, since it may free the space for the rest.
    pub fn write(&self, changes: &Unarchived, may_trim: bool) -> Result<bool> {
        let has_more_to_trim = may_trim && self.trim(&changes.archive)?;
        if changes.through > changes.archive.through {
            self.erase(&changes.archive)?;
            self.add(changes.payments(), changes.through)?;
        }
        let _moment = self.connection.unchecked_transaction()?;
        self.id_filter.renew(&self.connection, changes.memory_limit / ID_FILTER_SHARE);
        Ok(has_more_to_trim)
    }

    /// The payments must be in order. One that it has already is replaced.
    pub fn add(&self, payments: impl Iterator<Item = Payment>, through: Number) -> Result<()> {
        let (transaction, mut added_ids, mut payments) =
            (self.begin()?, Vec::new(), payments.peekable());
        let mut added_keys = key_index::Additions::default();
        while let Some(index) = payments.peek().map(|first| Page::index_of(first.number())) {
            let (mut page, mut earliest) =
                (self.page(index)?.unwrap_or_else(|| Page::new(index)), i64::MAX);
            while let Some(payment) =
                payments.next_if(|next| Page::index_of(next.number()) == index)
            {
                if !page.has(payment.number()) {
                    added_ids
                        .extend(payment.id_digest(&self.digester).map(|id| ids::entry(&id, index)));
                    payment.key_digests(&self.digester).for_each(|key| added_keys.add(&key, index));
                }
                earliest = earliest.min(payment.time());
                page.put(&payment);
            }
            self.store_page(&page, earliest)?;
        }
        keys::add(&transaction, added_keys)?;
        ids::add(&transaction, &self.id_filter, added_ids, self.ends()?.unwrap_or_default()[0])?;
        self.commit_through(transaction, through)
    }

    /// Takes back every change after this event.
    pub(super) fn roll_back(&self, through: Number) -> Result<()> {
        let transaction = self.begin()?;
        for index in
            self.indexes("SELECT page FROM summaries WHERE revision > ?", [through as i64])?
        {
            self.rewrite(&self.listed_page(index)?, |payment| payment.as_of(through))?;
        }

        self.commit_through(transaction, through)
    }

    fn erase(&self, archive: &Archive) -> Result<()> {
        let (mut indexes, [first, last]) = (BTreeSet::new(), self.ends()?.unwrap_or_default());
        for key in archive.erased_keys() {
            for period in key_index::period_of(first)..=key_index::period_of(last) {
                indexes.extend(keys::pages_with(&self.connection, key, period)?);
            }
        }
        for step in Vec::from_iter(indexes).chunks(PAGES_PER_STEP) {
            let transaction = self.begin()?;
            for page in step.iter().filter_map(|index| self.page(*index).transpose()) {
                self.rewrite(&page?, |payment| Some(archive.masked(payment)))?;
            }
            transaction.commit()?;
            self.checkpoint(false)?;
        }
        Ok(())
    }

    /// Returns whether more is left to trim.
    pub fn trim(&self, archive: &Archive) -> Result<bool> {
        let due = || -> Result<Option<Page>> {
            let first = self.ends()?.map(|[first, _]| self.listed_page(first)).transpose()?;
            Ok(first.filter(|page| {
                page.payments().next().is_some_and(|oldest| !archive.keeps(&oldest))
            }))
        };
        if due()?.is_none() {
            return Ok(false);
        }
        let (transaction, mut steps) = (self.begin()?, 0);
        while steps < PAGES_PER_STEP
            && let Some(page) = due()?
        {
            self.rewrite(&page, |payment| archive.keeps(&payment).then_some(payment))?;
            steps += 1;
        }

        let first = self.ends()?.map(|[first, _]| first);
        keys::drop_before(&transaction, first)?;
        if first.is_none() {
            ids::clear(&transaction)?;
        }
        // New payments fill a little free space soon enough. More than that is given back to the disk.
        if self.pragma("freelist_count")? > self.pragma("page_count")? / 16 {
            transaction.pragma_query(None, "incremental_vacuum", |_| Ok(()))?;
        }
        transaction.commit()?;
        Ok(steps == PAGES_PER_STEP)
    }

    /// Stores what `change` makes of each payment. The indexes stay as they are, since they only say where to look.
    fn rewrite(&self, page: &Page, change: impl FnMut(Payment) -> Option<Payment>) -> Result<()> {
        let new = page.filter_map(change);
        if new == *page { Ok(()) } else { self.store_page(&new, i64::MAX) }
    }

    /// Moves the journal's content into the file. Only `emptying` it also removes what it held before. Returns false if
    /// a reader is in the way.
    pub fn checkpoint(&self, emptying: bool) -> Result<bool> {
        let mode = if emptying { "TRUNCATE" } else { "RESTART" };
        Ok(!self.connection.query_row(&format!("PRAGMA wal_checkpoint({mode})"), [], |row| {
            row.get::<_, bool>(0)
        })?)
    }

    fn begin(&self) -> Result<Transaction<'_>> {
        Ok(Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?)
    }

    fn commit_through(&self, transaction: Transaction<'_>, through: Number) -> Result<()> {
        transaction.execute("UPDATE ledger SET through = ?", [through as i64])?;
        Ok(transaction.commit()?)
    }
}
