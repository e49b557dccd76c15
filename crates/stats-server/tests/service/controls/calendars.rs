//! Quarters, lifetimes, billing cycles, and the calendars that overrides give.

use super::{
    DAY, allow, millis, monthly, payment, payment_with, reasons, spent, standing, wait_until, with,
    with_controls,
};
use crate::support::Service;
use serde_json::{Value, json};

const CARD: &[&str] = &["card:81"];
const OF_COMPANY: &[&str] = &["card:81", "company:7"];

fn service_at(time: &str, window: Value) -> Service {
    let service = Service::at(millis(time), &[]);
    let control = with(monthly(), json!({ "window": window, "inheritFrom": ["company"] }));
    service.put("/controls/monthly", control).expect(201);
    service
}

fn give(service: &Service, key: &str, calendar: Value) {
    service.put(&format!("/keys/{key}/overrides/monthly"), calendar).expect(204);
}

/// The card has used its limit up, and has it again at `end` and not a millisecond earlier.
#[track_caller]
fn expect_no_more_until(service: &Service, keys: &[&str], end: &str) {
    let denied = service.decide(payment_with(&format!("denied {end}"), "1", keys));
    assert_eq!(
        (&denied["retryAt"], &denied["controls"][0]["resetsAt"]),
        (&json!(end), &json!(end))
    );
    assert_eq!(standing(service, &keys.join("?with="))["resetsAt"], end);
    wait_until(service, millis(end) - 1);
    assert_eq!(reasons(service, "1", keys), json!(["maxSum"]), "just before {end}");
    service.clock.advance(1);
    assert_eq!(reasons(service, "500", keys), Value::Null, "at {end}");
}

#[track_caller]
fn expect_periods(service: &Service, keys: &[&str], ends: &[&str]) {
    for end in ends {
        allow(service, payment_with(end, "500", keys));
        expect_no_more_until(service, keys, end);
    }
}

#[test]
fn a_cycle_from_the_29th_to_the_31st_ends_on_the_last_day_of_a_shorter_month() {
    for (day, year, ends) in [
        (29, 2027, ["01-29", "02-28", "03-29", "04-29"]),
        (29, 2028, ["01-29", "02-29", "03-29", "04-29"]),
        (30, 2028, ["01-30", "02-29", "03-30", "04-30"]),
        (31, 2027, ["01-31", "02-28", "03-31", "04-30"]),
    ] {
        let start = format!("{year}-01-10T00:00:00Z");
        let ends = ends.map(|end| format!("{year}-{end}T00:00:00Z"));
        let ends = ends.each_ref().map(String::as_str);
        expect_periods(
            &service_at(&start, json!({ "calendar": "month", "startDay": day })),
            CARD,
            &ends,
        );

        let service = service_at(&start, json!({ "calendar": "month" }));
        give(&service, "company:7", json!({ "startDay": day }));
        expect_periods(&service, OF_COMPANY, &ends);
    }
}

#[test]
fn quarters_and_weeks_follow_their_start_day_and_zone() {
    for (window, ends) in [
        (json!({ "calendar": "quarter" }), ["2026-10-01T00:00:00Z", "2027-01-01T00:00:00Z"]),
        (
            json!({ "calendar": "quarter", "startDay": 31, "timeZone": "America/New_York" }),
            ["2026-10-31T04:00:00Z", "2027-01-31T05:00:00Z"],
        ),
        (
            json!({ "calendar": "week", "startDay": 7 }),
            ["2026-08-09T00:00:00Z", "2026-08-16T00:00:00Z"],
        ),
    ] {
        expect_periods(&service_at("2026-08-03T00:00:00Z", window), CARD, &ends);
    }
}

