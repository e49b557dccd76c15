//! The log in PostgreSQL, which any number of replicas share. It follows the same rules as Valkey's, in `log.sql`.

mod draft;
mod tidying;

use super::{
    Contents, Entry, Kind, Log, LogError, Page, Position, Purpose, Rejection, Request, Snapshot,
    Stamp,
};
use crate::StorageError;
use crate::format::VERSION;
use crate::postgres::Commit::{Durable, Lazy};
use crate::postgres::{BRIEF, Database, Fault, LENGTHY, Lane, Parameters, only};
use draft::PostgresDraft;
use std::sync::Arc;
use std::time::Duration;
use tidying::Tidying;
use tokio::time::Instant;
use tokio_postgres::Row;
use tokio_postgres::types::Type;

/// A replica says this often that it still runs.
const HEARTBEAT: Duration = Duration::from_secs(1);

/// For the calls of a rebuild, during which requests are refused anyway.
const PATIENT: Duration = Duration::from_secs(5);

pub(crate) struct PostgresLog {
    rounds: Lane,
    drafts: Arc<Lane>,
    tidying: Tidying,
    replica: i64,
    /// The replicas that ran when this one last served, for a roll call to wait for.
    peers: Vec<i64>,
    next_heartbeat: Instant,
}

impl PostgresLog {
    pub fn new(database: &Arc<Database>) -> Self {
        Self {
            rounds: Lane::new(database),
            drafts: Lane::new(database).into(),
            tidying: Tidying::start(Lane::new(database)),
            replica: fastrand::i64(..),
            peers: Vec::new(),
            next_heartbeat: Instant::now(),
        }
    }

    /// `None` if the position is not in the log.
    async fn exchange_once(&mut self, request: &Request<'_>) -> Result<Option<Page>, Fault> {
        let &Request { after, time, wall, append, deadline } = request;
        let archived = self.rounds.database.seen.lock().through as i64;
        let parameters: &Parameters<'_> = &[
            (&(VERSION as i32), Type::INT4),
            (&self.replica, Type::INT8),
            (&self.peers, Type::INT8_ARRAY),
            (&(Instant::now() >= self.next_heartbeat), Type::BOOL),
            (&(after.number as i64), Type::INT8),
            (&(after.token as i64), Type::INT8),
            (&time, Type::INT8),
            (&wall, Type::INT8),
            (&append.map(|own| own.token as i64), Type::INT8),
            (&append.map(|own| own.commands), Type::BYTEA),
            (&append.map(|own| own.is_barrier), Type::BOOL),
            (&archived, Type::INT8),
        ];
        let statement = "SELECT * FROM exchange($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)";
        let commit = if append.is_some() { Durable } else { Lazy };
        let row = only(self.rounds.call(deadline, commit, statement, parameters).await?)?;
        if let Some(running) = row.try_get("running")? {
            (self.peers, self.next_heartbeat) = (running, Instant::now() + HEARTBEAT);
        }
        let page = page(&row, after)?;
        if let Some(page) = &page {
            let last = page.entries.last().map_or(after, |entry| entry.position);
            self.rounds.database.seen.lock().position = last;
        }
        Ok(page)
    }
}

impl Log for PostgresLog {
    type Draft = PostgresDraft;

    const ROUND_TIMEOUT: Duration = BRIEF;

    fn kind(&self) -> Kind {
        Kind::Shared
    }

