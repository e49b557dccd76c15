//! An issuer's months, through the `issuer-month` program of the `bench` crate.

use super::issuer::CARDS;
use super::report::{Report, Target::AtMost, Unit};
use super::rig::{MIB, Rig, SERVER_CORE};
use crate::tools;
use anyhow::Result;
use serde_json::Value;
use xshell::cmd;

/// What the program printed.
struct Figures(Value);

impl Figures {
    /// One that is missing misses its target.
    fn of(&self, name: &str) -> f64 {
        self.0[name].as_f64().unwrap_or(f64::NAN)
    }

    /// A figure after this many payments a card.
    fn after(&self, payments: usize, name: &str) -> f64 {
        self.0["marks"][payments - 1][name].as_f64().unwrap_or(f64::NAN)
    }
}

/// Runs once, however many rounds there are, since it takes minutes.
pub fn months(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let (_, tiny) = load_and_restart(rig, [CARDS / 10, 3])?;
    let (_, early) = load_and_restart(rig, [CARDS, 3])?;
    let (full, late) = load_and_restart(rig, [CARDS, 30])?;
    let [at_10, at_30] = [10, 30].map(|millions| full.after(millions, "peak") / MIB);
    report.row("An issuer's ten million payments: peak resident MiB", at_10, AtMost(450.0), "");
    report.row("… at 30 million ÷ at 10", at_30 / at_10, AtMost(1.15), format!("{at_30:.0} MiB"));
    let cpu = |million| full.after(million, "cpu") - full.after(million - 1, "cpu");
    let millis = |name| late.of(name) * 1e3;
    let mut compare = |what, large, small, unit, most| {
        report.compare_in(Unit(unit, 2), what, [&[large], &[small]], AtMost(most));
    };
    let what = "Restart after a kill at 30 million ÷ at 3";
    compare(what, late.of("seconds"), early.of("seconds"), " s", 2.0);
    let what = "CPU a decision over the last million of 30 ÷ over the third";
    compare(what, cpu(30), cpu(3), " µs", 1.6);
    let what = "p99 of a card's latest 100 payments ÷ a decision's";
    compare(what, millis("list"), millis("decision"), " ms", 20.0);
    compare("… of a void of an old payment", millis("void"), millis("decision"), " ms", 20.0);
    let what = "A control's last 100 changes among 30 million payments ÷ among 300,000";
    compare(what, millis("changes"), tiny.of("changes") * 1e3, " ms", 1.5);
    report.row("Bytes of disk a payment", late.of("disk") / full.of("allowed"), AtMost(250.0), "");
    Ok(())
}

/// By the second half of a month nearly all counters are there, and only the ledger grows.
pub fn in_memory(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let loaded = run(rig, "load", [CARDS / 2, 10], "memory", &Value::Null)?;
    let grown = loaded.after(10, "resident") - loaded.after(5, "resident");
    report.row(
        "Resident bytes a payment in the memory ledger",
        grown / (5 * CARDS / 2) as f64,
        AtMost(150.0),
        "",
    );
    Ok(())
}

fn load_and_restart(rig: &Rig<'_>, size: [u64; 2]) -> Result<(Figures, Figures)> {
    let data = tools::scratch_dir(rig.sh, "bench/month")?;
    let loaded = run(rig, "load", size, &data.to_string_lossy(), &Value::Null)?;
    let restarted = run(rig, "restart", size, &data.to_string_lossy(), &loaded.0)?;
    rig.sh.remove_path(data)?;
    Ok((loaded, restarted))
}

/// `size` is the cards, and the payments of each.
fn run(rig: &Rig<'_>, verb: &str, size: [u64; 2], storage: &str, input: &Value) -> Result<Figures> {
    let (program, size) = (rig.built("issuer-month"), size.map(|number| number.to_string()));
    let command =
        cmd!(rig.sh, "taskset --cpu-list {SERVER_CORE} {program} {verb} {size...} {storage}");
    Ok(Figures(serde_json::from_str(&command.stdin(input.to_string()).read()?)?))
}
