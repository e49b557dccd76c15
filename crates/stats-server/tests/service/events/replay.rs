//! The feed alone gives the service's state.

use super::{spend, with};
use crate::support::Service;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Each payment's `counted` under its id, and everything else under the target that reads it.
type State = BTreeMap<String, Value>;

const CONTROLS: [&str; 2] = ["a", "b"];
const CARDS: [&str; 3] = ["card:1", "card:2", "card:3"];

fn replayed(events: &[Value]) -> State {
    let mut state = State::new();
    for event in events {
        let text = |field: &str| event[field].as_str().unwrap_or_default();
        let (key, control) = (text("key"), text("control"));
        let target = match text("type").split_once('.').unwrap() {
            ("transaction", _) => {
                let payment = &event["transaction"];
                state.insert(payment["id"].to_string(), payment["counted"].clone());
                continue;
            }
            ("control", "deleted") => {
                state.retain(|target, _| !target.ends_with(&format!("/{control}")));
                continue;
            }
            ("control", _) => format!("/controls/{control}"),
            ("override", _) => format!("/keys/{key}/overrides/{control}"),
            ("block", _) => format!("/keys/{key}/block"),
            _ => continue,
        };
        assert_eq!(state.remove(&target).as_ref(), event.get("before"), "{event}");
        state.extend(event.get("after").map(|after| (target, after.clone())));
    }
    state
}

fn actual(service: &Service) -> State {
    let of_card = |card| {
        let overrides = CONTROLS.map(|name| format!("/keys/{card}/overrides/{name}"));
        overrides.into_iter().chain([format!("/keys/{card}/block")])
    };
    let targets =
        CARDS.iter().flat_map(of_card).chain(CONTROLS.map(|name| format!("/controls/{name}")));
    let found = targets.filter_map(|target| {
        let mut shown = Some(service.get(&target)).filter(|own| own.status == 200)?.json();
        shown.as_object_mut().unwrap().remove("countingSince");
        Some((target, shown))
    });
    // Oldest first, since a transaction may take the id of a denial.
    let payments = service.payments("").into_iter().rev().filter(|own| own["status"] != "awaited");
    found.chain(payments.map(|own| (own["id"].to_string(), own["counted"].clone()))).collect()
}

fn any_request(service: &Service, rng: &mut fastrand::Rng, step: u32) {
    let (card, control) = (rng.choice(CARDS).unwrap(), rng.choice(CONTROLS).unwrap());
    let (id, amount) = (rng.u32(step.saturating_sub(12)..step + 3).to_string(), rng.u32(1..200));
    let payment = json!({ "id": id, "amount": amount, "currency": "USD", "keys": [card] });
    let later = json!({ "id": id, "eventId": step.to_string(), "amount": amount / 4 });
    let answer = match rng.u8(..24) {
        0..3 => service.post("/decisions", payment),
        3..7 => service.post("/decisions", with(payment, json!({ "holdFor": "20s" }))),
        7 => service.post("/decisions", with(payment, json!({ "force": true }))),
        8 => service.post("/decisions", with(payment, json!({ "allowPartial": true }))),
        9 | 10 => {
            let more = json!({ "id": format!("more {step}"), "increments": id, "amount": amount });
            service.post("/decisions", more)
        }
        11 => service.record(payment),
        12 => service.void(&id),
        13 => service.capture(&id, &amount.to_string()),
        14 => service.post("/transactions/void", later),
        15 => service.post("/transactions/capture", with(later, json!({ "final": rng.bool() }))),
        16 | 17 => service.put(&format!("/controls/{control}"), spend(amount * 30)),
        18 => service.delete(&format!("/controls/{control}")),
        19 => service
            .put(&format!("/keys/{card}/overrides/{control}"), json!({ "maxSum": amount * 9 })),
        20 => service.delete(&format!("/keys/{card}/overrides/{control}")),
        21 => service.put(&format!("/keys/{card}/block"), json!({ "reason": id })),
        _ => service.delete(&format!("/keys/{card}/block")),
    };
    assert!(answer.status < 500, "{}", answer.text);
}

#[test]
fn replaying_it_gives_every_payments_counted_and_every_control_override_and_block() {
    let (service, mut rng) = (Service::start(), fastrand::Rng::with_seed(1));
    service.put("/controls/a", spend(5_000)).expect(201);
    for step in 0..600 {
        any_request(&service, &mut rng, step);
        service.clock.advance(1_000);
        if step % 100 == 99 {
            assert_eq!(replayed(&service.events("")), actual(&service), "at step {step}");
        }
    }
    let mut types = super::types(&service.events(""));
    types.sort();
    types.dedup();
    assert_eq!(types.len(), 13, "{types:?}");
}
