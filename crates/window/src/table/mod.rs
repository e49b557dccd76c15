//! The table of keys.

mod keys;
mod slab;
mod wheel;

pub(crate) use keys::{HashedKey, Key, KeyTable};
pub use slab::Handle;

/// A hash table has this many parts, so that growing one is too quick for a request to notice.
pub(crate) const SHARDS: usize = 1_024;

/// A part itself uses a hash's lowest and highest bits.
fn shard_of(hash: u64) -> usize {
    (hash >> 32) as usize % SHARDS
}
