//! Brings the ledger in step with a state: at a start, after a snapshot has replaced the log, and for a restore.

use super::write::{PAGES_PER_ERASURE, commit, note_end};
use super::{Lanes, eventually, rows, soon};
use crate::postgres::{Commit, Connection, Fault, LENGTHY, Parameters, only};
use payments::{Archive, Number, Page};
use tokio_postgres::Row;
use tokio_postgres::types::Type;

const STANDING: &str = "SELECT identity, ledger.epoch, state.epoch, through, accepted_loss,
    ledger.newest IS NULL OR EXISTS (SELECT FROM records WHERE number = ledger.newest) FROM ledger, state";

struct Standing {
    /// Otherwise it is new, or holds the payments of another state.
    is_own: bool,
    epoch: Option<i64>,
    epoch_of_log: Option<i64>,
    through: Number,
    accepted_loss: Option<i64>,
    has_newest: bool,
}

impl Standing {
    fn of(rows: Vec<Row>, archive: &Archive) -> Result<Self, Fault> {
        let row = only(rows)?;
        Ok(Self {
            is_own: row.try_get::<_, Option<&[u8]>>(0)? == Some(&archive.identity()),
            epoch: row.try_get(1)?,
            epoch_of_log: row.try_get(2)?,
            through: row.try_get::<_, i64>(3)?.unsigned_abs(),
            accepted_loss: row.try_get(4)?,
            has_newest: row.try_get(5)?,
        })
    }

    /// Begins a transaction once no other replica writes.
    async fn locked(connection: &mut Connection, archive: &Archive) -> Result<Self, Fault> {
        connection.begin().await?;
        connection.script("SELECT FROM ledger FOR UPDATE").await?;
        Self::of(connection.query(STANDING, &[]).await?, archive)
    }

    fn is_whole_for(&self, archive: &Archive) -> bool {
        self.is_own && self.has_newest && self.through >= archive.through
    }
}

impl Lanes {
    /// See [`Ledger::open`](crate::ledger::Ledger::open).
    pub(super) async fn open(&self, archive: &Archive) -> Result<(), Fault> {
        let epoch = {
            let seen = &mut *self.database.seen.lock();
            seen.through = archive.through;
            Some(seen.epoch)
        };
        let found = self.look_ups.call(soon(), Commit::Lazy, STANDING, &[]).await?;
        let found = Standing::of(found, archive)?;
        if found.epoch == epoch && found.is_whole_for(archive) {
            // A replica whose look-ups fail must not seem ready.
            return self.with_ids(&mut *self.look_ups.hold(soon()).await?, &[]).await.map(drop);
        }
        self.require_accepted(&found, archive)?;
        let connection = &mut *self.writes.hold(eventually()).await?;
        let found = Standing::locked(connection, archive).await?;
        let accepted = self.require_accepted(&found, archive);
        if accepted.is_err() || found.epoch_of_log != epoch {
            connection.commit().await?;
            return accepted.and(Err(Fault::Unreachable("its log has been replaced again".into())));
        }
        connection.deadline += 10 * LENGTHY;
        connection.script("SET LOCAL statement_timeout = 0").await?;
        let goes_on = found.is_own && found.epoch == epoch;
        if !found.is_own {
            connection.script("TRUNCATE records, summaries, key_index").await?;
        } else if !goes_on && found.through > archive.through {
            roll_back(connection, archive).await?;
        }
        claim(connection, archive, epoch).await?;
        let through = archive.through.max(if goes_on { found.through } else { 0 });
        if !found.is_whole_for(archive) && archive.may_hold_any() {
            note_end(connection, through).await?;
            self.accept_loss(connection, archive, found.through).await?;
        }
        commit(connection, through).await
    }

    /// Its rows are as they stood at the event `stored`.
    async fn accept_loss(
        &self,
        connection: &mut Connection,
        archive: &Archive,
        stored: Number,
    ) -> Result<(), Fault> {
        for some in
            self.pages_erased_after(connection, archive, stored).await?.chunks(PAGES_PER_ERASURE)
        {
            self.mask(connection, archive, some).await?;
        }
        // The holds that are still open are in memory. Any other would free its amount a second time.
        connection.script("DELETE FROM records WHERE status = 'held'").await?;
        tracing::warn!("going on without the payments that the ledger has lost, as accepted");
        Ok(())
    }

    fn require_accepted(&self, found: &Standing, archive: &Archive) -> Result<(), Fault> {
        let (needed, schema) = (archive.through, &self.database.schema);
        if found.is_whole_for(archive)
            || !archive.may_hold_any()
            || found.accepted_loss == Some(needed as i64)
        {
            return Ok(());
        }
        let how = match found {
            Standing { is_own: false, .. } => "it is empty".into(),
            Standing { has_newest: false, .. } => "its newest rows have been deleted".into(),
            Standing { through, .. } => format!("it ends at event {through}"),
        };
        Err(Fault::Fatal(format!(
            "history is missing from the ledger: {how}, and it must reach event {needed}. No replica serves until you choose. \
             Bring back a newer copy of the database, or go on without those payments, though a retry of one then counts \
             again: UPDATE {schema}.ledger SET accepted_loss = {needed}"
        )))
    }

    pub(super) async fn begin_restore(&self, archive: &Archive) -> Result<(), Fault> {
        let connection = &mut *self.writes.hold(eventually()).await?;
        Standing::locked(connection, archive).await?;
        connection.script("TRUNCATE records, summaries, key_index").await?;
        claim(connection, archive, None).await?;
        commit(connection, 0).await
    }

    pub(super) async fn restore(
        &self,
        archive: &Archive,
        pages: &[Page],
        is_last: bool,
    ) -> Result<(), Fault> {
        let connection = &mut *self.writes.hold(eventually()).await?;
        let found = Standing::locked(connection, archive).await?;
        if !found.is_own || found.epoch.is_some() {
            connection.commit().await?;
            return Err(Fault::Fatal(
                "a replica has started on it meanwhile, so nothing was restored".into(),
            ));
        }
        rows::store(connection, archive, pages.iter().flat_map(Page::payments), 0).await?;
        commit(connection, if is_last { archive.through } else { 0 }).await
    }
}

async fn claim(
    connection: &mut Connection,
    archive: &Archive,
    epoch: Option<i64>,
) -> Result<(), Fault> {
    let parameters: &Parameters<'_> =
        &[(&&archive.identity()[..], Type::BYTEA), (&epoch, Type::INT8)];
    let statement = "UPDATE ledger SET identity = $1, epoch = $2, accepted_loss = NULL";
    connection.query(statement, parameters).await.map(drop)
}

/// Takes back every change after the archive's last event.
async fn roll_back(connection: &mut Connection, archive: &Archive) -> Result<(), Fault> {
    let through: &Parameters<'_> = &[(&(archive.through as i64), Type::INT8)];
    connection.query("DELETE FROM records WHERE number > $1", through).await?;
    let changed = "SELECT page FROM summaries WHERE revision > $1 AND page << 7 <= $1";
    for row in connection.query(changed, through).await? {
        let page: i64 = row.try_get(0)?;
        let select =
            "SELECT record FROM records WHERE number >= $1 << 7 AND number < ($1 + 1) << 7";
        let stored = rows::payments(&connection.query(select, &[(&page, Type::INT8)]).await?)?;
        let later = stored.into_iter().filter(|own| own.revision() > archive.through);
        let wound_back = later.filter_map(|own| own.as_of(archive.through));
        rows::store(connection, archive, wound_back, Number::MAX).await?;
    }
    Ok(())
}
