//! What the tables hold, and how it gets there and leaves.

use super::{archive, with_history};
use crate::ledger::archive::{archived, assert_carries_on, restore, save_backup};
use crate::ledger::{batch, payment, spend};
use crate::replicas::replica;
use crate::support::{NOW, Postgres, Process, Service, eventually};
use serde_json::json;

#[test]
#[ignore = "needs PostgreSQL"]
fn a_directory_moves_to_postgres_and_back() {
    let (directory, postgres) = (archived(), Postgres::start(""));
    let whole = save_backup(&Process::ready_in(directory.path(), &[]), directory.path());
    std::fs::write(directory.path().join("saved"), &whole[..whole.len() - 1]).unwrap();
    assert!(!restore(directory.path(), &postgres.url()).0);
    assert_eq!(postgres.query("SELECT count(*) FROM rts.records"), "0");
    std::fs::write(directory.path().join("saved"), whole).unwrap();
    assert!(restore(directory.path(), &postgres.url()).0);
    assert_eq!(postgres.query("SELECT count(*), sum(counted) FROM rts.payments"), "1000|499500");
    assert!(restore(directory.path(), &postgres.url()).1.contains("it holds data"));

    let process = replica(&postgres.url(), &[]);
    save_backup(&process, directory.path());
    assert_carries_on(&process.client);
    let (payments, events) = (process.client.payments(""), process.client.events(""));
    process.stop();
    let next = replica(&postgres.url(), &[]);
    assert_eq!((next.client.payments(""), next.client.events("")), (payments, events));

    assert!(restore(directory.path(), "back").0);
    assert_carries_on(&Process::ready_in(directory.path(), &["--storage", "back"]).client);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn payments_that_a_backup_has_in_memory_leave_it() {
    let (directory, postgres) = (tempfile::tempdir().unwrap(), Postgres::start(""));
    let process = Process::ready_in(directory.path(), &["--storage", "memory"]);
    process.client.put("/controls", spend()).expect(200);
    process.client.post("/transactions/batch", batch(0..999)).expect(200);
    process.client.decide(payment(999));
    save_backup(&process, directory.path());
    assert!(restore(directory.path(), &postgres.url()).0);
    let process = replica(&postgres.url(), &[]);
    eventually("no id is in memory", || process.client.metric("rts_ids") == 0.0);
    assert_carries_on(&process.client);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn analysts_see_exact_amounts_and_any_text_and_can_change_nothing() {
    let postgres = Postgres::start("");
    let start = || Service::with(&["--storage", &postgres.url()]);
    let (service, odd) = (start(), "shop:\"a\\b\", {c}\n'; DROP TABLE x; --\0é");
    service.put("/controls", "[]").expect(200);
    let amount = "123456789012345678.123456789";
    service
        .decide(json!({ "id": "a", "amount": amount, "currency": "USD", "keys": ["NULL", odd] }));
    service.decide(json!({ "id": "b", "amount": "0.1", "holdFor": "7d" }));
    service.decide(json!({ "id": "b2", "increments": "b", "amount": "0.2" }));
    drop(service);
    start().capture("a", "0.000000001").expect(204);

    postgres.query(
        "CREATE USER ann; GRANT USAGE ON SCHEMA rts TO ann; GRANT SELECT ON rts.payments TO ann",
    );
    let columns = "id, (extract(epoch FROM time) * 1000)::bigint, status, amount, counted, currency, to_json(keys)";
    let keys = json!(["NULL", odd.replace('\0', "\u{FFFD}")]);
    assert_eq!(
        postgres
            .query(&format!("SET ROLE ann; SELECT {columns} FROM rts.payments ORDER BY number")),
        format!("a|{NOW}|counted|{amount}|0.000000001|USD|{keys}\nb|{NOW}|held|0.1|0.3||[]")
    );
    assert!(postgres.sql("DELETE FROM rts.payments").is_err());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_erased_key_leaves_every_table() {
    let postgres = Postgres::start("");
    let process = with_history(&postgres);
    let dump_has_key = || {
        let dump = postgres.run("pg_dump", &["postgres"]).unwrap();
        dump.contains("ip:42.1") || dump.contains("69703a34322e31")
    };
    process.client.void("pay_42").expect(204);
    assert!(dump_has_key());
    process.client.delete("/keys/ip:42.1").expect(204);
    eventually("its text is gone", || !dump_has_key());
    assert_eq!(
        postgres.query("SELECT keys, status FROM rts.payments WHERE id = 'pay_42'"),
        "{card:0}|voided"
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn old_payments_and_the_trimmed_log_are_deleted() {
    const HOUR: i64 = 3_600_000;
    let postgres = Postgres::start("");
    let flags = ["--storage", &postgres.url(), "--correction-period", "1h"];
    let service = Service::with(&flags);
    service.put("/controls", spend()).expect(200);
    let pass = |millis: i64| {
        for _ in 0..millis / 60_000 {
            service.clock.advance(60_000);
            service.count("");
        }
    };
    for numbers in [0..1_000, 1_000..1_300] {
        service.post("/transactions/batch", batch(numbers)).expect(200);
        drop(Service::on_clock(service.clock.clone(), &flags, |_| {}));
        pass(2 * HOUR / 3);
    }
    service.decide(payment(2_000));
    postgres.until("SELECT count(*), min(amount) FROM rts.payments", "301|1000");
    assert_eq!(service.payments("key=card:0").len(), 43);
    service.delete("/transactions?reset=true").expect(204);
    let tables = ["records", "summaries", "key_index"]
        .map(|own| format!("(SELECT count(*) FROM rts.{own})"));
    postgres.until(&format!("SELECT {}", tables.join(" + ")), "0");
    postgres.until(
        "SELECT count(DISTINCT snapshot), (SELECT count(*) < 3 FROM rts.entries) FROM rts.chunks",
        "1|t",
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_control_is_counted_from_history_by_several_replicas() {
    let postgres = Postgres::start("");
    let (first, second) = (with_history(&postgres), replica(&postgres.url(), &[]));
    first.client.post("/transactions/batch", batch(100..2_000)).expect(200);
    archive(&postgres.url());
    second.client.put("/controls/tries", json!({ "per": "card", "window": "1h", "maxSum": 1e9 }));
    eventually("it is counted", || first.client.read("/controls/tries")["state"].is_null());
    let controls = &first.client.read("/keys/card:3")["controls"];
    assert_eq!((&controls[0]["sum"], &controls[1]["sum"]), (&json!("286143"), &json!("286143")));
    assert_eq!(second.client.payments("to=2000-01-01T00:00:00Z").len(), 0);
    assert_eq!(second.client.payments("to=2999-01-01T00:00:00Z&limit=700").len(), 2_000);
}
