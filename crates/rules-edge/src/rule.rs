//! A rule, read from a stored item that any program may have written.

use crate::target::{self, Effect};
use crate::version::Version;
use crate::{Budget, Condition, GaveUp, MatchType, Request, item_bytes};
use serde_json::Value;

const NO_LIST_OF_CONDITIONS: &str = "its matches are no list";

/// The phase in which a rule runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    /// Runs first, on every request.
    Redirect,
    /// Runs on a cache miss, if no redirect matched.
    Rewrite,
}

impl Kind {
    /// How the `sk` of such a rule starts.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Redirect => "REDIRECT#",
            Self::Rewrite => "REWRITE#",
        }
    }
}

/// A compiled rule.
#[derive(Debug, Clone)]
pub struct Rule {
    /// Its sort key.
    pub sk: String,
    /// The kind that its `sk` names.
    pub kind: Kind,
    /// The edge skips it.
    pub disabled: bool,
    /// All of these must hold.
    pub conditions: Vec<Condition>,
    /// What it does then.
    pub action: Action,
    /// What its item takes of the edge's one page.
    pub item_bytes: usize,
}

/// What a rule does to a request that it matches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// Sends the browser elsewhere.
    Redirect {
        /// Its `statusCode`.
        status: u16,
        /// Its `redirectURL`.
        url: String,
        /// The request's query is appended.
        keeps_query: bool,
    },
    /// Fetches from another path or origin.
    Rewrite {
        /// Its `origin`, as stored.
        origin: Option<Value>,
        /// Its `pathAndQS`.
        path_and_query: Option<String>,
        /// Its `useIncomingQueryString`, whose absence differs from both values.
        keeps_query: Option<bool>,
    },
    /// The item is no rule, for this reason. It has no conditions here, and matches nothing.
    Unreadable(&'static str),
}

impl Rule {
    /// The rule in an item, unless the edge would not load an item with that `sk`.
    pub fn read(item: &Value) -> Option<Self> {
        let sk = item["sk"].as_str()?;
        let kind =
            [Kind::Redirect, Kind::Rewrite].into_iter().find(|k| sk.starts_with(k.prefix()))?;
        let parts = conditions(item).and_then(|conditions| Ok((conditions, action(item, kind)?)));
        let (conditions, action) = parts.unwrap_or_else(|why| (vec![], Action::Unreadable(why)));
        let (disabled, item_bytes) = (item["disabled"] == true, item_bytes(item));
        Some(Self { sk: sk.to_owned(), kind, disabled, conditions, action, item_bytes })
    }

    /// Whether it looks at the viewer's country.
    pub fn has_country(&self) -> bool {
        self.conditions.iter().any(|each| each.match_type == MatchType::Country)
    }

    /// Whether it is a redirect with a country. That comes after the other redirects, and its order against rewrites is
    /// unknown.
    pub(crate) fn is_deferred(&self) -> bool {
        self.kind == Kind::Redirect && self.has_country()
    }

    /// The length of its regexes. Compiled, they take up to 135 times as much memory.
    pub(crate) fn regex_bytes(&self) -> usize {
        self.conditions.iter().filter(|each| each.is_regex()).map(|each| each.value.len()).sum()
    }

    /// Whether it is a redirect with a country and also a header, cookie or protocol, which the edge skips.
    pub fn is_never_applied(&self) -> bool {
        let clashes = |each: &Condition| {
            matches!(each.match_type, MatchType::Header | MatchType::Cookie | MatchType::Protocol)
        };
        self.is_deferred() && self.conditions.iter().any(clashes)
    }

    /// Whether the edge throws an error on reaching it, and so applies no later rule of its kind.
    pub fn breaks_edge(&self) -> bool {
        self.action == Action::Unreadable(NO_LIST_OF_CONDITIONS)
    }

    /// Its `redirectURL` or `pathAndQS`.
    pub fn template(&self) -> Option<&str> {
        match &self.action {
            Action::Redirect { url, .. } => Some(url),
            Action::Rewrite { path_and_query, .. } => path_and_query.as_deref(),
            Action::Unreadable(_) => None,
        }
    }

    /// Whether it would apply if it were enabled and the only rule.
    pub fn matches(&self, request: &Request, budget: &mut Budget) -> Result<bool, GaveUp> {
        Ok(self.apply(request, budget)?.is_some())
    }

    /// What it would do if it were enabled and the only rule.
    pub fn apply(&self, request: &Request, budget: &mut Budget) -> Result<Option<Effect>, GaveUp> {
        self.apply_in(Version::Latest, request, budget)
    }

    pub(crate) fn apply_in(
        &self,
        version: Version,
        request: &Request,
        budget: &mut Budget,
    ) -> Result<Option<Effect>, GaveUp> {
        if self.is_never_applied() || (request.country().is_none() && self.has_country()) {
            return Ok(None);
        }
        let mut first_captures = None;
        for condition in &self.conditions {
            let (holds, captures) = condition.evaluate(request, version, budget)?;
            if !holds {
                return Ok(None);
            }
            first_captures = first_captures.or(captures);
        }
        Ok(target::effect(&self.action, first_captures.as_ref(), request, version))
    }
}

fn conditions(item: &Value) -> Result<Vec<Condition>, &'static str> {
    let stored = item["matches"].as_array().ok_or(NO_LIST_OF_CONDITIONS)?;
    // Collecting would make room for four, and most rules have one.
    let mut conditions = Vec::with_capacity(stored.len());
    for condition in stored {
        conditions.push(Condition::read(condition)?);
    }
    Ok(conditions)
}

fn action(item: &Value, kind: Kind) -> Result<Action, &'static str> {
    match (kind, item["type"].as_str()) {
        (Kind::Redirect, Some("erMatchRule")) => Ok(Action::Redirect {
            status: status(&item["statusCode"]).ok_or("its statusCode is no redirect's")?,
            url: item["redirectURL"].as_str().ok_or("its redirectURL is no string")?.to_owned(),
            keeps_query: item["useIncomingQueryString"] == true,
        }),
        (Kind::Rewrite, Some("frMatchRule")) => rewrite(&item["forwardSettings"]),
        _ => Err("its type does not fit its sk"),
    }
}

/// The edge turns the status into text, so a string serves as well as a number.
fn status(stored: &Value) -> Option<u16> {
    let is_stored = |status: &u16| {
        *stored == f64::from(*status) || stored.as_str().is_some_and(|it| it == status.to_string())
    };
    [301, 302, 303, 307, 308].into_iter().find(is_stored)
}

fn rewrite(settings: &Value) -> Result<Action, &'static str> {
    settings.as_object().ok_or("its forwardSettings are no object")?;
    let origin = match &settings["origin"] {
        Value::Null => None,
        origin @ Value::Object(_) => Some(origin.clone()),
        _ => return Err("its origin is no object"),
    };
    let path_and_query = match &settings["pathAndQS"] {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        _ => return Err("its pathAndQS is no string"),
    };
    let keeps_query = settings["useIncomingQueryString"].as_bool();
    Ok(Action::Rewrite { origin, path_and_query, keeps_query })
}
