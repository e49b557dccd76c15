//! `backtest --url`, and the list that it reads.

use super::workload::{self, Workload};
use super::*;
use crate::support::{NOW, Service};
use serde_json::json;
use std::collections::BTreeSet;

const MINUTE: i64 = 60_000;

fn spend(max_sum: u32) -> String {
    json!([{ "name": "spend", "per": "card", "window": "1d", "maxSum": max_sum }]).to_string()
}

fn with_limit(max_sum: u32, flags: &[&str]) -> Service {
    let service = Service::with(flags);
    service.put("/controls", spend(max_sum)).expect(200);
    service
}

/// Returns whether it is allowed.
fn pay(service: &Service, id: &str, card: &str, amount: u32) -> bool {
    let body = json!({ "id": id, "amount": amount, "keys": [format!("card:{card}")] });
    service.decide(body)["allowed"] == true
}

fn command(folder: &Folder, service: &Service, flags: &str) -> Command {
    folder.command(&format!("backtest --url {} --controls controls.yaml {flags}", service.url))
}

fn backtest(service: &Service, controls: &str, flags: &str) -> Ran {
    Ran::of(&mut command(&Folder::with("", controls), service, flags), "")
}

/// How many were decided, newly denied and newly allowed.
#[track_caller]
fn figures(service: &Service, controls: &str, flags: &str) -> [u64; 3] {
    let report = backtest(service, controls, &format!("--json {flags}")).json();
    ["transactions", "newlyDenied", "newlyAllowed"].map(|field| report[field].as_u64().unwrap())
}

fn warnings(service: &Service, controls: &str) -> String {
    backtest(service, controls, "--json").json()["warnings"].to_string()
}

fn entries(service: &Service, limit: usize) -> Vec<Value> {
    let (mut all, mut after) = (Vec::new(), "0".to_owned());
    loop {
        let page = service.read(&format!("/transactions?after={after}&limit={limit}"));
        all.extend(page["transactions"].as_array().unwrap().iter().cloned());
        let Some(next) = page["next"].as_str() else { return all };
        after = next.into();
    }
}

#[test]
fn the_live_controls_change_no_decision_of_a_mixed_workload() {
    for seed in 0..3 {
        let service = Service::start();
        let mut workload = Workload::start(&service, seed);
        workload.run(&service, 2_000);
        let Workload { allowed, denied, .. } = workload;
        assert!(allowed > 200 && denied > 200, "{allowed} and {denied}");
        let all = entries(&service, 100);
        let events = all.iter().flat_map(|entry| entry["history"].as_array().unwrap());
        let types: BTreeSet<_> = events.map(|event| event["type"].as_str()).collect();
        assert_eq!(types.len(), 10, "all but a reinstatement: {types:?}");

        let report = backtest(&service, workload::CONTROLS, "--json").json();
        let found = ["allowed", "denied", "newlyDenied", "newlyAllowed"].map(|own| &report[own]);
        assert_eq!(json!(found), json!([allowed, denied, 0, 0]), "seed {seed}");
        assert_eq!(report["warnings"], json!([]));
        let [later, newly @ ..] =
            figures(&service, workload::CONTROLS, &format!("--from {}", NOW + 900 * MINUTE));
        assert!((100..allowed + denied - 100).contains(&later) && newly == [0, 0], "seed {seed}");

        // Other limits take the replay off the real path, and must not break it.
        let other =
            workload::CONTROLS.replace("700", "450").replace("\"maxCount\": 9", "\"maxCount\": 30");
        let [_, newly_denied, newly_allowed] = figures(&service, &other, "");
        assert!(newly_denied > 0 && newly_allowed > 0);
    }
}

#[test]
fn the_archive_and_memory_are_read_as_one_ledger() {
    let directory = tempfile::tempdir().unwrap();
    let flags = ["--storage", directory.path().to_str().unwrap()];
    let service = Service::with(&flags);
    let mut workload = Workload::start(&service, 9);
    // More than one read of the archive gives, so that there are several on both sides of the workload.
    let filler = json!(vec![json!({ "amount": 1, "keys": ["other:1"] }); 1_500]);
    for _ in 0..2 {
        service.post("/transactions/batch", &filler).expect(200);
        workload.run(&service, 400);
    }
    let (clock, before) = (service.clock.clone(), entries(&service, 1_000));
    // A clean stop moves all but open holds to the file.
    drop(service);
    let service = Service::on_clock(clock, &flags, |_| {});
    assert_eq!(entries(&service, 333), before);
    workload.run(&service, 400);
    assert_eq!(
        figures(&service, workload::CONTROLS, ""),
        [workload.allowed + workload.denied, 0, 0]
    );
}

