//! Makes up requests that a rule matches.

use super::implication::is_negative;
use super::sample::Style;
use crate::listing::has_groups;
use crate::{Budget, Condition, Effect, HostRules, Kind, Request, Rule, Subject};
use itertools::Itertools;
use std::cell::Cell;
use std::collections::BTreeMap;

/// What stands for `*` and `.*` in an ordinary example.
pub(super) const WORD: &str = "example";

/// Stands for them where an earlier rule takes the word, and for `\d+`.
const NUMBER: &str = "2468";

/// One of these is outside nearly every list of countries.
const COUNTRIES: [&str; 4] = ["US", "DE", "JP", "AQ"];

/// How many requests are followed from a rule whose target depends on the request.
const JOURNEYS_PER_RULE: usize = 4;

pub(super) struct Examples<'a> {
    rules: &'a HostRules,
    rule: &'a Rule,
    home: &'a Request,
    /// `home` with the headers and country that the rule asks for, if it asks for any.
    visitor: Option<Request>,
    /// The rule that took too long on an example. No more are tried then.
    slow_rule: Cell<Option<&'a Rule>>,
}

impl<'a> Examples<'a> {
    pub fn new(
        rules: &'a HostRules,
        rule: &'a Rule,
        home: &'a Request,
        budget: &mut Budget,
    ) -> Self {
        let (mut visitor, mut headers) = (None, BTreeMap::new());
        for condition in rule.conditions.iter().filter(|condition| !condition.sees_url()) {
            if !holds(condition, visitor.as_ref().unwrap_or(home), budget) {
                visitor = meet(condition, home, &mut headers, budget).or(visitor);
            }
        }
        let visitor = with_country(rule, visitor.as_ref().unwrap_or(home), budget).or(visitor);
        Self { rules, rule, home, visitor, slow_rule: Cell::new(None) }
    }

    /// Whether the requests consist of a URL alone.
    pub fn are_plain(&self) -> bool {
        self.visitor.is_none()
    }

    /// Whether the requests meet all conditions but those on the URL.
    pub fn have_right_headers(&self, budget: &mut Budget) -> bool {
        self.rule.conditions.iter().all(|it| it.sees_url() || holds(it, self.home(), budget))
    }

    pub fn home(&self) -> &Request {
        self.visitor.as_ref().unwrap_or(self.home)
    }

    pub fn slow_rule(&self) -> Option<&'a Rule> {
        self.slow_rule.get()
    }

    /// Some requests to which the edge applies this rule and no other, with what it does to each.
    pub fn applied(&self, budget: &mut Budget) -> Vec<(Request, Effect)> {
        let target_varies =
            self.rule.kind == Kind::Redirect && self.rule.template().is_some_and(has_groups);
        // A rule that matches its own target loops, however hard its source is to guess.
        let target = self.rule.template().filter(|it| !target_varies && it.starts_with('/'));
        let paths = [WORD, NUMBER].into_iter().flat_map(|filler| self.paths(filler, &[]));
        let applied = paths
            .chain(target.map(String::from))
            .unique()
            .filter_map(|path| self.applied_to(&path, budget));
        applied.take(if target_varies { JOURNEYS_PER_RULE } else { 1 }).collect()
    }

    /// Paths, with any query, that the rule may match. These groups are left empty where a regex allows it.
    pub fn paths<'b>(
        &'b self,
        filler: &'b str,
        empty_groups: &'b [usize],
    ) -> impl Iterator<Item = String> {
        let (rule, texts) = (self.rule, move |source| texts(source, filler, empty_groups));
        let own = sources(rule).flat_map(texts).filter_map(path_in);
        // Several sources mostly ask for a path and for parts of its query.
        let joined = [("?", "&"), ("/", "/")].into_iter().filter_map(move |(first, further)| {
            sources(rule).nth(1)?;
            let mut parts = sources(rule).filter_map(|source| texts(source).into_iter().next());
            let path = parts.next()?;
            let mut rest = parts.map(|part| part.trim_start_matches(['?', '&', '/']).to_owned());
            path_in(format!("{path}{first}{}", rest.join(further)))
        });
        own.chain(joined).chain([format!("/{filler}"), "/".to_owned()]).unique()
    }

    /// The request for a path, if the rule matches it.
    pub fn request(&self, path: &str, budget: &mut Budget) -> Option<Request> {
        if self.slow_rule().is_some() {
            return None;
        }
        let request = visit(self.home(), path, budget)?;
        let matches = budget.share(|share| self.rule.matches(&request, share));
        self.slow_rule.set(matches.is_err().then_some(self.rule));
        matches.ok()?.then_some(request)
    }

    /// The request for a path and what the edge does to it, if it certainly applies this rule.
    pub fn applied_to(&self, path: &str, budget: &mut Budget) -> Option<(Request, Effect)> {
        let request = self.request(path, budget)?;
        let decision = self.rules.decide(&request, budget);
        self.slow_rule.set(decision.gave_up.first().copied());
        let (applied, effect) = decision.applied?;
        (applied.sk == self.rule.sk && decision.gave_up.is_empty()).then_some((request, effect))
    }
}

