//! Increments, partial approvals, forced decisions, clearings and reversals.

use crate::support::{Answer, Client, NOW, Service};
use serde_json::{Value, json};

const HOUR: i64 = 3_600_000;

fn with_limit(flags: &[&str]) -> Service {
    let service = Service::with(flags);
    set_limit(&service);
    service
}

pub fn set_limit(client: &Client) {
    let limit =
        json!({ "per": "card", "window": "24h", "maxSum": 1000, "maxAmount": 900, "maxCount": 50 });
    client.put("/controls/spend", limit).expect(201);
}

fn with(mut value: Value, fields: Value) -> Value {
    value.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    value
}

fn hold(id: &str, amount: u32) -> Value {
    json!({ "id": id, "amount": amount, "keys": ["card:81"], "holdFor": "7d" })
}

fn increment(id: &str, amount: u32) -> Value {
    json!({ "id": id, "amount": amount, "increments": "auth" })
}

fn forced(request: Value) -> Value {
    with(request, json!({ "force": true }))
}

fn partial(request: Value) -> Value {
    with(request, json!({ "allowPartial": true }))
}

fn clear(client: &Client, event: &str, amount: u32, is_final: bool) -> Answer {
    client.post(
        "/transactions/capture",
        json!({ "id": "auth", "eventId": event, "amount": amount, "final": is_final }),
    )
}

fn reverse(client: &Client, event: &str, fields: Value) -> Answer {
    client.post("/transactions/void", with(json!({ "id": "auth", "eventId": event }), fields))
}

/// The card's sum and count, and the status of `auth`.
#[track_caller]
fn standing(client: &Client) -> Value {
    let usage = &client.read("/keys/card:81")["controls"][0];
    json!([
        usage["sum"],
        usage["count"],
        client.payments("id=auth").first().map(|own| &own["status"])
    ])
}

