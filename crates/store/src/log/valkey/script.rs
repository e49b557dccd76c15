//! Calls the Lua scripts. Both their arguments and their replies are named fields.

use super::Valkey;
use super::link::{Connection, is_misconfiguration};
use crate::StorageError;
use crate::format::VERSION;
use crate::log::{LogError, Position, Snapshot};
use redis::{Cmd, FromRedisValue, RedisError, RedisResult, ToRedisArgs, Value, from_redis_value};
use std::collections::HashMap;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub(super) static EXCHANGE: LazyLock<Script> =
    LazyLock::new(|| Script::new(&[include_str!("replication.lua"), include_str!("exchange.lua")]));

pub(super) static SNAPSHOTS: LazyLock<Script> =
    LazyLock::new(|| Script::new(&[include_str!("snapshots.lua")]));

const KEYS: [&str; 4] = ["meta", "state", "entries", "snapshots"];

pub(super) struct Script {
    text: String,
    hash: String,
}

/// What is the same in every call of one replica.
pub(super) struct Caller {
    pub valkey: Valkey,
    keys: [String; 4],
    replica: u64,
    /// A user may have the right to `EVAL` alone.
    may_call_by_hash: AtomicBool,
}

pub(super) struct Call {
    script: &'static Script,
    /// Those beyond [`KEYS`].
    keys: Vec<String>,
    fields: Vec<Vec<u8>>,
    /// How many of Valkey's replicas to wait for afterwards, and for how many milliseconds.
    wait: Option<(u32, u64)>,
}

pub(super) struct Reply {
    pub status: String,
    fields: HashMap<String, Value>,
    /// How many of Valkey's replicas have confirmed the call, if it waited for any.
    pub reached: u32,
}

impl Script {
    fn new(own_parts: &[&str]) -> Self {
        let common = [include_str!("prelude.lua"), include_str!("roll_call.lua")];
        let text = [&common, own_parts].concat().concat();
        Self { hash: redis::Script::new(&text).get_hash().to_owned(), text }
    }

    pub fn call(&'static self) -> Call {
        Call { script: self, keys: Vec::new(), fields: Vec::with_capacity(16), wait: None }
    }
}

impl Call {
    pub fn step(name: &str) -> Self {
        SNAPSHOTS.call().with("step", name)
    }

    pub fn with(mut self, name: &str, value: impl ToRedisArgs) -> Self {
        (name, value).write_redis_args(&mut self.fields);
        self
    }

    pub fn with_any(self, name: &str, value: Option<impl ToRedisArgs>) -> Self {
        value.into_iter().fold(self, |call, value| call.with(name, value))
    }

    /// While a cluster moves our slot, it runs no script that names a missing key. So name only those that are needed.
    pub fn with_keys(self, keys: Vec<String>) -> Self {
        Self { keys, ..self }
    }

    pub fn after(self, position: Position) -> Self {
        self.with("after_number", position.number).with("after_token", position.token)
    }

    pub fn waiting_for(self, replicas: u32, millis: u64) -> Self {
        Self { wait: (replicas > 0).then_some((replicas, millis)), ..self }
    }
}

impl Caller {
    pub fn new(valkey: &Valkey) -> Self {
        Self {
            valkey: valkey.clone(),
            keys: KEYS.map(|name| valkey.key(name)),
            replica: fastrand::u64(..),
            may_call_by_hash: true.into(),
        }
    }

    /// The script's text is sent only to a server that does not have it yet.
    pub async fn send(&self, connection: &mut Connection, call: &Call) -> RedisResult<Reply> {
        if self.may_call_by_hash.load(Relaxed) {
            match self.send_as("EVALSHA", &call.script.hash, connection, call).await {
                Err(error) if error.to_string().to_uppercase().contains("NOSCRIPT") => {}
                Err(error) if error.to_string().contains("'evalsha'") => {
                    self.may_call_by_hash.store(false, Relaxed)
                }
                reply => return reply,
            }
        }
        self.send_as("EVAL", &call.script.text, connection, call).await
    }

