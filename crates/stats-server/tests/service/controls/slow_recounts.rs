//! A recount that outlasts its `PUT`. These hold it up by filling the memory.

use super::{HOUR, allow, each, monthly, payment, payment_with, reasons, spent, standing, with};
use crate::support::{Service, eventually};
use serde_json::{Value, json};

const MONTHLY: &str = "/controls/monthly";

/// The card has spent 120, and the memory is nearly full of ids that expire within the hour.
fn crowded() -> Service {
    let service = Service::with(&["--memory-limit", "1MiB"]);
    service.put("/controls", json!([monthly()])).expect(200);
    allow(&service, payment_with("a", "100", &["card:81", "mcc:1"]));
    allow(&service, payment("b", "20"));
    for round in (0..2_000).take_while(|_| service.metric("rts_memory_bytes") < 0.95 * 1_048_576.0)
    {
        let batch = (0..100).map(|item| json!({ "id": format!("{round}-{item}"), "amount": 1 }));
        service.post("/transactions/batch", Value::from_iter(batch)).expect(200);
    }
    service
}

fn narrowed() -> Value {
    with(monthly(), json!({ "when": ["mcc:1"], "maxSum": "200" }))
}

#[test]
fn the_earlier_version_decides_until_the_new_one_is_whole_with_what_came_meanwhile() {
    let service = crowded();
    let new = with(monthly(), json!({ "name": "new", "maxSum": "9000" }));
    let casinos = json!({ "name": "no-casinos", "denyAny": ["mcc:7995"] });
    let list = service.put("/controls", json!([narrowed(), new, casinos])).expect(202).json();
    assert_eq!(each(&list, "state"), json!(["counting", "counting", null]));
    assert_eq!(each(&list, "progress"), json!([0, 0, null]));
    assert_eq!(service.read("/controls"), list);
    assert_eq!(each(&service.read("/keys/card:81")["controls"], "maxSum"), json!(["500"]));
    assert_eq!(reasons(&service, "1", &["mcc:7995"]), json!(["denyAny"]));
    allow(&service, payment_with("meanwhile", "300", &["card:81", "mcc:1"]));
    service.capture("a", "90").expect(204);
    assert_eq!(spent(&service), "410");

    service.clock.advance(HOUR);
    eventually("it is counted", || service.read(MONTHLY).get("state").is_none());
    let controls = &service.read("/keys/card:81")["controls"];
    assert_eq!(each(controls, "maxSum"), json!(["200", "9000"]));
    assert_eq!(each(controls, "sum"), json!(["390", "410"]));
}

#[test]
fn putting_the_earlier_definition_back_cancels_it() {
    let service = crowded();
    let counting = service.put(MONTHLY, narrowed()).expect(202).json();
    assert_eq!((&counting["state"], &counting["version"]), (&json!("counting"), &json!(2)));
    assert_eq!(standing(&service, "card:81")["version"], 1);
    let back = service.put(MONTHLY, monthly()).expect(200).json();
    assert_eq!((back.get("state"), &back["version"]), (None, &json!(3)));
    assert_eq!((service.read(MONTHLY), spent(&service)), (back, json!("120")));
}
