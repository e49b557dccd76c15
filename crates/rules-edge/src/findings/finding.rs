//! A finding, and the limits on its size.

use crate::{Request, Rule};
use serde_json::json;

/// The most findings about one rule's conditions, and about its origin.
const MAX_OF_A_KIND: usize = 10;

/// A message has up to four quotations, and stays below 1,000 characters.
const MAX_QUOTED_CHARS: usize = 200;

/// The kind of a finding. As text, it is spelt as in the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::AsRefStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum FindingCode {
    /// A request comes back to this redirect without end.
    Loop,
    /// This redirect leads to another.
    Chain,
    /// Other rules take every request that this one matches.
    Shadowed,
    /// No request from a browser meets the conditions.
    NeverMatches,
    /// The edge reads the rule otherwise than it looks.
    Surprising,
    /// A crafted URL can leave the site, or stall the edge.
    Unsafe,
    /// The edge's one query ends before this rule.
    BeyondEdgePage,
    /// CloudFront answers 502 where this rewrite applies.
    RejectedByCloudfront,
    /// Some checks could not be made, so the rule may have other faults.
    Unchecked,
}

/// One fault of one rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The kind of fault.
    pub code: FindingCode,
    /// The rule's key.
    pub sk: String,
    /// The rule of the same host that comes next in a loop or chain, that shadows this one, or that is too slow.
    pub other_sk: Option<String>,
    /// What happens, and what to change.
    pub message: String,
}

impl Finding {
    pub(super) fn new(code: FindingCode, rule: &Rule, message: impl Into<String>) -> Self {
        Self { code, sk: rule.sk.clone(), other_sk: None, message: message.into() }
    }

    /// The checks of `rule` ended early, because the conditions of `slow` took too long.
    pub(super) fn too_slow(rule: &Rule, slow: Option<&Rule>) -> Self {
        let other = slow.filter(|slow| slow.sk != rule.sk);
        let culprit = match (slow, other) {
            (_, Some(other)) => other.sk.as_str(),
            (Some(_), None) => "this rule",
            (None, None) => "this rule or one that it leads to",
        };
        let message = format!(
            "this rule was not checked in full, since matching {culprit} takes too long: simplify its conditions"
        );
        Self::new(FindingCode::Unchecked, rule, message).with_other(other)
    }

    pub(super) fn with_other(self, other: Option<&Rule>) -> Self {
        Self { other_sk: other.map(|other| other.sk.clone()), ..self }
    }

    /// No less than its size in Lambda's answer, which is JSON inside a JSON string.
    pub(super) fn json_bytes(&self) -> usize {
        const FIELD_NAMES: usize = 80;
        let size = |byte: u8| if byte < b' ' || matches!(byte, b'"' | b'\\') { 7 } else { 1 };
        let texts = [&self.sk, &self.message].into_iter().chain(&self.other_sk);
        FIELD_NAMES + texts.flat_map(|text| text.bytes()).map(size).sum::<usize>()
    }
}

/// The findings of a host, or as many as fit one answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Findings {
    /// In the order of their rules' keys.
    pub findings: Vec<Finding>,
    /// The first rule that was not judged, if the answer stopped early.
    pub unfinished_from: Option<String>,
}

/// The first of one rule's findings. The last says how many were left out.
pub(super) fn first_few(mut findings: Vec<Finding>) -> Vec<Finding> {
    let left_out = findings.len().saturating_sub(MAX_OF_A_KIND);
    findings.truncate(MAX_OF_A_KIND);
    if let Some(last) = findings.last_mut().filter(|_| left_out > 0) {
        last.message += &format!(" (and {left_out} more, which show once these are corrected)");
    }
    findings
}

/// A user's text, cut to fit a message.
pub(super) fn quote(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// An example's URL, with the visitor's headers and country as a trace takes them.
pub(super) fn quote_request(url: &str, visitor: &Request) -> String {
    let mut text = quote(url);
    if !visitor.headers.is_empty() {
        text += &format!(" with the headers {}", quote(&json!(*visitor.headers).to_string()));
    }
    if let Some(country) = &visitor.given_country {
        text += &format!(" from the country {}", quote(country));
    }
    text
}
