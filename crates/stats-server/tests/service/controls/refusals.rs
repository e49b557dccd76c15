//! A control that cannot work is refused with the field and the fix.

use super::{card_testing, daily_spend, with, with_controls};
use crate::support::Service;
use serde_json::{Value, json};

#[test]
fn a_faulty_control_is_refused_at_its_field_alone_and_in_a_list() {
    let service = Service::start();
    let keys = |count: usize| (0..count).map(|at| format!("mcc:{at}")).collect::<Vec<_>>();
    let zoned = |zone| json!({ "window": { "calendar": "day", "timeZone": zone } });
    for (change, path, words) in [
        (zoned("America/NewYork"), "/window/timeZone", "America/New_York"),
        (json!({ "window": { "calendar": "daily" } }), "/window/calendar", "day, week, month"),
        (json!({ "window": { "timeZone": "UTC" } }), "/window/calendar", "is required"),
        (json!({ "window": { "calendar": "day", "zone": "UTC" } }), "/window/zone", "timeZone"),
        (json!({ "window": null }), "/window", "is missing"),
        (json!({ "window": "367d" }), "/window", "366d"),
        (json!({ "window": "1 month" }), "/window", "24h or 7d"),
        (json!({ "window": "day" }), "/window", r#"{"calendar": "day"}"#),
        (json!({ "window": 0 }), "/window", "above zero"),
        (json!({ "maxSum": null, "currency": null }), "", "maxSum"),
        (json!({ "maxSum": -1 }), "/maxSum", "negative"),
        (json!({ "maxAmount": "-0.01" }), "/maxAmount", "negative"),
        (json!({ "maxSum": "1,000" }), "/maxSum", "no comma"),
        (json!({ "maxSum": null, "maxCount": 1 }), "/currency", "maxSum"),
        (json!({ "maxCount": 1.5 }), "/maxCount", "whole number"),
        (json!({ "maxDistinct": { "of": "ip", "max": 1000 } }), "/maxDistinct/max", "0 to 999"),
        (json!({ "maxDistinct": { "max": 3 } }), "/maxDistinct/of", "is required"),
        (json!({ "per": "card:" }), "/per", "without a colon"),
        (json!({ "per": "k".repeat(256) }), "/per", "255"),
        (json!({ "name": "Daily Spend" }), "/name", "a-z"),
        (json!({ "description": "d".repeat(1001) }), "/description", "1000"),
        (json!({ "when": keys(257) }), "/when", "256"),
        (json!({ "unless": "tier:vip" }), "/unless", "array"),
        (json!({ "otherCurrencies": "allow" }), "/otherCurrencies", "ignore"),
        (json!({ "otherCurrencies": ["EU1"] }), "/otherCurrencies/0", "three letters"),
        (json!({ "counts": "all" }), "/counts", "approved or attempts"),
        (json!({ "mode": "dry" }), "/mode", "enforce or shadow"),
        (json!({ "max_sum": 1 }), "/max_sum", "maxSum"),
    ] {
        let control = with(daily_spend(), change);
        service.put("/controls/daily-spend", &control).expect_invalid(path).saying(words);
        let list = json!([card_testing(), control]);
        service.put("/controls", list).expect_invalid(&format!("/1{path}")).saying(words);
    }
    assert_eq!(service.read("/controls"), json!([]));
}

#[test]
fn every_control_needs_a_name_of_its_own() {
    let service = Service::start();
    service.put("/controls", json!([{ "maxAmount": 1 }])).expect_invalid("/0/name");
    let twice = json!([daily_spend(), card_testing(), daily_spend()]);
    service.put("/controls", twice).expect_invalid("/2/name");
    service.put("/controls/other", daily_spend()).expect_invalid("/name").saying("path");
    for name in ["Daily", "@block", "a%20b", "a%0A", &"a".repeat(65)] {
        service
            .put(&format!("/controls/{name}"), json!({ "maxAmount": 1 }))
            .expect_invalid("/name");
    }
    service.put("/controls", json!({ "controls": [] })).expect_invalid("").saying("an array");
    service.put("/controls/a", r#"{"maxAmount":1,"maxAmount":2}"#).expect_invalid("/maxAmount");
}

#[test]
fn there_can_be_a_thousand_controls() {
    let controls = |count: usize| -> Value {
        (0..count).map(|at| json!({ "name": format!("c{at}"), "maxAmount": at })).collect()
    };
    let service = with_controls(controls(1_000));
    service.put("/controls", controls(1_001)).expect_invalid("").saying("1000");
    service.put("/controls/more", json!({ "maxAmount": 1 })).expect(400).saying("000");
    service.put("/controls/c0", json!({ "maxAmount": 1 })).expect(200);
    let decision = service.decide(json!({ "id": "a", "amount": 3 }));
    assert_eq!(decision["deniedBy"], json!(["c0", "c1", "c2"]));
}
