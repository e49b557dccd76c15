//! Storing, changing and deleting controls.

use super::{HOUR, card_testing, daily_spend, each, payment, spent, with, with_controls};
use crate::support::{Answer, Client, Service};
use serde_json::{Value, json};

fn put_if(client: &Client, target: &str, tags: &str, body: Value) -> Answer {
    let headers = [("content-type", "application/json"), ("if-match", tags)];
    client.send("PUT", target, &headers, body.to_string().as_bytes())
}

#[test]
fn a_control_is_created_read_changed_and_deleted() {
    let service = Service::start();
    assert_eq!(service.read("/controls"), json!([]));
    service.get("/controls/cap").expect_error(404, "NOT_FOUND").at("/name");
    let cap = r#"{"per":"card","window":3600,"currency":"usd","maxSum":90071992547409.930}"#;
    let created = service.put("/controls/cap", cap).expect(201);
    let stored = json!({
        "name": "cap", "per": "card", "window": "1h", "currency": "USD", "otherCurrencies": "deny",
        "maxSum": "90071992547409.93", "counts": "approved", "mode": "enforce",
        "version": 1, "countingSince": "2026-07-17T10:00:00.123Z",
    });
    assert_eq!(created.json(), stored);
    assert_eq!(service.read("/controls/cap"), stored);

    service.clock.advance(1_000);
    assert_eq!(service.put("/controls/cap", cap).expect(200).json(), stored);
    let changed = with(stored, json!({ "maxSum": "7", "description": "Größe" }));
    let answer = service.put("/controls/cap", &changed).expect(200);
    assert_eq!(answer.json(), with(changed, json!({ "version": 2 })));

    service.delete("/controls/cap?maxSum=7").expect_invalid("/maxSum");
    service.delete("/controls/cap").expect(204);
    service.delete("/controls/cap").expect_error(404, "NOT_FOUND");
    assert_eq!(service.read("/controls"), json!([]));
}

#[test]
fn the_list_is_ordered_by_name_and_takes_what_it_gave() {
    let everything = json!({
        "name": "all", "description": "Every field", "per": "device", "window": { "calendar": "week" },
        "currency": "EUR", "otherCurrencies": ["GBP", "USD"], "maxSum": "10.5", "maxCount": 3,
        "maxDistinct": { "of": "card", "max": 2 }, "maxAmount": "5", "when": ["mcc:1", "mcc:2"],
        "unless": ["tier:vip"], "counts": "attempts", "mode": "shadow",
    });
    let service = with_controls(json!([daily_spend(), everything, card_testing()]));
    let list = service.get("/controls").expect(200);
    assert_eq!(each(&list.json(), "name"), json!(["all", "card-testing", "daily-spend"]));
    let added = json!({
        "window": { "calendar": "week", "timeZone": "UTC" },
        "version": 1, "countingSince": "2026-07-17T10:00:00.123Z",
    });
    assert_eq!(list.json()[0], with(everything, added));

    service.clock.advance(1_000);
    let again = service.put("/controls", &list.text).expect(200);
    assert_eq!((&again.text, again.header("etag")), (&list.text, list.header("etag")));
}

#[test]
fn a_change_that_needs_no_other_counters_keeps_them() {
    let service = with_controls(json!([daily_spend()]));
    service.decide(payment("a", "450"));
    for change in [
        json!({ "maxSum": "460" }),
        json!({ "mode": "shadow" }),
        json!({ "description": "A day's spending" }),
        json!({ "denyAny": ["mcc:1"], "required": true, "warnAt": 0.5, "inheritFrom": ["team"] }),
        json!({ "otherCurrencies": "ignore" }),
    ] {
        service.put("/controls/daily-spend", with(daily_spend(), change.clone())).expect(200);
        assert_eq!(spent(&service), "450", "{change}");
    }
    assert_eq!(service.read("/controls/daily-spend")["version"], 6);
}

