//! History, percentiles, top keys, currencies, and the dashboard's files.

use crate::support::{NOW, Process, Service, binary, eventually};
use serde_json::{Value, json};

fn column(rows: &Value, name: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

#[test]
fn history_aligns_to_the_epoch_and_keeps_empty_steps() {
    let service = Service::start();
    for (amount, age) in [(1, 3_000), (2, 2_999), (4, 124), (8, 123), (16, 0)] {
        service
            .record(json!({ "amount": amount, "timestamp": NOW - age, "keys": ["k"] }))
            .expect(201);
    }
    let points =
        service.get("/statistics/history?key=k&window=3s&step=1s").expect(200).json()["points"]
            .take();
    assert_eq!(column(&points, "sum"), json!([2, 0, 4, 24]));
    assert_eq!(column(&points, "start"), json!([NOW - 2_999, NOW - 2_123, NOW - 1_123, NOW - 123]));
    assert_eq!(points[3]["end"], NOW + 1);
    assert_eq!(service.get("/statistics/history").json()["points"].as_array().unwrap().len(), 61);
}

#[test]
fn a_step_that_cannot_be_served_says_which_can() {
    Service::start()
        .get("/statistics/history?step=10ms")
        .expect_invalid("/step")
        .saying("at least 61ms");
    let coarse = Service::with(&["--resolution", "1s"]);
    coarse.get("/statistics/history?step=1500ms").expect_invalid("/step").saying("multiple");
    coarse.get("/statistics/history?window=2m").expect_error(422, "WINDOW_TOO_LONG");
}

#[test]
fn percentiles_take_negative_amounts_survive_a_restart_and_expire() {
    let directory = tempfile::tempdir().unwrap();
    let flags = ["--storage", directory.path().to_str().unwrap()];
    let read =
        |service: &Service| service.get("/statistics/percentiles?currency=eur").expect(200).json();
    let service = Service::with(&flags);
    let batch: Value =
        (-600..=400).map(|amount| json!({ "amount": amount, "currency": "EUR" })).collect();
    service.post("/transactions/batch", batch).expect(200);
    let before = read(&service);
    for (name, exact) in
        [("count", 1_001.0), ("p50", -100.0), ("p90", 300.0), ("p95", 350.0), ("p99", 390.0)]
    {
        assert!((before[name].as_f64().unwrap() / exact - 1.0).abs() <= 0.01, "{name} in {before}");
    }
    service.get("/statistics/percentiles?key=k").expect_invalid("/key");
    drop(service);

    let service = Service::with(&flags);
    assert_eq!(read(&service), before);
    service.clock.advance(61_000);
    assert_eq!(read(&service), json!({ "count": 0, "p50": 0, "p90": 0, "p95": 0, "p99": 0 }));
}

#[test]
fn top_keys_are_largest_first_with_ties_by_key() {
    let service = Service::start();
    for (amount, key) in
        [(5, "card:b"), (5, "card:a"), (1, "card:c"), (1, "card:c"), (9, "ip:x"), (-1, "ip:y")]
    {
        service.record(json!({ "amount": amount, "keys": [key] })).expect(201);
    }
    let top = |query| {
        column(&service.get(&format!("/statistics/top?{query}")).expect(200).json()["keys"], "key")
    };
    assert_eq!(top(""), json!(["ip:x", "card:a", "card:b", "card:c", "ip:y"]));
    assert_eq!(top("prefix=card:&by=count&limit=2"), json!(["card:c", "card:a"]));
    assert_eq!(top("currency=EUR"), json!([]));
    service.get("/statistics/top?limit=101").expect_invalid("/limit").saying("1 to 100");
    service.get("/statistics/top?by=avg").expect_invalid("/by").saying("sum or count");
}

#[test]
fn currencies_are_listed_busiest_first() {
    let service = Service::with(&["--retention", "5m"]);
    service
        .record(json!({ "amount": 1, "currency": "USD", "timestamp": NOW - 60_000 }))
        .expect(201);
    service.post("/transactions/batch", json!([{ "amount": 1 }, { "amount": 1, "currency": "eur" }, { "amount": 1, "currency": "EUR" }]));
    assert_eq!(
        service.get("/statistics/currencies").json(),
        json!({ "currencies": [{ "currency": "EUR", "count": 2 }, { "count": 1 }], "windowMillis": 60_000, "retentionMillis": 300_000 })
    );
}

#[test]
fn a_keys_currencies_have_its_own_counts() {
    let service = Service::with(&["--retention", "5m"]);
    let paid = |currency: Option<&str>, key: &str, age: i64| json!({ "amount": 1, "currency": currency, "keys": [key], "timestamp": NOW - age });
    let mut batch = vec![paid(Some("EUR"), "card:other", 0); 9];
    batch.extend(
        [Some("USD"), Some("USD"), Some("EUR")].map(|currency| paid(currency, "card:81", 0)),
    );
    batch.extend([paid(None, "card:81", 60_000), paid(Some("JPY"), "card:other", 0)]);
    service.post("/transactions/batch", json!(batch)).expect(200);
    let listed =
        |query: &str| service.read(&format!("/statistics/currencies?{query}"))["currencies"].take();
    let (usd, eur) =
        (json!({ "currency": "USD", "count": 2 }), json!({ "currency": "EUR", "count": 1 }));
    assert_eq!(listed("key=card:81"), json!([usd, eur]));
    assert_eq!(listed("key=card:81&window=60001ms"), json!([usd, { "count": 1 }, eur]));
    assert_eq!(listed("key=card:8"), json!([]));
    service.delete("/keys/card:81/counters").expect(204);
    assert_eq!(listed("key=card:81"), json!([]));
    service.get("/statistics/currencies?key=").expect_invalid("/key");
    service.get("/statistics/currencies?key=card:8&window=6m").expect_error(422, "WINDOW_TOO_LONG");
}

#[test]
fn the_dashboard_is_public_under_a_strict_policy() {
    let service = Service::with(&["--read-token", "secret"]);
    for path in ["/", "/dashboard/app.js", "/dashboard/style.css"] {
        let answer = service.get(path).expect(200);
        let policy = answer.header("content-security-policy");
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"), "{policy}");
    }
}

#[test]
fn the_demo_has_traffic_and_leaves_stored_data_alone() {
    let directory = tempfile::tempdir().unwrap();
    let demo = Process::start(binary(directory.path()).args(["--demo", "--storage", "kept"]));
    assert_eq!(demo.client.read("/controls").as_array().unwrap().len(), 5);
    eventually("card testing is denied", || {
        demo.client.read("/denials?control=card-testing")["denials"] != json!([])
    });
    eventually("there is traffic", || {
        demo.client.count("") > 100 && demo.client.count("currency=EUR") > 100
    });
    assert_eq!(std::fs::read_dir(&directory).unwrap().count(), 0);
}
