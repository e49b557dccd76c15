//! Reads a file of payments, for `backtest` and `import`.
//!
//! `source` opens it, `text` or `workbook` gives its rows as a `table`, and `row` makes a payment of each.

mod amount;
mod cell;
mod condition;
mod doubts;
mod fault;
mod first_row;
mod flags;
mod ids;
mod layout;
mod lines;
mod list;
mod money;
mod name;
mod record;
mod row;
mod source;
mod table;
mod text;
mod time;
mod unit;
mod workbook;
mod zone;

pub use fault::{BadRows, Fault, Quoted};
pub use flags::FileFlags;
pub use list::{Payments, Row};

use super::figures::counted;
use super::note;
use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use layout::Finder;
use record::Record;
use row::Rows;
use source::Source;
use table::Table;
use workbook::Workbook;

/// About 80 GB of memory.
const MAX_ROWS: usize = 1_000_000_000;

pub struct File {
    /// In the order of their times.
    pub payments: Payments,
    pub bad_rows: BadRows,
    /// How the first payment was read, in words.
    pub first_row: String,
    /// The first row with neither an id nor a time of day.
    pub first_timeless_line: Option<u64>,
}

/// Reads and checks the whole file.
pub fn read(flags: &FileFlags) -> Result<File> {
    let wanted = row::columns(flags);
    let (mut rows, name) = (Rows::new(flags, &wanted)?, source::name_of(&flags.file));
    let (source, bar) = source::open(&flags.file).context(name.clone())?;
    let is_payment = |record: &Record, positions: &[usize]| rows.is_payment(record, positions);
    let finder = Finder { flags, wanted: &wanted, is_payment: &is_payment };
    let mut workbook;
    let (name, table) = match source {
        Source::Text(bytes) => {
            ensure!(flags.sheet.is_none(), "{name} is no workbook: leave out --sheet");
            let encoding = flags.encoding.unwrap_or(encoding_rs::UTF_8);
            (name.clone(), text::open(bytes, encoding, &finder).context(name)?)
        }
        Source::Workbook(bytes) => {
            workbook = Workbook::open(bytes).context(name.clone())?;
            let (sheet, table) =
                workbook.table(flags.sheet.as_deref(), &finder).context(name.clone())?;
            (format!("{name}, sheet {}", Quoted(&sheet)), table)
        }
    };
    let mut bad_rows = BadRows::new(name, flags.skip_bad_rows);
    let mut payments = read_rows(table, &mut rows, &mut bad_rows, flags, bar)?;
    check_whole(&payments, &mut rows, &mut bad_rows, flags)?;
    let first_row = first_row::describe(&payments, flags.time_zone.as_ref())?;
    if flags.id.is_some() {
        ids::remove_reused(&mut payments, &mut bad_rows)?;
    }
    payments.sort();
    let first_timeless_line = rows.doubts.first_timeless_line();
    Ok(File { payments, bad_rows, first_row, first_timeless_line })
}

fn read_rows(
    mut table: Table<'_>,
    rows: &mut Rows<'_>,
    bad_rows: &mut BadRows,
    flags: &FileFlags,
    bar: ProgressBar,
) -> Result<Payments> {
    let mut payments = Payments::new(flags.key.iter().map(|key| key.kind.clone()).collect());
    let (name, mut record, mut left_out) = (bad_rows.file.clone(), Record::default(), 0);
    while let Some(line) = table.next_row(&mut record).with_context(|| name.clone())? {
        let positions = &table.layout.positions;
        let is_payment = |record: &_| rows.is_payment(record, positions);
        table.check_quotes(line, &record, is_payment).with_context(|| name.clone())?;
        let fits = table.check_width(&record, flags.short_rows);
        match fits.and_then(|()| rows.read(line, &record, positions)) {
            Ok(Some((time, row))) => payments.push(time, &row),
            Ok(None) => left_out += 1,
            Err(fault) => bar.suspend(|| bad_rows.report(line, fault))?,
        }
        ensure!(payments.len() <= MAX_ROWS, "{name} has more than {MAX_ROWS} rows: split it");
    }
    bar.finish_and_clear();
    if left_out > 0 {
        note(format_args!("--where left out {}", counted(left_out, "row")));
    }
    Ok(payments)
}

fn check_whole(
    payments: &Payments,
    rows: &mut Rows<'_>,
    bad_rows: &mut BadRows,
    flags: &FileFlags,
) -> Result<()> {
    if let Some((line, fault)) = rows.doubts.unsettled() {
        bad_rows.report(line, fault)?;
    }
    rows.unmet_conditions().for_each(|warning| note(format_args!("warning: {warning}")));
    let name = &bad_rows.file;
    ensure!(payments.len() > 0, "{name} has no payments");
    if rows.doubts.are_most_negative() {
        let fix = if flags.negate { "leave out" } else { "add" };
        if flags.marks_refunds() {
            bail!(
                "{name}: most amounts that are not marked as refunds come out negative: {fix} --negate"
            );
        }
        note(format_args!(
            "warning: most amounts are negative, and no control counts those. If they are payments, {fix} --negate"
        ));
    }
    Ok(())
}
