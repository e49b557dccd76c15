//! A summary in the contract's shapes.

use stats_api::models::{Count, DecimalStatistics, Figure, Parsed, Statistics};
use window::Summary;

pub(super) fn as_numbers(summary: &Summary) -> Statistics {
    Statistics {
        sum: Figure(summary.sum()),
        avg: Figure(summary.avg()),
        max: Figure(summary.max().into()),
        min: Figure(summary.min().into()),
        count: Count(summary.count()),
    }
}

pub(super) fn as_strings(summary: &Summary) -> DecimalStatistics {
    let Statistics { sum, avg, max, min, count } = as_numbers(summary);
    DecimalStatistics {
        sum: Parsed(sum.0),
        avg: Parsed(avg.0),
        max: Parsed(max.0),
        min: Parsed(min.0),
        count,
    }
}
