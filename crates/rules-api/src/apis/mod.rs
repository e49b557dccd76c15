//! One trait per tag, with one method per operation. Generated: do not edit.

pub mod operations;
pub mod rules;
pub mod sessions;
pub mod targets;

/// The whole contract. A type that lacks a handler does not implement it.
pub trait Api:
    operations::Operations
    + rules::Rules
    + sessions::Sessions
    + targets::Targets
    + Send
    + Sync
    + 'static
{
}

impl<A> Api for A where
    A: operations::Operations
        + rules::Rules
        + sessions::Sessions
        + targets::Targets
        + Send
        + Sync
        + 'static
{
}
