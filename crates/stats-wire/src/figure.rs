//! The schemas `Figure` and `FigureText`.

use crate::{Parsed, scalar};
use serde::{Serialize, Serializer};
use window::Decimal;

/// A result, written as a JSON number with all its digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Figure(pub Decimal);

/// A result, written as a JSON string.
pub type FigureText = Parsed<Decimal>;

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        scalar::write_number(&self.0, serializer)
    }
}
