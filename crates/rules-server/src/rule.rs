//! A rule's keys and version, and the checks that no schema can make.

use contract::{ApiError, Detail};
use rules_api::models::{Rule, RuleInput};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;
use uuid::Uuid;

pub const REDIRECT: &str = "REDIRECT#";
pub const REWRITE: &str = "REWRITE#";
/// The highest that the five digits of a key can hold.
const LAST_PRIORITY: u64 = 99_999;

/// Every attribute that the contract gives a stored rule.
pub static ATTRIBUTES: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let contract: Value = serde_json::from_str(rules_api::DOCUMENT).unwrap_or_default();
    let fields = |kind: &str| contract["components"]["schemas"][kind]["properties"].as_object();
    let fields = ["Redirect", "Rewrite"].into_iter().filter_map(fields).flatten();
    fields.map(|(name, _)| name.clone()).collect()
});

/// The item to store for a validated body. `addressed` is the `sk` in the path, if there is one.
pub fn to_stored(
    RuleInput(rule): RuleInput,
    host: &str,
    addressed: Option<&str>,
) -> Result<Rule, ApiError> {
    keyed(rule, host, addressed, "")
}

/// A host's rules as they would be with the drafts of a trace stored.
pub fn with_drafts(
    mut stored: Vec<Rule>,
    drafts: Vec<RuleInput>,
    host: &str,
) -> Result<Vec<Rule>, ApiError> {
    let key = |rule: &Rule| rule["sk"].as_str().unwrap_or_default().to_owned();
    let mut taken: BTreeSet<String> = stored.iter().map(key).collect();
    let (mut placed, mut addressed_keys) = (BTreeMap::new(), BTreeSet::new());
    for (index, RuleInput(mut draft)) in drafts.into_iter().enumerate() {
        let (at, addressed) = (format!("/draft/{index}"), draft["sk"].as_str().map(str::to_owned));
        if addressed.is_none() && draft.get("priority").is_none() {
            draft["priority"] = next_priority(&taken, kind_of(&draft)).into();
        }
        let rule = keyed(draft, host, addressed.as_deref(), &at)?;
        taken.insert(key(&rule));
        addressed_keys.extend(addressed);
        if placed.insert(key(&rule), rule).is_some() {
            return Err(ApiError::invalid(
                format!("{at}/priority"),
                "is taken by an earlier draft",
            ));
        }
    }
    stored.retain(|rule| !addressed_keys.contains(&key(rule)) && !placed.contains_key(&key(rule)));
    Ok(stored.into_iter().chain(placed.into_values()).collect())
}

/// The priority after the last of this kind, if a key has room for it.
fn next_priority(taken: &BTreeSet<String>, kind: &str) -> Option<u64> {
    let last = taken.iter().rev().find_map(|sk| sk.strip_prefix(kind)?.parse::<u64>().ok());
    last.map_or(Some(0), |last| (last < LAST_PRIORITY).then(|| last + 1))
}

fn kind_of(rule: &Value) -> &'static str {
    if rule["type"] == "erMatchRule" { REDIRECT } else { REWRITE }
}

/// `at` points to the rule within the body.
fn keyed(mut rule: Value, host: &str, addressed: Option<&str>, at: &str) -> Result<Rule, ApiError> {
    let fault = |pointer: &str, message: &str| Detail::new(format!("{at}{pointer}"), message);
    let priority = rule.as_object_mut().and_then(|fields| fields.remove("priority")?.as_u64());
    // A rule that has been read has its priority only in its key.
    let priority = priority
        .or_else(|| addressed.or(rule["sk"].as_str())?.split_once('#')?.1.parse().ok())
        .ok_or_else(|| ApiError::validation([fault("/priority", "is required")]))?;
    let kind = kind_of(&rule);
    let (pk, sk) = (host.to_ascii_lowercase(), format!("{kind}{priority:05}"));
    let stray_key = |(name, own, advice): (&str, &str, &str)| {
        let echoed = rule[name].as_str()?;
        (!echoed.eq_ignore_ascii_case(own)).then(|| {
            fault(
                &format!("/{name}"),
                &format!("is the server's to set: leave it out, or send {own}{advice}"),
            )
        })
    };
    let how_to_move = addressed.map_or("", |_| ". To move the rule, send priority");
    let keys = [("pk", pk.as_str(), ""), ("sk", addressed.unwrap_or(&sk), how_to_move)];
    let regexes = invalid_regexes(&rule).map(|(pointer, message)| fault(&pointer, &message));
    let refusals = edge::refusals(&rule).into_iter().map(|it| fault(&it.pointer, &it.message));
    let faults: Vec<Detail> =
        keys.into_iter().filter_map(stray_key).chain(regexes).chain(refusals).collect();
    if !faults.is_empty() {
        return Err(ApiError::validation(faults));
    }
    (rule["pk"], rule["sk"]) = (pk.into(), sk.into());
    Ok(rule)
}

/// Each as a pointer and a message.
fn invalid_regexes(rule: &Value) -> impl Iterator<Item = (String, String)> {
    let matches = rule["matches"].as_array().into_iter().flatten().enumerate();
    matches
        .filter(|(_, each)| each["matchType"] == "regex" || each["matchOperator"] == "regex")
        .filter_map(|(index, each)| {
            let error = edge::regex::check(each["matchValue"].as_str()?).err()?;
            Some((
                format!("/matches/{index}/matchValue"),
                format!("is no regular expression in JavaScript, which the edge runs: {error}"),
            ))
        })
}

/// A digest of the content, since the edge's format has no room for a version.
pub fn etag(rule: &Rule) -> String {
    let mut rule = rule.clone();
    rule.sort_all_objects();
    format!("\"{}\"", Uuid::new_v5(&Uuid::NAMESPACE_OID, rule.to_string().as_bytes()).simple())
}

/// CloudFront marks a tag as weak when it compresses a response, and people leave the quotes out.
pub fn satisfies(rule: &Rule, if_match: &str) -> bool {
    let own = etag(rule);
    let mut tags =
        if_match.split(',').map(|tag| tag.trim().trim_start_matches("W/").trim_matches('"'));
    tags.any(|tag| tag == "*" || tag == own.trim_matches('"'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_attributes_of_both_kinds_are_found() {
        assert!(
            ["disabled", "redirectURL", "forwardSettings"]
                .iter()
                .all(|name| ATTRIBUTES.iter().any(|known| known == name))
        );
    }
}
