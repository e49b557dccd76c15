//! `backtest` and `import`, run as the real binary.

mod backtest;
mod import;
mod ledger;
mod overrides;
mod reading;
mod statements;
mod workbooks;
mod workload;

use crate::support::binary;
use serde_json::Value;
use std::io::Write;
use std::process::{Command, Stdio};
use tempfile::TempDir;

const DAILY: &str =
    "- {name: daily, per: card, window: {calendar: day, timeZone: America/New_York}, maxSum: 500}";
const COLUMNS: &str = "--time time --amount amount --key card";

/// 8 March has 23 hours in New York. Two rows are denied, for 1434.75.
const CLEAN: &str = "time,card,amount
2026-03-07T23:30:00-05:00,a,1234.50
2026-03-08T00:10:00-05:00,a,400
2026-03-08T23:30:00-04:00,a,200.25
2026-03-09T00:10:00-04:00,a,-20
2026-03-09T09:00:00-04:00,,7
";

/// A folder with `payments.csv` and `controls.yaml`.
struct Folder(TempDir);

#[derive(Debug)]
struct Ran {
    is_success: bool,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(payments: impl AsRef<[u8]>, controls: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("payments.csv"), payments).unwrap();
        std::fs::write(folder.path().join("controls.yaml"), controls).unwrap();
        Self(folder)
    }

    /// `words` are split at spaces, and `~` stands for a space within one.
    fn command(&self, words: &str) -> Command {
        let mut command = binary(self.0.path());
        command.args(words.split_whitespace().map(|word| word.replace('~', " ")));
        command
    }

    fn backtest(&self, flags: &str) -> Ran {
        Ran::of(
            &mut self.command(&format!("backtest payments.csv --controls controls.yaml {flags}")),
            "",
        )
    }

    /// Each payment as it was read: its time, amount, currency and keys, with spaces between.
    #[track_caller]
    fn payments(&self, flags: &str) -> Vec<String> {
        let ran = self.backtest(&format!("{flags} --out out.csv"));
        assert!(ran.is_success, "{ran:?}");
        let payment = |line: &str| {
            let cells: Vec<&str> = line.split(',').collect();
            let cells = cells[1..4].iter().chain(&cells[9..]).filter(|cell| !cell.is_empty());
            cells.copied().collect::<Vec<_>>().join(" ")
        };
        self.read("out.csv").lines().skip(1).map(payment).collect()
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

impl Ran {
    fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { is_success: output.status.success(), stdout, stderr }
    }

    #[track_caller]
    fn json(&self) -> Value {
        assert!(self.is_success, "{self:?}");
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    fn expect_failure(&self, parts: &[&str]) {
        let says_all = parts.iter().all(|part| self.stderr.contains(part));
        assert!(!self.is_success && self.stdout.is_empty() && says_all, "{parts:?} in {self:?}");
    }
}
