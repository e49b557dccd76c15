//! The commands that read a file of payments.

use super::issuer::{self, CARDS, CONTROLS, MOSTLY, ORDINARY};
use super::load::{self, Run, post_batches};
use super::report::Target::{AtLeast, AtMost};
use super::report::{Report, THOUSANDS_A_SECOND, Unit, median};
use super::rig::{self, LOAD_CORE, MIB, Rig, SERVER_CORE, pinned};
use crate::process::memory_of;
use crate::tools;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const COLUMNS: &str = "--id id --time time --amount amount --currency USD --key card --key ip --key device --key merchant";

/// This control has no state.
pub const CAP: &str = "- {name: cap, currency: USD, maxAmount: 500}";

pub struct Finished {
    pub printed: Value,
    pub seconds: f64,
    pub peak_bytes: f64,
}

/// Returns the name of the file.
fn write_month(rig: &Rig<'_>, folder: &Path, arguments: &[u64]) -> Result<String> {
    let file = format!("{}.csv", arguments[0]);
    let mut command = Command::new(rig.built("payments-csv"));
    command.args(arguments.iter().map(u64::to_string)).stdout(File::create(folder.join(&file))?);
    ensure!(command.status()?.success(), "payments-csv failed");
    Ok(file)
}

/// Runs a subcommand of the service in `folder`, and has it print JSON.
pub fn run(rig: &Rig<'_>, core: &str, folder: &Path, words: &str) -> Result<Finished> {
    let mut command = pinned(core, rig.built("realtime-statistic"));
    command.current_dir(folder).args(words.split(' ')).arg("--json");
    let (start, mut peak_bytes) = (Instant::now(), f64::NAN);
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    while child.try_wait()?.is_none() {
        peak_bytes = memory_of(child.id(), "VmHWM").unwrap_or(peak_bytes);
        std::thread::sleep(Duration::from_millis(5));
    }
    let (seconds, output) = (start.elapsed().as_secs_f64(), child.wait_with_output()?);
    ensure!(output.status.success(), "{command:?} failed");
    Ok(Finished { printed: serde_json::from_slice(&output.stdout)?, seconds, peak_bytes })
}

/// Each file is run once, however many rounds there are.
pub fn backtest(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let folder = tools::scratch_dir(rig.sh, "bench/history")?;
    let backtest = |file: &str, rows: u64, controls: &str| {
        rig.sh.write_file(folder.join("controls.yaml"), controls)?;
        let words = format!("backtest {file} --controls controls.yaml {COLUMNS}");
        let done = run(rig, SERVER_CORE, &folder, &words)?;
        let denied = done.printed["denied"].as_u64().unwrap_or(0);
        let is_right =
            done.printed["transactions"] == rows && (rows / 1_000..rows / 100).contains(&denied);
        ensure!(is_right, "the backtest found {}", done.printed);
        Ok(done)
    };
    let (file, rows) = (write_month(rig, &folder, &[CARDS])?, 10 * CARDS);
    let tenth = backtest(&write_month(rig, &folder, &[CARDS / 10])?, rows / 10, CONTROLS)?;
    let full = backtest(&file, rows, CONTROLS)?;
    let stateless = backtest(&file, rows, CAP)?;
    rig.sh.remove_path(&folder)?;

    let server = issuer::filled(rig, "issuer", CONTROLS)?;
    let [served] = rig.alternate([&mut || issuer::decide(rig, &server, &[ORDINARY], MOSTLY)])?;
    let (rate, served) = (rows as f64 / full.seconds, median(served.iter().map(Run::rate)));
    let what = "A backtest of the issuer's month, out of order ÷ `POST /decisions`";
    report.compare_in(THOUSANDS_A_SECOND, what, [&[rate / 1e3], &[served / 1e3]], AtLeast(5.0));
    let detail = format!("{:.0} MiB with the state", full.peak_bytes / MIB);
    report.row(
        "… bytes a row beyond the state",
        stateless.peak_bytes / rows as f64,
        AtMost(100.0),
        detail,
    );
    let what = "… time ÷ at a tenth of the size";
    report.compare_in(Unit(" s", 1), what, [&[full.seconds], &[tenth.seconds]], AtMost(12.0));
    let detail = format!("{:.0} MiB at a tenth", tenth.peak_bytes / MIB);
    report.row("… peak resident", full.peak_bytes / tenth.peak_bytes, AtMost(12.0), detail);
    Ok(())
}

/// The time of `import` includes reading and checking its file. The raw batches are made beforehand.
pub fn import(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let folder = tools::scratch_dir(rig.sh, "bench/history")?;
    let file = write_month(rig, &folder, &[CARDS / 10, rig::now() - 61_000])?;
    let text = rig.sh.read_file(folder.join(&file))?;
    let mut items: Vec<(&str, String)> =
        text.lines().skip(1).map(item).collect::<Option<_>>().context("a row lacks a cell")?;
    items.sort_unstable();
    let count = items.len() as u64;
    let batches: Vec<String> =
        load::batches_of(issuer::BATCH_ITEMS, 0..count, |number| items[number as usize].1.clone())
            .collect();
    let [imported, raw] = rig.alternate([
        &mut || {
            let server = issuer::start(rig, "issuer", CONTROLS)?;
            let words = format!("import {file} --url {} {COLUMNS}", server.url);
            let Finished { printed, seconds, .. } = run(rig, LOAD_CORE, &folder, &words)?;
            let count = printed["accepted"].as_u64().unwrap_or(0);
            Ok(Run { count, seconds, cpu_seconds: server.cpu_seconds()?, p99_micros: 0.0 })
        },
        &mut || post_batches(&issuer::start(rig, "issuer", CONTROLS)?, &batches),
    ])?;
    ensure!(
        imported.iter().chain(&raw).all(|run| run.count == count),
        "not every payment was accepted"
    );
    report.compare(
        "`import` of a million rows under four controls ÷ raw batches",
        &imported,
        &raw,
        AtLeast(0.5),
    );
    Ok(rig.sh.remove_path(folder)?)
}

/// A row's time, and the row as an item of a batch.
fn item(row: &str) -> Option<(&str, String)> {
    let [id, time, amount, card, ip, device, merchant] =
        row.split(',').collect::<Vec<_>>().try_into().ok()?;
    let keys = format!(r#""card:{card}","ip:{ip}","device:{device}","merchant:{merchant}""#);
    Some((
        time,
        format!(
            r#"{{"id":"{id}","timestamp":{time},"amount":"{amount}","currency":"USD","keys":[{keys}]}}"#
        ),
    ))
}
