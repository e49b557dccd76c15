//! The feed of events, and the audit trail in it.

mod changes;
mod payments;
mod reading;
mod replay;
mod storage;

use crate::support::{Client, Service};
use serde_json::{Value, json};

const DAY: i64 = 24 * 3_600_000;

fn spend(max_sum: u32) -> Value {
    json!({ "per": "card", "window": "30d", "currency": "USD", "maxSum": max_sum })
}

/// With the control `spend`, of 500.
fn with_control(flags: &[&str]) -> Service {
    let service = Service::with(flags);
    service.put("/controls/spend", spend(500)).expect(201);
    service
}

fn payment(id: &str, amount: u32) -> Value {
    json!({ "id": id, "amount": amount, "currency": "USD", "keys": ["card:81"] })
}

fn with(mut value: Value, fields: Value) -> Value {
    value.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    value
}

/// What each event has at these JSON Pointers, between spaces. `-` stands for nothing.
fn lines(events: &[Value], pointers: &[&str]) -> Vec<String> {
    let text = |own: &Value| own.as_str().map_or_else(|| own.to_string(), str::to_owned);
    let line = |event: &Value| {
        let found = pointers.iter().map(|pointer| event.pointer(pointer).map_or("-".into(), text));
        Vec::from_iter(found).join(" ")
    };
    events.iter().map(line).collect()
}

fn types(events: &[Value]) -> Vec<String> {
    lines(events, &["/type"])
}

fn next(page: &Value) -> String {
    page["next"].as_str().unwrap().to_owned()
}

/// The cursor of a reader that has seen everything.
fn end(client: &Client) -> String {
    let mut page = client.read("/events");
    while page["more"] == true {
        page = client.read(&format!("/events?after={}", next(&page)));
    }
    next(&page)
}

/// The page after this cursor.
fn after(client: &Client, cursor: &str) -> Value {
    client.read(&format!("/events?after={cursor}"))
}

fn of(page: &Value) -> &[Value] {
    page["events"].as_array().unwrap()
}