    async fn send_as(
        &self,
        verb: &str,
        script: &str,
        connection: &mut Connection,
        call: &Call,
    ) -> RedisResult<Reply> {
        let (mut command, mut pipeline) = (Cmd::new(), redis::pipe());
        command.arg((verb, script, KEYS.len() + call.keys.len())).arg(&self.keys).arg(&call.keys);
        command.arg(("format", VERSION, "replica", self.replica)).arg(&call.fields);
        pipeline.add_command(command);
        let (fields, reached): (Vec<Value>, u32) = match call.wait {
            None => (connection.query::<(Vec<Value>,)>(&pipeline).await?.0, 0),
            Some((wanted, millis)) => {
                pipeline.cmd("WAIT").arg(wanted).arg(millis);
                connection.query(&pipeline).await?
            }
        };
        let fields = from_redis_value(Value::Array(fields))?;
        let mut reply = Reply { status: String::new(), fields, reached };
        reply.status = reply.take("status")?;
        Ok(reply)
    }

    /// Turns what every call can end in into errors, and has `read` make sense of the rest.
    pub fn interpret<T>(
        &self,
        reply: RedisResult<Reply>,
        read: impl FnOnce(&mut Reply) -> RedisResult<T>,
    ) -> Result<T, LogError> {
        let mut reply = reply.map_err(|error| self.classify(&error))?;
        match reply.status.as_str() {
            "diverged" => Err(LogError::Diverged),
            "newer" => {
                let found: String = reply.take("format").unwrap_or_default();
                let cause = format!(
                    "it has storage format {found}, and this release reads {VERSION}: run a newer release"
                );
                Err(self.error(cause).into())
            }
            _ => read(&mut reply).map_err(|error| self.classify(&error)),
        }
    }

    pub fn classify(&self, error: &RedisError) -> LogError {
        if is_misconfiguration(error) {
            let own_words = error.detail().filter(|_| error.to_string().starts_with("unusable"));
            return LogError::Misconfigured(
                self.error(own_words.map_or(error.to_string(), str::to_owned)),
            );
        }
        match refusal(&error.to_string()) {
            Some(cause) => LogError::Rejected(cause.into()),
            None => LogError::Unreachable(format!("cannot reach {}: {error}", self.valkey)),
        }
    }

    pub fn error(&self, cause: String) -> StorageError {
        StorageError::Server { storage: self.valkey.to_string(), cause }
    }
}

pub(super) const FULL: &str = "Valkey is at its maxmemory";

/// Why a server that can be read takes no writes, if its error says that.
pub(super) fn refusal(error: &str) -> Option<&'static str> {
    let causes = [
        ("OOM", FULL),
        ("NOREPLICAS", "Valkey has fewer good replicas than its min-replicas-to-write"),
        ("MISCONF", "Valkey cannot write to its own disk"),
    ];
    causes.into_iter().find(|(code, _)| error.contains(code)).map(|(_, cause)| cause)
}

impl Reply {
    pub fn take<T: FromRedisValue>(&mut self, name: &str) -> RedisResult<T> {
        Ok(from_redis_value(self.fields.remove(name).unwrap_or(Value::Nil))?)
    }

    pub fn take_snapshot(&mut self, name: &str) -> RedisResult<Snapshot> {
        let text: String = self.take(name)?;
        match text.split(' ').flat_map(str::parse).collect::<Vec<u64>>()[..] {
            [id, number, token, bytes] => {
                Ok(Snapshot { id, position: Position { number, token }, bytes })
            }
            _ => Err(redis::ParsingError::from(format!("{text:?} describes no snapshot")).into()),
        }
    }
}

pub(super) fn describe(
    Snapshot { id, position: Position { number, token }, bytes }: Snapshot,
) -> String {
    format!("{id} {number} {token} {bytes}")
}
