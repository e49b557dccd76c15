//! What has been decided. Applying an event never decides again.

use crate::payment::Fingerprint;
use crate::payments::Found;
use crate::{Amendment, Request};
use controls::{Judgement, Ruling};
use window::{Exceeded, Millis, Name, Transaction};

/// One atomic change, to be applied to the [`Book`](crate::Book) that gave it before anything else changes that.
#[must_use]
pub enum Event<'a> {
    /// Transactions were recorded without a decision.
    Recorded(Recording),
    /// A new decision was made, to allow or to deny.
    Decided(&'a Request, &'a Decision),
    /// A payment was captured or voided, or its hold expired.
    Amended(Box<Found>, Amendment),
    /// A key starts from zero.
    KeyReset(Name),
    /// A key starts from zero, and its text leaves every payment, denial and override.
    KeyErased(Name),
    /// Every payment and denial was forgotten. Controls, overrides and blocks stay.
    Cleared {
        /// The time to go on from, which is earlier than before if the clock had been far ahead.
        at: Millis,
    },
}

/// Transactions that were accepted together.
pub struct Recording {
    /// As they were submitted, but with their keys sorted and distinct.
    pub transactions: Vec<Transaction>,
    /// Not empty only for a denied check that was recorded anyway.
    pub exceeded: Exceeded,
    /// One for each transaction, or none if none has an id.
    pub(crate) fingerprints: Vec<Option<Fingerprint>>,
}

/// What the controls say of a request, or said the first time.
pub struct Decision {
    /// With the figures as they will be once it is applied.
    pub judgement: Judgement,
    pub(crate) fingerprint: Option<Fingerprint>,
}

impl Decision {
    /// The answer.
    pub fn ruling(&self) -> &Ruling {
        &self.judgement.ruling
    }
}
