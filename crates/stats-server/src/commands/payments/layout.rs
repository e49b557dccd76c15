//! Finds a file's separator, its header and the columns that the flags name.

use super::fault::{Quoted, is_garbled, listed};
use super::flags::FileFlags;
use super::record::{Record, cell_text};
use anyhow::{Result, bail};
use std::cmp::Reverse;

/// The header must be among this many rows.
pub const SAMPLE_ROWS: usize = 200;

/// A file's first rows, under one separator. A sheet has none.
pub struct Sample {
    pub separator: Option<u8>,
    pub rows: Vec<Record>,
}

pub struct Layout {
    pub separator: Option<u8>,
    /// How many rows come before the first payment, the header included.
    pub rows_to_skip: usize,
    pub header: Option<Record>,
    /// The most cells that a row may have.
    pub width: usize,
    /// Those after this many must be empty.
    pub named: usize,
    /// How many of the named cells a row must have: all, unless all payments are equally short.
    pub usual: usize,
    /// The position of each column that was asked for.
    pub positions: Vec<usize>,
}

/// A column that is asked for, and the flag that asks.
pub type Wanted<'a> = (&'static str, &'a str);

pub struct Finder<'a> {
    pub flags: &'a FileFlags,
    pub wanted: &'a [Wanted<'a>],
    /// Is given the positions of the wanted columns.
    pub is_payment: &'a dyn Fn(&Record, &[usize]) -> bool,
}

/// Letter case, spaces, `_` and `-` make no difference.
fn folded(name: &str) -> String {
    let letters =
        cell_text(name).chars().filter(|letter| !letter.is_whitespace() && !"_-".contains(*letter));
    letters.flat_map(char::to_lowercase).collect()
}

impl Finder<'_> {
    pub fn layout(&self, samples: &[Sample]) -> Result<Layout> {
        if self.flags.no_header { self.by_number(samples) } else { self.by_header(samples) }
    }

    /// How many of the wanted columns the row names.
    pub fn columns_in(&self, row: &Record) -> usize {
        let cells: Vec<String> = row.texts().map(folded).filter(|cell| !cell.is_empty()).collect();
        self.wanted.iter().filter(|(_, name)| cells.contains(&folded(name))).count()
    }

    /// The header is the first row with the most of the wanted columns, under any separator.
    fn by_header(&self, samples: &[Sample]) -> Result<Layout> {
        let all = samples
            .iter()
            .flat_map(|sample| sample.rows.iter().enumerate().map(move |row| (sample, row)));
        let best = all.filter(|(_, (_, row))| !row.is_blank()).min_by_key(|(_, (number, row))| {
            let found = self.columns_in(row);
            // With none found, the message lists the row that looks most like a header.
            let words = row.texts().filter(|cell| cell.starts_with(char::is_alphabetic)).count();
            (Reverse(found), Reverse(if found < self.wanted.len() { words } else { 0 }), *number)
        });
        let Some((sample, (number, header))) = best else { bail!("it is empty") };
        let positions: Vec<usize> =
            self.wanted.iter().map(|wanted| position_in(header, wanted)).collect::<Result<_>>()?;
        let payments =
            sample.rows[number + 1..].iter().filter(|row| (self.is_payment)(row, &positions));
        let widths: Vec<usize> = payments.map(Record::len).collect();
        let narrowest = widths.iter().copied().min().unwrap_or(header.len());
        let named = header.len() - header.texts().rev().take_while(|name| name.is_empty()).count();
        let are_equal = widths.iter().all(|width| *width == narrowest);
        Ok(Layout {
            separator: sample.separator,
            rows_to_skip: number + 1,
            // Some programs end every row but the header with a separator.
            width: header.len().max(narrowest),
            named,
            usual: if are_equal { named.min(narrowest) } else { named },
            positions,
            header: Some(header.clone()),
        })
    }

    /// The separator is the one under which the most rows are payments, and then one that splits every row.
    fn by_number(&self, samples: &[Sample]) -> Result<Layout> {
        let position = |(flag, name): &Wanted<'_>| match name.trim().parse::<usize>() {
            Ok(number @ 1..) => Ok(number - 1),
            _ => bail!(
                "with --no-header, columns are numbered from 1: give {flag} a number, not {}",
                Quoted(name)
            ),
        };
        let positions: Vec<usize> = self.wanted.iter().map(position).collect::<Result<_>>()?;
        let is_payment = |row: &&Record| (self.is_payment)(row, &positions);
        let best = samples.iter().min_by_key(|Sample { rows, .. }| {
            let splits_all = rows.iter().all(|row| row.is_blank() || row.len() > 1);
            Reverse((rows.iter().filter(is_payment).count(), splits_all))
        });
        let (separator, rows) = best.map_or((None, &[][..]), |best| (best.separator, &best.rows));
        let Some(first) = rows.iter().find(is_payment).or(rows.iter().find(|row| !row.is_blank()))
        else {
            bail!("it is empty")
        };
        // A sheet's row ends at its last value.
        let widest = || rows.iter().map(Record::len).max().unwrap_or_default();
        let width =
            if separator.is_some() && !self.flags.short_rows { first.len() } else { widest() };
        if let Some(((flag, name), _)) =
            self.wanted.iter().zip(&positions).find(|(_, position)| **position >= width)
        {
            bail!("it has no column {name} for {flag}: its rows have {width} cells");
        }
        let (named, usual) = (width, width);
        Ok(Layout { separator, rows_to_skip: 0, header: None, width, named, usual, positions })
    }
}

fn position_in(header: &Record, (flag, name): &Wanted<'_>) -> Result<usize> {
    let positions = |is_it: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..header.len()).filter(|position| is_it(header.text(*position))).collect()
    };
    let exact = positions(&|cell| cell == name.trim());
    match *if exact.is_empty() { positions(&|cell| folded(cell) == folded(name)) } else { exact } {
        [only] => Ok(only),
        [first, second, ..] => {
            bail!(
                "columns {} and {} are both {}: rename one, so that {flag} means the other",
                first + 1,
                second + 1,
                Quoted(name)
            )
        }
        [] => {
            let names = listed(header.texts().filter(|cell| !cell.is_empty()));
            let advice = match header.texts().any(is_garbled) {
                true => {
                    "Some of those have lost letters: give the file's --encoding, such as windows-1252"
                }
                false => "If those are no names, add --no-header and give numbers",
            };
            bail!("it has no column {} for {flag}. Its columns are {names}. {advice}", Quoted(name))
        }
    }
}
