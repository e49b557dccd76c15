//! What snapshots save at a restart, and what they cost the writes beside them.

use super::batches::{out_of_order, with_keys_and_ids};
use super::latency::PACED;
use super::load::{self, CONNECTIONS, alongside, post_batches, wrk_for};
use super::report::{Report, Target::AtMost, median, median_ratio};
use super::rig::{self, AMOUNT, LONG_RETENTION, Rig, verify, wait_until};
use crate::server::Server;
use anyhow::{Result, ensure};
use std::time::{Duration, Instant};

/// Starts on what the last server left. Gives the seconds until it is ready, and its CPU time by then.
fn start_again(rig: &Rig<'_>, held: u64) -> Result<(f64, f64)> {
    let (start, server) = (Instant::now(), rig.on_same_disk(&LONG_RETENTION)?);
    wait_until(|| server.get("/ready").is_ok())?;
    let spent = (start.elapsed().as_secs_f64(), server.cpu_seconds()?);
    verify(&server, held, 0).map(|()| spent)
}

/// After a stop, the newest snapshot holds everything. After a kill, up to as many bytes of log follow it.
pub fn restore(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let batches = with_keys_and_ids();
    let round = |end: fn(Server) -> Result<()>| {
        let server = rig.on_disk(&LONG_RETENTION)?;
        let taken = post_batches(&server, &batches)?;
        end(server)?;
        Ok((start_again(rig, taken.count)?.1, taken.cpu_seconds))
    };
    let [stopped, killed] =
        rig.alternate([&mut || round(|mut server| server.terminate()), &mut || round(|_| Ok(()))])?;
    for (what, rounds, target) in [
        (
            "CPU to restore a million with two keys and an id ÷ to take them, after a stop",
            stopped,
            0.2,
        ),
        ("… after `kill -9` at the last answer", killed, 0.3),
    ] {
        let (restoring, taking): (Vec<f64>, Vec<f64>) = rounds.into_iter().unzip();
        let ratio = median_ratio(&restoring, &taking, |seconds| *seconds);
        let detail = format!("{:.2} s; against {:.2} s", median(restoring), median(taking));
        report.row(what, ratio, AtMost(target), detail);
    }
    Ok(())
}

/// The same million is sent once, or a hundred times. Each directory is then started and killed in turn.
pub fn restart(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let million: Vec<String> = out_of_order(1_000_000, 60_000).collect();
    let seconds_after = |millions: usize| {
        let batches = million.iter().cycle().take(millions * million.len());
        let held = post_batches(&rig.on_disk(&LONG_RETENTION)?, batches)?.count;
        let [starts] = rig.alternate([&mut || start_again(rig, held)])?;
        anyhow::Ok(median(starts.into_iter().map(|(seconds, _)| seconds)))
    };
    let (short, long) = (seconds_after(1)?, seconds_after(100)?);
    report.row(
        "Restart after 100 million plain transactions ÷ after 1 million, both killed",
        long / short,
        AtMost(2.0),
        format!("{:.0} ms; against {:.0} ms", long * 1e3, short * 1e3),
    );
    Ok(())
}

/// Writes to random ones of a million keys: as usual, from the moment when a snapshot begins, and beside backups that
/// follow each other without a pause.
pub fn beside_writes(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    const KEYS: u64 = 1_000_000;
    let server = rig.on_disk(&LONG_RETENTION)?;
    let mut batched = post_batches(&server, load::keyed(0..KEYS, KEYS))?.count;
    let body = format!(r#"{{"amount":{AMOUNT},"keys":["card:%012d"]}}"#);
    let number = format!("math.random(0, {KEYS} - 1)");
    let lua = PACED.to_owned() + &load::posting_numbered(&body, &number);
    let write = || wrk_for(rig, &server, "/transactions", &lua, "1s");
    let is_storing = || rig.data().join("snapshot.new").exists();
    let mut during_snapshot = || {
        // With this much log, a pause in the writes has a snapshot stored.
        batched += post_batches(&server, load::keyed(0..KEYS / 5, KEYS))?.count;
        wait_until(is_storing)?;
        let run = write()?;
        wait_until(|| !is_storing()).map(|()| run)
    };
    let [during, usual, beside] =
        rig.alternate([&mut during_snapshot, &mut || write(), &mut || {
            Ok(alongside(write, || back_up_for_a_second(&server, 20 * KEYS))?.0)
        }])?;
    let written: u64 = [&during, &usual, &beside].map(|runs| load::total(runs)).iter().sum();
    verify(&server, batched + written, 3 * CONNECTIONS * rig.rounds as u64)?;
    let what = "p99 of writes in the second after a snapshot of a million keys begins ÷ the usual";
    report.compare_p99(what, &during, &usual, AtMost(2.0));
    report.compare_p99("… beside backups without a pause", &beside, &usual, AtMost(2.0));
    let (peak, counted) = (server.memory("VmHWM")?, rig::metric(&server, "rts_memory_bytes")?);
    let detail = format!("{:.0} MiB", peak / f64::from(1 << 20));
    report.row("… peak resident ÷ the memory counted", peak / counted as f64, AtMost(1.5), detail);
    Ok(())
}

fn back_up_for_a_second(server: &Server, least_bytes: u64) -> Result<()> {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(1) {
        let mut answer = ureq::get(format!("{}/backup", server.url)).call()?;
        let bytes = std::io::copy(&mut answer.body_mut().as_reader(), &mut std::io::sink())?;
        ensure!(bytes >= least_bytes, "a backup had only {bytes} bytes");
    }
    Ok(())
}
