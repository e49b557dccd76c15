//! Generates load: single requests through wrk, and batches.

use super::report::median;
use super::rig::{AMOUNT, LOAD_CORE, Rig};
use crate::server::Server;
use crate::tools;
use anyhow::{Context, Result, ensure};
use std::ops::Range;
use std::sync::Mutex;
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
    let rate = match of(Run::rate) {
        rate if rate < 10_000.0 => format!("{rate:.0}"),
        rate => format!("{:.0}k", rate / 1e3),
    };
    format!("{rate}/s, {cpu:.2} µs CPU, p99 {p99:.1} ms")
}

/// The Lua that makes wrk post this JSON.
pub fn posting(body: &str) -> String {
    format!(
        "wrk.method = 'POST'\nwrk.headers['Content-Type'] = 'application/json'\nwrk.body = '{body}'\n"
    )
}

/// The Lua that makes wrk post `body`, with the value of the expression `number` in place of each `%012d`.
pub fn posting_numbered(body: &str, number: &str) -> String {
    posting_each(body, number, &vec!["n"; body.matches("%012d").count()].join(", "))
}

/// Likewise, with one of the expressions in `numbers` for each `%012d`. In them, `n` is the value of `number`.
pub fn posting_each(body: &str, number: &str, numbers: &str) -> String {
    // Content-Length is worked out once, from a body of the right length.
    let (headers, filled) =
        ("{['Content-Type'] = 'application/json'}", body.replace("%012d", &"@".repeat(12)));
    format!(
        "init = function() template = wrk.format('POST', nil, {headers}, '{filled}'):gsub('@+', '%%012d') end
         request = function() local n = {number} return template:format({numbers}) end\n"
    )
}

pub fn wrk(rig: &Rig<'_>, server: &Server, path: &str, lua: &str) -> Result<Run> {
    wrk_for(rig, server, path, lua, "2s")
}

pub fn wrk_for(rig: &Rig<'_>, server: &Server, path: &str, lua: &str, time: &str) -> Result<Run> {
    wrk_on(rig, server, CONNECTIONS, path, lua, time)
}

pub fn wrk_on(
    rig: &Rig<'_>,
    server: &Server,
    connections: u64,
    path: &str,
    lua: &str,
    time: &str,
) -> Result<Run> {
    let script = tools::target_dir(rig.sh).join("bench/wrk.lua");
    rig.sh.write_file(&script, format!("{lua}{WRK_SUMMARY}"))?;
    let (url, connections, cpu_before) =
        (&server.url, connections.to_string(), server.cpu_seconds()?);
    let output = cmd!(
        rig.sh,
        "taskset --cpu-list {LOAD_CORE} wrk -t1 -c{connections} -d{time} -s {script} {url}{path}"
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
    batches_of(BATCH_ITEMS, numbers, item)
}

pub fn batches_of(
    size: u64,
    numbers: Range<u64>,
    item: impl Fn(u64) -> String,
) -> impl Iterator<Item = String> {
    let batch = move |first: u64| {
        (first..numbers.end.min(first + size)).map(&item).collect::<Vec<_>>().join(",")
    };
    (numbers.start..numbers.end).step_by(size as usize).map(batch).map(|items| format!("[{items}]"))
}

/// The same items, one on each line.
pub fn as_ndjson(batch: &str) -> String {
    batch.trim_matches(['[', ']']).replace("},{", "}\n{")
}

/// Items with this many different keys of 17 bytes.
pub fn keyed(numbers: Range<u64>, keys: u64) -> impl Iterator<Item = String> + Send {
    batches(numbers, move |n| format!(r#"{{"amount":{AMOUNT},"keys":["card:{:012}"]}}"#, n % keys))
}

/// Posts on two connections, so that the server never waits for the next batch, and counts the accepted items.
pub fn post_batches(
    server: &Server,
    batches: impl IntoIterator<Item = impl AsRef<str>, IntoIter: Send>,
) -> Result<Run> {
    let batches = Mutex::new(batches.into_iter());
    let send = || {
        let agent: ureq::Agent =
            ureq::Agent::config_builder().http_status_as_error(false).build().into();
        let next = || batches.lock().ok()?.next();
        std::iter::from_fn(next)
            .map(|batch| post_batch(&agent, server, batch.as_ref()))
            .collect::<Result<Vec<_>>>()
    };
    let (start, cpu_before) = (Instant::now(), server.cpu_seconds()?);
    let mut answers = alongside(send, send).map(|(first, second)| [first, second].concat())?;
    let seconds = start.elapsed().as_secs_f64();
    answers.sort_unstable();
    let p99_micros =
        answers.get(answers.len() * 99 / 100).map_or(0.0, |(micros, _)| *micros as f64);
    let count = answers.iter().map(|(_, accepted)| accepted).sum();
    Ok(Run { count, seconds, cpu_seconds: server.cpu_seconds()? - cpu_before, p99_micros })
}

/// The microseconds it took, and the items accepted: none if it found no room.
pub fn post_batch(agent: &ureq::Agent, server: &Server, batch: &str) -> Result<(u128, u64)> {
    let sent = Instant::now();
    let media = if batch.starts_with('[') { "application/json" } else { "application/x-ndjson" };
    let request = agent.post(format!("{}/transactions/batch", server.url)).content_type(media);
    let answer: serde_json::Value =
        serde_json::from_slice(&request.send(batch)?.body_mut().read_to_vec()?)?;
    ensure!(
        answer["error"].is_null() || answer["error"]["code"] == "CAPACITY_EXCEEDED",
        "a batch failed: {answer}"
    );
    Ok((sent.elapsed().as_micros(), answer["accepted"].as_u64().unwrap_or(0)))
}

/// Runs both at once.
pub fn alongside<A, B: Send>(
    here: impl FnOnce() -> Result<A>,
    there: impl FnOnce() -> Result<B> + Send,
) -> Result<(A, B)> {
    std::thread::scope(|scope| {
        let there = scope.spawn(there);
        Ok((here()?, there.join().ok().context("a sender panicked")??))
    })
}
