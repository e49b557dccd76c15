//! Reads a query string.

use super::Schema;
use crate::error::pointer;
use crate::{ApiError, Detail};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub(crate) struct QueryRules {
    /// An object with one field per parameter.
    pub schema: Schema,
    /// The parameters whose text stands for an integer.
    pub integers: Vec<String>,
    pub may_be_empty: bool,
}

impl QueryRules {
    pub fn decode<T: DeserializeOwned>(&self, query: &str) -> Result<T, ApiError> {
        if query.is_empty() && self.may_be_empty {
            return serde_json::from_str("{}").map_err(ApiError::internal);
        }
        let mut parameters = Map::new();
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let (name, text) = pair.split_once('=').unwrap_or((pair, ""));
            let refuse = |name: &str, message: &str| {
                ApiError::validation([Detail::new(pointer("", name), message)])
            };
            let (Some(name), Some(text)) = (unescape(name), unescape(text)) else {
                return Err(refuse(name, "is not UTF-8: percent-encode its UTF-8 bytes"));
            };
            if parameters.contains_key(&name) {
                return Err(refuse(&name, "is given twice: send it once"));
            }
            let value = match text.parse::<i64>() {
                Ok(integer) if self.integers.contains(&name) => Value::from(integer),
                _ => Value::from(text),
            };
            parameters.insert(name, value);
        }
        self.schema.decode(&serde_json::to_string(&parameters).map_err(ApiError::internal)?)
    }
}

/// Strict, because replacing bad bytes would look up something other than what was asked for.
fn unescape(text: &str) -> Option<String> {
    percent_decode_str(&text.replace('+', " ")).decode_utf8().ok().map(Into::into)
}
