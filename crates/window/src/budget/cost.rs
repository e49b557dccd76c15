//! Logical bytes: what each thing counts for against the memory limit.
//!
//! They are the real sizes with the allocator's and the hash tables' usual slack, but fixed, so that they can be booked
//! in advance under the second when they return. The parts of a busy series have theirs in `series::entry::Width`.

/// One key or total, without its transactions. A name that does not fit its slot adds its length.
pub(crate) const SERIES: u64 = 64;

/// The list of parts of a bucket that has been split.
pub(crate) const BRANCH: u64 = 16;

/// One sketch for percentiles, without its bins.
pub(crate) const SKETCH: u64 = 160;

/// One bin of a sketch, for each 16 bits of its count.
pub(crate) const BIN: u64 = 5;
