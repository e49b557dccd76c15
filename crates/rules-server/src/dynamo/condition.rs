//! What must hold of an item for a write to happen. Names and values never enter the expression's text.

use super::Item;
use std::collections::HashMap;

#[derive(Clone, Default)]
pub struct Condition {
    clauses: Vec<String>,
    names: HashMap<String, String>,
    values: Item,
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
    pub fn unchanged(item: &Item, possible: &[impl AsRef<str>]) -> Self {
        let mut condition = Self::default();
        for (position, (attribute, value)) in item.iter().enumerate() {
            condition.values.insert(format!(":v{position}"), value.clone());
            condition = condition.and(attribute, |name| format!("{name} = :v{position}"));
        }
        possible
            .iter()
            .map(AsRef::as_ref)
            .filter(|attribute| !item.contains_key(*attribute))
            .fold(condition, Self::and_lacks)
    }

    fn and_lacks(self, attribute: &str) -> Self {
        self.and(attribute, |name| format!("attribute_not_exists({name})"))
    }

    fn and(mut self, attribute: &str, clause: impl FnOnce(&str) -> String) -> Self {
        let name = format!("#n{}", self.names.len());
        self.clauses.push(clause(&name));
        self.names.insert(name, attribute.to_owned());
        self
    }

    // DynamoDB refuses each of the three if it is there and empty.

    pub(super) fn expression(&self) -> Option<String> {
        (!self.clauses.is_empty()).then(|| self.clauses.join(" AND "))
    }

    pub(super) fn names(&self) -> Option<HashMap<String, String>> {
        (!self.names.is_empty()).then(|| self.names.clone())
    }

    pub(super) fn values(&self) -> Option<Item> {
        (!self.values.is_empty()).then(|| self.values.clone())
    }
}
