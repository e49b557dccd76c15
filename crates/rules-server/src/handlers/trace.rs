//! A trace, from the contract's input to its answer. Its handler fetches each host's rules when they are needed.

use crate::rule::with_drafts;
use contract::ApiError;
use edge::{Budget, Effect, HostRules, NoteCode, Outcome, Request, Tracer};
use rules_api::models::{
    Rule, RuleInput, Trace, TraceInput, TraceNote, TraceNoteCode, TraceOutcome, TraceStep,
};
use std::collections::HashMap;

pub struct Walk {
    tracer: Tracer,
    budget: Budget,
    /// The host in the route's path, whose rules include the drafts.
    own_host: String,
    /// That host and the latest other, as one can take 130 MB. `None` for a host that is not the target's.
    hosts: HashMap<String, Option<HostRules>>,
}

pub fn first_request(host: &str, input: &TraceInput) -> Result<Request, ApiError> {
    let mut request =
        Request::new(host, &input.url).map_err(|error| ApiError::invalid("/url", error))?;
    for (name, value) in input.headers.iter().flat_map(|headers| &headers.0) {
        request = request.with_header(name, value);
    }
    Ok(request.with_country(input.country.as_deref().unwrap_or_default()))
}

impl Walk {
    /// `stored` is `None` for a host that is not the target's, which only drafts can bring into being.
    pub fn new(
        request: Request,
        host: String,
        stored: Option<Vec<Rule>>,
        drafts: Vec<RuleInput>,
    ) -> Result<Self, ApiError> {
        let is_known = stored.is_some() || !drafts.is_empty();
        let rules = with_drafts(stored.unwrap_or_default(), drafts, &host)?;
        let (tracer, budget) = (Tracer::new(request).with_notes(), Budget::for_trace());
        let walk = Self { tracer, budget, own_host: host.clone(), hosts: HashMap::new() };
        Ok(walk.advance(host, is_known.then_some(rules)))
    }

    /// Takes a host's rules, and goes on until the trace ends, or reaches a host whose rules are not at hand.
    pub fn advance(mut self, host: String, stored: Option<Vec<Rule>>) -> Self {
        self.hosts.retain(|name, _| *name == self.own_host);
        self.hosts.insert(host, stored.map(|stored| HostRules::new(&stored)));
        while let Some(rules) = self.tracer.next_host().and_then(|host| self.hosts.get(host)) {
            self.tracer.step(rules.as_ref(), &mut self.budget);
        }
        self
    }

    /// `None` means that the trace has ended.
    pub fn missing_host(&self) -> Option<String> {
        self.tracer.next_host().map(str::to_owned)
    }

    pub fn finish(self) -> Trace {
        let traced = self.tracer.finish();
        let mut trace = Trace {
            outcome: outcome(traced.outcome),
            final_url: traced.final_url,
            steps: Vec::new(),
            origin: None,
            path: None,
            query: None,
            gave_up: traced.gave_up.then_some(true),
            notes: (!traced.notes.is_empty()).then(|| traced.notes.into_iter().map(note).collect()),
        };
        for edge::Step { url, sk, effect, .. } in traced.steps {
            let (status_code, location) = match effect {
                Effect::Redirect { status, location } => (Some(status.into()), Some(location)),
                Effect::Rewrite { origin, path, query } => {
                    (trace.origin, trace.path) = (origin, Some(path));
                    trace.query = Some(query).filter(|query| !query.is_empty());
                    (None, None)
                }
            };
            trace.steps.push(TraceStep { url, sk, status_code, location });
        }
        trace
    }
}

fn outcome(outcome: Outcome) -> TraceOutcome {
    match outcome {
        Outcome::Pass => TraceOutcome::Pass,
        Outcome::Redirect => TraceOutcome::Redirect,
        Outcome::Rewrite => TraceOutcome::Rewrite,
        Outcome::Loop => TraceOutcome::Loop,
    }
}

fn note(edge::Note { code, sk, message }: edge::Note) -> TraceNote {
    let code = match code {
        NoteCode::OtherVersion => TraceNoteCode::OtherVersion,
        NoteCode::GaveUp => TraceNoteCode::GaveUp,
        NoteCode::UnreadableRule => TraceNoteCode::UnreadableRule,
        NoteCode::BeyondEdgePage => TraceNoteCode::BeyondEdgePage,
        NoteCode::CloudFront => TraceNoteCode::Cloudfront,
        NoteCode::Uncertain => TraceNoteCode::Uncertain,
        NoteCode::UnknownHost => TraceNoteCode::UnknownHost,
        NoteCode::BrowserStops => TraceNoteCode::BrowserStops,
    };
    TraceNote { code, sk, message }
}