#[test]
fn a_hotel_is_one_payment_through_increments_reversals_and_clearings() {
    let service = with_limit(&[]);
    service.decide(hold("auth", 450));
    for _ in 0..2 {
        assert_eq!(service.decide(increment("night", 150))["controls"][0]["sum"], "600");
        assert_eq!(
            service.decide(increment("suite", 301))["controls"][0]["reasons"],
            json!(["maxAmount"])
        );
    }
    assert_eq!(service.statistics(""), r#"{"sum":600,"avg":600,"max":600,"min":600,"count":1}"#);
    reverse(&service, "r", json!({ "amount": 50 })).expect(204);
    clear(&service, "room", 500, false).expect(204);
    assert_eq!(standing(&service), json!(["550", 1, "held"]));
    for (event, amount, is_final) in [("bar", 20, true), ("room", 500, false)] {
        clear(&service, event, amount, is_final).expect(204);
    }
    assert_eq!(standing(&service), json!(["520", 1, "counted"]));
    clear(&service, "room", 5, false).expect_error(409, "ID_CONFLICT").at("/eventId");
    service.post("/decisions", increment("late", 1)).expect_error(409, "HOLD_ENDED");
    service.void("night").expect_error(409, "ID_CONFLICT").saying("increment");

    let payment = service.payments("id=night").remove(0);
    let event = |own: &Value| json!([own["type"], own["eventId"], own["amount"]]);
    let history = json!([
        ["transaction.allowed", null, "450"],
        ["transaction.incremented", "night", "150"],
        ["transaction.reversed", "r", "50"],
        ["transaction.cleared", "room", "500"],
        ["transaction.cleared", "bar", "20"],
    ]);
    assert_eq!(
        (
            &payment["id"],
            Value::from_iter(payment["history"].as_array().unwrap().iter().map(event))
        ),
        (&json!("auth"), history)
    );
    assert_eq!(service.payments("id=suite")[0]["increments"], "auth");
}

#[test]
fn an_increment_counts_at_its_own_time_renews_the_hold_and_is_given_back_first() {
    let service = with_limit(&[]);
    service.decide(with(hold("auth", 400), json!({ "holdFor": "21h" })));
    service.clock.advance(20 * HOUR);
    service.decide(with(increment("more", 300), json!({ "holdFor": "10h" })));
    reverse(&service, "r", json!({ "amount": 100 })).expect(204);
    service.clock.advance(4 * HOUR);
    assert_eq!(standing(&service), json!(["200", 0, "held"]));
    assert_eq!(service.payments("key=card:81&control=spend")[0]["counted"], "200");
    service.clock.advance(6 * HOUR);
    assert_eq!(standing(&service), json!(["0", 0, "expired"]));
    clear(&service, "c", 450, true).expect(204);
    assert_eq!(standing(&service), json!(["50", 0, "counted"]));
}

#[test]
fn a_reversal_spares_a_later_increment_which_so_uses_up_its_own_window() {
    let service = with_limit(&[]);
    service.decide(hold("auth", 900));
    reverse(&service, "r", json!({ "amount": 800 })).expect(204);
    service.clock.advance(25 * HOUR);
    assert_eq!(service.decide(increment("more", 800))["allowed"], true);
    assert_eq!(standing(&service), json!(["800", 0, "held"]));
    assert_eq!(service.decide(hold("other", 201))["allowed"], false);
    clear(&service, "c", 850, true).expect(204);
    assert_eq!(standing(&service), json!(["750", 0, "counted"]));
}

#[test]
fn what_is_forced_counts_the_same_before_and_after_a_clearing_or_an_expiry() {
    let dated = with(forced(hold("auth", 950)), json!({ "timestamp": NOW - 48 * HOUR }));
    let unheld = forced(json!({ "id": "auth", "amount": 100, "keys": ["card:81"] }));
    let longer = with(forced(increment("more", 50)), json!({ "holdFor": "7d" }));
    for (amount, late, expected) in [
        (950, dated, json!(["950", 1, "held"])),
        (100, unheld, json!(["100", 1, "counted"])),
        (100, longer, json!(["150", 1, "held"])),
    ] {
        for is_first in [true, false] {
            let service = with_limit(&[]);
            service.decide(with(hold("auth", amount), json!({ "holdFor": "1h" })));
            is_first.then(|| service.decide(late.clone()));
            clear(&service, "c", 30, false).expect(204);
            service.clock.advance(2 * HOUR);
            service.decide(late.clone());
            assert_eq!(standing(&service), expected, "{late} {is_first}");
        }
    }
}

#[test]
fn an_increment_is_held_to_its_payment_and_to_blocks() {
    let service = with_limit(&[]);
    let post = |body| service.post("/decisions", body);
    post(increment("a", 1)).expect_error(404, "UNKNOWN_TRANSACTION").at("/increments");
    service.decide(hold("denied", 901));
    post(with(increment("a", 1), json!({ "increments": "denied" })))
        .expect_error(409, "TRANSACTION_DENIED");
    service.decide(hold("auth", 100));
    post(with(increment("a", 1), json!({ "keys": ["card:82"] }))).expect_invalid("/keys");
    post(with(increment("a", 1), json!({ "currency": "EUR" }))).expect_invalid("/currency");
    service.put("/keys/card:81/block", "{}").expect(204);
    assert_eq!(service.decide(increment("a", 1))["deniedBy"], json!(["@block"]));
    assert_eq!(service.decide(forced(increment("a", 1)))["blockedKeys"], json!(["card:81"]));
    assert_eq!(standing(&service), json!(["101", 1, "held"]));
    reverse(&service, "r", json!({ "increment": "a" })).expect(204);
    assert_eq!(standing(&service), json!(["100", 1, "held"]));
}

#[test]
fn a_partial_approval_takes_what_fits_and_says_so_at_every_retry() {
    let service = with_limit(&[]);
    service.decide(hold("earlier", 700));
    for _ in 0..2 {
        let decision = service.decide(partial(hold("auth", 500)));
        assert_eq!(
            [&decision["allowed"], &decision["approvedAmount"]],
            [&json!(true), &json!("300")]
        );
    }
    service.post("/decisions", hold("auth", 500)).expect_error(409, "ID_CONFLICT");
    let nothing_left = service.decide(partial(hold("next", 1)));
    assert_eq!(
        (&nothing_left["allowed"], nothing_left.get("approvedAmount")),
        (&json!(false), None)
    );
    service.decide(forced(hold("auth", 500)));
    assert_eq!(standing(&service), json!(["1200", 2, "held"]));
}

#[test]
fn a_forced_decision_counts_whatever_became_of_its_id_and_a_repeat_is_a_retry() {
    let before: [fn(&Service); 4] = [
        |_| {},
        |service| assert_eq!(service.decide(hold("auth", 950))["allowed"], false),
        |service| drop((service.decide(hold("auth", 1)), service.void("auth").expect(204))),
        |service| {
            service.decide(with(hold("auth", 1), json!({ "holdFor": "1s" })));
            service.clock.advance(1_000);
        },
    ];
    for prepare in before {
        let service = with_limit(&[]);
        prepare(&service);
        let decision = service.decide(forced(hold("auth", 950)));
        assert_eq!([&decision["allowed"], &decision["controls"][0]["exceeded"]], [true, true]);
        assert_eq!(
            (standing(&service), service.payments("").len()),
            (json!(["950", 1, "held"]), 1)
        );
        service.void("auth").expect(204);
        service.decide(forced(hold("auth", 950)));
        assert_eq!(standing(&service), json!(["0", 0, "voided"]));
        service.post("/decisions", forced(hold("auth", 2))).expect_error(409, "ID_CONFLICT");
    }
}

#[test]
fn a_forced_decision_counts_at_its_timestamp() {
    let service = with_limit(&[]);
    let at = |id, time: i64| with(forced(hold(id, 10)), json!({ "timestamp": time }));
    for (id, time) in [
        ("auth", NOW - 23 * HOUR),
        ("old", NOW - 24 * HOUR),
        ("recent", NOW - 1),
        ("ancient", -8_000_000_000_000_000_000),
    ] {
        assert_eq!(service.decide(at(id, time))["allowed"], true);
    }
    assert_eq!((standing(&service), service.count("")), (json!(["20", 2, "held"]), 1));
    service.post("/decisions", at("future", NOW + HOUR)).expect_error(422, "TIMESTAMP_IN_FUTURE");
}

#[test]
fn events_wait_for_their_payment_and_a_clearing_counts_though_that_is_denied() {
    for (amount, is_decision) in [(500, true), (901, true), (500, false)] {
        let service = with_limit(&[]);
        for _ in 0..2 {
            reverse(&service, "r", json!({})).expect(202);
            clear(&service, "c", 30, false).expect(202);
        }
        assert_eq!(
            (standing(&service), service.metric("rts_awaited_ids")),
            (json!(["0", 0, "awaited"]), 1.0)
        );
        match is_decision {
            true => assert_eq!(service.decide(hold("auth", amount))["controls"][0]["sum"], "30"),
            false => drop(
                service
                    .record(json!({ "id": "auth", "amount": amount, "keys": ["card:81"] }))
                    .expect(201),
            ),
        }
        assert_eq!((standing(&service), service.count("")), (json!(["30", 1, "counted"]), 1));
        clear(&service, "c", 30, false).expect(204);
    }
}

#[test]
fn a_field_that_cannot_work_gets_400_and_changes_nothing() {
    let service = with_limit(&[]);
    service.decide(hold("auth", 100));
    let before = service.payments("");
    for (route, body, path) in [
        ("/decisions", partial(forced(hold("b", 1))), "/allowPartial"),
        ("/decisions", with(increment("b", 1), json!({ "amount": -1 })), "/amount"),
        ("/transactions/capture", json!({ "id": "auth", "eventId": "e", "amount": -1 }), "/amount"),
        ("/transactions/capture", json!({ "id": "auth", "eventId": "e" }), "/amount"),
        ("/transactions/capture", json!({ "id": "auth", "amount": 1, "final": false }), "/final"),
        ("/transactions/void", json!({ "id": "auth", "amount": 1 }), "/amount"),
        ("/transactions/void", json!({ "id": "auth", "eventId": "e", "amount": -1 }), "/amount"),
        ("/transactions/void", json!({ "id": "auth", "increment": "b" }), "/increment"),
    ] {
        service.post(route, body).expect_invalid(path);
    }
    assert_eq!(service.payments(""), before);
}

#[test]
fn a_payment_takes_100_events_and_no_total_beyond_an_amount() {
    let service = with_limit(&[]);
    service.decide(hold("auth", 100));
    let huge = |event| {
        service.post(
            "/transactions/capture",
            json!({ "id": "auth", "eventId": event, "amount": "6e17", "final": false }),
        )
    };
    huge("first").expect(204);
    huge("second").expect_invalid("/amount").saying("total");
    (1..100).for_each(|event| drop(clear(&service, &event.to_string(), 1, false).expect(204)));
    clear(&service, "100", 1, false).expect_error(409, "TOO_MANY_EVENTS");
    service.post("/decisions", forced(increment("more", 1))).expect_error(409, "TOO_MANY_EVENTS");
    clear(&service, "99", 1, false).expect(204);
}

#[test]
fn at_the_memory_limit_what_has_happened_and_what_tightens_is_still_taken() {
    let service = with_limit(&["--memory-limit", "64KiB"]);
    service.decide(hold("auth", 100));
    let on_new_card =
        |at: u32| with(hold(&at.to_string(), 1), json!({ "keys": [format!("card:new-{at}")] }));
    let full =
        (0..10_000).find(|at| service.post("/decisions", on_new_card(*at)).status == 503).unwrap();
    (full..full + 50).for_each(|at| drop(service.decide(forced(on_new_card(at)))));
    clear(&service, "c", 40, true).expect(204);
    service.put("/keys/card:81/overrides/spend", json!({ "maxSum": 2000 })).expect(503);
    service.put("/keys/card:81/overrides/spend", json!({ "maxSum": 50 })).expect(204);
    assert_eq!(service.read("/keys/card:81")["controls"][0]["remainingSum"], "10");
}

/// Sends each request to all `clients` at once, under [`set_limit`].
pub fn assert_races_do_not_overshoot(clients: &[&Client]) {
    clients[0].decide(hold("auth", 100));
    let request = |number: u32| match (number.to_string(), number % 3) {
        (id, 0) => increment(&id, 70),
        (id, 1) => partial(increment(&id, 70)),
        (id, _) => partial(hold(&id, 70)),
    };
    let approved = |client: &Client, number| match client.decide(request(number)) {
        decision if decision["allowed"] == true => {
            decision["approvedAmount"].as_str().map_or(70, |amount| amount.parse().unwrap())
        }
        _ => 0_u32,
    };
    let total: u32 = std::thread::scope(|scope| {
        let to_all = |number| {
            Vec::from_iter(
                clients.iter().map(|client| scope.spawn(move || approved(client, number))),
            )
        };
        let senders = Vec::from_iter((0..45).map(to_all));
        let agreed = |all: Vec<std::thread::ScopedJoinHandle<'_, u32>>| {
            let answers = Vec::from_iter(all.into_iter().map(|one| one.join().unwrap()));
            assert!(answers.iter().all(|own| *own == answers[0]), "{answers:?}");
            answers[0]
        };
        senders.into_iter().map(agreed).sum()
    });
    assert_eq!(total, 900);
    clients.iter().for_each(|client| assert_eq!(standing(client)[0], "1000"));
}

#[test]
fn racing_increments_and_partial_approvals_fill_the_limit_exactly() {
    let service = with_limit(&[]);
    assert_races_do_not_overshoot(&[&service, &service]);
}

#[test]
fn without_controls_a_clearing_after_a_reversal_counts_under_its_own_keys() {
    let service = Service::start();
    let keys = ["card:81", "card:secret"];
    service.record(json!({ "id": "auth", "amount": 5, "keys": keys })).expect(201);
    reverse(&service, "r", json!({})).expect(204);
    service.record(json!({ "amount": 1, "keys": ["other", "another"] })).expect(201);
    service.delete("/keys/card:secret").expect(204);
    clear(&service, "c", 4, true).expect(204);
    let count = |key| service.count(&format!("key={key}"));
    assert_eq!(["card:81", "card:secret", "other", "another"].map(count), [1, 0, 1, 1]);
    assert!(!String::from_utf8_lossy(&service.get("/backup").expect(200).file).contains("secret"));
}
