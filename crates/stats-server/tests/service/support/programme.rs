//! A card programme with one of everything that controls store, to find again after a restart or on a replica.

use super::Client;
use serde_json::{Value, json};

fn payment(id: &str, amount: u32, card: &str) -> Value {
    json!({ "id": id, "amount": amount, "currency": "USD", "keys": [card, "device:1"], "holdFor": "7d" })
}

fn reset_once(client: &Client) {
    client
        .send("DELETE", "/keys/card:81/counters", &[("idempotency-key", "once")], b"")
        .expect(204);
}

/// Its windows slide, so that no midnight falls into a test on the real clock.
pub fn set_up(client: &Client) {
    let controls = json!([
        { "name": "spend", "per": "card", "window": "24h", "currency": "USD", "maxSum": 500 },
        { "name": "tries", "per": "device", "window": "1h", "maxCount": 99, "counts": "attempts" },
        { "name": "cards", "per": "device", "window": "1h", "maxDistinct": { "of": "card", "max": 1 }, "mode": "shadow" },
        { "name": "zoned", "per": "user", "window": { "calendar": "month", "timeZone": "Asia/Tokyo" }, "maxCount": 1 },
    ]);
    client.put("/controls", controls).expect(200);
    let vip = json!({ "maxSum": 2000, "until": "2999-01-01T00:00:00Z" });
    client.put("/keys/card:vip/overrides/spend", json!({ "maxSum": 600 })).expect(204);
    client.put("/keys/card:stolen/block", json!({ "until": "2999-01-01T00:00:00Z" })).expect(204);
    reset_once(client);
    client.put("/keys/card:vip/overrides/spend", vip).expect(204);
    client.put("/keys/card:stolen/block", json!({ "reason": "reported stolen" })).expect(204);
    for (id, amount, card, is_allowed) in [
        ("held", 300, "card:81", true),
        ("captured", 100, "card:81", true),
        ("voided", 50, "card:81", true),
        ("denied", 51, "card:81", false),
        ("vip", 1500, "card:vip", true),
        ("blocked", 1, "card:stolen", false),
    ] {
        assert_eq!(client.decide(payment(id, amount, card))["allowed"], is_allowed, "{id}");
    }
    client.capture("captured", "80").expect(204);
    client.void("voided").expect(204);
}

/// All that can be read of it, with the tag of the list.
pub fn state(client: &Client) -> Vec<String> {
    let paths = [
        "/controls",
        "/controls/spend/overrides",
        "/statistics/controls",
        "/blocks",
        "/keys/card:stolen/block",
        "/denials",
        "/transactions",
        "/transactions?key=card:81&control=spend",
        "/keys/card:81",
        "/keys/card:vip",
        "/keys/device:1",
    ];
    let answers = paths.map(|path| client.get(path).expect(200));
    answers.iter().map(|answer| format!("{} {}", answer.header("etag"), answer.text)).collect()
}

/// Its ids are still known, and its counters still decide.
pub fn carry_on(client: &Client) {
    reset_once(client);
    assert_eq!(client.read("/keys/card:81")["controls"][0]["sum"], "380");
    assert_eq!(client.decide(payment("denied", 51, "card:81"))["deniedBy"], json!(["spend"]));
    assert_eq!(client.decide(payment("held", 300, "card:81"))["allowed"], true);
    let voided = client.post("/decisions", payment("voided", 50, "card:81"));
    voided.expect_error(409, "TRANSACTION_VOIDED");
    assert_eq!(client.decide(payment("over", 121, "card:81"))["allowed"], false);
    client.void("held").expect(204);
    assert_eq!(client.decide(payment("fits", 420, "card:81"))["allowed"], true);
}
