//! The service on PostgreSQL. The two share one core, so that the figures are the cost of both together.

use super::database::Database;
use super::issuer::{self, BATCH_ITEMS, CARDS, CONTROLS, MOSTLY, ORDINARY, posting};
use super::load::{self, CONNECTIONS, Run, post_batches, total, wrk_on};
use super::report::Target::{self, AtLeast, AtMost};
use super::report::{Report, Unit, median};
use super::rig::{self, AMOUNT, MIB, Rig, metric, wait_until};
use crate::server::Server;
use anyhow::{Result, ensure};
use std::time::Instant;

/// Long enough for several batches of the ledger.
const TURN_SECONDS: u64 = 20;

/// At this rate, new addresses and devices would fill the default limit.
const ROOMY: [&str; 2] = ["--memory-limit", "4GiB"];

const LOG_BYTES: &str =
    "pg_total_relation_size('rts.entries') + pg_total_relation_size('rts.chunks')";
const LEDGER_BYTES: &str = "sum(pg_total_relation_size('rts.' || name)) FROM unnest('{records,summaries,key_index}'::text[]) AS name";

fn replica(rig: &Rig<'_>, database: &Database<'_>) -> Result<Server> {
    rig.ready_service(&database.server.url(), &ROOMY)
}

fn drain(server: &Server) -> Result<()> {
    wait_until(|| metric(server, "rts_ledger_lag_events").is_ok_and(|lag| lag == 0))
}

pub fn decisions(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let database = Database::start(rig)?;
    database.add_function()?;
    let server = issuer::set_up(replica(rig, &database)?, CONTROLS)?;
    issuer::fill(&server)?;
    drain(&server)?;
    // Or the first turns would pay for loading the cards.
    database.server.sql("VACUUM ANALYZE")?;
    rig::settle(&server)?;
    database.server.sql("CHECKPOINT")?;
    let decide = |connections, time: &str| {
        let lua = posting(&[ORDINARY]);
        issuer::verified(&server, MOSTLY, || {
            wrk_on(rig, &server, connections, "/decisions", &lua, time)
        })
    };
    let [alone, bare] = rig.alternate([
        &mut || decide(1, "12s").and_then(|run| drain(&server).map(|()| run)),
        &mut || database.insert_one_by_one(5),
    ])?;
    report.compare_p99(
        "On PostgreSQL: one caller's p99 ÷ a bare committed insert's",
        &alone,
        &bare,
        AtMost(3.0),
    );

    let (mut ours, mut of_database, mut wal_bytes) = (Vec::new(), Vec::new(), 0.0);
    let cpu = || anyhow::Ok((server.cpu_seconds()?, database.cpu_seconds()?));
    let wal = || database.figure("pg_current_wal_lsn() - '0/0'");
    let best = database.best_turns(TURN_SECONDS / 2, || {
        let (before, wal_before) = (cpu()?, wal()?);
        let run = decide(CONNECTIONS, &format!("{TURN_SECONDS}s"))?;
        // What is left for the ledger counts too, with the time that it keeps the core busy.
        let (end, after) = (cpu()?, drain(&server).and_then(|()| cpu())?);
        of_database.push((after.1 - before.1) * 1e6 / run.count as f64);
        wal_bytes += wal()? - wal_before;
        let seconds = run.seconds + (after.0 + after.1) - (end.0 + end.1);
        ours.push(Run { seconds, cpu_seconds: after.0 - before.0, ..run });
        Ok(())
    })?;
    report.compare("… decisions ÷ a PL/pgSQL function", &ours, &best, AtLeast(3.0));
    report.row("… µs of PostgreSQL's CPU a decision", median(of_database), Target::None, "");
    report.row("… bytes of WAL a decision", wal_bytes / total(&ours) as f64, Target::None, "");

    let follower = replica(rig, &database)?;
    let (before, run) = (follower.cpu_seconds()?, decide(CONNECTIONS, "10s")?);
    drain(&follower)?;
    let micros = (follower.cpu_seconds()? - before) * 1e6 / run.count as f64;
    report.row("… µs of another replica's CPU a decision", micros, Target::None, "");
    Ok(())
}

/// The history is recorded once, on the same cards throughout.
pub fn long_history(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let database = Database::start(rig)?;
    let server = issuer::set_up(replica(rig, &database)?, CONTROLS)?;
    let (time, mut log_bytes) = (rig::now() - 61_000, Vec::new());
    let payment = |number: u64| {
        let keys = format!(r#""card:{:012}","merchant:{:012}""#, number % CARDS, number % 9_973);
        format!(
            r#"{{"id":"pay-{number:012}","amount":{AMOUNT},"currency":"USD","timestamp":{time},"keys":[{keys}]}}"#
        )
    };
    let mut new_replicas = |millions: std::ops::Range<u64>| {
        for first in millions.map(|million| million * CARDS) {
            let run = post_batches(
                &server,
                load::batches_of(BATCH_ITEMS, first..first + CARDS, payment),
            )?;
            ensure!(run.count == CARDS, "only {} payments were accepted", run.count);
            log_bytes.push(database.figure(LOG_BYTES)? / 1e6);
        }
        drain(&server)?;
        rig::settle(&server)?;
        let [starts] = rig.alternate([&mut || {
            let (start, mut new) = (Instant::now(), replica(rig, &database)?);
            let figures = [start.elapsed().as_secs_f64(), new.memory("VmHWM")? / MIB];
            ensure!(
                new.get("/transactions?id=pay-000000000007")?.contains("counted"),
                "it lacks a payment"
            );
            new.terminate().map(|()| figures)
        }])?;
        anyhow::Ok([0, 1].map(|place| median(starts.iter().map(|own| own[place]))))
    };
    let (small, large) = (new_replicas(0..1)?, new_replicas(1..10)?);
    for (place, (what, unit)) in [("start", " s"), ("peak memory", " MiB")].into_iter().enumerate()
    {
        let what =
            format!("On PostgreSQL: a new replica's {what} at ten million payments ÷ at one");
        report.compare_in(Unit(unit, 2), &what, [&[large[place]], &[small[place]]], AtMost(1.5));
    }
    let (payments, bytes) =
        (database.figure("count(*) FROM rts.payments")?, database.figure(LEDGER_BYTES)?);
    ensure!(payments >= (10 * CARDS) as f64, "the view has only {payments} payments");
    report.row("… bytes of disk a payment", bytes / payments, Target::None, "");
    let detail = format!("MB after each million: {log_bytes:.0?}");
    report.row(
        "… the log's tables after ten million ÷ after five",
        log_bytes[9] / log_bytes[4],
        AtMost(1.5),
        detail,
    );
    Ok(())
}
