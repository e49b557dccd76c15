//! Batches of 10,000.

use super::load::{self, Run, post_batches};
use super::redis::Redis;
use super::report::{Report, Target};
use super::rig::{self, AMOUNT, Rig, verified};
use crate::server::Server;
use anyhow::Result;

/// Leaves the transactions ten seconds in the default window, to be sent and verified.
const SPREAD_MILLIS: u64 = 50_000;

/// Batches whose timestamps lie at random in the last `spread` milliseconds.
pub fn out_of_order(count: u64, spread: u64) -> impl Iterator<Item = String> + Send {
    let now = rig::now();
    load::batches(0..count, move |_| {
        format!(r#"{{"amount":{AMOUNT},"timestamp":{}}}"#, now - fastrand::u64(..spread))
    })
}

/// A million, each with one of 100,000 cards, one of 1,000 merchants, and an id.
pub fn with_keys_and_ids() -> Vec<String> {
    let now = rig::now();
    let item = |n| {
        let (time, card, merchant) = (
            now - fastrand::u64(..SPREAD_MILLIS),
            fastrand::u32(..100_000),
            fastrand::u32(..1_000),
        );
        format!(
            r#"{{"amount":{AMOUNT},"timestamp":{time},"keys":["card:{card:012}","merchant:{merchant}"],"id":"pay_{n}"}}"#
        )
    };
    load::batches(0..1_000_000, item).collect()
}

pub fn unkeyed(server: &Server) -> Result<Run> {
    post_three_times(server, out_of_order(1_000_000, SPREAD_MILLIS).collect())
}

fn unkeyed_ndjson(server: &Server) -> Result<Run> {
    let batches = out_of_order(1_000_000, SPREAD_MILLIS);
    post_three_times(server, batches.map(|batch| load::as_ndjson(&batch)).collect())
}

fn post_three_times(server: &Server, batches: Vec<String>) -> Result<Run> {
    verified(server, 0, || post_batches(server, batches.iter().cycle().take(3 * batches.len())))
}

pub fn against_valkey(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let (server, valkey) = (rig.on_disk(&[])?, Redis::start_valkey(rig)?);
    let [plain, ndjson, added, keyed] = rig.alternate([
        &mut || unkeyed(&server),
        &mut || unkeyed_ndjson(&server),
        &mut || valkey.pipelined_adds(1_000_000),
        &mut || verified(&server, 0, || post_batches(&server, with_keys_and_ids())),
    ])?;
    for (what, runs, target) in [
        ("Stored batches, out of order ÷ Valkey's pipelined ZADD", plain, 10.0),
        ("… of NDJSON", ndjson, 10.0),
        ("… with two keys and an id each", keyed, 2.5),
    ] {
        report.compare(what, &runs, &added, Target::AtLeast(target));
    }
    Ok(())
}
