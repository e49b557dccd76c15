//! The large collections.
//!
//! Each is made of parts behind `Arc`s, so a clone is quick and shares them. A snapshot is such a clone: a part is
//! copied only if it changes before the snapshot has written it.

mod counter_shard;
mod counters;
mod key_map;
mod layers;
mod receipts;
mod shards;
mod slots;

pub(crate) use counters::Counters;
pub(crate) use key_map::Expiring;
pub use key_map::Page;
pub use layers::Layers;
pub(crate) use layers::{LayeredMap, Revised};
pub use receipts::MAX_RECEIPTS;
pub(crate) use receipts::{Receipt, Receipts};
