//! Finds payments and denials, in memory and in the ledger's archive.

use super::Store;
use crate::SearchError;
use crate::blocking::blocking;
use crate::ledger::Pages;
use controls::Page;
use payments::{Book, Entries, Number, Query, Statement, Status, UnknownControl};

/// A page ends early, even if it is empty, once about this many payments have been read for it.
const MAX_WORK: usize = 400_000;

impl Store {
    /// Newest first. It holds every write that was answered before this call.
    pub async fn search(&self, mut query: Query) -> Result<Page<Statement, Number>, SearchError> {
        let (mut turn, mut found, mut work) =
            (self.search_lock.clone().lock_owned().await, Vec::new(), 0);
        let unreadable = |error| self.shared.unreadable(&error);
        drop(self.caught_up(Book::next_event).await?);
        while found.len() <= query.limit && work < MAX_WORK && query.before != Some(0) {
            let excerpt = {
                let mut state = self.shared.lock();
                let now = state.reading_time(Book::next_event)?;
                state
                    .machine
                    .book
                    .excerpt(&query, now)
                    .map_err(|UnknownControl(name)| SearchError::UnknownControl(name))?
            };
            let of_archive = match self.shared.ledger.as_ref().zip(excerpt.scan_of_archive()) {
                Some((ledger, scan)) => Some(ledger.scan(scan).await.map_err(unreadable)?),
                None => None,
            };
            let stretch;
            (stretch, turn) = if excerpt.is_quick() {
                (excerpt.merge(of_archive), turn)
            } else {
                // It goes on if its request is dropped, so it holds the turn itself.
                blocking(move || Ok((excerpt.merge(of_archive), turn))).await.map_err(unreadable)?
            };
            // The id of an increment leads to the payment that it raised.
            let increment = stretch.found.first().filter(|own| {
                query.id.is_some() && !query.only_denials && own.status != Status::Denied
            });
            if let Some(raised) = increment.and_then(|own| own.increments.clone()) {
                query.id = Some(raised);
                work += 1;
                continue;
            }
            found.extend(stretch.found);
            (query.before, work) = (Some(stretch.next), work + stretch.work);
        }
        let sized = found.into_iter().map(|statement: Statement| (statement.bytes(), statement));
        let mut page = Page::of(sized, query.limit, |last| last.number);
        page.next = page.next.or(query.before.filter(|next| *next > 0));
        Ok(page)
    }

    /// Like [`Self::search`], but oldest first from above the number `after`. It reads one stretch, and uses no index.
    pub async fn entries(&self, query: &Query, after: Number) -> Result<Entries, SearchError> {
        let turn = self.search_lock.clone().lock_owned().await;
        drop(self.caught_up(Book::next_event).await?);
        let sequel = {
            let mut state = self.shared.lock();
            let now = state.reading_time(Book::next_event)?;
            let sequel = state.machine.book.sequel(query, after, now);
            sequel.map_err(|UnknownControl(name)| SearchError::UnknownControl(name))?
        };
        let unreadable = |error| self.shared.unreadable(&error);
        let archived = match self.shared.ledger.as_ref().zip(sequel.first_archived_page()) {
            Some((ledger, first)) => ledger.pages(Pages::from(first)).await.map_err(unreadable)?,
            None => Vec::new(),
        };
        // It goes on if its request is dropped, so it holds the turn itself.
        let merged = blocking(move || Ok((sequel.merge(&archived), turn)));
        Ok(merged.await.map_err(unreadable)?.0)
    }
}
