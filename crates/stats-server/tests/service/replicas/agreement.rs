//! Replicas give one answer.

use super::{entries, first_sum, refusal, replica};
use crate::support::{NOW, Process, Service, Valkey, eventually, load_settings};
use serde_json::json;
use std::sync::Arc;
use store::{Clock, ManualClock, Store};
use window::{Scope, Transaction};

#[test]
#[ignore = "needs redis-server"]
fn writes_ids_limits_and_clearing_hold_across_replicas() {
    let valkey = Valkey::start("");
    let replicas = [(); 3].map(|()| replica(&valkey.url(), &[]));
    let [a, b, c] = replicas.each_ref().map(|replica| &replica.client);
    let stranger = replica(&valkey.url(), &["--redis-prefix", "other"]);
    for count in 1..=50 {
        a.record_amounts(&["1"]);
        assert_eq!([b.count(""), c.count("")], [count, count]);
    }
    assert_eq!(stranger.client.count(""), 0);
    a.record(json!({ "amount": 1, "id": "once" })).expect(201);
    b.record(json!({ "amount": 1, "id": "once" })).expect(200);
    c.record(json!({ "amount": 2, "id": "once" })).expect_error(409, "ID_CONFLICT");
    b.send("DELETE", "/transactions", &[], b"").expect(204);

    let check = json!({ "transaction": { "amount": 10 }, "limits": [{ "maxSum": 100 }] });
    let allowed = std::thread::scope(|scope| {
        let checks = [a, b, c]
            .repeat(20)
            .into_iter()
            .map(|client| scope.spawn(|| client.post("/transactions/check", &check).json()));
        checks
            .collect::<Vec<_>>()
            .into_iter()
            .map(|check| check.join().unwrap())
            .filter(|answer| answer["allowed"] == true)
            .count()
    });
    assert_eq!((allowed, first_sum(c)), (10, 100));
}

#[test]
#[ignore = "needs redis-server"]
fn a_new_replica_does_not_decide_again_what_has_lost_its_cause() {
    let (valkey, clock) = (Valkey::start(""), Arc::new(ManualClock::new(NOW)));
    let url = valkey.url();
    let start =
        || Service::on_clock(clock.clone(), &["--storage", &url, "--id-retention", "60s"], |_| {});
    let check = |id, record_denied| json!({ "transaction": { "amount": 7, "id": id }, "limits": [{ "maxSum": 100 }], "recordDenied": record_denied });
    let first = start();
    first.record(json!({ "amount": 100, "id": "cause" })).expect(201);
    clock.advance(50_000);
    first.post("/transactions/check", check("denied", false)).expect(200);
    first.post("/transactions/check", check("counted", true)).expect(200);
    first
        .post(
            "/transactions/batch",
            json!([{ "amount": 100, "id": "cause" }, { "amount": 1, "keys": ["k", "k"] }]),
        )
        .expect(200);
    first.record(json!({ "amount": 2, "keys": ["k", "k"] })).expect(201);
    clock.advance(20_000);
    super::force_snapshot(&valkey);

    let second = start();
    assert_eq!([first_sum(&first), first_sum(&second)], [10, 10]);
    for target in
        ["/statistics?key=k", "/statistics/percentiles", "/statistics/history", "/statistics/top"]
    {
        assert_eq!(first.get(target).text, second.get(target).text);
    }
    assert_eq!(second.post("/transactions/check", check("counted", true)).json()["allowed"], false);
    valkey.call::<()>("DEL {rts}:meta");
    assert_eq!([first_sum(&first), first_sum(&second)], [10, 10]);
    clock.advance(63_000);
    // An empty snapshot with two writers takes about 288 bytes, and any part with content would add over 20.
    eventually("all is trimmed", || entries(&valkey) == 0 && super::snapshot_bytes(&valkey) < 298);
    start().record_amounts(&["3"]);
    assert_eq!([first_sum(&first), first_sum(&second)], [3, 3]);
}

#[test]
#[ignore = "needs redis-server"]
fn only_ids_outlive_the_retention() {
    let valkey = Valkey::start("");
    let service = Service::with(&["--storage", &valkey.url()]);
    service.record_amounts(&["1", "2"]);
    service.clock.advance(5_000);
    service.record(json!({ "amount": 1, "id": "kept" })).expect(201);
    service.clock.advance(599_000);
    super::force_snapshot(&valkey);
    let late = Service::on_clock(service.clock.clone(), &["--storage", &valkey.url()], |_| {});
    late.record(json!({ "amount": 1, "id": "kept" })).expect(200);
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn the_replicas_own_clocks_do_not_matter() {
    struct Wrong(i64);
    impl Clock for Wrong {
        fn now(&self) -> i64 {
            self.0
        }

        fn elapsed(&self) -> i64 {
            0
        }
    }
    let valkey = Valkey::start("");
    let settings =
        load_settings(&["--storage", &valkey.url()], &[], &std::env::temp_dir()).unwrap();
    let stores = [0, 2 * NOW]
        .map(|now| Store::open(&settings.storage, settings.engine, Arc::new(Wrong(now))).unwrap());
    for store in &stores {
        store.restored().await.unwrap();
        store.record(vec![Transaction::default()], None, None).await.unwrap();
    }
    for store in &stores {
        let summary = store.read(|engine| engine.read(Scope::default(), settings.window)).await;
        assert_eq!(summary.unwrap().unwrap().count(), 2);
    }
}

#[test]
#[ignore = "needs redis-server"]
fn other_settings_and_newer_formats_are_refused_by_name() {
    let valkey = Valkey::start("");
    let first = replica(&valkey.url(), &[]);
    first.client.record_amounts(&["5"]);
    let said = refusal(&valkey.url(), &["--max-skew", "9s"]);
    assert!(said.contains("has --max-skew=9s, and the log was made with --max-skew=2s."), "{said}");

    assert!(said.contains("--change-settings"), "{said}");

    let changer =
        replica(&valkey.url(), &["--max-skew", "9s", "--window", "1h", "--change-settings"]);
    let without_flags = replica(&valkey.url(), &[]);
    for Process { client, .. } in [&first, &changer, &without_flags] {
        assert_eq!((first_sum(client), client.count("window=1h")), (5, 1));
        assert_eq!(client.get("/statistics/currencies").json()["windowMillis"], 3_600_000);
    }
    assert!(refusal(&valkey.url(), &["--max-skew", "2s"]).contains("made with --max-skew=9s."));
    first.send_sigterm();
    assert!(first.finish().1.contains("no append-only file"));
    drop((changer, without_flags));

    let stored = || (valkey.call::<Vec<u8>>("DUMP {rts}:state"), entries(&valkey));
    let before = stored();
    valkey.call::<()>("HSET {rts}:meta format 4");
    assert!(refusal(&valkey.url(), &[]).contains("storage format 4"));
    assert_eq!(stored(), before);
}
