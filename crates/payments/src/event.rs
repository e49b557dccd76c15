//! What has been decided. Applying an event never decides again.

use crate::payment::Fingerprint;
use crate::payments::Found;
use crate::{Amendment, Approval, NetworkEvent, Payment, Request};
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
    /// A clearing or a reversal came for an id that has been denied, or has not come yet.
    Unmatched(Name, NetworkEvent),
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

impl Event<'_> {
    /// Whether it is a plain capture after another event. Those alone can come without end.
    pub fn is_recapture(&self) -> bool {
        matches!(self, Self::Amended(found, Amendment::Captured(_)) if !found.is_short && !found.payment.history.is_empty())
    }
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
    /// What was judged, if that is not the request: a part of its amount, or an increment with its payment's keys.
    pub(crate) judged: Option<Box<Transaction>>,
    pub(crate) plan: Plan,
}

/// What applying a decision does.
pub(crate) enum Plan {
    /// Nothing, since it has been made before.
    Retry,
    /// It is a new payment or increment, allowed or denied.
    New {
        /// The payment that it raises.
        parent: Option<Box<Found>>,
        /// What its id has been decided as before: denied, or for an increment allowed in part.
        overruled: Option<Box<Payment>>,
    },
    /// The network has approved a payment that the ledger has.
    Force(Box<Found>),
}

impl Decision {
    /// The answer.
    pub fn ruling(&self) -> &Ruling {
        &self.judgement.ruling
    }

    /// Whether applying it changes anything.
    pub fn is_new(&self) -> bool {
        !matches!(self.plan, Plan::Retry)
    }

    /// Whether the list of denials gets it.
    pub fn is_denial(&self) -> bool {
        matches!(self.plan, Plan::New { .. }) && self.ruling().is_denial()
    }

    /// What the controls were asked.
    pub fn judged<'a>(&'a self, request: &'a Request) -> &'a Transaction {
        self.judged.as_deref().unwrap_or(request.transaction())
    }

    /// The request with all that [repeating](crate::Book::repeat_decision) or showing it needs.
    pub fn complete(&self, request: &mut Request) {
        if let Some(judged) = &self.judged {
            request.approval = self.ruling().approved.map_or(request.approval, Approval::Granted);
            request.transaction.currency = judged.currency;
            request.transaction.keys = judged.keys.clone();
            request.transaction.normalize_keys();
        }
    }
}
