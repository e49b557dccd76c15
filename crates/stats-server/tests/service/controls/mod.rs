//! Stored controls, and the decisions that they make.

mod blocks;
mod bulk_overrides;
mod calendars;
mod clearing;
mod conditions;
mod decisions;
mod definitions;
mod demo;
mod denials;
mod erasure;
mod holds;
mod inheritance;
mod key_lists;
mod key_status;
mod layers;
mod memory;
mod metrics;
mod overrides;
mod recounts;
mod refusals;
mod required;
mod reset_when;
mod screening;
mod short_ledger;
mod slow_recounts;
mod tallies;
mod warnings;
mod wrong_clocks;
mod yaml;

use crate::support::{Client, Service};
use serde_json::{Value, json};
use stats_api::models::Time;
use store::Clock;

const HOUR: i64 = 3_600_000;
const DAY: i64 = 24 * HOUR;

/// The first midnight in New York after the tests' clock starts.
const MIDNIGHT: &str = "2026-07-18T04:00:00Z";

fn daily_spend() -> Value {
    json!({
        "name": "daily-spend", "per": "card", "window": { "calendar": "day", "timeZone": "America/New_York" },
        "currency": "USD", "maxSum": "500",
    })
}

fn monthly() -> Value {
    json!({ "name": "monthly", "per": "card", "window": { "calendar": "month" }, "currency": "USD", "maxSum": "500" })
}

fn card_testing() -> Value {
    json!({ "name": "card-testing", "per": "ip", "window": "1m", "maxCount": 5, "counts": "attempts" })
}

fn with_controls(controls: Value) -> Service {
    let service = Service::start();
    service.put("/controls", controls).expect(200);
    service
}

/// `value` with these fields set.
fn with(mut value: Value, fields: Value) -> Value {
    value.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    value
}

/// A payment in dollars with `card:81`.
fn payment(id: &str, amount: &str) -> Value {
    json!({ "id": id, "amount": amount, "currency": "USD", "keys": ["card:81"] })
}

fn payment_with(id: &str, amount: &str, keys: &[&str]) -> Value {
    with(payment(id, amount), json!({ "keys": keys }))
}

/// Decides a payment that must be allowed.
#[track_caller]
fn allow(client: &Client, payment: Value) -> Value {
    let decision = client.decide(payment);
    assert_eq!(decision["allowed"], true, "{decision}");
    decision
}

/// Why its first control would deny such a payment. Null if it would be allowed.
#[track_caller]
fn reasons(client: &Client, amount: &str, keys: &[&str]) -> Value {
    let decision =
        client.decide(json!({ "amount": amount, "currency": "USD", "keys": keys, "dryRun": true }));
    let reasons = decision["controls"][0]["reasons"].clone();
    assert_eq!(decision["allowed"], reasons.is_null(), "{decision}");
    reasons
}

fn millis(time: &str) -> i64 {
    serde_json::from_str::<Time>(&format!("{time:?}")).unwrap().0
}

fn wait_until(service: &Service, time: i64) {
    service.clock.advance(time - service.clock.now());
}

/// Where a key stands under its first control. A query may follow the key.
#[track_caller]
fn standing(client: &Client, key: &str) -> Value {
    client.read(&format!("/keys/{key}"))["controls"][0].clone()
}

/// What `card:81` has used of its first control.
#[track_caller]
fn spent(client: &Client) -> Value {
    standing(client, "card:81")["sum"].clone()
}

/// One field of each item of a list.
fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}
