//! Times redirect-rules' findings and import in process, on hosts of several shapes. The program verifies what it finds.

use super::report::{Report, Target, median, median_ratio};
use super::rig::{Rig, SERVER_CORE};
use anyhow::Result;

const SHAPES: [(&str, &str); 8] = [
    ("paths", "Findings of 10,000 paths"),
    ("wildcards", "… wildcards"),
    ("regexes", "… regexes"),
    ("chain", "… redirects in one chain"),
    ("loop", "… redirects in one loop"),
    ("same", "… copies of one rule"),
    ("csv", "Planning and findings of an import of 10,000 paths"),
    ("netlify", "… lines with placeholders"),
];

/// These use up an answer's budget.
const COSTLY_SHAPES: [(&str, &str); 2] =
    [("cookies", "rules that differ only in a cookie"), ("stalling", "regexes that stall")];

const A_FEW_SECONDS: Target = Target::AtMost(3.0);

pub fn growth(rig: &Rig<'_>, report: &mut Report) -> Result<()> {
    let seconds =
        |shape, rules| Ok(rig.figures(SERVER_CORE, "findings", &format!("{shape} {rules}"))?[0]);
    let mut slowest = 0.0_f64;
    for (shape, what) in SHAPES {
        let [many, few] =
            rig.alternate([&mut || seconds(shape, "10000"), &mut || seconds(shape, "1000")])?;
        let ratio = median_ratio(&many, &few, |seconds| *seconds);
        let (many, few) = (median(many), median(few));
        slowest = slowest.max(many);
        let detail = format!("{:.0} ms; against {:.1} ms", many * 1e3, few * 1e3);
        // Linear is 10, and quadratic 100.
        report.row(format!("{what} ÷ 1,000"), ratio, Target::AtMost(15.0), detail);
    }
    report.row("Seconds for the slowest of these", slowest, A_FEW_SECONDS, "");
    for (shape, what) in COSTLY_SHAPES {
        let [rounds] = rig.alternate([&mut || seconds(shape, "10000")])?;
        let what = format!("… until an answer stops early, for 10,000 {what}");
        report.row(what, median(rounds), A_FEW_SECONDS, "");
    }
    Ok(())
}
