//! Tests the Prometheus alert rules, and that they and their tests use only series that the server exposes.

use crate::server;
use anyhow::{Result, ensure};
use serde_json::json;
use xshell::{Shell, cmd};

const RULES: &str = "deploy/prometheus/alerts.yaml";
const TESTS: &str = "deploy/prometheus/alerts.test.yaml";

pub fn check(sh: &Shell) -> Result<()> {
    cmd!(sh, "promtool check rules --lint-fatal {RULES}").run()?;
    cmd!(sh, "promtool test rules {TESTS}").run()?;
    let metrics = scrape(sh)?;
    for file in [RULES, TESTS] {
        let text = sh.read_file(file)?;
        let named = series_in(&text);
        ensure!(!named.is_empty(), "{file} names no metric");
        let missing = missing_from(&metrics, named);
        ensure!(missing.is_empty(), "{file} names what the server does not expose: {missing:?}");
    }
    Ok(())
}

/// The metrics of a server that has the tests' controls, and has allowed one decision and denied another.
fn scrape(sh: &Shell) -> Result<String> {
    let server = server::start_debug(sh, &[])?;
    let controls = json!([
        {"name": "card-testing", "window": "1h", "maxCount": 1},
        {"name": "daily-spend", "window": "1h", "maxSum": 1},
        {"name": "trial", "window": "1h", "maxCount": 1, "mode": "shadow"},
    ]);
    server.put("/controls", controls)?;
    for id in ["allowed", "denied"] {
        server.post("/decisions", json!({"id": id, "amount": 1}))?;
    }
    server.get("/metrics")
}

#[derive(Debug, PartialEq)]
struct Series<'a> {
    name: &'a str,
    /// Each as `name="value"`, without those that Prometheus adds.
    labels: Vec<&'a str>,
}

fn series_in(text: &str) -> Vec<Series<'_>> {
    let code = text.lines().filter(|line| !line.starts_with('#'));
    code.flat_map(|line| line.match_indices("rts_").map(|(start, _)| series_at(&line[start..])))
        .collect()
}

fn series_at(text: &str) -> Series<'_> {
    let end = text.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    let braced = rest.strip_prefix('{').and_then(|rest| rest.split('}').next());
    let labels = braced.into_iter().flat_map(|labels| labels.split(',')).map(str::trim);
    let is_own = |label: &&str| !label.starts_with("job=") && !label.starts_with("instance=");
    Series { name, labels: labels.filter(is_own).collect() }
}

fn missing_from<'a>(metrics: &str, mut named: Vec<Series<'a>>) -> Vec<Series<'a>> {
    let exposed = series_in(metrics);
    named.retain(|wanted| {
        !exposed.iter().any(|series| {
            series.name == wanted.name
                && wanted.labels.iter().all(|label| series.labels.contains(label))
        })
    });
    named
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_name_label_or_value_is_missing() {
        let metrics = "# HELP rts_gone\nrts_ready 1\nrts_total{kind=\"a\",outcome=\"b\"} 2\n";
        let right = r#"rts_ready == 0 or rate(rts_total{job="x", outcome="b"}[5m])"#;
        assert_eq!(series_in(right).len(), 2);
        assert_eq!(missing_from(metrics, series_in(right)), []);
        let wrong = r#"rts_gone rts_read rts_total{outcome="a"} rts_ready{kind="a"}"#;
        assert_eq!(missing_from(metrics, series_in(wrong)).len(), 4);
    }
}
