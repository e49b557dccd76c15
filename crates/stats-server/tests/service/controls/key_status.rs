//! Which controls `GET /keys/{key}` shows.

use super::{each, monthly, standing, with, with_controls};
use serde_json::json;

#[test]
fn a_control_that_cannot_apply_is_left_out() {
    let named = |name: &str, fields| with(with(monthly(), json!({ "name": name })), fields);
    let service = with_controls(json!([
        named("all", json!({})),
        named("company", json!({ "when": ["company:7"] })),
        named("range", json!({ "when": ["card:80..89", "mcc:1"] })),
        named("single", json!({ "when": ["card:90"] })),
        named("users", json!({ "per": "user" })),
    ]));
    for (query, names) in [
        ("card:81", json!(["all", "company", "range"])),
        ("card:90", json!(["all", "company", "single"])),
        ("card:81?with=company:7&with=mcc:2", json!(["all", "company"])),
        ("card:1?with=company:8", json!(["all"])),
        ("card:1?with=company:8&with=company:7", json!(["all", "company"])),
        ("company:7", json!([])),
    ] {
        assert_eq!(
            each(&service.read(&format!("/keys/{query}"))["controls"], "name"),
            names,
            "{query}"
        );
    }
}

#[test]
fn a_key_in_unless_is_exempt() {
    let service =
        with_controls(json!([with(monthly(), json!({ "unless": ["card:81", "tier:1..2"] }))]));
    for (query, is_exempt) in [
        ("card:81", true),
        ("card:82", false),
        ("card:82?with=tier:2", true),
        ("card:82?with=tier:3", false),
    ] {
        let own = standing(&service, query);
        assert_eq!(
            (&own["name"], own.get("exempt")),
            (&json!("monthly"), is_exempt.then_some(&json!(true))),
            "{query}"
        );
    }
}

#[test]
fn with_takes_as_many_keys_as_a_payment_has_room_for() {
    let service = with_controls(json!([monthly()]));
    let target = |count| {
        format!(
            "/keys/card:81?{}",
            (0..count).map(|own| format!("with=a:{own}")).collect::<Vec<_>>().join("&")
        )
    };
    service.get(&target(15)).expect(200);
    service.get(&target(16)).expect_invalid("/with").saying("15");
    service.get("/keys/card:81?with=").expect_error(400, "VALIDATION_ERROR");
}
