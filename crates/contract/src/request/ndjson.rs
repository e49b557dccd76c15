//! Reads one JSON value per line as the array of those values, so that both forms meet the same schema.

use crate::error::cause;
use crate::{ApiError, Detail};
use axum::http::StatusCode;
use serde::de::IgnoredAny;

/// Each line is checked alone: joined unchecked, two values on a line or one on two lines would pass.
pub(crate) fn to_array(text: &str) -> Result<String, ApiError> {
    let mut array = String::with_capacity(text.len() + 2);
    array.push('[');
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim_ascii().is_empty());
    for (index, (number, line)) in lines.enumerate() {
        serde_json::from_str::<IgnoredAny>(line).map_err(|error| {
            let message = format!(
                "line {number} is not one JSON value: {} at column {}",
                cause(&error),
                error.column()
            );
            ApiError::of_fields(
                StatusCode::BAD_REQUEST,
                "INVALID_JSON",
                [Detail::new(format!("/{index}"), message)],
            )
        })?;
        if index > 0 {
            array.push(',');
        }
        array.push_str(line);
    }
    array.push(']');
    Ok(array)
}
