//! The log that keeps nothing.

use super::{
    Contents, Draft, Entry, Kind, Log, LogError, Page, Position, Purpose, Request, Snapshot,
};
use crate::StorageError;
use window::Millis;

pub(crate) struct MemoryLog;

impl Log for MemoryLog {
    type Draft = Self;

    fn kind(&self) -> Kind {
        Kind::Volatile
    }

    async fn contents(&mut self) -> Result<Contents, LogError> {
        Ok(Contents::Nothing)
    }

    async fn read_snapshot(&mut self, _: Snapshot, _: u64) -> Result<Option<Vec<u8>>, LogError> {
        Ok(None)
    }

    async fn exchange(&mut self, request: Request<'_>) -> Result<Page, LogError> {
        let stamp = request.stamp_after(0);
        let entry = request.append.map(|append| Entry {
            position: Position { number: request.after.number + 1, token: append.token },
            stamp,
            commands: Vec::new(),
        });
        Ok(Page { entries: entry.into_iter().collect(), is_last: true, stamp, ..Page::default() })
    }

    async fn draft(&mut self, _: Purpose) -> Result<Option<Self>, LogError> {
        Ok(Some(Self))
    }

    async fn trim(&mut self, _: u64) -> Result<(), LogError> {
        Ok(())
    }

    fn error(&self, cause: String) -> StorageError {
        StorageError::io("memory", cause)
    }

    fn damaged(&self, _: Snapshot, how: String) -> StorageError {
        self.error(how)
    }
}

impl Draft for MemoryLog {
    async fn add(&mut self, _: Vec<u8>) -> Result<(), LogError> {
        Ok(())
    }

    async fn publish(self, _: Position, _: Millis) -> Result<Snapshot, LogError> {
        Ok(Snapshot::default())
    }
}
