//! Why the engine says no. Each fault is worded to follow the name of its field.

use crate::{Millis, Span, TimeUnit};

/// What is wrong with a transaction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum TransactionFault {
    /// Its timestamp is further ahead than skew explains.
    #[error(
        "is more than {max_skew} ahead of the server's time, {now}: check the sender's clock and offset"
    )]
    InFuture {
        /// The engine's time.
        now: Millis,
        /// How far ahead it may be.
        max_skew: Span,
    },
    /// Its timestamp is close to now only when read in this unit.
    #[error("looks like epoch {0}: send epoch milliseconds")]
    WrongUnit(TimeUnit),
    /// It is checked against limits and has a timestamp, which could dodge them.
    #[error("must be left out: a checked transaction happens now")]
    Dated,
}

/// What is wrong with a limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum LimitFault {
    /// Its key is not one of the transaction's.
    #[error("is not among the transaction's keys: add it to them, or leave the limit out")]
    ForeignKey,
    /// Its window is longer than is kept.
    #[error(transparent)]
    Window(WindowTooLong),
    /// It comes after the last that a check can have.
    #[error("is one limit too many")]
    TooMany,
}

/// A window is longer than is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("is longer than the server's retention: ask for at most {retention}")]
pub struct WindowTooLong {
    /// The longest window that can be read.
    pub retention: Span,
}
