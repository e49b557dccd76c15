//! Several replicas on real servers. These tests need redis-server, so `cargo xtask ci storages` runs them.

mod agreement;
mod connecting;
mod controls;
mod corrections;
mod faults;
mod losses;
mod replication;
mod servers;
mod snapshots;
pub mod storm;

use crate::support::{Client, Process, Valkey, binary, eventually};
use std::process::Stdio;

/// The real binary on `storage`, once it is ready.
pub fn replica(storage: &str, flags: &[&str]) -> Process {
    Process::ready_in(&std::env::temp_dir(), &[&["--storage", storage], flags].concat())
}

/// What it says as it refuses to start.
pub fn refusal(storage: &str, flags: &[&str]) -> String {
    let mut command = binary(&std::env::temp_dir());
    command.args(["--port", "0", "--storage", storage]).args(flags).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    eventually("it ends", || child.try_wait().unwrap().is_some());
    let output = child.wait_with_output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

/// The first total that it gives, however long it answers 503 before.
fn first_sum(client: &Client) -> u64 {
    let mut sum = None;
    eventually("it answers", || {
        sum = client.get("/statistics").json()["sum"].as_u64();
        sum.is_some()
    });
    sum.unwrap()
}

fn entries(valkey: &Valkey) -> u64 {
    valkey.call("XLEN {rts}:entries")
}

fn snapshot_bytes(valkey: &Valkey) -> u64 {
    let description: String = valkey.call("HGET {rts}:state newest");
    description.rsplit(' ').next().unwrap().parse().unwrap()
}

/// Deletes the snapshots, so that a running replica stores a new one, and waits until the log is trimmed behind it.
fn force_snapshot(valkey: &Valkey) {
    valkey.call::<()>("DEL {rts}:snapshots");
    eventually("the log is trimmed", || entries(valkey) == 0);
}
