//! The service on Redis, which shares the service's one core, so that the figures are the cost of both together.

use super::batches::{out_of_order, unkeyed};
use super::load::{CONNECTIONS, post_batches};
use super::redis::Redis;
use super::report::{Report, Target::AtLeast};
use super::requests::{read, write};
use super::rig::{Rig, SERVER_CORE, verified};
use anyhow::Result;

pub fn against_memory(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let (log, peer) = (Redis::start(rig, SERVER_CORE)?, Redis::start(rig, SERVER_CORE)?);
    let (memory, shared) = (rig.in_memory(&[])?, rig.service(&log.server.url, &[])?);
    let read_filled = |server| {
        let filled = post_batches(server, out_of_order(100_000, 50_000))?;
        let reads = read(rig, server)?;
        verified(server, 0, || Ok(filled)).map(|_| reads)
    };
    let [own_reads, reads, own_writes, writes, adds, batches] = rig.alternate([
        &mut || read_filled(&memory),
        &mut || read_filled(&shared),
        &mut || verified(&memory, CONNECTIONS, || write(rig, &memory)),
        &mut || verified(&shared, CONNECTIONS, || write(rig, &shared)),
        &mut || peer.pipelined_adds(1_000_000),
        &mut || unkeyed(&shared),
    ])?;
    report.compare("On Redis: `GET /statistics` ÷ in memory", &reads, &own_reads, AtLeast(0.5));
    report.compare("… `POST /transactions` ÷ in memory", &writes, &own_writes, AtLeast(0.5));
    report.compare("… batches ÷ pipelined ZADD", &batches, &adds, AtLeast(3.0));
    Ok(())
}
