//! Reads earlier formats. Format 1 kept a log and no snapshot, so the pipeline cannot start from it. It first asks for
//! that state here, and stores it as a snapshot. Format 1 is deleted only once that is in place.

mod database;
mod directory;
mod facts;
pub(crate) mod format_2;
mod valkey;

use crate::GivenSettings;
use crate::log::memory::MemoryLog;
use crate::log::postgres::PostgresLog;
use crate::log::{Log, LogError};
use crate::machine::Machine;

/// A log whose storage may still be of format 1.
pub(crate) trait Migrate: Log {
    /// The state, if the storage is of format 1. Call it before anything else, and again once the state is stored.
    fn unmigrated(
        &mut self,
        _given: GivenSettings,
    ) -> impl Future<Output = Result<Option<Machine>, LogError>> + Send {
        std::future::ready(Ok(None))
    }
}

impl Migrate for MemoryLog {}

impl Migrate for PostgresLog {}

#[cfg(test)]
impl Migrate for crate::log::simulated::SimulatedLog {}

/// Frees what has expired, as the log may hold far more than the state does.
fn sweep(machine: &mut Machine) {
    while machine.book.sweep_step() {}
}
