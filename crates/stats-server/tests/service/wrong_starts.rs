//! No start with a wrong flag or a wrong clock erases what is stored, on any storage.

use crate::support::{NOW, Process, Service, eventually};
use serde_json::{Value, json};

const MINUTE: i64 = 60_000;
const DAY: i64 = 24 * 60 * MINUTE;
const MONTH: [&str; 4] = ["--retention", "30d", "--resolution", "1s"];

/// Makes each function, which takes a storage, a test on each kind.
macro_rules! on_every_storage {
    ($($test:ident),* $(,)?) => {
        mod directory {
            $(#[test]
            fn $test() {
                super::$test(tempfile::tempdir().unwrap().path().to_str().unwrap());
            })*
        }
        mod replicas {
            $(#[test]
            #[ignore = "needs redis-server"]
            fn $test() {
                super::$test(&crate::support::Valkey::start("").url());
            })*
        }
        mod postgres {
            $(#[test]
            #[ignore = "needs PostgreSQL"]
            fn $test() {
                super::$test(&crate::support::Postgres::start("").url());
            })*
        }
    };
}

on_every_storage!(
    a_setting_that_is_not_given_keeps_its_stored_value,
    a_longer_window_alone_lengthens_the_retention,
    a_shorter_retention_drops_for_good_only_after_five_minutes,
    starts_with_a_clock_ahead_delete_nothing,
    a_start_in_1970_deletes_nothing,
    a_clock_that_is_put_right_soon_after_the_start_brings_everything_back,
    a_start_that_lasts_five_minutes_is_believed,
    restarts_without_a_gap_do_not_renew_a_probation,
);

fn start(storage: &str, now: i64, flags: &[&str]) -> Service {
    Service::at(now, &[&["--storage", storage, "--change-settings"], flags].concat())
}

fn payment(days_ago: i64) -> Value {
    json!({ "amount": 100, "timestamp": NOW - days_ago * DAY - 5_000, "keys": ["card"], "id": days_ago.to_string() })
}

/// One payment a day, for the last 30 days.
fn store_a_month(storage: &str) {
    let batch: Vec<Value> = (0..30).map(payment).collect();
    start(storage, NOW, &MONTH).post("/transactions/batch", json!(batch)).expect(200);
}

fn month(service: &Service) -> u64 {
    assert_eq!(service.count("window=30d"), service.count("window=30d&key=card"));
    service.count("window=30d")
}

fn retention_millis(service: &Service) -> Value {
    service.get("/statistics/currencies").json()["retentionMillis"].clone()
}

/// Lets a start outlast its probation, and leaves the storage with the snapshot of that moment alone.
fn let_it_last(service: Service) {
    service.clock.advance(5 * MINUTE);
    service.record(json!({ "amount": 1, "timestamp": 0 })).expect(204);
}

fn a_setting_that_is_not_given_keeps_its_stored_value(storage: &str) {
    store_a_month(storage);
    let_it_last(start(storage, NOW + MINUTE, &["--max-skew", "9s", "--memory-limit", "64MiB"]));
    let service = start(storage, NOW + 20 * MINUTE, &[]);
    assert_eq!(month(&service), 30);
    service.record(payment(29)).expect(200);
    let config = service.store.status().settings.config;
    assert_eq!(
        (config.resolution.millis(), config.max_skew.millis(), config.memory_limit),
        (1_000, 9_000, 64 << 20)
    );
}

fn a_longer_window_alone_lengthens_the_retention(storage: &str) {
    start(storage, NOW, &[]).record(payment(0)).expect(201);
    let service = start(storage, NOW + 20 * MINUTE, &["--window", "1h"]);
    assert_eq!(service.count(""), 1);
    service.record(payment(0)).expect(200);
    drop(service);
    assert_eq!(
        retention_millis(&start(storage, NOW + 20 * MINUTE, &["--window", "5s"])),
        60 * MINUTE
    );
}

