//! The state alone, through the `state` program of the `bench` crate.

use super::report::{Report, Target, Unit};
use super::rig::{Rig, SERVER_CORE};
use anyhow::Result;

fn figure(rig: &Rig<'_>, words: &str) -> Result<f64> {
    Ok(rig.figures(SERVER_CORE, "state", words)?[0])
}

pub fn memory(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let detail = "a million with two keys each, beyond the series";
    report.row("Resident bytes an id", figure(rig, "bytes-per-id")?, Target::AtMost(64.0), detail);
    for (what, words) in [
        ("Resident MiB of a never-idle total with percentiles, 31 days, `auto`", "month 1"),
        ("… at ten times the traffic", "month 10"),
    ] {
        report.row(what, figure(rig, words)?, Target::AtMost(64.0), "amounts from 0.01 to 100");
    }
    Ok(())
}

pub fn speed(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let [large, small] =
        rig.alternate([&mut || figure(rig, "void 1000000"), &mut || figure(rig, "void 10")])?;
    let what = "A void in a key of a million transactions ÷ in one of ten";
    report.compare_in(Unit(" ns", 0), what, [&large, &small], Target::AtMost(5.0));
    Ok(())
}
