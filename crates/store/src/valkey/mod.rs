//! Follows a log that replicas share in Valkey or Redis. `docs/architecture.md` explains why it agrees.

mod encoding;
mod exchange;
mod follower;
mod inbox;
mod link;
mod options;
mod replay;

pub(crate) use follower::follow;
pub(crate) use inbox::Inbox;
pub use options::{Nodes, NodesError, Sentinel, Valkey};
