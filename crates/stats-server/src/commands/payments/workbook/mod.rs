//! Opens an `.xlsx` workbook, and chooses its sheet of payments.

mod sheet;
mod value;

use super::fault::{Quoted, listed};
use super::layout::{Finder, Layout, SAMPLE_ROWS, Sample};
use super::record::Record;
use super::table::Table;
use crate::commands::note;
use anyhow::{Context, Result, bail, ensure};
use calamine::{Reader, SheetType, SheetVisible, Xlsx};
use sheet::{Gaps, Sheet};
use std::io::{self, Cursor, Read};
use zip::ZipArchive;

/// A full sheet of a million rows and twenty columns fits.
const MAX_BYTES: u64 = 1 << 30;
const TOO_LARGE: &str = "it is over 1 GiB once unpacked: save the sheet as CSV";

type Bytes = Cursor<Vec<u8>>;

pub struct Workbook {
    xlsx: Xlsx<Bytes>,
    /// Its writer could not calculate, and may have stored 0 for each formula.
    awaits_calculation: bool,
}

impl Workbook {
    pub fn open(source: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= MAX_BYTES
                && unpacked_size(&bytes)
                    .context("it is a damaged or cut-off workbook or archive")?
                    <= MAX_BYTES,
            TOO_LARGE
        );
        let awaits_calculation = asks_for_calculation(&bytes).unwrap_or(false);
        let xlsx = Xlsx::new(Cursor::new(bytes)).context(
            "it is an archive, but no .xlsx workbook: unpack it, or save it as .xlsx or CSV",
        )?;
        Ok(Self { xlsx, awaits_calculation })
    }

    /// Gives the sheet's name too.
    pub fn table(
        &mut self,
        wanted: Option<&str>,
        finder: &Finder<'_>,
    ) -> Result<(String, Table<'_>)> {
        let (name, layout) = self.choose(wanted, finder)?;
        let gaps = Gaps::of(&mut self.xlsx, &name, self.awaits_calculation)?;
        let mut sheet = Sheet::open(&mut self.xlsx, &name, gaps)?;
        Ok((name, Table::new(layout, Box::new(move |record| sheet.next_record(record)))?))
    }

    /// Without a name, it is the only visible sheet with the columns. Taking the first would leave out payments unseen.
    fn choose(&mut self, wanted: Option<&str>, finder: &Finder<'_>) -> Result<(String, Layout)> {
        let mut sheets = self.xlsx.sheets_metadata().to_vec();
        sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        let all = listed(sheets.iter().map(|sheet| &sheet.name));
        sheets.retain(|sheet| match wanted {
            Some(wanted) => sheet.name.trim().to_lowercase() == wanted.trim().to_lowercase(),
            None => sheet.visible == SheetVisible::Visible,
        });
        let (mut fitting, mut errors) = (Vec::new(), Vec::new());
        for name in sheets.into_iter().map(|sheet| sheet.name) {
            let rows = self.first_rows(&name)?;
            if rows.is_empty() && wanted.is_none() {
                continue;
            }
            let found = rows.iter().map(|row| finder.columns_in(row)).max();
            match finder.layout(&[Sample { separator: None, rows }]) {
                Ok(layout) => fitting.push((name, layout)),
                Err(error) => errors.push((found, name, error)),
            }
        }
        ensure!(
            fitting.len() < 2,
            "the sheets {} all have these columns: choose one with --sheet",
            listed(fitting.iter().map(|(name, _)| name))
        );
        if let Some((chosen, layout)) = fitting.first() {
            for (_, name, _) in &errors {
                let (rows, name, chosen) = (self.first_rows(name)?, Quoted(name), Quoted(chosen));
                ensure!(
                    !rows.iter().any(|row| (finder.is_payment)(row, &layout.positions)),
                    "the sheet {name} seems to hold payments as {chosen} does, without its header: choose one with --sheet"
                );
                note(format_args!("the sheet {name} lacks the columns, and is left out"));
            }
        }
        let nearest = errors.into_iter().rev().max_by_key(|(found, ..)| *found);
        match (fitting.pop(), nearest, wanted) {
            (Some(only), ..) => Ok(only),
            (None, Some((_, name, error)), _) => {
                bail!("sheet {}: {error}. For --sheet, the workbook has {all}", Quoted(&name))
            }
            (None, None, Some(wanted)) => {
                bail!("it has no sheet {} for --sheet. Its sheets are {all}", Quoted(wanted))
            }
            (None, None, None) => bail!("its visible sheets are empty. For --sheet, it has {all}"),
        }
    }

    fn first_rows(&mut self, name: &str) -> Result<Vec<Record>> {
        let mut sheet = Sheet::open(&mut self.xlsx, name, Gaps::default())?;
        let (mut rows, mut record) = (Vec::new(), Record::default());
        while rows.len() < SAMPLE_ROWS && sheet.next_record(&mut record)?.is_some() {
            rows.push(std::mem::take(&mut record));
        }
        Ok(rows)
    }
}

/// Counted, since the sizes that an archive states may be false. It stops just past the limit.
fn unpacked_size(bytes: &[u8]) -> Result<u64> {
    let (mut archive, mut size) = (ZipArchive::new(Cursor::new(bytes))?, 0);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index)?.take(MAX_BYTES + 1 - size);
        size += io::copy(&mut part, &mut io::sink())?;
    }
    Ok(size)
}

fn asks_for_calculation(bytes: &[u8]) -> Result<bool> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let part = io::read_to_string(archive.by_name("xl/workbook.xml")?)?;
    Ok(["1", "true"].iter().any(|yes| part.contains(&format!("fullCalcOnLoad=\"{yes}\""))))
}
