//! Follows a request through redirects, as a browser would.

use crate::note::{self, Note, NoteCode};
use crate::{BadUrl, Budget, Effect, HostRules, Request, Rule};
use url::Url;

/// The Fetch standard lets a browser follow this many.
pub(crate) const MAX_REDIRECTS: usize = 20;
const MAX_NOTES: usize = 50;
/// A message may quote URLs, which can be very long.
const MAX_MESSAGE_BYTES: usize = 2_000;

/// Where a request ends up.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trace {
    /// The result in a word.
    pub outcome: Outcome,
    /// The last URL that the browser is sent to, or else the first.
    pub final_url: String,
    /// Each request that a rule applied to.
    pub steps: Vec<Step>,
    /// What else the reader should know.
    pub notes: Vec<Note>,
    /// A rule took too long, and the outcome assumes that it does not match.
    pub gave_up: bool,
}

/// The result of a trace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// No rule applies.
    Pass,
    /// The browser is sent elsewhere. A rewrite there is the last step.
    Redirect,
    /// The first request is rewritten.
    Rewrite,
    /// A URL comes again or outgrows CloudFront's limit, or there are more redirects than a browser follows.
    Loop,
}

/// A request, and the rule that applied to it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// The request's URL.
    pub url: String,
    /// The host whose rule it is.
    pub host: String,
    /// The rule.
    pub sk: String,
    /// What the rule did.
    pub effect: Effect,
}

/// A trace under way. Between its steps, the caller can load the rules of [`Self::next_host`].
#[derive(Debug, Clone)]
pub struct Tracer {
    next: Option<Request>,
    trace: Trace,
    /// A browser keeps a fragment through redirects, until a `Location` has another.
    fragment: String,
    notes_alternatives: bool,
}

/// Traces a request through rules that are all at hand.
pub fn trace<'a>(
    request: Request,
    mut rules_of: impl FnMut(&str) -> Option<&'a HostRules>,
    budget: &mut Budget,
) -> Trace {
    let mut tracer = Tracer::new(request);
    while let Some(host) = tracer.next_host() {
        let rules = rules_of(host);
        tracer.step(rules, budget);
    }
    tracer.finish()
}

impl Tracer {
    /// Starts a trace.
    pub fn new(request: Request) -> Self {
        let (outcome, final_url) = (Outcome::Pass, request.url().to_owned());
        let trace = Trace { outcome, final_url, steps: vec![], notes: vec![], gave_up: false };
        Self { next: Some(request), trace, fragment: String::new(), notes_alternatives: false }
    }

    /// Also notes what other versions of the edge, and the rules that it does not load, would do.
    pub fn with_notes(self) -> Self {
        Self { notes_alternatives: true, ..self }
    }

    /// The host whose rules the next step needs, until the trace is over. It may have a port, or be an address.
    pub fn next_host(&self) -> Option<&str> {
        self.next.as_ref().map(Request::host)
    }

    /// Makes the next request. A host without `rules` is someone else's, and ends the trace.
    pub fn step(&mut self, rules: Option<&HostRules>, budget: &mut Budget) {
        let Some(request) = self.next.take() else { return };
        let host = request.host();
        let Some(rules) = rules.filter(|_| !host.contains('*')) else {
            if self.trace.steps.is_empty() {
                let message = format!(
                    "The edge finds no rules for {host}. It looks a host up exactly, with any port \
                     or final dot, and knows no wildcards."
                );
                self.note([NoteCode::UnknownHost.note(None, message)]);
            }
            return;
        };
        let decision = rules.decide(&request, budget);
        self.trace.gave_up |= !decision.gave_up.is_empty();
        self.note(note::on_unjudged(&decision, host).take(MAX_NOTES / 5));
        if self.notes_alternatives {
            self.note(note::on_alternatives(rules, &request, &decision, budget));
        }
        let Some((rule, effect)) = decision.applied else { return };
        self.note(note::on_refusals(rule).take(MAX_NOTES / 5));
        match &effect {
            Effect::Redirect { location, .. } => self.follow(&request, rule, location),
            Effect::Rewrite { .. } if self.trace.steps.is_empty() => {
                self.trace.outcome = Outcome::Rewrite;
            }
            Effect::Rewrite { .. } => {}
        }
        let (url, host) = (request.url().to_owned(), host.to_owned());
        self.trace.steps.push(Step { url, host, sk: rule.sk.clone(), effect });
    }

    /// The trace as far as it got.
    pub fn finish(self) -> Trace {
        self.trace
    }

    fn follow(&mut self, request: &Request, rule: &Rule, location: &str) {
        let steps = &self.trace.steps;
        let next = match request.follow(location) {
            Ok(next) => next,
            Err(error) => {
                let is_repeated =
                    steps.iter().any(|it| it.sk == rule.sk && it.host == request.host());
                let has_grown = error == BadUrl::TooLong && is_repeated;
                self.trace.outcome = if has_grown { Outcome::Loop } else { Outcome::Redirect };
                location.clone_into(&mut self.trace.final_url);
                let message = format!("The trace ends here, as the location {error}.");
                return self.note([NoteCode::BrowserStops.note(Some(rule), message)]);
            }
        };
        let is_seen = next.url() == request.url() || steps.iter().any(|it| it.url == next.url());
        let is_too_many = steps.len() >= MAX_REDIRECTS;
        if let Some(fragment) = encoded_fragment(location) {
            self.fragment = fragment;
        }
        self.trace.final_url = format!("{}{}", next.url(), self.fragment);
        if is_too_many && !is_seen {
            let message = format!("A browser stops after {MAX_REDIRECTS} redirects.");
            self.note([NoteCode::BrowserStops.note(Some(rule), message)]);
        }
        (self.trace.outcome, self.next) = match is_seen || is_too_many {
            true => (Outcome::Loop, None),
            false => (Outcome::Redirect, Some(next)),
        };
    }

    fn note(&mut self, notes: impl IntoIterator<Item = Note>) {
        for mut note in notes {
            if note.message.len() > MAX_MESSAGE_BYTES {
                let half = MAX_MESSAGE_BYTES / 2 - 2;
                let text = &mut note.message;
                let middle =
                    text.floor_char_boundary(half)..text.ceil_char_boundary(text.len() - half);
                text.replace_range(middle, "…");
            }
            if self.trace.notes.len() < MAX_NOTES && !self.trace.notes.contains(&note) {
                self.trace.notes.push(note);
            }
        }
    }
}

/// A location's fragment with its `#`, as the address bar shows it.
fn encoded_fragment(location: &str) -> Option<String> {
    let url = Url::parse(&format!("about:blank{}", &location[location.find('#')?..])).ok()?;
    Some(format!("#{}", url.fragment()?))
}
