//! Erasing a key that controls know.

use super::{daily_spend, each, payment, spent, with, with_controls};
use serde_json::json;

#[test]
fn a_key_that_is_blocked_or_named_in_a_control_cannot_be_erased() {
    let named =
        json!({ "name": "named", "maxAmount": 1, "when": ["mcc:1"], "unless": ["tier:vip"] });
    let service = with_controls(json!([daily_spend(), named]));
    service.decide(payment("a", "5"));
    service.put("/keys/card:81/block", json!({})).expect(204);
    for (key, words) in [("card:81", "block"), ("mcc:1", "named"), ("tier:vip", "named")] {
        let refusal = service.delete(&format!("/keys/{key}")).expect_error(409, "KEY_IN_USE");
        refusal.at("/key").saying(words);
    }
    assert_eq!(spent(&service), "5");
    service.delete("/keys/card:81/block").expect(204);
    service.delete("/keys/card:81").expect(204);
    assert_eq!(spent(&service), "0");
}

#[test]
fn an_erased_keys_overrides_and_denials_go_and_no_backup_holds_its_text() {
    let distinct = json!({ "name": "cards", "per": "ip", "window": "1h", "maxDistinct": { "of": "card", "max": 9 } });
    let service = with_controls(json!([daily_spend(), distinct]));
    for card in ["card:secret", "card:kept"] {
        service
            .put(&format!("/keys/{card}/overrides/daily-spend"), json!({ "maxSum": 9 }))
            .expect(204);
        for (id, amount) in [("allowed", "9"), ("denied", "1")] {
            let id = format!("{id}-{}", card.len());
            service.decide(with(payment(&id, amount), json!({ "keys": [card, "ip:1"] })));
        }
    }
    service.delete("/keys/card:secret").expect(204);
    assert_eq!(each(&service.read("/denials")["denials"], "id"), json!(["denied-9"]));
    let overrides = service.read("/controls/daily-spend/overrides");
    assert_eq!(each(&overrides["overrides"], "key"), json!(["card:kept"]));
    let backup = service.get("/backup").expect(200).file;
    let backup = String::from_utf8_lossy(&backup);
    assert!(backup.contains("kept") && !backup.contains("secret"));
}

#[test]
fn a_control_that_was_counted_from_history_keeps_no_earlier_description() {
    let service = with_controls(json!([daily_spend()]));
    service.decide(payment("a", "5"));
    for (description, status) in [("for mail:secret", 201), ("for all", 200)] {
        let control = with(daily_spend(), json!({ "name": "new", "description": description }));
        service.put("/controls/new", control).expect(status);
    }
    // The audit trail has it until then.
    service.delete("/keys/mail:secret").expect(204);
    let backup = service.get("/backup").expect(200).file;
    let backup = String::from_utf8_lossy(&backup);
    assert!(backup.contains("for all") && !backup.contains("secret"));
}
