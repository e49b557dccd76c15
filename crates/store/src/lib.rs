//! Puts commands in order, gives them their time, and keeps the facts that they lead to.
//!
//! A write is decided and applied under one lock, and answered once its fact is kept: at once in memory, and after
//! a commit that concurrent writes share in a directory.

mod clock;
mod directory;
mod error;
mod format;
mod gather;
mod queue;
mod state;
mod store;

pub use clock::{Clock, ManualClock, SystemClock};
pub use error::{StorageError, StoreError, TopError, Unavailable};
pub use store::{Storage, Store};
