//! Validates JSON text against a schema, then decodes it.

use super::explain;
use super::field_search::find_reserved;
use crate::error::{cause, pointer};
use crate::{ApiError, ContractError};
use jsonschema::json::JsonText;
use jsonschema::{Draft, PatternOptions, Validator};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Map, Value, json};
use serde_path_to_error::Segment;

/// Longer texts report their first fault only: listing millions would cost far more than the text did.
const MAX_FULLY_EXPLAINED_BYTES: usize = 64 * 1024;

pub(crate) struct Schema {
    validator: Validator<JsonText>,
    /// What was compiled, to look up hints in.
    source: Value,
}

impl Schema {
    /// Compiles `schema`, whose `$ref`s point into `document`.
    pub fn compile(schema: &Value, document: &Value) -> Result<Self, ContractError> {
        let mut source = schema
            .as_object()
            .ok_or_else(|| ContractError("a JSON schema is missing".into()))?
            .clone();
        let mut used = Map::new();
        collect_referenced(schema, &document["components"]["schemas"], &mut used);
        source.insert("components".into(), json!({ "schemas": used }));
        let mut source = Value::Object(source);
        admit_exact_bounds(&mut source);
        let validator = jsonschema::options_for::<JsonText>()
            .with_draft(Draft::Draft202012)
            .should_validate_formats(true)
            // This engine never backtracks, so no input makes a pattern slow.
            .with_pattern_options(PatternOptions::regex())
            .build(&source)
            .map_err(|error| ContractError(error.to_string()))?;
        Ok(Self { validator, source })
    }

    /// Both passes read the text itself. A `serde_json::Value` between them would round numbers to floats, and
    /// silently keep the last of two equal field names.
    pub fn decode<T: DeserializeOwned>(&self, text: &str) -> Result<T, ApiError> {
        let document =
            JsonText::parse(text.as_bytes()).map_err(|error| unreadable::<T>(text, &error))?;
        if !self.validator.is_valid(document.root()) {
            if let Ok(Some(path)) = find_reserved(text) {
                return Err(ApiError::invalid(path, "is unknown: leave it out"));
            }
            let errors: Vec<_> = if text.len() <= MAX_FULLY_EXPLAINED_BYTES {
                self.validator.iter_errors(document.root()).collect()
            } else {
                self.validator.validate(document.root()).err().into_iter().collect()
            };
            return Err(ApiError::validation(explain::details(&errors, &self.source)));
        }
        serde_json::from_str(text).map_err(|error| undecodable::<T>(text, &error))
    }
}

/// Each operation keeps its schemas, so copying `all` for each would take memory in the square of the contract's size.
fn collect_referenced(node: &Value, all: &Value, used: &mut Map<String, Value>) {
    let target = node["$ref"].as_str().and_then(|it| it.strip_prefix("#/components/schemas/"));
    if let Some(name) = target.and_then(|target| target.split('/').next())
        && let Some(schema) = all.get(name)
        && used.insert(name.to_owned(), schema.clone()).is_none()
    {
        collect_referenced(schema, all, used);
    }
    let fields = node.as_object().into_iter().flat_map(Map::values);
    for child in node.as_array().into_iter().flatten().chain(fields) {
        collect_referenced(child, all, used);
    }
}

/// The validator compares floats, to which 999999999999999999.5 is 10^18. Where a schema is `x-exact`, a value
/// that rounds to an exclusive bound therefore goes on to its Rust type, which reads the digits.
fn admit_exact_bounds(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(admit_exact_bounds),
        Value::Object(keywords) if keywords.contains_key("x-exact") => {
            for (exclusive, inclusive) in
                [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")]
            {
                if let Some(bound) = keywords.remove(exclusive) {
                    keywords.insert(inclusive.into(), bound);
                }
            }
        }
        Value::Object(keywords) => keywords.values_mut().for_each(admit_exact_bounds),
        _ => {}
    }
}

fn unreadable<T: DeserializeOwned>(text: &str, error: &serde_json::Error) -> ApiError {
    if cause(error).starts_with("recursion limit") {
        ApiError::invalid_json("the body is nested too deeply: the limit is 127 levels")
    } else if serde_json::from_str::<IgnoredAny>(text).is_ok() {
        // Well-formed, but with a value that cannot be held, such as 1e999.
        undecodable::<T>(text, error)
    } else {
        not_json(error)
    }
}

pub(super) fn not_json(error: &serde_json::Error) -> ApiError {
    if cause(error) == "trailing characters" && error.line() > 1 {
        ApiError::invalid_json(format_args!(
            "the body is more than one JSON value ({error}): one per line needs Content-Type: application/x-ndjson, on a route that takes it"
        ))
    } else {
        ApiError::invalid_json(format_args!("the body is not JSON: {error}"))
    }
}

/// Decodes once more, this time tracking the path, to say where it went wrong.
fn undecodable<T: DeserializeOwned>(text: &str, error: &serde_json::Error) -> ApiError {
    let (path, message) = first_fault::<T>(text)
        .or_else(|| first_fault::<Value>(text))
        .unwrap_or_else(|| (String::new(), error.to_string()));
    let Some(name) = message.strip_prefix("duplicate field `") else {
        return ApiError::invalid(path, message);
    };
    ApiError::invalid(pointer(&path, name.trim_end_matches('`')), "is given twice: send it once")
}

fn first_fault<T: DeserializeOwned>(text: &str) -> Option<(String, String)> {
    let fault =
        serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text))
            .err()?;
    let path = fault.path().iter().fold(String::new(), |path, segment| match segment {
        Segment::Seq { index } => format!("{path}/{index}"),
        Segment::Map { key } => pointer(&path, key),
        Segment::Enum { .. } | Segment::Unknown => path,
    });
    Some((path, cause(fault.inner())))
}
