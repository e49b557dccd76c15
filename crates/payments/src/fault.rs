//! Why a command changes nothing. A fault in a field is worded to follow its name.

use controls::ScreenFault;
use window::{LimitFault, Span, TransactionFault};

const ID_CONFLICT: &str =
    "was used for another transaction: retry with the same content, or send a new id";

/// Why a write or a check was refused whole. Each names the position of the first that is at fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// A transaction's timestamp.
    #[error("{1}")]
    Transaction(usize, TransactionFault),
    /// A transaction's id is known, with other content.
    #[error("{ID_CONFLICT}")]
    IdConflict(usize),
    /// A limit.
    #[error("{1}")]
    Limit(usize, LimitFault),
}

/// Why a request got no ruling.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DecisionFault {
    /// The id came with other content, or through another route.
    #[error("{ID_CONFLICT}")]
    IdConflict,
    /// The id is that of a decision that was voided, or whose hold expired.
    #[error("is that of a transaction that was voided or whose hold expired: send a new id")]
    Voided,
    /// The hold would outlast the time in which it can be captured.
    #[error("is longer than the server's correction period: ask for at most {correction_period}")]
    HoldTooLong {
        /// The longest hold.
        correction_period: Span,
    },
    /// The hold would be over before it began.
    #[error("is zero: give at least 1ms, or leave it out for a transaction that needs no capture")]
    EmptyHold,
    /// It would be allowed only because something has gone wrong.
    #[error(transparent)]
    Screened(#[from] ScreenFault),
}

/// Why a void or a capture changed nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum CorrectionFault {
    /// The id was never recorded, or has been forgotten.
    #[error(
        "is not that of a recorded transaction: ids are kept for {id_retention} from their arrival, \
         and for {ledger_retention} if the ledger keeps the transaction"
    )]
    Unknown {
        /// See [`Config::id_retention`](crate::Config::id_retention).
        id_retention: Span,
        /// See [`Config::ledger_retention`](crate::Config::ledger_retention).
        ledger_retention: Span,
    },
    /// The transaction has been voided, and cannot be captured.
    #[error("is that of a voided transaction: record a new one, with a new id")]
    Voided,
    /// The id is that of a decision or a check that was denied.
    #[error("is that of a denied transaction, which moved no money")]
    Denied,
    /// The amount would turn a payment into a refund, or a refund into a payment.
    #[error("has the other sign than the transaction: send one of the same sign, or zero")]
    OtherSign,
}
