//! Times redirect-rules' jobs in process, on hosts that are full of the costliest patterns.

use super::report::{Report, Target, median};
use super::rig::{Rig, SERVER_CORE};
use anyhow::Result;

const SHAPES: &str = "nested-plus empty-rounds backreferences groups deep-repeats deep-looks dots \
    unreached sets alternatives accents lower-casing line-break stars pieces literals overlaps";

/// As much of a host as the service reads.
const MEGABYTES: &str = "32";

/// A job may start after 20 seconds of reading, and the gateway waits for 29.
const WITHIN_THE_GATEWAY: Target = Target::AtMost(9.0);

/// In the order in which the program prints them.
const FIGURES: [(&str, Target); 5] = [
    ("Seconds to load 32 MB of the costliest rules", Target::AtMost(2.0)),
    ("… seconds to trace through them", Target::AtMost(1.0)),
    ("… megabytes for both", Target::AtMost(500.0)),
    ("… seconds to export them", WITHIN_THE_GATEWAY),
    ("… seconds to plan an import beside them", WITHIN_THE_GATEWAY),
];

pub fn slowest_jobs(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let mut worst = [(0.0, ""); FIGURES.len()];
    for shape in SHAPES.split(' ') {
        let words = format!("{shape} {MEGABYTES}");
        let [rounds] = rig.alternate([&mut || rig.figures(SERVER_CORE, "costly-host", &words)])?;
        for (column, worst) in worst.iter_mut().enumerate() {
            let figure = median(rounds.iter().map(|figures| figures[column]));
            if figure > worst.0 {
                *worst = (figure, shape);
            }
        }
    }
    for ((what, target), (figure, shape)) in FIGURES.into_iter().zip(worst) {
        report.row(what, figure, target, shape);
    }
    Ok(())
}
