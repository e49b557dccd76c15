//! What must hold of an item for a write to happen. Names and values never enter the expression's text.

use super::Item;
use std::collections::HashMap;

/// DynamoDB refuses each of the three if it is there and empty.
#[derive(Clone, Default)]
pub struct Condition {
    pub(super) expression: Option<String>,
    pub(super) names: Option<HashMap<String, String>>,
    pub(super) values: Option<Item>,
}

impl Condition {
    /// `key` is one of the table's key attributes.
    pub fn exists(key: &str) -> Self {
        Self::default().and(key, |name| format!("attribute_exists({name})"))
    }

    pub fn is_free(key: &str) -> Self {
        Self::default().and_lacks(key)
    }

    /// The item has these attributes still, and has gained none of those in `possible`.
    pub fn unchanged(item: &Item, possible: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let mut condition = Self::default();
        for (position, (attribute, value)) in item.iter().enumerate() {
            condition.values.get_or_insert_default().insert(format!(":v{position}"), value.clone());
            condition = condition.and(attribute, |name| format!("{name} = :v{position}"));
        }
        let lacked = possible.into_iter().filter(|name| !item.contains_key(name.as_ref()));
        lacked.fold(condition, |condition, name| condition.and_lacks(name.as_ref()))
    }

    fn and_lacks(self, attribute: &str) -> Self {
        self.and(attribute, |name| format!("attribute_not_exists({name})"))
    }

    fn and(mut self, attribute: &str, clause: impl FnOnce(&str) -> String) -> Self {
        let names = self.names.get_or_insert_default();
        let name = format!("#n{}", names.len());
        let earlier = self.expression.map_or(String::new(), |earlier| earlier + " AND ");
        self.expression = Some(earlier + &clause(&name));
        names.insert(name, attribute.to_owned());
        self
    }
}
