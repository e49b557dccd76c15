//! Safe retries.

use crate::support::{NOW, Service};
use serde_json::json;

#[test]
fn a_b_a_counts_two() {
    let service = Service::start();
    for (id, status) in [("A", 201), ("B", 201), ("A", 200)] {
        service.record(json!({ "amount": 1, "id": id })).expect(status);
    }
    assert_eq!(service.count(""), 2);
}

#[test]
fn other_content_is_a_conflict_and_changes_nothing() {
    let service = Service::start();
    service.record(json!({ "amount": 1, "id": "A" })).expect(201);
    let before = service.statistics("");
    for (field, value) in [
        ("amount", json!(2)),
        ("timestamp", json!(NOW)),
        ("currency", json!("EUR")),
        ("keys", json!(["k"])),
    ] {
        let mut retry = json!({ "amount": 1, "id": "A" });
        retry[field] = value;
        service.record(retry).expect_error(409, "ID_CONFLICT").at("/id");
    }
    assert_eq!(service.statistics(""), before);
}

#[test]
fn content_is_compared_by_value_as_submitted() {
    let service = Service::start();
    service.record(json!({ "amount": 12.3, "timestamp": NOW + 1_000, "currency": "eur", "keys": ["a", "b"], "id": "A" })).expect(201);
    service.clock.advance(5_000);
    let timestamp = "2026-07-17T12:00:01.123+02:00";
    service.record(json!({ "amount": "12.30", "timestamp": timestamp, "currency": "EUR", "keys": ["b", "a", "b"], "id": "A" })).expect(200);
}

#[test]
fn an_id_outlives_its_transaction_for_the_id_retention() {
    let service = Service::start();
    let (undated, dated) =
        (json!({ "amount": 1, "id": "A" }), json!({ "amount": 1, "timestamp": NOW, "id": "B" }));
    service.record(&undated).expect(201);
    service.record(&dated).expect(201);
    service.clock.advance(61_000);
    service.record(&undated).expect(200);
    service.record(&dated).expect(200);
    assert_eq!(service.count(""), 0);
    service.clock.advance(600_000 - 61_000 - 1);
    service.record(&undated).expect(200);
    service.clock.advance(1);
    service.record(&undated).expect(201);
}

#[test]
fn delete_forgets_ids() {
    let service = Service::start();
    service.record(json!({ "amount": 1, "id": "A" })).expect(201);
    service.send("DELETE", "/transactions", &[], b"").expect(204);
    service.record(json!({ "amount": 2, "id": "A" })).expect(201);
}
