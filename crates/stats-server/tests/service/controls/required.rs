//! A control that denies a payment without its key.

use super::{allow, monthly, payment, payment_with, reasons, spent, with, with_controls};
use crate::support::Service;
use serde_json::{Value, json};

#[test]
fn a_payment_without_the_key_is_denied_but_a_refund_or_a_record_is_not() {
    let service = with_controls(json!([with(monthly(), json!({ "required": true }))]));
    let denied = service.decide(payment_with("a", "1", &["user:1"]));
    assert_eq!((&denied["deniedBy"], denied.get("retryAt")), (&json!(["monthly"]), None));
    let listed = service.read("/denials?control=monthly");
    for standing in [&denied["controls"][0], &listed["denials"][0]["controls"][0]] {
        assert_eq!((&standing["reasons"], standing.get("key")), (&json!(["missingKey"]), None));
    }
    assert_eq!(reasons(&service, "0", &[]), json!(["missingKey"]));
    let partial = with(payment_with("partial", "1", &[]), json!({ "allowPartial": true }));
    assert_eq!(service.decide(partial)["allowed"], false);

    allow(&service, payment_with("refund", "-1", &[]));
    service.record(payment_with("recorded", "1", &[])).expect(201);
    allow(&service, payment("b", "20"));
    assert_eq!(spent(&service), "20");
}

#[test]
fn it_is_a_limit_by_itself_and_follows_when_unless_and_the_mode() {
    let driver = json!({ "name": "driver", "per": "driver", "required": true, "when": ["mcc:5541"], "unless": ["tier:vip"] });
    let service = with_controls(json!([driver]));
    assert_eq!(reasons(&service, "1", &["mcc:5541"]), json!(["missingKey"]));
    for keys in [&["mcc:5541", "driver:1"][..], &["mcc:1"], &["mcc:5541", "tier:vip"]] {
        assert_eq!(reasons(&service, "1", keys), Value::Null, "{keys:?}");
    }
    service.put("/controls/driver", with(driver, json!({ "mode": "shadow" }))).expect(200);
    let decision = allow(&service, payment_with("a", "1", &["mcc:5541"]));
    assert_eq!(decision["controls"][0]["reasons"], json!(["missingKey"]));
}

#[test]
fn it_needs_per() {
    let refusal = Service::start().put("/controls/a", json!({ "required": true, "maxAmount": 1 }));
    refusal.expect_invalid("/required").saying("needs per");
}
