//! `GET /denials`.

use super::{MIDNIGHT, daily_spend, each, payment, with, with_controls};
use crate::support::{Client, Service, load_settings};
use serde_json::{Value, json};

#[track_caller]
fn ids(client: &Client, query: &str) -> Value {
    each(&client.read(&format!("/denials?{query}"))["denials"], "id")
}

#[test]
fn a_denial_keeps_the_standings_and_the_control_of_its_moment() {
    let service = with_controls(json!([daily_spend()]));
    service.decide(payment("allowed", "450"));
    service.decide(payment("denied", "120.50"));
    service.put("/controls/daily-spend", with(daily_spend(), json!({ "maxSum": 9 }))).expect(200);
    service.void("allowed").expect(204);
    service.delete("/controls/daily-spend").expect(204);
    let denial = json!({
        "id": "denied", "amount": "120.5", "currency": "USD", "keys": ["card:81"],
        "time": "2026-07-17T10:00:00.123Z", "allowed": false, "deniedBy": ["daily-spend"],
        "controls": [{
            "name": "daily-spend", "key": "card:81", "mode": "enforce", "exceeded": true, "reasons": ["maxSum"],
            "sum": "450", "remainingSum": "50", "resetsAt": MIDNIGHT, "version": 1, "currency": "USD", "maxSum": "500",
        }],
    });
    assert_eq!(service.read("/denials"), json!({ "denials": [denial] }));
}

#[test]
fn denials_are_filtered_and_paged_newest_first() {
    let service = with_controls(json!([
        { "name": "hard", "maxAmount": 100 }, { "name": "soft", "maxAmount": 10, "mode": "shadow" },
    ]));
    for (id, amount, key) in
        [("a", 101, "k:1"), ("b", 11, "k:1"), ("c", 1, "k:1"), ("d", 101, "k:2")]
    {
        service.decide(json!({ "id": id, "amount": amount, "keys": [key] }));
    }
    assert_eq!(each(&service.read("/denials")["denials"], "allowed"), json!([false, true, false]));
    for (query, found) in [
        ("id=b", json!(["b"])),
        ("id=c", json!([])),
        ("key=k:1", json!(["b", "a"])),
        ("control=hard", json!(["d", "a"])),
        ("control=soft", json!(["d", "b", "a"])),
        ("control=hard&key=k:1", json!(["a"])),
        ("control=%40block", json!([])),
    ] {
        assert_eq!(ids(&service, query), found, "{query}");
    }
    let first = service.read("/denials?limit=2");
    service.decide(json!({ "id": "newer", "amount": 101 }));
    let rest =
        service.read(&format!("/denials?limit=1&before={}", first["next"].as_str().unwrap()));
    assert_eq!((each(&rest["denials"], "id"), rest.get("next")), (json!(["a"]), None));
    service.get("/denials?before=2026-07-17T10:00:00Z").expect_invalid("/before").saying("next");
    service.get("/denials?control=Hard").expect_invalid("/control");
}

#[test]
fn only_the_latest_are_kept() {
    for (kept, found) in [("2", json!(["c", "b"])), ("0", json!([]))] {
        let service = Service::with(&["--denials-kept", kept]);
        service.put("/controls/cap", json!({ "maxAmount": 0 })).expect(201);
        for id in ["a", "b", "c"] {
            service.decide(json!({ "id": id, "amount": 1 }));
        }
        assert_eq!(ids(&service, ""), found);
        service.void("a").expect_error(409, "TRANSACTION_DENIED");
    }
}

#[test]
fn their_number_and_the_correction_period_have_limits() {
    let directory = tempfile::tempdir().unwrap();
    for (flags, words) in [
        (["--denials-kept", "1000001"], "from 0 to 1000000"),
        (["--denials-kept", "all"], "from 0 to 1000000"),
        (["--correction-period", "401d"], "400d"),
        (["--correction-period", "0"], "at least 1ms"),
    ] {
        let error = format!("{:#}", load_settings(&flags, &[], directory.path()).unwrap_err());
        assert!(error.contains(flags[0]) && error.contains(words), "{error}");
    }
}

#[test]
fn a_page_of_large_denials_ends_early_and_goes_on_with_next() {
    let control =
        |number: u32| json!({ "name": format!("c{number}"), "maxAmount": 1, "currency": "USD" });
    let service = with_controls((0..200).map(control).collect());
    for number in 0..60 {
        service.decide(payment(&number.to_string(), "2"));
    }
    let (mut target, mut sizes) = (Some("/denials?limit=1000".to_owned()), Vec::new());
    while let Some(answer) = target.map(|target| service.get(&target).expect(200)) {
        let page = answer.json();
        assert!(answer.text.len() < 1_200_000, "{}", answer.text.len());
        sizes.push(page["denials"].as_array().unwrap().len());
        target = page["next"].as_str().map(|next| format!("/denials?limit=1000&before={next}"));
    }
    assert!(sizes.len() > 1 && sizes.iter().sum::<usize>() == 60, "{sizes:?}");
}
