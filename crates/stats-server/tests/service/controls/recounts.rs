//! A new or changed control is counted from the ledger.

use super::{
    DAY, allow, each, millis, monthly, payment, payment_with, reasons, spent, standing, wait_until,
    with, with_controls,
};
use crate::support::{Client, NOW, Process, Service};
use serde_json::{Value, json};

const MONTHLY: &str = "/controls/monthly";

/// The ids that the ledger lists as the card's usage, which must add up to its counter.
#[track_caller]
fn counted(client: &Client) -> Value {
    let listed = client.payments("key=card:81&control=monthly");
    let number = |figure: &Value| figure.as_str().unwrap().parse::<i64>().unwrap();
    assert_eq!(
        listed.iter().map(|own| number(&own["counted"])).sum::<i64>(),
        number(&spent(client))
    );
    each(&listed.into(), "id")
}

#[test]
fn a_monthly_limit_that_is_added_on_the_20th_knows_the_month() {
    let service = Service::at(millis("2026-06-30T12:00:00Z"), &[]);
    service.put("/controls", json!([])).expect(200);
    for (time, id, amount) in [
        ("2026-06-30T23:59:59.999Z", "june", "1"),
        ("2026-07-01T00:00:00Z", "first", "300"),
        ("2026-07-19T00:00:00Z", "latest", "150"),
    ] {
        wait_until(&service, millis(time));
        allow(&service, payment(id, amount));
    }
    allow(&service, payment("refund", "-40"));
    allow(&service, payment_with("other", "7", &["card:82"]));
    wait_until(&service, millis("2026-07-20T00:00:00Z"));

    let control = service.put(MONTHLY, monthly()).expect(201).json();
    assert_eq!(control["countingSince"], "2026-06-30T12:00:00Z");
    assert_eq!((control.get("state"), control.get("progress")), (None, None));
    assert_eq!(service.read(MONTHLY), control);
    assert_eq!(
        (spent(&service), standing(&service, "card:82")["sum"].clone()),
        (json!("450"), json!("7"))
    );
    assert_eq!(counted(&service), json!(["latest", "first"]));
    assert_eq!(reasons(&service, "50", &["card:81"]), Value::Null);
    assert_eq!(reasons(&service, "51", &["card:81"]), json!(["maxSum"]));
    let tally = &service.read("/statistics/controls")["controls"][0];
    assert_eq!((&tally["applied"], &tally["since"]), (&json!(0), &json!("2026-07-20T00:00:00Z")));
}

#[test]
fn with_reset_a_new_control_starts_from_zero() {
    let service = with_controls(json!([]));
    allow(&service, payment("before", "450"));
    service.clock.advance(877);
    let control = service.put("/controls/monthly?reset=true", monthly()).expect(201).json();
    assert_eq!(
        (&control["countingSince"], spent(&service)),
        (&json!("2026-07-17T10:00:01Z"), json!("0"))
    );
    allow(&service, payment("after", "20"));
    service.void("before").expect(204);
    assert_eq!((spent(&service), counted(&service)), (json!("20"), json!(["after"])));
}

#[test]
fn each_change_of_what_is_counted_gives_the_counters_that_it_would_have_had() {
    let base = with(monthly(), json!({ "otherCurrencies": "ignore" }));
    let service = with_controls(json!([base]));
    allow(&service, payment_with("old", "100", &["card:81", "user:1", "mcc:1"]));
    service.clock.advance(2 * DAY);
    allow(&service, payment_with("new", "20", &["card:81", "user:1", "mcc:2"]));
    allow(&service, payment_with("other-card", "3", &["card:82", "user:1"]));
    allow(&service, with(payment("euros", "9"), json!({ "currency": "EUR" })));
    assert_eq!(service.decide(payment("denied", "4000"))["allowed"], false);
    for (change, key, field, used) in [
        (json!({ "window": "24h" }), "card:81", "sum", json!("20")),
        (json!({ "window": { "calendar": "lifetime" } }), "card:81", "sum", json!("120")),
        (json!({ "per": "user" }), "user:1", "sum", json!("123")),
        (json!({ "when": ["mcc:1"] }), "card:81", "sum", json!("100")),
        (json!({ "when": ["mcc:2..9"] }), "card:81", "sum", json!("20")),
        (json!({ "unless": ["mcc:1"] }), "card:81", "sum", json!("20")),
        (json!({ "currency": "EUR" }), "card:81", "sum", json!("9")),
        (json!({ "counts": "attempts" }), "card:81", "sum", json!("4120")),
        (json!({ "maxDistinct": { "of": "mcc", "max": 9 } }), "card:81", "distinct", json!(2)),
    ] {
        service.put(MONTHLY, with(base.clone(), change.clone())).expect(200);
        assert_eq!(standing(&service, key)[field], used, "{change}");
        service.put("/controls", json!([base])).expect(200);
        assert_eq!(spent(&service), "120", "back from {change}");
        assert_eq!(counted(&service), json!(["new", "old"]), "back from {change}");
    }
}

