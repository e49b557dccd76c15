//! Every failure is the one envelope, names its cause, and changes nothing.

use crate::support::Service;
use serde_json::{Map, json};

#[test]
fn what_is_not_json_says_so() {
    let service = Service::start();
    for (body, cause) in [
        ("", "empty"),
        (" \r\n", "empty"),
        (r#"{"amount":1"#, "EOF"),
        ("{amount:1}", "line 1 column 2"),
        (r#"{"amount":NaN}"#, "not JSON"),
        (r#"{"amount":1}{"amount":2}"#, "trailing"),
        (&"[".repeat(50_000), "nested too deeply"),
    ] {
        service.record(body).expect_error(400, "INVALID_JSON").saying(cause);
    }
    assert_eq!(service.count(""), 0);
}

#[test]
fn fields_are_refused_by_name() {
    let service = Service::start();
    service.record("{}").expect_invalid("/amount").saying("required");
    service
        .record(r#"{"amount":1,"Timestamp":1}"#)
        .expect_invalid("/Timestamp")
        .saying("timestamp");
    service.record(r#"{"amount":1,"a/b~":1}"#).expect_invalid("/a~1b~0");
    service.record(r#"{"amount":1,"amount":2}"#).expect_invalid("/amount").saying("twice");
    service
        .record(r#"{"amount":1,"timestamp":null,"timest\u0061mp":1}"#)
        .expect_invalid("/timestamp")
        .saying("twice");
    service.record(r#"{"amount":{"$serde_json::private::RawValue":"x"}}"#).expect(400);
    service
        .record(r#"{"amount":1,"timestamp":1e999}"#)
        .expect_invalid("/timestamp")
        .saying("out of range");
    service.record("[1,2]").expect_invalid("").saying("object");
    assert_eq!(service.count(""), 0);
}

#[test]
fn details_list_each_fault_up_to_a_cap() {
    let service = Service::start();
    let details = |body| service.record(body).json()["error"]["details"].as_array().unwrap().len();
    assert_eq!(details(json!({ "amount": 1, "currency": "eu" })), 1);
    assert_eq!(details(json!({ "amount": "x", "timestamp": "y", "z": 1 })), 3);
    assert_eq!(
        details((0..25).map(|n| (format!("{n:02000}"), json!(1))).collect::<Map<_, _>>().into()),
        20
    );
}

#[test]
fn unknown_query_parameters_are_refused_by_name() {
    let service = Service::start();
    service.get("/statistics?keys=a").expect_invalid("/keys");
    service.post("/transactions?currency=EUR", r#"{"amount":1}"#).expect_invalid("/currency");
    service.record_amounts(&["1"]);
    service.send("DELETE", "/transactions?key=a", &[], b"").expect_invalid("/key");
    assert_eq!(service.count(""), 1);
}

#[test]
fn the_frameworks_failures_wear_the_envelope() {
    let service = Service::start();
    for path in ["/nowhere", "/docs/nothing.js", "/docs/%ff"] {
        service.get(path).expect_error(404, "NOT_FOUND");
    }
    let mut allowed: Vec<String> = service
        .send("PUT", "/transactions", &[], b"")
        .expect_error(405, "METHOD_NOT_ALLOWED")
        .header("allow")
        .split(',')
        .map(Into::into)
        .collect();
    allowed.sort();
    assert_eq!(allowed, ["DELETE", "GET", "HEAD", "POST"]);
    service.post("/openapi.json", "{}").expect_error(405, "METHOD_NOT_ALLOWED");
}

#[test]
fn a_body_may_be_64_kib() {
    let service = Service::start();
    let padded = |length: usize| format!(r#"{{"amount":1}}{}"#, " ".repeat(length - 12));
    service.record(padded(65_536)).expect(201);
    service.record(padded(65_537)).expect_error(413, "PAYLOAD_TOO_LARGE").saying("65536");
    service.record(padded(10_000_000)).expect_error(413, "PAYLOAD_TOO_LARGE");
    let chunked = [("content-type", "application/json"), ("transfer-encoding", "chunked")];
    service.send("POST", "/transactions", &chunked, padded(65_537).as_bytes()).expect(413);
}

#[test]
fn json_is_taken_however_it_is_labelled_and_saved() {
    let service = Service::start();
    let post = |media_type, body: &[u8]| {
        service.send("POST", "/transactions", &[("content-type", media_type)], body)
    };
    let body = r#"{"amount":1}"#;
    for media_type in [
        "application/json; charset=utf-8",
        "application/json ; charset=utf-8",
        "application/json;\tcharset=utf-8",
        "application/json;",
        "Application/JSON;charset=\"ISO-8859-1\"",
        "application/x.y+json",
    ] {
        post(media_type, body.as_bytes()).expect(201);
    }
    let with_mark = format!("\u{feff}{body}\r\n");
    post("application/json", with_mark.as_bytes()).expect(201);
    post(
        "application/json",
        &with_mark.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )
    .expect(201);
    post("application/json", b"{\"amount\":\"\xff\"}")
        .expect_error(400, "INVALID_JSON")
        .saying("UTF-8");
    for media_type in
        ["text/plain", "application/x-www-form-urlencoded", "application/json; charset=klingon"]
    {
        post(media_type, body.as_bytes()).expect_error(415, "UNSUPPORTED_MEDIA_TYPE");
    }
    service
        .send("POST", "/transactions", &[], body.as_bytes())
        .expect(415)
        .saying("Content-Type: application/json");
}
