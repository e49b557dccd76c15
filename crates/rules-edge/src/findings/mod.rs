//! What is wrong with a host's rules. A finding is either certain from the rules' text, or shown by an example request.

mod backtracking;
mod conditions;
mod examples;
mod finding;
mod implication;
mod journeys;
mod outline;
mod sample;
mod shadowing;
mod targets;

pub use finding::{Finding, FindingCode, Findings};

use crate::{Action, Budget, GaveUp, HostRules, Kind, Request, Rule, cloudfront};
use examples::Examples;
use finding::{first_few, quote};
use itertools::Itertools;
use journeys::Journeys;
use std::cmp::Reverse;

/// Leaves room in Lambda's 6 MB for the findings of the last rule.
const ANSWER_BYTES: usize = 4 << 20;

/// The regexes of the rules that one answer judges. Compiled, they take up to 135 times as much memory.
const ANSWER_REGEX_BYTES: usize = 1 << 20;

/// The regexes of a search for loops, which cannot be split into answers.
const LOOPS_REGEX_BYTES: usize = 4 << 20;

/// All conditions of such a search. The largest `_redirects` file fits, though its rules hold each source twice.
const LOOPS_CONDITION_BYTES: usize = 8 << 20;

/// What indexing costs for each byte of a condition. An import may search, and so index, several times.
const INDEX_STEPS: usize = 6;

/// A host whose rules are judged.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// In lower case.
    pub host: &'a str,
    /// The host's own rules.
    pub rules: &'a HostRules,
    /// Other hosts of the target, through which redirects are followed. See [`hosts_redirected_to`].
    pub others: &'a [(String, HostRules)],
}

impl<'a> Site<'a> {
    /// Judges the rules in order from the key `from`, until the budget is spent or the answer is full.
    /// At least one rule is judged, so that going on always comes to an end.
    pub fn findings(&self, from: Option<&str>, budget: &mut Budget) -> Findings {
        let (home, mut journeys) = (self.home(), Journeys::new(*self));
        let (mut findings, mut bytes, mut regex_bytes, mut must_stop) = (Vec::new(), 0, 0, false);
        let rules =
            [Kind::Redirect, Kind::Rewrite].into_iter().flat_map(|kind| self.rules.rules(kind));
        for rule in rules.skip_while(|rule| from.is_some_and(|from| rule.sk.as_str() < from)) {
            if must_stop {
                return Findings { findings, unfinished_from: Some(rule.sk.clone()) };
            }
            let (found, steps) = journeys
                .metered(|journeys, share| self.judge(rule, home.as_ref(), journeys, share));
            bytes += found.iter().map(Finding::json_bytes).sum::<usize>();
            findings.extend(found);
            regex_bytes += if rule.disabled { 0 } else { rule.regex_bytes() };
            must_stop = budget.spend(steps).is_err()
                || bytes > ANSWER_BYTES
                || regex_bytes > ANSWER_REGEX_BYTES;
        }
        Findings { findings, unfinished_from: None }
    }

    /// A finding for each of the host's redirects that is part of a loop, and none for those that only lead into one.
    /// A rule that [`Self::findings`] calls unchecked is not known to loop, and gets none.
    pub fn loops(&self, budget: &mut Budget) -> Result<Vec<Finding>, GaveUp> {
        let Some(home) = self.home() else { return Ok(Vec::new()) };
        let rules = self.rules.on_page(Kind::Redirect).iter().filter(|rule| !rule.disabled);
        let conditions = rules.clone().flat_map(|rule| &rule.conditions);
        let bytes: usize = conditions.map(|condition| condition.value.len()).sum();
        if bytes > LOOPS_CONDITION_BYTES || self.rules.redirect_regex_bytes() > LOOPS_REGEX_BYTES {
            return Err(GaveUp);
        }
        budget.spend(INDEX_STEPS * bytes)?;
        let mut journeys = Journeys::new(*self);
        for rule in rules {
            let ((), steps) = journeys.metered(|journeys, share| {
                let examples = Examples::new(self.rules, rule, &home, share);
                for (request, effect) in examples.applied(share) {
                    journeys.judge(rule, &request, &effect, examples.are_plain(), share);
                }
            });
            budget.spend(steps)?;
        }
        Ok(journeys.into_loops())
    }

    /// A request for `/`, unless no browser can ask for the host.
    fn home(&self) -> Option<Request> {
        Request::new(self.host, "/").ok().filter(|_| !self.host.contains('*'))
    }

