//! The schema `Amount`.

use crate::scalar;
use serde::{Deserialize, Deserializer};

/// An amount, sent as a JSON number or a string.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Amount(pub window::Amount);

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        scalar::read(deserializer, str::parse).map(Self)
    }
}
