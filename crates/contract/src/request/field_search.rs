//! Finds a field with a reserved name while a JSON text is read, in no more memory than the path to it takes.

use crate::error::pointer;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// The path to the first field, at any depth, whose name serde_json reserves. jsonschema panics if it has to quote an
/// object that has one. It fails if the text is not one JSON document.
pub(super) fn find_reserved(text: &str) -> serde_json::Result<Option<String>> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let path = Search.deserialize(&mut deserializer)?;
    deserializer.end().map(|()| path)
}

#[derive(Clone, Copy)]
struct Search;

impl<'de> DeserializeSeed<'de> for Search {
    type Value = Option<String>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! has_no_fields {
    ($($visit:ident($($scalar:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $scalar)?) -> Result<Self::Value, E> { Ok(None) })*
    };
}

impl<'de> Visitor<'de> for Search {
    type Value = Option<String>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any JSON value")
    }

    has_no_fields!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let (mut first, mut index) = (None, 0);
        while let Some(below) = items.next_element_seed(self)? {
            first = first.or_else(|| Some(format!("/{index}{}", below?)));
            index += 1;
        }
        Ok(first)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let mut first = None;
        while let Some(name) = fields.next_key::<String>()? {
            let below = fields.next_value_seed(self)?;
            let rest = if name.starts_with("$serde_json::") { Some(String::new()) } else { below };
            first = first.or_else(|| Some(pointer("", &name) + rest.as_ref()?));
        }
        Ok(first)
    }
}
