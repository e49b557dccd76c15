//! Decides past payments under some controls, with the code that serves `/decisions`.

mod chart;
mod decisions_file;
mod file;
mod findings;
mod json;
mod ledger;
mod policy;
mod report;
mod warnings;

use super::payments::FileFlags;
use super::{note, print};
use anyhow::{Result, bail, ensure};
use clap::Args;
use findings::{Changes, Findings};
use ledger::Bound;
use policy::Policy;
use std::fs::canonicalize;
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(
    override_usage = "realtime-statistic backtest <FILE> --controls <FILE> --time <COLUMN> --amount <COLUMN> [OPTIONS]\n       \
        realtime-statistic backtest --url <URL> --controls <FILE> [OPTIONS]",
    after_help = "With --url, a token is taken from RTS_TOKEN, or else from RTS_READ_TOKEN, RTS_ADMIN_TOKEN, RTS_WRITE_TOKEN or RTS_OPERATOR_TOKEN."
)]
pub struct Flags {
    /// The controls, in YAML or JSON, as PUT /controls takes them
    #[arg(long, value_name = "FILE")]
    controls: PathBuf,
    /// Each control's name with a list of its overrides, in YAML or JSON, as POST /controls/{name}/overrides takes them
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Read the ledger, overrides and blocks of the service there, in place of a file
    #[arg(long, conflicts_with = "FileFlags")]
    url: Option<String>,
    /// With --url, decide from this time or date on. What came before counts as it really did
    #[arg(long, value_name = "TIME", requires = "url", conflicts_with = "FileFlags")]
    from: Option<Bound>,
    /// With --url, stop just before this time or date
    #[arg(long, value_name = "TIME", requires = "url", conflicts_with = "FileFlags")]
    to: Option<Bound>,
    /// Write each decision to this file, as CSV
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    file: Option<FileFlags>,
}

/// What a report tells.
struct Results {
    /// Only a file has one.
    first_row: Option<String>,
    findings: Findings,
    /// Only a ledger has real decisions.
    changes: Option<Changes>,
    warnings: Vec<String>,
}

pub fn run(flags: &Flags) -> Result<()> {
    let policy = Policy::read(&flags.controls, flags.overrides.as_deref())?;
    let results = match (&flags.url, &flags.file) {
        (Some(url), _) => ledger::run(flags, url, &policy)?,
        (None, Some(file)) => file::run(flags, file, &policy)?,
        (None, None) => bail!("give a file of payments, or --url"),
    };
    if !flags.json {
        return print(report::render(&results));
    }
    results.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    print(json::render(&results))
}

impl Flags {
    fn checked_out(&self) -> Result<Option<&Path>> {
        let Some(path) = self.out.as_deref() else { return Ok(None) };
        let inputs =
            self.file.iter().map(|own| &own.file).chain(&self.overrides).chain([&self.controls]);
        let mut inputs = inputs
            .map(|input| if input.as_os_str() == "-" { Path::new("/dev/stdin") } else { input });
        let is_input =
            |own| inputs.any(|input| canonicalize(input).is_ok_and(|input| input == own));
        ensure!(
            !canonicalize(path).is_ok_and(is_input),
            "--out would overwrite {}: give another file",
            path.display()
        );
        ensure!(
            path.as_os_str() != "-",
            "--out needs a file, since the report goes to standard output"
        );
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        ensure!(
            folder.is_none_or(Path::is_dir),
            "--out {}: its folder does not exist",
            path.display()
        );
        Ok(Some(path))
    }
}