fn a_shorter_retention_drops_for_good_only_after_five_minutes(storage: &str) {
    store_a_month(storage);
    let mistyped = start(storage, NOW, &["--retention", "3d"]);
    assert_eq!(mistyped.count("window=3d"), 3);
    mistyped.record(json!({ "amount": 1, "keys": ["card"] })).expect(201);
    drop(mistyped);
    assert_eq!(month(&start(storage, NOW + MINUTE, &MONTH)), 31);

    let_it_last(start(storage, NOW + MINUTE, &["--retention", "3d"]));
    assert_eq!(month(&start(storage, NOW + 7 * MINUTE, &MONTH)), 4);
}

fn starts_with_a_clock_ahead_delete_nothing(storage: &str) {
    store_a_month(storage);
    // The right history would have denied it. It was acknowledged, so it must count all the same.
    let check = |id: i64| {
        json!({ "transaction": { "amount": 100, "keys": ["card"], "id": format!("ahead {id}") },
                "limits": [{ "key": "card", "window": "30d", "maxSum": 500 }] })
    };
    for number in 0..2 {
        let wrong = start(storage, NOW + 40 * DAY + number * 11 * MINUTE, &[]);
        assert_eq!(wrong.post("/transactions/check", check(number)).json()["allowed"], true);
        wrong.clock.advance(5 * MINUTE - 1);
        assert_eq!(month(&wrong), number as u64 + 1);
    }
    for _ in 0..2 {
        let right = start(storage, NOW + 15 * MINUTE, &[]);
        assert_eq!((month(&right), right.count("")), (32, 2));
        right.record(payment(7)).expect(200);
        assert_eq!(right.post("/transactions/check", check(0)).json()["allowed"], true);
    }
}

fn a_start_in_1970_deletes_nothing(storage: &str) {
    store_a_month(storage);
    let wrong = start(storage, 5_000, &[]);
    wrong.record(json!({ "amount": 1, "keys": ["card"], "timestamp": 5_000 })).expect(201);
    wrong.clock.advance(4 * MINUTE);
    assert_eq!((month(&wrong), wrong.count("")), (31, 0));
    drop(wrong);
    assert_eq!(month(&start(storage, NOW + 10 * MINUTE, &[])), 31);
}

fn a_clock_that_is_put_right_soon_after_the_start_brings_everything_back(storage: &str) {
    store_a_month(storage);
    let service = start(storage, NOW + 40 * DAY, &[]);
    service.record(json!({ "amount": 1, "keys": ["card"] })).expect(201);
    service.clock.advance(2 * MINUTE);
    service.clock.step(-40 * DAY);
    eventually("all is back", || {
        service.clock.advance(500);
        service.get("/statistics?window=30d").json()["count"] == 31
    });
}

fn a_start_that_lasts_five_minutes_is_believed(storage: &str) {
    store_a_month(storage);
    let_it_last(start(storage, NOW + 20 * DAY, &[]));
    assert_eq!(month(&start(storage, NOW + DAY, &[])), 10);
}

fn restarts_without_a_gap_do_not_renew_a_probation(storage: &str) {
    store_a_month(storage);
    for minutes in [0, 2, 4, 6] {
        let service = start(storage, NOW + 20 * DAY + minutes * MINUTE, &[]);
        service.clock.advance(MINUTE);
        service.record(json!({ "amount": 1, "timestamp": 0 })).expect(204);
    }
    assert_eq!(month(&start(storage, NOW + DAY, &[])), 10);
}

#[test]
fn a_shorter_retention_and_a_smaller_memory_limit_are_warned_of() {
    let directory = tempfile::tempdir().unwrap();
    let first = Process::ready_in(directory.path(), &["--retention", "30d"]);
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as i64;
    let item = |n: i64| json!({ "amount": 1, "timestamp": now - n % 3 * 2 * DAY, "keys": [n.to_string()] });
    first
        .client
        .post("/transactions/batch", json!((0..600).map(item).collect::<Vec<_>>()))
        .expect(200);
    first.kill();
    let second =
        Process::ready_in(directory.path(), &["--retention", "3d", "--memory-limit", "32KiB"]);
    assert_eq!(second.client.count("window=3d"), 400);
    let log = second.kill();
    assert!(log.contains("from 30d to 3d drops 200 transactions"), "{log}");
    assert!(log.contains("of the memory limit: nothing is dropped"), "{log}");
}
