//! The events of payments.

use super::{DAY, after, end, lines, of, payment, spend, types, with, with_control};
use crate::support::Service;
use serde_json::json;

const STATE: [&str; 4] =
    ["/type", "/transaction/id", "/transaction/status", "/transaction/counted"];

#[test]
fn each_event_has_the_payment_as_the_ledger_had_it_then() {
    let service = with_control(&[]);
    let mut listed = Vec::new();
    let mut note = |id| listed.push(service.payments(&format!("id={id}")).remove(0));
    service.decide(with(payment("hotel", 300), json!({ "holdFor": "7d" })));
    note("hotel");
    service.decide(json!({ "id": "night", "increments": "hotel", "amount": 100 }));
    note("hotel");
    service.decide(payment("watch", 101));
    note("watch");
    service.capture("hotel", "380").expect(204);
    note("hotel");
    service.record(payment("fee", 5)).expect(201);
    note("fee");
    service.void("fee").expect(204);
    note("fee");

    let events = service.events("type=transaction");
    assert_eq!(
        lines(&events, &STATE),
        [
            "transaction.allowed hotel held 300",
            "transaction.incremented hotel held 400",
            "transaction.denied watch denied 0",
            "transaction.captured hotel counted 380",
            "transaction.recorded fee counted 5",
            "transaction.voided fee voided 0",
        ]
    );
    assert_eq!(Vec::from_iter(events.iter().map(|own| own["transaction"].clone())), listed);
}

#[test]
fn a_retry_a_dry_run_and_a_refusal_are_no_events() {
    let service = with_control(&[]);
    service.decide(payment("a", 1));
    service.decide(payment("b", 1));
    service.decide(payment("denied", 501));
    service.void("a").expect(204);
    let cursor = end(&service);
    service.decide(payment("b", 1));
    service.decide(payment("denied", 501));
    service.decide(with(payment("dry", 1), json!({ "dryRun": true })));
    service.void("a").expect(204);
    service.capture("a", "1").expect(409);
    service.post("/decisions", payment("b", 2)).expect(409);
    service.put("/controls/spend", spend(500)).expect(200);
    service.delete("/transactions").expect(409);
    assert_eq!(after(&service, &cursor), json!({ "events": [], "next": cursor, "more": false }));
}

#[test]
fn a_hold_that_ends_is_an_event_of_the_system_though_nobody_writes() {
    let service = with_control(&[]);
    service.decide(with(payment("hotel", 300), json!({ "holdFor": "2s" })));
    let cursor = end(&service);
    service.clock.advance(3_000);
    let page = service.read(&format!("/events?after={cursor}&wait=30s"));
    assert_eq!(
        lines(of(&page), &["/type", "/actor", "/time", "/transaction/counted"]),
        ["transaction.expired system 2026-07-17T10:00:02.123Z 0"]
    );
}

#[test]
fn a_limit_is_approached_once_by_the_payment_that_crosses_its_share() {
    let service = Service::start();
    service.put("/controls/spend", with(spend(500), json!({ "warnAt": 0.8 }))).expect(201);
    for (id, amount) in [("a", 399), ("denied", 102), ("b", 1), ("c", 50)] {
        service.decide(payment(id, amount));
    }
    service.void("a").expect(204);
    service.record(payment("d", 400)).expect(201);
    let events = service.events("type=limit&type=transaction.allowed&type=transaction.recorded");
    assert_eq!(
        lines(&events, &["/transaction/id", "/key", "/control", "/usage/sum", "/usage/maxSum"]),
        [
            "a - - - -",
            "b - - - -",
            "- card:81 spend 400 500",
            "c - - - -",
            "d - - - -",
            "- card:81 spend 451 500",
        ]
    );
    assert_eq!(types(&service.events("control=spend&key=card:81")), ["limit.approached"; 2]);
}

#[test]
fn deleting_all_transactions_removes_their_events_and_keeps_the_others() {
    let service = with_control(&[]);
    let behind = end(&service);
    service.decide(payment("a", 1));
    service.decide(payment("denied", 501));
    let up_to_date = end(&service);
    service.delete("/transactions?reset=true").expect(204);
    assert_eq!(types(&service.events("")), ["control.changed", "transactions.deleted"]);
    for (cursor, missed) in [(behind, Some(&json!(true))), (up_to_date, None)] {
        let page = after(&service, &cursor);
        assert_eq!(types(of(&page)), ["transactions.deleted"]);
        assert_eq!(page.get("missed"), missed);
    }
}

#[test]
fn a_reader_that_falls_behind_what_is_kept_is_told_once() {
    let service = with_control(&["--correction-period", "2d", "--denials-kept", "2"]);
    let behind = end(&service);
    service.decide(payment("old", 1));
    service.clock.advance(3 * DAY);
    service.decide(payment("new", 1));
    let page = after(&service, &behind);
    assert_eq!(lines(of(&page), &["/transaction/id"]), ["new"]);
    assert_eq!(page["missed"], true);

    let behind = super::next(&page);
    for id in ["1", "2", "3"] {
        assert_eq!(after(&service, &behind).get("missed"), None);
        service.decide(payment(id, 501));
    }
    assert_eq!(after(&service, &behind)["missed"], true);
    let of_others = service.read(&format!("/events?after={behind}&type=transaction.allowed"));
    assert_eq!(of_others.get("missed"), None);
}

#[test]
fn statistics_alone_give_no_events() {
    let service = Service::start();
    service.record(payment("a", 1)).expect(201);
    service.void("a").expect(204);
    assert_eq!(types(&service.events("")), [""; 0]);
}
