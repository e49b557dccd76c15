//! Overload is refused, and the slow cannot starve the rest.

use crate::support::{Client, NOW, Raw, Service, eventually, gzip};
use serde_json::json;
use std::io::Write;
use std::time::Duration;

#[test]
fn at_the_memory_limit_writes_get_503_reads_go_on_and_room_returns() {
    let service = Service::with(&["--memory-limit", "32KiB", "--id-retention", "60s"]);
    let unique = |number: u64| json!({ "amount": 1, "keys": [format!("k{number}")], "id": number.to_string() });
    let taken = (0..1_000)
        .take_while(|number| service.record(unique(*number)).status == 201)
        .count() as u64;

    let refusal = || service.record(unique(taken)).expect_error(503, "CAPACITY_EXCEEDED");
    assert_eq!(refusal().saying("expires in 60 s").header("retry-after"), "60");
    service.post("/transactions/batch", json!([unique(taken)])).expect(503);
    service
        .post(
            "/transactions/check",
            json!({ "transaction": unique(taken), "limits": [{ "maxSum": 1e6 }] }),
        )
        .expect(503);
    service.record(unique(0)).expect(200);
    assert_eq!((service.count(""), service.count("key=k0")), (taken, 1));

    service.clock.advance(45_000);
    assert_eq!(refusal().saying("expires in 15 s").header("retry-after"), "15");
    service.clock.advance(15_000);
    service.record(unique(taken)).expect(201);
}

#[test]
fn at_the_memory_limit_a_long_wait_and_a_write_that_never_fits_are_told() {
    let service = Service::with(&["--memory-limit", "32KiB", "--id-retention", "24h"]);
    let batch = |ids: std::ops::Range<u32>| {
        let items: Vec<_> = ids.map(|id| json!({ "amount": 1, "id": id.to_string() })).collect();
        service.post("/transactions/batch", json!(items))
    };
    let never = batch(0..1_000).expect_error(503, "CAPACITY_EXCEEDED");
    assert_eq!(never.saying("alone needs more than the memory limit").header("retry-after"), "60");
    batch(0..400).expect(200);
    assert_eq!(
        batch(400..800).expect(503).saying("expires in 86400 s").header("retry-after"),
        "60"
    );
}

#[test]
fn slow_headers_and_slow_bodies_get_408() {
    let service = Service::with(&["--client-timeout", "100ms"]);
    for slow in [
        Raw::send(&service, "GET /health HTTP/1.1\r\nHo"),
        Raw::stalled_post(&service, "/transactions", 12, 5),
    ] {
        let answer = slow.rest();
        assert!(
            answer.starts_with("HTTP/1.1 408")
                && answer.contains(r#"{"error":{"code":"REQUEST_TIMEOUT""#),
            "{answer}"
        );
    }
}

#[test]
fn oversized_headers_are_refused() {
    let request = format!("GET /health HTTP/1.1\r\nCookie: {}\r\n\r\n", "x".repeat(200_000));
    let service = Service::start();
    assert!(Raw::send(&service, &request).rest().starts_with("HTTP/1.1 431"));
}

#[test]
fn silent_connections_and_those_that_never_read_are_closed() {
    let service = Service::adjusted(NOW, &["--client-timeout", "100ms"], |settings| {
        settings.policy.limits.idle_timeout = Duration::from_millis(100);
    });
    assert_eq!(Raw::send(&service, "").rest(), "");

    let service = Service::with(&["--client-timeout", "100ms"]);
    let mut deaf = Raw::send(&service, &"GET /openapi.json HTTP/1.1\r\n\r\n".repeat(1_000));
    eventually("it is dropped", || deaf.0.write_all(b"\r\n").is_err());
}

#[test]
fn at_the_connection_limit_newcomers_are_refused_until_a_holder_goes_stale() {
    let service = Service::with(&["--max-connections", "3"]);
    let health = || {
        Client::new(service.url.clone())
            .try_send("GET", "/health", &[], b"")
            .map(|answer| answer.status)
            .ok()
    };
    let mut holders = Vec::new();
    eventually("one is turned away", || {
        holders.push(Raw::send(&service, "GET /hea"));
        health() == Some(503)
    });
    eventually("one gets in", || health() == Some(200));
}

#[test]
fn stalled_large_bodies_hold_up_no_small_one_and_give_way() {
    let service =
        Service::adjusted(NOW, &[], |settings| settings.policy.limits.body_budget = 1 << 20);
    let stalled: Vec<Raw> = (0..2)
        .map(|_| Raw::stalled_post(&service, "/transactions/batch", 8 << 20, 600_000))
        .collect();
    service.record_amounts(&["1"]);

    for answer in stalled.into_iter().map(Raw::rest) {
        assert!(answer.starts_with("HTTP/1.1 408") && answer.contains("too slowly"), "{answer}");
    }
    service.post("/transactions/batch", format!("[{}]", " ".repeat(1_000_000))).expect(200);
}

#[test]
fn bodies_that_together_exceed_the_budget_wait_their_turn() {
    let service =
        Service::adjusted(NOW, &[], |settings| settings.policy.limits.body_budget = 1 << 20);
    let item = format!(r#"{{"amount":1}}{}"#, " ".repeat(3_000));
    let batch = |items| format!("[{}]", vec![item.as_str(); items].join(","));
    let (json, lines) =
        (("content-type", "application/json"), ("content-type", "application/jsonl"));
    let bodies = [
        (vec![json], batch(200).into_bytes()),
        (vec![json], batch(20).into_bytes()),
        (vec![json, ("transfer-encoding", "chunked")], batch(200).into_bytes()),
        (vec![json, ("content-encoding", "gzip")], gzip(batch(200))),
        (vec![lines], format!("{item}\n").repeat(200).into_bytes()),
    ];
    std::thread::scope(|scope| {
        for (headers, body) in bodies.iter().cycle().take(8 * bodies.len()) {
            scope.spawn(|| service.send("POST", "/transactions/batch", headers, body).expect(200));
        }
    });
    assert_eq!(service.count(""), 8 * 820);
}

#[test]
fn a_body_with_more_values_than_any_batch_is_refused_with_its_cause() {
    let service = Service::start();
    let post = |body: String| service.post("/transactions/batch", body);
    let ones = "1,".repeat(400_000);
    post(format!("[{ones}1]")).expect_invalid("").saying("too many items: send at most 10000");
    post(format!(r#"[{{"keys":[{ones}1]}}]"#)).expect_invalid("").saying("more JSON values");
    post(format!("[{ones}")).expect_error(400, "INVALID_JSON").saying("EOF");
    post("[".repeat(400_000)).expect_error(400, "INVALID_JSON").saying("nested too deeply");

    let punctuation = format!(r#"\\"{}\\"#, "[{,:".repeat(60));
    post(json!(vec![json!({ "amount": 1, "keys": [punctuation] }); 2_000]).to_string()).expect(200);
    let keys: Vec<_> = (0..16).map(|key| key.to_string()).collect();
    let mut full = vec![
        json!({ "amount": 1, "timestamp": 0, "currency": "EUR", "keys": keys, "id": "a" });
        10_000
    ];
    assert_eq!(post(json!(full).to_string()).expect(200).json()["expired"], 10_000);
    full[9_999]["note"] = json!(["a mistake"]);
    post(json!(full).to_string()).expect_invalid("/9999/note");
}
