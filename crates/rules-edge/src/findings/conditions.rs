//! Finds conditions that no browser's request meets, or that the edge reads otherwise than they look.

use super::examples::{sources, visit};
use super::finding::{Finding, FindingCode, first_few, quote};
use super::implication::{Premise, fits_everything, is_negative};
use super::outline::{Outline, flatten};
use crate::regex::{Error, Node};
use crate::request::ALWAYS_ENCODED;
use crate::{Budget, Condition, Request, Rule, Subject, cloudfront, lower_case};
use FindingCode::{NeverMatches, Surprising};
use percent_encoding::utf8_percent_encode;
use std::borrow::Cow;

pub(super) fn judge(rule: &Rule, home: &Request, budget: &mut Budget) -> Vec<Finding> {
    let faults = rule.conditions.iter().filter_map(|condition| fault(condition, home, budget));
    let mut found: Vec<Finding> =
        faults.map(|(code, message)| Finding::new(code, rule, message)).collect();
    if found.is_empty() {
        found.extend(
            conflict(rule, home, budget).map(|message| Finding::new(NeverMatches, rule, message)),
        );
    }
    found.sort_by_key(|finding| finding.code);
    first_few(found)
}

fn fault(
    condition: &Condition,
    home: &Request,
    budget: &mut Budget,
) -> Option<(FindingCode, String)> {
    budget.spend(50 + 8 * condition.value.len()).ok()?;
    if let Some(reason) = why_nothing_fits(condition, home, budget) {
        let reason = regex_as_text(condition).unwrap_or(reason);
        return Some(match is_negative(condition) {
            true => {
                (Surprising, format!("a negated condition holds for every request, since {reason}"))
            }
            false => (NeverMatches, reason),
        });
    }
    if let Some(reason) = why_always_false(condition, home, budget) {
        return Some((NeverMatches, reason));
    }
    let surprise = regex_as_text(condition).or_else(|| split_path(condition, home, budget));
    surprise.map(|message| (Surprising, message))
}

/// A plain value that was hardly meant letter for letter.
fn regex_as_text(condition: &Condition) -> Option<String> {
    let value = &condition.value;
    let looks_like_regex =
        value.starts_with("^/") || ["(.*)", "(.+)", r"\d+"].iter().any(|it| value.contains(it));
    (looks_like_regex && !condition.is_regex()).then(|| {
        format!(
            "{} looks like a regex, but is compared as text: set matchOperator to regex",
            quote(value)
        )
    })
}

/// Why the comparison, before any negation, fails for every request.
fn why_nothing_fits(condition: &Condition, home: &Request, budget: &mut Budget) -> Option<String> {
    let value = || quote(&condition.value);
    match condition.regex() {
        Some(Err(Error::Invalid(error))) => {
            return Some(format!(
                "{} is no regular expression in JavaScript ({error}): correct it",
                value()
            ));
        }
        None if condition.pieces().next().is_none() => {
            return Some(
                "the edge splits a value at spaces, and one of only spaces matches nothing: \
                write a value, or remove the condition"
                    .into(),
            );
        }
        _ if !condition.sees_url() => return None,
        _ => {}
    }
    let (written, patterns) = (spellings(condition), Outline::of(condition).patterns);
    let obstacles = written
        .zip(&patterns)
        .map(|(text, pattern)| obstacle(condition, text, pattern, home, budget));
    let first = obstacles.collect::<Option<Vec<String>>>().and_then(|all| all.into_iter().next());
    first.or_else(|| {
        let regex = condition.regex()?.as_ref().ok()?;
        excludes_slash(regex.tree()).then(|| match condition.subject() {
            Subject::Path | Subject::PathAndQuery => {
                format!("{} allows no /, with which every path starts: add it", value())
            }
            _ => not_this_url(&condition.value, home),
        })
    })
}

/// The text that the user wrote for each pattern of the outline.
fn spellings(condition: &Condition) -> Box<dyn Iterator<Item = &str> + '_> {
    match condition.is_regex() {
        true => Box::new(std::iter::repeat(condition.value.as_str())),
        false => Box::new(condition.pieces()),
    }
}

/// Why no browser's URL fits a pattern, for which the user wrote `text`.
fn obstacle(
    condition: &Condition,
    text: &str,
    pattern: &str,
    home: &Request,
    budget: &mut Budget,
) -> Option<String> {
    budget.spend(20 + 8 * text.len()).ok()?;
    let folded = if condition.case_sensitive || condition.is_regex() {
        pattern.to_owned()
    } else {
        lower_case(pattern)
    };
    if matches!(condition.subject(), Subject::Url | Subject::UrlWithoutQuery) {
        let (start, fixed) = (home.url(), folded.split('*').next()?.to_ascii_lowercase());
        if !(fixed.starts_with(start) || pattern.contains('*') && start.starts_with(&fixed)) {
            return Some(not_this_url(text, home));
        }
    } else if !pattern.starts_with(['/', '*']) {
        return Some(match Request::new(home.host(), pattern) {
            Ok(url) => format!(
                "{} is a whole URL, but is compared with the path: write {}",
                quote(text),
                quote(url.path_and_query())
            ),
            Err(_) => format!("{} lacks the / with which every path starts: add it", quote(text)),
        });
    }
    if pattern.contains('#') {
        return Some(format!(
            "{} has a #, and browsers send nothing from there on: remove that part",
            quote(text)
        ));
    }
    let sent = if encode(&folded) != folded {
        encode(text).into_owned()
    } else if !condition.is_regex()
        && pattern.starts_with('/')
        && pattern.is_ascii()
        && !pattern.contains('*')
    {
        let request = visit(home, pattern, budget)?;
        (request.path_and_query() != pattern).then(|| request.path_and_query().to_owned())?
    } else {
        return None;
    };
    Some(format!(
        "browsers send {} as {}, which the edge does not decode: write that",
        quote(text),
        quote(&sent)
    ))
}

