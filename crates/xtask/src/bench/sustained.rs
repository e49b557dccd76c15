//! Durable decisions for ten minutes, and then at a fixed pace. The service runs once, and the peers before and after it.

use super::database::Database;
use super::issuer::{self, CARDS, CONTROLS, ORDINARY, posting};
use super::issuer_script::Script;
use super::load::{Run, alongside, describe, wrk_for};
use super::report::Target::{AtLeast, AtMost};
use super::report::{Report, median};
use super::rig::{LOAD_CORE, MIB, Rig, metric, settle, stolen_seconds};
use crate::server::Server;
use crate::tools;
use anyhow::{Context, Result, ensure};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

const MINUTES: usize = 10;
const SAMPLES_PER_MINUTE: usize = 30;

/// At half the rate, this is long enough for a snapshot.
const PACED_SECONDS: u64 = 300;

/// Only the spent cards are denied, until midnight in New York, so nearly every decision goes into the ledger. Above 83,000
/// a second, the addresses would come round too often for that.
const ALLOWED: RangeInclusive<f64> = 0.95..=1.0;

struct Sample {
    seconds: f64,
    allowed: f64,
    resident_mib: f64,
    ledger_lag: f64,
}

pub fn decisions(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let before = turns_of_peers(rig)?;
    let server = issuer::start_with(rig, "sustained", CONTROLS, &["--memory-limit", "2GiB"])?;
    issuer::fill(&server)?;
    let (lua, time) = (posting(&[ORDINARY]), format!("{MINUTES}m"));
    // Any answer but 200 fails it.
    let load = || wrk_for(rig, &server, "/decisions", &lua, &time);
    let stolen = stolen_seconds()?;
    let (run, samples) = alongside(|| issuer::verified(&server, ALLOWED, load), || watch(&server))?;
    report_minutes(report, &run, &samples);
    let stolen_at_full_rate = stolen_seconds()? - stolen;
    pace(rig, report, &server, run.rate() / 2.0)?;
    let stolen_in_all = stolen_seconds()? - stolen;
    drop(server);
    rig.sh.remove_path(tools::target_dir(rig.sh).join("bench/sustained"))?;
    let after = turns_of_peers(rig)?;
    for (peer, turns, target) in [
        ("Valkey with Lua and `appendfsync always`", [before.0, after.0].concat(), 1.5),
        ("a PL/pgSQL function on PostgreSQL", [before.1, after.1].concat(), 8.0),
    ] {
        report.row(
            format!("… all ten minutes ÷ {peer}"),
            run.rate() / median(turns.iter().map(Run::rate)),
            AtLeast(target),
            format!("{}; against {}", describe(&[run]), describe(&turns)),
        );
    }
    eprintln!(
        "The host kept the service's core for {stolen_in_all:.1} s, {stolen_at_full_rate:.1} of them at the full rate."
    );
    Ok(())
}

/// Valkey's script, and PostgreSQL's function. Neither outlasts its turns, or its chores would run on the service's core.
fn turns_of_peers(rig: &Rig<'_>) -> Result<(Vec<Run>, Vec<Run>)> {
    let script = Script::start(rig)?;
    let [scripted] = rig.alternate([&mut || script.decide()])?;
    drop(script);
    let database = Database::start(rig)?;
    database.add_function()?;
    Ok((scripted, database.best_turns(5, || Ok(()))?))
}

fn watch(server: &Server) -> Result<Vec<Sample>> {
    let start = Instant::now();
    let sample = |number: usize| {
        let due = Duration::from_secs(60) * number as u32 / SAMPLES_PER_MINUTE as u32;
        std::thread::sleep(due.saturating_sub(start.elapsed()));
        Ok(Sample {
            allowed: metric(server, r#"rts_decisions_total{outcome="allowed"}"#)? as f64,
            seconds: start.elapsed().as_secs_f64(),
            resident_mib: server.memory("VmRSS")? / MIB,
            ledger_lag: metric(server, "rts_ledger_lag_events")? as f64,
        })
    };
    (0..=MINUTES * SAMPLES_PER_MINUTE).map(sample).collect()
}

fn report_minutes(report: &mut Report, run: &Run, samples: &[Sample]) {
    let minutes = || samples.windows(SAMPLES_PER_MINUTE + 1).step_by(SAMPLES_PER_MINUTE);
    let thousands = |minute: &[Sample]| {
        let (first, last) = (&minute[0], &minute[SAMPLES_PER_MINUTE]);
        (last.allowed - first.allowed) / (last.seconds - first.seconds) / 1e3
    };
    let rates = Vec::from_iter(minutes().map(thousands));
    let sizes = Vec::from_iter(minutes().map(|own| median(own.iter().map(|own| own.resident_mib))));
    report.row(
        "Durable decisions for ten minutes: the last minute ÷ the second",
        rates[MINUTES - 1] / rates[1],
        AtLeast(0.8),
        format!("thousands allowed a second, by minute: {rates:.0?}"),
    );
    let detail = format!("MiB by minute: {sizes:.0?}");
    report.row("… resident memory", sizes[MINUTES - 1] / sizes[1], AtMost(1.15), detail);
    let lag = samples.iter().map(|own| own.ledger_lag).fold(0.0, f64::max);
    // An idle service lets ten seconds pass between batches.
    let what = "… the most seconds that the ledger is behind";
    report.row(what, lag / run.rate(), AtMost(20.0), format!("{lag} events"));
}

/// Bare hyper gets the same pace, and shows how much of the tail is the machine's.
fn pace(rig: &Rig<'_>, report: &mut Report, server: &Server, rate: f64) -> Result<()> {
    let offer = |server: &Server, seconds: u64| {
        let address = server.url.trim_start_matches("http://");
        let words = format!("{address} {rate:.0} {seconds} {CARDS}");
        let figures = <[f64; 4]>::try_from(rig.figures(LOAD_CORE, "paced", &words)?);
        figures.ok().context("it printed other figures")
    };
    let (snapshots, mut micros) = (metric(server, "rts_snapshots_total")?, [0.0; 4]);
    issuer::verified(server, ALLOWED, || {
        micros = offer(server, PACED_SECONDS)?;
        let (count, seconds) = (micros[0] as u64, PACED_SECONDS as f64);
        Ok(Run { count, seconds, cpu_seconds: 0.0, p99_micros: micros[2] })
    })?;
    ensure!(metric(server, "rts_snapshots_total")? > snapshots, "no snapshot was stored meanwhile");
    settle(server)?;
    let bare = offer(&rig.bare_hyper()?, PACED_SECONDS / 10)?;
    let [ours, bare] = [micros, bare].map(|figures| figures.map(|micros| micros / 1e3));
    for (what, place, target) in [("p99", 2, 5.0), ("p99.9", 3, 20.0)] {
        report.row(
            format!("… {what} at a fixed pace of half that rate ÷ the median"),
            ours[place] / ours[1],
            AtMost(target),
            format!(
                "{:.1} ms; against {:.2} ms; bare hyper has {:.2} and {:.2} ms",
                ours[place], ours[1], bare[place], bare[1]
            ),
        );
    }
    Ok(())
}
