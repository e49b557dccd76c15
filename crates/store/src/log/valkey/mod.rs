//! The log in Valkey or Redis, which any number of replicas share. `docs/scaling.md` describes its keys.
//!
//! Valkey may apply a write whose reply is lost, and a failover may lose a write that it has answered. So each entry
//! names the one before it by a unique token: a retry appends once, and a gap shows.

mod draft;
mod link;
mod options;
mod replication;
mod script;

pub use options::{Nodes, NodesError, Sentinel, Valkey};

use super::{
    Contents, Entry, Kind, Log, LogError, Page, Position, Purpose, Rejection, Request, Snapshot,
    Stamp,
};
use crate::StorageError;
pub(crate) use draft::Predecessor;
use draft::{Pace, ValkeyDraft};
use link::{Connection, Link};
use redis::{Cmd, FromRedisValue, RedisResult};
use replication::Replication;
use script::{Call, Caller, EXCHANGE, Reply};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

/// How long Valkey's replicas may take over a write, and over a probe while they are missing. Reads wait meanwhile.
const WAIT_MILLIS: u64 = 1_000;
const PROBE_WAIT_MILLIS: u64 = 200;

/// For the calls that requests wait behind, and for those that move a snapshot's chunks.
const BRIEF: Duration = Duration::from_millis(1_500);
const LENGTHY: Duration = Duration::from_secs(10);

pub(crate) struct ValkeyLog {
    caller: Arc<Caller>,
    link: Link,
    replication: Replication,
    /// The replicas that ran when this one last served, for a roll call to wait for.
    peers: String,
    /// What the first snapshot is to take the place of.
    pub predecessor: Option<Predecessor>,
}

impl ValkeyLog {
    pub fn new(valkey: &Valkey) -> Self {
        let caller = Arc::new(Caller::new(valkey));
        Self {
            caller,
            link: Link::new(valkey.clone()),
            replication: Replication::default(),
            peers: String::new(),
            predecessor: None,
        }
    }

    pub fn key(&self, name: &str) -> String {
        self.caller.valkey.key(name)
    }

    /// Sends one command that is no script.
    pub async fn ask<T: FromRedisValue>(&mut self, command: &Cmd) -> Result<T, LogError> {
        let mut pipeline = redis::pipe();
        pipeline.add_command(command.clone());
        let send = |mut connection: Connection| async move { connection.query(&pipeline).await };
        let reply: RedisResult<(T,)> = self.link.run(Instant::now() + LENGTHY, send).await;
        Ok(reply.map_err(|error| self.caller.classify(&error))?.0)
    }

    async fn call<T>(
        &mut self,
        call: Call,
        deadline: Instant,
        read: impl FnOnce(&mut Reply) -> RedisResult<T>,
    ) -> Result<T, LogError> {
        let caller = &self.caller;
        let send = |mut connection| async move { caller.send(&mut connection, &call).await };
        caller.interpret(self.link.run(deadline, send).await, read)
    }

    /// How many of Valkey's replicas a write must reach.
    fn wanted_replicas(&self) -> u32 {
        let all = if self.link.has_wait() { self.replication.counted } else { 0 };
        self.caller.valkey.wait_replicas.unwrap_or(all)
    }

    /// Gives the page, and how many of Valkey's replicas have confirmed it.
    async fn exchange_once(
        &mut self,
        request: &Request<'_>,
        wanted: u32,
    ) -> Result<(Page, u32), LogError> {
        let &Request { after, time, wall, append, deadline } = request;
        let mut call = EXCHANGE.call().after(after).with_any("time", time).with_any("wall", wall);
        call = call.with("peers", &self.peers);
        call = call.with_any("is_cut_off", self.link.may_be_cut_off().then_some(true));
        if let Some(append) = append {
            call = call.with("token", append.token).with("commands", append.commands);
            call = call.with_any("urgent", append.is_urgent.then_some(true));
            call = call.waiting_for(wanted, WAIT_MILLIS);
        } else if wanted > 0 && time.is_some() && self.replication.is_confirmation_due() {
            call = call.with("waits", true).waiting_for(wanted, PROBE_WAIT_MILLIS);
        }
        let read = |reply: &mut Reply| {
            let peers: Option<String> = reply.take("peers")?;
            Ok((page(reply)?, peers, reply.take("replicas")?, reply.reached))
        };
        let (page, peers, counted, reached) = self.call(call, deadline, read).await?;
        self.replication.counted = counted;
        peers.into_iter().for_each(|peers| self.peers = peers);
        Ok((page, reached))
    }
}

fn unreplicated(wanted: u32) -> String {
    format!("fewer than {wanted} of Valkey's replicas answer")
}

impl Log for ValkeyLog {
    type Draft = ValkeyDraft;

    fn kind(&self) -> Kind {
        Kind::Shared
    }

