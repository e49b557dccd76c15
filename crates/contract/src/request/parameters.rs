//! Reads the parameters of one place: the query string, the path, the headers or the cookies.

use super::Schema;
use crate::ApiError;
use crate::error::pointer;
use axum::extract::RawPathParams;
use axum::http::header::COOKIE;
use axum::http::{HeaderMap, StatusCode};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde::de::value::{self, MapDeserializer};
use serde_json::{Map, Value};
use std::iter::empty;

const NOT_UTF8: &str = "is not UTF-8: percent-encode its UTF-8 bytes";

pub(crate) struct ParameterRules {
    /// An object with one field per parameter.
    pub schema: Schema,
    pub names: Vec<String>,
    /// The `type` of each, which says what its text stands for. An array is repeated for each of its strings.
    pub types: Map<String, Value>,
    pub may_be_empty: bool,
}

impl ParameterRules {
    pub fn decode_query<T: DeserializeOwned>(&self, query: &str) -> Result<T, ApiError> {
        if query.is_empty() && self.may_be_empty {
            return all_absent();
        }
        let unescaped =
            |(name, text)| unescape(name).zip(unescape(text)).ok_or_else(|| refuse(name, NOT_UTF8));
        self.decode(pairs(query).map(unescaped).collect::<Result<_, _>>()?)
    }

    /// The generator spells the names in its routes in snake case.
    pub fn decode_path<T: DeserializeOwned>(&self, path: &RawPathParams) -> Result<T, ApiError> {
        let letters = |name: &str| name.replace(['_', '-'], "").to_lowercase();
        let named = |name: &String| {
            let (_, text) = path.iter().find(|(routed, _)| letters(routed) == letters(name))?;
            Some((name.clone(), text.to_owned()))
        };
        self.decode(self.names.iter().filter_map(named).collect())
    }

    /// The refusal of a path that cannot be decoded. The router does not say in which of several parameters.
    pub fn not_utf8(&self) -> ApiError {
        match self.names.as_slice() {
            [name] => refuse(name, NOT_UTF8),
            _ => ApiError::new(
                StatusCode::BAD_REQUEST,
                "VALIDATION_ERROR",
                format_args!("the path {NOT_UTF8}"),
            ),
        }
    }

    /// Requests carry many headers that the contract does not mention.
    pub fn decode_headers<T: DeserializeOwned>(&self, headers: &HeaderMap) -> Result<T, ApiError> {
        let mut present = self.names.iter().filter(|name| headers.contains_key(*name)).peekable();
        if present.peek().is_none() && self.may_be_empty {
            return all_absent();
        }
        self.decode(present.map(|name| (name.clone(), joined(headers, name, ", "))).collect())
    }

    /// Of two cookies with one name, browsers send the more specific first.
    pub fn decode_cookies<T: DeserializeOwned>(&self, headers: &HeaderMap) -> Result<T, ApiError> {
        let all = joined(headers, COOKIE.as_str(), ";");
        let named = |name: &String| {
            let value = all
                .split(';')
                .find_map(|cookie| cookie.trim().strip_prefix(name)?.strip_prefix('='))?;
            Some((name.clone(), value.to_owned()))
        };
        self.decode(self.names.iter().filter_map(named).collect())
    }

    fn decode<T: DeserializeOwned>(&self, pairs: Vec<(String, String)>) -> Result<T, ApiError> {
        let mut parameters = Map::new();
        for (name, text) in pairs {
            let kind = self.types.get(&name).and_then(Value::as_str);
            if kind == Some("array") {
                let items = parameters.entry(name).or_insert(Value::Array(Vec::new()));
                items.as_array_mut().into_iter().for_each(|items| items.push(text.as_str().into()));
                continue;
            }
            if parameters.contains_key(&name) {
                return Err(refuse(&name, "is given twice: send it once"));
            }
            let value = match kind {
                Some("integer") if let Ok(integer) = text.parse::<i64>() => Value::from(integer),
                Some("boolean") if let Ok(boolean) = text.parse::<bool>() => Value::from(boolean),
                _ => Value::from(text),
            };
            parameters.insert(name, value);
        }
        self.schema.decode(&serde_json::to_string(&parameters).map_err(ApiError::internal)?)
    }
}

/// The names that [`ParameterRules::decode_query`] would see.
pub(crate) fn names_in_query(query: &str) -> impl Iterator<Item = String> {
    pairs(query).filter_map(|(name, _)| unescape(name))
}

fn pairs(query: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = query.split('&').filter(|pair| !pair.is_empty());
    pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")))
}

/// Most requests have no parameters, and this neither validates nor allocates for them.
fn all_absent<T: DeserializeOwned>() -> Result<T, ApiError> {
    T::deserialize(MapDeserializer::<_, value::Error>::new(empty::<(&str, &str)>()))
        .map_err(ApiError::internal)
}

fn joined(headers: &HeaderMap, name: &str, separator: &str) -> String {
    headers
        .get_all(name)
        .iter()
        .map(|value| String::from_utf8_lossy(value.as_bytes()))
        .collect::<Vec<_>>()
        .join(separator)
}

fn refuse(name: &str, message: &str) -> ApiError {
    ApiError::invalid(pointer("", name), message)
}

/// Strict, because replacing bad bytes would look up something other than what was asked for.
fn unescape(text: &str) -> Option<String> {
    percent_decode_str(&text.replace('+', " ")).decode_utf8().ok().map(Into::into)
}
