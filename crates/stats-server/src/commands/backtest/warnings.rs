//! Calls out a control whose figures may come from a typo, and not from the payments.

use super::findings::{ControlFindings, Findings};
use controls::OtherCurrencies;

/// `kinds` are those of `--key`.
pub fn of_file(findings: &Findings, kinds: &[String]) -> Vec<String> {
    let about = |control: &ControlFindings| {
        Some(format!("{} {}", control.definition.name, doubt(control, kinds)?))
    };
    findings.controls.iter().filter_map(about).collect()
}

pub fn of_ledger(findings: &Findings) -> Vec<String> {
    let about =
        |ControlFindings { definition, applied, in_other_currency, .. }: &ControlFindings| {
            let name = &definition.name;
            match (applied, in_other_currency) {
                (0, _) => Some(format!(
                    "{name} applied to no decision: compare its per, when, unless and currency with GET /transactions"
                )),
                (_, 0) => None,
                (_, foreign) => Some(format!(
                    "{name} was exceeded by {foreign} of its {applied} decisions for their currency alone"
                )),
            }
        };
    findings.controls.iter().filter_map(about).collect()
}

fn doubt(control: &ControlFindings, kinds: &[String]) -> Option<String> {
    let definition = &control.definition;
    let missing = |kind: &&window::Name| !kinds.iter().any(|own| own == kind.as_str());
    let no_such_key = |kind: &window::Name| {
        let own = if kinds.is_empty() { "none".into() } else { kinds.join(", ") };
        let kind = kind.escape_debug();
        format!(
            "no row has a key of the kind \"{kind}\": add --key {kind}=COLUMN. The kinds given are: {own}"
        )
    };
    let currency =
        definition.currency.map_or("no currency".into(), |currency| currency.to_string());
    let check_currency = format!(
        "its ceilings are in {currency}: compare that with --currency or --currency-column"
    );
    if control.applied == 0 {
        let filters = [
            definition.per.as_ref().map(|kind| format!("the column of {kind:?} may be empty")),
            (!definition.when.is_empty())
                .then(|| "the keys in when must match exactly, letter case included".into()),
            (!definition.unless.is_empty()).then(|| "unless may exempt every row".into()),
            (definition.other_currencies != OtherCurrencies::Deny).then_some(check_currency),
        ];
        let causes = filters.into_iter().flatten().collect::<Vec<_>>().join("; ");
        return Some(format!(
            "applied to no row: {}",
            definition.per.as_ref().filter(missing).map_or(causes, no_such_key)
        ));
    }
    if let Some(kind) = definition.distinct_of.as_ref().filter(missing) {
        return Some(format!("had nothing to count as distinct, since {}", no_such_key(kind)));
    }
    let foreign = control.in_other_currency;
    (foreign > 0).then(|| format!("was exceeded by {foreign} of its {} rows for their currency alone, as {check_currency}", control.applied))
}
