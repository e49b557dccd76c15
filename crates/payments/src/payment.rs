//! The record of one payment: what was asked, where it counts, and what has happened to it since.

use controls::{Contributions, Digest, Digester, Grounds, KeyDigest, Ruling, Share};
use smallvec::SmallVec;
use window::{
    Amount, Currency, Exceeded, Handle, Millis, Name, Placement, Span, Timestamp, Transaction,
};

/// Counts the events, from 1 and alike on every replica. A payment has the number of its first.
pub type Number = u64;

/// An id in a body has at most this many characters, and an idempotency key has no tab. A longer id with a tab has been
/// made up for an item of a batch, and its text is not kept.
pub const MAX_ID_CHARS: usize = 128;

/// A payment keeps this many of its captures, voids and expiries. Only captures can be more.
const MAX_HISTORY: usize = 100;

/// Its times are [steady](controls::Controls::steady), so none has to be rewritten when the clock is set back.
///
/// Nothing in it is ever overwritten but the text of an erased key: its status follows from its history. So it can be
/// wound back to any earlier event.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Payment {
    pub(crate) number: Number,
    pub(crate) id: Id,
    /// A digest of what a retry must repeat.
    pub(crate) content: [u8; 6],
    pub(crate) arrival: Millis,
    /// When it counts.
    pub(crate) time: Millis,
    /// What was first asked.
    pub(crate) amount: Amount,
    /// Format 2 kept only the latest amount, which may be zero.
    pub(crate) is_refund: bool,
    pub(crate) currency: Option<Currency>,
    pub(crate) keys: SmallVec<[Key; 4]>,
    /// Otherwise it was recorded without asking the controls.
    pub(crate) is_decision: bool,
    pub(crate) hold_for: Option<Span>,
    /// Not empty only for a denied check that was recorded anyway.
    pub(crate) exceeded: Exceeded,
    /// Set if a decision exceeded anything.
    pub(crate) grounds: Option<Box<Grounds>>,
    /// The figures of its moment. Only the list of denials keeps them.
    pub(crate) ruling: Option<Box<Ruling>>,
    /// Where it is in the statistics. `None` if it never was.
    pub(crate) placement: Option<Placement>,
    /// Where it is in the controls.
    pub(crate) contributions: Contributions,
    /// Format 2 kept neither its text nor its history.
    pub(crate) is_migrated: bool,
    /// Oldest first.
    pub(crate) history: Vec<Amended>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Id {
    #[default]
    None,
    Text(Name),
    /// In a short record, in a payment of format 2, and for an id that was made up.
    Digest(Digest),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Key {
    Text(Name),
    /// An erased key, or one of format 2.
    Digest(KeyDigest),
    /// In a short record. The statistics have its text for as long as it matters.
    Handle(Handle),
}

/// What can happen to a payment after it has been recorded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Amendment {
    /// It counts with this amount, and is no hold any more.
    Captured(Amount),
    /// It no longer counts.
    Voided,
    /// Its hold has ended without a capture.
    Expired,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Amended {
    /// That of the event. It is the payment's own if it came before a migration from format 2.
    pub number: Number,
    pub at: Millis,
    pub amendment: Amendment,
}

/// What has become of a payment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// It counts until its hold expires.
    Held,
    /// It counts.
    Counted,
    /// It has been taken out for good.
    Voided,
    /// Its hold has expired. A capture has it count again.
    Expired,
    /// It moved no money.
    Denied,
}

/// Stands in for a transaction that has an id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    pub id: Digest,
    /// The amount, timestamp, currency and keys.
    pub content: [u8; 6],
}

impl Fingerprint {
    /// `None` if the transaction has no id. Its keys must be sorted and distinct.
    ///
    /// It is stored, so the bytes that are hashed here must never change.
    pub fn of(transaction: &Transaction, digester: &Digester) -> Option<Self> {
        let Transaction { id, amount, timestamp, currency, keys } = transaction;
        let (id, mut bytes) = (id.as_ref()?, [0; 27]);
        bytes[..16].copy_from_slice(&amount.nanos().to_le_bytes());
        bytes[16..24].copy_from_slice(&timestamp.map_or(0, Timestamp::millis).to_le_bytes());
        bytes[24] = timestamp.is_some().into();
        bytes[25..].copy_from_slice(&Currency::number(*currency).to_le_bytes());
        let (id, content) = digester.digest_both(id, &bytes, keys.iter().map(Name::as_str));
        Some(Self { id, content })
    }
}

