//! `GET /transactions`.

use super::{batch, each, payment, spend};
use crate::support::Service;
use serde_json::{Value, json};

const HOUR: i64 = 3_600_000;

fn with_limit() -> Service {
    let service = Service::start();
    let limit = json!({ "per": "card", "window": "2h", "maxSum": 500 });
    service.put("/controls/spend", limit).expect(201);
    service
}

fn on_card(id: &str, amount: u32) -> Value {
    json!({ "id": id, "amount": amount, "keys": ["card:81", "ip:1"] })
}

#[test]
fn a_payment_is_listed_with_all_that_became_of_it() {
    let service = with_limit();
    service.decide(json!({ "id": "hotel", "amount": 450, "keys": ["card:81"], "holdFor": "1s" }));
    let mut listed = json!({
        "id": "hotel", "time": "2026-07-17T10:00:00.123Z", "status": "held", "amount": "450", "counted": "450",
        "keys": ["card:81"], "holdEndsAt": "2026-07-17T10:00:01.123Z",
        "history": [{ "type": "transaction.allowed", "time": "2026-07-17T10:00:00.123Z", "amount": "450" }],
    });
    assert_eq!(service.read("/transactions"), json!({ "transactions": [listed] }));

    let now = || each(&service.payments("id=hotel"), "status");
    service.clock.advance(2_000);
    assert_eq!(now(), json!(["expired"]));
    service.capture("hotel", "420").expect(204);
    assert_eq!(now(), json!(["counted"]));
    service.void("hotel").expect(204);
    listed = service.payments("").remove(0);
    assert_eq!([&listed["status"], &listed["amount"], &listed["counted"]], ["voided", "450", "0"]);
    let later = json!([
        { "type": "transaction.expired", "time": "2026-07-17T10:00:01.123Z" },
        { "type": "transaction.captured", "time": "2026-07-17T10:00:02.123Z", "amount": "420" },
        { "type": "transaction.voided", "time": "2026-07-17T10:00:02.123Z" },
    ]);
    assert_eq!(json!(listed["history"].as_array().unwrap()[1..]), later);
}

#[test]
fn payments_are_found_by_their_present_status_and_denials_by_their_time() {
    let service = with_limit();
    for id in ["held", "captured", "voided"] {
        service.decide(json!({ "id": id, "amount": 10, "keys": ["card:81"], "holdFor": "1d" }));
    }
    service.decide(json!({ "id": "more", "increments": "held", "amount": 1 }));
    service.decide(on_card("early", 900));
    service.clock.advance(HOUR);
    service.decide(on_card("late", 900));
    service.capture("captured", "5").expect(204);
    service.void("voided").expect(204);
    for (query, ids) in [
        ("status=held", json!(["held"])),
        ("status=counted&key=card:81", json!(["captured"])),
        ("status=voided", json!(["voided"])),
        ("status=denied", json!(["late", "early"])),
        ("status=expired", json!([])),
        ("status=held&id=more", json!(["held"])),
        ("status=counted&id=more", json!([])),
    ] {
        assert_eq!(each(&service.payments(query), "id"), ids, "{query}");
    }
    service.get("/transactions?status=open").expect_invalid("/status").saying("send held");
    for (bound, id) in [("from", "late"), ("to", "early")] {
        let page = service.read(&format!("/denials?{bound}=2026-07-17T10:30:00Z"));
        assert_eq!(each(page["denials"].as_array().unwrap(), "id"), json!([id]));
    }
}

