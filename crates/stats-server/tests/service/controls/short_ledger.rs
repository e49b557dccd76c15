//! Changes of controls whose counters reach further back than the ledger.

use super::{HOUR, allow, monthly, payment, payment_with, spent, with};
use crate::support::Service;
use serde_json::json;

/// The card has spent 120, of which the ledger still has 20.
fn service() -> Service {
    let service = Service::with(&["--correction-period", "1h"]);
    service.put("/controls", json!([monthly()])).expect(200);
    allow(&service, payment("forgotten", "100"));
    service.clock.advance(2 * HOUR);
    allow(&service, payment_with("kept", "20", &["card:81", "mcc:1"]));
    service
}

#[test]
fn a_new_control_counts_what_there_is_and_says_how_far_that_goes() {
    let service = service();
    let new = service.put("/controls/a", with(monthly(), json!({ "name": "a" }))).expect(201);
    assert_eq!(new.json()["countingSince"], "2026-07-17T11:00:00.124Z");
    assert_eq!(spent(&service), "20");
}

#[test]
fn a_change_of_when_or_unless_keeps_the_counters() {
    let service = service();
    for change in [json!({ "when": ["mcc:1"] }), json!({ "unless": ["mcc:1"] })] {
        let changed = service.put("/controls/monthly", with(monthly(), change)).expect(200).json();
        assert_eq!(changed["countingSince"], "2026-07-17T10:00:00.123Z");
        assert_eq!(spent(&service), "120");
    }
    service.void("kept").expect(204);
    assert_eq!(spent(&service), "100");
}

#[test]
fn another_change_is_refused_with_all_of_its_list_unless_it_may_reset() {
    let service = service();
    let before = service.read("/controls");
    let list =
        json!([{ "name": "z", "denyAny": ["mcc:2"] }, with(monthly(), json!({ "window": "7d" }))]);
    service.put("/controls", &list).expect_error(409, "COUNTERS_WOULD_RESET").at("/1/window");
    assert_eq!((service.read("/controls"), spent(&service)), (before, json!("120")));
    service.put("/controls?reset=true", &list).expect(200);
    assert_eq!(spent(&service), "0");
}

#[test]
fn attempts_need_the_denials_too() {
    let service = Service::with(&["--denials-kept", "2"]);
    let attempts = with(monthly(), json!({ "counts": "attempts" }));
    service.put("/controls/monthly", &attempts).expect(201);
    let deny = |id| {
        service.clock.advance(1_000);
        assert_eq!(service.decide(payment(id, "600"))["allowed"], false);
    };
    ["a", "b"].into_iter().for_each(deny);
    service.put("/controls/monthly", with(attempts.clone(), json!({ "window": "7d" }))).expect(200);
    assert_eq!(spent(&service), "1200");
    deny("c");
    service.put("/controls/monthly", &attempts).expect_error(409, "COUNTERS_WOULD_RESET");
    assert_eq!(spent(&service), "1800");
}
