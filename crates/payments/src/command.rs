//! What senders ask for, besides plain transactions and inline checks.

use crate::NetworkEvent;
use window::{Amount, Currency, Name, Names, Span, Timestamp, Transaction};

/// A transaction that happens now, if the controls allow it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    pub(crate) transaction: Transaction,
    hold_for: Option<Span>,
    /// The id of a payment that it raises. Its currency and keys may then be left out.
    pub increments: Option<Name>,
    /// How much say the controls have.
    pub approval: Approval,
}

/// What may be allowed of a request.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Approval {
    /// All or nothing.
    #[default]
    Whole,
    /// As much as fits.
    Partial,
    /// All, since the network has approved it, at this time or else now.
    Forced(Option<Timestamp>),
    /// This much, which a partial approval has been answered with. It is for repeating that.
    Granted(Amount),
}

/// A change to what has been recorded. Making one again changes nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Correction {
    /// The transaction no longer counts. Its id is still known, so a late retry does not bring it back.
    Void {
        /// The id that it was recorded with.
        id: Name,
    },
    /// The transaction counts with another amount, at its original time.
    Capture {
        /// The id that it was recorded with.
        id: Name,
        /// The total so far. `None` leaves the amount as it is.
        amount: Option<Amount>,
    },
    /// A clearing or a reversal. If its payment has not come yet, it waits for that.
    Report {
        /// The payment's.
        id: Name,
        /// What the network has sent.
        event: NetworkEvent,
    },
    /// The key starts from zero, in every currency and control. Totals and other keys keep their amounts, and a later
    /// correction of an earlier transaction leaves the key alone.
    Reset {
        /// It need not be known.
        key: Name,
    },
}

/// What became of the transactions of one write.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct WriteCounts {
    /// Recorded.
    pub accepted: usize,
    /// Retries of a known id, not counted again.
    pub duplicates: usize,
    /// Too old for the statistics and for every control.
    pub expired: usize,
}

impl Request {
    /// Without an id, it can be neither retried nor corrected, and is not held.
    pub fn new(
        id: Option<Name>,
        amount: Amount,
        currency: Option<Currency>,
        keys: Names,
        hold_for: Option<Span>,
    ) -> Self {
        let mut transaction = Transaction { amount, timestamp: None, currency, keys, id };
        transaction.normalize_keys();
        Self { transaction, hold_for, increments: None, approval: Approval::Whole }
    }

    /// Whether the network has approved it.
    pub fn is_forced(&self) -> bool {
        matches!(self.approval, Approval::Forced(_))
    }

    /// Those of the payments that its decision depends on.
    pub fn ids(&self) -> impl Iterator<Item = &Name> {
        self.transaction.id.iter().chain(&self.increments)
    }

    /// Its keys are sorted and distinct.
    pub fn transaction(&self) -> &Transaction {
        &self.transaction
    }

    /// After this long it is voided, unless it has been captured.
    pub fn hold_for(&self) -> Option<Span> {
        self.hold_for
    }
}

impl Correction {
    /// That of the transaction which it corrects.
    pub fn id(&self) -> Option<&Name> {
        match self {
            Self::Void { id } | Self::Capture { id, .. } | Self::Report { id, .. } => Some(id),
            Self::Reset { .. } => None,
        }
    }
}
