//! The rules of one host, as the edge loads them and chooses among them.

use crate::index::Index;
use crate::version::Version;
use crate::{Action, Budget, Effect, Kind, Request, Rule};
use itertools::Itertools;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::OnceLock;

/// What one Query returns. The edge makes one for each kind, and never asks for the next page.
pub const PAGE_BYTES: usize = 1 << 20;

/// A host's rules, compiled and indexed.
#[derive(Debug, Clone, Default)]
pub struct HostRules {
    redirects: Phase,
    rewrites: Phase,
}

/// The rules of one kind, in the order of `sk`.
#[derive(Debug, Clone, Default)]
struct Phase {
    rules: Vec<Rule>,
    on_page: usize,
    /// Built for the first request, since some jobs only list the rules.
    index: OnceLock<Index>,
    /// The redirects by country, which [`Self::index`] leaves out.
    deferred: OnceLock<Index>,
}

/// What the edge does with one request.
#[derive(Debug, Clone, Default)]
pub struct Decision<'a> {
    /// The rule that applies. With none, the request passes unchanged.
    pub applied: Option<(&'a Rule, Effect)>,
    /// The rules that took too long, and are assumed not to match.
    pub gave_up: Vec<&'a Rule>,
    /// The unreadable rules that the edge reached.
    pub unreadable: Vec<&'a Rule>,
}

impl HostRules {
    /// Reads items in any order. An item replaces an earlier one with the same `sk`.
    pub fn new<'a>(items: impl IntoIterator<Item = &'a Value>) -> Self {
        Self::with_page(items, PAGE_BYTES)
    }

    /// The same, as if the edge read every page.
    pub fn unpaged<'a>(items: impl IntoIterator<Item = &'a Value>) -> Self {
        Self::with_page(items, usize::MAX)
    }

    fn with_page<'a>(items: impl IntoIterator<Item = &'a Value>, page_bytes: usize) -> Self {
        let mut by_sk = BTreeMap::new();
        by_sk.extend(items.into_iter().map(|item| (item["sk"].as_str(), item)));
        let rules = by_sk.into_values().filter_map(Rule::read);
        let (redirects, rewrites) = rules.partition(|rule| rule.kind == Kind::Redirect);
        Self {
            redirects: Phase::new(redirects, page_bytes),
            rewrites: Phase::new(rewrites, page_bytes),
        }
    }

    /// Keeps only the redirects that the edge loads, which is all that decides where a browser is sent.
    pub fn into_loaded_redirects(self) -> Self {
        let mut redirects = self.redirects;
        redirects.rules.truncate(redirects.on_page);
        redirects.rules.shrink_to_fit();
        Self { redirects, rewrites: Phase::default() }
    }

    /// The length of the regexes in the enabled redirects that the edge loads.
    pub fn redirect_regex_bytes(&self) -> usize {
        self.redirects.enabled().map(|(_, rule)| rule.regex_bytes()).sum()
    }

    fn phase(&self, kind: Kind) -> &Phase {
        match kind {
            Kind::Redirect => &self.redirects,
            Kind::Rewrite => &self.rewrites,
        }
    }

    /// All rules of a kind in the order of `sk`, also the disabled ones.
    pub fn rules(&self, kind: Kind) -> &[Rule] {
        &self.phase(kind).rules
    }

    /// Those of [`Self::rules`] that the edge loads.
    pub fn on_page(&self, kind: Kind) -> &[Rule] {
        &self.rules(kind)[..self.phase(kind).on_page]
    }

    /// Those of [`Self::rules`] that the edge never loads.
    pub fn beyond_page(&self, kind: Kind) -> &[Rule] {
        &self.rules(kind)[self.phase(kind).on_page..]
    }

    /// The enabled rules on the page that match, and seldom many others, in the order of `sk`.
    pub fn candidates<'a>(
        &'a self,
        kind: Kind,
        request: &Request,
    ) -> impl Iterator<Item = &'a Rule> + use<'a> {
        let phase = self.phase(kind);
        let candidates =
            phase.candidates(request).merge_by(phase.deferred(request), |a, b| a.sk <= b.sk);
        candidates.filter(|rule| !matches!(rule.action, Action::Unreadable(_)))
    }

    /// Runs both phases on one request. No rule gets more than an eighth of the budget.
    pub fn decide(&self, request: &Request, budget: &mut Budget) -> Decision<'_> {
        self.decide_in(Version::Latest, request, budget)
    }

    pub(crate) fn decide_in(
        &self,
        version: Version,
        request: &Request,
        budget: &mut Budget,
    ) -> Decision<'_> {
        let mut decision = Decision::default();
        // This pays for the index. If it cannot, the first candidate gives up.
        budget.spend(request.url().len()).ok();
        decision.choose(self.redirects.candidates(request), version, request, budget);
        // CloudFront knows the country only after the phase in which the other redirects run.
        if decision.applied.is_none() && request.country().is_some() {
            decision.choose(self.redirects.deferred(request), version, request, budget);
        }
        if decision.applied.is_none() {
            decision.choose(self.rewrites.candidates(request), version, request, budget);
        }
        decision
    }
}

impl Phase {
    fn new(rules: Vec<Rule>, page_bytes: usize) -> Self {
        // DynamoDB stops once it has read a full page, so the item that crosses the limit is the last.
        let starts =
            rules.iter().scan(0, |read, it| Some(std::mem::replace(read, *read + it.item_bytes)));
        let on_page = starts.take_while(|start| *start < page_bytes).count();
        Self { rules, on_page, ..Self::default() }
    }

    /// The enabled rules on the page, with their positions.
    fn enabled(&self) -> impl Iterator<Item = (usize, &Rule)> {
        self.rules[..self.on_page].iter().enumerate().filter(|(_, rule)| !rule.disabled)
    }

    fn candidates<'a>(&'a self, request: &Request) -> impl Iterator<Item = &'a Rule> + use<'a> {
        let build = || Index::new(self.enabled().filter(|(_, rule)| !rule.is_deferred()));
        self.index.get_or_init(build).candidates(request).map(|position| &self.rules[position])
    }

    fn deferred<'a>(&'a self, request: &Request) -> impl Iterator<Item = &'a Rule> + use<'a> {
        let build =
            || Index::new(self.enabled().filter(|(_, it)| it.is_deferred() || it.breaks_edge()));
        self.deferred.get_or_init(build).candidates(request).map(|position| &self.rules[position])
    }
}

impl<'a> Decision<'a> {
    /// Applies the first of `rules` that matches.
    pub(crate) fn choose(
        &mut self,
        rules: impl Iterator<Item = &'a Rule>,
        version: Version,
        request: &Request,
        budget: &mut Budget,
    ) {
        for rule in rules {
            if budget.spend(8 + rule.conditions.len()).is_err() {
                self.gave_up.push(rule);
                return;
            }
            if matches!(rule.action, Action::Unreadable(_)) {
                self.unreadable.push(rule);
            }
            match budget.share(|share| rule.apply_in(version, request, share)) {
                Ok(Some(effect)) => {
                    self.applied = Some((rule, effect));
                    return;
                }
                Ok(None) if rule.breaks_edge() => return,
                Ok(None) => {}
                Err(_) => self.gave_up.push(rule),
            }
        }
    }
}
