//! The schema `ControlWindow`, and its parts.

use crate::{Count, Duration};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

/// What a control counts over.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum ControlWindow {
    /// The latest stretch of this length.
    Sliding(Duration),
    /// The current period.
    Calendar(CalendarWindow),
}

/// The schema `CalendarWindow`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CalendarWindow {
    /// How long a period is.
    pub calendar: Calendar,
    /// Whose midnight starts it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
    /// On which day it starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_day: Option<Count>,
}

/// The schema `Calendar`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Calendar {
    Day,
    Week,
    Month,
    Quarter,
    Year,
    Lifetime,
}

// serde's own `untagged` buffers the value, which loses the text that a `Duration` is read from.
impl<'de> Deserialize<'de> for ControlWindow {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(deserializer)?.get();
        if json.starts_with('{') {
            serde_json::from_str(json).map(Self::Calendar).map_err(D::Error::custom)
        } else {
            serde_json::from_str(json).map(Self::Sliding).map_err(D::Error::custom)
        }
    }
}
