//! Decides the payments of a file under some controls, with the code that serves `/decisions`.

mod chart;
mod decisions_file;
mod findings;
mod json;
mod report;
mod warnings;

use super::payments::{self, File, FileFlags, Payments};
use super::{note, print, progress};
use anyhow::{Context, Result, ensure};
use clap::Args;
use controls::{Controls, Definition, Edit, Grounds, Precedent, Ruling, Window, Zone};
use decisions_file::DecisionsFile;
use findings::Findings;
use realtime_statistic::control_file::{self, Format};
use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use window::{Millis, Transaction};

/// Expired counters are freed, and the progress bar moves, after this many rows.
const ROWS_PER_SWEEP: usize = 16_384;

/// More than `PUT /controls` takes, so that it is the one to refuse.
const MAX_CONTROLS_BYTES: u64 = 64 << 20;

#[derive(Args)]
pub struct Flags {
    /// The controls, in YAML or JSON, as PUT /controls takes them
    #[arg(long, value_name = "FILE")]
    controls: PathBuf,
    /// Write each row's decision to this file, as CSV
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    file: FileFlags,
}

pub fn run(flags: &Flags) -> Result<()> {
    let definitions =
        read_controls(&flags.controls).with_context(|| flags.controls.display().to_string())?;
    let mut out = flags
        .out
        .as_deref()
        .map(|path| DecisionsFile::new(path, [&flags.file.file, &flags.controls]))
        .transpose()?;
    let File { payments, bad_rows, first_row, .. } = payments::read(&flags.file)?;
    let mut findings = Findings::new(&definitions, chart_zone(flags, &definitions)?);
    decide_all(definitions, &payments, |transaction, ruling| {
        findings.add(transaction, ruling);
        out.iter_mut().for_each(|out| out.add(ruling));
    })?;
    findings.skipped = bad_rows.skipped;
    out.map(|out| out.write(&payments)).transpose()?;
    let warnings = warnings::of(&findings, &payments.kinds);
    if !flags.json {
        return print(report::render(first_row, &findings, &warnings));
    }
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    print(json::render(&findings, &warnings))
}

fn read_controls(path: &Path) -> Result<Vec<Definition>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_CONTROLS_BYTES).read_to_end(&mut bytes)?;
    ensure!(!bytes.trim_ascii().is_empty(), "it is empty");
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let definitions =
        control_file::read(&bytes, if is_json { Format::Json } else { Format::Yaml })?;
    ensure!(!definitions.is_empty(), "it has no controls");
    Ok(definitions)
}

/// The chart's days are those of the first calendar, or else those of the file.
fn chart_zone(flags: &Flags, definitions: &[Definition]) -> Result<Zone> {
    let of_calendar = definitions.iter().find_map(|definition| match &definition.window {
        Some(Window::Calendar(calendar)) => Some(&calendar.zone),
        _ => None,
    });
    Ok(of_calendar
        .or(flags.file.time_zone.as_ref())
        .cloned()
        .map_or_else(|| Zone::named("UTC"), Ok)?)
}

fn decide_all(
    definitions: Vec<Definition>,
    payments: &Payments,
    mut tell: impl FnMut(&Transaction, &Ruling),
) -> Result<()> {
    let mut controls = in_force(definitions, payments.get(0).0)?;
    let mut first_answers = HashMap::<&str, Grounds>::new();
    let bar = progress::bar("Deciding", Some(payments.len() as u64));
    for (position, (time, row)) in payments.iter().enumerate() {
        if time > controls.now() {
            // A retry has the time of its first row.
            first_answers.clear();
        }
        controls.advance(time);
        let mut transaction = Transaction {
            currency: row.currency,
            keys: payments.keys(&row),
            ..Transaction::new(row.amount)
        };
        transaction.normalize_keys();
        let judgement = controls.judge(
            &transaction,
            time,
            first_answers.get(row.id).map_or(Precedent::None, Precedent::Retry),
            Default::default(),
        );
        if !judgement.ruling.is_retry {
            if let Some(id) = payments.retried_ids.get(row.id) {
                first_answers.insert(id.as_str(), controls.grounds(&transaction, &judgement));
            }
            controls.commit(&transaction, &judgement, position as u64);
        }
        tell(&transaction, &judgement.ruling);
        if position % ROWS_PER_SWEEP == 0 {
            while controls.sweep_step() {}
            bar.set_position(position as u64);
        }
    }
    Ok(())
}

fn in_force(definitions: Vec<Definition>, now: Millis) -> Result<Controls> {
    let mut controls = Controls::new(fastrand::u128(..).to_le_bytes(), now);
    controls.edit(&Edit::ReplaceAll { definitions, may_reset: false })?;
    Ok(controls)
}
