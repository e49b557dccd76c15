//! Runs the programs of the `bench` crate that use no socket.

use super::report::{Report, THOUSANDS_A_SECOND, Target};
use super::rig::{LOAD_CORE, Rig, SERVER_CORE};
use anyhow::{Context, Result};
use xshell::cmd;

pub fn library(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let program = rig.built("library");
    let table = cmd!(rig.sh, "taskset --cpu-list {SERVER_CORE} {program} --bench").read()?;
    let nanos = median_nanos(&table, "read").with_context(|| format!("divan printed {table}"))?;
    let detail = "with 6 million in the window";
    report.row("The library alone: ns a read", nanos, Target::AtMost(1_000.0), detail);
    Ok(())
}

fn median_nanos(table: &str, name: &str) -> Option<f64> {
    let row = table.lines().find(|row| row.contains(&format!("─ {name} ")))?;
    let (number, unit) = row.split('│').nth(2)?.trim().split_once(' ')?;
    let scale = ["ns", "µs", "ms"].iter().position(|known| *known == unit)?;
    Some(number.parse::<f64>().ok()? * 1e3_f64.powi(scale as i32))
}

pub fn threads(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let rate = |threads, cores| Ok(rig.figures(cores, "in-process", threads)?[0] / 1e3);
    let both = format!("{SERVER_CORE},{LOAD_CORE}");
    let [one, two] = rig.alternate([&mut || rate("1", SERVER_CORE), &mut || rate("2", &both)])?;
    let what = "Two threads ÷ one, single writes in process";
    report.compare_in(THOUSANDS_A_SECOND, what, [&two, &one], Target::AtLeast(1.3));
    Ok(())
}
