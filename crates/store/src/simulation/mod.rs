//! The real store and pipeline on a simulated log and clock, under faults, against a naive model.
//!
//! All chance comes from `fastrand`'s generator of this thread, so a seed replays exactly. `docs/development.md`
//! describes the method.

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
