//! What a clock that was ahead has ended comes back once it is put right, however long it was believed.

use super::{DAY, HOUR, allow, millis, monthly, payment, payment_with, spent, with};
use crate::support::{NOW, Postgres, Service, Valkey, eventually};
use serde_json::{Value, json};
use stats_api::models::Time;

const MINUTE: i64 = 60_000;

/// The card has spent 400, of which 100 are held for two hours. Another card is blocked as long.
fn set_up(service: &Service, now: i64) {
    service.put("/controls", json!([monthly()])).expect(200);
    allow(service, payment("bought", "300"));
    allow(service, with(payment("held", "100"), json!({ "holdFor": "2h" })));
    service.put("/keys/card:7/block", json!({ "until": Time(now + 2 * HOUR) })).expect(204);
}

fn is_blocked(service: &Service) -> bool {
    let probe = with(payment_with("probe", "1", &["card:7"]), json!({ "dryRun": true }));
    service.decide(probe)["allowed"] == false
}

/// Null while the service is busy with the change.
fn sum(service: &Service) -> Value {
    service.get("/keys/card:81").json()["controls"][0]["sum"].clone()
}

fn run_until(service: &Service, expected: &str) {
    eventually(&format!("the card has spent {expected}"), || {
        service.clock.advance(10_000);
        sum(service) == expected
    });
}

/// Spends 50 under the wrong clock, for longer than any probation.
fn believe(service: &Service) {
    run_until(service, "0");
    assert!(!is_blocked(service));
    allow(service, payment("meanwhile", "50"));
    for _ in 0..6 {
        service.clock.advance(MINUTE);
        service.record(json!({ "amount": 1 })).expect(201);
    }
}

fn assert_all_comes_back(service: &Service) {
    run_until(service, "450");
    assert!(is_blocked(service));
    assert_eq!(service.decide(payment("too much", "51"))["allowed"], false);
    assert_eq!(service.payments("id=held")[0]["status"], "held");
    assert_eq!(allow(service, payment("bought", "300"))["allowed"], true);
    service.capture("bought", "290").expect(204);
    service.void("meanwhile").expect(204);
    assert_eq!(spent(service), "390");
    service.clock.advance(2 * HOUR);
    assert!(!is_blocked(service));
    assert_eq!(service.payments("id=held")[0]["status"], "expired");
}

fn step_there_and_back(now: i64, step: i64) {
    let service = Service::at(now, &[]);
    set_up(&service, now);
    service.clock.step(step);
    believe(&service);
    service.clock.step(-step);
    assert_all_comes_back(&service);
}

#[test]
fn after_40_days_ahead() {
    step_there_and_back(NOW, 40 * DAY);
}

#[test]
fn after_three_hours_ahead_over_the_end_of_a_month() {
    step_there_and_back(millis("2026-07-31T22:00:00Z"), 3 * HOUR);
}

/// Each stop moves a directory's payments to its `ledger.db`.
fn start_ahead_and_then_right(storage: &str) {
    let start = |now| Service::at(now, &["--storage", storage]);
    set_up(&start(NOW), NOW);
    believe(&start(NOW + 40 * DAY));
    drop(start(NOW + 40 * DAY + 8 * MINUTE));
    let service = start(NOW + 10 * MINUTE);
    run_until(&service, "450");
    drop(service);
    assert_all_comes_back(&start(NOW + 40 * MINUTE));
}

#[test]
fn after_a_start_40_days_ahead_in_a_directory() {
    start_ahead_and_then_right(tempfile::tempdir().unwrap().path().to_str().unwrap());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn after_a_start_40_days_ahead_in_postgres() {
    start_ahead_and_then_right(&Postgres::start("").url());
}

#[test]
#[ignore = "needs redis-server"]
fn after_a_start_40_days_ahead_in_valkey() {
    start_ahead_and_then_right(&Valkey::start("").url());
}
