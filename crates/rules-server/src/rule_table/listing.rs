//! Lists of hosts and rules. A caller gets them whole, however long that takes, or a page at a time.

use super::{RuleError, RuleTable, key, read};
use crate::dynamo::{Fault, Item, Page, text};
use crate::rule::{REDIRECT, REWRITE};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use rules_api::models::{HostSummary, Rule};
use std::collections::BTreeMap;

/// How many pages of one host, of at most 1 MB each, a job works on.
pub const MAX_HOST_PAGES: i32 = 32;
const MAX_PK_BYTES: usize = 2_048;
const MAX_SK_BYTES: usize = 1_024;

/// A part of a list, and what to send as `page` for the next part.
pub type Part<T> = (Vec<T>, Option<String>);

impl RuleTable {
    /// All of them, unless a page is named.
    pub async fn hosts(&self, page: Option<&str>) -> Result<Part<HostSummary>, RuleError> {
        let mut after = page.map_or(Ok(None), start_of)?;
        let mut hosts = BTreeMap::new();
        loop {
            let Page { items, next } = self.table.scan_keys(after).await?;
            for item in &items {
                let (host, sk) = keys_of(item)?;
                let empty = || HostSummary { host: host.to_owned(), redirects: 0, rewrites: 0 };
                let summary = hosts.entry(host.to_owned()).or_insert_with(empty);
                summary.redirects += u32::from(sk.starts_with(REDIRECT));
                summary.rewrites += u32::from(sk.starts_with(REWRITE));
            }
            after = next;
            if after.is_none() || page.is_some() {
                break;
            }
        }
        Ok((hosts.into_values().collect(), after.as_ref().map(page_after).transpose()?))
    }

    /// By `sk`. All of them, unless a page is named.
    pub async fn rules(&self, host: &str, page: Option<&str>) -> Result<Part<Rule>, RuleError> {
        let (pk, mut after) = (host.to_ascii_lowercase(), page.map_or(Ok(None), start_of)?);
        if after.as_ref().is_some_and(|after| text(after, "pk") != Some(&pk)) {
            return Err(RuleError::UnknownPage);
        }
        let mut rules = Vec::new();
        loop {
            let Page { items, next } = self.table.query(&pk, after).await?;
            for item in items.into_iter().filter(is_rule) {
                rules.push(read(item)?);
            }
            after = next;
            if after.is_none() || page.is_some() {
                return Ok((rules, after.as_ref().map(page_after).transpose()?));
            }
        }
    }

    /// All the host's rules by `sk`, for a job that needs them at once, and so within its limits.
    pub async fn list(&self, host: &str) -> Result<Vec<Rule>, RuleError> {
        self.read_rules(host, read).await
    }

    pub(super) async fn read_rules<T>(
        &self,
        host: &str,
        convert: fn(Item) -> Result<T, RuleError>,
    ) -> Result<Vec<T>, RuleError> {
        let (pk, mut after, mut rules) = (host.to_ascii_lowercase(), None, Vec::new());
        for _ in 0..MAX_HOST_PAGES {
            let Page { items, next } = self.table.query(&pk, after).await?;
            for item in items.into_iter().filter(is_rule) {
                rules.push(convert(item)?);
            }
            after = next;
            if after.is_none() {
                return Ok(rules);
            }
            self.ensure_time()?;
        }
        Err(RuleError::HostTooLarge)
    }
}

fn is_rule(item: &Item) -> bool {
    text(item, "sk").is_some_and(|sk| sk.starts_with(REDIRECT) || sk.starts_with(REWRITE))
}

fn keys_of(item: &Item) -> Result<(&str, &str), Fault> {
    text(item, "pk").zip(text(item, "sk")).ok_or_else(|| Fault::malformed("an item lacks pk or sk"))
}

fn page_after(last: &Item) -> Result<String, Fault> {
    Ok(BASE64_URL_SAFE_NO_PAD.encode(serde_json::json!(keys_of(last)?).to_string()))
}

/// The key after which the page starts.
fn start_of(page: &str) -> Result<Option<Item>, RuleError> {
    if page == "first" {
        return Ok(None);
    }
    let json = BASE64_URL_SAFE_NO_PAD.decode(page).unwrap_or_default();
    let (pk, sk): (String, String) = serde_json::from_slice(&json).unwrap_or_default();
    let is_key = (1..=MAX_PK_BYTES).contains(&pk.len()) && (1..=MAX_SK_BYTES).contains(&sk.len());
    is_key.then(|| Some(key(&pk, &sk))).ok_or(RuleError::UnknownPage)
}
