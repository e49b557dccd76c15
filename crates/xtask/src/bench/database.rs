//! PostgreSQL on the servers' core, and what an issuer would run on it without the service.

use super::issuer::{CARDS, DAILY_LIMIT, MOSTLY, PROBES, SPENT_EVERY};
use super::load::{CONNECTIONS, Run, total};
use super::rig::{AMOUNT, Rig, SERVER_CORE};
use crate::postgres::{PostgresServer, system_programs};
use crate::process::cpu_seconds_of;
use crate::server::free_port;
use anyhow::{Context, Result, ensure};
use xshell::cmd;

/// Commits are synced, as by default.
const CONFIG: &str = "shared_buffers = 2GB\nmax_wal_size = 8GB";

pub struct Database<'a> {
    rig: &'a Rig<'a>,
    pub server: PostgresServer,
}

impl<'a> Database<'a> {
    pub fn start(rig: &'a Rig<'a>) -> Result<Self> {
        let server = PostgresServer::start(&system_programs(rig.sh)?, free_port()?, CONFIG)?;
        let own = Self { rig, server };
        for process in own.processes()? {
            // One that has just ended needs no core.
            let pin =
                cmd!(rig.sh, "taskset --pid --cpu-list {SERVER_CORE}").arg(process.to_string());
            pin.ignore_status().output()?;
        }
        Ok(own)
    }

    fn processes(&self) -> Result<Vec<u32>> {
        let first = self.server.process_id().context("it has ended")?;
        let others = cmd!(self.rig.sh, "pgrep --parent").arg(first.to_string()).read()?;
        Ok(others.lines().flat_map(str::parse).chain([first]).collect())
    }

    pub fn cpu_seconds(&self) -> Result<f64> {
        Ok(self.processes()?.into_iter().flat_map(cpu_seconds_of).sum())
    }

    pub fn figure(&self, expression: &str) -> Result<f64> {
        Ok(self.server.sql(&format!("SELECT {expression}"))?.parse()?)
    }

    /// With the same cards as the service has after [`super::issuer::fill`].
    pub fn add_function(&self) -> Result<()> {
        self.server.sql(include_str!("issuer.sql"))?;
        for (id, amount, [card, ip, device], denied_by) in PROBES {
            let call = format!(
                "SELECT decide('{id}', {amount}, 'USD', 'card:p{card}', 'ip:p{ip}', 'device:p{device}', '')"
            );
            let answer = self.server.sql(&call)?;
            ensure!(answer == denied_by, "{call} got {answer}");
        }
        self.server.sql(&format!(
            "INSERT INTO cards SELECT 'card:' || card, now() AT TIME ZONE 'America/New_York', spent, spent
             FROM generate_series(0, {CARDS} - 1) AS card,
               LATERAL (SELECT CASE WHEN card % {SPENT_EVERY} = 0 THEN {DAILY_LIMIT} ELSE {AMOUNT} END) AS own (spent)"
        ))?;
        self.server.sql("VACUUM ANALYZE cards").map(drop)
    }

    /// The function's turns with 64 connections or with 8, whichever suit it better. Each round starts with `first`.
    pub fn best_turns(
        &self,
        seconds: u64,
        mut first: impl FnMut() -> Result<()>,
    ) -> Result<Vec<Run>> {
        let [many, few] = self.rig.alternate([
            &mut || first().and_then(|()| self.decide(CONNECTIONS, seconds)),
            &mut || self.decide(CONNECTIONS / 8, seconds),
        ])?;
        Ok(if total(&few) > total(&many) { few } else { many })
    }

    /// Random payments of the service's cards, from this many connections.
    fn decide(&self, connections: u64, seconds: u64) -> Result<Run> {
        let kinds = ["card", "ip", "device", "merchant"];
        let draws = kinds.map(|kind| format!("\\set {kind} random(0, {CARDS} - 1)\n")).concat();
        let keys =
            kinds.map(|kind| format!("concat('{kind}', chr(58), :{kind}::bigint)")).join(", ");
        let allowed = || self.figure("count(*) FROM payments WHERE denied_by = ''");
        let (call, before) =
            (format!("SELECT decide(nextval('ids')::text, {AMOUNT}, 'USD', {keys})"), allowed()?);
        let run = self.load(&format!("{draws}{call}"), connections, seconds)?;
        let share = (allowed()? - before) / run.count as f64;
        ensure!(MOSTLY.contains(&share), "the function allowed a share of {share}");
        Ok(run)
    }

    pub fn insert_one_by_one(&self, seconds: u64) -> Result<Run> {
        self.load(&format!("INSERT INTO bare VALUES (nextval('ids'), {AMOUNT})"), 1, seconds)
    }

    fn load(&self, script: &str, connections: u64, seconds: u64) -> Result<Run> {
        let (sh, directory) = (self.rig.sh, self.server.directory.path());
        sh.write_file(directory.join("script"), script)?;
        let (flags, cpu_before) =
            ([format!("-c{connections}"), format!("-T{seconds}")], self.cpu_seconds()?);
        self.server
            .run("pgbench", &["-n", "-Mprepared", "-fscript", "--log", &flags[0], &flags[1]])?;
        let is_log =
            |path: &std::path::PathBuf| path.file_stem().is_some_and(|own| own == "pgbench_log");
        let log =
            sh.read_dir(directory)?.into_iter().find(is_log).context("pgbench left no log")?;
        let micros = |line: &str| line.split(' ').nth(2)?.parse().ok();
        let mut all: Vec<u64> = sh.read_file(&log)?.lines().filter_map(micros).collect();
        sh.remove_path(log)?;
        all.sort_unstable();
        Ok(Run {
            count: all.len() as u64,
            seconds: seconds as f64,
            cpu_seconds: self.cpu_seconds()? - cpu_before,
            p99_micros: *all.get(all.len() * 99 / 100).context("nothing was committed")? as f64,
        })
    }
}