impl Key {
    pub fn text(&self) -> Option<&Name> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn digest(&self, digester: &Digester) -> Option<KeyDigest> {
        match self {
            Self::Text(text) => Some(digester.key(text)),
            Self::Digest(digest) => Some(*digest),
            Self::Handle(_) => None,
        }
    }
}

impl Payment {
    /// A transaction with all its text, and nothing else yet.
    pub(crate) fn of(transaction: &Transaction, fingerprint: Option<Fingerprint>) -> Self {
        let bare = Self::without_text(transaction, fingerprint);
        let text = transaction.id.as_ref().filter(|id| {
            id.len() <= MAX_ID_CHARS || !id.contains('\t') || id.chars().count() <= MAX_ID_CHARS
        });
        Self {
            id: text.map_or(bare.id, |text| Id::Text(text.clone())),
            keys: transaction.keys.iter().cloned().map(Key::Text).collect(),
            ..bare
        }
    }

    /// Just enough of a transaction to know its retry.
    #[inline]
    pub(crate) fn without_text(
        transaction: &Transaction,
        fingerprint: Option<Fingerprint>,
    ) -> Self {
        Self {
            id: fingerprint.map_or(Id::None, |own| Id::Digest(own.id)),
            content: fingerprint.map(|own| own.content).unwrap_or_default(),
            amount: transaction.amount,
            is_refund: transaction.amount.nanos() < 0,
            currency: transaction.currency,
            ..Self::default()
        }
    }

    /// That of its first event.
    pub fn number(&self) -> Number {
        self.number
    }

    /// The number of its latest event.
    pub fn revision(&self) -> Number {
        self.history.last().map_or(self.number, |last| last.number)
    }

    /// The steady time at which it counts.
    pub fn time(&self) -> Millis {
        self.time
    }

    /// `None` if it has no id.
    pub fn id_digest(&self, digester: &Digester) -> Option<Digest> {
        match &self.id {
            Id::None => None,
            Id::Text(text) => Some(digester.digest(text)),
            Id::Digest(digest) => Some(*digest),
        }
    }

    /// Those of its keys, erased or not.
    pub fn key_digests(&self, digester: &Digester) -> impl Iterator<Item = KeyDigest> {
        self.keys.iter().filter_map(|key| key.digest(digester))
    }

    /// As it was after the event with this number. `None` if it came later.
    pub fn as_of(mut self, number: Number) -> Option<Self> {
        self.history.retain(|amended| amended.number <= number);
        (self.number <= number).then_some(self)
    }

    pub(crate) fn status(&self) -> Status {
        let is_denied = self.grounds.as_ref().is_some_and(|grounds| !grounds.denied_by.is_empty());
        match self.history.last().map(|last| last.amendment) {
            _ if is_denied || !self.exceeded.is_empty() => Status::Denied,
            None if self.hold_for.is_some() => Status::Held,
            None | Some(Amendment::Captured(_)) => Status::Counted,
            Some(Amendment::Voided) => Status::Voided,
            Some(Amendment::Expired) => Status::Expired,
        }
    }

    pub(crate) fn share(&self) -> Share {
        let captured = |amended: &Amended| match amended.amendment {
            Amendment::Captured(amount) => Some(amount),
            Amendment::Voided | Amendment::Expired => None,
        };
        Share {
            amount: self.history.iter().rev().find_map(captured).unwrap_or(self.amount),
            is_approved: matches!(self.status(), Status::Held | Status::Counted),
        }
    }

    /// What it counts for now. `None` if it does not count.
    pub(crate) fn counted(&self) -> Option<Amount> {
        let Share { amount, is_approved } = self.share();
        is_approved.then_some(amount)
    }

    /// `None` unless it is held.
    pub(crate) fn hold_expiry(&self) -> Option<Millis> {
        Some(self.arrival + self.hold_for.filter(|_| self.status() == Status::Held)?.millis())
    }

    /// A full history loses its oldest entry, but never the one that says how the payment stood at `kept_for`.
    pub(crate) fn amend(&mut self, amended: Amended, kept_for: Number) {
        if let [first, second, ..] = self.history[..]
            && self.history.len() >= MAX_HISTORY
        {
            self.history.remove(usize::from((first.number..second.number).contains(&kept_for)));
        }
        self.history.push(amended);
    }
}
