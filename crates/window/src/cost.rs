//! Logical bytes: what each thing counts for against the memory limit.
//!
//! They are near the real sizes, with the allocator's and the hash tables' slack, but fixed, so that a refusal
//! does not depend on the allocator, on hash order, or on when a sweep ran.

use crate::bucket::MAX_ENTRIES;

/// One transaction kept as a plain pair of time and amount.
pub(crate) const ENTRY: u64 = 32;

/// One tick of a busy series, with its share of the buckets above it.
pub(crate) const CELL: u64 = 128;

/// The slots of a busy series.
pub(crate) const RING: u64 = 1_792;

/// One key or total, without the bytes of its name.
pub(crate) const SERIES: u64 = 128;

/// One sketch for percentiles, without its bins.
pub(crate) const SKETCH: u64 = 192;

/// One bin of a sketch.
pub(crate) const BIN: u64 = 16;

/// One id.
pub(crate) const ID: u64 = 104;

/// No transaction makes one series grow by more than this, and its name.
pub(crate) const LARGEST_GROWTH: u64 = SERIES + RING + (MAX_ENTRIES as u64 + 1) * (CELL + ENTRY);
