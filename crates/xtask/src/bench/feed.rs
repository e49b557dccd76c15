//! One reader of the feed of events: beside decisions, behind them, and waiting on an idle service.

use super::issuer::{self, CONTROLS, MOSTLY, ORDINARY};
use super::load::{CONNECTIONS, Run, alongside};
use super::report::Target::{AtLeast, AtMost};
use super::report::{Report, median};
use super::rig::{AMOUNT, Rig, settle};
use crate::server::{Server, send_json};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

const WAKES: usize = 1_000;

struct Reader<'a> {
    agent: ureq::Agent,
    server: &'a Server,
    next: String,
    count: u64,
}

impl<'a> Reader<'a> {
    fn at_end(server: &'a Server) -> Result<Self> {
        let page = server.get_json("/events?order=newest&limit=1")?;
        let next = page["events"][0]["cursor"].as_str().context("there is no event")?.into();
        Ok(Self { agent: ureq::agent(), server, next, count: 0 })
    }

    /// Returns whether there is more. It parses only the page's end, since it shares a core with the load.
    fn read(&mut self, wait: &str) -> Result<bool> {
        let url = format!("{}/events?limit=1000&wait={wait}&after={}", self.server.url, self.next);
        let page = String::from_utf8(self.agent.get(url).call()?.body_mut().read_to_vec()?)?;
        let (events, end) = page.rsplit_once("],").context("it is no page")?;
        let end: Value = serde_json::from_str(&format!("{{{end}"))?;
        ensure!(end["missed"].is_null() && end["rewound"].is_null(), "a page ended in {end}");
        self.count += events.matches(r#""cursor":"#).count() as u64;
        self.next = end["next"].as_str().context("it has no next")?.into();
        Ok(end["more"] == true)
    }

    /// Each decision must have given one event.
    fn verify(&self, run: &Run) -> Result<()> {
        let is_right = (run.count..=run.count + CONNECTIONS).contains(&self.count);
        ensure!(is_right, "{} decisions gave {} events", run.count, self.count);
        Ok(())
    }
}

pub fn one_reader(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let server = issuer::filled(rig, "feed", CONTROLS)?;
    let decide = || issuer::decide(rig, &server, &[ORDINARY], MOSTLY);
    let (mut lags, mut catch_ups) = (Vec::new(), Vec::new());
    let [followed, alone] = rig.alternate([
        &mut || {
            let (mut reader, has_ended) = (Reader::at_end(&server)?, AtomicBool::new(false));
            let load = || {
                let run = decide();
                has_ended.store(true, Relaxed);
                Ok((run?, Instant::now()))
            };
            let ((run, end), read) = alongside(load, || {
                let mut last_event = Instant::now();
                loop {
                    let (is_last, before) = (has_ended.load(Relaxed), reader.count);
                    reader.read("100ms")?;
                    if reader.count > before {
                        last_event = Instant::now();
                    } else if is_last {
                        return Ok(last_event);
                    }
                }
            })?;
            lags.push(read.saturating_duration_since(end).as_secs_f64() * 1e3);
            reader.verify(&run).and_then(|()| settle(&server)).map(|()| run)
        },
        &mut || {
            let (mut reader, run) = (Reader::at_end(&server)?, decide()?);
            settle(&server)?;
            let (start, cpu_before) = (Instant::now(), server.cpu_seconds()?);
            while reader.read("1ms")? {}
            let (seconds, cpu_seconds) =
                (start.elapsed().as_secs_f64(), server.cpu_seconds()? - cpu_before);
            catch_ups.push(Run { count: reader.count, seconds, cpu_seconds, p99_micros: 0.0 });
            reader.verify(&run).map(|()| run)
        },
    ])?;
    report.row("Ms that a reader is behind when decisions end", median(lags), AtMost(100.0), "");
    report.compare("Decisions beside that reader ÷ alone", &followed, &alone, AtLeast(0.8));
    report.compare("A reader that catches up ÷ decisions", &catch_ups, &alone, AtLeast(5.0));
    drop(server);
    wakes(rig, report)
}

/// With default settings, so the time includes a sync.
fn wakes(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let server = issuer::start_with(rig, "feed", CONTROLS, &[])?;
    let (mut reader, agent, mut millis) = (Reader::at_end(&server)?, ureq::agent(), Vec::new());
    for turn in 0..WAKES {
        let body = json!({"id": turn.to_string(), "amount": AMOUNT, "currency": "USD", "keys": [format!("card:{turn}")]});
        let decide = || {
            std::thread::sleep(Duration::from_millis(5));
            let (sent, request) = (Instant::now(), agent.post(format!("{}/decisions", server.url)));
            send_json(request, &body).map(|_| sent)
        };
        let (sent, read) = alongside(decide, || reader.read("5s").map(|_| Instant::now()))?;
        millis.push((read - sent).as_secs_f64() * 1e3);
        ensure!(reader.count == millis.len() as u64, "decision {turn} did not wake the reader");
    }
    millis.sort_by(f64::total_cmp);
    report.row(
        "p99 in ms from sending a decision until a waiting reader has its event",
        millis[WAKES * 99 / 100],
        AtMost(10.0),
        format!("median {:.2} ms", millis[WAKES / 2]),
    );
    Ok(())
}
