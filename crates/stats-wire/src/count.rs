//! The schemas `Count`, `DistinctCount` and `StartDay`.

use crate::scalar;
use serde::{Deserialize, Deserializer, Serialize};
use std::str::FromStr;

/// A whole number. To JSON Schema `5.0` and `5e0` are integers too, which serde's own `u64` would refuse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Count(pub u64);

/// The same type, under its other schema's name.
pub type DistinctCount = Count;

/// Likewise.
pub type StartDay = Count;

impl FromStr for Count {
    type Err = &'static str;

    #[inline]
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let count = window::whole_number(text).and_then(|number| number.try_into().ok());
        count.map(Self).ok_or("is not a count: send a whole number")
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scalar::read(deserializer)
    }
}

impl From<usize> for Count {
    fn from(count: usize) -> Self {
        Self(count as u64)
    }
}
