//! Single requests, against bare hyper.

use super::batches::out_of_order;
use super::load::{self, CONNECTIONS, Run, describe, wrk};
use super::report::{Report, Target, median_ratio};
use super::rig::{AMOUNT, Rig, verify};
use anyhow::Result;

pub fn reads(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    // The window's edge moves through the transactions while they are read.
    let (bare, few, many) = (
        rig.bare_hyper()?,
        rig.in_memory(&["--window", "3m"])?,
        rig.in_memory(&["--window", "3m"])?,
    );
    let million: Vec<String> = out_of_order(1_000_000, 170_000).collect();
    load::post_batches(&many, million.iter().cycle().take(10 * million.len()))?;
    load::post_batches(&few, out_of_order(1_000, 170_000))?;
    let read = |server| wrk(rig, server, "/statistics", "");
    let [floor, with_few, with_many] =
        rig.alternate([&mut || read(&bare), &mut || read(&few), &mut || read(&many)])?;
    verify(&few, 1_000, 0)?;
    verify(&many, 10_000_000, 0)?;
    against_floor(report, "`GET /statistics`", &with_many, &floor, 0.85);
    let ratio = median_ratio(&with_many, &with_few, Run::rate);
    report.row(
        "… with 10 million transactions ÷ with 1,000",
        ratio,
        Target::Within(0.1),
        describe(&with_few),
    );
    Ok(())
}

pub fn writes(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let (bare, memory, disk) = (rig.bare_hyper()?, rig.in_memory(&[])?, rig.on_disk(&[])?);
    let write = |server| {
        wrk(rig, server, "/transactions", &load::posting(&format!(r#"{{"amount":{AMOUNT}}}"#)))
    };
    let [floor, in_memory, on_disk] =
        rig.alternate([&mut || write(&bare), &mut || write(&memory), &mut || write(&disk)])?;
    for (server, runs, name, target) in
        [(&memory, &in_memory, "in memory", 0.85), (&disk, &on_disk, "default storage", 0.75)]
    {
        verify(server, load::total(runs), CONNECTIONS * runs.len() as u64)?;
        against_floor(report, &format!("`POST /transactions`, {name}"), runs, &floor, target);
    }
    Ok(())
}

fn against_floor(report: &mut Report, what: &str, ours: &[Run], floor: &[Run], target: f64) {
    let detail = format!("{}; hyper {}", describe(ours), describe(floor));
    report.row(
        format!("{what} ÷ bare hyper"),
        median_ratio(ours, floor, Run::rate),
        Target::AtLeast(target),
        detail,
    );
}
