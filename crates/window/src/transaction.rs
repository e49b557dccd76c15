//! What senders submit.

use crate::{Amount, Timestamp};

/// A transaction as it was submitted.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Transaction {
    /// Negative and zero are ordinary.
    pub amount: Amount,
    /// `None` means now.
    pub timestamp: Option<Timestamp>,
}

impl Transaction {
    /// An amount that happens now.
    pub fn new(amount: Amount) -> Self {
        Self { amount, ..Self::default() }
    }
}
