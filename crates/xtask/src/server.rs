//! A server process on loopback that ends when dropped.

use anyhow::{Context, Result};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

pub struct Server {
    child: Child,
    pub url: String,
}

impl Server {
    /// Runs `command` and waits for the start-up line that names its URL.
    pub fn start(mut command: Command) -> Result<Self> {
        let child = command
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("could not run {command:?}"))?;
        let mut server = Self { child, url: String::new() };
        let mut lines = BufReader::new(server.child.stdout.take().context("no output")?)
            .lines()
            .map_while(Result::ok);
        server.url = lines
            .find_map(|line| {
                line.split([' ', ',']).find(|word| word.starts_with("http://")).map(str::to_owned)
            })
            .with_context(|| format!("{command:?} ended before it served"))?;
        std::thread::spawn(move || lines.for_each(|line| eprintln!("{line}")));
        Ok(server)
    }

    /// A figure of `/proc/PID/status`, in bytes.
    pub fn memory(&self, name: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let kib = status
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(':')?.strip_suffix("kB"));
        Ok(kib.with_context(|| format!("no {name}"))?.trim().parse::<f64>()? * 1_024.0)
    }

    /// User and system time so far, which Linux reports in hundredths of a second.
    pub fn cpu_seconds(&self) -> Result<f64> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id()))?;
        let times = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(2);
        Ok(times.map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
