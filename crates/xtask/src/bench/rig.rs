//! Starts the servers under test, on one core.

use crate::server::Server;
use crate::tools;
use anyhow::{Result, ensure};
use serde_json::Value;
use std::process::Command;
use std::time::{SystemTime, UNIX_EPOCH};
use xshell::Shell;

pub const SERVER_CORE: &str = "0";
pub const LOAD_CORE: &str = "1";

/// Every benchmark sends this amount, so that a sum can be verified from a count.
pub const AMOUNT: f64 = 1.25;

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

    /// With the default storage, in a new directory.
    pub fn on_disk(&self, flags: &[&str]) -> Result<Server> {
        self.service(&tools::scratch_dir(self.sh, "bench/data")?.to_string_lossy(), flags)
    }

    /// The retention keeps everything until it has been verified.
    fn service(&self, storage: &str, flags: &[&str]) -> Result<Server> {
        let mut command = self.pinned("realtime-statistic");
        command.args(["--port", "0", "--storage", storage]).args(flags).env("RTS_RETENTION", "10m");
        Server::start(command)
    }

    pub fn bare_hyper(&self) -> Result<Server> {
        Server::start(self.pinned("bare-hyper"))
    }

    fn pinned(&self, binary: &str) -> Command {
        let mut command = Command::new("taskset");
        command
            .args(["--cpu-list", SERVER_CORE])
            .arg(tools::target_dir(self.sh).join("release").join(binary));
        command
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

/// Fast and wrong must not pass. `unanswered` is how many requests a load generator may have left in flight.
pub fn verify(server: &Server, answered: u64, unanswered: u64) -> Result<()> {
    let text = ureq::get(format!("{}/statistics?window=10m", server.url))
        .call()?
        .body_mut()
        .read_to_string()?;
    let figures: Value = serde_json::from_str(&text)?;
    let count = figures["count"].as_u64().unwrap_or(0);
    let is_right = (answered..=answered + unanswered).contains(&count)
        && figures["sum"].as_f64() == Some(count as f64 * AMOUNT);
    ensure!(is_right, "expected {answered} × {AMOUNT}, got {text}");
    Ok(())
}
