//! `POST /controls/{name}/overrides`.

use super::{monthly, standing, with_controls};
use serde_json::{Value, json};

const TARGET: &str = "/controls/monthly/overrides";
const UNTIL: &str = "2027-01-01T00:00:00Z";

#[test]
fn each_item_acts_as_a_put_and_other_overrides_stay() {
    let service = with_controls(json!([monthly()]));
    for key in ["card:1", "card:2"] {
        let old = json!({ "maxSum": 1, "denyAny": ["mcc:1"] });
        service.put(&format!("/keys/{key}/overrides/monthly"), old).expect(204);
    }
    let list = json!([
        { "key": "card:2", "maxSum": 2 },
        { "key": "card:3", "maxSum": 30, "until": UNTIL },
        { "key": "card:3", "allowOnly": ["mcc:1..2"], "startDay": 15, "timeZone": "Asia/Tokyo" },
    ]);
    service.post(TARGET, list).expect(204);
    let stored = json!([
        { "key": "card:1", "maxSum": "1", "denyAny": ["mcc:1"] },
        { "key": "card:2", "maxSum": "2" },
        {
            "key": "card:3", "maxSum": "30", "until": UNTIL,
            "standing": { "allowOnly": ["mcc:1..2"], "startDay": 15, "timeZone": "Asia/Tokyo" },
        },
    ]);
    let mut listed = service.read(TARGET)["overrides"].as_array().unwrap().clone();
    listed.sort_by_key(|own| own["key"].to_string());
    assert_eq!(Value::from(listed), stored);
}

#[test]
fn one_faulty_item_is_named_and_none_is_stored() {
    let service = with_controls(json!([monthly()]));
    for (faulty, path) in [
        (json!({ "key": "card:1", "maxSum": 2 }), "/1/key"),
        (json!({ "key": "user:1", "maxSum": 2 }), "/1/key"),
        (json!({ "maxSum": 2 }), "/1/key"),
        (json!({ "key": "card:2" }), "/1"),
        (json!({ "key": "card:2", "maxSum": -1 }), "/1/maxSum"),
        (json!({ "key": "card:2", "maxCount": 1 }), "/1/maxCount"),
        (json!({ "key": "card:2", "timeZone": "Mars/Olympus" }), "/1/timeZone"),
        (json!({ "key": "card:2", "maxSum": 1, "until": "2020-01-01T00:00:00Z" }), "/1/until"),
    ] {
        service
            .post(TARGET, json!([{ "key": "card:1", "maxSum": 1 }, faulty]))
            .expect_invalid(path);
        assert_eq!(service.read(TARGET), json!({ "overrides": [] }), "{faulty}");
    }
}

#[test]
fn it_takes_one_to_ten_thousand() {
    let service = with_controls(json!([monthly()]));
    let list = |count| {
        Value::from_iter(
            (1..=count).map(|own| json!({ "key": format!("card:{own}"), "maxSum": own })),
        )
    };
    for (count, fix) in [(0, "at least 1"), (10_001, "at most 10000")] {
        service.post(TARGET, list(count)).expect_invalid("").saying(fix);
    }
    assert_eq!(standing(&service, "card:1")["maxSum"], "500");
    service.post(TARGET, list(10_000)).expect(204);
    for number in ["1", "10000"] {
        assert_eq!(standing(&service, &format!("card:{number}"))["maxSum"], number);
    }
}

#[test]
fn a_retry_with_its_idempotency_key_does_not_undo_a_later_change() {
    let service = with_controls(json!([monthly()]));
    let send = |sum: u32| {
        let headers = [("content-type", "application/json"), ("idempotency-key", "load-1")];
        service.send(
            "POST",
            TARGET,
            &headers,
            json!([{ "key": "card:1", "maxSum": sum }]).to_string().as_bytes(),
        )
    };
    send(1).expect(204);
    service.put("/keys/card:1/overrides/monthly", json!({ "maxSum": 2 })).expect(204);
    send(1).expect(204);
    send(3).expect_error(409, "ID_CONFLICT");
    assert_eq!(standing(&service, "card:1")["maxSum"], "2");
}
