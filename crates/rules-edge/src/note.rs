//! What a trace says besides its outcome: where that is uncertain, or would differ on another edge.

use crate::cloudfront;
use crate::listing::replace_groups;
use crate::version::Version;
use crate::{
    Action, Budget, Decision, Effect, HostRules, Kind, Request, Rule, TemplatePart, template_parts,
};
use url::Url;

/// A remark on a trace.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Note {
    /// What kind of remark it is.
    pub code: NoteCode,
    /// The rule that it is about.
    pub sk: Option<String>,
    /// The remark, in sentences.
    pub message: String,
}

/// The kinds of [`Note`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoteCode {
    /// Another version of the edge function would do something else.
    OtherVersion,
    /// A rule took too long, and is assumed not to match.
    GaveUp,
    /// The edge reaches an item that is no rule.
    UnreadableRule,
    /// A rule would match if the edge loaded it.
    BeyondEdgePage,
    /// CloudFront hides something from the edge function, or rejects a rewrite.
    CloudFront,
    /// The result depends on something that the rules do not tell.
    Uncertain,
    /// The edge finds no rules for the first URL's host.
    UnknownHost,
    /// The browser gets no further.
    BrowserStops,
}

impl NoteCode {
    pub(crate) fn note(self, rule: Option<&Rule>, message: impl Into<String>) -> Note {
        Note { code: self, sk: rule.map(|rule| rule.sk.clone()), message: message.into() }
    }
}

/// Notes on the rules that the decision could not judge.
pub(crate) fn on_unjudged(decision: &Decision<'_>, host: &str) -> impl Iterator<Item = Note> {
    let gave_up = decision.gave_up.iter().map(move |rule| {
        let message = format!(
            "The trace gave up on this rule of {host}, which takes too long to match, and assumes \
             that it does not match. The edge has no such limit, and may time out."
        );
        NoteCode::GaveUp.note(Some(rule), message)
    });
    gave_up.chain(decision.unreadable.iter().filter_map(move |rule| {
        let Action::Unreadable(why) = rule.action else { return None };
        let result = match rule.breaks_edge() {
            true => "The edge fails on it, and applies no later rule of its kind",
            false => "The trace skips it, but the edge may fail on it",
        };
        let message = format!("This rule of {host} cannot be read, as {why}. {result}.");
        Some(NoteCode::UnreadableRule.note(Some(rule), message))
    }))
}

/// Notes on what CloudFront rejects in the applied rule. The latest edge repairs a path that lacks its `/`.
pub(crate) fn on_refusals(rule: &Rule) -> impl Iterator<Item = Note> {
    let (origin, path) = match &rule.action {
        Action::Rewrite { origin, path_and_query, .. } => {
            (origin.as_ref(), path_and_query.as_deref())
        }
        _ => (None, None),
    };
    let path = path.filter(|path| !cloudfront::lacks_slash(path));
    cloudfront::of_rewrite(origin, path).into_iter().map(move |refusal| {
        let message = format!("This rule's {} {}.", refusal.pointer, refusal.message);
        NoteCode::CloudFront.note(Some(rule), message)
    })
}

