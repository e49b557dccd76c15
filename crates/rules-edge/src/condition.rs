//! One entry of a rule's `matches`: what it looks at, and how it compares.

use crate::regex::{self, Captures, Regex};
use crate::version::Version;
use crate::{Budget, GaveUp, Request, wildcard};
use serde_json::Value;
use std::borrow::Cow;
use std::sync::OnceLock;

/// The values of `matchType`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::EnumString)]
#[strum(serialize_all = "camelCase")]
#[allow(missing_docs)]
pub enum MatchType {
    Path,
    Hostname,
    Protocol,
    Regex,
    Header,
    Cookie,
    Country,
}

/// The values of `matchOperator`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::EnumString)]
#[strum(serialize_all = "camelCase")]
#[allow(missing_docs)]
pub enum Operator {
    Equals,
    NotEquals,
    Contains,
    Regex,
}

/// The part of a request that a condition is compared with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    /// The first value of the named header.
    Header,
    /// The whole Cookie line.
    Cookies,
    /// The viewer's country.
    Country,
    /// The Host header.
    Host,
    /// Always `https`.
    Protocol,
    /// The path alone.
    Path,
    /// The path, and any query.
    PathAndQuery,
    /// The whole URL.
    Url,
    /// The URL up to its query.
    UrlWithoutQuery,
}

/// A compiled condition.
#[derive(Debug, Clone)]
pub struct Condition {
    /// Its `matchType`.
    pub match_type: MatchType,
    /// Its `matchOperator`.
    pub operator: Operator,
    /// Its `matchValue`, as written.
    pub value: String,
    /// It holds where the comparison fails.
    pub negate: bool,
    /// It tells upper from lower case.
    pub case_sensitive: bool,
    /// Its `headerName`, in lower case.
    pub header_name: Option<String>,
    /// Its `cookieName`, which only one earlier version of the edge reads.
    pub cookie_name: Option<String>,
    comparison: Comparison,
    /// The subject in each version, by the version's number.
    subjects: [Subject; 3],
}

#[derive(Debug, Clone)]
enum Comparison {
    /// Compiled when it is first needed, since that can take over a hundred times the pattern's memory.
    Regex(OnceLock<Result<Regex, regex::Error>>),
    /// The value, in lower case unless case matters.
    Pieces(String),
}

/// JavaScript's `toLowerCase`. Both follow Unicode's default conversion, with its final sigma.
pub fn lower_case(text: &str) -> String {
    text.to_lowercase()
}

