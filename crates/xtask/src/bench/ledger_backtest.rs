//! `backtest --url`, against a backtest of the same decisions as a file.

use super::issuer::{self, CONTROLS, ORDINARY};
use super::report::Target::{AtLeast, AtMost};
use super::report::{Report, median, median_ratio};
use super::rig::{self, LOAD_CORE, Rig, pinned};
use crate::tools;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::process::Stdio;
use std::time::{Duration, Instant};

const DECISIONS: u64 = 2_000_000;
const KINDS: [&str; 4] = ["card", "ip", "device", "merchant"];
const COLUMNS: &str = "--id id --time time --amount amount --currency USD --key card --key ip --key device --key merchant";
const MIB: f64 = (1 << 20) as f64;

struct Finished {
    printed: Value,
    seconds: f64,
    peak_bytes: f64,
}

pub fn against_file(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let (server, mut count) =
        (issuer::start(rig, "issuer", CONTROLS)?, issuer::PROBES.len() as u64);
    while count < DECISIONS {
        count += issuer::decide(rig, &server, &[ORDINARY], 0.5..=1.0)?.count;
    }
    rig::settle(&server)?;
    let folder = tools::scratch_dir(rig.sh, "bench/history")?;
    rig.sh.write_file(folder.join("live.yaml"), CONTROLS)?;
    // This control has no state.
    rig.sh.write_file(folder.join("cap.yaml"), "- {name: cap, currency: USD, maxAmount: 500}")?;
    let backtest = |words: &str| {
        let mut command = pinned(LOAD_CORE, rig.built("realtime-statistic"));
        command.current_dir(&folder).args(["backtest", "--json"]).args(words.split(' '));
        let (start, mut peak_bytes) = (Instant::now(), f64::NAN);
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        while child.try_wait()?.is_none() {
            peak_bytes = crate::server::memory_of(child.id(), "VmHWM").unwrap_or(peak_bytes);
            std::thread::sleep(Duration::from_millis(5));
        }
        let (seconds, output) = (start.elapsed().as_secs_f64(), child.wait_with_output()?);
        ensure!(output.status.success(), "{command:?} failed");
        Ok(Finished { printed: serde_json::from_slice(&output.stdout)?, seconds, peak_bytes })
    };
    let of_ledger = |words: &str| backtest(&format!("--url {} --controls {words}", server.url));

    let first = of_ledger("live.yaml --out out.csv")?.printed;
    let is_exact = first["newlyDenied"] == 0 && first["newlyAllowed"] == 0;
    // Denials that the service has dropped may have been attempts that denied others.
    ensure!(is_exact || first["warnings"][0].is_string(), "the backtest found {first}");
    let decided = rig.sh.read_file(folder.join("out.csv"))?;
    let rows: Vec<String> =
        decided.lines().skip(1).map(row).collect::<Option<_>>().context("a row lacks a cell")?;
    let header = format!("time,id,amount,{}\n", KINDS.join(","));
    rig.sh.write_file(folder.join("payments.csv"), header + &rows.concat())?;

    let [url, file] = rig.alternate([&mut || of_ledger("live.yaml"), &mut || {
        backtest(&format!("payments.csv --controls live.yaml {COLUMNS}"))
    }])?;
    let has_all = |run: &Finished| run.printed["transactions"] == rows.len();
    ensure!(url.iter().chain(&file).all(has_all), "not every decision was read");
    let rate = |run: &Finished| rows.len() as f64 / run.seconds;
    let [ours, theirs] = [&url, &file].map(|runs| median(runs.iter().map(rate)) / 1_000.0);
    report.row(
        "`backtest --url` of two million decisions ÷ of the same as CSV",
        median_ratio(&url, &file, rate),
        AtLeast(0.5),
        format!("{ours:.0}k/s; against {theirs:.0}k/s"),
    );

    let end = rows[rows.len() / 10].split(',').next().unwrap_or_default();
    let (tenth, whole) = (of_ledger(&format!("cap.yaml --to {end}"))?, of_ledger("cap.yaml")?);
    report.row(
        "… peak resident beyond the state ÷ at a tenth of the history",
        whole.peak_bytes / tenth.peak_bytes,
        AtMost(1.2),
        format!("{:.0} MiB; against {:.0} MiB", whole.peak_bytes / MIB, tenth.peak_bytes / MIB),
    );
    Ok(rig.sh.remove_path(&folder)?)
}

/// A line of `--out` as a line of a file of payments.
fn row(line: &str) -> Option<String> {
    let [time, amount, .., id, keys] = line.split(',').collect::<Vec<_>>()[..] else { return None };
    let value = |kind| keys.split(' ').find_map(|key| key.strip_prefix(kind)?.strip_prefix(':'));
    let values = KINDS.map(|kind| value(kind).unwrap_or_default());
    Some(format!("{time},{id},{amount},{}\n", values.join(",")))
}
