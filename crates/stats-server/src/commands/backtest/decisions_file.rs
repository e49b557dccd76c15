//! Writes each row's decision as CSV, in the order of the file.

use crate::commands::payments::Payments;
use anyhow::{Context, Result};
use controls::{Mode, Ruling};
use jiff::Timestamp;
use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

/// The columns `allowed`, `deniedBy`, `shadow` and `retry`.
type Outcome = [Cow<'static, str>; 4];

pub struct DecisionsFile<'a> {
    path: &'a Path,
    /// Rows have few different outcomes, so each holds just the number of its own.
    numbers: HashMap<Outcome, u32>,
    /// In the order of the decisions.
    of_rows: Vec<u32>,
}

impl<'a> DecisionsFile<'a> {
    /// Nothing is written yet, so an error leaves an earlier file as it is.
    pub fn new(path: &'a Path) -> Self {
        Self { path, numbers: HashMap::new(), of_rows: Vec::new() }
    }

    pub fn add(&mut self, ruling: &Ruling) {
        let flag = |is_set| if is_set { "true" } else { "false" }.into();
        let outcome = [
            flag(ruling.is_allowed()),
            ruling.denied_by.join(" ").into(),
            in_shadow(ruling).into(),
            flag(ruling.is_retry),
        ];
        let next = self.numbers.len() as u32;
        self.of_rows.push(*self.numbers.entry(outcome).or_insert(next));
    }

    pub fn write(self, payments: &Payments) -> Result<()> {
        self.write_rows(payments).with_context(|| format!("--out {}", self.path.display()))
    }

    fn write_rows(&self, payments: &Payments) -> Result<()> {
        let outcomes: HashMap<u32, &Outcome> =
            self.numbers.iter().map(|(outcome, number)| (*number, outcome)).collect();
        let mut file = csv::Writer::from_path(self.path)?;
        let own =
            ["line", "time", "amount", "currency", "allowed", "deniedBy", "shadow", "retry", "id"];
        file.write_record(
            own.into_iter().chain(payments.kinds.iter().map(String::as_str)).map(as_text),
        )?;
        for position in payments.file_order() {
            let Some(outcome) = self.of_rows.get(position).and_then(|number| outcomes.get(number))
            else {
                continue;
            };
            let (time, row) = payments.get(position);
            let currency = row.currency.map(|code| code.to_string()).unwrap_or_default();
            for figure in [
                row.line.to_string(),
                Timestamp::from_millisecond(time)?.to_string(),
                row.amount.to_string(),
                currency,
            ] {
                file.write_field(figure)?;
            }
            file.write_record(
                outcome.iter().map(Cow::as_ref).chain([row.id]).chain(row.keys).map(as_text),
            )?;
        }
        Ok(file.flush()?)
    }
}

/// The shadow controls that were exceeded, with spaces between.
pub fn in_shadow(ruling: &Ruling) -> String {
    let exceeded =
        ruling.usages.iter().filter(|each| each.mode == Mode::Shadow && each.is_exceeded());
    let mut names: Vec<&str> = exceeded.map(|each| each.control.as_str()).collect();
    names.dedup();
    names.join(" ")
}

/// An apostrophe keeps a spreadsheet from running a cell as a formula. Where semicolons or tabs separate cells, what
/// follows one inside the text starts a cell too.
pub fn as_text(cell: &str) -> Cow<'_, [u8]> {
    let is_formula = |part: &str| {
        part.trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let parts = || cell.split_inclusive([';', '\t']);
    if !parts().any(is_formula) {
        return cell.as_bytes().into();
    }
    parts()
        .flat_map(|part| [if is_formula(part) { "'" } else { "" }, part])
        .collect::<String>()
        .into_bytes()
        .into()
}
