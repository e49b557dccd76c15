//! What an engine is set up with.

use crate::Span;
use crate::budget::cost;
use crate::series::{Packed, Width};
use crate::timeline::Timeline;

/// The settings that decisions depend on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Config {
    /// How long transactions are kept, and so the longest window that can be read.
    pub retention: Span,
    /// The width of a cell. A window includes the whole cell that its edge falls in.
    pub resolution: Span,
    /// Cells and percentiles merge as they age, so that a series has bounded memory at any retention. A window of more
    /// than a minute may then count up to a thousandth of its length too long, and never too short.
    pub coarsens_with_age: bool,
    /// How far ahead a timestamp may be and still be recorded as now.
    pub max_skew: Span,
    /// The logical bytes that the state may take.
    pub memory_limit: u64,
}

impl Config {
    /// Keeps transactions for `retention` at a resolution of 1 ms. Allows two seconds of skew, and 1 GiB.
    pub fn new(retention: Span) -> Self {
        Self {
            retention,
            resolution: Span::from_millis(1),
            coarsens_with_age: false,

            max_skew: Span::from_secs(2),
            memory_limit: 1 << 30,
        }
    }

    /// How long after its arrival a transaction can still change an answer. The edge of a window
    /// takes in a whole cell, and that of percentiles a whole second.
    pub fn reach(&self) -> Span {
        let coarsest = if self.coarsens_with_age { self.retention.millis() / 1_000 } else { 0 };
        let edge = self.resolution.millis().max(1_000).max(coarsest);
        Span::from_millis((self.retention.millis() + edge) as u64)
    }

    /// About the logical bytes of a total that is never idle, and whose amounts fill 500 bins of each sketch.
    pub fn busiest_total_bytes(&self) -> u64 {
        let sketches = Timeline::at(0, self).sketches.blocks_in(self.retention.millis()) as u64;
        self.busiest_series_bytes()
            .saturating_add(sketches.saturating_mul(cost::SKETCH + 500 * cost::BIN))
    }

    /// About the logical bytes of one series that has a transaction in every cell.
    pub fn busiest_series_bytes(&self) -> u64 {
        let cells = Timeline::at(0, self).cells.blocks_in(self.retention.millis()) as u64;
        cells.saturating_mul(Packed::CELL_BYTES + Packed::BUCKET_BYTES / 16)
    }
}