#[test]
fn another_limit_changes_just_the_decisions_that_it_should() {
    let service = with_limit(500, &[]);
    assert!(pay(&service, "a", "1", 300) && pay(&service, "b", "1", 150));
    assert!(!pay(&service, "c", "1", 200));
    service.void("a").expect(204);
    assert!(pay(&service, "d", "1", 320) && !pay(&service, "=e", "1", 90));
    assert_eq!(figures(&service, &spend(500), ""), [5, 0, 0]);

    // With c allowed, d no longer fits, and so e does.
    let folder = Folder::with("", &spend(650));
    let report = Ran::of(&mut command(&folder, &service, "--json --out out.csv"), "").json();
    assert_eq!(
        (&report["newlyDenied"], &report["newlyDeniedSum"]),
        (&json!(1), &json!({ "": "320" }))
    );
    assert_eq!(
        (&report["newlyAllowed"], &report["newlyAllowedSum"]),
        (&json!(2), &json!({ "": "290" }))
    );
    let out = folder.read("out.csv");
    assert_eq!(
        out.lines().skip(4).collect::<Vec<_>>(),
        [
            "2026-07-17T10:00:00.123Z,320,,false,true,spend,,d,card:1",
            "2026-07-17T10:00:00.123Z,90,,true,false,,,'=e,card:1"
        ]
    );
    // With a denied, its void gives nothing back: b stays, and leaves room for e alone.
    let text = backtest(&service, &spend(250), "").stdout;
    let changes =
        "Newly denied         2 (40.0%), for 620\n  Newly allowed        1 (20.0%), for 90\n";
    assert!(text.contains(changes), "{text}");
}

#[test]
fn a_denial_that_was_forced_later_counts_once_if_it_is_newly_allowed() {
    let service = with_limit(100, &[]);
    assert!(!pay(&service, "a", "1", 200));
    service.decide(json!({ "id": "a", "amount": 200, "keys": ["card:1"], "force": true }));
    assert!(!pay(&service, "b", "1", 100) && !pay(&service, "c", "1", 1));
    service.void("a").expect(204);
    assert!(!pay(&service, "d", "1", 200));
    assert_eq!(figures(&service, &spend(300), ""), [4, 0, 3]);
}

#[test]
fn what_came_before_the_range_counts_as_it_really_did() {
    let service = with_limit(500, &[]);
    for (id, amount) in [("a", 400), ("b", 50), ("c", 10)] {
        assert!(pay(&service, id, "1", amount));
        service.clock.advance(MINUTE);
    }
    // Decided anew, a would be denied and leave room for the others.
    assert_eq!(figures(&service, &spend(300), ""), [3, 1, 0]);
    let second = "--from 2026-07-17T12:01:00.123+02:00";
    assert_eq!(figures(&service, &spend(300), second), [2, 2, 0]);
    let only_second = format!("{second} --to {}", NOW + 2 * MINUTE);
    assert_eq!(figures(&service, &spend(300), &only_second), [1, 1, 0]);
    assert_eq!(figures(&service, &spend(300), "--from 2026-07-17 --to 2026-07-18"), [3, 1, 0]);

    for (flags, fix) in [
        ("--from 2026-07-18", "check --from and --to"),
        ("--from 2026-07-18 --to 2026-07-17", "--to must be later"),
        ("--from 2026-07-17T10:00:00", "with an offset"),
        ("--time time", "cannot be used with"),
        ("payments.csv", "cannot be used with"),
    ] {
        backtest(&service, &spend(300), flags).expect_failure(&[fix]);
    }
    Folder::with(CLEAN, DAILY)
        .backtest(&format!("{COLUMNS} --from 2026-03-08"))
        .expect_failure(&["--from", "cannot be used with"]);
}

#[test]
fn live_overrides_apply_unless_they_are_replaced_and_those_that_do_not_fit_are_named() {
    let service = with_limit(100, &[]);
    // More than one page.
    let overrides = (0..1_200).map(|card| json!({ "key": format!("card:{card}"), "maxSum": 900 }));
    assert!(service.post("/controls/spend/overrides", Value::from_iter(overrides)).status < 300);
    assert!(pay(&service, "a", "999", 800));
    assert_eq!(figures(&service, &spend(100), ""), [1, 0, 0]);

    let folder = Folder::with("", &spend(100));
    std::fs::write(folder.0.path().join("own.yaml"), "spend: [{key: 'card:5', maxSum: 1}]")
        .unwrap();
    let report = Ran::of(&mut command(&folder, &service, "--json --overrides own.yaml"), "").json();
    assert_eq!((&report["newlyDenied"], &report["warnings"]), (&json!(1), &json!([])));

    let said = warnings(&service, "- {name: spend, per: card, window: 1d, maxCount: 5}");
    let misfit = "left out 1,200 overrides of spend that the service has: for card:0, maxSum is not a ceiling";
    assert!(said.contains(misfit), "{said}");
    let said = warnings(&service, &spend(100).replace("spend", "renamed"));
    assert!(said.contains("1,200 overrides") && said.contains("no control named spend"), "{said}");
}