    fn judge(
        &self,
        rule: &'a Rule,
        home: Option<&Request>,
        journeys: &mut Journeys<'a>,
        budget: &mut Budget,
    ) -> Vec<Finding> {
        let mut found = rejections(rule);
        if rule.disabled {
            return found;
        }
        let Some(home) = home else {
            let message = "the edge looks rules up by the request's exact host, which is never this one: \
                add the rule to each host by its own name";
            found.push(Finding::new(FindingCode::NeverMatches, rule, message));
            return found;
        };
        if let Action::Unreadable(reason) = rule.action {
            let harm = if rule.breaks_edge() {
                ", and the edge applies no later rule of its type"
            } else {
                ""
            };
            let message =
                format!("this is no valid rule, since {reason}{harm}: correct it, or delete it");
            return vec![Finding::new(FindingCode::Surprising, rule, message)];
        }
        let unread = self.beyond_page(rule);
        let of_conditions = conditions::judge(rule, home, budget);
        let may_apply = unread.is_none()
            && of_conditions.iter().all(|finding| finding.code != FindingCode::NeverMatches);
        found.extend(unread.into_iter().chain(of_conditions).chain(targets::surprises(rule)));
        // This comes first, since a regex that stalls can use up the budget on the examples.
        found.extend(backtracking::judge(rule, budget));
        if may_apply {
            found.extend(self.judge_by_examples(rule, home, journeys, budget));
        }
        if budget.left() == 0 && found.iter().all(|it| it.code != FindingCode::Unchecked) {
            found.push(Finding::too_slow(rule, None));
        }
        found
    }

    fn judge_by_examples(
        &self,
        rule: &'a Rule,
        home: &Request,
        journeys: &mut Journeys<'a>,
        budget: &mut Budget,
    ) -> Vec<Finding> {
        let examples = Examples::new(self.rules, rule, home, budget);
        let applied = examples.applied(budget);
        let mut found = Vec::new();
        if applied.is_empty() && examples.slow_rule().is_none() {
            let shadowed = shadowing::judge(self.rules, rule, &examples, budget);
            found.extend(
                shadowed.or_else(|| journeys.judge_without_example(rule, &examples, budget)),
            );
        }
        // Later examples are odd ones, such as `/.html`, whose chains do not matter.
        let of_journeys = applied.iter().enumerate().filter_map(|(index, (request, effect))| {
            let finding = journeys.judge(rule, request, effect, examples.are_plain(), budget)?;
            (index == 0 || finding.code != FindingCode::Chain).then_some(finding)
        });
        found.extend(of_journeys.min_by_key(|finding| finding.code));
        found.extend(targets::open_redirect(rule, &examples, budget));
        if let Some(slow) = examples.slow_rule() {
            found.retain(|finding| finding.code != FindingCode::Unchecked);
            found.push(Finding::too_slow(rule, Some(slow)));
        }
        found
    }

    fn beyond_page(&self, rule: &Rule) -> Option<Finding> {
        let first =
            self.rules.beyond_page(rule.kind).first().filter(|first| first.sk <= rule.sk)?;
        let message = format!(
            "the edge reads only the first 1 MB of rules, which ends before {}: delete disabled rules, or merge some",
            first.sk
        );
        Some(Finding::new(FindingCode::BeyondEdgePage, rule, message))
    }
}

fn rejections(rule: &Rule) -> Vec<Finding> {
    let Action::Rewrite { origin, path_and_query, .. } = &rule.action else { return Vec::new() };
    let refusals = cloudfront::of_rewrite(origin.as_ref(), path_and_query.as_deref());
    let finding = |refusal: cloudfront::Refusal| {
        let message = format!("{} {}", quote(&refusal.pointer), refusal.message);
        Finding::new(FindingCode::RejectedByCloudfront, rule, message)
    };
    first_few(refusals.into_iter().map(finding).collect())
}

/// The other hosts that a host's redirects name, the most used first.
pub fn hosts_redirected_to(host: &str, rules: &HostRules) -> Vec<String> {
    let enabled = rules.on_page(Kind::Redirect).iter().filter(|rule| !rule.disabled);
    let named = enabled.filter_map(|rule| {
        // A group may follow the host at once, as in https://www.example.org$1.
        let fixed_part = rule.template()?.split('$').next()?;
        Some(Request::new(host, fixed_part).ok()?.host().to_owned())
    });
    others_by_use(named, host)
}

/// Each host but `own` once, the most named first.
pub(crate) fn others_by_use(named: impl Iterator<Item = String>, own: &str) -> Vec<String> {
    let uses = named.filter(|host| host != own).counts();
    let ranked = uses.into_iter().map(|(host, uses)| (Reverse(uses), host)).sorted();
    ranked.map(|(_, host)| host).collect()
}
