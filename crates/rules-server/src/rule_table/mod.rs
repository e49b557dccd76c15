//! The rules of one target.

mod append;
mod hosts;
mod listing;
mod reorder;

pub use listing::MAX_HOST_PAGES;

use crate::dynamo::{Change, Condition, Fault, Item, Table, strings};
use crate::rule::{self, ATTRIBUTES};
use aws_sdk_dynamodb::types::AttributeValue;
use contract::ApiError;
use rules_api::models::Rule;
use std::time::Instant;

/// A target's table, for the length of one request.
pub struct RuleTable {
    pub table: Table,
    /// When a long job starts no further step, so that it can say how to go on before the gateway gives up. A job always
    /// takes one step, so that repeating it gets somewhere.
    pub deadline: Instant,
}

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
    NoHost,
    HostExists,
    /// The host's rules are not those that a write of several was meant for.
    RulesChanged,
    /// More than one transaction takes.
    TooManyMoves,
    UnknownPage,
    HostTooLarge,
    OutOfTime,
    Failed(Fault),
    /// In the middle of a job that is finished by repeating it.
    Interrupted(Fault),
    /// A step between the calls to the table failed.
    Other(ApiError),
}

impl From<Fault> for RuleError {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

impl From<ApiError> for RuleError {
    fn from(error: ApiError) -> Self {
        Self::Other(error)
    }
}

impl Address {
    fn key(&self) -> Item {
        key(&self.host.to_ascii_lowercase(), &self.sk)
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
    /// Between the steps of a long job.
    pub fn ensure_time(&self) -> Result<(), RuleError> {
        if Instant::now() >= self.deadline { Err(RuleError::OutOfTime) } else { Ok(()) }
    }

    pub async fn get(&self, address: &Address) -> Result<Rule, RuleError> {
        read(self.item(address).await?)
    }

    pub async fn create(&self, rule: &Rule) -> Result<(), RuleError> {
        let outcome =
            self.table.write(&[Change::Put(written(rule)?, Condition::is_free("pk"))]).await;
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
        self.table.write(&changes).await.map_err(|fault| address.explain(fault))
    }

    pub async fn set_disabled(&self, address: &Address, disabled: bool) -> Result<Rule, RuleError> {
        let condition = self.condition(address).await?;
        let item = self
            .table
            .set(address.key(), "disabled", AttributeValue::Bool(disabled), condition)
            .await;
        read(item.map_err(|fault| address.explain(fault))?)
    }

    pub async fn delete(&self, address: &Address) -> Result<(), RuleError> {
        let change = Change::Delete(address.key(), self.condition(address).await?);
        self.table.write(&[change]).await.map_err(|fault| address.explain(fault))
    }

    async fn item(&self, address: &Address) -> Result<Item, RuleError> {
        self.table.get(address.key()).await?.ok_or(RuleError::NotFound)
    }

    /// The tag is compared here, and DynamoDB then makes sure that the item is still the one that was compared.
    async fn condition(&self, address: &Address) -> Result<Condition, RuleError> {
        let Some(if_match) = address.if_match.as_ref().filter(|tags| tags.trim() != "*") else {
            return Ok(Condition::exists("pk"));
        };
        let item = self.item(address).await?;
        let unchanged = Condition::unchanged(&item, &*ATTRIBUTES);
        rule::satisfies(&read(item)?, if_match).then_some(unchanged).ok_or(RuleError::Changed)
    }
}

fn key(pk: &str, sk: &str) -> Item {
    strings([("pk", pk), ("sk", sk)])
}

fn read(item: Item) -> Result<Rule, RuleError> {
    Ok(serde_dynamo::from_item(item).map_err(Fault::malformed)?)
}

fn written(rule: &Rule) -> Result<Item, Fault> {
    serde_dynamo::to_item(rule).map_err(Fault::malformed)
}
