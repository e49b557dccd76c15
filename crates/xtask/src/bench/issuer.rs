//! The service as a card issuer runs it, and the payments that it is sent.

use super::load::{self, CONNECTIONS, Run, post_batches, wrk};
use super::rig::{self, AMOUNT, Rig, UNSYNCED, metric};
use crate::server::Server;
use crate::tools;
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::ops::RangeInclusive;

pub const CONTROLS: &str = include_str!("../../../bench/issuer-controls.yaml");

/// There are as many addresses, devices and merchants.
pub const CARDS: u64 = 1_000_000;

/// One card in this many has spent its [`DAILY_LIMIT`] before the load begins.
pub const SPENT_EVERY: u64 = 50;
pub const DAILY_LIMIT: f64 = 500.0;

/// The share of ordinary payments that must be allowed. Spent cards and crowded addresses are denied.
pub const MOSTLY: RangeInclusive<f64> = 0.85..=0.99;

/// Each is a payment's id, its amount, the numbers of its card, address and device, and the control that denies it.
/// The service and the script must both answer so.
pub const PROBES: [(&str, u32, [u8; 3], &str); 9] = [
    ("a", 300, [1, 1, 1], ""),
    ("a", 300, [1, 1, 1], ""),
    ("b", 201, [1, 1, 1], "daily-spend"),
    ("c", 200, [1, 1, 1], ""),
    ("d", 1, [2, 1, 1], ""),
    ("e", 1, [3, 1, 1], ""),
    ("f", 1, [3, 1, 1], "card-testing"),
    ("g", 1, [4, 2, 1], "cards-per-device"),
    ("h", 1, [3, 2, 1], ""),
];

/// The amount and the keys of a kind of payment. Each mark becomes a number below [`CARDS`]: `#` a random one, `$` the
/// same random one throughout a payment, and `&` each in turn.
#[derive(Clone, Copy)]
pub struct Traffic(pub f64, pub &'static str);

pub const ORDINARY: Traffic = Traffic(AMOUNT, r#""card:$","ip:&","device:$","merchant:#""#);

/// With these controls, in a new directory of this name, and [`UNSYNCED`].
pub fn start(rig: &Rig<'_>, name: &str, controls: &str) -> Result<Server> {
    start_with(rig, name, controls, &[UNSYNCED])
}

/// Like [`start`], and after [`fill`].
pub fn filled(rig: &Rig<'_>, name: &str, controls: &str) -> Result<Server> {
    let server = start(rig, name, controls)?;
    fill(&server).map(|()| server)
}

pub fn start_with(rig: &Rig<'_>, name: &str, controls: &str, flags: &[&str]) -> Result<Server> {
    let data = tools::scratch_dir(rig.sh, &format!("bench/{name}"))?;
    set_up(rig.ready_service(&data.to_string_lossy(), flags)?, controls)
}

pub fn set_up(server: Server, controls: &str) -> Result<Server> {
    ureq::put(format!("{}/controls", server.url))
        .content_type("application/yaml")
        .send(controls)?;
    for (id, amount, [card, ip, device], denied_by) in PROBES {
        let keys = [format!("card:p{card}"), format!("ip:p{ip}"), format!("device:p{device}")];
        let body = json!({"id": id, "amount": amount, "currency": "USD", "keys": keys});
        let answer: Value = serde_json::from_str(&server.post("/decisions", &body)?)?;
        let is_right = answer["deniedBy"][0].as_str().unwrap_or_default() == denied_by
            && answer["controls"].as_array().is_some_and(|applied| applied.len() == 4);
        ensure!(is_right, "{body} got {answer}");
    }
    Ok(server)
}

/// The most payments that the service takes in one batch under these controls.
pub const BATCH_ITEMS: u64 = 2_000;

/// Gives each card a payment. They are older than the retention, or their keys would expire in some contender's turn.
pub fn fill(server: &Server) -> Result<()> {
    let time = rig::now() - 61_000;
    let payment = |card: u64| {
        let amount = if card.is_multiple_of(SPENT_EVERY) { DAILY_LIMIT } else { AMOUNT };
        format!(
            r#"{{"amount":{amount},"currency":"USD","timestamp":{time},"keys":["card:{card:012}"]}}"#
        )
    };
    let count = post_batches(server, load::batches_of(BATCH_ITEMS, 0..CARDS, payment))?.count;
    ensure!(count == CARDS, "only {count} cards were accepted");
    rig::settle(server)
}

/// The Lua that makes wrk post these in turn, each under a new id.
pub fn posting(turns: &[Traffic]) -> String {
    let random = format!("random(0, {})", CARDS - 1);
    let number = |mark: char| match mark {
        '#' => Some(format!(", {random}")),
        '$' => Some(", own".to_owned()),
        '&' => Some(format!(", (seed + sent) % {CARDS}")),
        _ => None,
    };
    let (mut templates, mut requests) = (String::new(), String::new());
    for (turn, Traffic(amount, keys)) in turns.iter().enumerate() {
        let body =
            format!(r##"{{"id":"#-#","amount":{amount},"currency":"USD","keys":[{keys}]}}"##);
        // Content-Length is worked out once, from a body of the right length.
        let filled = body.replace(['#', '$', '&'], &"@".repeat(12));
        templates += &format!(
            "template{turn} = wrk.format('POST', nil, {{['Content-Type'] = 'application/json'}}, '{filled}'):gsub('@+', '%%012d')\n"
        );
        requests += &format!(
            "if sent % {} == {turn} then return template{turn}:format(seed, sent{}) end\n",
            turns.len(),
            String::from_iter(keys.chars().filter_map(number))
        );
    }
    format!(
        "local random, seed, sent = math.random, {}, 0
         init = function() math.randomseed(seed) {templates} end
         request = function() sent = sent + 1 local own = {random} {requests} end\n",
        fastrand::u32(..)
    )
}

/// One turn, in which each answer must be a new decision, and this share of them allowed.
pub fn decide(
    rig: &Rig<'_>,
    server: &Server,
    turns: &[Traffic],
    share: RangeInclusive<f64>,
) -> Result<Run> {
    verified(server, share, || wrk(rig, server, "/decisions", &posting(turns)))
}

/// Like [`decide`], with any load.
pub fn verified(
    server: &Server,
    share: RangeInclusive<f64>,
    load: impl FnOnce() -> Result<Run>,
) -> Result<Run> {
    let outcomes = || {
        let of =
            |outcome| metric(server, &format!(r#"rts_decisions_total{{outcome="{outcome}"}}"#));
        anyhow::Ok((of("allowed")?, of("denied")?))
    };
    let (before, run) = (outcomes()?, load()?);
    let after = outcomes()?;
    let (allowed, denied) = (after.0 - before.0, after.1 - before.1);
    ensure!(
        (run.count..=run.count + CONNECTIONS).contains(&(allowed + denied))
            && share.contains(&(allowed as f64 / (allowed + denied) as f64)),
        "{} were answered, {allowed} allowed and {denied} denied",
        run.count
    );
    Ok(run)
}
