//! Loads the payments of a file into a running service, as history that its controls count.

mod batch;
mod client;

use super::figures::{counted, grouped};
use super::payments::{self, BadRows, Fault, File, FileFlags, Payments};
use super::service::Service;
use super::{note, print, progress};
use anyhow::{Context, Result};
use batch::Batches;
use clap::Args;
use client::{Tally, WRITER};
use jiff::Timestamp;
use window::{Config, Span};

const TIMELESS: &str = "it has neither an id nor a time of day, so another file's payment of the same day, amount and keys \
    would count as the same. Add --id COLUMN, or --identify-by COLUMN with a column such as the shop. If no other file has \
    these days, or this one was imported before, add --identify-by none";

#[derive(Args)]
#[command(
    after_help = "A token is taken from RTS_TOKEN, or else from RTS_WRITE_TOKEN, RTS_ADMIN_TOKEN or RTS_OPERATOR_TOKEN."
)]
pub struct Flags {
    /// Where the service is
    #[arg(long, default_value = "http://127.0.0.1:8080")]
    url: String,
    /// How long to keep trying a batch while the service answers 503
    #[arg(long, value_name = "DURATION", default_value = "5m")]
    retry_for: Span,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    file: FileFlags,
}

pub fn run(flags: &Flags) -> Result<()> {
    let service = Service::new(&flags.url, &WRITER, flags.retry_for)?;
    let File { mut payments, mut bad_rows, first_row, first_timeless_line } =
        payments::read(&flags.file)?;
    if let Some(line) = first_timeless_line.filter(|_| flags.file.identify_by.is_empty()) {
        bad_rows.report(line, Fault::Ambiguous(TIMELESS.into()))?;
    }
    if !flags.json {
        note(format_args!("First row {first_row}"));
    }
    remove_future_rows(&mut payments, &mut bad_rows)?;
    let (bar, mut total) =
        (progress::bar("Sending", Some(payments.len() as u64)), Tally::default());
    for batch in Batches::new(&payments) {
        client::send(&service, &batch, &bar, &mut total).with_context(|| match total.rows() {
            0 => format!("the import of {} failed", bad_rows.file),
            rows => format!(
                "the import stopped after {}. Run it again once the cause is gone, and nothing is counted twice",
                counted(rows, "row")
            ),
        })?;
        bar.set_position(total.rows());
    }
    drop(bar);
    let Tally { accepted, duplicates, expired } = total;
    let skipped = bad_rows.skipped;
    if flags.json {
        let result = serde_json::json!({ "accepted": accepted, "duplicates": duplicates, "expired": expired, "skipped": skipped });
        print(format!("{result}\n"))?;
    } else {
        let [accepted, duplicates, expired, skipped] =
            [accepted, duplicates, expired, skipped].map(grouped);
        print(format!(
            "{accepted} accepted, {duplicates} duplicate, {expired} expired, {skipped} skipped\n"
        ))?;
    }
    if expired > 0 {
        note(format_args!(
            "warning: too old to count, and not recorded: {} of {}. A row counts if it is within the service's --retention, \
             or if a control applies to it and its window reaches back that far. Define the controls that need the others, and import again",
            grouped(expired),
            counted(total.rows(), "row")
        ));
    }
    Ok(())
}

/// For one of these, the service would refuse a whole batch.
fn remove_future_rows(payments: &mut Payments, bad_rows: &mut BadRows) -> Result<()> {
    let latest =
        Timestamp::now().as_millisecond() + Config::new(Span::from_secs(0)).max_skew.millis();
    let future = payments.iter().rev().take_while(|(time, _)| *time > latest).count();
    let positions: Vec<usize> = (payments.len() - future..payments.len()).collect();
    for (time, row) in positions.iter().map(|position| payments.get(*position)) {
        let time = Timestamp::from_millisecond(time)?;
        let why =
            format!("its time, {time}, is in the future: check --time-zone and --time-format");
        bad_rows.report(row.line, Fault::Unreadable(why))?;
    }
    payments.remove(&positions);
    Ok(())
}
