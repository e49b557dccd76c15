//! Pages, filters and waiting.

use super::{after, end, lines, next, of, payment, types, with, with_control};
use crate::support::{Raw, Service, eventually};
use serde_json::{Value, json};

fn waiting(service: &Service, query: &str) -> Raw {
    Raw::send(service, &format!("GET /events?wait=60s&{query} HTTP/1.0\r\nHost: localhost\r\n\r\n"))
}

#[test]
fn pages_of_any_size_give_the_same_events_in_either_order() {
    let service = with_control(&[]);
    for number in 0..150 {
        service.decide(payment(&number.to_string(), 4));
        if number % 7 == 0 {
            service.void(&(number / 2).to_string()).expect(204);
            service.put(&format!("/keys/ip:{number}/block"), json!({})).expect(204);
        }
    }
    let all = service.events("limit=1000");
    assert_eq!(all.len(), 1 + 150 + 2 * 22);
    for limit in [1, 7, 128] {
        assert_eq!(service.events(&format!("limit={limit}")), all);
        let newest = service.events(&format!("limit={limit}&order=newest"));
        assert!(newest.iter().eq(all.iter().rev()));
    }
    let page = after(&service, all[190]["cursor"].as_str().unwrap());
    assert_eq!(of(&page), &all[191..]);
}

#[test]
fn every_filter_must_match() {
    let service = with_control(&[]);
    service.put("/keys/card:81/overrides/spend", json!({ "maxSum": 1 })).expect(204);
    service.put("/keys/card:8/block", json!({})).expect(204);
    service.decide(payment("a", 1));
    service.decide(with(payment("b", 1), json!({ "keys": ["card:8"] })));
    service.void("a").expect(204);
    for (query, expected) in [
        ("type=control&type=block.changed", "control.changed block.changed"),
        ("type=transactions.deleted", ""),
        ("key=card:8", "block.changed transaction.denied"),
        ("key=card:81", "override.changed transaction.allowed transaction.voided"),
        ("key=card:81&type=transaction.voided", "transaction.voided"),
        ("control=spend", "control.changed override.changed"),
        ("control=spend&key=card:81", "override.changed"),
        ("control=unknown", ""),
    ] {
        assert_eq!(types(&service.events(query)).join(" "), expected, "{query}");
    }
}

#[test]
fn a_filter_that_matches_rarely_gets_an_empty_page_and_goes_on() {
    let service = with_control(&[]);
    let batch = Value::from(vec![json!({ "amount": 1, "keys": ["shop:1"] }); 9_000]).to_string();
    (0..15).for_each(|_| drop(service.post("/transactions/batch", &batch).expect(200)));
    service.decide(payment("rare", 1));
    let page = service.read("/events?key=card:81&wait=60s");
    assert_eq!((of(&page).len(), &page["more"]), (0, &json!(true)));
    assert_eq!(lines(&service.events("key=card:81"), &["/transaction/id"]), ["rare"]);
}

#[test]
fn a_reader_waits_for_the_first_event_that_matches() {
    let service = with_control(&[]);
    let cursor = end(&service);
    let nothing = service.read(&format!("/events?after={cursor}&wait=20ms"));
    assert_eq!(nothing, json!({ "events": [], "next": cursor, "more": false }));

    let reader = waiting(&service, &format!("after={cursor}&type=block"));
    (0..20).for_each(|id| drop(service.decide(payment(&id.to_string(), 1))));
    service.put("/keys/card:81/block", json!({})).expect(204);
    let page: Value = serde_json::from_str(reader.rest().rsplit('\n').next().unwrap()).unwrap();
    assert_eq!(types(of(&page)), ["block.changed"]);
    assert_eq!(next(&page), end(&service));
}

#[cfg(unix)]
#[test]
fn a_thousand_readers_may_wait_and_writes_go_on() {
    use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};
    let Rlimit { current, maximum } = getrlimit(Nofile);
    setrlimit(Nofile, Rlimit { current: current.map(|own| own.max(4_096)), maximum }).unwrap();
    let service = with_control(&[]);
    let query = format!("after={}&type=block", end(&service));
    let readers = Vec::from_iter((0..1_000).map(|_| waiting(&service, &query)));
    // A probe takes a place too, and so may have turned a reader away.
    let mut spare = Vec::new();
    eventually("all places are taken", || {
        spare.push(waiting(&service, &query));
        service.get(&format!("/events?wait=1ms&{query}")).status == 503
    });
    let refusal = service.get(&format!("/events?wait=1s&{query}"));
    refusal.expect_error(503, "CAPACITY_EXCEEDED").saying("1000 readers");
    service.get(&format!("/events?{query}")).expect(200);
    assert_eq!(service.decide(payment("a", 1))["allowed"], true);
    service.put("/keys/card:81/block", json!({})).expect(204);
    let answers = readers.into_iter().chain(spare).map(Raw::rest);
    assert!(answers.filter(|answer| answer.contains("block.changed")).count() >= 1_000);
}

#[test]
fn a_faulty_parameter_is_named() {
    let service = Service::start();
    for (query, path) in [
        ("after=17", "/after"),
        ("type=payment", "/type/0"),
        ("wait=61s", "/wait"),
        ("wait=soon", "/wait"),
        ("wait=1s&order=newest", "/wait"),
        ("limit=0", "/limit"),
        ("type=transactions", "/type/0"),
    ] {
        service.get(&format!("/events?{query}")).expect_invalid(path);
    }
}

#[test]
fn a_cursor_of_another_storage_is_a_miss_and_reads_from_the_start() {
    let (one, other) = (with_control(&[]), with_control(&[]));
    let page = after(&other, &end(&one));
    assert_eq!(types(of(&page)), ["control.changed"]);
    assert_eq!(page["missed"], true);
}
