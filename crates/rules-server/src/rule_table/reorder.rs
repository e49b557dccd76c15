//! Hands the keys of a host's rules out again in another order, in one transaction.

use super::{RuleError, RuleTable, read};
use crate::dynamo::{
    Change, Condition, Item, MAX_TRANSACTION_BYTES, MAX_TRANSACTION_ITEMS, strings, text,
};
use crate::rule::ATTRIBUTES;
use rules_api::models::Rule;
use std::collections::BTreeMap;

impl RuleTable {
    /// `order` names each rule whose `sk` starts with `kind`. Gives those rules with their new keys.
    pub async fn reorder(
        &self,
        host: &str,
        kind: &str,
        order: &[String],
    ) -> Result<Vec<Rule>, RuleError> {
        // Items move as they are: JSON would turn another writer's sets into lists.
        let items = self.read_rules(host, Ok).await?;
        let stored: BTreeMap<&str, &Item> = items
            .iter()
            .filter_map(|item| Some((text(item, "sk").filter(|sk| sk.starts_with(kind))?, item)))
            .collect();
        let mut named: Vec<&str> = order.iter().map(String::as_str).collect();
        named.sort_unstable();
        if !stored.keys().eq(&named) {
            return Err(RuleError::RulesChanged);
        }
        let (mut rules, mut changes, mut bytes) = (Vec::new(), Vec::new(), 0);
        for ((&sk, &replaced), wanted) in stored.iter().zip(order) {
            let mut item = stored[wanted.as_str()].clone();
            item.extend(strings([("sk", sk)]));
            let rule = read(item.clone())?;
            if sk != wanted {
                // Each rule that moves is sent twice: as an item, and as the condition on its old key.
                bytes += 2 * edge::item_bytes(&rule);
                changes.push(Change::Put(item, Condition::unchanged(replaced, &*ATTRIBUTES)));
            }
            if changes.len() > MAX_TRANSACTION_ITEMS || bytes > MAX_TRANSACTION_BYTES {
                return Err(RuleError::TooManyMoves);
            }
            rules.push(rule);
        }
        match self.table.write(&changes).await {
            Err(fault) if fault.is_any_unmet() => Err(RuleError::RulesChanged),
            outcome => Ok(outcome.map(|()| rules)?),
        }
    }
}
