//! Why a row gives no payment, and what follows from that.

use anyhow::{Result, bail};
use std::fmt::{self, Display};

/// A message shows this many characters of a cell.
const SHOWN_CHARS: usize = 60;

/// What is wrong with a cell, worded to follow its text.
#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    /// It has several readings, and a flag must choose. Skipping such rows would hide a wrong command.
    Ambiguous(String),
    Unreadable(String),
}

/// Stops at a bad row, or lists it and goes on.
pub struct BadRows {
    pub file: String,
    may_skip: bool,
    pub skipped: u64,
}

/// A user's text in quotes, cut short, and with nothing that a terminal would act on.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(SHOWN_CHARS) {
            Some((end, _)) => write!(f, "{:?}…", &self.0[..end]),
            None => write!(f, "{:?}", self.0),
        }
    }
}

/// Each in quotes, with commas between.
pub fn listed(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    texts.into_iter().map(|text| Quoted(text.as_ref()).to_string()).collect::<Vec<_>>().join(", ")
}

/// Whether decoding has lost letters. UTF-16 that is read as UTF-8 shows only by its zeros.
pub fn is_garbled(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, 0 | 0xef)) && text.contains(['\0', '\u{fffd}'])
}

impl Fault {
    /// Puts the column and the cell in front.
    pub fn of_cell(self, column: &str, cell: &str) -> Self {
        let located = |why| format!("{} in column {} {why}", Quoted(cell), Quoted(column));
        match self {
            Self::Ambiguous(why) => Self::Ambiguous(located(why)),
            Self::Unreadable(why) => Self::Unreadable(located(why)),
        }
    }
}

impl BadRows {
    pub fn new(file: String, may_skip: bool) -> Self {
        Self { file, may_skip, skipped: 0 }
    }

    pub fn report(&mut self, line: u64, fault: Fault) -> Result<()> {
        let file = &self.file;
        match fault {
            Fault::Ambiguous(why) => bail!("{file}, line {line}: {why}"),
            Fault::Unreadable(why) if !self.may_skip => {
                bail!("{file}, line {line}: {why}. To leave such rows out, add --skip-bad-rows")
            }
            Fault::Unreadable(why) => {
                crate::commands::note(format_args!("skipped line {line}: {why}"))
            }
        }
        self.skipped += 1;
        Ok(())
    }
}
