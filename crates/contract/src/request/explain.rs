//! Words a schema violation so that it says what to send instead.

use crate::Detail;
use crate::error::{MAX_DETAILS, pointer, shorten};
use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value;
use std::fmt::Display;

const MAX_QUOTED_CHARS: usize = 60;

/// `source` is the compiled schema, which the errors' schema paths point into.
pub(crate) fn details(errors: &[ValidationError<'_>], source: &Value) -> Vec<Detail> {
    let mut each: Vec<_> =
        errors.iter().take(2 * MAX_DETAILS).map(|error| of_error(error, source)).collect();
    // One hint stands for all the rules of its schema.
    each.dedup();
    each.concat()
}

fn of_error(error: &ValidationError<'_>, source: &Value) -> Vec<Detail> {
    let path = error.instance_path().as_str();
    let schema_path =
        error.schema_path().as_str().rsplit_once('/').map_or("", |(schema, _keyword)| schema);
    let schema = source.pointer(schema_path).unwrap_or(&Value::Null);
    let hint = schema["x-hint"].as_str();
    if let Kind::OneOfNotValid { context } | Kind::AnyOf { context } = error.kind()
        && let Some(branch) = context
            .iter()
            .find(|branch| !is_other_type(branch, path))
            .or(context.first().filter(|_| hint.is_none()))
    {
        let mut found = details(branch, source);
        if let Some(other_forms) = schema["x-or-hint"].as_str() {
            let of_scalar = found.iter_mut().filter(|own| own.path == path);
            of_scalar.for_each(|own| own.message += &format!(", or {other_forms}"));
        }
        return found;
    }
    let message = match (error.kind(), hint) {
        (Kind::Required { property }, _) => {
            return vec![Detail::new(
                pointer(path, property.as_str().unwrap_or_default()),
                "is required",
            )];
        }
        (Kind::AdditionalProperties { unexpected }, _) => {
            return unknown_names(path, unexpected.iter(), schema);
        }
        (Kind::MaxLength { limit }, _) => format!("is too long: send at most {limit} characters"),
        (Kind::MaxItems { limit }, _) => too_many_items(limit),
        (Kind::MinItems { limit }, _) => format!("has too few items: send at least {limit}"),
        (Kind::Not { .. }, Some(hint)) if error.instance().is_object() => {
            format!("is incomplete: {hint}")
        }
        (_, Some(hint)) => format!("{} is not accepted: {hint}", quote(error.instance())),
        (_, None) => error.masked_with(quote(error.instance())).to_string(),
    };
    vec![Detail::new(path, message)]
}

pub(super) fn too_many_items(limit: impl Display) -> String {
    format!("has too many items: send at most {limit}")
}

/// Whether the branch is for another JSON type than the value's, or for an object with another `type` field, and so
/// cannot be the one its sender meant.
fn is_other_type(branch: &[ValidationError<'_>], path: &str) -> bool {
    branch.iter().any(|error| {
        match (error.kind(), error.instance_path().as_str().strip_prefix(path)) {
            (Kind::Type { .. }, below) => below == Some(""),
            (Kind::Constant { .. }, below) => below == Some("/type"),
            (Kind::Required { property }, below) => below == Some("") && property == "type",
            _ => false,
        }
    })
}

fn unknown_names<'a>(
    path: &str,
    names: impl Iterator<Item = &'a String>,
    schema: &Value,
) -> Vec<Detail> {
    let known: Vec<&str> =
        schema["properties"].as_object().into_iter().flatten().map(|(name, _)| &**name).collect();
    let message = match known.as_slice() {
        [] => "is unknown: leave it out".to_owned(),
        known => format!("is unknown: the known names are {}", known.join(", ")),
    };
    names.take(MAX_DETAILS).map(|name| Detail::new(pointer(path, name), &message)).collect()
}

fn quote(value: &Value) -> String {
    match value {
        Value::Array(_) => "an array".to_owned(),
        Value::Object(_) => "an object".to_owned(),
        scalar => shorten(&scalar.to_string(), MAX_QUOTED_CHARS),
    }
}