#[test]
fn a_change_that_needs_more_than_the_ledger_has_must_ask_for_the_reset() {
    let service = Service::with(&["--correction-period", "1h"]);
    service.put("/controls", json!([daily_spend(), card_testing()])).expect(200);
    service.decide(payment("a", "450"));
    service.clock.advance(2 * HOUR);
    for change in [
        json!({ "per": "user" }),
        json!({ "window": "24h" }),
        json!({ "window": { "calendar": "day" } }),
        json!({ "currency": "EUR" }),
        json!({ "counts": "attempts" }),
        json!({ "maxDistinct": { "of": "ip", "max": 3 } }),
    ] {
        let changed = with(daily_spend(), change);
        for (target, body) in [
            ("/controls/daily-spend", changed.clone()),
            ("/controls/daily-spend?reset=false", changed.clone()),
            ("/controls", json!([changed, card_testing()])),
        ] {
            let refusal = service.put(target, body).expect_error(409, "COUNTERS_WOULD_RESET");
            refusal.saying("daily-spend").saying("reset=true");
        }
    }
    let dropping = service.put("/controls", json!([daily_spend()]));
    dropping.expect_error(409, "COUNTERS_WOULD_RESET").saying("card-testing");
    service.put("/controls?reset=yes", json!([])).expect_invalid("/reset").saying("true or false");

    service.put("/controls?reset=true", json!([daily_spend()])).expect(200);
    assert_eq!(spent(&service), "450");
    service.clock.advance(877);
    let sliding = with(daily_spend(), json!({ "window": "24h" }));
    let reset = service.put("/controls/daily-spend?reset=true", sliding).expect(200).json();
    assert_eq!((&reset["version"], spent(&service)), (&json!(2), json!("0")));
    assert_eq!(reset["countingSince"], "2026-07-17T12:00:01Z");
}

#[test]
fn if_match_refuses_a_change_to_a_control_that_somebody_else_has_changed() {
    let (service, target) = (Service::start(), "/controls/daily-spend");
    let raised = |sum: &str| with(daily_spend(), json!({ "maxSum": sum }));
    put_if(&service, target, "*", daily_spend()).expect_error(412, "PRECONDITION_FAILED");
    let first = service.put(target, daily_spend()).expect(201).header("etag").to_owned();
    service.put("/controls/card-testing", card_testing()).expect(201);
    assert_eq!(service.get(target).header("etag"), first);

    let second =
        put_if(&service, target, &first, raised("1")).expect(200).header("etag").to_owned();
    for stale in [&first, &format!("W/{first}"), "\"x\"", "x"] {
        put_if(&service, target, stale, raised("2")).expect(412).at("/If-Match");
        service.send("DELETE", target, &[("if-match", stale)], b"").expect(412);
    }
    assert_eq!(service.read(target)["maxSum"], "1");
    put_if(&service, target, &format!("{first}, {second}"), raised("3")).expect(200);
    let last = put_if(&service, target, "*", raised("4")).expect(200).header("etag").to_owned();
    service.send("DELETE", target, &[("if-match", &last)], b"").expect(204);

    // It is at version 1 again, but it is another control.
    assert_eq!(service.put(target, daily_spend()).expect(201).json()["version"], 1);
    put_if(&service, target, &first, raised("5")).expect(412);
}

#[test]
fn the_lists_tag_changes_with_any_control() {
    let service = Service::start();
    let tag = || service.get("/controls").header("etag").to_owned();
    let empty = tag();
    let put = put_if(&service, "/controls", &empty, json!([daily_spend()])).expect(200);
    assert_eq!(put.header("etag"), tag());
    service.put("/controls/card-testing", card_testing()).expect(201);
    let both = tag();
    service.delete("/controls/card-testing").expect(204);
    for stale in [&empty, put.header("etag"), &both] {
        put_if(&service, "/controls?reset=true", stale, json!([])).expect(412);
    }
    assert_eq!(each(&service.read("/controls"), "name"), json!(["daily-spend"]));
}

#[test]
fn deleting_all_transactions_keeps_controls_overrides_and_blocks() {
    let service = with_controls(json!([daily_spend()]));
    service.put("/keys/card:81/overrides/daily-spend", json!({ "maxSum": 9 })).expect(204);
    service.put("/keys/card:82/block", json!({})).expect(204);
    assert_eq!(service.decide(payment("a", "9"))["allowed"], true);
    assert_eq!(service.decide(payment("b", "1"))["allowed"], false);
    service.delete("/transactions?reset=true").expect(204);
    assert_eq!(service.read("/denials"), json!({ "denials": [] }));
    assert_eq!(service.read("/blocks"), json!({ "blocks": [{ "key": "card:82" }] }));
    assert_eq!(service.decide(payment("b", "1"))["controls"][0]["remainingSum"], "8");
}