#[test]
fn it_keeps_decisions_and_under_a_control_whatever_has_keys() {
    let service = Service::start();
    service.record(on_card("before", 1)).expect(201);
    service
        .put("/controls/spend", json!({ "per": "card", "window": "2h", "maxSum": 500 }))
        .expect(201);
    service.record(json!({ "id": "no keys", "amount": 2 })).expect(201);
    service.record(json!({ "amount": 3, "keys": ["shop:1"] })).expect(201);
    service.decide(json!({ "id": "bare", "amount": 4 }));
    service.decide(on_card("denied", 501));
    let all = service.payments("");
    assert_eq!(each(&all, "amount"), json!(["501", "4", "3"]));
    assert_eq!(each(&all, "status"), json!(["denied", "counted", "counted"]));
    assert_eq!((&all[0]["deniedBy"], all[2].get("id")), (&json!(["spend"]), None));
}

#[test]
fn every_filter_must_match() {
    let service = with_limit();
    for (id, key) in [("a", "card:1"), ("b", "card:2"), ("c", "card:1"), ("d", "shop:1")] {
        service.decide(json!({ "id": id, "amount": 1, "keys": [key] }));
        service.clock.advance(1_000);
    }
    for (query, found) in [
        ("id=b", json!(["b"])),
        ("id=b&key=card:1", json!([])),
        ("key=card:1", json!(["c", "a"])),
        ("key=card", json!([])),
        ("control=spend", json!(["c", "b", "a"])),
        ("from=2026-07-17T10:00:01.123Z&to=2026-07-17T10:00:03.123Z", json!(["c", "b"])),
        ("from=2026-07-17T12:00:00.124%2B02:00&key=card:1&limit=1", json!(["c"])),
    ] {
        assert_eq!(each(&service.payments(query), "id"), found, "{query}");
    }
    service.get("/transactions?control=spent").expect_error(404, "NOT_FOUND").at("/control");
    service
        .get("/transactions?from=2026-07-17T00:00:00Z&to=2026-07-16T00:00:00Z")
        .expect_invalid("/to");
    service.get("/transactions?from=2026-07-17").expect_invalid("/from");
}

#[test]
fn the_payments_of_a_key_and_a_control_add_up_to_its_usage() {
    let service = with_limit();
    service.decide(on_card("left the window", 100));
    service.clock.advance(HOUR);
    for (id, amount) in [("captured", 200), ("voided", 50), ("denied", 151), ("plain", 7)] {
        service.decide(on_card(id, amount));
    }
    service.capture("captured", "180").expect(204);
    service.void("voided").expect(204);
    service.clock.advance(HOUR);
    let usage = || service.payments("key=card:81&control=spend");
    assert_eq!(each(&usage(), "counted"), json!(["7", "180"]));
    assert_eq!(service.read("/keys/card:81")["controls"][0]["sum"], "187");

    service.delete("/keys/card:81/counters").expect(204);
    assert_eq!((usage().len(), service.payments("key=card:81").len()), (0, 5));
}

#[test]
fn paging_skips_and_repeats_nothing_while_writes_go_on() {
    let service = Service::start();
    service.put("/controls", spend()).expect(200);
    service.post("/transactions/batch", batch(0..700)).expect(200);
    let (mut ids, mut target) = (Vec::new(), Some("/transactions?limit=99".to_owned()));
    while let Some(page) = target.map(|target| service.read(&target)) {
        ids.extend(page["transactions"].as_array().unwrap().iter().map(|own| own["id"].clone()));
        service.decide(payment(1_000 + ids.len() as u64));
        service.void(&format!("pay_{}", ids.len() % 700)).expect(204);
        target = page["next"].as_str().map(|next| format!("/transactions?limit=99&before={next}"));
    }
    assert_eq!(ids, Vec::from_iter((0..700).rev().map(|number| json!(format!("pay_{number}")))));
}

#[test]
fn an_erased_keys_payments_stay_under_their_other_keys() {
    let service = with_limit();
    service.decide(on_card("before", 1));
    service.delete("/keys/ip:1").expect(204);
    service.decide(on_card("after", 1));
    assert_eq!(each(&service.payments("key=ip:1"), "id"), json!(["after"]));
    assert_eq!(
        each(&service.payments("key=card:81"), "keys"),
        json!([["card:81", "ip:1"], ["card:81"]])
    );
}
