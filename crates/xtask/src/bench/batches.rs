//! Batches of 10,000.

use super::load::{self, Run, describe, post_batches};
use super::report::{Report, Target, median};
use super::rig::{self, AMOUNT, Rig, verify};
use anyhow::Result;

/// Batches whose timestamps lie at random in the last `spread` milliseconds.
pub fn out_of_order(count: u64, spread: u64) -> impl Iterator<Item = String> {
    let now = rig::now();
    load::batches(0..count, move |_| {
        format!(r#"{{"amount":{AMOUNT},"timestamp":{}}}"#, now - fastrand::u64(..spread))
    })
}

pub fn unkeyed(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let disk = rig.on_disk(&[])?;
    let batches: Vec<String> = out_of_order(1_000_000, 60_000).collect();
    let [runs] = rig.alternate([&mut || post_batches(&disk, &batches)])?;
    verify(&disk, 1_000_000 * runs.len() as u64, 0)?;
    let millions = median(runs.iter().map(Run::rate)) / 1e6;
    report.row(
        "Batches, default storage, million a second",
        millions,
        Target::AtLeast(1.0),
        describe(&runs),
    );
    Ok(())
}
