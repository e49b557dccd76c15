//! `allowOnly` and `denyAny`, and ranges in every list of keys.

use super::{DAY, allow, monthly, payment, payment_with, reasons, spent, with, with_controls};
use crate::support::Service;
use serde_json::{Value, json};

fn travel() -> Value {
    json!({
        "name": "travel", "per": "card", "allowOnly": ["mcc:3000..3999", "mcc:7011", "country:US"],
        "denyAny": ["mcc:3500..3501", "channel:atm"],
    })
}

#[test]
fn a_payment_needs_an_allowed_key_of_each_kind_and_no_denied_one() {
    let service = with_controls(json!([travel()]));
    for (keys, expected) in [
        ("mcc:3000 country:US", Value::Null),
        ("mcc:3999 country:US", Value::Null),
        ("mcc:03502 country:US", Value::Null),
        ("mcc:7011 country:US channel:web", Value::Null),
        ("mcc:2999 country:US", json!(["allowOnly"])),
        ("mcc:4000 country:US", json!(["allowOnly"])),
        ("mcc:30000 country:US", json!(["allowOnly"])),
        ("mcc:3000x country:US", json!(["allowOnly"])),
        ("shop:3000 country:US", json!(["allowOnly"])),
        ("mcc:7011 country:FR", json!(["allowOnly"])),
        ("mcc:7011", json!(["allowOnly"])),
        ("mcc:3501 country:US", json!(["denyAny"])),
        ("channel:atm", json!(["allowOnly", "denyAny"])),
    ] {
        let keys: Vec<_> = keys.split(' ').chain(["card:81"]).collect();
        for amount in ["1", "0"] {
            assert_eq!(reasons(&service, amount, &keys), expected, "{amount} with {keys:?}");
        }
    }
    allow(&service, payment_with("refund", "-1", &["card:81", "channel:atm"]));
    let partial = service.decide(with(payment("a", "9"), json!({ "allowPartial": true })));
    assert_eq!((&partial["deniedBy"], partial.get("retryAt")), (&json!(["travel"]), None));
}

#[test]
fn a_list_holds_for_an_increment_of_a_payment_that_came_before_it() {
    let service = with_controls(json!([]));
    let casino = |id| payment_with(id, "1", &["mcc:7995"]);
    allow(&service, with(casino("hold"), json!({ "holdFor": "1h" })));
    service.put("/controls/casinos", json!({ "denyAny": ["mcc:7995"] })).expect(201);
    let more = service.decide(with(casino("more"), json!({ "increments": "hold" })));
    assert_eq!(more["deniedBy"], json!(["casinos"]));
}

#[test]
fn an_override_replaces_only_the_list_that_it_names() {
    let service = with_controls(json!([travel()]));
    let target = "/keys/card:81/overrides/travel";
    service.put(target, json!({ "allowOnly": ["mcc:1"] })).expect(204);
    assert_eq!(reasons(&service, "1", &["card:81", "mcc:1"]), Value::Null);
    assert_eq!(reasons(&service, "1", &["card:82", "mcc:1"]), json!(["allowOnly"]));
    assert_eq!(
        reasons(&service, "1", &["card:81", "mcc:7011", "country:US"]),
        json!(["allowOnly"])
    );

    let cash = ["card:81", "mcc:1", "channel:atm"];
    service.put(target, json!({ "denyAny": [], "until": "2026-07-18T00:00:00Z" })).expect(204);
    assert_eq!(reasons(&service, "1", &cash), Value::Null);
    service.clock.advance(DAY);
    assert_eq!(reasons(&service, "1", &cash), json!(["denyAny"]));
}

#[test]
fn an_override_gives_a_list_that_the_control_lacks_and_its_end_is_the_time_to_retry() {
    let (service, until) = (with_controls(json!([monthly()])), "2026-07-18T00:00:00Z");
    let pause = json!({ "denyAny": ["mcc:7995"], "until": until });
    service.put("/keys/card:81/overrides/monthly", pause).expect(204);
    let denied = service.decide(payment_with("a", "1", &["card:81", "mcc:7995"]));
    assert_eq!(
        (&denied["controls"][0]["reasons"], &denied["retryAt"]),
        (&json!(["denyAny"]), &json!(until))
    );
    assert_eq!(spent(&service), "0");
}

#[test]
fn when_and_unless_take_ranges() {
    let ranges = json!({ "when": ["mcc:10..19"], "unless": ["hour:0..5"] });
    let service = with_controls(json!([with(monthly(), ranges)]));
    for (amount, mcc, hour) in
        [("1", 9, 6), ("2", 10, 6), ("4", 19, 6), ("8", 20, 6), ("16", 10, 5)]
    {
        let keys = ["card:81", &format!("mcc:{mcc}"), &format!("hour:{hour}")];
        allow(&service, payment_with(amount, amount, &keys));
    }
    assert_eq!(spent(&service), "6");
}

#[test]
fn another_way_to_write_a_range_is_refused_with_the_right_one() {
    let service = with_controls(json!([monthly()]));
    for item in ["mcc:3000-3999", "mcc:79*", "mcc:3999..3000", "mcc:3000..", "mcc:3000...3999"] {
        for field in ["when", "unless", "allowOnly", "denyAny", "resetWhen"] {
            let refusal =
                service.put("/controls/monthly", with(monthly(), json!({ field: [item] })));
            refusal.expect_invalid(&format!("/{field}")).saying("mcc:3000..3999");
        }
        for field in ["allowOnly", "denyAny"] {
            let refusal = service.put("/keys/card:81/overrides/monthly", json!({ field: [item] }));
            refusal.expect_invalid(&format!("/{field}")).saying("mcc:3000..3999");
        }
    }
    let no_ranges = json!({ "denyAny": ["day:2026-07-17", "zip:10001-1234", "shop:a-b"] });
    service.put("/controls/keys", no_ranges).expect(201);
}

#[test]
fn a_list_that_cannot_work_is_refused() {
    let service = Service::start();
    let keys = |count| Value::from_iter((0..count).map(|number| format!("mcc:{number}")));
    for (fields, path) in [
        (json!({ "allowOnly": [] }), "/allowOnly"),
        (json!({ "allowOnly": ["mcc:1"], "denyAny": ["mcc:1"] }), "/denyAny"),
        (json!({ "allowOnly": keys(257) }), "/allowOnly"),
        (json!({ "denyAny": keys(257) }), "/denyAny"),
        (json!({ "resetWhen": keys(257) }), "/resetWhen"),
        (json!({ "denyAny": ["mcc:1, mcc:2"] }), "/denyAny"),
    ] {
        service.put("/controls/monthly", with(monthly(), fields)).expect_invalid(path);
    }
    service.put("/controls/most", json!({ "allowOnly": keys(256) })).expect(201);
    assert_eq!(reasons(&service, "1", &["mcc:255"]), Value::Null);
}

#[test]
fn a_misspelt_kind_cannot_dodge_a_list() {
    let service = with_controls(json!([travel()]));
    service
        .post("/decisions", payment_with("a", "1", &["card:81", "Channel:atm"]))
        .expect_invalid("/keys");
}

#[test]
fn a_listed_key_cannot_be_erased() {
    let service = with_controls(json!([travel()]));
    service.put("/keys/card:81/overrides/travel", json!({ "denyAny": ["shop:1"] })).expect(204);
    for key in ["country:US", "channel:atm", "shop:1"] {
        service.delete(&format!("/keys/{key}")).expect_error(409, "KEY_IN_USE");
    }
    service.delete("/keys/card:81/overrides/travel").expect(204);
    service.delete("/keys/shop:1").expect(204);
}