#[test]
fn a_single_use_card_stays_used_after_the_ledger_has_forgotten_its_payment() {
    let once = json!({ "name": "once", "per": "card", "window": { "calendar": "lifetime" }, "maxCount": 1 });
    let service = with_controls(json!([once]));
    assert_eq!(service.read("/controls/once")["window"], json!({ "calendar": "lifetime" }));
    allow(&service, payment("voided", "1"));
    service.void("voided").expect(204);
    allow(&service, payment("a", "1"));
    service.clock.advance(3_000 * DAY);
    let denied = service.decide(payment("b", "1"));
    assert_eq!(denied["deniedBy"], json!(["once"]));
    assert_eq!((denied.get("retryAt"), denied["controls"][0].get("resetsAt")), (None, None));
    service.delete("/keys/card:81/counters").expect(204);
    allow(&service, payment("c", "1"));
}

#[test]
fn after_a_change_in_mid_period_a_counter_runs_to_the_first_new_boundary_at_or_after_its_end() {
    for (calendar, end, next) in [
        (json!({ "startDay": 20 }), "2026-08-20T00:00:00Z", "2026-09-20T00:00:00Z"),
        (json!({ "startDay": 15 }), "2026-08-15T00:00:00Z", "2026-09-15T00:00:00Z"),
        (json!({ "startDay": 1 }), "2026-08-01T00:00:00Z", "2026-09-01T00:00:00Z"),
        (json!({ "timeZone": "America/New_York" }), "2026-08-01T04:00:00Z", "2026-09-01T04:00:00Z"),
        (json!({ "timeZone": "Asia/Tokyo" }), "2026-08-31T15:00:00Z", "2026-09-30T15:00:00Z"),
    ] {
        for key in OF_COMPANY {
            let service = service_at("2026-07-10T00:00:00Z", json!({ "calendar": "month" }));
            allow(&service, payment_with("a", "500", OF_COMPANY));
            service.clock.advance(7 * DAY);
            give(&service, key, calendar.clone());
            expect_no_more_until(&service, OF_COMPANY, end);
            expect_periods(&service, OF_COMPANY, &[next]);
        }
    }
}

#[test]
fn removing_a_calendar_gives_no_allowance_twice() {
    let service = service_at("2026-07-17T00:00:00Z", json!({ "calendar": "month" }));
    give(&service, "company:7", json!({ "startDay": 15 }));
    allow(&service, payment_with("a", "500", OF_COMPANY));
    service.delete("/keys/company:7/overrides/monthly").expect(204);
    expect_no_more_until(&service, OF_COMPANY, "2026-09-01T00:00:00Z");
}

#[test]
fn a_payment_without_the_companys_key_leaves_the_cards_period_as_it_is() {
    let service = service_at("2026-07-17T00:00:00Z", json!({ "calendar": "month" }));
    give(&service, "company:7", json!({ "startDay": 15 }));
    allow(&service, payment_with("a", "400", OF_COMPANY));
    wait_until(&service, millis("2026-08-02T00:00:00Z"));
    allow(&service, payment("b", "100"));
    let own = standing(&service, "card:81?with=company:7");
    assert_eq!(
        (&own["startDay"], &own["limitsFrom"]),
        (&json!(15), &json!({ "startDay": "company:7" }))
    );
    expect_no_more_until(&service, CARD, "2026-08-15T00:00:00Z");
}

#[test]
fn a_change_of_the_controls_own_calendar_is_counted_from_history_in_each_cards_cycle() {
    let service = service_at("2026-07-02T00:00:00Z", json!({ "calendar": "month" }));
    give(&service, "company:7", json!({ "startDay": 5 }));
    for (day, amount) in [("04", "100"), ("14", "20"), ("15", "3")] {
        wait_until(&service, millis(&format!("2026-07-{day}T00:00:00Z")));
        allow(&service, payment(day, amount));
        allow(&service, payment_with(&format!("company {day}"), amount, &["card:82", "company:7"]));
    }
    let control = with(
        service.read("/controls/monthly"),
        json!({ "window": { "calendar": "month", "startDay": 15 } }),
    );
    service.put("/controls/monthly", control).expect(200);
    assert_eq!(spent(&service), "3");
    let other = standing(&service, "card:82?with=company:7");
    assert_eq!((&other["sum"], &other["resetsAt"]), (&json!("23"), &json!("2026-08-05T00:00:00Z")));
}

