//! What an engine is set up with.

use crate::Span;

/// The settings that decisions depend on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// How long transactions are kept, and so the longest window that can be read.
    pub retention: Span,
    /// How far ahead a timestamp may be and still be recorded as now.
    pub max_skew: Span,
}

impl Config {
    /// Keeps transactions for `retention`, and allows two seconds of skew.
    pub fn new(retention: Span) -> Self {
        Self { retention, max_skew: Span::from_secs(2) }
    }
}
