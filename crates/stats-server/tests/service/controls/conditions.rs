//! `If-Match`, `If-None-Match` and `Idempotency-Key` on changes.

use super::*;
use crate::support::{Answer, DOCUMENT, NOW, resolve};

const BLOCK: &str = "/keys/card:81/block";
const OVERRIDE: &str = "/keys/card:81/overrides/daily-spend";
const RESET: &str = "/keys/card:81/counters";
const ABSENT: (&str, &str) = ("if-none-match", "*");
const KEY: (&str, &str) = ("idempotency-key", "k");

fn send(client: &Client, method: &str, target: &str, header: (&str, &str), body: &Value) -> Answer {
    let headers = [header, ("content-type", "application/json")];
    client.send(method, target, &headers, body.to_string().as_bytes())
}

fn delete(client: &Client, target: &str, header: (&str, &str)) -> Answer {
    client.send("DELETE", target, &[header], b"")
}

fn tag(answer: Answer) -> String {
    assert!(answer.status < 300, "{}", answer.text);
    answer.header("etag").to_owned()
}

fn of_a_key() -> [(&'static str, Value); 2] {
    [(BLOCK, json!({ "reason": "stolen" })), (OVERRIDE, json!({ "maxSum": "7" }))]
}

#[test]
fn a_block_or_an_override_changes_only_as_it_was_read() {
    for (target, body) in of_a_key() {
        let service = with_controls(json!([daily_spend()]));
        let put_if =
            |tag: &str, body: &Value| send(&service, "PUT", target, ("if-match", tag), body);
        let assert_stale = |stale: &str| {
            put_if(stale, &body).expect_error(412, "PRECONDITION_FAILED").at("/If-Match");
            delete(&service, target, ("if-match", stale)).expect(412);
            delete(&service, &format!("{target}?temporary=true"), ("if-match", stale)).expect(412);
        };
        assert_stale("*");
        let first = tag(service.put(target, &body));
        service.put(&target.replace("81", "82"), &body).expect(204);
        assert_eq!(tag(service.get(target)), first);

        let layered = tag(put_if(&first, &with(body.clone(), json!({ "until": NOW + HOUR }))));
        assert_stale(&first);
        let renewed = tag(put_if(&layered, &body));
        assert_stale(&layered);
        service.clock.advance(HOUR);
        assert_stale(&renewed);

        let last = tag(service.get(target));
        delete(&service, target, ("if-match", &last)).expect(204);
        service.put(target, &body).expect(204);
        [first, last].iter().for_each(|of_the_same_content| assert_stale(of_the_same_content));
    }
}

#[test]
fn a_tag_that_a_compressing_proxy_has_marked_still_matches() {
    let service = with_controls(json!([daily_spend()]));
    let controls =
        [("/controls", json!([daily_spend()])), ("/controls/daily-spend", daily_spend())];
    for (target, body) in controls.into_iter().chain(of_a_key()) {
        for form in [r#"W/"N""#, r#""N-gzip""#, r#""999", W/"N-br""#] {
            let marked = form.replace('N', tag(service.put(target, &body)).trim_matches('"'));
            tag(send(&service, "PUT", target, ("if-match", &marked), &body));
        }
        send(&service, "PUT", target, ("if-match", r#"W/"999""#), &body).expect(412);
    }
}

#[test]
fn of_many_who_create_only_if_there_is_none_one_succeeds() {
    let service = Service::start();
    let controls =
        [("/controls", json!([card_testing()])), ("/controls/daily-spend", daily_spend())];
    for (target, body) in controls.into_iter().chain(of_a_key()) {
        let answers = std::thread::scope(|scope| {
            let racers =
                [(); 6].map(|()| scope.spawn(|| send(&service, "PUT", target, ABSENT, &body)));
            racers.map(|racer| racer.join().unwrap())
        });
        let refused = answers.into_iter().filter(|answer| answer.status >= 300);
        let refused: Vec<_> =
            refused.map(|answer| answer.expect(412).at("/If-None-Match")).collect();
        assert_eq!(refused.len(), 5, "{target}");
        send(&service, "PUT", target, ("if-none-match", "\"1\""), &body)
            .expect_invalid("/If-None-Match");
    }
    send(
        &service,
        "PUT",
        "/keys/card:81/overrides/other",
        ("if-match", "*"),
        &json!({ "maxSum": 1 }),
    )
    .expect(404);
}

#[test]
fn a_retried_reset_erasure_or_deletion_gives_no_second_allowance() {
    let service = Service::with(&["--correction-period", "35d"]);
    service.put("/controls", json!([with(daily_spend(), json!({ "window": "100d" }))])).expect(200);
    for target in [RESET, "/keys/card:81", "/transactions?reset=true"] {
        delete(&service, target, KEY).expect(204);
        assert_eq!(service.decide(payment(target, "400"))["allowed"], true, "{target}");
        delete(&service, target, KEY).expect(204);
        assert_eq!(spent(&service), "400", "{target}");
    }
    delete(&service, "/keys/card:82/counters", KEY)
        .expect_error(409, "ID_CONFLICT")
        .at("/Idempotency-Key");
    delete(&service, RESET, ("idempotency-key", "a, b")).expect_invalid("/Idempotency-Key");

    for (wait, sum) in [(35 * 24 * HOUR - 1, "400"), (1, "0")] {
        service.clock.advance(wait);
        delete(&service, RESET, KEY).expect(204);
        assert_eq!(spent(&service), sum);
    }
}

#[test]
fn a_late_retry_does_not_undo_what_came_after_it() {
    let service = with_controls(json!([daily_spend()]));
    for (target, body) in of_a_key() {
        let first = tag(send(&service, "PUT", target, KEY, &body));
        delete(&service, target, KEY).expect(204);
        assert_eq!(tag(send(&service, "PUT", target, KEY, &body)), first);
        service.get(target).expect(404);
        service.put(target, &body).expect(204);
        delete(&service, target, KEY).expect(204);
        assert_eq!(service.read(target), body);
        service.delete(target).expect(204);
    }

    service.decide(payment("a", "100"));
    let capture = |amount| {
        send(
            &service,
            "POST",
            "/transactions/capture",
            KEY,
            &json!({ "id": "a", "amount": amount }),
        )
    };
    capture(10).expect(204);
    service.capture("a", "90").expect(204);
    capture(10).expect(204);
    capture(20).expect_error(409, "ID_CONFLICT");
    assert_eq!(spent(&service), "90");
    send(&service, "POST", "/transactions/void", KEY, &json!({ "id": "a" })).expect(204);
    assert_eq!(spent(&service), "0");
}

#[test]
fn a_retry_passes_the_precondition_that_it_has_spoilt_and_a_refusal_uses_up_no_key() {
    let (service, target) = (Service::start(), "/controls/daily-spend");
    let headers = [KEY, ABSENT, ("content-type", "application/json")];
    let create = |body: Value| service.send("PUT", target, &headers, body.to_string().as_bytes());
    create(with(daily_spend(), json!({ "maxSum": -1 }))).expect(400);
    create(daily_spend()).expect(201);
    service.put(target, with(daily_spend(), json!({ "maxSum": 1 }))).expect(200);
    assert_eq!(create(daily_spend()).expect(200).json()["maxSum"], "1");
    service.delete(target).expect(204);
    create(daily_spend()).expect_error(404, "NOT_FOUND");
}

#[test]
fn every_write_refuses_such_a_header_unless_it_declares_it() {
    let (service, mut refused) = (Service::start(), 0);
    for (path, item) in DOCUMENT["paths"].as_object().unwrap() {
        let target = path.replace("{key}", "card:81").replace("{name}", "daily-spend");
        for (method, operation) in
            item.as_object().unwrap().iter().filter(|(method, _)| *method != "get")
        {
            let parameters = operation["parameters"].as_array().unwrap();
            let declares = |name: &str| parameters.iter().any(|each| resolve(each)["name"] == name);
            assert!(declares("Idempotency-Key"), "{method} {path}");
            for name in ["If-Match", "If-None-Match", "If-Unmodified-Since"]
                .into_iter()
                .filter(|name| !declares(name))
            {
                let answer = service.send(&method.to_uppercase(), &target, &[(name, "*")], b"");
                answer.expect_invalid(&format!("/{name}")).saying("nothing was changed");
                refused += 1;
            }
        }
    }
    assert!(refused > 30);
    service.send("GET", "/controls", &[ABSENT], b"").expect(200);
}
