//! A snapshot on its way into PostgreSQL.

use super::snapshot;
use crate::log::{Draft, LogError, Position, Purpose, Snapshot};
use crate::postgres::Commit::{Durable, Lazy};
use crate::postgres::{Lane, Parameters};
use std::sync::Arc;
use std::time::Duration;
use tokio_postgres::types::Type;
use window::Millis;

/// After this long, the other replicas take its writer for gone.
const PATIENCE: Duration = Duration::from_secs(10);

/// One that is given up is deleted after the next.
pub(crate) struct PostgresDraft {
    lane: Arc<Lane>,
    id: i64,
    purpose: Purpose,
    peers: Vec<i64>,
    chunks: i64,
    bytes: i64,
}

impl PostgresDraft {
    pub(super) fn new(lane: Arc<Lane>, id: i64, purpose: Purpose, peers: Vec<i64>) -> Self {
        Self { lane, id, purpose, peers, chunks: 0, bytes: 0 }
    }

    async fn send(&self, chunk: Option<&[u8]>) -> Result<(), LogError> {
        let parameters: &Parameters<'_> =
            &[(&self.id, Type::INT8), (&self.chunks, Type::INT8), (&chunk, Type::BYTEA)];
        let statement = "SELECT add_chunk($1, $2, $3)";
        let is_taken = self.lane.ask(PATIENCE, Lazy, statement, parameters, |row| row.try_get(0));
        if is_taken.await? { Ok(()) } else { Err(LogError::Diverged) }
    }
}

impl Draft for PostgresDraft {
    async fn add(&mut self, chunk: Vec<u8>) -> Result<(), LogError> {
        self.send(Some(&chunk)).await?;
        (self.chunks, self.bytes) = (self.chunks + 1, self.bytes + chunk.len() as i64);
        Ok(())
    }

    async fn renew(&mut self) -> Result<(), LogError> {
        self.send(None).await
    }

    async fn publish(self, after: Position, time: Millis) -> Result<Snapshot, LogError> {
        let parameters: &Parameters<'_> = &[
            (&self.id, Type::INT8),
            (&(after.number as i64), Type::INT8),
            (&(after.token as i64), Type::INT8),
            (&time, Type::INT8),
            (&self.chunks, Type::INT8),
            (&self.bytes, Type::INT8),
            (&self.peers, Type::INT8_ARRAY),
        ];
        // Rounds wait for this commit, and a checkpoint that a crash takes back loses nothing.
        let is_checkpoint = self.purpose == Purpose::Checkpoint;
        let commit = if is_checkpoint { Lazy } else { Durable };
        let statement = "SELECT publish($1, $2, $3, $4, $5, $6, $7)";
        let reply = self.lane.ask(PATIENCE, commit, statement, parameters, |row| snapshot(&row, 0));
        let published = reply.await?.ok_or(LogError::Diverged)?;
        if !is_checkpoint {
            self.lane.database.seen.lock().epoch = self.id;
        }
        Ok(published)
    }

    async fn abandon(self) -> Result<(), LogError> {
        let parameters: &Parameters<'_> = &[(&self.id, Type::INT8)];
        self.lane.ask(PATIENCE, Lazy, "SELECT end_draft($1)", parameters, |_| Ok(())).await
    }
}
