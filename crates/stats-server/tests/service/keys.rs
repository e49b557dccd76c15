//! Reads by key, currency and window.

use crate::support::{Service, eventually};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

#[test]
fn currencies_are_never_added_together() {
    let service = Service::start();
    service.record(json!({ "amount": 100, "currency": "USD", "keys": ["k"] })).expect(201);
    service.record(json!({ "amount": 100, "currency": "jpy", "keys": ["k"] })).expect(201);
    for (query, sum) in [
        ("", 0),
        ("key=k", 0),
        ("currency=usd", 100),
        ("currency=JPY", 100),
        ("currency=JPY&key=k", 100),
    ] {
        assert!(service.statistics(query).starts_with(&format!(r#"{{"sum":{sum},"#)), "{query}");
    }
}

#[test]
fn any_key_reads_back_and_counts_once() {
    let service = Service::start();
    let longest = "𝄞".repeat(256);
    let keys = [
        "a b",
        "a+b",
        "a&b=c",
        "a/b",
        "100%",
        "%41",
        "A",
        "a",
        " a",
        "карта:八一",
        "\"\\\n\0",
        "17",
        &longest,
    ];
    for key in keys {
        service.record(json!({ "amount": 1, "keys": [key, key] })).expect(201);
    }
    for key in keys {
        assert_eq!(
            service.count(&format!("key={}", utf8_percent_encode(key, NON_ALPHANUMERIC))),
            1,
            "{key}"
        );
    }
    assert_eq!(service.count("key=a+b&"), 1);
    assert_eq!(service.count("key=unknown"), 0);
    assert_eq!(service.count(""), keys.len() as u64);
}

#[test]
fn any_window_up_to_the_retention_is_exact() {
    let service = Service::with(&["--retention", "24h"]);
    for wait in [86_400_000 - 300_000 - 1, 300_000 - 1_500, 1_500] {
        service.record(json!({ "amount": 1, "keys": ["k"] })).expect(201);
        service.clock.advance(wait);
    }
    for (window, count) in
        [("1500ms", 0), ("1501ms", 1), ("2", 1), ("5m", 1), ("301s", 2), ("24h", 3), ("1d", 3)]
    {
        assert_eq!(service.count(&format!("key=k&window={window}")), count, "{window}");
    }
    assert_eq!(service.count(""), 1);
    service
        .get("/statistics?window=86400001ms")
        .expect_error(422, "WINDOW_TOO_LONG")
        .at("/window")
        .saying("1d");
}

#[test]
fn a_coarse_edge_includes_its_partial_cell() {
    let service = Service::with(&["--resolution", "1s"]);
    service.record_amounts(&["1"]);
    service.clock.advance(60_875);
    assert_eq!(service.count(""), 1);
    service.clock.advance(1);
    assert_eq!(service.count(""), 0);
}

#[test]
fn bad_parameters_and_fields_are_named() {
    let service = Service::start();
    for (query, path, cause) in [
        ("key=", "/key", "1 to 256"),
        ("key=a&key=b", "/key", "twice"),
        ("key=%ff", "/key", "UTF-8"),
        ("currency=EU", "/currency", "three letters"),
        ("Currency=EUR", "/Currency", "currency"),
        ("window=0", "/window", "above zero"),
        ("window=1.5s", "/window", "1500ms"),
    ] {
        service.get(&format!("/statistics/decimal?{query}")).expect_invalid(path).saying(cause);
    }
    for (field, value, path, cause) in [
        ("keys", json!("card:81"), "/keys", "array"),
        ("keys", json!(["a", 81]), "/keys/1", "string"),
        ("keys", json!(["k".repeat(257)]), "/keys/0", "256"),
        ("keys", json!(vec!["k"; 17]), "/keys", "16"),
        ("currency", json!("€"), "/currency", "three letters"),
        ("currency", json!(978), "/currency", "three letters"),
        ("id", json!(7), "/id", "string"),
        ("id", json!(""), "/id", "1 to 128"),
    ] {
        service.record(json!({ "amount": 1, field: value })).expect_invalid(path).saying(cause);
    }
    service.record(json!({ "amount": 1, "currency": null, "keys": null, "id": null })).expect(201);
}

#[test]
fn expired_keys_and_ids_are_freed_unasked() {
    let service = Service::start();
    service.record(json!({ "amount": 1, "keys": ["k"], "id": "a" })).expect(201);
    service.clock.advance(601_000);
    eventually("all is freed", || service.store.usage() == Default::default());
}
