//! The record of one payment: what was asked, where it counts, and what has happened to it since.

use crate::Actor;
use crate::life::Amended;
use controls::{Contributions, ControlUsage, Digest, Digester, Grounds, KeyDigest, Ruling};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use window::{
    Amount, Currency, Exceeded, Handle, Millis, Name, Placement, Span, Timestamp, Transaction,
};

/// Counts the events, from 1 and alike on every replica. A payment has the number of its first.
pub type Number = u64;

/// An id in a body has at most this many characters, and an idempotency key has no tab. A longer id with a tab has been
/// made up for an item of a batch, and its text is not kept.
pub const MAX_ID_CHARS: usize = 128;

/// Its times are [steady](controls::Controls::steady), so none has to be rewritten when the clock is set back.
///
/// Nothing in it is ever overwritten but the text of an erased key, and its times after a wrong clock: its status follows
/// from its history. So it can be wound back to any earlier event.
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
    /// What was allowed, if that was less.
    pub(crate) approved: Option<Amount>,
    /// Format 2 kept only the latest amount, which may be zero.
    pub(crate) is_refund: bool,
    pub(crate) currency: Option<Currency>,
    pub(crate) keys: SmallVec<[Key; 4]>,
    /// Otherwise it was recorded without asking the controls.
    pub(crate) is_decision: bool,
    pub(crate) hold_for: Option<Span>,
    /// Its first decision was a forced one.
    pub(crate) is_forced: bool,
    /// The id of the payment that it raises. That one counts it, and this record only answers retries.
    pub(crate) increments: Option<Name>,
    /// It holds the events of a payment that has not come yet.
    pub(crate) is_awaited: bool,
    /// In the record of a denied id, the number of its denial.
    pub(crate) denial: Option<Number>,
    /// In a denial: the payment has come to count after all, and so has a record in the ledger.
    pub(crate) is_overruled: bool,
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
    /// How many [retimings](crate::retiming) its times have been through.
    pub(crate) retimed: usize,
    /// Oldest first.
    pub(crate) history: Vec<Amended>,
    /// Who sent it.
    pub(crate) actor: Actor,
    /// The counters that the event with this record's number has taken to their share for a warning.
    pub(crate) warnings: Vec<Warning>,
    /// Set in a *pointer*, which is no payment. It tells the [feed](crate::feed) whose history has its event.
    pub(crate) amends: Option<Number>,
    /// In a pointer that may well outlast its payment: that as the event left it. The pointer has its keys.
    pub(crate) copy: Option<Box<Payment>>,
}

/// This is a stored format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Warning {
    /// The usage lacks its text, so that an erasure need not look here.
    pub key: Option<KeyDigest>,
    pub usage: ControlUsage,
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

    /// Its id and its keys, as far as their text is known.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &Name> {
        let id = if let Id::Text(text) = &self.id { Some(text) } else { None };
        self.keys.iter().filter_map(Key::text).chain(id)
    }

    /// What it was sent as, less the keys whose text is gone.
    pub(crate) fn transaction(&self) -> Transaction {
        let keys = self.keys.iter().filter_map(Key::text).cloned().collect();
        Transaction { currency: self.currency, keys, ..Transaction::new(self.amount) }
    }

    /// That of its first event.
    pub fn number(&self) -> Number {
        self.number
    }

    /// Otherwise it is a record that only the feed reads.
    pub fn is_payment(&self) -> bool {
        self.amends.is_none()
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
}
