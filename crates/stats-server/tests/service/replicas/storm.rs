//! Three replicas under concurrent writes and checks, while things break.

use super::{first_sum, replica};
use crate::support::{Client, Process, Valkey, eventually, free_port};
use rustix::process::Signal;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

const SENDERS: usize = 6;
const CHECKS_PER_CARD: u64 = 8;
const LIMIT: u64 = 50;

pub struct Storm {
    storage: String,
    flags: Vec<&'static str>,
    clients: Mutex<Vec<Client>>,
    started: AtomicU64,
    is_over: AtomicBool,
    /// The sum that each key must have, from the answers alone.
    model: Mutex<BTreeMap<String, u64>>,
    /// The transactions that count, in the order of their answers.
    counted: Mutex<Vec<Value>>,
}

/// Ends the senders also if the test panics.
struct Ending<'a>(&'a AtomicBool);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}

fn ids(transactions: &[Value]) -> Vec<&str> {
    let mut ids = Vec::from_iter(transactions.iter().map(|own| own["id"].as_str().unwrap()));
    ids.sort_unstable();
    ids
}

impl Storm {
    pub fn run(
        storage: String,
        flags: &[&'static str],
        break_things: impl FnOnce(&Self, &mut Vec<Process>),
    ) {
        let flags = [&["--window", "1h"], flags].concat();
        let storm = Self {
            storage,
            flags,
            clients: Mutex::default(),
            started: 0.into(),
            is_over: false.into(),
            model: Mutex::default(),
            counted: Mutex::default(),
        };
        let mut replicas: Vec<Process> = (0..3).map(|_| storm.add_replica()).collect();
        // With a control, the ledger keeps every transaction.
        replicas[0].client.put("/controls/any", json!({ "maxAmount": 1e9 })).expect(201);
        std::thread::scope(|scope| {
            let _ending = Ending(&storm.is_over);
            for _ in 0..SENDERS {
                scope.spawn(|| {
                    while !storm.is_over.load(SeqCst) {
                        storm.send_one()
                    }
                });
            }
            storm.go_on();
            break_things(&storm, &mut replicas);
            storm.go_on();
        });
        replicas.push(storm.add_replica());
        let model = storm.model.lock().unwrap();
        let cards: Vec<u64> =
            model.iter().filter(|(key, _)| key.starts_with("card")).map(|(_, sum)| *sum).collect();
        assert_eq!(cards.iter().max(), Some(&LIMIT));
        for Process { client, .. } in &replicas {
            assert_eq!(first_sum(client), model.values().sum::<u64>());
            assert_eq!(ids(&client.payments("limit=1000")), ids(&storm.counted.lock().unwrap()));
            for (key, sum) in model.iter() {
                assert_eq!(
                    client.get(&format!("/statistics?key={key}")).json()["sum"],
                    *sum,
                    "{key}"
                );
            }
        }
    }

    pub fn add_replica(&self) -> Process {
        let replica = replica(&self.storage, &self.flags);
        self.clients.lock().unwrap().push(replica.client.clone());
        replica
    }

    /// Waits for some more requests to be answered.
    pub fn go_on(&self) {
        let before = self.started.load(SeqCst);
        eventually("requests are answered", || self.started.load(SeqCst) > before + 200);
    }

    fn send_one(&self) {
        let number = self.started.fetch_add(1, SeqCst);
        let (key, amount) = if number.is_multiple_of(2) {
            (format!("card{}", number / 2 / CHECKS_PER_CARD), 10)
        } else {
            ("plain".into(), number)
        };
        let transaction = json!({ "amount": amount, "keys": [key], "id": number.to_string() });
        let counts = if number.is_multiple_of(2) {
            let check =
                json!({ "transaction": transaction, "limits": [{ "key": key, "maxSum": LIMIT }] });
            self.until_answered("/transactions/check", &check, number)["allowed"] == true
        } else {
            self.until_answered("/transactions/batch", &json!([transaction, transaction]), number)["expired"]
                == 0
        };
        *self.model.lock().unwrap().entry(key).or_default() += if counts { amount } else { 0 };
        let earlier = {
            let mut counted = self.counted.lock().unwrap();
            counted.extend(counts.then_some(transaction));
            fastrand::choice(counted.iter()).filter(|_| number % 4 == 1).cloned()
        };
        if let Some(earlier) = earlier.filter(|own| own["keys"][0] == "plain") {
            let retried = self.until_answered("/transactions/batch", &json!([earlier]), number);
            assert_eq!(retried["duplicates"], 1, "{earlier}");
        }
    }

    /// Tries one replica after another. Only what got no answer is sent again, so an answered write that is lost shows.
    fn until_answered(&self, path: &str, body: &Value, mut turn: u64) -> Value {
        let mut answered = None;
        eventually("a replica answers", || {
            let clients = self.clients.lock().unwrap().clone();
            turn += 1;
            let answer = clients[turn as usize % clients.len()].try_send(
                "POST",
                path,
                &[("content-type", "application/json")],
                body.to_string().as_bytes(),
            );
            answered = answer.ok().filter(|answer| answer.status != 503);
            answered.is_some()
        });
        answered.unwrap().expect(200).json()
    }
}

#[test]
#[ignore = "needs redis-server"]
fn a_replica_is_killed_another_paused_and_valkey_restarted() {
    let mut valkey = Valkey::start("appendonly yes\nappendfsync always");
    Storm::run(valkey.url(), &[], |storm, replicas| {
        replicas.remove(0).kill();
        storm.go_on();
        replicas.push(storm.add_replica());

        let paused = storm.clients.lock().unwrap().remove(1);
        replicas[0].signal(Signal::STOP);
        // Senders that were waiting for it stay stuck, so this one stands in for them.
        (0..200).for_each(|_| storm.send_one());
        replicas[0].signal(Signal::CONT);
        storm.clients.lock().unwrap().push(paused);
        storm.go_on();

        valkey.restart();
    });
}

#[test]
#[ignore = "needs redis-server"]
fn the_primary_of_a_cluster_is_killed() {
    let buses = [(); 4].map(|()| free_port());
    let config =
        "cluster-enabled yes\ncluster-node-timeout 1500\nrepl-diskless-sync-delay 0\nsave ''";
    let [mut primary, second, third, copy] =
        buses.map(|bus| Valkey::start(&format!("{config}\ncluster-port {bus}")));
    // The other two primaries are there to vote.
    for (epoch, (node, slots)) in
        (1..).zip([(&primary, "0 16381"), (&second, "16382 16382"), (&third, "16383 16383")])
    {
        node.call::<()>(&format!("CLUSTER SET-CONFIG-EPOCH {epoch}"));
        node.call::<()>(&format!("CLUSTER ADDSLOTSRANGE {slots}"));
    }
    for node in [&second, &third, &copy] {
        node.call::<()>(&format!("CLUSTER MEET 127.0.0.1 {} {}", primary.port, buses[0]));
    }
    let id: String = primary.call("CLUSTER MYID");
    eventually("it replicates", || copy.try_call::<()>(&format!("CLUSTER REPLICATE {id}")).is_ok());
    for node in [&primary, &second, &third, &copy] {
        node.until("CLUSTER INFO", "cluster_state:ok");
        node.until("CLUSTER NODES", &format!("slave {id}"));
    }

    primary.until("INFO replication", "state=online");

    Storm::run(primary.url(), &[], |_, replicas| {
        primary.kill();
        copy.until("INFO replication", "role:master");
        // The only node that the replicas were told of is down.
        replicas.iter().for_each(|replica| assert!(first_sum(&replica.client) > 0));
        primary.restart();
    });
}

#[test]
#[ignore = "needs redis-server"]
fn valkey_restarts_empty_and_is_flushed() {
    let mut valkey = Valkey::start("save ''");
    Storm::run(valkey.url(), &[], |storm, _| {
        valkey.restart();
        storm.go_on();
        valkey.call::<()>("FLUSHALL");
    });
}

#[test]
#[ignore = "needs redis-server"]
fn sentinel_fails_over_as_planned() {
    let primary = Valkey::start("repl-diskless-sync-delay 0");
    let copy = Valkey::start(&format!("replicaof 127.0.0.1 {}", primary.port));
    primary.until("INFO replication", "state=online");
    let watch = format!("sentinel monitor main 127.0.0.1 {} 1", primary.port);
    let sentinel = Valkey::start_as(&watch, &["--sentinel"]);
    Storm::run(sentinel.url(), &["--redis-sentinel", "main"], |_, replicas| {
        eventually("it starts", || sentinel.try_call::<()>("SENTINEL FAILOVER main").is_ok());
        copy.until("INFO replication", "role:master");
        copy.until("CLIENT LIST", "cmd=eval");
        replicas.iter().for_each(|replica| assert!(first_sum(&replica.client) > 0));
    });
}