#[test]
fn reset_does_not_empty_the_counters_for_a_change_of_when() {
    let service = with_controls(json!([monthly()]));
    allow(&service, payment_with("a", "100", &["card:81", "mcc:1"]));
    allow(&service, payment("b", "20"));
    service
        .put("/controls/monthly?reset=true", with(monthly(), json!({ "when": ["mcc:1"] })))
        .expect(200);
    assert_eq!(spent(&service), "100");
}

#[test]
fn corrections_hold_whether_they_come_before_or_after_it() {
    for is_before in [true, false] {
        let service = with_controls(json!([]));
        for (id, amount) in [("voided", "1"), ("captured", "20"), ("raised", "100")] {
            allow(&service, with(payment(id, amount), json!({ "holdFor": "7d" })));
        }
        allow(&service, with(payment("expires", "4"), json!({ "holdFor": "1h" })));
        let correct = || {
            service.void("voided").expect(204);
            service.capture("captured", "10").expect(204);
            allow(&service, with(payment("more", "200"), json!({ "increments": "raised" })));
            service.clock.advance(DAY);
        };
        if is_before {
            correct();
        }
        service.put(MONTHLY, monthly()).expect(201);
        if !is_before {
            assert_eq!(spent(&service), "125");
            correct();
        }
        assert_eq!(spent(&service), "310", "{is_before}");
        assert_eq!(counted(&service), json!(["raised", "captured"]), "{is_before}");
        service.void("raised").expect(204);
        assert_eq!(spent(&service), "10", "{is_before}");
    }
}

#[test]
fn a_reset_of_a_key_holds_whether_it_comes_before_or_after_it() {
    let service = with_controls(json!([]));
    allow(&service, payment_with("a", "100", &["card:81", "user:1"]));
    service.delete("/keys/card:81/counters").expect(204);
    allow(&service, payment_with("b", "20", &["card:81", "user:1"]));
    service
        .put(
            "/controls",
            json!([monthly(), with(monthly(), json!({ "name": "user", "per": "user" }))]),
        )
        .expect(200);
    assert_eq!((spent(&service), counted(&service)), (json!("20"), json!(["b"])));
    assert_eq!(standing(&service, "user:1")["sum"], "120");
    service.void("a").expect(204);
    assert_eq!(
        (spent(&service), standing(&service, "user:1")["sum"].clone()),
        (json!("20"), json!("20"))
    );

    service.delete("/keys/card:81/counters").expect(204);
    allow(&service, payment("c", "3"));
    service.void("b").expect(204);
    assert_eq!((spent(&service), counted(&service)), (json!("3"), json!(["c"])));
    service.put(MONTHLY, with(monthly(), json!({ "window": "7d" }))).expect(200);
    assert_eq!((spent(&service), counted(&service)), (json!("3"), json!(["c"])));
}

#[test]
fn a_recounted_payment_leaves_a_sliding_window_on_time() {
    let service = with_controls(json!([]));
    allow(&service, payment("a", "500"));
    service.clock.advance(DAY / 2);
    service.put(MONTHLY, with(monthly(), json!({ "window": "24h" }))).expect(201);
    assert_eq!(service.decide(payment("b", "1"))["retryAt"], "2026-07-18T10:00:00.123Z");
    wait_until(&service, NOW + DAY - 1);
    assert_eq!(spent(&service), "500");
    service.clock.advance(1);
    assert_eq!(spent(&service), "0");
}

#[test]
fn a_recount_reads_payments_from_before_a_restart_and_survives_the_next() {
    let directory = tempfile::tempdir().unwrap();
    let flags = ["--storage", directory.path().to_str().unwrap()];
    let service = Service::with(&flags);
    service.put("/controls/cap", json!({ "maxAmount": 9, "currency": "USD" })).expect(201);
    let batch = (0..1_000).map(|number| payment(&format!("pay_{number}"), "1"));
    service.post("/transactions/batch", Value::from_iter(batch)).expect(200);
    drop(service);

    let service = Service::at(NOW + DAY, &flags);
    let control = service.put(MONTHLY, monthly()).expect(201).json();
    assert_eq!(spent(&service), "1000");
    service.void("pay_0").expect(204);
    drop(service);

    let service = Service::at(NOW + DAY, &flags);
    assert_eq!((service.read(MONTHLY), spent(&service)), (control, json!("999")));
    service.void("pay_1").expect(204);
    assert_eq!(counted(&service).as_array().unwrap().len(), 998);
}

#[test]
fn a_recount_survives_a_kill() {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::ready_in(directory.path(), &[]);
    process.client.put("/controls", json!([])).expect(200);
    allow(&process.client, payment("a", "100"));
    allow(&process.client, payment("b", "20"));
    let sliding = with(monthly(), json!({ "window": "30d" }));
    let control = process.client.put(MONTHLY, sliding).expect(201).json();
    process.kill();

    let process = Process::ready_in(directory.path(), &[]);
    assert_eq!((process.client.read(MONTHLY), spent(&process.client)), (control, json!("120")));
    process.client.void("a").expect(204);
    assert_eq!(counted(&process.client), json!(["b"]));
}
