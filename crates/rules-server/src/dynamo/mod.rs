//! DynamoDB, as the registry and the rule tables both use it.

mod clients;
mod condition;
mod fault;
mod table;

pub use clients::Clients;
pub use condition::Condition;
pub use fault::Fault;
pub use table::{Change, Table};

use aws_sdk_dynamodb::types::AttributeValue;
use std::collections::HashMap;

pub type Item = HashMap<String, AttributeValue>;

/// An item of strings, such as a key.
pub fn strings<const N: usize>(attributes: [(&str, &str); N]) -> Item {
    attributes.map(|(name, text)| (name.to_owned(), AttributeValue::S(text.to_owned()))).into()
}

pub fn text<'a>(item: &'a Item, name: &str) -> Option<&'a str> {
    item.get(name)?.as_s().ok().map(String::as_str)
}
