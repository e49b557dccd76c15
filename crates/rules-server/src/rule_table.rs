//! The rules of one target.

use crate::dynamo::{Change, Condition, Fault, Item, Table, strings, text};
use crate::rule::{self, ATTRIBUTES, REDIRECT, REWRITE};
use aws_sdk_dynamodb::types::AttributeValue;
use rules_api::models::{HostSummary, Rule};
use std::collections::BTreeMap;

pub struct RuleTable(pub Table);

/// One rule, and optionally the versions of it that may be changed.
pub struct Address {
    pub host: String,
    pub sk: String,
    pub if_match: Option<String>,
}

pub enum RuleError {
    NotFound,
    /// Another rule has the key.
    Taken,
    /// It is not the version in `If-Match`.
    Changed,
    Failed(Fault),
}

impl From<Fault> for RuleError {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

impl Address {
    fn key(&self) -> Item {
        strings([("pk", &self.host.to_ascii_lowercase()), ("sk", &self.sk)])
    }

    /// For a write whose first change is to this rule, and whose second, if any, takes a new key.
    fn explain(&self, fault: Fault) -> RuleError {
        match (fault.is_unmet(0), fault.is_unmet(1)) {
            (true, _) if self.if_match.is_some() => RuleError::Changed,
            (true, _) => RuleError::NotFound,
            (false, true) => RuleError::Taken,
            (false, false) => fault.into(),
        }
    }
}

impl RuleTable {
    pub async fn hosts(&self) -> Result<Vec<HostSummary>, RuleError> {
        let mut hosts = BTreeMap::new();
        for item in self.0.scan(Some("pk, sk")).await? {
            let (host, sk) = text(&item, "pk")
                .zip(text(&item, "sk"))
                .ok_or_else(|| Fault::malformed("an item lacks pk or sk"))?;
            let (redirects, rewrites) = hosts.entry(host.to_owned()).or_insert((0, 0));
            *redirects += u32::from(sk.starts_with(REDIRECT));
            *rewrites += u32::from(sk.starts_with(REWRITE));
        }
        Ok(hosts
            .into_iter()
            .map(|(host, (redirects, rewrites))| HostSummary { host, redirects, rewrites })
            .collect())
    }

    pub async fn list(&self, host: &str) -> Result<Vec<Rule>, RuleError> {
        let is_rule = |item: &Item| {
            text(item, "sk").is_some_and(|sk| sk.starts_with(REDIRECT) || sk.starts_with(REWRITE))
        };
        self.0
            .query(&host.to_ascii_lowercase())
            .await?
            .into_iter()
            .filter(is_rule)
            .map(read)
            .collect()
    }

    pub async fn get(&self, address: &Address) -> Result<Rule, RuleError> {
        read(self.item(address).await?)
    }

    pub async fn create(&self, rule: &Rule) -> Result<(), RuleError> {
        let outcome = self.0.write(&[Change::Put(written(rule)?, Condition::is_free("pk"))]).await;
        outcome.map_err(|fault| if fault.is_unmet(0) { RuleError::Taken } else { fault.into() })
    }

    /// Moves the rule, if the new one has another key.
    pub async fn replace(&self, address: &Address, rule: &Rule) -> Result<(), RuleError> {
        let (item, condition) = (written(rule)?, self.condition(address).await?);
        let changes = if rule["sk"] == address.sk {
            vec![Change::Put(item, condition)]
        } else {
            vec![
                Change::Delete(address.key(), condition),
                Change::Put(item, Condition::is_free("pk")),
            ]
        };
        self.0.write(&changes).await.map_err(|fault| address.explain(fault))
    }

    pub async fn set_disabled(&self, address: &Address, disabled: bool) -> Result<Rule, RuleError> {
        let condition = self.condition(address).await?;
        let item =
            self.0.set(address.key(), "disabled", AttributeValue::Bool(disabled), condition).await;
        read(item.map_err(|fault| address.explain(fault))?)
    }

    pub async fn delete(&self, address: &Address) -> Result<(), RuleError> {
        let change = Change::Delete(address.key(), self.condition(address).await?);
        self.0.write(&[change]).await.map_err(|fault| address.explain(fault))
    }

    async fn item(&self, address: &Address) -> Result<Item, RuleError> {
        self.0.get(address.key()).await?.ok_or(RuleError::NotFound)
    }

    /// The tag is compared here, and DynamoDB then makes sure that the item is still the one that was compared.
    async fn condition(&self, address: &Address) -> Result<Condition, RuleError> {
        let Some(if_match) = address.if_match.as_ref().filter(|tags| tags.trim() != "*") else {
            return Ok(Condition::exists("pk"));
        };
        let item = self.item(address).await?;
        let unchanged = Condition::unchanged(&item, &ATTRIBUTES);
        rule::satisfies(&read(item)?, if_match).then_some(unchanged).ok_or(RuleError::Changed)
    }
}

fn read(item: Item) -> Result<Rule, RuleError> {
    Ok(serde_dynamo::from_item(item).map_err(Fault::malformed)?)
}

fn written(rule: &Rule) -> Result<Item, Fault> {
    serde_dynamo::to_item(rule).map_err(Fault::malformed)
}
