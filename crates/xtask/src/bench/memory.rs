//! Resident memory.

use super::batches::out_of_order;
use super::load::{self, post_batches};
use super::report::{MEBIBYTES, Report, Target};
use super::rig::{self, AMOUNT, LONG_RETENTION, MIB, Rig, verify};
use anyhow::{Result, ensure};

/// The same million is sent a hundred times, into a full minute. Peaks are compared, as buffers come and go.
pub fn flat(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let server = rig.in_memory(&LONG_RETENTION)?;
    let million: Vec<String> = out_of_order(1_000_000, 60_000).collect();
    post_batches(&server, &million)?;
    let first = server.memory("VmHWM")? / MIB;
    post_batches(&server, million.iter().cycle().take(99 * million.len()))?;
    verify(&server, 100_000_000, 0)?;
    let last = server.memory("VmHWM")? / MIB;
    let what = "Peak resident at 100 million transactions ÷ at 1 million";
    report.compare_in(MEBIBYTES, what, [&[last], &[first]], Target::AtMost(1.1));
    Ok(())
}

pub fn quiet_keys(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    const KEYS: u64 = 1_000_000;
    let server = rig.in_memory(&[])?;
    let before = server.memory("VmRSS")?;
    post_batches(&server, load::keyed(0..3 * KEYS, KEYS))?;
    verify(&server, 3 * KEYS, 0)?;
    let per_key = (server.memory("VmRSS")? - before) / KEYS as f64;
    report.row(
        "Resident bytes a key",
        per_key,
        Target::AtMost(100.0),
        "a million 17-byte keys of three transactions",
    );
    Ok(())
}

/// Unique keys and ids, far more than fit, for long enough that they expire and are replaced.
pub fn flood(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    const LIMIT_MIB: f64 = 256.0;
    const SENT: u64 = 6_000_000;
    let limit = format!("{LIMIT_MIB}MiB");
    let server =
        rig.on_disk(&["--memory-limit", &limit, "--window", "8s", "--id-retention", "8s"])?;
    let item = |n| {
        format!(r#"{{"amount":{AMOUNT},"keys":["card:{n:012}","device:{n:036}"],"id":"{n:036}"}}"#)
    };
    let accepted = post_batches(&server, load::batches(0..SENT, item))?.count;
    ensure!(accepted < SENT, "the flood never reached the limit");
    ensure!(
        accepted == rig::accepted(&server)? && (1..=accepted).contains(&rig::held(&server)?),
        "it lost count"
    );
    let detail = format!("limit {limit}, default storage, {accepted} of {SENT} accepted");
    report.row(
        "Peak resident ÷ memory limit, in a flood",
        server.memory("VmHWM")? / MIB / LIMIT_MIB,
        Target::AtMost(1.5),
        detail,
    );
    Ok(())
}
