//! Starts the servers under test, on one core.

use super::load::Run;
use crate::server::Server;
use crate::tools;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
use xshell::{Shell, cmd};

pub const SERVER_CORE: &str = "0";
pub const LOAD_CORE: &str = "1";

/// Every benchmark sends this amount, so that a sum can be verified from a count.
pub const AMOUNT: f64 = 1.25;

/// Keeps what a benchmark fills in until it has been verified.
pub const LONG_RETENTION: [&str; 2] = ["--retention", "10m"];

/// Bare hyper and the peers wait for no disk, so the targets are for a service that does not either.
pub const UNSYNCED: &str = "--fsync=false";

pub const MIB: f64 = (1 << 20) as f64;

const DATA: &str = "bench/data";

pub struct Rig<'a> {
    pub sh: &'a Shell,
    pub rounds: usize,
}

/// One turn of one contender.
pub type Contender<'a, T> = &'a mut dyn FnMut() -> Result<T>;

impl Rig<'_> {
    pub fn in_memory(&self, flags: &[&str]) -> Result<Server> {
        self.service("memory", flags)
    }

    /// In a new directory, and [`UNSYNCED`].
    pub fn on_disk(&self, flags: &[&str]) -> Result<Server> {
        tools::scratch_dir(self.sh, DATA)?;
        self.on_same_disk(flags)
    }

    /// On what the last [`Self::on_disk`] left.
    pub fn on_same_disk(&self, flags: &[&str]) -> Result<Server> {
        self.service(&self.data().to_string_lossy(), &[&[UNSYNCED], flags].concat())
    }

    /// The directory of [`Self::on_disk`].
    pub fn data(&self) -> PathBuf {
        tools::target_dir(self.sh).join(DATA)
    }

    pub fn service(&self, storage: &str, flags: &[&str]) -> Result<Server> {
        let mut command = pinned(SERVER_CORE, self.built("realtime-statistic"));
        command.args(["--port", "0", "--storage", storage]).args(flags);
        Server::start(command)
    }

    /// Like [`Self::service`], once it is ready.
    pub fn ready_service(&self, storage: &str, flags: &[&str]) -> Result<Server> {
        let server = self.service(storage, flags)?;
        wait_until(|| server.get("/ready").is_ok()).map(|()| server)
    }

    pub fn bare_hyper(&self) -> Result<Server> {
        Server::start(pinned(SERVER_CORE, self.built("bare-hyper")))
    }

    pub fn built(&self, binary: &str) -> PathBuf {
        tools::target_dir(self.sh).join("production").join(binary)
    }

    /// Runs a program of the `bench` crate with these arguments, and returns the numbers that it prints.
    pub fn figures(&self, cores: &str, program: &str, words: &str) -> Result<Vec<f64>> {
        let (program, words) = (self.built(program), words.split(' '));
        let output = cmd!(self.sh, "taskset --cpu-list {cores} {program} {words...}").read()?;
        Ok(output.split(' ').map(str::parse).collect::<Result<_, _>>()?)
    }

    /// Gives each contender a turn in every round, and returns the results of each.
    pub fn alternate<T, const N: usize>(
        &self,
        mut contenders: [Contender<'_, T>; N],
    ) -> Result<[Vec<T>; N]> {
        let mut results = std::array::from_fn(|_| Vec::new());
        for _ in 0..self.rounds {
            for (contender, results) in contenders.iter_mut().zip(&mut results) {
                results.push(contender()?);
            }
        }
        Ok(results)
    }
}

pub fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as u64)
}

/// How long the host of a virtual machine has kept the servers' core from it so far.
pub fn stolen_seconds() -> Result<f64> {
    let (all, name) = (std::fs::read_to_string("/proc/stat")?, format!("cpu{SERVER_CORE} "));
    let ticks = all.lines().find_map(|line| line.strip_prefix(&name)?.split(' ').nth(7));
    Ok(ticks.context("there is no such core")?.parse::<f64>()? / 100.0)
}

pub fn pinned(cores: &str, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("taskset");
    command.args(["--cpu-list", cores]).arg(program);
    command
}

/// How many transactions the server holds, once their sum is found to fit.
pub fn held(server: &Server) -> Result<u64> {
    let retention = &server.get_json("/statistics/currencies")?["retentionMillis"];
    let text = server.get(&format!("/statistics?window={retention}ms"))?;
    let figures: Value = serde_json::from_str(&text)?;
    let count = figures["count"].as_u64().unwrap_or(0);
    ensure!(
        figures["sum"].as_f64() == Some(count as f64 * AMOUNT),
        "{text} is no multiple of {AMOUNT}"
    );
    Ok(count)
}

/// Fast and wrong must not pass. `unanswered` is how many requests a load generator may have left in flight.
pub fn verify(server: &Server, answered: u64, unanswered: u64) -> Result<()> {
    let count = held(server)?;
    ensure!(
        (answered..=answered + unanswered).contains(&count),
        "{answered} were answered, and {count} counted"
    );
    Ok(())
}

/// Runs `load` on an empty server, verifies it, and empties the server again.
pub fn verified(
    server: &Server,
    unanswered: u64,
    load: impl FnOnce() -> Result<Run>,
) -> Result<Run> {
    let run = load()?;
    verify(server, run.count, unanswered)?;
    ureq::delete(format!("{}/transactions", server.url)).call()?;
    Ok(run)
}

/// Counts also those that have expired since.
pub fn accepted(server: &Server) -> Result<u64> {
    metric(server, r#"rts_transactions_total{outcome="accepted"}"#)
}

pub fn metric(server: &Server, name: &str) -> Result<u64> {
    let metrics = server.get("/metrics")?;
    let value = metrics.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    Ok(value.with_context(|| format!("the metrics lack {name}"))?.parse()?)
}

pub fn wait_until(mut holds: impl FnMut() -> bool) -> Result<()> {
    let start = Instant::now();
    while !holds() {
        ensure!(start.elapsed().as_secs() < 60, "gave up waiting for the server");
        std::thread::sleep(Duration::from_millis(2));
    }
    Ok(())
}

/// A pause of a second in the writes can have a snapshot stored, which must not run into another contender's turn.
pub fn settle(server: &Server) -> Result<()> {
    std::thread::sleep(Duration::from_millis(1_300));
    wait_until(|| {
        let before = server.cpu_seconds().unwrap_or_default();
        std::thread::sleep(Duration::from_millis(200));
        server.cpu_seconds().unwrap_or_default() - before < 0.015
    })
}
