//! A card programme's policies: a control that is counted from history, and one with many overrides.

use super::issuer::{self, CARDS, CONTROLS, Traffic, posting, verified};
use super::load::{self, Run, total, wrk_for};
use super::report::Report;
use super::report::Target::{AtLeast, AtMost};
use super::rig::{AMOUNT, Rig, UNSYNCED, settle};
use crate::server::{Server, send_json};
use crate::tools;
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::time::{Duration, Instant};

const HISTORY: u64 = 10_000_000;
const COMPANIES: u64 = 2_000;
const OVERRIDES: u64 = 300_000;

/// The most that one request takes.
const BULK: usize = 10_000;

/// Without addresses and devices, whose controls would soon deny most payments.
const ON_CARDS: Traffic = Traffic(AMOUNT, r#""card:#","merchant:#""#);

const ZONES: [&str; 4] = ["America/New_York", "Europe/London", "Asia/Tokyo", "Australia/Sydney"];

/// The history is decided, and counted on an idle service, once.
pub fn recount(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let server = issuer::start(rig, "recount", CONTROLS)?;
    let decide = |time| {
        let lua = posting(&[ON_CARDS]);
        verified(&server, 0.99..=1.0, || wrk_for(rig, &server, "/decisions", &lua, time))
    };
    let mut history = Vec::new();
    while total(&history) < HISTORY {
        history.push(decide("10s")?);
    }
    let deciding: f64 = history.iter().map(|run| run.seconds).sum();
    settle(&server)?;

    let start = Instant::now();
    add_monthly(&server)?;
    while is_counting(&server)? {
        std::thread::sleep(Duration::from_millis(50));
    }
    let counting = start.elapsed().as_secs_f64();
    verify_recount(&server)?;
    report.row(
        "A recount of a monthly control over ten million payments ÷ deciding them",
        deciding / counting,
        AtLeast(5.0),
        format!("{counting:.1} s; against {deciding:.1} s"),
    );

    let remove = || {
        ureq::delete(format!("{}/controls/added", server.url)).call()?;
        settle(&server)
    };
    remove()?;
    let [beside, usual] = rig.alternate([
        &mut || {
            add_monthly(&server)?;
            let run = decide("5s")?;
            ensure!(is_counting(&server)?, "the recount ended before the turn");
            remove().map(|()| run)
        },
        &mut || decide("5s").and_then(|run| settle(&server).map(|()| run)),
    ])?;
    report.compare("Decisions during a recount ÷ the usual", &beside, &usual, AtLeast(0.5));
    report.compare_p99("… their p99", &beside, &usual, AtMost(3.0));
    Ok(())
}

fn add_monthly(server: &Server) -> Result<()> {
    let control = json!({"per": "card", "window": {"calendar": "month", "timeZone": ZONES[0]},
                         "currency": "USD", "maxSum": 9_000});
    server.put("/controls/added", control).map(drop)
}

fn is_counting(server: &Server) -> Result<bool> {
    Ok(server.get_json("/controls/added")?["state"] == "counting")
}

/// The added control must agree with the monthly one that was there all along.
fn verify_recount(server: &Server) -> Result<()> {
    for card in (0..CARDS).step_by(9_973) {
        let key = server.get_json(&format!("/keys/card:{card:012}"))?;
        let sum = |name: &str| {
            let control = key["controls"].as_array()?.iter().find(|own| own["name"] == name)?;
            control["sum"].as_str()
        };
        ensure!(sum("added").is_some() && sum("added") == sum("monthly-spend"), "{key}");
    }
    Ok(())
}

pub fn overrides(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let (plain, full) =
        (programme(rig, "plain", json!([]))?, programme(rig, "full", json!(["company"]))?);
    let calendars = Vec::from_iter((0..COMPANIES).map(|company| {
        json!({"key": format!("company:{company:012}"), "maxSum": 5_000, "startDay": 1 + company % 31,
               "timeZone": ZONES[company as usize % ZONES.len()]})
    }));
    post_bulk(&full, &calendars)?;
    let cards = Vec::from_iter(
        (0..OVERRIDES)
            .map(|card| json!({"key": format!("card:{:012}", 3 * card), "maxSum": 8_000})),
    );
    let bulk = seconds(|| cards.chunks(BULK).try_for_each(|some| post_bulk(&full, some)))?;
    let single = seconds(|| one_by_one(&programme(rig, "single", json!(["company"]))?))?;
    let key = full.get_json("/keys/card:000000000003?with=company:000000000014")?;
    let control = &key["controls"][0];
    ensure!(control["maxSum"] == "8000" && control["startDay"] == 15, "{key}");

    let decide = |server: &Server| -> Result<Run> {
        let body = format!(
            r#"{{"id":"{}-%012d","amount":{AMOUNT},"currency":"USD","keys":["card:%012d","company:%012d"]}}"#,
            fastrand::u32(..)
        );
        let card = format!("n * 611953 % {CARDS}");
        let posting =
            load::posting_each(&body, "count()", &format!("n, {card}, {card} % {COMPANIES}"));
        let first = fastrand::u32(..);
        let lua = format!("local n = {first}\nfunction count() n = n + 1 return n end\n{posting}");
        let run = verified(server, 1.0..=1.0, || wrk_for(rig, server, "/decisions", &lua, "5s"))?;
        settle(server).map(|()| run)
    };
    let [without, with] = rig.alternate([&mut || decide(&plain), &mut || decide(&full)])?;
    let what =
        "A decision's time with 2,000 companies' calendars and 300,000 overrides ÷ with none";
    report.compare_times(what, &with, &without, AtMost(1.25));
    let detail = format!("{bulk:.2} s; against {single:.1} s");
    report.row(
        "Loading those overrides in bulk ÷ one by one",
        single / bulk,
        AtLeast(10.0),
        detail,
    );
    Ok(())
}

/// A service with one monthly control.
fn programme(rig: &Rig<'_>, name: &str, inherit_from: Value) -> Result<Server> {
    let data = tools::scratch_dir(rig.sh, &format!("bench/{name}"))?;
    let server = rig.ready_service(&data.to_string_lossy(), &[UNSYNCED])?;
    let control = json!({"per": "card", "inheritFrom": inherit_from, "window": {"calendar": "month"},
                         "currency": "USD", "maxSum": 1_000});
    server.put("/controls/cycle", control).map(|_| server)
}

fn post_bulk(server: &Server, overrides: &[Value]) -> Result<()> {
    server.post("/controls/cycle/overrides", serde_json::to_string(overrides)?).map(drop)
}

/// On one connection, like the bulk requests.
fn one_by_one(server: &Server) -> Result<()> {
    let (agent, value) = (ureq::agent(), json!({"maxSum": 8_000}));
    (0..OVERRIDES).try_for_each(|card| {
        let url = format!("{}/keys/card:{:012}/overrides/cycle", server.url, 3 * card);
        send_json(agent.put(url), &value).map(drop)
    })
}

fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64())
}
