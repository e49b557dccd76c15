//! The benchmarks. Each compares alternating rounds of one run, and verifies what the server ends up holding.

mod batches;
mod load;
mod memory;
mod report;
mod requests;
mod rig;

use anyhow::{Result, ensure};
use report::Report;
use rig::Rig;
use xshell::{Shell, cmd};

type Benchmark = fn(&Rig<'_>, &mut Report) -> Result<()>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("reads", requests::reads),
    ("writes", requests::writes),
    ("batches", batches::unkeyed),
    ("keys", memory::quiet_keys),
    ("flood", memory::flood),
];

/// Runs the benchmarks named in `only`, or all if it is empty.
pub fn run(sh: &Shell, only: &[String], rounds: usize) -> Result<()> {
    let names: Vec<&str> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
    ensure!(
        only.iter().all(|name| names.contains(&name.as_str())),
        "the benchmarks are {}",
        names.join(", ")
    );
    cmd!(sh, "cargo build --release --locked --package realtime-statistic --package bare-hyper")
        .run()?;
    let (rig, mut report) = (Rig { sh, rounds }, Report::start());
    for (_, benchmark) in
        BENCHMARKS.iter().filter(|(name, _)| only.is_empty() || only.iter().any(|own| own == name))
    {
        benchmark(&rig, &mut report)?;
    }
    report.finish()
}
