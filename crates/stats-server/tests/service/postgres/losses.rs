//! A database that comes back older, or without some of its rows.

use super::{answered, archive, with_history};
use crate::ledger::{batch, payment};
use crate::replicas::replica;
use crate::support::{Postgres, Process, eventually};
use serde_json::json;

/// Makes the changes, and then puts a copy from before them in the server's place.
fn lose(postgres: Postgres, changes: impl FnOnce()) -> Postgres {
    let mut older = Postgres(postgres.copy(postgres.port, false).unwrap());
    changes();
    drop(postgres);
    older.resume().unwrap();
    older
}

/// Neither it nor a new replica decides until the operator has done as its log says.
fn assert_waits_for_operator(postgres: &Postgres, process: Process, cause: &str) -> Process {
    eventually("it is unready", || {
        process.client.post("/decisions", payment(99)).expect(503);
        process.client.get("/ready").status == 503
    });
    let log = process.log_until("history is missing");
    assert!(log.contains(cause), "{log}");
    process.client.post("/decisions", payment(500)).expect(503);
    postgres.query(&log[log.rfind("UPDATE ").unwrap()..]);
    assert_eq!(answered(&process.client, "/decisions", &payment(500))["allowed"], true);
    process
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_replica_writes_back_what_it_still_holds() {
    let postgres = Postgres::start("");
    let (process, url) = (with_history(&postgres), postgres.url());
    // The ledger takes nothing more, so that the changes stay in memory.
    postgres.query("REVOKE INSERT ON rts.records FROM service");
    let _older = lose(postgres, || {
        process.client.put("/keys/card:stolen/block", json!({})).expect(204);
        process.client.post("/transactions/batch", batch(100..110)).expect(200);
        process.client.void("pay_5").expect(204);
    });
    let fresh = replica(&url, &[]);
    for Process { client, .. } in [&fresh, &process] {
        let stolen = json!({ "id": "x", "amount": 1, "keys": ["card:stolen"] });
        assert_eq!(answered(client, "/decisions", &stolen)["allowed"], false);
        assert_eq!(answered(client, "/transactions/batch", &batch(6..110))["duplicates"], 104);
        assert_eq!(client.payments("id=pay_5")[0]["status"], "voided");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn replicas_stay_unready_until_missing_history_is_accepted() {
    let postgres = Postgres::start("");
    let (process, url) = (with_history(&postgres), postgres.url());
    let older = lose(postgres, || {
        process.client.post("/transactions/batch", batch(100..110)).expect(200);
        archive(&url);
        eventually("no id is in memory", || process.client.metric("rts_ids") == 0.0);
    });
    let process = assert_waits_for_operator(&older, process, "it ends at event");
    assert_eq!((process.client.count(""), process.client.payments("").len()), (111, 101));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn rows_that_are_deleted_from_outside_are_missed() {
    for (deletion, cause) in
        [("TRUNCATE rts.records", "have been deleted"), ("DROP SCHEMA rts CASCADE", "it is empty")]
    {
        let postgres = Postgres::start("");
        let process = with_history(&postgres);
        eventually("it is deleted", || postgres.sql(deletion).is_ok());
        let process = assert_waits_for_operator(&postgres, process, cause);
        assert_eq!((process.client.count(""), process.client.payments("").len()), (101, 1));
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_accepted_loss_revives_no_hold_and_no_erased_key() {
    let postgres = Postgres::start("");
    let (process, url) = (with_history(&postgres), postgres.url());
    let hold =
        |id, amount| json!({ "id": id, "amount": amount, "keys": ["card:81"], "holdFor": "7d" });
    process.client.decide(hold("ended", 100));
    archive(&url);
    let older = lose(postgres, || {
        process.client.void("ended").expect(204);
        process.client.post("/transactions/batch", batch(100..300)).expect(200);
        process.client.decide(hold("open", 300));
        process.client.delete("/keys/ip:42.1").expect(204);
        archive(&url);
        eventually("only the hold is in memory", || process.client.metric("rts_ids") == 1.0);
    });
    let process = assert_waits_for_operator(&older, process, "it ends at event");
    process.client.void("ended").expect(404);
    assert_eq!(process.client.read("/keys/card:81")["controls"][0]["sum"], "300");
    assert_eq!(older.query("SELECT keys FROM rts.payments WHERE id = 'pay_42'"), "{card:0}");
    process.client.capture("open", "250").expect(204);
    process.stop();
    assert_eq!(replica(&url, &[]).client.payments("key=card:81")[0]["counted"], "250");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_dump_is_loaded_beside_a_replica_and_its_schema_renamed() {
    let postgres = Postgres::start("");
    let process = with_history(&postgres);
    postgres.run("pg_dump", &["--schema=rts", "--file=dump.sql", "postgres"]).unwrap();
    let load = ["-1", "-vON_ERROR_STOP=1", "-cDROP SCHEMA rts CASCADE", "-fdump.sql"];
    eventually("it is loaded", || postgres.run("psql", &load).is_ok());
    assert_eq!(answered(&process.client, "/transactions/batch", &batch(0..101))["duplicates"], 100);
    process.stop();
    postgres.query("ALTER SCHEMA rts RENAME TO eu");
    let renamed = replica(&postgres.url(), &["--postgres-schema", "eu"]);
    assert_eq!(answered(&renamed.client, "/transactions/batch", &batch(0..102))["duplicates"], 101);
}
