//! The benchmarks. Each compares alternating rounds of one run, and verifies what the server ends up holding.
//!
//! There are 64 connections for single requests, and two for batches of 10,000. A *stored* figure is with `--fsync=false`.
//!
//! - **Bare hyper** returns a fixed body, with hyper's and Tokio's defaults. The service also uses two savings that bare
//!   hyper could: the single-thread scheduler on one core, and one `send` for a short answer.
//! - **Valkey** 9 keeps a sorted set, without persistence, through a Lua script or 100 pipelined `ZADD`s at a time.
//! - **On Redis** 7.0 the service shares its one core with Redis, so those rates are of both together.
//!
//! Controls are measured with an issuer's four: a daily and a monthly sum per card,
//! five attempts a minute per address, and three cards an hour per device. Other settings are the defaults.
//!
//! - **Decisions** have a new id each, and a random card and merchant out of a million. Each card has its own device, and a
//!   million addresses take turns, or most payments would be denied after a few minutes and never reach the ledger. Every card
//!   has paid before, and one in 50 has used up its day. The share that is allowed is verified.
//! - **`sustained`** has all the defaults but 2 GiB. Its peers enforce the four controls and know a retry: Valkey by a script of
//!   one read and four writes, which keeps no statistics or history, and PostgreSQL 15 by a function. Both sync before they
//!   answer. They get short turns on a fresh store, with random devices and addresses. The fixed pace has 256 connections.
//! - **`many-controls`** adds 996 that never apply: on other kinds, with `when` keys that are absent, or for other currencies.
//! - **`denial-flood`** gives every second request to one card, address and device, or to an amount that is denied.
//! - **`ledger`** decides 30 million payments of a million cards in process, 64 at a time, on a clock that takes 30 days for ten
//!   million. One in 200 is denied. It runs once. On that clock a snapshot is nearly always due, which the CPU includes.
//!   Latencies are from after the restart, with syncing. `memory-ledger` takes five million in memory.
//! - **`life`** sends increments and clearings of recent payments, in turns with decisions.
//! - **`recount`** decides ten million payments over HTTP, with a card and a merchant each, then adds a monthly control and compares
//!   its counters with those of the one that was there. It counts on an idle service once, and beside decisions in each round.
//! - **`overrides`** has one monthly control, in four zones and with 31 start days. Both ways of loading send one request at a time.
//! - **`feed`** has one reader with pages of 1,000, on the load's core. Its waiting time is with syncing. In `ledger`, each control changes 120 times.
//! - **`backtest`** reads ten million such payments as a CSV file with ids, out of order, and runs once. Its bytes a row are the peak under a
//!   control that keeps no counters.
//! - **`import`** is timed with its reading and checking. The raw batches have 2,000 rows, are made beforehand, and are sent two at a time.
//!
//! In `postgres`, PostgreSQL 15 shares the service's core, with 2 GB of
//! buffers, and the service's time includes emptying its memory into the ledger. `findings` and `costly-host` run in process. A job of
//! redirect-rules may start after 20 seconds of reading and the gateway waits for 29, which gives their target of 9.

mod batches;
mod costly_host;
mod database;
mod decisions;
mod feed;
mod findings;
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
mod sustained;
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
    ("sustained", sustained::decisions),
    ("life", decisions::later_events),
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
    ("batches", batches::against_valkey),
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
    ("shared", shared::against_memory),
    ("postgres", postgres::decisions),
    ("postgres-history", postgres::long_history),
    ("findings", findings::growth),
    ("costly-host", costly_host::slowest_jobs),
];

/// Runs the benchmarks named in `only`, or all if it is empty.
pub fn run(sh: &Shell, only: &[String], rounds: usize) -> Result<()> {
    let chosen = tools::chosen("benchmarks", BENCHMARKS, |benchmark| benchmark.0, only)?;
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
