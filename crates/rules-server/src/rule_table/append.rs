//! An import's writes.
//!
//! A rule is put only on a free key, so none is overwritten. That alone would let two imports of one file create it
//! twice, if they read at different times and so chose different keys. So each transaction also replaces a token on
//! the host's marker, and fails if another import has done that since the read.

use super::hosts::marker;
use super::{RuleError, RuleTable, written};
use crate::dynamo::{
    Change, Condition, Fault, Item, MAX_TRANSACTION_BYTES, MAX_TRANSACTION_ITEMS, back_off, strings,
};
use rules_api::models::Rule;
use serde_json::Value;
use std::collections::HashSet;
use uuid::Uuid;

const TOKEN: &str = "importToken";
/// Kept free in each transaction for the marker and the conditions.
const RESERVED_BYTES: usize = 1 << 20;

/// The host's marker, and what must still hold of it for the next write.
pub struct Fence {
    marker: Item,
    condition: Condition,
}

impl RuleTable {
    /// The host's rules, and what lets an import that was planned on them be written. After `RulesChanged`, ask again.
    pub async fn list_fenced(&self, host: &str) -> Result<(Vec<Rule>, Fence), RuleError> {
        // First and by itself: unlike a Query, GetItem is serialised with transactions.
        let fence = match self.table.get(marker(host)).await? {
            Some(marker) => Fence { condition: Condition::unchanged(&marker, [TOKEN]), marker },
            None => Fence { marker: marker(host), condition: Condition::is_free("pk") },
        };
        // A Query is no snapshot: it can miss a rule that is being moved, which the import would then create again.
        // So it counts only if it has all that an earlier one had. New rules and most edits do not disturb that.
        let (earlier, rules) = (self.list(host).await?, self.list(host).await?);
        if !conditions_of(&earlier).is_subset(&conditions_of(&rules)) {
            return Err(RuleError::RulesChanged);
        }
        Ok((rules, fence))
    }

    /// Writes them in order, so that an interruption leaves the first ones, and adds those to `created`.
    /// After `RulesChanged` the rest must be planned again.
    pub async fn append(
        &self,
        mut fence: Fence,
        mut rules: &[Rule],
        created: &mut usize,
    ) -> Result<(), RuleError> {
        let mut setbacks = 0;
        while !rules.is_empty() {
            let (now, later) = rules.split_at(fitting_one_transaction(rules));
            match self.put_fenced(&fence, now).await {
                Ok(moved_on) => {
                    (fence, rules, setbacks) = (moved_on, later, 0);
                    *created += now.len();
                }
                Err(fault) if fault.is_any_unmet() => return Err(RuleError::RulesChanged),
                Err(fault) if fault.is_contention() => setbacks += 1,
                Err(fault) => return Err(RuleError::Interrupted(fault)),
            }
            if !rules.is_empty() {
                self.ensure_time()?;
                back_off(setbacks).await;
            }
        }
        Ok(())
    }

    async fn put_fenced(&self, fence: &Fence, rules: &[Rule]) -> Result<Fence, Fault> {
        let mut marker = fence.marker.clone();
        marker.extend(strings([(TOKEN, &Uuid::new_v4().to_string())]));
        let mut changes = vec![Change::Put(marker.clone(), fence.condition.clone())];
        for rule in rules {
            changes.push(Change::Put(written(rule)?, Condition::is_free("pk")));
        }
        self.table.write(&changes).await?;
        Ok(Fence { condition: Condition::unchanged(&marker, [TOKEN]), marker })
    }
}

fn conditions_of(rules: &[Rule]) -> HashSet<[&Value; 2]> {
    rules.iter().map(|rule| [&rule["type"], &rule["matches"]]).collect()
}

/// How many of the first rules go into one transaction with the marker.
fn fitting_one_transaction(rules: &[Rule]) -> usize {
    let totals = rules.iter().scan(RESERVED_BYTES, |bytes, rule| {
        *bytes += edge::item_bytes(rule);
        Some(*bytes)
    });
    let fitting = totals.take(MAX_TRANSACTION_ITEMS - 1);
    fitting.take_while(|bytes| *bytes <= MAX_TRANSACTION_BYTES).count().max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transaction_ends_at_the_limit_of_items_or_of_bytes() {
        let fitting = |count, bytes| {
            fitting_one_transaction(&vec![serde_json::json!({ "a": "x".repeat(bytes) }); count])
        };
        assert_eq!([fitting(3, 200), fitting(300, 200), fitting(99, 100_000)], [3, 99, 31]);
    }
}