fn count_again(service: &Service) {
    let control = with(service.read("/controls/monthly"), json!({ "unless": ["tier:vip"] }));
    service.put("/controls/monthly", control).expect(200);
}

#[test]
fn a_recount_keeps_a_stretched_period() {
    // The shorter ledger has forgotten the payment by April, so the counters must stay.
    for (day, ledger) in [("03-20", "35d"), ("04-14", "100d"), ("04-14", "35d")] {
        let service = Service::at(millis("2027-03-02T00:00:00Z"), &["--correction-period", ledger]);
        let control = with(monthly(), json!({ "inheritFrom": ["company"] }));
        service.put("/controls/monthly", control).expect(201);

        allow(&service, payment_with("a", "500", OF_COMPANY));
        wait_until(&service, millis("2027-03-19T00:00:00Z"));
        give(&service, "company:7", json!({ "startDay": 15 }));
        wait_until(&service, millis(&format!("2027-{day}T00:00:00Z")));
        count_again(&service);
        expect_no_more_until(&service, OF_COMPANY, "2027-04-15T00:00:00Z");
    }
}

#[test]
fn a_recount_keeps_the_cycle_of_a_card_whose_last_payment_lacks_the_company() {
    let service = service_at("2027-03-20T00:00:00Z", json!({ "calendar": "month" }));
    give(&service, "company:7", json!({ "startDay": 15 }));
    allow(&service, payment_with("a", "490", OF_COMPANY));
    wait_until(&service, millis("2027-04-05T00:00:00Z"));
    allow(&service, payment("b", "10"));
    count_again(&service);
    expect_no_more_until(&service, OF_COMPANY, "2027-04-15T00:00:00Z");
}

#[test]
fn a_second_change_keeps_what_the_first_has_stretched() {
    let service = service_at("2027-03-10T00:00:00Z", json!({ "calendar": "month" }));
    allow(&service, payment_with("a", "500", OF_COMPANY));
    give(&service, "company:7", json!({ "startDay": 15 }));
    wait_until(&service, millis("2027-04-05T00:00:00Z"));
    give(&service, "company:7", json!({ "startDay": 16 }));
    expect_no_more_until(&service, OF_COMPANY, "2027-04-16T00:00:00Z");
}

#[test]
fn a_range_cannot_have_an_override() {
    let service = service_at("2027-03-10T00:00:00Z", json!({ "calendar": "month" }));
    service
        .put("/keys/company:1..5/overrides/monthly", json!({ "startDay": 15 }))
        .expect_error(400, "VALIDATION_ERROR")
        .saying("is a range");
}

#[test]
fn a_calendar_that_cannot_work_is_refused() {
    let service = with_controls(json!([
        monthly(),
        with(monthly(), json!({ "name": "sliding", "window": "30d" }))
    ]));
    for (window, field) in [
        (json!({ "calendar": "month", "startDay": 0 }), "startDay"),
        (json!({ "calendar": "month", "startDay": 32 }), "startDay"),
        (json!({ "calendar": "week", "startDay": 8 }), "startDay"),
        (json!({ "calendar": "day", "startDay": 2 }), "startDay"),
        (json!({ "calendar": "year", "startDay": 2 }), "startDay"),
        (json!({ "calendar": "lifetime", "startDay": 2 }), "startDay"),
        (json!({ "calendar": "lifetime", "timeZone": "UTC" }), "timeZone"),
    ] {
        let refusal = service.put("/controls/new", json!({ "window": window, "maxCount": 1 }));
        refusal.expect_invalid(&format!("/window/{field}"));
    }
    for (control, own, path, fix) in [
        (
            "monthly",
            json!({ "startDay": 15, "until": "2027-01-01T00:00:00Z" }),
            "/startDay",
            "without until",
        ),
        ("monthly", json!({ "timeZone": "Mars/Olympus" }), "/timeZone", "time zone"),
        ("sliding", json!({ "timeZone": "UTC" }), "/timeZone", "leave it out"),
    ] {
        service
            .put(&format!("/keys/card:81/overrides/{control}"), own)
            .expect_invalid(path)
            .saying(fix);
    }
}
