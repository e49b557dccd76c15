//! Other ceilings for one key, and `GET /keys/{key}`.

use super::{HOUR, MIDNIGHT, card_testing, daily_spend, each, payment, with, with_controls};
use crate::support::NOW;
use serde_json::json;

const OVERRIDE: &str = "/keys/card:81/overrides/daily-spend";
const LIST: &str = "/controls/daily-spend/overrides";

#[test]
fn a_control_keeps_its_currency_while_an_override_has_amounts_in_it() {
    let control = with(daily_spend(), json!({ "maxCount": 9 }));
    let service = with_controls(json!([card_testing(), control]));
    let in_euros = with(control, json!({ "currency": "EUR" }));
    service.put("/keys/card:80/overrides/daily-spend", json!({ "maxCount": 1 })).expect(204);
    service.put(OVERRIDE, json!({ "maxSum": 2000 })).expect(204);
    service.put(OVERRIDE, json!({ "maxCount": 2, "until": NOW + HOUR })).expect(204);
    service
        .put("/controls/daily-spend", &in_euros)
        .expect_invalid("/currency")
        .saying("remove them");
    service
        .put("/controls?reset=true", json!([card_testing(), in_euros]))
        .expect_invalid("/1/currency");
    service.delete(OVERRIDE).expect(204);
    service.put("/controls/daily-spend", in_euros).expect(200);
}

#[test]
fn an_override_replaces_only_the_ceilings_that_it_names_until_its_time() {
    let control = with(daily_spend(), json!({ "maxCount": 9 }));
    let service = with_controls(json!([control, card_testing()]));
    let vip = json!({ "maxSum": 2000.50, "until": "2026-07-17T13:00:00+02:00" });
    service.put(OVERRIDE, vip).expect(204);
    assert_eq!(service.decide(payment("a", "1500"))["allowed"], true);
    let other = with(payment("b", "1500"), json!({ "keys": ["card:82"] }));
    assert_eq!(service.decide(other)["allowed"], false);

    let stored = json!({ "maxSum": "2000.5", "until": "2026-07-17T11:00:00Z" });
    let standing = json!({
        "name": "daily-spend", "key": "card:81", "mode": "enforce", "exceeded": false,
        "sum": "1500", "remainingSum": "500.5", "count": 1, "remainingCount": 8, "resetsAt": MIDNIGHT,
        "version": 1, "currency": "USD", "maxSum": "2000.5", "maxCount": 9, "override": stored,
        "limitsFrom": { "maxSum": "card:81" },
    });
    assert_eq!(service.read("/keys/card:81"), json!({ "controls": [standing] }));
    assert_eq!(
        service.read(LIST),
        json!({ "overrides": [with(stored, json!({ "key": "card:81" }))] })
    );
    assert_eq!(service.read("/keys/shop:1"), json!({ "controls": [] }));

    service.clock.advance(HOUR - 123);
    let standing = &service.read("/keys/card:81")["controls"][0];
    assert_eq!([&standing["maxSum"], &standing["remainingSum"]], ["500", "0"]);
    assert_eq!((standing.get("override"), service.read(LIST)), (None, json!({ "overrides": [] })));
}

#[test]
fn an_override_survives_a_reset_and_goes_with_its_control() {
    let service = with_controls(json!([daily_spend()]));
    let ceiling = || service.read("/keys/card:81")["controls"][0]["maxSum"].clone();
    service.put(OVERRIDE, json!({ "maxSum": 7 })).expect(204);
    service.delete("/keys/card:81/counters").expect(204);
    let sliding = with(daily_spend(), json!({ "window": "1h" }));
    service.put("/controls/daily-spend?reset=true", sliding).expect(200);
    assert_eq!(ceiling(), "7");
    for _ in 0..2 {
        service.delete(OVERRIDE).expect(204);
        assert_eq!(ceiling(), "500");
    }
    service.put(OVERRIDE, json!({ "maxSum": 7 })).expect(204);
    service.delete("/controls/daily-spend").expect(204);
    service.get(LIST).expect_error(404, "NOT_FOUND");
    service.delete(OVERRIDE).expect_error(404, "NOT_FOUND");
    service.put(OVERRIDE, json!({ "maxSum": 7 })).expect_error(404, "NOT_FOUND").at("/name");
    service.put("/controls", json!([daily_spend()])).expect(200);
    assert_eq!(ceiling(), "500");
}

#[test]
fn an_override_that_cannot_work_is_refused() {
    let distinct = with(daily_spend(), json!({ "maxDistinct": { "of": "ip", "max": 2 } }));
    let service = with_controls(json!([distinct, { "name": "total", "maxAmount": 1 }]));
    for (body, path) in [
        (json!({}), ""),
        (json!({ "maxCount": 1 }), "/maxCount"),
        (json!({ "maxAmount": 1 }), "/maxAmount"),
        (json!({ "maxSum": -1 }), "/maxSum"),
        (json!({ "maxDistinct": { "of": "shop", "max": 1 } }), "/maxDistinct/of"),
        (json!({ "maxSum": 1, "until": NOW }), "/until"),
        (json!({ "maxSum": 1, "until": "2027-01-01" }), "/until"),
        (json!({ "maxSum": 1, "window": "1h" }), "/window"),
    ] {
        service.put(OVERRIDE, body).expect_invalid(path);
    }
    service.put("/keys/ip:1/overrides/daily-spend", json!({ "maxSum": 1 })).expect_invalid("/key");
    service
        .put("/keys/card:81/overrides/total", json!({ "maxAmount": 2 }))
        .expect(400)
        .saying("per");
    assert_eq!(service.read(LIST), json!({ "overrides": [] }));

    service.put(OVERRIDE, json!({ "maxDistinct": { "max": 5 } })).expect(204);
    assert_eq!(service.read(LIST)["overrides"][0]["maxDistinct"], json!({ "max": 5 }));
}

#[test]
fn overrides_are_listed_by_key_a_page_at_a_time() {
    let service = with_controls(json!([daily_spend()]));
    for card in [3, 1, 2] {
        let target = format!("/keys/card:{card}/overrides/daily-spend");
        service.put(&target, json!({ "maxSum": card })).expect(204);
    }
    let first = service.read(&format!("{LIST}?limit=2"));
    assert_eq!(each(&first["overrides"], "maxSum"), json!(["1", "2"]));
    let rest = service.read(&format!("{LIST}?after={}", first["next"].as_str().unwrap()));
    assert_eq!(rest, json!({ "overrides": [{ "key": "card:3", "maxSum": "3" }] }));
}
