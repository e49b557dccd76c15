//! Shows that a read costs the same however many transactions the window holds, and what a quiet key costs.

use crate::server::Server;
use crate::tools;
use anyhow::{Context, Result, ensure};
use std::process::Command;
use std::time::{SystemTime, UNIX_EPOCH};
use xshell::{Shell, cmd};

const ROUNDS: usize = 9;
const BATCH: u64 = 1_000;

pub fn run(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo build --release --locked").run()?;
    quiet_keys(sh)?;
    constant_reads(sh)
}

fn quiet_keys(sh: &Shell) -> Result<()> {
    let server = start(sh)?;
    let before = server.resident_bytes()?;
    fill(&server, 3_000_000, |number| {
        format!(r#"{{"amount":1.25,"keys":["card:{:012}"]}}"#, number % 1_000_000)
    })?;
    verify(&server, 3_000_000)?;
    println!(
        "resident bytes per key of three transactions: {}",
        (server.resident_bytes()? - before) / 1_000_000
    );
    Ok(())
}

fn constant_reads(sh: &Shell) -> Result<()> {
    let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis();
    let item = |_| format!(r#"{{"amount":1.25,"timestamp":{}}}"#, now - fastrand::u128(..180_000));
    let (many, few) = (start(sh)?, start(sh)?);
    fill(&many, 10_000_000, item)?;
    fill(&few, 1_000, item)?;
    let mut ratios = Vec::new();
    for _ in 0..ROUNDS {
        let with_few = reads_per_second(sh, &few)?;
        ratios.push(reads_per_second(sh, &many)? / with_few);
    }
    verify(&few, 1_000)?;
    verify(&many, 10_000_000)?;
    ratios.sort_by(f64::total_cmp);
    let median = ratios[ROUNDS / 2];
    println!("GET /statistics, 10 million against 1,000 transactions: {median:.3}");
    ensure!((0.9..=1.1).contains(&median), "that is not within 10%");
    Ok(())
}

fn start(sh: &Shell) -> Result<Server> {
    let mut command = Command::new("taskset");
    command.args(["--cpu-list", "0"]).arg(tools::target_dir(sh).join("release/realtime-statistic"));
    // The window's edge moves through the transactions, and the retention keeps them all to be verified.
    command.args(["--port", "0", "--storage", "memory", "--window", "3m", "--retention", "10m"]);
    Server::start(command)
}

fn fill(server: &Server, count: u64, item: impl Fn(u64) -> String) -> Result<()> {
    let agent = ureq::agent();
    for first in (0..count).step_by(BATCH as usize) {
        let body = format!("[{}]", (first..first + BATCH).map(&item).collect::<Vec<_>>().join(","));
        let request = agent
            .post(format!("{}/transactions/batch", server.url))
            .content_type("application/json");
        request.send(body)?.body_mut().read_to_vec()?;
    }
    Ok(())
}

fn reads_per_second(sh: &Shell, server: &Server) -> Result<f64> {
    let url = &server.url;
    let report = cmd!(sh, "taskset --cpu-list 1 wrk -t1 -c64 -d2s {url}/statistics").read()?;
    ensure!(!report.contains("Non-2xx"), "requests failed:\n{report}");
    let rate = report
        .lines()
        .find_map(|line| line.strip_prefix("Requests/sec:"))
        .context("wrk printed no rate")?;
    Ok(rate.trim().parse()?)
}

fn verify(server: &Server, count: u64) -> Result<()> {
    let text = ureq::get(format!("{}/statistics?window=10m", server.url))
        .call()?
        .body_mut()
        .read_to_string()?;
    let figures: serde_json::Value = serde_json::from_str(&text)?;
    ensure!(
        figures["count"] == count && figures["sum"] == count / 4 * 5,
        "expected {count} × 1.25, got {text}"
    );
    Ok(())
}
