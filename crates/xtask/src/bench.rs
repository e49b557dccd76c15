//! Shows that a read costs the same however many transactions the window holds.

use crate::server::Server;
use crate::tools;
use anyhow::{Context, Result, ensure};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Command;
use std::time::{SystemTime, UNIX_EPOCH};
use xshell::{Shell, cmd};

const ROUNDS: usize = 7;
const SPREAD_MS: u128 = 60_000;

pub fn run(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo build --release --locked").run()?;
    let (many, few) = (filled_server(sh, 10_000_000)?, filled_server(sh, 1_000)?);
    let mut ratios = Vec::new();
    for _ in 0..ROUNDS {
        let (with_few, with_many) = (reads_per_second(sh, &few)?, reads_per_second(sh, &many)?);
        println!("GET /statistics: {with_few:.0}/s with 1,000, {with_many:.0}/s with 10 million");
        ratios.push(with_many / with_few);
    }
    verify(&few, 1_000)?;
    verify(&many, 10_000_000)?;
    ratios.sort_by(f64::total_cmp);
    println!("median ratio, 10 million to 1,000: {:.3}", ratios[ROUNDS / 2]);
    Ok(())
}

fn filled_server(sh: &Shell, count: u64) -> Result<Server> {
    let mut command = Command::new("taskset");
    command.args(["--cpu-list", "0"]).arg(tools::target_dir(sh).join("release/realtime-statistic"));
    // Long enough that nothing expires before the run ends.
    command.args(["--port", "0", "--storage", "memory", "--window", "10m"]);
    let server = Server::start(command)?;
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://"))?;
    let mut answers = BufReader::new(stream.try_clone()?).lines();
    for _ in 0..count / 500 {
        let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis();
        let request = |_| {
            let body =
                format!(r#"{{"amount":1.25,"timestamp":{}}}"#, now - fastrand::u128(..SPREAD_MS));
            let head =
                "POST /transactions HTTP/1.1\r\nHost: bench\r\nContent-Type: application/json";
            format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
        };
        stream.write_all((0..500).map(request).collect::<String>().as_bytes())?;
        answers
            .by_ref()
            .map_while(Result::ok)
            .filter(String::is_empty)
            .nth(499)
            .context("connection closed")?;
    }
    Ok(server)
}

fn reads_per_second(sh: &Shell, server: &Server) -> Result<f64> {
    let url = &server.url;
    let report = cmd!(sh, "taskset --cpu-list 1 wrk -t1 -c64 -d3s {url}/statistics").read()?;
    ensure!(!report.contains("Non-2xx"), "requests failed:\n{report}");
    let rate = report
        .lines()
        .find_map(|line| line.strip_prefix("Requests/sec:"))
        .context("wrk printed no rate")?;
    Ok(rate.trim().parse()?)
}

fn verify(server: &Server, count: u64) -> Result<()> {
    let text =
        ureq::get(format!("{}/statistics", server.url)).call()?.body_mut().read_to_string()?;
    let figures: serde_json::Value = serde_json::from_str(&text)?;
    ensure!(
        figures["count"] == count && figures["sum"] == count / 4 * 5,
        "expected {count} × 1.25, got {text}"
    );
    Ok(())
}