    async fn contents(&mut self) -> Result<Contents, LogError> {
        let read = |reply: &mut Reply| {
            Ok(match reply.status.as_str() {
                "nothing" => Contents::Nothing,
                "remnants" => Contents::Remnants,
                _ => Contents::Snapshots {
                    oldest: reply.take_snapshot("oldest")?,
                    newest: reply.take_snapshot("newest")?,
                },
            })
        };
        self.call(Call::step("contents"), Instant::now() + BRIEF, read).await
    }

    async fn read_snapshot(
        &mut self,
        snapshot: Snapshot,
        chunk: u64,
    ) -> Result<Option<Vec<u8>>, LogError> {
        let call = Call::step("read").with("id", snapshot.id).with("index", chunk);
        self.call(call, Instant::now() + LENGTHY, |reply| reply.take("chunk")).await
    }

    async fn exchange(&mut self, request: Request<'_>) -> Result<Page, LogError> {
        loop {
            let waited_for = self.wanted_replicas();
            let (mut page, reached) = self.exchange_once(&request, waited_for).await?;
            let wanted = self.wanted_replicas();
            page.is_confirmed = page.is_last && reached >= wanted;
            self.replication.note_page(!page.entries.is_empty(), page.is_confirmed);
            if request.append.is_none() || reached >= wanted {
                return Ok(page);
            }
            // Otherwise a replica has only just been counted. Trying again appends nothing more, and waits for it.
            if wanted <= waited_for {
                page.rejection.get_or_insert_with(|| Rejection::Failing(unreplicated(wanted)));
                return Ok(page);
            }
        }
    }

    async fn probe(&mut self, _: usize) -> Result<Option<Rejection>, LogError> {
        let wanted = self.wanted_replicas();
        let call = Call::step("probe").waiting_for(wanted, PROBE_WAIT_MILLIS);
        match self.call(call, Instant::now() + BRIEF, |reply| Ok(reply.reached)).await {
            Ok(reached) => Ok((reached < wanted).then(|| Rejection::Failing(unreplicated(wanted)))),
            Err(LogError::Rejected(cause)) => Ok(Some(rejection(cause))),
            Err(error) => Err(error),
        }
    }

    async fn draft(&mut self, purpose: Purpose) -> Result<Option<ValkeyDraft>, LogError> {
        let id = fastrand::u64(..);
        let call = Call::step("begin").with("id", id).with("purpose", purpose.name());
        let is_free =
            self.call(call, Instant::now() + BRIEF, |reply| Ok(reply.status != "busy")).await?;
        let connection = self.link.connection().filter(|_| is_free);
        // No write is answered during a replacement, so none can be held up by it.
        let paced_by = if purpose == Purpose::Checkpoint { self.wanted_replicas() } else { 0 };
        Ok(connection.map(|connection| ValkeyDraft {
            caller: self.caller.clone(),
            connection,
            purpose,
            id,
            peers: self.peers.clone(),
            predecessor: self.predecessor.clone(),
            pace: Pace::new(paced_by),
            chunks: 0,
            bytes: 0,
        }))
    }

    async fn trim(&mut self, through: u64) -> Result<(), LogError> {
        self.call(Call::step("trim").with("through", through), Instant::now() + BRIEF, |_| Ok(()))
            .await
    }

    async fn close(&mut self) -> Result<(), LogError> {
        if self.link.is_sound() {
            self.call(Call::step("leave"), Instant::now() + BRIEF, |_| Ok(())).await?;
        }
        Ok(())
    }

    fn error(&self, cause: String) -> StorageError {
        self.caller.error(cause)
    }

    fn damaged(&self, _: Snapshot, how: String) -> StorageError {
        self.error(format!(
            "its snapshot is damaged: {how}. Delete this prefix's keys. A running replica then writes back what it \
             holds; without one, restore a backup or start empty"
        ))
    }
}

fn page(reply: &mut Reply) -> RedisResult<Page> {
    let entry = |entry| {
        let (number, token, time, wall, commands) = redis::from_redis_value(entry)?;
        Ok(Entry { position: Position { number, token }, stamp: Stamp { time, wall }, commands })
    };
    let entries: Vec<redis::Value> = reply.take("entries")?;
    let refused = |error: String| rejection(script::refusal(&error).map_or(error, str::to_owned));
    Ok(Page {
        entries: entries.into_iter().map(entry).collect::<RedisResult<_>>()?,
        is_last: reply.status == "end",
        rejection: reply.take::<Option<String>>("rejection")?.map(refused),
        stamp: Stamp { time: reply.take("time")?, wall: reply.take("wall")? },
        newest: reply.take_snapshot("newest")?,
        needs_snapshot: !reply.take::<bool>("is_whole")?,
        is_confirmed: false,
        is_in_roll_call: reply.take("is_in_roll_call")?,
    })
}

/// A full server still takes the writes that free it, and its replicas stay ready so that reads reach them.
fn rejection(cause: String) -> Rejection {
    match cause.strip_prefix("BUSY ") {
        Some(cause) => Rejection::Full(cause.to_owned()),
        None if cause == script::FULL => Rejection::Full(cause),
        None => Rejection::Failing(cause),
    }
}
