//! Follows redirects to find loops and chains. Where a URL leads is remembered, so that a chain is walked only once.

use super::Site;
use super::examples::{Examples, WORD, url_steps};
use super::finding::{Finding, FindingCode, quote, quote_request};
use super::targets::fixes_host;
use crate::listing::replace_groups;
use crate::trace::MAX_REDIRECTS;
use crate::{Action, BadUrl, Budget, Effect, HostRules, Kind, Request, Rule};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

/// The work for one rule. It is apart from the answer's, so that a rule is judged alike wherever an answer ends.
const RULE_STEPS: u64 = 8_000_000;

/// What each rule adds to the reserve for journeys that are longer than a browser follows.
const RESERVE_STEPS_PER_RULE: u64 = 4_000;

/// The reserve of a small host.
const MIN_RESERVE_STEPS: u64 = 1_000_000;

pub(super) struct Journeys<'a> {
    site: Site<'a>,
    /// By URL, for requests that have no headers and no country.
    known: HashMap<String, Journey<'a>>,
    /// Every loop that was found.
    loops: Vec<Loop<'a>>,
    /// Shared, so that many rules that lead into one long chain cannot each walk all of it.
    reserve: Budget,
}

/// What happens to a request.
#[derive(Clone)]
struct Journey<'a> {
    /// The first redirect, if it is one of the judged host's.
    first: Option<&'a Rule>,
    redirects: usize,
    end: End<'a>,
}

#[derive(Clone)]
enum End<'a> {
    At(Rc<str>),
    /// An index into `loops`.
    Loop(usize),
    /// It was not followed any further, perhaps because of this slow rule of the judged host.
    Unknown(Option<&'a Rule>),
}

/// The findings of the judged host's rules in one loop, by key.
type Loop<'a> = HashMap<&'a str, Finding>;

struct Hop<'a> {
    url: String,
    rule: &'a Rule,
    location: String,
    is_on_site: bool,
}

impl<'a> Hop<'a> {
    fn own_rule(&self) -> Option<&'a Rule> {
        self.is_on_site.then_some(self.rule)
    }
}

impl<'a> Journeys<'a> {
    pub fn new(site: Site<'a>) -> Self {
        let rules = site.rules.on_page(Kind::Redirect).len() as u64;
        let steps = MIN_RESERVE_STEPS + rules * RESERVE_STEPS_PER_RULE;
        Self { site, known: HashMap::new(), loops: Vec::new(), reserve: Budget::new(steps) }
    }

    /// Runs the checks of one rule on a budget of their own. Also gives their steps, with those from the reserve.
    pub fn metered<T>(&mut self, checks: impl FnOnce(&mut Self, &mut Budget) -> T) -> (T, usize) {
        let (mut share, reserve) = (Budget::new(RULE_STEPS), self.reserve.left());
        let found = checks(self, &mut share);
        let steps = (RULE_STEPS - share.left()) + (reserve - self.reserve.left());
        (found, usize::try_from(steps).unwrap_or(usize::MAX))
    }

    /// One finding for each rule that was in a loop, in the order of their keys.
    pub fn into_loops(self) -> Vec<Finding> {
        self.loops.into_iter().rev().flatten().collect::<BTreeMap<_, _>>().into_values().collect()
    }

    /// The loop or chain that starts where `rule` has `effect` on `request`.
    pub fn judge(
        &mut self,
        rule: &Rule,
        request: &Request,
        effect: &Effect,
        is_plain: bool,
        budget: &mut Budget,
    ) -> Option<Finding> {
        let Effect::Redirect { location, .. } = effect else { return None };
        let rest = match request.follow(location) {
            Ok(next) => self.follow(next, is_plain, budget),
            Err(error) => return dead_end(rule, request, location, &error),
        };
        let (redirects, start) = (rest.redirects + 1, quote_request(request.url(), request));
        let too_many = if redirects > MAX_REDIRECTS { ", more than browsers follow" } else { "" };
        let message = match &rest.end {
            End::Unknown(slow) if rest.redirects == 0 => {
                return Some(Finding::too_slow(rule, *slow));
            }
            _ if rest.redirects == 0 => return None,
            End::Loop(index) => match self.loops.get(*index)?.get(rule.sk.as_str()) {
                Some(finding) => return Some(finding.clone()),
                None => format!(
                    "{start} is sent to {}, which leads into a loop: end the loop, or change this target",
                    quote(location)
                ),
            },
            End::At(url) => {
                format!(
                    "{start} takes {redirects} redirects{too_many}: send it straight to {}",
                    quote(url)
                )
            }
            End::Unknown(_) => format!(
                "{start} takes at least {redirects} redirects{too_many}, and could not be followed to its end: \
                send it straight to the last one's target"
            ),
        };
        Some(
            Finding::new(FindingCode::Chain, rule, message)
                .with_other(rest.first.filter(|next| next.sk != rule.sk)),
        )
    }

    /// Says that a redirect for which there is no example is unchecked, unless its target is harmless in any case.
    pub fn judge_without_example(
        &mut self,
        rule: &Rule,
        examples: &Examples<'_>,
        budget: &mut Budget,
    ) -> Option<Finding> {
        let Action::Redirect { url, .. } = &rule.action else { return None };
        let target = examples.home().follow(&replace_groups(url, |_| WORD.to_owned()));
        let is_harmless = target.ok().filter(|_| fixes_host(url)).is_some_and(|target| {
            self.rules_of(target.host()).is_none()
                || examples.have_right_headers(budget) && {
                    let journey = self.follow(target, examples.are_plain(), budget);
                    journey.redirects == 0 && matches!(journey.end, End::At(_))
                }
        });
        let message = "no request was found to which this rule applies, so where it leads was not checked: \
            trace a URL that it is meant for";
        (!is_harmless).then(|| Finding::new(FindingCode::Unchecked, rule, message))
    }

