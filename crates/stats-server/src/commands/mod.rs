//! What the binary can be asked to do, one file or folder each, and what those share.

mod backtest;
pub mod healthcheck;
mod import;
pub mod restore;
pub mod serve;

mod figures;
mod payments;
mod progress;
mod service;

use anyhow::Result;
use clap::Subcommand;
use std::fmt::Display;
use std::io::{ErrorKind, Write};

// These read past payments, and none of the service's settings.
#[derive(Subcommand)]
pub enum FileCommand {
    /// Find out what some controls would have denied in a file of payments, or in the ledger of a running service
    Backtest(backtest::Flags),
    /// Load a file of past payments into a running service. It is safe to run again
    Import(import::Flags),
}

impl FileCommand {
    pub fn run(&self) -> Result<()> {
        match self {
            Self::Backtest(flags) => backtest::run(flags),
            Self::Import(flags) => import::run(flags),
        }
    }
}

/// Writes to standard output. A reader that has had enough, such as `head`, is no error.
fn print(text: String) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes a line to standard error, and goes on if nobody reads that.
fn note(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
