//! What the second release stored.

use crate::support::fixtures::{self, FORMAT_2_NOW};
use crate::support::{Service, binary};
use serde_json::{Map, Value, json};

const DAY: i64 = 86_400_000;

#[test]
fn a_directory_of_format_2_that_was_killed_in_a_write_opens_whole() {
    let directory = fixtures::copy_of("storage-format-2-killed");
    assert_opens_whole(directory.path().to_str().unwrap(), "storage-format-2-killed.json");
}

#[test]
fn a_backup_of_format_2_restores_whole() {
    let directory = tempfile::tempdir().unwrap();
    let backup = fixtures::path("storage-format-2.backup");
    let restored = binary(directory.path()).arg("restore").arg(backup).output().unwrap();
    assert!(restored.status.success(), "{restored:?}");
    let storage = directory.path().join("data");
    assert_opens_whole(storage.to_str().unwrap(), "storage-format-2-killed.json");
}

#[test]
#[ignore = "needs redis-server"]
fn a_dump_of_format_2_opens_whole() {
    let dump = fixtures::load("storage-format-2.rdb");
    assert_opens_whole(&dump.valkey.url(), "storage-format-2-dump.json");
}

fn assert_opens_whole(storage: &str, answers: &str) {
    let answers: Map<String, Value> =
        serde_json::from_slice(&std::fs::read(fixtures::path(answers)).unwrap()).unwrap();
    let open = |now| Service::at(now, &["--storage", storage]);
    for _ in 0..2 {
        let service = open(FORMAT_2_NOW);
        for (path, released) in &answers {
            assert_still_says(&service.read(path), released, path);
        }
    }
    let service = open(FORMAT_2_NOW);
    ["a", "b"].into_iter().for_each(|half| assert_carries_on(&service, half));
    service.void("torn").expect_error(404, "UNKNOWN_TRANSACTION");
    drop(service);

    let later = open(FORMAT_2_NOW + 3 * DAY);
    for half in ["a", "b"] {
        let read = |suffix| later.read(&format!("/keys/card:{half}{suffix}"));
        assert_eq!(spend(&read(""))["sum"], "80", "the hold has expired");
        assert_eq!(spend(&read("-trip"))["maxSum"], "500");
        assert_eq!(read("-frozen")["block"], Value::Null);
        assert_eq!(read("-stolen")["block"]["reason"], "Reported stolen");
    }
}

fn spend(key: &Value) -> &Value {
    key["controls"].as_array().unwrap().iter().find(|control| control["name"] == "spend").unwrap()
}

/// A later release may add fields.
fn assert_still_says(answer: &Value, released: &Value, at: &str) {
    match released {
        Value::Object(fields) => fields.iter().for_each(|(name, value)| {
            assert_still_says(&answer[name], value, &format!("{at} .{name}"))
        }),
        Value::Array(items) => {
            assert_eq!(answer.as_array().map(Vec::len), Some(items.len()), "{at}");
            for (index, item) in items.iter().enumerate() {
                assert_still_says(&answer[index], item, &format!("{at}[{index}]"));
            }
        }
        _ => assert_eq!(answer, released, "{at}"),
    }
}

/// Its ids are still known, and its counters and blocks still decide.
fn assert_carries_on(service: &Service, half: &str) {
    let payment = |id: &str, amount: u32, card: &str| json!({ "id": format!("{half}-{id}"), "amount": amount, "currency": "USD", "keys": [format!("card:{half}{card}"), "device:1"] });
    let denied_by = |payment| service.decide(payment)["deniedBy"].clone();
    assert_eq!(denied_by(payment("denied", 51, "")), json!(["spend"]));
    assert_eq!(denied_by(payment("vip", 1_500, "-vip")), json!([]));
    assert_eq!(denied_by(payment("over", 121, "")), json!(["spend"]));
    assert_eq!(denied_by(payment("again", 1, "-stolen")), json!(["@block"]));
    service.post("/decisions", payment("voided", 50, "")).expect_error(409, "TRANSACTION_VOIDED");
    service.record(json!({ "amount": "0.1", "id": format!("{half}-plain") })).expect(200);
    service.capture(&format!("{half}-vip"), "1400").expect(204);
    assert_eq!(service.payments(&format!("key=card:{half}-vip&control=spend")).len(), 1);
    // The snapshot of format 2 has the same traces of a reset as of an erasure.
    assert_eq!(service.payments("key=card:a-reset").len(), 0);
    let found = service.payments(&format!("id={half}-vip")).remove(0);
    assert_eq!(
        [&found["status"], &found["amount"], &found["counted"]],
        ["counted", "1500", "1400"]
    );
    assert_eq!(spend(&service.read(&format!("/keys/card:{half}-vip")))["sum"], "1400");
}
