//! The targets, in a table keyed on `id`.
//!
//! DynamoDB has no unique index. So each target has a second item, its claim, whose `id` is made of the account,
//! region and table, and both are written in one transaction.

use crate::dynamo::{Change, Condition, Fault, Item, Table, strings, text};
use aws_sdk_dynamodb::types::AttributeValue;
use rules_api::models::Target;

const CLAIM_PREFIX: &str = "TABLE#";
/// Stored with each target. One without it is of format 1 too.
const FORMAT: u32 = 1;
/// How often a write starts again because the target changed under it.
const TRIES: usize = 5;

pub struct Registry(pub Table);

pub enum RegistryError {
    NotFound,
    /// Another target has the same table.
    Taken,
    Failed(Fault),
}

impl From<Fault> for RegistryError {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

impl Registry {
    /// By name.
    pub async fn list(&self) -> Result<Vec<Target>, Fault> {
        let items = self.0.scan().await?.into_iter().filter(is_target);
        let mut targets = items.map(read).collect::<Result<Vec<_>, _>>()?;
        targets.sort_by_cached_key(|target| {
            (target.name.to_lowercase(), target.name.clone(), target.id.clone())
        });
        Ok(targets)
    }

    pub async fn get(&self, id: &str) -> Result<Target, RegistryError> {
        Ok(read(self.item(id).await?)?)
    }

    pub async fn add(&self, target: &Target) -> Result<(), RegistryError> {
        let changes = [
            self.new_claim(target).await?,
            Change::Put(written(target)?, Condition::is_free("id")),
        ];
        self.0
            .write(&changes)
            .await
            .map_err(|fault| if fault.is_unmet(0) { RegistryError::Taken } else { fault.into() })
    }

    /// Replaces the target with this id, or with `None` removes it.
    pub async fn replace(&self, id: &str, new: Option<&Target>) -> Result<(), RegistryError> {
        let mut tries = 1;
        loop {
            let item = self.item(id).await?;
            let (unchanged, old_claim) =
                (Condition::unchanged(&item, ["roleArn", "edgeFunctionArn"]), claim(&read(item)?));
            let release = Change::Delete(strings([("id", &old_claim)]), Condition::default());
            let changes = match new {
                None => vec![Change::Delete(strings([("id", id)]), unchanged), release],
                Some(new) if claim(new) == old_claim => vec![Change::Put(written(new)?, unchanged)],
                Some(new) => {
                    vec![Change::Put(written(new)?, unchanged), self.new_claim(new).await?, release]
                }
            };
            match self.0.write(&changes).await {
                Err(fault) if fault.is_unmet(0) && tries < TRIES => tries += 1,
                Err(fault) if fault.is_unmet(1) => return Err(RegistryError::Taken),
                outcome => return Ok(outcome?),
            }
        }
    }

    async fn item(&self, id: &str) -> Result<Item, RegistryError> {
        self.0.get(strings([("id", id)])).await?.filter(is_target).ok_or(RegistryError::NotFound)
    }

    /// Targets that were put into the table some other way have no claim, so they are looked through too.
    async fn new_claim(&self, target: &Target) -> Result<Change, RegistryError> {
        let wanted = claim(target);
        if self.list().await?.iter().any(|other| other.id != target.id && claim(other) == wanted) {
            return Err(RegistryError::Taken);
        }
        Ok(Change::Put(
            strings([("id", &wanted), ("targetId", &target.id)]),
            Condition::is_free("id"),
        ))
    }
}

fn claim(target: &Target) -> String {
    let account = target.role_arn.as_deref().and_then(|arn| arn.split(':').nth(4)).unwrap_or("own");
    format!("{CLAIM_PREFIX}{account}#{}#{}", target.region, target.table_name)
}

fn is_target(item: &Item) -> bool {
    text(item, "id").is_some_and(|id| !id.starts_with(CLAIM_PREFIX))
}

fn read(item: Item) -> Result<Target, Fault> {
    let format = item.get("format").and_then(|format| format.as_n().ok()?.parse::<u32>().ok());
    if format > Some(FORMAT) {
        return Err(Fault::malformed(
            "the registry holds a target of a newer format: run a newer release",
        ));
    }
    serde_dynamo::from_item(item).map_err(Fault::malformed)
}

fn written(target: &Target) -> Result<Item, Fault> {
    let mut item: Item = serde_dynamo::to_item(target).map_err(Fault::malformed)?;
    item.insert("format".into(), AttributeValue::N(FORMAT.to_string()));
    Ok(item)
}
