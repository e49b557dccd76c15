//! What users would otherwise build: a sorted set and Lua, under load from redis-benchmark.

use super::load::{CONNECTIONS, Run};
use super::rig::{AMOUNT, Rig, SERVER_CORE, pinned};
use crate::server::{Server, free_port};
use crate::tools;
use anyhow::{Context, Result, ensure};
use std::process::Command;
use xshell::cmd;

const CLOCK: &str =
    "local time = redis.call('TIME') local now = time[1] * 1000 + math.floor(time[2] / 1000)";

const WRITE: &str = "redis.call('ZREMRANGEBYSCORE', 'events', '-inf', now - 60000)
    return redis.call('ZADD', 'events', now, redis.call('INCR', 'serial') .. ':' .. ARGV[1])";

const READ: &str = "local sum, max, min = 0, -math.huge, math.huge
    local events = redis.call('ZRANGEBYSCORE', 'events', now - 60000, now)
    for _, event in ipairs(events) do
      local amount = tonumber(string.match(event, ':(.*)'))
      sum, max, min = sum + amount, math.max(max, amount), math.min(min, amount)
    end
    return {tostring(sum), #events, tostring(max), tostring(min)}";

pub struct Redis<'a> {
    rig: &'a Rig<'a>,
    pub server: Server,
    port: String,
}

impl<'a> Redis<'a> {
    /// Without persistence, which is Redis at its fastest.
    pub fn start(rig: &'a Rig<'a>, core: &str) -> Result<Self> {
        Self::run(rig, pinned(core, "redis-server"))
    }

    /// Valkey 9, also without persistence.
    pub fn start_valkey(rig: &'a Rig<'a>) -> Result<Self> {
        Self::run(rig, pinned(SERVER_CORE, tools::valkey(rig.sh)?))
    }

    /// Valkey, with an append-only file that is as durable as the service is by default.
    pub fn start_durable(rig: &'a Rig<'a>) -> Result<Self> {
        let mut command = pinned(SERVER_CORE, tools::valkey(rig.sh)?);
        command.args(["--appendonly", "yes", "--appendfsync", "always", "--dir"]);
        command.arg(tools::scratch_dir(rig.sh, "bench/valkey")?);
        Self::run(rig, command)
    }

    fn run(rig: &'a Rig<'a>, mut command: Command) -> Result<Self> {
        let port = free_port()?.to_string();
        command.args(["--bind", "127.0.0.1", "--port", &port, "--save", ""]);
        let url_in = |line: &str| {
            line.contains("Ready to accept").then(|| format!("redis://127.0.0.1:{port}"))
        };
        Ok(Self { rig, server: Server::start_until(command, url_in)?, port })
    }

    pub fn scripted_writes(&self, count: u64) -> Result<Run> {
        self.call(&["FLUSHALL"])?;
        let run = self.load(count, &["EVALSHA", &self.script(WRITE)?, "0", &AMOUNT.to_string()])?;
        let figures = self.call(&["EVALSHA", &self.script(READ)?, "0"])?;
        ensure!(
            figures.starts_with(&format!("{}\n{count}\n", count as f64 * AMOUNT)),
            "Redis holds {figures}"
        );
        Ok(run)
    }

    /// Scores are random, as the timestamps of the service's batches are.
    pub fn pipelined_adds(&self, count: u64) -> Result<Run> {
        let member = format!("__rand_int__:{AMOUNT}");
        let run = self.load(
            count,
            &["-P", "100", "-r", "2000000000", "ZADD", "events", "__rand_int__", &member],
        )?;
        let held: u64 = self.call(&["ZCARD", "events"])?.parse()?;
        // A few random members are equal.
        ensure!(held > count - count / 100, "Redis holds {held} of {count}");
        self.call(&["FLUSHALL"])?;
        Ok(run)
    }

    fn script(&self, body: &str) -> Result<String> {
        self.call(&["SCRIPT", "LOAD", &format!("{CLOCK} {body}")])
    }

    pub fn call(&self, words: &[&str]) -> Result<String> {
        Ok(cmd!(self.rig.sh, "redis-cli -h 127.0.0.1 -p").arg(&self.port).args(words).read()?)
    }

    pub fn load(&self, count: u64, words: &[&str]) -> Result<Run> {
        let (port, cpu_before) = (&self.port, self.server.cpu_seconds()?);
        let [clients, requests] = [CONNECTIONS, count].map(|number| number.to_string());
        let table = cmd!(
            self.rig.sh,
            "redis-benchmark -h 127.0.0.1 -p {port} -c {clients} -n {requests} --csv {words...}"
        )
        .read()?;
        let column = |from_last: usize| {
            let text = table.lines().last().and_then(|row| row.rsplit(',').nth(from_last));
            text.and_then(|text| text.trim_matches('"').parse::<f64>().ok())
                .with_context(|| format!("redis-benchmark printed {table}"))
        };
        Ok(Run {
            count,
            seconds: count as f64 / column(6)?,
            cpu_seconds: self.server.cpu_seconds()? - cpu_before,
            p99_micros: column(1)? * 1e3,
        })
    }
}
