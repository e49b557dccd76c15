//! The report for programs.

use super::Results;
use super::findings::{Changes, ControlFindings, Tally};
use serde_json::{Value, json};

pub fn render(Results { findings, changes, warnings, .. }: &Results) -> String {
    let mut report = json!({
        "transactions": findings.transactions,
        "allowed": findings.transactions - findings.denied.count,
        "denied": findings.denied.count,
        "deniedSum": sums(&findings.denied),
        "retries": findings.retries,
        "skipped": findings.skipped,
        "controls": findings.controls.iter().map(control).collect::<Value>(),
        "warnings": warnings,
    });
    if let Some(Changes { newly_denied, newly_allowed, undecided }) = changes {
        report["newlyDenied"] = newly_denied.count.into();
        report["newlyDeniedSum"] = sums(newly_denied);
        report["newlyAllowed"] = newly_allowed.count.into();
        report["newlyAllowedSum"] = sums(newly_allowed);
        report["undecided"] = (*undecided).into();
    }
    format!("{report:#}\n")
}

fn control(control: &ControlFindings) -> Value {
    let top_keys =
        control.top_keys().into_iter().map(|(key, hits)| json!({ "key": key, "exceeded": hits }));
    json!({
        "name": control.definition.name,
        "mode": control.definition.mode.name(),
        "applied": control.applied,
        "exceeded": control.exceeded.count,
        "exceededSum": sums(&control.exceeded),
        "alone": control.alone.count,
        "aloneSum": sums(&control.alone),
        "topKeys": top_keys.collect::<Value>(),
    })
}

fn sums(tally: &Tally) -> Value {
    let code = |currency: Option<window::Currency>| {
        currency.map(|code| code.to_string()).unwrap_or_default()
    };
    tally.sums().map(|(currency, sum)| (code(currency), sum.to_string())).collect()
}
