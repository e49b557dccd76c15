//! The schemas `Timestamp` and `Instant`.

use crate::scalar;
use chrono::{DateTime, FixedOffset};
use serde::{Deserialize, Deserializer};

/// Epoch milliseconds, in a response.
pub type Instant = window::Millis;

/// A timestamp, sent as epoch milliseconds or in RFC 3339.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Timestamp(pub window::Timestamp);

impl<'de> Deserialize<'de> for Timestamp {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scalar::read(deserializer, |text| match window::whole_number(text) {
            Some(number) => Ok(window::Timestamp::Number(number)),
            None => match text.parse::<DateTime<FixedOffset>>() {
                Ok(date) => Ok(window::Timestamp::Date(date.timestamp_millis())),
                Err(_) => Err("names a day, time or offset that does not exist: the order is year, month, day"),
            },
        })
        .map(Self)
    }
}
