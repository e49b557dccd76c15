//! Single requests, against bare hyper and Valkey.

use super::batches::out_of_order;
use super::load::{self, CONNECTIONS, Run, post_batches, wrk};
use super::redis::Redis;
use super::report::Report;
use super::report::Target::{AtLeast, Within};
use super::rig::{AMOUNT, LONG_RETENTION, Rig, UNSYNCED, verified, verify, wait_until};
use crate::server::Server;
use crate::tools;
use anyhow::Result;

/// Every tenth request is a write.
const MIXED: &str = "
init = function()
  read, turn = wrk.format(), 0
  write = wrk.format('POST', '/transactions', {['Content-Type'] = 'application/json'}, '{\"amount\":1.25}')
end
request = function() turn = turn + 1 return turn % 10 == 0 and write or read end
";

pub fn read(rig: &Rig<'_>, server: &Server) -> Result<Run> {
    wrk(rig, server, "/statistics", "")
}

pub fn write(rig: &Rig<'_>, server: &Server) -> Result<Run> {
    wrk(rig, server, "/transactions", &load::posting(&format!(r#"{{"amount":{AMOUNT}}}"#)))
}

pub fn reads(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    // The window's edge moves through the transactions while they are read.
    let flags = [&LONG_RETENTION[..], &["--window", "3m"]].concat();
    let bare = rig.bare_hyper()?;
    let (few, many, busy) = (rig.in_memory(&flags)?, rig.in_memory(&flags)?, rig.on_disk(&flags)?);
    let million: Vec<String> = out_of_order(1_000_000, 170_000).collect();
    post_batches(&many, million.iter().cycle().take(10 * million.len()))?;
    post_batches(&busy, &million)?;
    post_batches(&few, out_of_order(1_000, 170_000))?;
    let mixed = |server| wrk(rig, server, "/statistics", MIXED);
    let [with_few, with_many, floor, mixed_floor, with_writes] = rig.alternate([
        &mut || read(rig, &few),
        &mut || read(rig, &many),
        &mut || read(rig, &bare),
        &mut || mixed(&bare),
        &mut || mixed(&busy),
    ])?;
    verify(&few, 1_000, 0)?;
    verify(&many, 10_000_000, 0)?;
    let in_flight = CONNECTIONS * with_writes.len() as u64;
    verify(&busy, 1_000_000 + load::total(&with_writes) / 10 - in_flight, 2 * in_flight)?;
    report.compare("`GET /statistics` ÷ bare hyper", &with_many, &floor, AtLeast(0.92));
    report.compare(
        "… while every tenth request writes, with `--fsync=false`",
        &with_writes,
        &mixed_floor,
        AtLeast(0.8),
    );
    report.compare(
        "… with 10 million transactions ÷ with 1,000",
        &with_many,
        &with_few,
        Within(0.1),
    );
    Ok(())
}

pub fn writes(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let (bare, memory, unsynced) = (rig.bare_hyper()?, rig.in_memory(&[])?, rig.on_disk(&[])?);
    let synced =
        rig.service(&tools::scratch_dir(rig.sh, "bench/synced")?.to_string_lossy(), &[])?;
    wait_until(|| synced.get("/ready").is_ok())?;
    let valkey = Redis::start_valkey(rig)?;
    let turn = |server| verified(server, CONNECTIONS, || write(rig, server));
    let [in_memory, floor, stored, durable, scripted] = rig.alternate([
        &mut || turn(&memory),
        &mut || write(rig, &bare),
        &mut || turn(&unsynced),
        &mut || turn(&synced),
        &mut || valkey.scripted_writes(200_000),
    ])?;
    for (runs, name, target) in
        [(&in_memory, "in memory", 0.9), (&durable, "by default", 0.7), (&stored, UNSYNCED, 0.82)]
    {
        let what = format!("`POST /transactions`, {name} ÷ bare hyper");
        report.compare(what, runs, &floor, AtLeast(target));
    }
    report.compare("… ÷ Valkey with Lua", &stored, &scripted, AtLeast(1.0));
    Ok(())
}

/// Each checks a random one of a million keys.
pub fn checks(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    const KEYS: u64 = 1_000_000;
    let (bare, memory, disk) =
        (rig.bare_hyper()?, rig.in_memory(&LONG_RETENTION)?, rig.on_disk(&LONG_RETENTION)?);
    post_batches(&memory, load::keyed(0..KEYS, KEYS))?;
    post_batches(&disk, load::keyed(0..KEYS, KEYS))?;
    let body = format!(
        r#"{{"transaction":{{"amount":{AMOUNT},"keys":["card:%012d"]}},"limits":[{{"key":"card:%012d","maxSum":1000}}]}}"#
    );
    let lua = load::posting_numbered(&body, &format!("math.random(0, {KEYS} - 1)"));
    let check = |server| {
        let seeded = format!("math.randomseed({})\n{lua}", fastrand::u32(..));
        wrk(rig, server, "/transactions/check", &seeded)
    };
    let [in_memory, floor, on_disk] =
        rig.alternate([&mut || check(&memory), &mut || check(&bare), &mut || check(&disk)])?;
    for (server, runs) in [(&memory, &in_memory), (&disk, &on_disk)] {
        verify(server, KEYS + load::total(runs), CONNECTIONS * rig.rounds as u64)?;
    }
    let what = "`POST /transactions/check`, a million keys, in memory ÷ bare hyper";
    report.compare(what, &in_memory, &floor, AtLeast(0.75));
    report.compare("… stored with `--fsync=false`", &on_disk, &floor, AtLeast(0.65));
    Ok(())
}
