//! `warnAt`: a flag on usage that nears a limit.

use super::{allow, monthly, payment, standing, with, with_controls};
use crate::support::Service;
use serde_json::{Value, json};

#[test]
fn usage_from_that_share_of_the_keys_own_limit_has_a_warning() {
    let service = with_controls(json!([with(monthly(), json!({ "warnAt": 0.8 }))]));
    let warning = || standing(&service, "card:81").get("warning").cloned();
    assert_eq!(service.read("/controls/monthly")["warnAt"], "0.8");
    assert_eq!(allow(&service, payment("a", "399.999999999"))["controls"][0].get("warning"), None);
    assert_eq!(warning(), None);
    assert_eq!(allow(&service, payment("b", "0.000000001"))["controls"][0]["warning"], true);
    assert_eq!(warning(), Some(json!(true)));

    assert_eq!(service.decide(payment("denied", "101"))["controls"][0]["warning"], true);
    let listed = &service.read("/denials")["denials"][0]["controls"][0];
    assert_eq!((&listed["sum"], listed.get("warning")), (&json!("400"), None));

    service.put("/keys/card:81/overrides/monthly", json!({ "maxSum": 501 })).expect(204);
    assert_eq!(warning(), None);
    service.put("/keys/card:81/overrides/monthly", json!({ "maxSum": 499 })).expect(204);
    assert_eq!(warning(), Some(json!(true)));
    service.void("a").expect(204);
    assert_eq!(warning(), None);
}

#[test]
fn a_count_and_a_distinct_count_warn_too() {
    for limit in [json!({ "maxCount": 5 }), json!({ "maxDistinct": { "of": "ip", "max": 5 } })] {
        let control = with(json!({ "name": "a", "window": "1h", "warnAt": "0.5" }), limit);
        let service = with_controls(json!([control]));
        let warnings = Value::from_iter((1..=3).map(|number| {
            let own =
                json!({ "id": format!("{number}"), "amount": 1, "keys": [format!("ip:{number}")] });
            allow(&service, own)["controls"][0]["warning"].clone()
        }));
        assert_eq!(warnings, json!([null, null, true]), "{control}");
    }
}

#[test]
fn it_must_be_a_share_of_something_that_is_counted() {
    let service = Service::start();
    for share in [json!(0), json!(-0.5), json!(80), json!("1.000000001")] {
        let refusal = service.put("/controls/monthly", with(monthly(), json!({ "warnAt": share })));
        refusal.expect_invalid("/warnAt").saying("such as 0.8");
    }
    service.put("/controls/a", json!({ "maxAmount": 1, "warnAt": 0.8 })).expect_invalid("/warnAt");
    service.put("/controls/monthly", with(monthly(), json!({ "warnAt": 1 }))).expect(201);
}