#[test]
fn what_the_ledger_has_lost_is_warned_of() {
    let service = with_limit(100, &["--denials-kept", "1"]);
    assert!(!pay(&service, "a", "1", 200) && !pay(&service, "b", "1", 200));
    assert!(warnings(&service, &spend(100)).contains("no longer keeps all denials"));

    let service = with_limit(100, &[]);
    for id in ["a", "b"] {
        assert!(pay(&service, id, "1", 100));
        service.delete("/keys/card:1/counters").expect(204);
    }
    assert!(warnings(&service, &spend(100)).contains("only the latest reset"));
    assert!(pay(&service, "c", "2", 1));
    service.delete("/keys/card:1").expect(204);
    assert!(warnings(&service, &spend(100)).contains("2 payments had a key that has been erased"));

    let service = with_limit(100, &["--correction-period", "1h"]);
    assert!(pay(&service, "a", "1", 100));
    service.clock.advance(50 * MINUTE);
    assert!(pay(&service, "b", "2", 1));
    service.clock.advance(20 * MINUTE);
    assert!(!pay(&service, "c", "1", 100));
    assert!(warnings(&service, &spend(100)).contains("the ledger begins at 2026-07-17T10:10:00"));

    let service = Service::start();
    service.put("/controls", "[]").expect(200);
    assert!(pay(&service, "a", "1", 100));
    service.clock.advance(MINUTE);
    service.put("/controls?reset=true", spend(100)).expect(200);
    assert!(pay(&service, "b", "1", 100));
    assert!(
        warnings(&service, &spend(100)).contains("counts spend only since 2026-07-17T10:01:00")
    );
}

#[test]
fn the_role_read_is_enough() {
    let service =
        Service::with(&["--admin-token", "admin-secret", "--read-token", "reader-secret"]);
    let admin = [("authorization", "Bearer admin-secret"), ("content-type", "application/json")];
    service.send("PUT", "/controls", &admin, spend(5).as_bytes()).expect(200);
    let folder = Folder::with("", &spend(5));
    let run =
        |variable| Ran::of(command(&folder, &service, "--json").env(variable, "reader-secret"), "");
    run("RTS_TOKEN").expect_failure(&["the ledger has no decision"]);
    service
        .send("POST", "/decisions", &admin, br#"{"id":"a","amount":9,"keys":["card:1"]}"#)
        .expect(200);
    run("OTHER").expect_failure(&["401", "the role read in RTS_TOKEN"]);
    for variable in ["RTS_TOKEN", "RTS_READ_TOKEN"] {
        assert_eq!(run(variable).json()["denied"], 1);
    }
}

#[test]
fn the_list_from_the_oldest_orders_events_and_ends_where_its_first_page_says() {
    let service = with_limit(100, &[]);
    assert!(pay(&service, "a", "1", 100) && !pay(&service, "b", "1", 100));
    service.void("a").expect(204);
    assert!(pay(&service, "c", "1", 100));
    let first = service.read("/transactions?after=0&limit=2");
    assert!(pay(&service, "late", "2", 1));
    let [next, end] = ["next", "end"].map(|field| first[field].as_str().unwrap());
    let last = service.read(&format!("/transactions?after={next}&before={end}"));
    let listed =
        [&first, &last].into_iter().flat_map(|page| page["transactions"].as_array().unwrap());
    let cursors = |entry: &Value| {
        let events = entry["history"].as_array().unwrap().iter();
        json!([entry["id"], Value::from_iter(events.map(|event| event["cursor"].clone()))])
    };
    assert_eq!(
        Value::from_iter(listed.map(cursors)),
        json!([["a", ["1", "3"]], ["b", ["2"]], ["c", ["4"]]])
    );
    assert!(last["next"].is_null());
    assert_eq!(service.read("/transactions?after=9999999999999999999")["transactions"], json!([]));
    let of_card = service.read("/transactions?after=1&key=card:1");
    let of_card = of_card["transactions"].as_array().unwrap().iter().map(|own| own["id"].clone());
    assert_eq!(Value::from_iter(of_card), json!(["b", "c"]));
}
