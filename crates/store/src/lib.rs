//! Puts commands in order, gives them their time, and keeps the facts that they lead to.
//!
//! A write is decided and applied under one lock, and answered once its fact is kept: at once in memory, and after
//! a commit that concurrent writes share in a directory. With Valkey it is first given its place in a log that all
//! replicas follow, and decided when its turn comes.

mod backlog;
mod clock;
mod command;
mod directory;
mod error;
mod format;
mod gather;
mod lifecycle;
mod queue;
mod state;
mod store;
mod valkey;

pub use clock::{Clock, ManualClock, SystemClock};
pub use error::{StorageError, StoreError, TopError, Unavailable};
pub use store::{Storage, Store};
pub use valkey::{Nodes, NodesError, Sentinel, Valkey};