/// The same visitor's request for a path on the same host, also if the path starts with `//`.
pub(super) fn visit(visitor: &Request, path: &str, budget: &mut Budget) -> Option<Request> {
    budget.spend(url_steps(path)).ok()?;
    visitor.follow(&format!("https://{}{path}", visitor.host())).ok()
}

/// The cost of making a request from text.
pub(super) fn url_steps(url: &str) -> usize {
    200 + 4 * url.len()
}

/// The conditions that say what the URL must be.
pub(super) fn sources(rule: &Rule) -> impl Iterator<Item = &Condition> {
    rule.conditions.iter().filter(|condition| condition.sees_url() && !is_negative(condition))
}

fn holds(condition: &Condition, request: &Request, budget: &mut Budget) -> bool {
    budget.share(|share| condition.holds(request, share)).unwrap_or(false)
}

/// The visitor in a country that meets all the rule's conditions on it, if it has any.
fn with_country(rule: &Rule, visitor: &Request, budget: &mut Budget) -> Option<Request> {
    let conditions = || rule.conditions.iter().filter(|it| it.subject() == Subject::Country);
    conditions().next()?;
    let named = conditions().flat_map(|condition| texts(condition, WORD, &[]));
    let codes = named.filter(|code| code.len() == 2).chain(COUNTRIES.map(String::from)).unique();
    codes
        .map(|code| visitor.clone().with_country(&code))
        .find(|request| conditions().all(|condition| holds(condition, request, budget)))
}

/// Adds to `headers` what makes the condition hold, and returns a request with them.
fn meet<'a>(
    condition: &'a Condition,
    home: &Request,
    headers: &mut BTreeMap<&'a str, String>,
    budget: &mut Budget,
) -> Option<Request> {
    let name = match condition.subject() {
        Subject::Cookies => "cookie",
        Subject::Header => condition.header_name.as_deref()?,
        _ => return None,
    };
    // The countries serve as other values, which meet a negated condition.
    let texts = texts(condition, WORD, &[]).into_iter().take(4).chain(COUNTRIES.map(String::from));
    for text in texts {
        let value = headers.get(name).into_iter().chain([&text]).join("; ");
        // A request keeps the first value of each name.
        let mut request = home.clone().with_header(name, &value);
        for (name, value) in headers.iter() {
            budget.spend(50 + value.len()).ok()?;
            request = request.with_header(name, value);
        }
        if holds(condition, &request, budget) {
            headers.insert(name, value);
            return Some(request);
        }
    }
    None
}

/// Texts for which the condition's comparison is likely to succeed.
fn texts(condition: &Condition, filler: &str, empty_groups: &[usize]) -> Vec<String> {
    match condition.regex() {
        Some(Ok(regex)) => Style::all(filler)
            .map(|style| Style { empty_groups, ..style }.sample(regex.tree()))
            .into(),
        Some(Err(_)) => Vec::new(),
        None => condition.pieces().map(|piece| piece.replace('*', filler)).collect(),
    }
}

/// The path of a whole URL, or else the text as a path.
fn path_in(text: String) -> Option<String> {
    match text.split_once("://") {
        Some((scheme, rest)) if !scheme.contains(['/', '?', '=']) => {
            Some(rest[rest.find('/')?..].to_owned())
        }
        _ if text.starts_with('/') => Some(text),
        _ => Some(format!("/{text}")),
    }
}
