//! How long a payment can be corrected, and what that does to the statistics.

use super::{each, payment, spend};
use crate::support::{NOW, Service};
use serde_json::{Value, json};

const DAY: i64 = 86_400_000;

#[test]
fn the_extremes_are_exact_after_any_number_of_voids() {
    for controls in [None, Some(spend())] {
        let service = Service::start();
        controls
            .into_iter()
            .for_each(|controls| drop(service.put("/controls", controls).expect(200)));
        service.post("/transactions/batch", Value::from_iter((1..=100).map(payment))).expect(200);
        for number in (1..=20).chain(91..=100) {
            service.void(&format!("pay_{number}")).expect(204);
        }
        assert_eq!(
            service.statistics(""),
            r#"{"sum":3885,"avg":55.5,"max":90,"min":21,"count":70}"#
        );
    }
}

#[test]
fn a_void_reaches_the_statistics_after_the_id_retention_too() {
    let service = Service::with(&["--window", "1h", "--id-retention", "2s"]);
    service.put("/controls", spend()).expect(200);
    service.decide(payment(5));
    service.record(payment(12)).expect(201);
    service.clock.advance(60_000);
    service.void("pay_5").expect(204);
    service.capture("pay_12", "9").expect(204);
    for query in ["", "key=card:5"] {
        assert_eq!(service.statistics(query), r#"{"sum":9,"avg":9,"max":9,"min":9,"count":1}"#);
    }
}

#[test]
fn an_open_hold_outlives_a_shortened_period_and_still_expires() {
    let directory = tempfile::tempdir().unwrap();
    let storage = ["--storage", directory.path().to_str().unwrap()];
    let service = Service::with(&storage);
    service
        .put("/controls/spend", json!({ "per": "card", "window": "30d", "maxSum": 99 }))
        .expect(201);
    for (id, amount) in [("expires", 1), ("captured", 10)] {
        service.decide(json!({ "id": id, "amount": amount, "keys": ["card:81"], "holdFor": "7d" }));
    }
    drop(service);

    let service = Service::at(NOW + DAY, &[&storage[..], &["--correction-period", "1h"]].concat());
    let spent = || service.read("/keys/card:81")["controls"][0]["sum"].clone();
    assert_eq!(each(&service.payments(""), "status"), json!(["held", "held"]));
    service.capture("captured", "20").expect(204);
    assert_eq!(spent(), "21");
    service.clock.advance(6 * DAY);
    assert_eq!(spent(), "20");
}

#[test]
fn the_metric_counts_every_id_in_memory() {
    let service = Service::with(&["--storage", "memory"]);
    service.put("/controls/cap", json!({ "maxAmount": 5 })).expect(201);
    service.decide(payment(5));
    service.decide(payment(6));
    service.record(json!({ "id": "short", "amount": 1 })).expect(201);
    assert_eq!(service.metric("rts_ids"), 3.0);
    service.clock.advance(DAY);
    crate::support::eventually("the short record is gone", || service.metric("rts_ids") == 2.0);
}

#[test]
fn a_new_directory_keeps_payments_for_400_days_and_memory_for_35() {
    let directory = tempfile::tempdir().unwrap();
    for (storage, days) in [(directory.path().to_str().unwrap(), 400), ("memory", 35)] {
        let service = Service::with(&["--storage", storage]);
        service.put("/controls", spend()).expect(200);
        service.decide(payment(1));
        service.clock.advance(days * DAY - 1);
        service.capture("pay_1", "2").expect(204);
        service.clock.advance(1);
        service.void("pay_1").expect_error(404, "UNKNOWN_TRANSACTION");
        assert_eq!(service.payments("").len(), 0);
    }
}

#[test]
fn a_control_that_was_counted_under_a_wrong_period_has_all_payments_after_the_undo() {
    let directory = tempfile::tempdir().unwrap();
    let start = |minutes: i64, period| {
        let periods = ["--correction-period", period, "--id-retention", period];
        let storage = ["--storage", directory.path().to_str().unwrap()];
        Service::at(NOW + minutes * 60_000, &[&storage[..], &periods].concat())
    };
    let service = start(0, "1h");
    service.put("/controls", spend()).expect(200);
    service.post("/transactions/batch", super::batch(0..5_000)).expect(200);
    drop(service);

    let wrong = start(2, "1m");
    wrong.decide(payment(5_000));
    wrong.put("/controls/all", json!({ "window": "1h", "maxCount": 9_999 })).expect(201);
    drop(wrong);
    assert_eq!(start(3, "1h").decide(payment(5_001))["controls"][0]["count"], 5_002);
}
