//! Reads a list of redirects, and plans which rules to add to a host.

mod address;
mod columns;
mod loops;
mod netlify;
mod placeholders;
mod plan;
mod redirect;
mod status;
mod table;

pub(crate) use placeholders::braced;
pub use plan::{Plan, Rejected};
pub(crate) use redirect::Redirect;

use crate::findings::others_by_use;
use encoding_rs::{Encoding, UTF_8};

/// A file with more redirects is refused.
pub const MAX_RULES: usize = 10_000;

const LOST_LINE_BREAKS: &str =
    "If its line breaks were lost on the way, send it with curl's --data-binary instead of -d";

/// How a file lists its redirects.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// A table, as a spreadsheet saves it.
    Csv,
    /// Netlify's `_redirects`.
    Netlify,
}

/// Why none of a file can be imported.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadFile(String);

/// The redirects that a file lists for one host.
#[derive(Debug, Clone)]
pub struct File {
    host: String,
    lines: Vec<Line>,
}

#[derive(Debug, Clone)]
struct Line {
    /// As an editor shows it.
    number: usize,
    redirect: Result<Redirect, String>,
}

impl File {
    /// A byte order mark decides the encoding, then `charset`, and otherwise it is UTF-8.
    pub fn read(
        bytes: &[u8],
        charset: Option<&'static Encoding>,
        format: Format,
        host: &str,
    ) -> Result<Self, BadFile> {
        let (text, host) = (text_of(bytes, charset)?, host.to_ascii_lowercase());
        let lines = match format {
            Format::Csv => table::read(&text, &host)?,
            Format::Netlify => netlify::read(&text, &host)?,
        };
        Ok(Self { host, lines })
    }

    /// Numbers the redirects from 1.
    pub(crate) fn of(host: &str, redirects: impl Iterator<Item = Redirect>) -> Self {
        let line = |(number, redirect)| Line { number, redirect: Ok(redirect) };
        Self { host: host.to_owned(), lines: (1..).zip(redirects).map(line).collect() }
    }

    /// The other hosts that the file redirects to, the most used first. A loop may pass through them.
    pub fn target_hosts(&self) -> Vec<String> {
        let redirects = self.lines.iter().filter_map(|line| line.redirect.as_ref().ok());
        let named = redirects.filter_map(|redirect| address::host_of(&redirect.entry.target));
        others_by_use(named, &self.host)
    }
}

/// Every line ends in `\n`.
fn text_of(bytes: &[u8], charset: Option<&'static Encoding>) -> Result<String, BadFile> {
    let (text, encoding, _) = charset.unwrap_or(UTF_8).decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // A gateway may have replaced the bytes that are no UTF-8 already.
    let fault = match text.find(['\0', char::REPLACEMENT_CHARACTER]) {
        None if text.trim().is_empty() => "the file is empty".to_owned(),
        None => return Ok(text),
        Some(_) if text.starts_with("PK\u{3}\u{4}") || bytes.starts_with(b"\xd0\xcf\x11\xe0") => {
            "the file is a workbook (.xlsx, .xls, .ods) or an archive: save the sheet as \"CSV UTF-8\"".to_owned()
        }
        Some(position) => format!(
            "line {} is not {} text: save the file as \"CSV UTF-8\", or name its encoding, as in \
             Content-Type: text/csv; charset=windows-1252",
            text[..position].matches('\n').count() + 1,
            encoding.name()
        ),
    };
    Err(BadFile(fault))
}

fn check_count(count: usize) -> Result<(), BadFile> {
    if count > MAX_RULES {
        return Err(BadFile(format!(
            "the file has more than {MAX_RULES} redirects: split it, and import the parts in order"
        )));
    }
    Ok(())
}

/// Without the spaces and invisible marks that copying leaves around it.
fn trim(text: &str) -> &str {
    text.trim_matches(|letter: char| letter.is_whitespace() || is_invisible(letter))
}

fn is_invisible(letter: char) -> bool {
    matches!(
        letter,
        '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'
            ..='\u{202e}' | '\u{2060}' | '\u{feff}'
    )
}

/// The user's text for a message: in quotes, and short.
fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
