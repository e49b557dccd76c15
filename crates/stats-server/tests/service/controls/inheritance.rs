//! `inheritFrom`: overrides on a card's team or company.

use super::{DAY, allow, monthly, payment_with, reasons, spent, standing, with, with_controls};
use crate::support::Service;
use serde_json::{Value, json};

fn service(overrides: Value) -> Service {
    let fields = json!({ "maxCount": 9, "maxAmount": "5000", "inheritFrom": ["team", "company"] });
    let service = with_controls(json!([with(monthly(), fields)]));
    service.post("/controls/monthly/overrides", overrides).expect(204);
    service
}

#[test]
fn each_limit_comes_from_the_first_that_names_it() {
    let service = service(json!([
        { "key": "company:7", "maxSum": 700, "maxCount": 7, "maxAmount": 70, "denyAny": ["mcc:7995"] },
        { "key": "team:1", "maxSum": 800, "maxCount": 8 },
        { "key": "card:81", "maxSum": 900 },
    ]));
    for (query, limits, sources) in [
        ("card:82", json!(["500", 9, "5000", null]), Value::Null),
        ("card:82?with=company:8", json!(["500", 9, "5000", null]), Value::Null),
        ("card:81", json!(["900", 9, "5000", null]), json!({ "maxSum": "card:81" })),
        (
            "card:82?with=team:1",
            json!(["800", 8, "5000", null]),
            json!({ "maxSum": "team:1", "maxCount": "team:1" }),
        ),
        (
            "card:81?with=company:7&with=team:1",
            json!(["900", 8, "70", ["mcc:7995"]]),
            json!({ "maxSum": "card:81", "maxCount": "team:1", "maxAmount": "company:7", "denyAny": "company:7" }),
        ),
    ] {
        let own = standing(&service, query);
        assert_eq!(
            json!([own["maxSum"], own["maxCount"], own["maxAmount"], own["denyAny"]]),
            limits,
            "{query}"
        );
        assert_eq!(own["limitsFrom"], sources, "{query}");
    }
    let keys = ["company:7", "card:81", "team:1"];
    let used = &allow(&service, payment_with("a", "70", &keys))["controls"][0];
    assert_eq!((&used["remainingSum"], &used["remainingCount"]), (&json!("830"), &json!(7)));
    assert_eq!(reasons(&service, "71", &keys), json!(["maxAmount"]));
    assert_eq!(reasons(&service, "1", &["card:82", "company:7", "mcc:7995"]), json!(["denyAny"]));
    assert_eq!(reasons(&service, "71", &["card:82", "mcc:7995"]), Value::Null);
}

#[test]
fn the_cards_of_a_company_share_its_limit_but_not_a_counter() {
    let service = service(json!([{ "key": "company:7", "maxSum": 700 }]));
    for card in ["card:81", "card:82"] {
        allow(&service, payment_with(card, "700", &[card, "company:7"]));
        assert_eq!(reasons(&service, "1", &[card, "company:7"]), json!(["maxSum"]));
    }
    assert_eq!(spent(&service), "700");
    assert_eq!(standing(&service, "card:81?with=company:7").get("override"), None);
}

#[test]
fn of_two_keys_of_one_kind_the_stricter_wins() {
    let service = service(json!([
        { "key": "team:1", "maxSum": 800, "denyAny": ["mcc:1"] },
        { "key": "team:2", "maxSum": 600, "denyAny": ["mcc:2"] },
    ]));
    for [one, other] in [["team:1", "team:2"], ["team:2", "team:1"]] {
        assert_eq!(reasons(&service, "600", &["card:81", one, other]), Value::Null);
        assert_eq!(reasons(&service, "601", &["card:81", one, other]), json!(["maxSum"]));
        assert_eq!(reasons(&service, "1", &["card:81", one, other, "mcc:1"]), json!(["denyAny"]));
        let own = standing(&service, &format!("card:81?with={one}&with={other}"));
        assert_eq!(own["limitsFrom"]["maxSum"], "team:2");
    }
}

#[test]
fn when_a_temporary_override_ends_the_next_in_line_applies() {
    let until = "2026-07-18T00:00:00Z";
    let service = service(json!([
        { "key": "company:7", "maxSum": 700 },
        { "key": "team:1", "maxSum": 1, "until": until },
    ]));
    let keys = ["card:81", "team:1", "company:7"];
    assert_eq!(service.decide(payment_with("a", "700", &keys))["retryAt"], until);
    service.clock.advance(DAY);
    allow(&service, payment_with("b", "700", &keys));
}

#[test]
fn a_kind_must_be_listed_and_only_once() {
    let service = service(json!([{ "key": "company:7", "maxSum": 700 }]));
    let refusal = service.put("/keys/user:1/overrides/monthly", json!({ "maxSum": 1 }));
    refusal.expect_invalid("/key").saying("card: or team: or company:").saying("inheritFrom");
    let nine = Value::from_iter((0..9).map(|number| format!("kind{number}")));
    for kinds in [json!(["team", "team"]), json!(["card"]), nine] {
        let control = with(monthly(), json!({ "inheritFrom": kinds }));
        service.put("/controls/monthly", control).expect_invalid("/inheritFrom");
    }
    service
        .post("/decisions", payment_with("a", "1", &["card:81", "Company:7"]))
        .expect_invalid("/keys");
}