impl Condition {
    /// An error completes the sentence "The rule cannot be read, as …".
    pub(crate) fn read(stored: &Value) -> Result<Self, &'static str> {
        let match_type = stored["matchType"].as_str().and_then(|name| name.parse().ok());
        let match_type = match_type.ok_or("a condition has no known matchType")?;
        let operator = stored["matchOperator"].as_str().and_then(|name| name.parse().ok());
        let operator = operator.ok_or("a condition has no known matchOperator")?;
        let value = stored["matchValue"].as_str().ok_or("a condition's matchValue is no string")?;
        let case_sensitive = is_truthy(&stored["caseSensitive"]);
        let comparison = if match_type == MatchType::Regex || operator == Operator::Regex {
            Comparison::Regex(OnceLock::new())
        } else {
            Comparison::Pieces(if case_sensitive { value.to_owned() } else { lower_case(value) })
        };
        let versions = [Version::First, Version::NamedCookies, Version::Latest];
        Ok(Self {
            match_type,
            operator,
            value: value.to_owned(),
            negate: is_truthy(&stored["negate"]),
            case_sensitive,
            header_name: stored["headerName"].as_str().map(lower_case),
            cookie_name: stored["cookieName"].as_str().map(str::to_owned),
            comparison,
            subjects: versions.map(|version| subject(match_type, operator, value, version)),
        })
    }

    /// Whether its type or its operator is `regex`.
    pub fn is_regex(&self) -> bool {
        matches!(self.comparison, Comparison::Regex(_))
    }

    /// The compiled value, if it is a regular expression. The first call compiles and keeps it, outside any budget, so
    /// a job must limit the length of the regexes that it asks for.
    pub fn regex(&self) -> Option<&Result<Regex, regex::Error>> {
        match &self.comparison {
            Comparison::Regex(compiled) => Some(compiled.get_or_init(|| self.compile())),
            Comparison::Pieces(_) => None,
        }
    }

    /// The alternatives of a plain value, as written.
    pub fn pieces(&self) -> impl Iterator<Item = &str> {
        self.value.split(' ').filter(|piece| !piece.is_empty())
    }

    /// What it is compared with.
    pub fn subject(&self) -> Subject {
        self.subjects[Version::Latest as usize]
    }

    pub(crate) fn sees_url(&self) -> bool {
        matches!(
            self.subject(),
            Subject::Path | Subject::PathAndQuery | Subject::Url | Subject::UrlWithoutQuery
        )
    }

    /// Whether it holds, after any negation.
    pub fn holds(&self, request: &Request, budget: &mut Budget) -> Result<bool, GaveUp> {
        Ok(self.evaluate(request, Version::Latest, budget)?.0)
    }

    /// Whether it holds, and what its regular expression captured.
    pub(crate) fn evaluate(
        &self,
        request: &Request,
        version: Version,
        budget: &mut Budget,
    ) -> Result<(bool, Option<Captures>), GaveUp> {
        let Some(text) = self.text(request, version, budget)? else { return Ok((false, None)) };
        budget.spend(8 + text.len() / 4)?;
        let (found, captures) = match &self.comparison {
            Comparison::Regex(compiled) => {
                if compiled.get().is_none() {
                    budget.spend(regex::COMPILE_STEPS * self.value.len())?;
                }
                let captures = match compiled.get_or_init(|| self.compile()) {
                    Ok(regex) => regex.find(&text, budget)?,
                    Err(regex::Error::Invalid(_)) => None,
                    Err(regex::Error::TooComplex) => return Err(GaveUp),
                };
                (captures.is_some(), captures)
            }
            Comparison::Pieces(value) => {
                let found = self.any_matches(value, text, budget)?;
                (found != (self.operator == Operator::NotEquals), None)
            }
        };
        Ok((found != self.negate, captures))
    }

    /// Compiles the value without keeping the result, for a job that looks at each rule once.
    pub(crate) fn compile(&self) -> Result<Regex, regex::Error> {
        regex::compile(&self.value, !self.case_sensitive)
    }

    fn any_matches(
        &self,
        value: &str,
        mut text: Cow<'_, str>,
        budget: &mut Budget,
    ) -> Result<bool, GaveUp> {
        if !self.case_sensitive {
            budget.spend(if text.is_ascii() { 0 } else { text.len() })?;
            text = lower_case(&text).into();
        }
        // Empty pieces are paid for too, since a value may be thousands of spaces.
        for piece in value.split(' ') {
            budget.spend(1)?;
            let whole = self.operator != Operator::Contains;
            if !piece.is_empty() && wildcard::matches(piece, &text, whole, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The subject's text. Only a country can be unknown.
    fn text<'a>(
        &self,
        request: &'a Request,
        version: Version,
        budget: &mut Budget,
    ) -> Result<Option<Cow<'a, str>>, GaveUp> {
        let url = |rest: &str| Some(["https://", request.host(), rest].concat().into());
        let text = match self.subjects[version as usize] {
            Subject::Header => request.header(self.header_name.as_deref().unwrap_or_default()),
            Subject::Cookies if version == Version::NamedCookies => {
                budget.spend(request.header("cookie").len())?;
                self.cookie_name.as_ref().and_then(|name| request.cookie(name)).unwrap_or_default()
            }
            Subject::Cookies => request.header("cookie"),
            Subject::Country => {
                return Ok(request.country().filter(|_| version != Version::First).map(Cow::from));
            }
            Subject::Host => request.host(),
            Subject::Protocol => "https",
            Subject::Path => request.path(),
            Subject::PathAndQuery => request.path_and_query(),
            Subject::Url => return Ok(url(request.path_and_query())),
            Subject::UrlWithoutQuery => return Ok(url(request.path())),
        };
        Ok(Some(text.into()))
    }
}

/// The edge tests these flags as JavaScript's `if` does, so that even the string `"false"` is true.
fn is_truthy(flag: &Value) -> bool {
    match flag {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(_) | Value::Object(_) => true,
    }
}

fn subject(match_type: MatchType, operator: Operator, value: &str, version: Version) -> Subject {
    let is_regex = match_type == MatchType::Regex || operator == Operator::Regex;
    let is_url = value.starts_with("http") || value.starts_with("^http") || value.contains("://");
    match match_type {
        MatchType::Header => Subject::Header,
        MatchType::Cookie => Subject::Cookies,
        MatchType::Country => Subject::Country,
        _ if is_regex && is_url => match version != Version::Latest || mentions_query(value) {
            true => Subject::Url,
            false => Subject::UrlWithoutQuery,
        },
        MatchType::Hostname => Subject::Host,
        MatchType::Protocol => Subject::Protocol,
        MatchType::Path | MatchType::Regex => {
            let sees_query = match version {
                Version::Latest if is_regex => mentions_query(value),
                Version::NamedCookies if is_regex => value.contains('?'),
                _ => operator != Operator::Equals || value.contains('?'),
            };
            if sees_query { Subject::PathAndQuery } else { Subject::Path }
        }
    }
}

/// Whether a `?` follows an odd number of backslashes, or lies between a `[` and the next `]`.
fn mentions_query(pattern: &str) -> bool {
    let is_escaped = |before: &str| (before.len() - before.trim_end_matches('\\').len()) % 2 == 1;
    let is_bracketed = |before: &str| before.split_once('[').is_some_and(|it| it.1.contains('?'));
    pattern.rsplit('?').skip(1).any(is_escaped) || pattern.rsplit(']').skip(1).any(is_bracketed)
}
