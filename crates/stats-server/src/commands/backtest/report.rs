//! The report for a risk analyst.

use super::findings::{Changes, ControlFindings, Findings, Tally};
use super::{Results, chart};
use crate::commands::figures::{counted, grouped, printable, share};
use controls::Mode;

pub fn render(Results { first_row, findings, changes, warnings }: &Results) -> String {
    let Findings { transactions, denied, .. } = findings;
    let mut totals = Vec::from_iter(first_row.clone().map(|row| ("First row", row)));
    totals.extend([
        ("Payments", format!("{}, {}", grouped(transactions), chart::span(findings))),
        ("Allowed", grouped(transactions - denied.count)),
        ("Denied", figures(denied, Some(share(denied.count, *transactions)))),
    ]);
    if findings.retries > 0 {
        totals.push((
            "Retries",
            format!(
                "{} with the id of an earlier one, not counted again",
                counted(findings.retries, "row")
            ),
        ));
    }
    if findings.skipped > 0 {
        totals.push((
            "Skipped",
            format!("{} that could not be read", counted(findings.skipped, "row")),
        ));
    }
    let mut parts = vec![table("", totals)];
    parts.extend(changes.iter().map(|changes| of_changes(changes, *transactions)));
    parts.extend(findings.controls.iter().map(of_control));
    parts.push(chart::render(findings));
    parts.extend(warnings.iter().map(|warning| format!("Warning: {warning}\n")));
    parts.join("\n")
}

fn of_changes(Changes { newly_denied, newly_allowed, undecided }: &Changes, all: u64) -> String {
    let of = |tally: &Tally| figures(tally, (tally.count > 0).then(|| share(tally.count, all)));
    let mut rows = vec![("Newly denied", of(newly_denied)), ("Newly allowed", of(newly_allowed))];
    if *undecided > 0 {
        rows.push(("Only counted", format!("{} more, recorded or forced", grouped(undecided))));
    }
    format!("Against the real decisions\n{}", table("  ", rows))
}

fn of_control(control: &ControlFindings) -> String {
    let ControlFindings { definition, applied, exceeded, alone, .. } = control;
    let (title, stopped, stopped_alone) = match definition.mode {
        Mode::Enforce => ("", "Stopped", "Stopped by it alone"),
        Mode::Shadow => (" (shadow: it denies nothing)", "Would stop", "Would stop alone"),
    };
    let title = format!("{}{title}\n", definition.name);
    if *applied == 0 {
        return title + "  Applied to no row: see the warning below\n";
    }
    let mut rows = vec![
        ("Applied to", counted(*applied, "payment")),
        (stopped, figures(exceeded, Some(share(exceeded.count, *applied) + " of those"))),
    ];
    if exceeded.count > 0 {
        rows.push((stopped_alone, figures(alone, None)));
    }
    for (rank, (key, hits)) in control.top_keys().into_iter().enumerate() {
        rows.push((
            if rank == 0 { "Keys hit most" } else { "" },
            format!("{} × {}", grouped(hits), printable(key)),
        ));
    }
    title + &table("  ", rows)
}

fn table(indent: &str, rows: Vec<(&str, String)>) -> String {
    let width = if indent.is_empty() { 9 } else { 20 };
    rows.iter().map(|(label, value)| format!("{indent}{label:width$} {value}\n")).collect()
}

/// Such as `2 (40.0%), for 1,234.50 USD and 7 EUR`.
fn figures(tally: &Tally, share: Option<String>) -> String {
    let sums = tally.sums().map(|(currency, sum)| {
        let text = sum.to_string();
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let fraction = if fraction.is_empty() { String::new() } else { format!(".{fraction:0<2}") };
        format!(
            "{}{fraction}{}",
            grouped(whole),
            currency.map(|code| format!(" {code}")).unwrap_or_default()
        )
    });
    let sums: Vec<String> = sums.collect();
    let money =
        if sums.is_empty() { String::new() } else { format!(", for {}", sums.join(" and ")) };
    let share = share.map(|share| format!(" ({share})")).unwrap_or_default();
    format!("{}{share}{money}", grouped(tally.count))
}
