//! The contactless rule: a payment with a PIN starts the count again.

use super::{allow, each, payment, payment_with, reasons, spent, standing, with, with_controls};
use crate::support::Service;
use serde_json::{Value, json};

fn contactless() -> Value {
    json!({
        "name": "contactless", "per": "card", "window": { "calendar": "lifetime" }, "currency": "USD",
        "maxSum": "150", "maxAmount": "100", "resetWhen": ["auth:pin", "level:2..3"],
    })
}

fn with_pin(id: &str, amount: &str) -> Value {
    payment_with(id, amount, &["card:81", "auth:pin"])
}

#[test]
fn a_payment_with_the_key_passes_and_empties_its_own_counter_without_being_counted() {
    let service = with_controls(json!([contactless()]));
    allow(&service, payment("a", "100"));
    allow(&service, payment_with("other", "7", &["card:82"]));
    assert_eq!(reasons(&service, "51", &["card:81"]), json!(["maxSum"]));
    let pin = allow(&service, with_pin("pin", "900"));
    assert_eq!((&pin["controls"][0]["sum"], spent(&service)), (&json!("0"), json!("0")));
    assert_eq!(standing(&service, "card:82")["sum"], "7");

    allow(&service, payment("b", "20"));
    allow(&service, with_pin("pin", "900"));
    for id in ["a", "pin"] {
        service.void(id).expect(204);
    }
    assert_eq!(spent(&service), "20");
    assert_eq!(
        each(&service.payments("key=card:81&control=contactless").into(), "id"),
        json!(["b"])
    );
    allow(&service, payment_with("range", "0", &["card:81", "level:3"]));
    assert_eq!(spent(&service), "0");
}

#[test]
fn only_a_new_allowed_payment_empties_it() {
    let cap = json!({ "name": "large", "currency": "USD", "maxAmount": 1000 });
    let service = with_controls(json!([contactless(), cap]));
    allow(&service, with(with_pin("hold", "1"), json!({ "holdFor": "1h" })));
    allow(&service, payment("a", "100"));
    assert_eq!(service.decide(with_pin("denied", "1001"))["deniedBy"], json!(["large"]));
    assert_eq!(spent(&service), "100", "a denial");
    for (what, decision) in [
        ("a dry run", with(with_pin("dry", "1"), json!({ "dryRun": true }))),
        ("a refund", with_pin("refund", "-1")),
        ("an increment", with(with_pin("more", "1"), json!({ "increments": "hold" }))),
    ] {
        allow(&service, decision);
        assert_eq!(spent(&service), "100", "{what}");
    }
    service.record(with_pin("recorded", "1")).expect(201);
    assert_eq!(spent(&service), "101", "a recorded transaction is no decision, and counts");
    let clearing = json!({ "id": "denied", "eventId": "cleared", "amount": "1001" });
    service.post("/transactions/capture", clearing).expect(204);
    assert_eq!(spent(&service), "101", "a denial that is overruled");
}

#[test]
fn a_recount_starts_at_the_latest_payment_with_the_key() {
    let service = with_controls(json!([]));
    for own in [
        payment("a", "1"),
        with_pin("b", "2"),
        payment("c", "4"),
        with_pin("d", "8"),
        payment("e", "16"),
    ] {
        allow(&service, own);
    }
    service.put("/controls/contactless", contactless()).expect(201);
    assert_eq!(spent(&service), "16");
    service.void("c").expect(204);
    assert_eq!(spent(&service), "16");
}

#[test]
fn it_needs_counters_and_a_key_that_is_not_exempt() {
    let service = Service::start();
    let without_counters = json!({ "maxAmount": 1, "resetWhen": ["auth:pin"] });
    service
        .put("/controls/a", without_counters)
        .expect_invalid("/resetWhen")
        .saying("with a window");
    let exempt = with(contactless(), json!({ "unless": ["auth:pin"] }));
    service
        .put("/controls/contactless", exempt)
        .expect_invalid("/resetWhen")
        .saying("in unless too");
}
