//! Deciding on limits and recording, in one step.

use crate::support::{Answer, NOW, Service};
use serde_json::{Value, json};

fn check(service: &Service, transaction: Value, limits: Value) -> Answer {
    service.post("/transactions/check", json!({ "transaction": transaction, "limits": limits }))
}

fn is_allowed(answer: Answer) -> bool {
    answer.expect(200).json()["allowed"].as_bool().unwrap()
}

/// Spends on one card whose limit is 100.
fn spend(service: &Service, amount: i64, id: Option<&str>) -> bool {
    let transaction = json!({ "amount": amount, "keys": ["card"], "id": id });
    is_allowed(check(
        service,
        transaction,
        json!([{ "key": "card", "window": "60s", "maxSum": 100 }]),
    ))
}

#[test]
fn of_200_concurrent_checks_exactly_ten_are_allowed() {
    let service = Service::start();
    let start = std::sync::Barrier::new(200);
    let attempt = || {
        start.wait();
        spend(&service, 10, None)
    };
    let allowed: Vec<bool> = std::thread::scope(|scope| {
        let attempts: Vec<_> = (0..200).map(|_| scope.spawn(attempt)).collect();
        attempts.into_iter().map(|attempt| attempt.join().unwrap()).collect()
    });
    assert_eq!(allowed.iter().filter(|allowed| **allowed).count(), 10);
    assert_eq!(service.count("key=card"), 10);
}

#[test]
fn a_retry_of_an_allowed_check_is_allowed_and_not_counted_again() {
    let service = Service::start();
    assert!(spend(&service, 60, Some("A")) && spend(&service, 40, Some("B")));
    assert!(spend(&service, 60, Some("A")));
    assert_eq!(service.count("key=card"), 2);
    let other = json!({ "amount": 1, "id": "A" });
    check(&service, other, json!([{ "maxCount": 9 }]))
        .expect_error(409, "ID_CONFLICT")
        .at("/transaction/id");
}

#[test]
fn a_denied_id_may_try_again_once_a_refund_makes_room() {
    let service = Service::start();
    service.record(json!({ "amount": 150, "keys": ["card"] })).expect(201);
    assert!(!spend(&service, 10, Some("A")));
    assert!(spend(&service, -20, None), "a refund that leaves the sum above the limit");
    assert!(spend(&service, -40, None));
    assert!(spend(&service, 10, Some("A")));
}

#[test]
fn each_limit_is_answered_in_order_with_its_window_afterwards() {
    let service = Service::start();
    service.record(json!({ "amount": 5, "keys": ["ip"] })).expect(201);
    service.clock.advance(10_000);
    let limits = json!([{ "key": "ip", "window": 10.0, "maxCount": 1.0 }, { "key": null, "maxSum": "15.00", "maxCount": null }]);
    let figures = |answer: Answer| -> Vec<Value> {
        let limits = answer.expect(200).json()["limits"].as_array().unwrap().clone();
        limits.iter().map(|limit| json!([limit["exceeded"], limit["statistics"]["sum"]])).collect()
    };
    let pay = || figures(check(&service, json!({ "amount": 4, "keys": ["ip"] }), limits.clone()));
    assert_eq!(pay(), [json!([false, 4]), json!([false, 9])]);
    assert_eq!(pay(), [json!([true, 4]), json!([false, 9])]);
}

#[test]
fn record_denied_counts_attempts_and_repeats_the_denial() {
    let service = Service::start();
    let attempt = |id| {
        let body = json!({ "transaction": { "amount": 1, "id": id }, "limits": [{ "maxCount": 1 }], "recordDenied": true });
        service.post("/transactions/check", body)
    };
    assert!(is_allowed(attempt("A")) && !is_allowed(attempt("B")));
    assert_eq!(service.count(""), 2);
    service.clock.advance(60_000);
    assert_eq!(attempt("B").json()["limits"][0]["exceeded"], true);
    assert_eq!(service.count(""), 0);
}

#[test]
fn limits_apply_within_the_currency() {
    let service = Service::start();
    let pay = |currency| {
        is_allowed(check(
            &service,
            json!({ "amount": 1, "currency": currency }),
            json!([{ "maxCount": 1 }]),
        ))
    };
    assert_eq!([pay("EUR"), pay("USD"), pay("eur")], [true, true, false]);
}

#[test]
fn a_check_that_could_be_dodged_is_refused() {
    let service = Service::start();
    let payment = || json!({ "amount": 1, "keys": ["card"] });
    check(&service, json!({ "amount": 1, "timestamp": NOW }), json!([{ "maxCount": 1 }]))
        .expect_invalid("/transaction/timestamp");
    check(&service, payment(), json!([])).expect_invalid("/limits").saying("at least 1");
    check(&service, payment(), json!([{ "key": "Card", "maxCount": 1 }]))
        .expect_invalid("/limits/0/key");
    check(&service, payment(), json!([{ "key": "card", "maxSum": null }]))
        .expect_invalid("/limits/0")
        .saying("maxSum");
    check(&service, payment(), json!([{ "maxCount": 1.5 }]))
        .expect_invalid("/limits/0/maxCount")
        .saying("whole");
    check(&service, payment(), json!([{ "maxCount": 1 }, { "window": "61s", "maxCount": 1 }]))
        .expect_error(422, "WINDOW_TOO_LONG")
        .at("/limits/1/window");
    assert_eq!(service.count(""), 0);
    assert!(is_allowed(check(&service, payment(), json!(vec![json!({ "maxCount": 1 }); 64]))));
}
