//! What a process takes. It is named by its id, or as `self`.

use anyhow::{Context, Result};
use std::fmt::Display;

/// A figure of its status, such as `VmHWM`, in bytes.
pub fn memory_of(process: impl Display, name: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let kib = status
        .lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(':')?.strip_suffix("kB"));
    Ok(kib.with_context(|| format!("no {name}"))?.trim().parse::<f64>()? * 1_024.0)
}

/// The CPU time of all its threads, with that of its children that have ended.
pub fn cpu_seconds_of(process: impl Display) -> Result<f64> {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat"))?;
    let times = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(4);
    Ok(times.map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
}
