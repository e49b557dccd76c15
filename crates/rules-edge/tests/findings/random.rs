//! Random hosts, whose findings are held against what the trace does with every URL of a small world.

use crate::support::*;
use edge::{Budget, FindingCode, Kind, Outcome, Request};
use serde_json::Value;
use std::collections::HashSet;

fn text(random: &mut fastrand::Rng, parts: &[&str]) -> String {
    (0..random.usize(1..4)).map(|_| parts[random.usize(..parts.len())]).collect()
}

fn rule(random: &mut fastrand::Rng) -> Value {
    let conditions = Vec::from_iter((0..1 + random.usize(..5) / 4).map(|_| {
        let mut condition = source(&match random.u8(..6) {
            0 => format!("%{}", text(random, &["/", "a", "B", "?", "*"])),
            1 => format!("~{}", text(random, &["^/", "a", "(.*)", "B$", "/", "|", r"\?", "[ab]+"])),
            2 => format!("~^/{}$", text(random, &["a", "(.*)", "b", "/", "(.+)"])),
            _ => {
                format!("/{}", text(random, &["a", "a", "b", "B", "/", "*", "*", "?a", " /", " "]))
            }
        });
        condition["negate"] = (random.u8(..8) == 0).into();
        condition["caseSensitive"] = (random.u8(..4) == 0).into();
        condition
    }));
    let mut rule =
        redirect_if(&conditions, &format!("/a{}", text(random, &["", "a", "b", "/", "$1", "?a"])));
    rule["useIncomingQueryString"] = random.bool().into();
    rule
}

#[test]
fn the_trace_bears_out_every_finding() {
    let mut urls = vec!["/".to_owned()];
    for length in 1..4 {
        let longest = urls.iter().filter(|url| url.len() == length);
        urls.extend(Vec::from_iter(
            longest.flat_map(|url| ["a", "b", "B", "/", "?"].map(|end| format!("{url}{end}"))),
        ));
    }
    let requests = Vec::from_iter(urls.iter().map(|url| Request::new(HOST, url).unwrap()));
    let mut codes = HashSet::new();
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let items = Vec::from_iter((0..5).map(|_| rule(&mut random)));
        let rules = host(&items);
        for finding in findings_of(site(&rules)) {
            let rule = rules.rules(Kind::Redirect).iter().find(|rule| rule.sk == finding.sk);
            let (rule, budget) = (rule.unwrap(), &mut Budget::for_trace());
            let example = || {
                trace(&rules, quoted(&finding)[0])
                    .filter(|it| it.steps.first().is_some_and(|it| it.sk == finding.sk))
            };
            let is_true = match finding.code {
                FindingCode::Loop => example().is_some_and(|it| it.outcome == Outcome::Loop),
                FindingCode::Chain => {
                    example().is_some_and(|it| it.steps.len() > 1 || it.outcome == Outcome::Loop)
                }
                FindingCode::NeverMatches => {
                    requests.iter().all(|it| rule.matches(it, budget) == Ok(false))
                }
                FindingCode::Shadowed => requests.iter().all(|request| {
                    rules
                        .decide(request, budget)
                        .applied
                        .is_none_or(|(applied, _)| applied.sk != rule.sk)
                }),
                _ => continue,
            };
            assert!(is_true, "seed {seed}: {finding:?} for {}", Value::from(items));
            codes.insert(finding.code);
        }
    }
    assert_eq!(codes.len(), 4, "{codes:?}");
}
