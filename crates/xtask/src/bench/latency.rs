//! The slowest of small requests, under a load well below what the server can take.

use super::batches::with_keys_and_ids;
use super::load::{self, CONNECTIONS, Run, alongside, post_batches, wrk, wrk_for};
use super::report::{Report, Target, median, median_ratio};
use super::rig::{self, AMOUNT, LONG_RETENTION, Rig, accepted, verify};
use anyhow::{Result, ensure};
use std::time::{Duration, Instant};

/// Each connection rests between its requests, so that every server gets about the same load.
pub const PACED: &str = "delay = function() return 2 end\n";

/// Every request brings a new key, and they expire after two seconds.
pub fn tail(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let flags = ["--window", "2s"];
    let (bare, memory, disk) = (rig.bare_hyper()?, rig.in_memory(&flags)?, rig.on_disk(&flags)?);
    let body = format!(r#"{{"amount":{AMOUNT},"keys":["card:%012d"]}}"#);
    let lua = PACED.to_owned() + &load::posting_numbered(&body, "math.random(1e11)");
    let write = |server| wrk_for(rig, server, "/transactions", &lua, "4s");
    let verified = |server| {
        let (before, run) = (accepted(server)?, write(server)?);
        let counted = accepted(server)? - before;
        let is_right = (run.count..=run.count + CONNECTIONS).contains(&counted)
            && (1..counted).contains(&rig::held(server)?);
        ensure!(is_right, "{} were answered, and {counted} counted", run.count);
        Ok(run)
    };
    let [in_memory, floor, on_disk] =
        rig.alternate([&mut || verified(&memory), &mut || write(&bare), &mut || verified(&disk)])?;
    let what = "p99 while keys come and expire, in memory ÷ bare hyper's";
    report.compare_p99(what, &in_memory, &floor, Target::AtMost(2.0));
    report.compare_p99("… stored with `--fsync=false`", &on_disk, &floor, Target::AtMost(2.0));
    Ok(())
}

/// Writes, while one caller asks for the top of a million keys without a pause, or sends batches.
pub fn beside_heavy_requests(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    const KEYS: u64 = 1_000_000;
    let (bare, server) = (rig.bare_hyper()?, rig.on_disk(&LONG_RETENTION)?);
    post_batches(&server, load::keyed(0..KEYS, KEYS))?;
    let lua = PACED.to_owned() + &load::posting(&format!(r#"{{"amount":{AMOUNT}}}"#));
    let (batches, agent) = (with_keys_and_ids(), ureq::agent());
    let (mut numbers, mut batched) = (0_usize.., 0);
    let beside = |heavy: &mut (dyn FnMut() -> Result<()> + Send)| {
        alongside(|| wrk(rig, &server, "/transactions", &lua), || repeat_for_two_seconds(heavy))
    };
    let [scans, floor, batches] = rig.alternate([
        &mut || beside(&mut || server.get("/statistics/top?window=10m").map(drop)),
        &mut || Ok((wrk(rig, &bare, "/transactions", &lua)?, 0.0)),
        &mut || {
            beside(&mut || {
                // New ids each time around.
                let number = numbers.next().unwrap_or_default();
                let batch = batches[number % batches.len()].replace("pay_", &format!("{number}_"));
                load::post_batch(&agent, &server, &batch).map(|(_, accepted)| batched += accepted)
            })
        },
    ])?;
    let written: u64 = scans.iter().chain(&batches).map(|(run, _)| run.count).sum();
    verify(&server, KEYS + written + batched, 2 * CONNECTIONS * rig.rounds as u64)?;
    let floor: Vec<Run> = floor.into_iter().map(|(run, _)| run).collect();
    let p99_millis = |runs: &[Run]| median(runs.iter().map(|run| run.p99_micros / 1e3));
    for (what, each, rounds) in [
        ("the top of a million keys", "scan", scans),
        ("batches with two keys and an id each", "batch", batches),
    ] {
        let (runs, millis): (Vec<Run>, Vec<f64>) = rounds.into_iter().unzip();
        let (ours, bare, heavy) = (p99_millis(&runs), p99_millis(&floor), median(millis));
        report.row(
            format!("p99 of writes beside {what} ÷ bare hyper's"),
            median_ratio(&runs, &floor, |run| run.p99_micros),
            Target::AtMost(4.0),
            format!("{ours:.1} ms; against {bare:.1} ms; {heavy:.0} ms a {each}"),
        );
    }
    Ok(())
}

/// Returns the milliseconds that one call took.
fn repeat_for_two_seconds(mut call: impl FnMut() -> Result<()>) -> Result<f64> {
    let (start, mut calls) = (Instant::now(), 0.0);
    while start.elapsed() < Duration::from_secs(2) {
        call()?;
        calls += 1.0;
    }
    Ok(start.elapsed().as_secs_f64() * 1e3 / calls)
}