/// Notes on what else could happen to the request. They take a few more passes over the rules.
pub(crate) fn on_alternatives(
    rules: &HostRules,
    request: &Request,
    decision: &Decision<'_>,
    budget: &mut Budget,
) -> Vec<Note> {
    let applied = decision.applied.as_ref();
    let (mut notes, mut is_complete) = (vec![], true);
    if request.has_hidden_protocol() {
        let message = "CloudFront hides the protocol and X-Forwarded-Proto from the edge \
                       function, which takes every request for https.";
        notes.push(NoteCode::CloudFront.note(None, message));
    }
    for (version, commit) in Version::EARLIER.into_iter().filter(|_| decision.gave_up.is_empty()) {
        let other = budget.share(|share| rules.decide_in(version, request, share));
        let (own, other_applied) = (applied, other.applied.as_ref());
        is_complete &= other.gave_up.is_empty();
        if other.gave_up.is_empty() && own.map(|it| &it.1) != other_applied.map(|it| &it.1) {
            let message = format!(
                "For {}, an earlier version of the edge function ({commit}) would {}.",
                request.url(),
                describe(other_applied)
            );
            notes.push(NoteCode::OtherVersion.note(other_applied.or(own).map(|it| it.0), message));
        }
    }
    notes.extend(applied.and_then(|(rule, effect)| on_guard(rule, effect, request)));
    notes.extend(on_country(rules, request, applied.map(|it| it.0), budget));
    // A redirect beyond the page would also win against a rewrite.
    let kinds = [Kind::Redirect, Kind::Rewrite].into_iter();
    let earlier = kinds.filter(|kind| applied.is_none_or(|(rule, _)| *kind < rule.kind));
    let unloaded = earlier.flat_map(|kind| rules.beyond_page(kind)).filter(|rule| !rule.disabled);
    let unloaded = first_match(unloaded, request, budget);
    is_complete &= unloaded.gave_up.is_empty();
    notes.extend(unloaded.applied.map(|(rule, _)| {
        let message = format!(
            "This rule matches {}, but lies beyond the first 1 MB, which is all that the edge reads.",
            request.url()
        );
        NoteCode::BeyondEdgePage.note(Some(rule), message)
    }));
    if !is_complete {
        let message = "It took too long to tell what earlier versions of the edge function, or \
                       the rules beyond the first 1 MB, would do.";
        notes.push(NoteCode::Uncertain.note(None, message));
    }
    notes
}

fn first_match<'a>(
    rules: impl Iterator<Item = &'a Rule>,
    request: &Request,
    budget: &mut Budget,
) -> Decision<'a> {
    let mut decision = Decision::default();
    budget.share(|share| decision.choose(rules, Version::Latest, request, share));
    decision
}

fn describe(applied: Option<&(&Rule, Effect)>) -> String {
    match applied {
        None => "apply no rule".to_owned(),
        Some((rule, Effect::Redirect { location, .. })) => {
            format!("redirect to {location} by {}", rule.sk)
        }
        Some((rule, Effect::Rewrite { path, query, .. })) => {
            let mark = if query.is_empty() { "" } else { "?" };
            let refusal =
                if path.starts_with('/') { "" } else { ", and CloudFront would answer 502" };
            format!("rewrite to {path}{mark}{query} by {}{refusal}", rule.sk)
        }
    }
}

fn on_country(
    rules: &HostRules,
    request: &Request,
    applied: Option<&Rule>,
    budget: &mut Budget,
) -> Option<Note> {
    let redirect = applied.filter(|rule| rule.is_deferred())?;
    let (rewrite, _) =
        first_match(rules.candidates(Kind::Rewrite, request), request, budget).applied?;
    let message = format!(
        "{} matches too. It is not known whether a redirect by country runs before a rewrite, as \
         the trace assumes.",
        rewrite.sk
    );
    Some(NoteCode::Uncertain.note(Some(redirect), message))
}

/// One version has a guard against captures that lead off the site. It is not known to be called.
fn on_guard(rule: &Rule, effect: &Effect, request: &Request) -> Option<Note> {
    let Effect::Redirect { location, .. } = effect else { return None };
    let verdict = match guarded(rule.template()?, location, request) {
        Some(kept) if kept == *location => return None,
        Some(changed) => format!("change {location} to {changed}"),
        None => format!("refuse the location \"{location}\""),
    };
    let message =
        format!("A version of the edge function with a guard (462a3648) would {verdict}.");
    Some(NoteCode::OtherVersion.note(Some(rule), message))
}

fn guarded(template: &str, location: &str, request: &Request) -> Option<String> {
    if location.is_empty() || location.contains(|it: char| it == ' ' || it.is_ascii_control()) {
        return None;
    }
    let starts_with_group = matches!(template_parts(template).next(), Some(TemplatePart::Group(_)));
    if location.starts_with(['/', '\\']) && (starts_with_group || template.starts_with('/')) {
        return Some(format!("/{}", location.trim_start_matches(['/', '\\'])));
    }
    let Ok(url) = Url::parse(location) else { return Some(location.to_owned()) };
    let stays = if starts_with_group {
        request.follow(location).is_ok_and(|next| next.host() == request.host())
    } else {
        let written = Url::parse(&replace_groups(template, |_| String::new()));
        written.is_ok_and(|written| written.origin() == url.origin())
    };
    (stays && url.username().is_empty() && url.password().is_none()).then(|| location.to_owned())
}
