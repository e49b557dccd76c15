//! Builds what a matching rule answers or fetches.

use crate::regex::Captures;
use crate::version::Version;
use crate::{Action, Request};
use serde_json::Value;

/// Repeating `$1` could otherwise make a target of many megabytes. This is far beyond what CloudFront accepts.
const MAX_TARGET_BYTES: usize = 40_000;

/// What a rule did to a request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Effect {
    /// The edge answered.
    Redirect {
        /// The answer's status.
        status: u16,
        /// Its `Location`, which may be relative.
        location: String,
    },
    /// The edge changed the request.
    Rewrite {
        /// The new origin as CloudFront gets it, if it changed.
        origin: Option<Value>,
        /// The path to fetch, without the origin's own.
        path: String,
        /// The query, without its `?`.
        query: String,
    },
}

/// A part of a `redirectURL` or `pathAndQS`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TemplatePart<'a> {
    /// Stays as it is.
    Text(&'a str),
    /// `$` and this number.
    Group(usize),
}

/// Splits a template at each `$` that a number follows, unless that starts with 0.
pub fn template_parts(template: &str) -> impl Iterator<Item = TemplatePart<'_>> {
    let mut rest = template;
    std::iter::from_fn(move || {
        let is_group = |pair: &[u8]| matches!(pair, [b'$', b'1'..=b'9']);
        let text_bytes = rest.as_bytes().windows(2).position(is_group).unwrap_or(rest.len());
        if text_bytes > 0 {
            let text;
            (text, rest) = rest.split_at(text_bytes);
            return Some(TemplatePart::Text(text));
        }
        let after_dollar = rest.strip_prefix('$')?;
        rest = after_dollar.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let number = &after_dollar[..after_dollar.len() - rest.len()];
        Some(TemplatePart::Group(number.parse().unwrap_or(usize::MAX)))
    })
}

/// The numbers of the groups that a template names.
pub(crate) fn groups_in(template: &str) -> impl Iterator<Item = usize> {
    template_parts(template).filter_map(|part| match part {
        TemplatePart::Group(number) => Some(number),
        TemplatePart::Text(_) => None,
    })
}

pub(crate) fn effect(
    action: &Action,
    captures: Option<&Captures>,
    request: &Request,
    version: Version,
) -> Option<Effect> {
    let target = |template: &str, appends_query: bool| {
        let mut target = fill(template, captures);
        if appends_query && !request.query().is_empty() {
            target.push(if target.contains('?') { '&' } else { '?' });
            target.push_str(request.query());
        }
        target.truncate(target.floor_char_boundary(MAX_TARGET_BYTES));
        target
    };
    match action {
        Action::Redirect { status, url, keeps_query } => {
            Some(Effect::Redirect { status: *status, location: target(url, *keeps_query) })
        }
        Action::Rewrite { origin, path_and_query, keeps_query } => {
            let template = path_and_query.as_deref().unwrap_or(request.path());
            let target = target(template, *keeps_query == Some(true));
            let drops_query = *keeps_query == Some(false) && version != Version::First;
            let kept = if drops_query { "" } else { request.query() };
            let (path, query) = target.split_once('?').unwrap_or((&target, kept));
            let path = match path {
                _ if target.is_empty() => request.path().to_owned(),
                "" => "/".to_owned(),
                _ if path.starts_with('/') || version == Version::First => path.to_owned(),
                _ => format!("/{path}"),
            };
            let origin = origin.clone().map(with_resolved_protocol);
            Some(Effect::Rewrite { origin, path, query: query.to_owned() })
        }
        Action::Unreadable(_) => None,
    }
}

fn fill(template: &str, captures: Option<&Captures>) -> String {
    let Some(captures) = captures else { return template.to_owned() };
    let mut target = String::new();
    for part in template_parts(template) {
        target.push_str(match part {
            TemplatePart::Text(text) => text,
            TemplatePart::Group(number) => {
                captures.get(number).and_then(Option::as_deref).unwrap_or_default()
            }
        });
        if target.len() > MAX_TARGET_BYTES {
            break;
        }
    }
    target
}

fn with_resolved_protocol(mut origin: Value) -> Value {
    if let Some(protocol) = origin.pointer_mut("/custom/protocol") {
        match protocol.as_str() {
            Some("http-only") => *protocol = "http".into(),
            // The function takes every viewer's protocol for https.
            Some("https-only" | "match-viewer") => *protocol = "https".into(),
            _ => {}
        }
    }
    origin
}