fn not_this_url(text: &str, home: &Request) -> String {
    format!(
        "{} is compared with the whole URL, which for the edge always starts with {}: match that, or the path alone",
        quote(text),
        quote(home.url())
    )
}

fn encode(text: &str) -> Cow<'_, str> {
    utf8_percent_encode(text, ALWAYS_ENCODED).into()
}

/// Whether a regex covers its whole subject, and yet no part of it matches a `/`.
fn excludes_slash(tree: &Node) -> bool {
    fn takes_slash(node: &Node) -> bool {
        match node {
            Node::Unit(unit) => *unit == u16::from(b'/'),
            Node::Class(class) => class.contains(b'/'.into()),
            Node::Sequence(parts) | Node::Either(parts) => parts.iter().any(takes_slash),
            Node::Group { inner, .. } | Node::Repeat { inner, .. } => takes_slash(inner),
            Node::Backreference(_) => true,
            Node::Start | Node::End | Node::Boundary { .. } | Node::Look { .. } => false,
        }
    }
    let mut parts = Vec::new();
    flatten(tree, &mut parts);
    matches!(parts.as_slice(), [Node::Start, .., Node::End]) && !takes_slash(tree)
}

/// Why a condition fails whose subject is the same in every request, or that negates everything.
fn why_always_false(condition: &Condition, home: &Request, budget: &mut Budget) -> Option<String> {
    let hidden_header = condition.header_name.as_deref().filter(|name| cloudfront::is_hidden(name));
    let reason = match (condition.subject(), hidden_header) {
        (Subject::Host, _) => format!(
            "these rules see only requests for {}, which the condition on {} excludes: move the rule to the host that is meant",
            quote(home.host()),
            quote(&condition.value)
        ),
        (Subject::Protocol, _) => {
            "CloudFront does not tell the edge the protocol, so it is always https there: \
            redirect plain HTTP with the behaviour's viewer protocol policy"
                .to_owned()
        }
        (Subject::Header, Some(name)) => {
            format!(
                "CloudFront hides the header {} from the edge: remove the condition",
                quote(name)
            )
        }
        _ if is_negative(condition) && fits_everything(condition, budget) => {
            let value = quote(&condition.value);
            return Some(format!(
                "{value} fits everything, even an absent header, so its negation never holds: narrow it"
            ));
        }
        _ => return None,
    };
    (!condition.holds(home, budget).ok()?).then_some(reason)
}

/// A value with spaces, of which some piece was hardly meant as an alternative.
fn split_path(condition: &Condition, home: &Request, budget: &mut Budget) -> Option<String> {
    if condition.is_regex() || !condition.sees_url() || condition.pieces().nth(1).is_none() {
        return None;
    }
    let value = condition.value.trim_matches(' ');
    let is_word =
        |piece: &str| !piece.starts_with(['/', '*', '.', '?', '&']) && !piece.contains([':', '=']);
    if value.starts_with('/') && condition.pieces().any(is_word) {
        return Some(format!(
            "the edge splits {} at each space, into alternatives: for one path, write {}",
            quote(value),
            quote(&encode(value))
        ));
    }
    let patterns = Outline::of(condition).patterns;
    let mut pieces = condition.pieces().zip(&patterns);
    let reason =
        pieces.find_map(|(piece, pattern)| obstacle(condition, piece, pattern, home, budget))?;
    Some(format!("one alternative matches nothing, since {reason}"))
}

/// Why the conditions cannot hold together.
fn conflict(rule: &Rule, home: &Request, budget: &mut Budget) -> Option<String> {
    if rule.is_never_applied() {
        return Some("the edge skips a redirect that has a country and also a header, cookie or protocol condition: \
            remove one of them".into());
    }
    let on_url = || rule.conditions.iter().filter(|condition| condition.sees_url());
    on_url().nth(1)?;
    sources(rule).find_map(|condition| {
        let patterns = Outline::of(condition).patterns;
        let other = on_url().filter(|other| !std::ptr::eq(*other, condition)).find(|other| {
            let mut premises = patterns.iter().map(|pattern| Premise { condition, pattern });
            premises.all(|premise| premise.settles(other, home, budget) == Some(false))
        })?;
        Some(format!(
            "all conditions must hold, and no path meets both that on {} and that on {}: \
            for either of two paths, put both in one value, with a space between",
            quote(&condition.value),
            quote(&other.value)
        ))
    })
}
