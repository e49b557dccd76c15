//! Overload is refused, and the slow cannot starve the rest.

use crate::support::{Client, NOW, Raw, Service, eventually};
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

    assert_eq!(
        service.record(unique(taken)).expect_error(503, "CAPACITY_EXCEEDED").header("retry-after"),
        "1"
    );
    service.post("/transactions/batch", json!([unique(taken)])).expect(503);
    service
        .post(
            "/transactions/check",
            json!({ "transaction": unique(taken), "limits": [{ "maxSum": 1e6 }] }),
        )
        .expect(503);
    service.record(unique(0)).expect(200);
    assert_eq!((service.count(""), service.count("key=k0")), (taken, 1));

    service.clock.advance(61_000);
    service.record(unique(taken)).expect(201);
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

    let mut statuses: Vec<String> =
        stalled.into_iter().map(|raw| raw.rest()[9..12].to_owned()).collect();
    statuses.sort();
    assert_eq!(
        statuses,
        ["408", "503"],
        "one overdraws the budget, and the other is too slow to keep its share"
    );
    service.post("/transactions/batch", format!("[{}]", " ".repeat(1_000_000))).expect(200);
}
