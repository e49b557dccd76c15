//! Who has changed what.

use super::{DAY, lines, payment, spend, types, with, with_control};
use crate::support::{Process, Service};
use serde_json::{Value, json};

const TOKENS: [&str; 4] =
    ["--token", "risk:admin:secret-1,support-desk:operator:secret-2", "--admin-token", "secret-3"];

/// Each is a secret, a method, a target and a body.
const CHANGES: [(&str, &str, &str, &str); 11] = [
    ("secret-1", "PUT", "/controls/few", r#"{"per":"card","window":"1h","maxCount":5}"#),
    ("secret-1", "PUT", "/controls/few", r#"{"per":"card","window":"1h","maxCount":6}"#),
    ("secret-2", "PUT", "/keys/card:81/overrides/few", r#"{"maxCount":999999}"#),
    ("secret-2", "DELETE", "/keys/card:81/overrides/few", ""),
    ("secret-2", "PUT", "/keys/card:81/block", r#"{"reason":"stolen"}"#),
    ("secret-2", "DELETE", "/keys/card:81/block", ""),
    ("secret-2", "DELETE", "/keys/card:81/counters", ""),
    ("secret-1", "DELETE", "/keys/card:82", ""),
    ("secret-1", "DELETE", "/transactions?reset=true", ""),
    ("secret-1", "DELETE", "/controls/few", ""),
    ("secret-3", "GET", "/backup", ""),
];

fn send(client: &crate::support::Client, change: (&str, &str, &str, &str)) -> String {
    let (secret, method, target, body) = change;
    let token = format!("Bearer {secret}");
    let headers = [("authorization", &*token), ("content-type", "application/json")];
    let answer = client.send(method, target, &headers, body.as_bytes());
    assert!(answer.status < 300, "{change:?}: {}", answer.text);
    answer.text
}

#[test]
fn every_change_has_its_actor_and_what_was_before_and_after() {
    let service = Service::with(&TOKENS);
    CHANGES.into_iter().for_each(|change| drop(send(&service, change)));
    send(&service, ("secret-3", "HEAD", "/backup", ""));
    let text = send(&service, ("secret-2", "GET", "/events", ""));
    let page: Value = serde_json::from_str(&text).unwrap();
    let fields = ["/type", "/actor", "/key", "/control", "/before/maxCount", "/after/maxCount"];
    assert_eq!(
        lines(super::of(&page), &fields),
        [
            "control.changed risk - few - 5",
            "control.changed risk - few 5 6",
            "override.changed support-desk card:81 few - 999999",
            "override.deleted support-desk card:81 few 999999 -",
            "block.changed support-desk card:81 - - -",
            "block.deleted support-desk card:81 - - -",
            "key.reset support-desk card:81 - - -",
            "key.erased risk - - - -",
            "transactions.deleted risk - - - -",
            "control.deleted risk - few 6 -",
            "backup.taken admin-2c7d3470 - - - -",
        ]
    );
    assert_eq!(page["events"][5]["before"], json!({ "reason": "stolen" }));
    assert!(!text.contains("secret"));
}

#[test]
fn every_change_is_one_line_of_the_log_with_its_actor_and_no_key() {
    let directory = tempfile::tempdir().unwrap();
    let flags = [&TOKENS[..], &["--log-format", "json"]].concat();
    let process = Process::ready_in(directory.path(), &flags);
    CHANGES.into_iter().for_each(|change| drop(send(&process.client, change)));
    // It is logged after the changes, which are logged in order.
    send(&process.client, ("secret-1", "POST", "/decisions", r#"{"id":"a","amount":1}"#));
    let log = process.kill();
    let all = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let changes = Vec::from_iter(all.filter(|line| line["message"] == "change"));
    assert_eq!(
        lines(&changes, &["/actor", "/operation", "/control"]),
        [
            "risk put-control few",
            "risk put-control few",
            "support-desk put-override few",
            "support-desk delete-override few",
            "support-desk block -",
            "support-desk unblock -",
            "support-desk reset -",
            "risk erase -",
            "risk clear -",
            "risk delete-control few",
            "admin-2c7d3470 backup -",
        ]
    );
    assert!(!log.contains("card:") && !log.contains("secret"), "{log}");
}

#[test]
fn a_bulk_change_has_an_event_for_each_key_or_control_that_it_changes() {
    let service = with_control(&[]);
    let list = |max_sum: fn(u32) -> u32| {
        Value::from_iter(
            (0..250).map(|at| json!({ "key": format!("card:{at}"), "maxSum": max_sum(at) })),
        )
    };
    service.post("/controls/spend/overrides", list(|_| 1)).expect(204);
    service.post("/controls/spend/overrides", list(|at| if at == 7 { 2 } else { 1 })).expect(204);
    let events = service.events("type=override");
    let keys = (0..250).chain([7]).map(|at| format!("card:{at}"));
    assert_eq!(lines(&events, &["/key"]), Vec::from_iter(keys));
    assert_eq!(
        lines(&service.events("key=card:7"), &["/actor", "/before/maxSum", "/after/maxSum"]),
        ["anonymous - 1", "anonymous 1 2"]
    );

    let named = |name: &str| with(spend(500), json!({ "name": name }));
    service.put("/controls", json!([named("spend"), named("b")])).expect(200);
    service.put("/controls?reset=true", json!([named("a"), named("spend")])).expect(200);
    assert_eq!(
        lines(&service.events("type=control"), &["/type", "/control"]),
        ["control.changed spend", "control.changed b", "control.changed a", "control.deleted b"]
    );
}

#[test]
fn an_erasure_takes_the_key_from_earlier_events_and_leaves_who_did_what_and_when() {
    let service = Service::start();
    let keys = json!({ "keys": ["card:81", "shop:1"] });
    service.put("/controls/spend", with(spend(500), json!({ "unless": ["card:81"] }))).expect(201);
    service.put("/controls/spend", with(spend(500), json!({ "warnAt": 0.5 }))).expect(200);
    service.put("/keys/card:81/overrides/spend", json!({ "maxSum": 400 })).expect(204);
    service.decide(with(payment("a", 300), keys.clone()));
    service.decide(with(payment("denied", 300), keys));
    service.void("a").expect(204);
    service.put("/keys/card:81/block", json!({ "reason": "Ann has lost it" })).expect(204);
    service.delete("/keys/card:81/block").expect(204);
    service.delete("/keys/card:81/counters").expect(204);
    let gist = ["/cursor", "/time", "/type", "/actor", "/control", "/transaction/counted"];
    let before = lines(&service.events(""), &gist);
    assert_eq!(before.len(), 10);

    service.delete("/keys/card:81").expect(204);
    let events = service.events("");
    assert_eq!(lines(&events[..10], &gist), before);
    assert_eq!(types(&events[10..]), ["key.erased"]);
    assert_eq!(events[0]["after"]["unless"], json!(["(erased)"]));
    let backup = String::from_utf8_lossy(&service.get("/backup").file).into_owned();
    for text in [Value::from(events).to_string(), backup] {
        assert!(text.contains("shop:1") && !text.contains("card:81") && !text.contains("Ann"));
    }
    assert_eq!(types(&service.events("key=card:81")), [""; 0]);
}

#[test]
fn an_erased_key_also_leaves_the_reasons_and_descriptions_that_name_it() {
    let service = Service::start();
    let text = "card:8 pays for card:81, as xcard:8 and (card:8) do";
    service.put("/controls/spend", with(spend(500), json!({ "description": text }))).expect(201);
    service.put("/keys/card:9/block", json!({ "reason": text })).expect(204);
    service.delete("/keys/card:8").expect(204);
    let events = service.events("");
    let erased = "(erased) pays for card:81, as xcard:8 and ((erased)) do";
    assert_eq!([&events[0]["after"]["description"], &events[1]["after"]["reason"]], [erased; 2]);
}

#[test]
fn a_change_is_kept_for_400_days_whatever_the_correction_period() {
    let service = with_control(&["--correction-period", "1d"]);
    service.put("/keys/card:1/block", json!({})).expect(204);
    service.decide(payment("a", 1));
    service.clock.advance(400 * DAY);
    service.put("/keys/card:2/block", json!({})).expect(204);
    assert_eq!(types(&service.events("")), ["control.changed", "block.changed", "block.changed"]);
}

#[test]
fn a_flood_of_overrides_is_bounded_and_pushes_out_no_change_of_a_control() {
    let service = with_control(&["--memory-limit", "8MiB"]);
    let (behind, long) = (super::end(&service), "x".repeat(100));
    let list = Value::from_iter((0..100).map(|at| format!("mcc:{at}{long}")));
    service.put("/controls/shops", json!({ "per": "card", "allowOnly": ["mcc:1"] })).expect(201);
    for round in 0..60 {
        let allowed = [list.as_array().unwrap(), &[json!(format!("mcc:{round}"))][..]].concat();
        let all = (0..10).map(|at| json!({ "key": format!("card:{at}"), "allowOnly": allowed }));
        service.post("/controls/shops/overrides", Value::from_iter(all)).expect(204);
    }
    assert_eq!(super::after(&service, &behind)["missed"], true);
    assert_eq!(service.read("/events?type=block&order=newest")["missed"], true);
    assert_eq!(lines(&service.events("type=control"), &["/control"]), ["spend", "shops"]);
    assert!((30..60).contains(&service.events("key=card:0").len()));
}

#[test]
fn a_change_of_a_control_does_not_store_its_time_zones_rules() {
    let service = Service::start();
    let window = json!({ "calendar": "day", "timeZone": "America/New_York" });
    for limit in 1..=10 {
        service.put("/controls/daily", json!({ "per": "card", "window": window, "maxSum": limit }));
    }
    let page = service.read("/events?order=newest");
    assert_eq!((&page["events"][0]["before"]["window"], page.get("missed")), (&window, None));
    assert!((1_000.0..2_000.0).contains(&service.metric("rts_trail_bytes")));
}