    fn follow(&mut self, request: Request, is_plain: bool, budget: &mut Budget) -> Journey<'a> {
        let mut hops = Vec::new();
        let mut journey = self.walk(request, is_plain, &mut hops, budget);
        for hop in hops.into_iter().rev() {
            journey =
                Journey { first: hop.own_rule(), redirects: journey.redirects + 1, ..journey };
            if is_plain && !matches!(journey.end, End::Unknown(_)) {
                self.known.insert(hop.url, journey.clone());
            }
        }
        journey
    }

    /// Adds to `hops` until the rest of the journey is clear, and returns that rest.
    fn walk(
        &mut self,
        mut request: Request,
        is_plain: bool,
        hops: &mut Vec<Hop<'a>>,
        budget: &mut Budget,
    ) -> Journey<'a> {
        let mut hop_of_url = HashMap::new();
        let mut last_hop_of_rule = HashMap::<*const Rule, usize>::new();
        let end = loop {
            if let Some(known) = self.known.get(request.url()).filter(|_| is_plain) {
                return known.clone();
            }
            if let Some(earlier) = hop_of_url.insert(request.url().to_owned(), hops.len()) {
                break self.add_loop(hops, earlier, &request);
            }
            let Some(rules) = self.rules_of(request.host()) else {
                break End::At(request.url().into());
            };
            let budget = if hops.len() <= MAX_REDIRECTS { &mut *budget } else { &mut self.reserve };
            let decision = rules.decide(&request, budget);
            let is_on_site = request.host() == self.site.host;
            if !decision.gave_up.is_empty() || budget.spend(url_steps(request.url())).is_err() {
                break End::Unknown(decision.gave_up.first().copied().filter(|_| is_on_site));
            }
            let Some((rule, Effect::Redirect { location, .. })) = decision.applied else {
                break End::At(request.url().into());
            };
            let (next, earlier) =
                (request.follow(&location), last_hop_of_rule.insert(rule, hops.len()));
            hops.push(Hop { url: request.url().to_owned(), rule, location, is_on_site });
            // A URL that grows with each round never comes again.
            match (next, earlier) {
                (Ok(next), _) if earlier.is_none() || hops.len() <= MAX_REDIRECTS => request = next,
                (_, Some(earlier)) => break self.add_loop(hops, earlier + 1, &request),
                (_, None) => break End::Unknown(None),
            }
        };
        Journey { first: None, redirects: 0, end }
    }

    fn rules_of(&self, host: &str) -> Option<&'a HostRules> {
        let other =
            || self.site.others.iter().find(|(name, _)| name == host).map(|(_, rules)| rules);
        (host == self.site.host).then_some(self.site.rules).or_else(other)
    }

    /// The hops from `start` on are one round.
    fn add_loop(&mut self, hops: &[Hop<'a>], start: usize, visitor: &Request) -> End<'a> {
        let round = &hops[start..];
        // A URL may have grown since, so a rule's first hop makes the best example.
        let own_hops = hops.iter().rev().filter(|hop| hop.is_on_site);
        let first_hops: HashMap<_, _> = own_hops.map(|hop| (&hop.rule.sk, hop)).collect();
        let with_next =
            round.iter().zip(round.iter().cycle().skip(1)).filter(|(hop, _)| hop.is_on_site);
        let findings = with_next.map(|(hop, next)| {
            let hop = first_hops.get(&hop.rule.sk).copied().unwrap_or(hop);
            let (url, location) = (quote_request(&hop.url, visitor), quote(&hop.location));
            let message = match round.len() {
                1 => format!(
                    "{url} is sent to {location}, which this rule matches again, in a loop: change the target, or narrow the source{}",
                    case_hint(hop)
                ),
                length => format!(
                    "{url} is sent to {location}, which leads back to this rule, in a loop of {length} redirects: \
                    change one of their targets, or remove one"
                ),
            };
            let other = next.own_rule().filter(|other| other.sk != hop.rule.sk);
            (hop.rule.sk.as_str(), Finding::new(FindingCode::Loop, hop.rule, message).with_other(other))
        });
        self.loops.push(findings.collect());
        End::Loop(self.loops.len() - 1)
    }
}

/// Where a group is part of the host, a made-up capture may be at fault.
fn dead_end(rule: &Rule, request: &Request, location: &str, error: &BadUrl) -> Option<Finding> {
    let (url, location) = (quote_request(request.url(), request), quote(location));
    let message = format!("{url} is sent to {location}, which {error}: correct the target");
    fixes_host(rule.template()?).then(|| Finding::new(FindingCode::Surprising, rule, message))
}

fn case_hint(hop: &Hop<'_>) -> &'static str {
    let differs_in_case = hop.rule.conditions.iter().any(|condition| {
        condition.value != hop.location && condition.value.eq_ignore_ascii_case(&hop.location)
    });
    if differs_in_case { " by turning caseSensitive on" } else { "" }
}
