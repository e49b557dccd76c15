//! Adds, erases and trims payments. Each step is one short transaction, and any replica may repeat it.

use super::{Lanes, eventually, rows};
use crate::ledger::{Pages, key_index};
use crate::postgres::{Connection, Fault, Parameters, only};
use payments::{Archive, Number, Page, Payment, Unarchived};
use std::collections::BTreeSet;
use tokio_postgres::types::Type;

/// An erasure commits after this many pages.
pub(super) const PAGES_PER_ERASURE: usize = 64;
/// A trim stops after this many.
const PAGES_PER_TRIM: u64 = 1_024;

pub(super) async fn note_end(connection: &mut Connection, through: Number) -> Result<(), Fault> {
    let note = "UPDATE ledger SET through = $1, newest = (SELECT max(number) FROM records)";
    connection.query(note, &[(&(through as i64), Type::INT8)]).await.map(drop)
}

/// Ends a change of the records.
pub(super) async fn commit(connection: &mut Connection, through: Number) -> Result<(), Fault> {
    note_end(connection, through).await?;
    connection.commit().await
}

impl Lanes {
    /// Begins a transaction once no other replica writes, and gives the event that the ledger is whole through.
    async fn take_turn(&self, connection: &mut Connection) -> Result<Number, Fault> {
        connection.deadline = eventually();
        connection.begin().await?;
        let row = only(connection.query("SELECT through FROM ledger FOR UPDATE", &[]).await?)?;
        connection.query("SELECT is_as_seen($1)", &[(&self.seen(), Type::INT8_ARRAY)]).await?;
        Ok(row.try_get::<_, i64>(0)?.unsigned_abs())
    }

    /// See [`Ledger::write`](crate::ledger::Ledger::write).
    pub(super) async fn write(&self, changes: &Unarchived, may_trim: bool) -> Result<bool, Fault> {
        let (connection, archive) = (&mut *self.writes.hold(eventually()).await?, &changes.archive);
        self.note_whole(archive.through);
        let has_more_to_trim = may_trim && self.trim(connection, archive).await?;
        if changes.through > archive.through {
            self.add(connection, changes).await?;
            self.note_whole(changes.through);
        }
        Ok(has_more_to_trim)
    }

    async fn add(&self, connection: &mut Connection, changes: &Unarchived) -> Result<(), Fault> {
        loop {
            let erased_at = self.erase(connection, &changes.archive).await?;
            let stored = self.take_turn(connection).await?;
            if stored >= changes.through {
                return connection.commit().await;
            }
            // Otherwise a replica that had not heard of the erasure may have added the key's text meanwhile.
            if erased_at.is_none_or(|own| own == stored) {
                rows::store(connection, &changes.archive, changes.payments_after(stored), stored)
                    .await?;
                return commit(connection, changes.through).await;
            }
            connection.commit().await?;
        }
    }

    fn note_whole(&self, through: Number) {
        let seen = &mut *self.database.seen.lock();
        seen.through = seen.through.max(through);
    }

    /// Gives the event that the ledger was whole through when it began. `None` if no key has been erased.
    async fn erase(
        &self,
        connection: &mut Connection,
        archive: &Archive,
    ) -> Result<Option<Number>, Fault> {
        if archive.erased_keys().next().is_none() {
            return Ok(None);
        }
        let begun = self.take_turn(connection).await?;
        connection.commit().await?;
        for some in self
            .pages_erased_after(connection, archive, archive.through)
            .await?
            .chunks(PAGES_PER_ERASURE)
        {
            self.take_turn(connection).await?;
            self.mask(connection, archive, some).await?;
            connection.commit().await?;
        }
        Ok(Some(begun))
    }

    /// Those that may have a key which has been erased since this event.
    pub(super) async fn pages_erased_after(
        &self,
        connection: &mut Connection,
        archive: &Archive,
        event: Number,
    ) -> Result<Vec<i64>, Fault> {
        let mut indexes = BTreeSet::new();
        for key in Vec::from_iter(archive.keys_erased_after(event).copied()) {
            connection.deadline = connection.deadline.max(eventually());
            indexes
                .extend(self.pages_with(connection, &key).await?.into_iter().map(u64::cast_signed));
        }
        Ok(Vec::from_iter(indexes))
    }

    pub(super) async fn mask(
        &self,
        connection: &mut Connection,
        archive: &Archive,
        pages: &[i64],
    ) -> Result<(), Fault> {
        let stored = rows::payments(&self.in_pages(connection, pages).await?)?;
        let masked = |own: Payment| Some(archive.masked(own.clone())).filter(|new| *new != own);
        rows::store(connection, archive, stored.into_iter().filter_map(masked), Number::MAX).await
    }

    /// Those that are forgotten come before all others, so it halves its way to the border, and deletes by number.
    /// Returns whether more is left to trim.
    async fn trim(&self, connection: &mut Connection, archive: &Archive) -> Result<bool, Fault> {
        let (mut end, mut last_forgotten) = (u64::MAX, None);
        let (mut start, mut probe) = (0, 0);
        while start < end {
            let which = Pages { indexes: probe..end, is_backwards: false };
            let Some(page) = self.pages(connection, which, 1).await?.pop() else {
                end = probe;
                probe = start.midpoint(end);
                continue;
            };
            let forgotten = page.payments().take_while(|own| !archive.keeps(own)).last();
            match forgotten {
                Some(own) => (start, last_forgotten) = (page.index() + 1, Some(own.number())),
                None => end = probe,
            }
            end = if probe == 0 { end.min(page.index() + PAGES_PER_TRIM) } else { end };
            probe = start.midpoint(end);
        }
        let Some(last) = last_forgotten else { return Ok(false) };
        let through = self.take_turn(connection).await?;
        let delete = "WITH gone AS (DELETE FROM records WHERE number <= $1)
            SELECT (SELECT min(number) FROM records), (SELECT min(number) FROM records WHERE number > $1)";
        let row = only(connection.query(delete, &[(&(last as i64), Type::INT8)]).await?)?;
        let [oldest, left] = [row.try_get(0)?, row.try_get(1)?]
            .map(|number: Option<i64>| Some(Page::index_of(number?.unsigned_abs())));
        let delete = "WITH gone AS (DELETE FROM summaries WHERE page < $1) DELETE FROM key_index WHERE bucket < $2";
        let bounds: &Parameters<'_> = &[
            (&left.map_or(i64::MAX, u64::cast_signed), Type::INT8),
            (&key_index::first_bucket_for(left), Type::INT8),
        ];
        connection.query(delete, bounds).await?;
        commit(connection, through).await?;
        Ok(oldest.zip(left).is_some_and(|(oldest, left)| left - oldest >= PAGES_PER_TRIM))
    }
}
