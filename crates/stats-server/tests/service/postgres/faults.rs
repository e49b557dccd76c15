//! A database that takes no writes for a while, and requests that arrive late.

use super::{answered, with_history};
use crate::ledger::payment;
use crate::replicas::replica;
use crate::support::{Client, Postgres, eventually, relay};
use serde_json::json;
use std::sync::mpsc;

fn assert_refuses_and_recovers(client: &Client, number: u64, cure: impl FnOnce()) {
    eventually("it refuses", || client.post("/decisions", payment(number)).status == 503);
    client.post("/decisions", payment(number + 1)).expect(503);
    client.post("/transactions/void", json!({ "id": "pay_5" })).expect(503);
    cure();
    for own in [number, number + 1] {
        assert_eq!(answered(client, "/decisions", &payment(own))["allowed"], true);
    }
    eventually("it is ready", || client.get("/ready").status == 200);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn callers_get_503_while_it_is_away_frozen_read_only_or_full() {
    let mut postgres = Postgres::start("");
    let process = with_history(&postgres);
    postgres.kill();
    assert_refuses_and_recovers(&process.client, 100, || postgres.resume().unwrap());

    postgres.signal("STOP");
    assert_refuses_and_recovers(&process.client, 102, || postgres.signal("CONT"));

    postgres.set("default_transaction_read_only", "on");
    assert_refuses_and_recovers(&process.client, 104, || {
        postgres.set("default_transaction_read_only", "off")
    });

    postgres.query(
        "CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
         CREATE TRIGGER no_space BEFORE INSERT ON rts.entries EXECUTE FUNCTION no_space()",
    );
    assert_refuses_and_recovers(&process.client, 106, || {
        assert_eq!(process.client.count(""), 106);
        postgres.query("DROP TRIGGER no_space ON rts.entries");
    });
    assert_eq!(process.client.payments("").len(), 108);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_commit_that_gives_up_on_the_standby_is_not_answered() {
    let primary = Postgres::start("client_min_messages = error");
    let (standby, process) = (primary.standby(), with_history(&primary));
    standby.signal("STOP");
    std::thread::scope(|scope| {
        let decision = scope.spawn(|| process.client.post("/decisions", payment(100)));
        while !decision.is_finished() {
            primary.query(
                "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'",
            );
        }
        decision.join().unwrap().expect(503);
    });
    standby.signal("CONT");
    assert_eq!(answered(&process.client, "/decisions", &payment(100))["allowed"], true);
    assert_eq!(process.client.count(""), 101);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_payment_that_leaves_memory_after_its_id_was_looked_up_counts_once() {
    let postgres = Postgres::start("");
    let (other, (arrived, arrival), (release, released)) =
        (with_history(&postgres), mpsc::channel(), mpsc::channel::<()>());
    let port = relay(postgres.port, move |request| {
        if request.contains("pay_100") && arrived.send(()).is_ok() {
            let _ = released.recv();
        }
        false
    });
    let slow = replica(&format!("postgres://service@127.0.0.1:{port}/postgres"), &[]);
    std::thread::scope(|scope| {
        scope.spawn(|| slow.client.post("/decisions", payment(100)));
        arrival.recv().unwrap();
        other.client.decide(payment(100));
        other.stop();
        drop(release);
    });
    assert_eq!(answered(&slow.client, "/decisions", &payment(100))["allowed"], true);
    assert_eq!((slow.client.count(""), slow.client.payments("").len()), (101, 101));
}
