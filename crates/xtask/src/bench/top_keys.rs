//! The top of a million keys, for many callers at once.

use super::load::{self, post_batches};
use super::report::{Report, Target, Unit};
use super::rig::{AMOUNT, LONG_RETENTION, Rig, settle};
use crate::server::Server;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::io::{Write, read_to_string};
use std::net::TcpStream;
use std::time::{Duration, Instant};

const KEYS: u64 = 1_000_000;
const CALLERS: usize = 64;
const LEAST_LIMIT: usize = 10;

/// The first hundred keys have a second transaction, so every answer is known.
const LEADERS: u64 = 100;

pub fn for_many_callers(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let server = rig.on_disk(&LONG_RETENTION)?;
    post_batches(&server, load::keyed(0..KEYS + LEADERS, KEYS))?;
    settle(&server)?;
    let [alone, together] = rig.alternate([&mut || millis_to_answer(&server, 1), &mut || {
        millis_to_answer(&server, CALLERS)
    }])?;
    let what = "Top of a million keys: 64 callers at once ÷ one scan";
    report.compare_in(Unit(" ms", 0), what, [&together, &alone], Target::AtMost(3.0));
    Ok(())
}

/// The time from the first connection until the last caller has its answer. No two ask the same question.
///
/// Plain sockets, because 64 threads with a client each would take longer to start than the scan takes.
fn millis_to_answer(server: &Server, callers: usize) -> Result<f64> {
    let start = Instant::now();
    let ask = |caller: usize| {
        let by = ["sum", "count"][caller % 2];
        let query = format!("window=10m&by={by}&limit={}", LEAST_LIMIT + caller);
        let mut socket = TcpStream::connect(server.url.trim_start_matches("http://"))?;
        socket.set_read_timeout(Some(Duration::from_secs(60)))?;
        socket.write_all(
            format!("GET /statistics/top?{query} HTTP/1.0\r\nHost: localhost\r\n\r\n").as_bytes(),
        )?;
        Ok(socket)
    };
    let sockets: Vec<TcpStream> = (0..callers).map(ask).collect::<Result<_>>()?;
    let responses: Vec<String> = sockets.iter().map(read_to_string).collect::<Result<_, _>>()?;
    let millis = start.elapsed().as_secs_f64() * 1e3;
    responses.iter().zip(LEAST_LIMIT..).try_for_each(|(text, limit)| verify(text, limit))?;
    Ok(millis)
}

fn verify(text: &str, limit: usize) -> Result<()> {
    let (_, body) = text.split_once("\r\n\r\n").context("the response has no body")?;
    let answer: Value = serde_json::from_str(body)?;
    let keys = answer["keys"].as_array().context("the answer has no keys")?;
    let is_leader = |key: &Value| key["count"] == 2 && key["sum"] == 2.0 * AMOUNT;
    ensure!(keys.len() == limit && keys.iter().all(is_leader), "the top keys are wrong: {text}");
    Ok(())
}
