//! Replicas on a real PostgreSQL. `cargo xtask ci postgres` runs these tests.

mod connecting;
mod faults;
mod ledger;
mod losses;
mod storms;

use crate::ledger::{batch, spend};
use crate::replicas::replica;
use crate::support::{Client, Postgres, Process, eventually};

/// A replica that stops moves the latest payments to the ledger.
fn archive(storage: &str) {
    replica(storage, &[]).stop();
}

/// A replica whose payments 0 to 99 have left memory.
fn with_history(postgres: &Postgres) -> Process {
    let first = replica(&postgres.url(), &[]);
    first.client.put("/controls", spend()).expect(200);
    first.client.post("/transactions/batch", batch(0..100)).expect(200);
    archive(&postgres.url());
    eventually("no id is in memory", || first.client.metric("rts_ids") == 0.0);
    first
}

/// Posts until it gets no 503.
fn answered(client: &Client, path: &str, body: &serde_json::Value) -> serde_json::Value {
    let mut answer = None;
    eventually("it answers", || answer.insert(client.post(path, body)).status != 503);
    answer.unwrap().expect(200).json()
}
