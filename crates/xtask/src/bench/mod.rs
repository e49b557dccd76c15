//! The benchmarks. Each compares alternating rounds of one run, and verifies what the server ends up holding.

mod batches;
mod costly_host;
mod database;
mod decisions;
mod feed;
mod findings;
mod fsync;
mod history;
mod in_process;
mod issuer;
mod issuer_month;
mod issuer_script;
mod latency;
mod ledger_backtest;
mod load;
mod memory;
mod policies;
mod postgres;
mod redis;
mod report;
mod requests;
mod rig;
mod shared;
mod snapshots;
mod state;
mod top_keys;

use crate::tools;
use anyhow::Result;
use report::Report;
use rig::{LOAD_CORE, Rig};
use xshell::{Shell, cmd};

type Benchmark = fn(&Rig<'_>, &mut Report) -> Result<()>;

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("reads", requests::reads),
    ("writes", requests::writes),
    ("checks", requests::checks),
    ("decisions", decisions::against_others),
    ("life", decisions::later_events),
    ("fsync", fsync::decisions),
    ("many-controls", decisions::among_many),
    ("denial-flood", decisions::beside_floods),
    ("recount", policies::recount),
    ("overrides", policies::overrides),
    ("feed", feed::one_reader),
    ("ledger", issuer_month::months),
    ("memory-ledger", issuer_month::in_memory),
    ("backtest", history::backtest),
    ("backtest-url", ledger_backtest::against_file),
    ("import", history::import),
    ("batches", batches::against_peers),
    ("restore", snapshots::restore),
    ("restart", snapshots::restart),
    ("snapshot", snapshots::beside_writes),
    ("flat", memory::flat),
    ("keys", memory::quiet_keys),
    ("flood", memory::flood),
    ("tail", latency::tail),
    ("neighbours", latency::beside_heavy_requests),
    ("top-keys", top_keys::for_many_callers),
    ("library", in_process::library),
    ("size", state::memory),
    ("state", state::speed),
    ("threads", in_process::threads),
    ("tenfold", requests::tenfold),
    ("shared", shared::against_memory),
    ("postgres", postgres::decisions),
    ("postgres-history", postgres::long_history),
    ("findings", findings::growth),
    ("costly-host", costly_host::slowest_jobs),
];

/// Runs the benchmarks named in `only`, or all if it is empty.
pub fn run(sh: &Shell, only: &[String], rounds: usize) -> Result<()> {
    let chosen = tools::chosen("benchmarks", BENCHMARKS, only)?;
    cmd!(
        sh,
        "cargo build --profile production --locked --package realtime-statistic --package bench"
    )
    .run()?;
    // This process makes load too.
    let own_id = std::process::id().to_string();
    cmd!(sh, "taskset --all-tasks --pid --cpu-list {LOAD_CORE} {own_id}")
        .quiet()
        .ignore_stdout()
        .run()?;
    let (rig, mut report) = (Rig { sh, rounds }, Report::start());
    for (_, benchmark) in chosen {
        benchmark(&rig, &mut report)?;
    }
    report.finish()
}
