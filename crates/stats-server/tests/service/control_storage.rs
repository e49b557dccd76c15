//! Controls on a directory, through kills, snapshots, backups and downtime.

use crate::erasure::holds;
use crate::support::{NOW, Process, Service, binary, eventually, programme};
use serde_json::json;

#[test]
fn everything_survives_a_kill_in_the_log_and_in_a_snapshot() {
    for is_in_snapshot in [false, true] {
        let directory = tempfile::tempdir().unwrap();
        let process = Process::ready_in(directory.path(), &[]);
        programme::set_up(&process.client);
        if is_in_snapshot {
            // An erasure has a snapshot stored, and the log deleted.
            process.client.record(json!({ "amount": 1, "keys": ["mail:ann"] })).expect(201);
            process.client.delete("/keys/mail:ann").expect(204);
            let data = directory.path().join("data");
            eventually("the log is deleted", || holds(&data, "mail:ann") == Some(false));
        }
        let state = programme::state(&process.client);
        process.kill();
        let process = Process::ready_in(directory.path(), &[]);
        assert_eq!(programme::state(&process.client), state);
        programme::carry_on(&process.client);
    }
}

#[test]
fn a_backup_restores_everything_with_its_settings() {
    let directory = tempfile::tempdir().unwrap();
    let flags = ["--correction-period", "9d", "--denials-kept", "77"];
    let process = Process::ready_in(directory.path(), &flags);
    programme::set_up(&process.client);
    let backup = process.client.get("/backup").expect(200).file;
    std::fs::write(directory.path().join("saved"), backup).unwrap();
    let restore = binary(directory.path()).args(["restore", "saved", "--storage", "copy"]).output();
    assert!(restore.unwrap().status.success());

    let copy = Process::ready_in(directory.path(), &["--storage", "copy"]);
    assert_eq!(programme::state(&copy.client), programme::state(&process.client));
    programme::carry_on(&copy.client);
    let log = copy.kill();
    assert!(log.contains("--correction-period=9d --denials-kept=77"), "{log}");
}

#[test]
fn a_hold_expires_while_the_service_is_down() {
    let directory = tempfile::tempdir().unwrap();
    let flags = ["--storage", directory.path().to_str().unwrap()];
    let service = Service::with(&flags);
    service
        .put("/controls/spend", json!({ "per": "card", "window": "24h", "maxSum": 9 }))
        .expect(201);
    for (id, amount, time) in [("short", 1, "1h"), ("long", 2, "3h")] {
        service.decide(json!({ "id": id, "amount": amount, "keys": ["card:81"], "holdFor": time }));
    }
    drop(service);

    let service = Service::at(NOW + 7_200_000, &flags);
    let spent = || service.read("/keys/card:81")["controls"][0]["sum"].clone();
    assert_eq!(spent(), "2");
    service.capture("short", "4").expect(204);
    service.clock.advance(3_600_000);
    assert_eq!(spent(), "4");
}

#[test]
fn no_file_holds_an_erased_key_that_had_counters_an_override_and_denials() {
    let directory = tempfile::tempdir().unwrap();
    let data = directory.path().join("data");
    let process = Process::ready_in(directory.path(), &[]);
    programme::set_up(&process.client);
    process.client.delete("/keys/card:stolen/block").expect(204);
    for key in ["card:stolen", "card:vip", "card:81"] {
        eventually("it is stored", || holds(&data, key) == Some(true));
        process.client.delete(&format!("/keys/{key}")).expect(204);
        eventually("no file holds it", || holds(&data, key) == Some(false));
    }
    process.kill();
    let process = Process::ready_in(directory.path(), &[]);
    assert_eq!(process.client.read("/denials"), json!({ "denials": [] }));
    assert_eq!(process.client.read("/keys/device:1")["controls"][1]["count"], 6);
}
