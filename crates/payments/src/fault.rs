//! Why a command changes nothing. A fault in a field is worded to follow its name.

use controls::ScreenFault;
use window::{LimitFault, Span, TransactionFault};

const ID_CONFLICT: &str =
    "was used for another transaction: retry with the same content, or send a new id";

const TOO_LARGE: &str = "is too large: send an amount that keeps the payment's total below 10^18";
const TOO_MANY: &str = "names a payment that has had its 100 clearings, reversals and increments";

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
    /// The timestamp of a forced decision cannot be right.
    #[error(transparent)]
    Timestamp(#[from] TransactionFault),
    /// An increment cannot be made.
    #[error(transparent)]
    Increment(#[from] IncrementFault),
    /// It would be allowed only because something has gone wrong.
    #[error(transparent)]
    Screened(#[from] ScreenFault),
}

/// Why a payment cannot be raised.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum IncrementFault {
    /// The ledger does not have it.
    #[error(
        "is not the id of a payment in the ledger: send the increment once the payment is decided"
    )]
    Unknown,
    /// It was denied.
    #[error("is the id of a denied payment: ask for the whole amount, under a new id")]
    Denied,
    /// Its hold has ended.
    #[error(
        "is the id of a payment whose hold has ended: decide the amount as a payment of its own"
    )]
    Ended,
    /// It is a refund or an increment itself.
    #[error("is the id of a refund or of an increment: name the payment that is to be raised")]
    NoPayment,
    /// It has an erased key, or is of format 2.
    #[error(
        "is the id of a payment whose keys are no longer all known: decide the amount as a payment of its own"
    )]
    KeysUnknown,
    /// The request has other keys.
    #[error("differ from those of the payment that is raised: leave them out")]
    OtherKeys,
    /// The request has another currency.
    #[error("differs from that of the payment that is raised: leave it out")]
    OtherCurrency,
    /// The amount is negative.
    #[error("is negative: give zero or more, and lower a hold with a void that has an eventId")]
    Negative,
    /// The total would be no amount.
    #[error("{TOO_LARGE}")]
    TooLarge,
    /// See [`MAX_EVENTS`](crate::MAX_EVENTS).
    #[error("{TOO_MANY}")]
    TooManyEvents,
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
    /// The event's id is known, with other content.
    #[error(
        "was used for another event of this payment: retry with the same content, or send a new eventId"
    )]
    EventConflict,
    /// The id is that of an increment.
    #[error("is that of an increment: send the id of the payment that it raises")]
    Increment,
    /// The clearings would add up to no amount.
    #[error("{TOO_LARGE}")]
    TooLarge,
    /// See [`MAX_EVENTS`](crate::MAX_EVENTS).
    #[error("{TOO_MANY}")]
    TooManyEvents,
    /// The payment is unknown, and no more events can wait.
    #[error("too many events wait for their payments, so this one was not taken: retry it later")]
    TooManyAwaited,
}
