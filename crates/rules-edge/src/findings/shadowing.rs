//! Finds rules whose every request is taken by rules that the edge tries first.

use super::examples::{Examples, WORD, sources, visit};
use super::finding::{Finding, FindingCode};
use super::implication::{Premise, always_holds, are_alike, is_negative};
use super::outline::Outline;
use crate::{Budget, Condition, HostRules, Kind, Request, Rule};

pub(super) fn judge(
    rules: &HostRules,
    rule: &Rule,
    examples: &Examples<'_>,
    budget: &mut Budget,
) -> Option<Finding> {
    let home = examples.home();
    let example = examples.paths(WORD, &[]).find_map(|path| examples.request(&path, budget));
    let request = example.as_ref().unwrap_or(home);
    let whole = Claim { rule, narrowed: None, home };
    let other = whole
        .first_taker(rules, request, budget)
        .or_else(|| whole.takers_of_parts(rules, budget))?;
    let advice = match (other.kind, rule.kind) {
        (Kind::Redirect, Kind::Rewrite) => {
            "Redirects come before all rewrites: narrow the redirect"
        }
        (Kind::Redirect, _) if rule.has_country() && !other.has_country() => {
            "Redirects with a country come after all others: narrow the other rule"
        }
        _ => "If it is the narrower rule, give it a lower priority number than that one",
    };
    let message = format!(
        "this rule never applies, since {} takes its requests first. {advice}, or else delete this one",
        other.sk
    );
    Some(Finding::new(FindingCode::Shadowed, rule, message).with_other(Some(other)))
}

/// The requests that a rule matches, or those that it matches by one alternative of a condition.
#[derive(Clone, Copy)]
struct Claim<'a> {
    rule: &'a Rule,
    narrowed: Option<Premise<'a>>,
    home: &'a Request,
}

impl Claim<'_> {
    /// Each alternative of the source may be taken by another rule. This is the taker of the first.
    fn takers_of_parts<'r>(self, rules: &'r HostRules, budget: &mut Budget) -> Option<&'r Rule> {
        let condition = sources(self.rule).next()?;
        let outline = Outline::of(condition);
        let takers = outline.patterns.iter().map(|pattern| {
            let path =
                format!("/{}", pattern.strip_prefix('/').unwrap_or(pattern).replace('*', WORD));
            let part = Claim { narrowed: Some(Premise { condition, pattern }), ..self };
            part.first_taker(rules, &visit(self.home, &path, budget)?, budget)
        });
        takers.collect::<Option<Vec<_>>>()?.first().copied()
    }

    /// A rule that takes all of the requests also matches `request`, so the index finds it.
    fn first_taker<'r>(
        self,
        rules: &'r HostRules,
        request: &Request,
        budget: &mut Budget,
    ) -> Option<&'r Rule> {
        let is_deferred = self.rule.is_deferred();
        let kinds = [Kind::Redirect]
            .into_iter()
            .chain((self.rule.kind == Kind::Rewrite).then_some(Kind::Rewrite));
        let others = kinds.flat_map(|kind| rules.candidates(kind, request));
        for other in others.take_while(|other| is_deferred || other.sk < self.rule.sk) {
            budget.spend(10).ok()?;
            if precedes(other, self.rule)
                && other.conditions.iter().all(|each| self.implies(each, budget))
            {
                return Some(other);
            }
        }
        None
    }

    fn implies(self, other: &Condition, budget: &mut Budget) -> bool {
        self.narrowed.is_some_and(|premise| premise.implies(other, self.home, budget))
            || self.rule.conditions.iter().any(|own| self.follows_from(own, other, budget))
            || always_holds(other, self.home, budget)
    }

    fn follows_from(self, condition: &Condition, other: &Condition, budget: &mut Budget) -> bool {
        let implies = |pattern: &String, budget: &mut Budget| {
            Premise { condition, pattern }.implies(other, self.home, budget)
        };
        budget.spend(50 + 4 * condition.value.len()).is_ok()
            && (are_alike(condition, other)
                || !is_negative(condition)
                    && Outline::of(condition)
                        .patterns
                        .iter()
                        .all(|pattern| implies(pattern, budget)))
    }
}

fn precedes(other: &Rule, rule: &Rule) -> bool {
    match (other.is_deferred(), rule.is_deferred()) {
        (false, true) => true,
        (true, false) => false,
        _ => other.sk < rule.sk && !other.is_never_applied(),
    }
}
