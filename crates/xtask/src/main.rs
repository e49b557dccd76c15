//! Development tasks, run as `cargo xtask <task>`.

mod bench;
mod ci;
mod generate;
mod server;
mod tools;

use anyhow::Result;
use clap::Parser;
use std::path::Path;
use xshell::Shell;

/// Development tasks for realtime-statistic.
#[derive(Parser)]
enum Task {
    /// Lint the contract and regenerate all that derives from it (needs Java, Node and Python)
    Generate {
        /// Change nothing, and fail if the committed output differs
        #[arg(long)]
        check: bool,
    },
    /// Run every check
    Ci,
    /// Measure the release build on loopback (needs wrk and two cores)
    Bench {
        /// Run only these benchmarks
        only: Vec<String>,
        /// How often each contender takes a turn
        #[arg(long, default_value_t = 7)]
        rounds: usize,
    },
}

fn main() -> Result<()> {
    let task = Task::parse();
    let sh = Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?);
    tools::turn_telemetry_off(&sh);
    match task {
        Task::Generate { check } => generate::run(&sh, check),
        Task::Ci => ci::run(&sh),
        Task::Bench { only, rounds } => bench::run(&sh, &only, rounds),
    }
}
