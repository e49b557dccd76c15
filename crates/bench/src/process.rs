//! What this process takes.

use anyhow::{Context, Result};

/// A figure of `/proc/self/status`, in bytes.
pub fn memory(name: &str) -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let kib = status
        .lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(':')?.strip_suffix("kB"));
    Ok(kib.with_context(|| format!("no {name}"))?.trim().parse::<f64>()? * 1_024.0)
}

/// The CPU time of all its threads.
pub fn cpu_seconds() -> Result<f64> {
    let stat = std::fs::read_to_string("/proc/self/stat")?;
    let ticks = stat.rsplit(") ").next().unwrap_or_default().split(' ').skip(11).take(2);
    Ok(ticks.map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
}
