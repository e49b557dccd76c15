//! The table of keys.

mod keys;
mod slab;
mod wheel;

pub(crate) use keys::{HashedKey, Key, KeyTable};
pub use slab::Handle;

/// A hash table has this many parts, so that growing one is too quick for a request to notice.
pub(crate) const SHARDS: usize = 1_024;

/// A part itself uses a hash's lowest and highest bits. The first parts get twice the keys of the last, or all would
/// fill up and grow at the same moment.
fn shard_of(hash: u64) -> usize {
    const ONE: u64 = 1 << 20;
    let even = (hash >> 32) % ONE;
    let skewed = even * (2 * ONE + even) / (3 * ONE);
    (skewed * SHARDS as u64 / ONE) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parts_shares_span_a_factor_of_two() {
        let mut shares = vec![0; SHARDS];
        (0..1 << 20).for_each(|bits: u64| shares[shard_of(bits << 32)] += 1);
        assert_eq!([0, SHARDS / 2, SHARDS - 1].map(|part| shares[part] / 10), [153, 97, 76]);
    }
}
