//! Bounds on the times and counts that come from storage, so that no sum of them can overflow.

use serde::de::{Deserialize, Deserializer, Error};

/// Over a million years in milliseconds, or a thousand years of a million transactions a second.
const MAX_MAGNITUDE: u128 = 1 << 55;

/// Whether a stored time or count is small enough to compute with.
pub fn is_in_range(number: impl Into<i128>) -> bool {
    number.into().unsigned_abs() <= MAX_MAGNITUDE
}

/// For `deserialize_with`: refuses a number that is not [in range](is_in_range).
pub fn read_in_range<'de, D: Deserializer<'de>>(from: D) -> Result<i64, D::Error> {
    let number = i64::deserialize(from)?;
    is_in_range(number).then_some(number).ok_or_else(|| D::Error::custom("out of range"))
}
