//! One trait per tag, with one method per operation. Generated: do not edit.

pub mod controls;
pub mod corrections;
pub mod decisions;
pub mod events;
pub mod operations;
pub mod statistics;
pub mod transactions;

/// The whole contract. A type that lacks a handler does not implement it.
pub trait Api:
    controls::Controls
    + corrections::Corrections
    + decisions::Decisions
    + events::Events
    + operations::Operations
    + statistics::Statistics
    + transactions::Transactions
    + Send
    + Sync
    + 'static
{
}

impl<A> Api for A where
    A: controls::Controls
        + corrections::Corrections
        + decisions::Decisions
        + events::Events
        + operations::Operations
        + statistics::Statistics
        + transactions::Transactions
        + Send
        + Sync
        + 'static
{
}
