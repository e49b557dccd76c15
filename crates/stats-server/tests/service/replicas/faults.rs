//! What a replica does when the log or the way to it fails.

use super::{entries, first_sum, replica};
use crate::support::{Process, Valkey, binary, eventually, proxy};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

#[test]
#[ignore = "needs redis-server"]
fn an_append_whose_reply_is_lost_counts_once() {
    let (valkey, has_cut) = (Valkey::start(""), Arc::new(AtomicBool::new(false)));
    let cut = has_cut.clone();
    let url = proxy(&valkey, move |request| request.contains("unlucky") && !cut.swap(true, SeqCst));
    let replica = replica(&url, &[]);
    replica.client.record(json!({ "amount": 5, "keys": ["unlucky"] })).expect(201);
    assert_eq!((has_cut.load(SeqCst), entries(&valkey), first_sum(&replica.client)), (true, 1, 5));
}

#[test]
#[ignore = "needs redis-server"]
fn a_replica_that_wakes_to_a_log_with_another_tail_keeps_both() {
    let mut valkey = Valkey::start("save ''");
    let (mut writer, sleeper) = (replica(&valkey.url(), &[]), replica(&valkey.url(), &[]));
    writer.client.record_amounts(&["1"]);
    valkey.call::<()>("SAVE");
    writer.client.record_amounts(&["20"]);
    assert_eq!(first_sum(&sleeper.client), 21);

    sleeper.signal(Signal::STOP);
    writer.kill();
    valkey.restart();
    writer = replica(&valkey.url(), &[]);
    writer.client.record_amounts(&["300"]);
    sleeper.signal(Signal::CONT);
    assert_eq!([&sleeper, &writer].map(|each| first_sum(&each.client)), [321; 2]);

    writer.client.record_amounts(&["4000", "50000"]);
    valkey.call::<()>("XTRIM {rts}:entries MAXLEN 1");
    let newcomer = replica(&valkey.url(), &[]);
    assert_eq!([&writer, &sleeper, &newcomer].map(|each| first_sum(&each.client)), [54_321; 3]);
}

#[test]
#[ignore = "needs redis-server"]
fn a_replica_that_slept_past_the_trimming_rebuilds() {
    let valkey = Valkey::start("");
    let [writer, sleeper] = [(); 2].map(|()| replica(&valkey.url(), &["--window", "1s"]));
    sleeper.signal(Signal::STOP);
    writer.client.record_amounts(&["1"]);
    eventually("it is trimmed", || entries(&valkey) == 0);
    writer.client.record(json!({ "amount": 1, "id": "later" })).expect(201);
    sleeper.signal(Signal::CONT);
    first_sum(&sleeper.client);
    sleeper.client.record(json!({ "amount": 1, "id": "later" })).expect(200);
    assert!(sleeper.kill().contains("rebuilding"));
}

#[test]
#[ignore = "needs redis-server"]
fn while_valkey_hangs_requests_get_503_and_then_it_recovers() {
    let valkey = Valkey::start("");
    let replica = replica(&valkey.url(), &[]);
    replica.client.record_amounts(&["4"]);
    kill_process(Pid::from_child(&valkey.child), Signal::STOP).unwrap();
    for path in ["/statistics", "/statistics/top", "/ready"] {
        replica.client.get(path).expect_error(503, "STORAGE_UNAVAILABLE");
    }
    replica.client.record(json!({ "amount": 1 })).expect_error(503, "STORAGE_UNAVAILABLE");
    replica.client.get("/metrics").expect(200);
    kill_process(Pid::from_child(&valkey.child), Signal::CONT).unwrap();
    assert_eq!(first_sum(&replica.client), 4);
    replica.client.get("/ready").expect(200);
}

#[test]
#[ignore = "needs redis-server"]
fn a_full_valkey_refuses_writes_and_can_be_read_and_cleared() {
    let valkey = Valkey::start("");
    let replica = replica(&valkey.url(), &[]);
    replica.client.record_amounts(&["4"]);
    let written = valkey.call::<u64>("HGET {rts}:state time");
    eventually("time has moved on", || valkey.call::<u64>("HGET {rts}:state time") > written);
    valkey.call::<()>("CONFIG SET maxmemory 1");
    replica.client.record(json!({ "amount": 1 })).expect_error(503, "STORAGE_UNAVAILABLE");
    assert_eq!(replica.client.count(""), 1);
    replica.client.send("DELETE", "/transactions", &[], b"").expect(204);
    eventually("what was cleared is trimmed", || entries(&valkey) == 0);
    valkey.call::<()>("CONFIG SET maxmemory 0");
    replica.client.record_amounts(&["1"]);
}

#[test]
#[ignore = "needs redis-server"]
fn with_waiting_on_a_write_needs_valkeys_replica() {
    let primary = Valkey::start("repl-diskless-sync-delay 0");
    let mut copy = Valkey::start(&format!("replicaof 127.0.0.1 {}", primary.port));
    let replica = replica(&primary.url(), &["--redis-wait-replicas", "1"]);
    replica.client.record_amounts(&["4"]);
    assert_eq!(entries(&copy), 1);
    copy.kill();
    let unlucky = json!({ "amount": 1, "id": "unknown outcome" });
    replica.client.record(&unlucky).expect_error(503, "STORAGE_UNAVAILABLE");
    eventually("it is not ready", || replica.client.get("/ready").status == 503);
    replica.client.get("/statistics").expect(200);
    copy.restart();
    eventually("the retry is taken", || replica.client.record(&unlucky).status == 200);
    assert_eq!(first_sum(&replica.client), 5);
}

#[test]
#[ignore = "needs redis-server"]
fn with_too_few_replicas_to_write_reads_go_on_and_the_cause_is_logged() {
    let valkey = Valkey::start("");
    let first = replica(&valkey.url(), &[]);
    first.client.record_amounts(&["4"]);
    valkey.call::<()>("CONFIG SET min-replicas-to-write 1");
    first.client.record(json!({ "amount": 1 })).expect_error(503, "STORAGE_UNAVAILABLE");
    first.client.get("/ready").expect(503);
    assert_eq!(first.client.count(""), 1);
    let second = Process::start(binary(&std::env::temp_dir()).args(["--storage", &valkey.url()]));
    assert_eq!(first_sum(&second.client), 4);

    valkey.call::<()>("CONFIG SET min-replicas-to-write 0");
    eventually("writes resume", || first.client.record(json!({ "amount": 1 })).status == 201);
    let log = first.kill();
    // A busy machine may make the first connection time out.
    let (_, log) = log.split_once("the settings in force").unwrap();
    assert!(log.contains("min-replicas-to-write") && !log.contains("cannot reach"), "{log}");
}

#[test]
#[ignore = "needs redis-server"]
fn a_denial_is_logged_once_though_its_first_answer_was_a_503() {
    let primary = Valkey::start("repl-diskless-sync-delay 0");
    let mut copy = Valkey::start(&format!("replicaof 127.0.0.1 {}", primary.port));
    let replica = replica(&primary.url(), &["--redis-wait-replicas", "1", "--log-denials"]);
    replica.client.put("/controls/cap", json!({ "maxAmount": 1 })).expect(201);
    copy.kill();
    let denied = json!({ "amount": 2, "id": "too much" });
    replica.client.post("/decisions", &denied).expect_error(503, "STORAGE_UNAVAILABLE");
    copy.restart();
    eventually("the retry is answered", || {
        replica.client.post("/decisions", &denied).status == 200
    });
    assert_eq!(replica.kill().matches("too much").count(), 1);
}
