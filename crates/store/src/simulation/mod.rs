//! The real store and pipeline on a simulated log and clock, under faults, against a naive model.
//!
//! All chance comes from `fastrand`'s generator of this thread, so a seed replays exactly.
//!
//! A seed picks the storage, one to three replicas, the
//! settings and eight scenarios.
//!
//! | Part | In `crates/store/src` | Job |
//! | --- | --- | --- |
//! | Log | `log/simulated/` | Imitates a shared log or a directory. It loses, delays and refuses calls, damages snapshots, loses entries and kills its caller. |
//! | Ledger | `ledger/simulated.rs` | The real SQLite code in memory, which replicas share by PostgreSQL's rules. It lags, fails before or after a commit, and kills its caller. |
//! | Scenarios | `simulation/scenarios.rs` | Combine those faults with clock jumps, clocks that are put right late, starts with a wrong clock or retention, and changes of settings |
//! | Workload | `simulation/workload.rs` | Makes up writes, reads and backups. About half the seeds use controls. |
//! | Losses | `simulation/losses.rs` | Flushes, evicts and rolls back a shared log under running replicas. The log forks, so this has a rule of its own: each answered payment counts once, and no blocked card is allowed. |
//! | Oracle | `simulation/oracle/` | Replays the log on the naive models in the tests of `payments`, and judges each answer |
//!
//! The oracle takes only the order and time of writes from the log. It verifies that:
//!
//! - Each logged command was sent, is logged once, and got the model's answer.
//! - A read or a backup equals the model at some moment while it ran. It misses an earlier answered write only after a
//!   power cut with `--fsync=false`.
//! - The service's time stays within what the scenario allows, and a wrong start loses nothing.
//! - Once the faults end, every replica turns ready and no request hangs.
//! - Once all has expired and the controls are deleted, the storage shrinks to one empty snapshot and an empty ledger.
//!
//! To add a command, make it up in `Workload::command`, send it in `Client::write`, and give its meaning in `Model::apply`.
//! A new read is a variant of `Question`.
//!
//! The simulation does not run the Lua scripts, PostgreSQL's SQL, real files, the migration or several threads. Tests with real kills and
//! real servers cover those. Nor does it change the resolution or a zone's rules, or lose entries during a wrong start or a
//! lasting clock jump.

mod client;
mod cluster;
mod crashes;
mod follower;
mod losses;
mod model;
mod oracle;
mod phases;
mod questions;
mod scenarios;
mod workload;

use crate::log::simulated::Fault;
use cluster::Cluster;
use std::collections::BTreeMap;
use std::hash::Hasher;
use std::panic::{AssertUnwindSafe, catch_unwind};

const SCENARIOS_PER_SEED: usize = 8;

#[derive(Debug, Default, PartialEq)]
struct Report {
    faults: BTreeMap<Fault, u64>,
    judged: BTreeMap<&'static str, u64>,
    /// A hash of every call to the storage, with its time, and of every snapshot's bytes.
    trace: u64,
}

fn one_of<T: Copy>(choices: &[T]) -> T {
    choices[fastrand::usize(..choices.len())]
}

/// After a failure it prints the last `notes` things that happened.
fn run(seed: u64, notes: usize) -> Report {
    fastrand::seed(seed);
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_time().start_paused(true).build().unwrap();
    let mut cluster = runtime.block_on(async { Cluster::new() });
    let life = async {
        cluster.storm().await;
        cluster.follow_clock().await;
        for _ in 0..SCENARIOS_PER_SEED {
            cluster.any_scenario().await;
        }
        cluster.expire_all().await;
        cluster.shut_down().await;
    };
    if catch_unwind(AssertUnwindSafe(|| runtime.block_on(life))).is_err() {
        let all = std::mem::take(&mut cluster.storage.lock().notes);
        println!("{}", all[all.len().saturating_sub(notes)..].join("\n"));
        panic!("seed {seed} fails: replay it with `cargo xtask simulate --seed {seed} --faults 1`");
    }
    let (judged, storage) = (cluster.oracle.lock().judged.clone(), cluster.storage.lock());
    Report { faults: storage.faults.counts.clone(), judged, trace: storage.trace.finish() }
}

/// Runs one seed after another until `is_enough`, which is given the number of seeds and the report so far.
fn run_from(first: u64, is_enough: impl Fn(u64, &Report) -> bool) -> Report {
    let (mut total, mut seeds) = (Report::default(), 0);
    while !is_enough(seeds, &total) {
        let report = run(first.wrapping_add(seeds), if seeds == 0 { usize::MAX } else { 30 });
        report
            .faults
            .iter()
            .for_each(|(fault, count)| *total.faults.entry(*fault).or_default() += count);
        report
            .judged
            .iter()
            .for_each(|(kind, count)| *total.judged.entry(kind).or_default() += count);
        seeds += 1;
    }
    println!(
        "{seeds} seeds from {first} passed, with {} faults:",
        total.faults.values().sum::<u64>()
    );
    total.faults.iter().for_each(|(fault, count)| println!("{count:>10} {fault:?}"));
    println!("and these as the model has them:");
    total.judged.iter().for_each(|(kind, count)| println!("{count:>10} {kind}"));
    total
}

#[test]
fn a_few_seeds_agree_with_the_model() {
    // Which seed brings a rare kind changes with any change to the order of tasks.
    let kinds = [
        "denied decisions",
        "edits",
        "dry runs",
        "holds that came back",
        "searches",
        "fetches from the ledger",
        "replays of the feed",
    ];
    let missing =
        |report: &Report| kinds.into_iter().find(|kind| !report.judged.contains_key(kind));
    let report =
        run_from(0, |seeds, report| seeds == 20 || (seeds >= 4 && missing(report).is_none()));
    assert_eq!(missing(&report), None);
}

#[test]
fn a_seed_replays_exactly() {
    assert_eq!(run(4, 30), run(4, 30));
}

#[test]
#[ignore = "needs minutes: `cargo xtask simulate` runs it"]
fn many_seeds_agree_with_the_model() {
    let number = |name| std::env::var(name).map_or(0, |text| text.parse::<u64>().unwrap());
    let (seeds, faults) = (number("SIMULATION_SEEDS").max(1), number("SIMULATION_FAULTS"));
    run_from(number("SIMULATION_SEED"), |run, report| {
        run >= seeds && report.faults.values().sum::<u64>() >= faults
    });
}