    async fn contents(&mut self) -> Result<Contents, LogError> {
        let statement = "SELECT oldest, newest, epoch, newest IS NULL AND (
            EXISTS (SELECT FROM entries) OR (SELECT through > 0 AND epoch IS NOT NULL FROM ledger)) FROM state";
        let read = |row: Row| {
            self.rounds.database.seen.lock().epoch = row.try_get::<_, Option<_>>(2)?.unwrap_or(0);
            Ok(match snapshot(&row, 0)?.zip(snapshot(&row, 1)?) {
                Some((oldest, newest)) => Contents::Snapshots { oldest, newest },
                None if row.try_get(3)? => Contents::Remnants,
                None => Contents::Nothing,
            })
        };
        self.rounds.ask(PATIENT, Lazy, statement, &[], read).await
    }

    async fn read_snapshot(
        &mut self,
        snapshot: Snapshot,
        chunk: u64,
    ) -> Result<Option<Vec<u8>>, LogError> {
        let statement = "SELECT EXISTS (SELECT FROM chunks WHERE snapshot = $1 AND place = 0),
            (SELECT bytes FROM chunks WHERE snapshot = $1 AND place = $2)";
        let parameters: &Parameters<'_> =
            &[(&(snapshot.id as i64), Type::INT8), (&(chunk as i64), Type::INT8)];
        let read = |row: Row| Ok(row.try_get::<_, bool>(0)?.then_some(row.try_get(1)?));
        self.rounds.ask(PATIENT, Lazy, statement, parameters, read).await?.ok_or(LogError::Diverged)
    }

    async fn exchange(&mut self, request: Request<'_>) -> Result<Page, LogError> {
        let page = match self.exchange_once(&request).await {
            // Reads can go on.
            Err(Fault::Rejected(cause)) if request.append.is_some() => {
                let page = self.exchange_once(&Request { append: None, ..request }).await;
                let rejection = Some(Rejection::Full(cause));
                page.map(|page| page.map(|page| Page { rejection, ..page }))
            }
            page => page,
        };
        page.map_err(|fault| self.rounds.database.log_error(fault))?.ok_or(LogError::Diverged)
    }

    async fn draft(&mut self, purpose: Purpose) -> Result<Option<PostgresDraft>, LogError> {
        let id = fastrand::i64(1..);
        let parameters: &Parameters<'_> =
            &[(&self.replica, Type::INT8), (&id, Type::INT8), (&purpose.name(), Type::TEXT)];
        let statement = "SELECT begin_draft($1, $2, $3)";
        let is_free: bool =
            self.rounds.ask(BRIEF, Lazy, statement, parameters, |row| row.try_get(0)).await?;
        Ok(is_free
            .then(|| PostgresDraft::new(self.drafts.clone(), id, purpose, self.peers.clone())))
    }

    async fn trim(&mut self, through: u64) -> Result<(), LogError> {
        let parameters: &Parameters<'_> = &[(&(through as i64), Type::INT8)];
        self.rounds.ask(BRIEF, Lazy, "SELECT trim_log($1)", parameters, |_| Ok(())).await?;
        self.tidying.ask();
        Ok(())
    }

    async fn close(&mut self) -> Result<(), LogError> {
        let leave = "WITH gone AS (DELETE FROM replicas WHERE replica = $1) SELECT";
        self.rounds.ask(BRIEF, Lazy, leave, &[(&self.replica, Type::INT8)], |_| Ok(())).await?;
        self.rounds.ask(LENGTHY, Lazy, "SELECT tidy()", &[], |_| Ok(())).await
    }

    fn error(&self, cause: String) -> StorageError {
        self.rounds.database.error(cause)
    }

    fn damaged(&self, _: Snapshot, how: String) -> StorageError {
        self.error(format!(
            "its snapshot is damaged: {how}. Restart no running replica: with its next snapshot, it replaces this one. \
             Without one, restore a backup"
        ))
    }
}

fn page(row: &Row, after: Position) -> Result<Option<Page>, tokio_postgres::Error> {
    let status: &str = row.try_get("status")?;
    let Some(newest) = snapshot(row, 5)?.filter(|_| status != "diverged") else { return Ok(None) };
    let (stamps, commands): (Vec<i64>, Vec<Vec<u8>>) =
        (row.try_get("stamps")?, row.try_get("commands")?);
    let entries = (after.number + 1..).zip(stamps.as_chunks().0).zip(commands);
    let entries = entries.map(|((number, &[token, time, wall]), commands)| Entry {
        position: Position { number, token: token as u64 },
        stamp: Stamp { time, wall },
        commands,
    });
    let busy = || Rejection::Full("another replica is rewriting the storage".into());
    Ok(Some(Page {
        entries: entries.collect(),
        is_last: status != "more",
        rejection: (status == "busy").then(busy),
        stamp: Stamp { time: row.try_get("end_time")?, wall: row.try_get("end_wall")? },
        newest,
        needs_snapshot: false,
        // No other session sees a commit until the synchronous standbys have it.
        is_confirmed: status != "more",
        is_in_roll_call: status == "roll call",
    }))
}

fn snapshot(row: &Row, column: usize) -> Result<Option<Snapshot>, tokio_postgres::Error> {
    let parts = row.try_get::<_, Option<Vec<i64>>>(column)?;
    let parts = parts.and_then(|parts| <[i64; 4]>::try_from(parts).ok());
    Ok(parts.map(|parts| {
        let [id, number, token, bytes] = parts.map(i64::cast_unsigned);
        Snapshot { id, position: Position { number, token }, bytes }
    }))
}
