//! Generates load: single requests through wrk, and batches.

use super::report::median;
use super::rig::{LOAD_CORE, Rig};
use crate::server::Server;
use crate::tools;
use anyhow::{Context, Result, ensure};
use std::ops::Range;
use std::time::Instant;
use xshell::cmd;

pub const CONNECTIONS: u64 = 64;
pub const BATCH_ITEMS: u64 = 10_000;

const WRK_SUMMARY: &str = r#"
done = function(summary, latency)
  local e = summary.errors
  print("summary", summary.requests, summary.duration, latency:percentile(99), e.connect + e.read + e.write + e.status + e.timeout)
end
"#;

/// One turn under load.
#[derive(Clone, Copy)]
pub struct Run {
    pub count: u64,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub p99_micros: f64,
}

impl Run {
    pub fn rate(&self) -> f64 {
        self.count as f64 / self.seconds
    }
}

pub fn total(runs: &[Run]) -> u64 {
    runs.iter().map(|run| run.count).sum()
}

/// The medians of some runs.
pub fn describe(runs: &[Run]) -> String {
    let of = |figure: fn(&Run) -> f64| median(runs.iter().map(figure));
    let (cpu, p99) =
        (of(|run| run.cpu_seconds * 1e6 / run.count as f64), of(|run| run.p99_micros) / 1e3);
    format!("{:.0}k/s, {cpu:.2} µs CPU, p99 {p99:.1} ms", of(Run::rate) / 1e3)
}

/// The Lua that makes wrk post this JSON.
pub fn posting(body: &str) -> String {
    format!(
        "wrk.method = 'POST'\nwrk.headers['Content-Type'] = 'application/json'\nwrk.body = '{body}'\n"
    )
}

pub fn wrk(rig: &Rig<'_>, server: &Server, path: &str, lua: &str) -> Result<Run> {
    let script = tools::target_dir(rig.sh).join("bench/wrk.lua");
    rig.sh.write_file(&script, format!("{lua}{WRK_SUMMARY}"))?;
    let (url, connections, cpu_before) =
        (&server.url, CONNECTIONS.to_string(), server.cpu_seconds()?);
    let output = cmd!(
        rig.sh,
        "taskset --cpu-list {LOAD_CORE} wrk -t1 -c{connections} -d2s -s {script} {url}{path}"
    )
    .read()?;
    let summary = output
        .lines()
        .find_map(|line| line.strip_prefix("summary"))
        .context("wrk printed no summary")?;
    let figures: Vec<f64> = summary.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    let [count, micros, p99_micros, failed] = figures[..] else {
        anyhow::bail!("wrk printed {summary}")
    };
    ensure!(failed == 0.0, "requests failed:\n{output}");
    Ok(Run {
        count: count as u64,
        seconds: micros / 1e6,
        cpu_seconds: server.cpu_seconds()? - cpu_before,
        p99_micros,
    })
}

/// Batches of the items with these numbers.
pub fn batches(numbers: Range<u64>, item: impl Fn(u64) -> String) -> impl Iterator<Item = String> {
    let batch = move |first: u64| {
        (first..numbers.end.min(first + BATCH_ITEMS)).map(&item).collect::<Vec<_>>().join(",")
    };
    (numbers.start..numbers.end)
        .step_by(BATCH_ITEMS as usize)
        .map(batch)
        .map(|items| format!("[{items}]"))
}

/// Posts one batch after another, and counts the accepted items. A batch that finds no room counts none.
pub fn post_batches(
    server: &Server,
    batches: impl IntoIterator<Item = impl AsRef<str>>,
) -> Result<Run> {
    let agent: ureq::Agent =
        ureq::Agent::config_builder().http_status_as_error(false).build().into();
    let (start, cpu_before) = (Instant::now(), server.cpu_seconds()?);
    let (mut count, mut latencies) = (0, Vec::new());
    for batch in batches {
        let sent = Instant::now();
        let request = agent
            .post(format!("{}/transactions/batch", server.url))
            .content_type("application/json");
        let answer: serde_json::Value =
            serde_json::from_slice(&request.send(batch.as_ref())?.body_mut().read_to_vec()?)?;
        ensure!(
            answer["error"].is_null() || answer["error"]["code"] == "CAPACITY_EXCEEDED",
            "a batch failed: {answer}"
        );
        count += answer["accepted"].as_u64().unwrap_or(0);
        latencies.push(sent.elapsed().as_micros());
    }
    let seconds = start.elapsed().as_secs_f64();
    latencies.sort_unstable();
    let p99_micros = latencies.get(latencies.len() * 99 / 100).map_or(0.0, |micros| *micros as f64);
    Ok(Run { count, seconds, cpu_seconds: server.cpu_seconds()? - cpu_before, p99_micros })
}
