//! Protected mode: what a service without credentials lets local and remote callers do.

use crate::support::{Answer, DOCUMENT, NOW, Raw, Service, gzip, load_settings, resolve};
use axum::body::Body;
use axum::extract::Request;
use serde_json::json;
use std::sync::Arc;
use store::{ManualClock, Store};

const FOREIGN: (&str, &str) = ("host", "rebound.example:8080");
const JSON: (&str, &str) = ("content-type", "application/json");

/// The original job. Opening another operation to remote callers means adding it here too.
const OPEN: [&str; 11] = [
    "recordTransaction",
    "recordBatch",
    "getStatistics",
    "getDecimalStatistics",
    "getHistory",
    "getPercentiles",
    "getCurrencies",
    "streamStatistics",
    "getMetrics",
    "getHealth",
    "getReadiness",
];

#[track_caller]
fn expect_protected(answer: Answer) -> Answer {
    answer.expect_error(401, "UNAUTHORIZED").saying("protected mode").saying("--no-auth")
}

/// All that is answered to a request that has just these header lines.
fn ask(service: &Service, target: &str, lines: &str) -> String {
    Raw::send(service, &format!("GET {target} HTTP/1.1\r\n{lines}Connection: close\r\n\r\n")).rest()
}

#[test]
fn a_remote_caller_can_use_up_no_control_and_take_no_decisions_id() {
    let service = Service::start();
    let record = |path, body: &str| service.send("POST", path, &[FOREIGN, JSON], body.as_bytes());
    record("/transactions", r#"{"amount":1}"#).expect(201);
    service.put("/controls/all", json!({ "window": "1h", "maxSum": 100 })).expect(201);
    expect_protected(record("/transactions", r#"{"amount":100,"id":"pay_1"}"#));
    expect_protected(record("/transactions/batch", r#"[{"amount":100}]"#));
    assert_eq!(service.decide(json!({ "id": "pay_1", "amount": 99 }))["allowed"], true);
}

#[test]
fn a_remote_caller_gets_only_the_original_job_and_is_told_which_token_to_set() {
    let service = Service::start();
    for (path, item) in DOCUMENT["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            // The unknown parameter shows that a request got past the guard, without its doing anything.
            let call = |headers: &[_]| {
                service.send(&method.to_uppercase(), &format!("{path}?x=1"), headers, b"")
            };
            call(&[]).expect(400);
            let answer = call(&[FOREIGN, ("authorization", "Bearer guessed")]);
            if OPEN.contains(&operation["operationId"].as_str().unwrap()) {
                answer.expect(400);
            } else {
                let role = operation["security"][0]["bearer"][0].as_str().unwrap();
                let variable = format!("RTS_{}_TOKEN", role.to_uppercase());
                expect_protected(answer).saying(&variable).saying(&format!("--{role}-token"));
            }
        }
    }
    let head = Raw::send(&service, "HEAD /backup HTTP/1.0\r\nHost: rebound.example\r\n\r\n").rest();
    assert!(head.starts_with("HTTP/1.0 401"), "{head}");
    for page in ["/", "/dashboard/app.js", "/docs/", "/openapi.json"] {
        service.send("GET", page, &[FOREIGN], b"").expect(200);
    }
}

#[test]
fn a_remote_caller_reads_totals_and_no_key() {
    let service = Service::start();
    service.record(json!({ "amount": 5, "currency": "EUR", "keys": ["card:81"] })).expect(201);
    let get = |target: &str| service.send("GET", target, &[FOREIGN], b"");
    let mut with_key = 0;
    for (path, item) in DOCUMENT["paths"].as_object().unwrap() {
        if !item["get"]["operationId"].as_str().is_some_and(|id| OPEN.contains(&id)) {
            continue;
        }
        assert!(!get(path).expect(200).text.contains("card:81"), "{path}");
        for parameter in item["get"]["parameters"].as_array().into_iter().flatten() {
            match resolve(parameter)["name"].as_str().unwrap() {
                "currency" => drop(get(&format!("{path}?currency=EUR")).expect(200)),
                "key" => {
                    with_key += 1;
                    for query in ["key=card:81", "window=1s&&key=card:81", "%6Bey=card:81", "key"] {
                        expect_protected(get(&format!("{path}?{query}"))).saying("parameter key");
                    }
                }
                duration => drop(get(&format!("{path}?{duration}=10s")).expect(200)),
            }
        }
    }
    assert_eq!(with_key, 5);
    assert_eq!(get("/statistics?currency=EUR").json()["sum"], 5);
}

#[test]
fn a_remote_caller_records_no_key_however_it_is_sent() {
    let service = Service::start();
    // Each form of body, with the transaction behind `padding` others that have no keys.
    let send_all = |transaction: &str, padding: usize| {
        let mut items = vec![r#"{"amount":1}"#; padding];
        items.push(transaction);
        let forms = [
            ("/transactions", JSON, transaction.to_owned()),
            ("/transactions/batch", JSON, format!("[{}]", items.join(","))),
            ("/transactions/batch", ("content-type", "application/x-ndjson"), items.join("\n")),
        ];
        forms.into_iter().flat_map(|(path, media, body)| {
            let packed = [FOREIGN, media, ("content-encoding", "gzip")];
            [
                service.send("POST", path, &[FOREIGN, media], body.as_bytes()),
                service.send("POST", path, &packed, &gzip(body.as_bytes())),
            ]
        })
    };
    // The one-pass decoder leaves an escape and an exponent to the validator.
    for keyed in [
        r#"{"amount":1,"keys":["card:81"]}"#,
        r#"{"amount":1,"\u006beys":["card:81"]}"#,
        r#"{"keys":["card:81"],"amount":1e0}"#,
    ] {
        // A large batch is decoded on another thread.
        for answer in send_all(keyed, 1).chain(send_all(keyed, 9_000)) {
            expect_protected(answer).saying("with keys").saying("RTS_WRITE_TOKEN");
        }
    }
    assert_eq!(service.count(""), 0);
    for plain in [r#"{"amount":1}"#, r#"{"amount":1,"keys":[]}"#, r#"{"amount":1e0,"keys":null}"#] {
        send_all(plain, 0).for_each(|answer| assert!(answer.status < 300, "{}", answer.text));
    }
    assert_eq!(service.count(""), 18);
    let retried = br#"{"amount":1,"id":"keys","currency":"EUR"}"#;
    service.send("POST", "/transactions", &[FOREIGN, JSON], retried).expect(201);
}

#[test]
fn only_a_loopback_host_is_local() {
    let service = Service::start();
    let status = |target, lines: &str| ask(&service, target, lines)[9..12].to_owned();
    for host in [
        "localhost",
        "LocalHost:8080",
        "127.0.0.1",
        "127.8.9.1:1",
        "[::1]",
        "[::1]:8080",
        "[::ffff:127.0.0.1]:80",
    ] {
        assert_eq!(status("/controls", &format!("Host: {host}\r\n")), "200", "{host}");
    }
    for host in [
        "",
        "rebound.example",
        "localhost.rebound.example",
        "127.0.0.1.rebound.example",
        "localhost:80@rebound.example",
        "rebound.example@localhost",
        "localhost, rebound.example",
        "localhost:80:80",
        "0.0.0.0:8080",
        "192.0.2.1",
        "[::]",
        "[::ffff:192.0.2.1]",
        "[127.0.0.1]",
        "löcalhost",
    ] {
        assert_eq!(status("/controls", &format!("Host: {host}\r\n")), "401", "{host}");
    }
    for (target, lines, expected) in [
        ("/controls", "", "401"),
        ("/controls", "Host: localhost\r\nHost: rebound.example\r\n", "401"),
        ("/controls", "Host: rebound.example\r\nHost: localhost\r\n", "401"),
        ("/controls", "Host: localhost\r\nHost: localhost\r\n", "401"),
        ("http://rebound.example/controls", "Host: localhost\r\n", "401"),
        ("http://localhost/controls", "Host: rebound.example\r\n", "401"),
        ("http://localhost/controls", "Host: localhost\r\n", "200"),
    ] {
        assert_eq!(status(target, lines), expected, "{target} {lines}");
    }
}

#[test]
fn each_request_on_a_connection_is_judged_alone() {
    let service = Service::start();
    let first = "Host: localhost\r\n\r\nGET /controls HTTP/1.1\r\nHost: rebound.example\r\n";
    let answers = ask(&service, "/controls", first);
    assert!(answers.starts_with("HTTP/1.1 200") && answers.contains("HTTP/1.1 401"), "{answers}");
}

#[test]
fn a_request_through_a_proxy_is_remote() {
    let service = Service::start();
    for header in [
        ("forwarded", "for=192.0.2.1"),
        ("x-forwarded-for", "192.0.2.1"),
        ("x-forwarded-for", "127.0.0.1"),
        ("x-forwarded-host", "stats.example"),
        ("x-forwarded-proto", "https"),
        ("x-real-ip", "192.0.2.1"),
        ("via", "1.1 proxy"),
    ] {
        expect_protected(service.send("GET", "/backup", &[header], b"")).saying("proxy");
        service.send("GET", "/statistics", &[header], b"").expect(200);
    }
}

#[test]
fn a_page_of_another_site_is_remote_unless_its_origin_is_listed() {
    let service = Service::with(&["--cors-origin", "https://shop.example"]);
    let cross_site = ("sec-fetch-site", "cross-site");
    let block = |service: &Service, origin| {
        service.send("PUT", "/keys/card:81/block", &[JSON, cross_site, ("origin", origin)], b"{}")
    };
    for origin in ["https://other.example", "http://localhost.other.example", "null"] {
        expect_protected(block(&service, origin)).saying("another site");
    }
    expect_protected(service.send("GET", "/backup", &[cross_site], b"")).saying("another site");
    for origin in ["https://shop.example", "http://localhost:5173", "http://[::1]:8080"] {
        assert!(block(&service, origin).status < 300, "{origin}");
    }
    let listed = [FOREIGN, ("origin", "https://shop.example")];
    let refusal = expect_protected(service.send("GET", "/backup", &listed, b""));
    assert_eq!(refusal.header("access-control-allow-origin"), "https://shop.example");
    assert!(block(&Service::with(&["--cors-origin", "*"]), "https://other.example").status < 300);
}

#[tokio::test]
async fn only_a_loopback_peer_is_local_whatever_its_host() {
    let directory = tempfile::tempdir().unwrap();
    let settings = load_settings(&["--storage", "memory"], &[], directory.path()).unwrap();
    let clock = Arc::new(ManualClock::new(NOW));
    let store = Arc::new(Store::open(&settings.storage, settings.given, clock).unwrap());
    store.restored().await.unwrap();
    let server = realtime_statistic::server(&settings, store).unwrap();
    let get = |path| Request::get(path).header("host", "localhost").body(Body::empty()).unwrap();
    for (peer, status) in [
        ("127.0.0.1", 200),
        ("127.8.9.1", 200),
        ("::1", 200),
        ("::ffff:127.0.0.1", 200),
        ("172.17.0.1", 401),
        ("::ffff:192.0.2.1", 401),
        ("2001:db8::1", 401),
    ] {
        let answer = |path| server.answer_from(peer.parse().unwrap(), get(path));
        assert_eq!(answer("/controls").await.status(), status, "{peer}");
        assert_eq!(answer("/statistics").await.status(), 200, "{peer}");
    }
    assert_eq!(server.answer(get("/controls")).await.status(), 401, "an unknown peer");
}

#[test]
fn no_auth_a_demo_or_a_token_ends_protected_mode() {
    let keyed = br#"{"amount":1,"keys":["card:81"]}"#;
    let headers = [FOREIGN, JSON, ("authorization", "Bearer boss")];
    for (flags, statuses) in [
        (&["--no-auth"][..], [200, 201]),
        (&["--demo"], [200, 201]),
        (&["--admin-token", "boss"], [200, 201]),
        (&["--demo", "--no-auth=false"], [401, 401]),
        (&["--demo", "--admin-token", "other"], [401, 401]),
    ] {
        let service = Service::with(flags);
        service.send("GET", "/backup", &headers, b"").expect(statuses[0]);
        service.send("POST", "/transactions", &headers, keyed).expect(statuses[1]);
    }
}
