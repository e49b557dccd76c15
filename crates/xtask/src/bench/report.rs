//! Prints results as the rows of a Markdown table, and holds them to their targets.

use super::load::{Run, describe};
use anyhow::{Result, ensure};
use std::fmt::Display;

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    /// A ratio within this of 1.
    Within(f64),
    None,
}

/// What follows a figure, and its decimal places.
pub struct Unit(pub &'static str, pub usize);

pub const MEBIBYTES: Unit = Unit(" MiB", 0);
pub const THOUSANDS_A_SECOND: Unit = Unit("k/s", 0);

pub struct Report {
    missed: usize,
}

impl Report {
    pub fn start() -> Self {
        println!("| What | Result | Target | Detail |\n| --- | --- | --- | --- |");
        Self { missed: 0 }
    }

    pub fn row(&mut self, what: impl Display, result: f64, target: Target, detail: impl Display) {
        let (is_met, target) = match target {
            Target::AtLeast(least) => (result >= least, format!("≥ {least}")),
            Target::AtMost(most) => (result <= most, format!("≤ {most}")),
            Target::Within(margin) => ((result - 1.0).abs() <= margin, format!("1 ± {margin}")),
            Target::None => (true, String::new()),
        };
        self.missed += usize::from(!is_met);
        let places = if result < 20.0 { 2 } else { 0 };
        println!(
            "| {what} | {result:.places$} | {target}{} | {detail} |",
            if is_met { "" } else { ", **missed**" }
        );
    }

    /// The ratio of two rates.
    pub fn compare(&mut self, what: impl Display, ours: &[Run], theirs: &[Run], target: Target) {
        let detail = format!("{}; against {}", describe(ours), describe(theirs));
        self.row(what, median_ratio(ours, theirs, Run::rate), target, detail);
    }

    /// The ratio of the times that a request takes.
    pub fn compare_times(&mut self, what: &str, ours: &[Run], theirs: &[Run], target: Target) {
        let detail = format!("{}; against {}", describe(ours), describe(theirs));
        self.row(what, median_ratio(theirs, ours, Run::rate), target, detail);
    }

    /// The ratio of two figures, each measured once or in every round.
    pub fn compare_in(&mut self, unit: Unit, what: &str, figures: [&[f64]; 2], target: Target) {
        let (Unit(unit, places), [ours, theirs]) = (unit, figures);
        let show = |all: &[f64]| format!("{:.places$}{unit}", median(all.iter().copied()));
        let detail = format!("{}; against {}", show(ours), show(theirs));
        self.row(what, median_ratio(ours, theirs, |figure| *figure), target, detail);
    }

    /// The ratio of two 99th percentiles.
    pub fn compare_p99(&mut self, what: &str, ours: &[Run], theirs: &[Run], target: Target) {
        let detail = format!("{}; against {}", describe(ours), describe(theirs));
        self.row(what, median_ratio(ours, theirs, |run| run.p99_micros), target, detail);
    }

    pub fn finish(self) -> Result<()> {
        ensure!(self.missed == 0, "{} of the targets were missed", self.missed);
        Ok(())
    }
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

/// The median of the ratios within each round, which a machine that changes pace disturbs least.
pub fn median_ratio<T>(ours: &[T], theirs: &[T], figure: impl Fn(&T) -> f64) -> f64 {
    median(ours.iter().zip(theirs).map(|(ours, theirs)| figure(ours) / figure(theirs)))
}
