//! `backtest --url`, against a backtest of the same decisions as a file.

use super::history::{self, CAP, COLUMNS, Finished};
use super::issuer::{self, CONTROLS, ORDINARY};
use super::report::Target::{AtLeast, AtMost};
use super::report::{MEBIBYTES, Report, THOUSANDS_A_SECOND};
use super::rig::{self, LOAD_CORE, MIB, Rig};
use crate::tools;
use anyhow::{Context, Result, ensure};

const DECISIONS: u64 = 2_000_000;
const KINDS: [&str; 4] = ["card", "ip", "device", "merchant"];

pub fn against_file(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let (server, mut count) =
        (issuer::start(rig, "issuer", CONTROLS)?, issuer::PROBES.len() as u64);
    while count < DECISIONS {
        count += issuer::decide(rig, &server, &[ORDINARY], 0.5..=1.0)?.count;
    }
    rig::settle(&server)?;
    let folder = tools::scratch_dir(rig.sh, "bench/history")?;
    rig.sh.write_file(folder.join("live.yaml"), CONTROLS)?;
    rig.sh.write_file(folder.join("cap.yaml"), CAP)?;
    let backtest =
        |words: &str| history::run(rig, LOAD_CORE, &folder, &format!("backtest {words}"));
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
    let rate = |run: &Finished| rows.len() as f64 / run.seconds / 1e3;
    let [url, file] = [url, file].map(|runs| Vec::from_iter(runs.iter().map(rate)));
    let what = "`backtest --url` of two million decisions ÷ of the same as CSV";
    report.compare_in(THOUSANDS_A_SECOND, what, [&url, &file], AtLeast(0.5));

    let end = rows[rows.len() / 10].split(',').next().unwrap_or_default();
    let (tenth, whole) = (of_ledger(&format!("cap.yaml --to {end}"))?, of_ledger("cap.yaml")?);
    let [whole, tenth] = [whole, tenth].map(|run| run.peak_bytes / MIB);
    let what = "… peak resident beyond the state ÷ at a tenth of the history";
    report.compare_in(MEBIBYTES, what, [&[whole], &[tenth]], AtMost(1.2));
    Ok(rig.sh.remove_path(&folder)?)
}

/// A line of `--out` as a line of a file of payments.
fn row(line: &str) -> Option<String> {
    let [time, amount, .., id, keys] = line.split(',').collect::<Vec<_>>()[..] else { return None };
    let value = |kind| keys.split(' ').find_map(|key| key.strip_prefix(kind)?.strip_prefix(':'));
    let values = KINDS.map(|kind| value(kind).unwrap_or_default());
    Some(format!("{time},{id},{amount},{}\n", values.join(",")))
}
