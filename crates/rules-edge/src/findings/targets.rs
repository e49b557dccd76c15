//! Finds targets that are not filled in as they look, or that a crafted URL can point at another site.

use super::examples::{Examples, sources};
use super::finding::{Finding, FindingCode, quote, quote_request};
use crate::import::braced;
use crate::target::groups_in;
use crate::{Action, Budget, Condition, Effect, Rule};
use itertools::Itertools;
use std::collections::HashSet;

/// Where the escapes lead. A browser reads the number 3221225985 as this address.
const FOREIGN_HOSTS: [&str; 3] = ["attacker.example", "attacker", "192.0.2.1"];

/// How many of a target's first groups are tried empty.
const MAX_EMPTY_GROUPS: usize = 3;

/// Captures that turn a path into a host, or add to a host. The last ones pass groups that allow no dot.
const ESCAPES: [&str; 13] = [
    "/attacker.example/",
    ".attacker.example/",
    "//attacker.example/",
    "https://attacker.example/",
    "attacker.example/",
    "@attacker.example/",
    ".attacker.example",
    "\\attacker.example",
    "attacker.example",
    "/3221225985/",
    "3221225985",
    "/attacker/",
    "attacker",
];

pub(super) fn surprises(rule: &Rule) -> impl Iterator<Item = Finding> {
    let messages = [placeholder(rule), unfilled_group(rule), query_after_fragment(rule)];
    messages
        .into_iter()
        .flatten()
        .map(|message| Finding::new(FindingCode::Surprising, rule, message))
}

fn placeholder(rule: &Rule) -> Option<String> {
    let template = rule.template()?;
    let plain_sources = sources(rule).filter(|source| !source.is_regex());
    let segments = plain_sources.flat_map(|source| source.value.split(['/', ' ']));
    let placeholders: HashSet<&str> = segments
        .filter_map(
            |it| if it.contains('*') { Some("*") } else { it.starts_with(':').then_some(it) },
        )
        .collect();
    let mirrored = template.split('/').find(|segment| placeholders.contains(segment));
    let splat = template.contains(":splat").then_some(":splat");
    let placeholder = quote(splat.or(mirrored).or(braced(template).map(|(written, _)| written))?);
    Some(format!(
        "the edge leaves {placeholder} in a target as it is: match with a regex such as `^/old/(.*)$`, and write `$1`"
    ))
}

/// Captures come from the first regex that is not negated, since all of those match.
fn unfilled_group(rule: &Rule) -> Option<String> {
    let highest = groups_in(rule.template()?).max()?;
    let Some(source) = rule.conditions.iter().find(|each| each.is_regex() && !each.negate) else {
        return Some(format!(
            "`${highest}` stays in the target as it is, since only a regex captures: match with one such as `^/old/(.*)$`, \
            or write a plain $ as %24"
        ));
    };
    (source.regex()?.as_ref().ok()?.groups() < highest).then(|| {
        format!(
            "`${highest}` is always empty, since the rule's first regex, {}, has no such group: \
            put brackets around the part to keep, or change the number",
            quote(&source.value)
        )
    })
}

fn query_after_fragment(rule: &Rule) -> Option<String> {
    let Action::Redirect { url, keeps_query: true, .. } = &rule.action else { return None };
    Some(format!(
        "a request's query is appended after {}, where it becomes part of the fragment: \
        remove the fragment, or turn useIncomingQueryString off",
        quote(&url[url.find('#')?..])
    ))
}

pub(super) fn open_redirect(
    rule: &Rule,
    examples: &Examples<'_>,
    budget: &mut Budget,
) -> Option<Finding> {
    let Action::Redirect { url, .. } = &rule.action else { return None };
    let captures = rule.conditions.iter().any(Condition::is_regex);
    if !captures || fixes_host(url) {
        return None;
    }
    // An empty group at a target's start joins the slashes around it, as in `/$1/$2`.
    let groups = groups_in(url).unique().take(MAX_EMPTY_GROUPS + 1).collect_vec();
    let tries = (0..groups.len()).map(|count| &groups[..count]).cartesian_product(ESCAPES);
    let (sampling_steps, mut tried) = (4 * rule.regex_bytes(), HashSet::new());
    for (empty_groups, escape) in tries {
        budget.spend(sampling_steps).ok()?;
        let paths = examples.paths(escape, empty_groups);
        let mut new_paths = paths.filter(|path| tried.insert(path.clone()));
        if let Some(finding) = new_paths.find_map(|path| leaves_site(rule, examples, &path, budget))
        {
            return Some(finding);
        }
    }
    None
}

fn leaves_site(
    rule: &Rule,
    examples: &Examples<'_>,
    path: &str,
    budget: &mut Budget,
) -> Option<Finding> {
    let (request, effect) = examples.applied_to(path, budget)?;
    let Effect::Redirect { location, .. } = effect else { return None };
    let (next, template) = (request.follow(&location).ok()?, rule.template()?);
    let is_chosen = |host: &str| next.host().ends_with(host) && !template.contains(host);
    let is_other_site = next.host() != request.host() && !next.host().starts_with('.');
    (is_other_site && FOREIGN_HOSTS.into_iter().any(is_chosen)).then(|| {
        let message = format!(
            "{} is sent to {}, another site: start the target with a whole URL up to its first /, such as {}",
            quote_request(request.url(), &request),
            quote(&location),
            quote(&format!("https://{}/$1", request.host()))
        );
        Finding::new(FindingCode::Unsafe, rule, message)
    })
}

/// Whether no group can change the host.
pub(super) fn fixes_host(template: &str) -> bool {
    let Some((fixed, _)) = template.split_once('$') else { return true };
    match fixed.strip_prefix('/') {
        Some(path) => !path.is_empty(),
        None => fixed.split_once("://").is_some_and(|(_, rest)| rest.contains(['/', '?', '#'])),
    }
}
