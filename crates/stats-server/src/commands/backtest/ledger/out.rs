//! Writes each decision as CSV as it is made, beside the real one.

use super::super::decisions_file::{as_text, in_shadow};
use anyhow::{Context, Result};
use controls::Ruling;
use jiff::Timestamp;
use std::fs::File;
use std::path::Path;
use window::Transaction;

const COLUMNS: [&str; 9] =
    ["time", "amount", "currency", "allowed", "wasAllowed", "deniedBy", "shadow", "id", "keys"];

pub struct Out<'a> {
    path: &'a Path,
    /// Opened for the first decision, so that a wrong address or token leaves an earlier file as it is.
    file: Option<csv::Writer<File>>,
}

impl<'a> Out<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, file: None }
    }

    pub fn add(
        &mut self,
        transaction: &Transaction,
        ruling: &Ruling,
        was_allowed: bool,
    ) -> Result<()> {
        self.write(transaction, ruling, was_allowed)
            .with_context(|| format!("--out {}", self.path.display()))
    }

    pub fn finish(mut self) -> Result<()> {
        let flushed = self.file.iter_mut().try_for_each(csv::Writer::flush);
        flushed.with_context(|| format!("--out {}", self.path.display()))
    }

    fn write(
        &mut self,
        transaction: &Transaction,
        ruling: &Ruling,
        was_allowed: bool,
    ) -> Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                let file = self.file.insert(csv::Writer::from_path(self.path)?);
                file.write_record(COLUMNS)?;
                file
            }
        };
        for figure in [
            Timestamp::from_millisecond(ruling.at)?.to_string(),
            transaction.amount.to_string(),
            transaction.currency.map(|code| code.to_string()).unwrap_or_default(),
            ruling.is_allowed().to_string(),
            was_allowed.to_string(),
        ] {
            file.write_field(figure)?;
        }
        let id = transaction.id.as_deref().unwrap_or_default();
        let texts: [&str; 4] =
            [&ruling.denied_by.join(" "), &in_shadow(ruling), id, &transaction.keys.join(" ")];
        Ok(file.write_record(texts.map(as_text))?)
    }
}
