//! A payment as bytes: some flags, and then the fields that those say are there, each in postcard's encoding.
//!
//! This is a stored format. A new field takes a new flag and goes last; any other change needs a migration.

use crate::life::{Amended, Amendment, EventKind, NetworkEvent};
use crate::payment::{Id, Key, Number, Payment};
use controls::{is_in_range, put, take};
use serde::{Deserialize, Serialize};
use window::{Amount, Currency, Exceeded, Name, Placement, Span};

// The first seven take one byte, so they are the ones that a short record commonly has.
const ID_DIGEST: u32 = 1;
const IS_PLACED: u32 = 1 << 1;
/// The amount is stored in hundredths.
const IN_CENTS: u32 = 1 << 2;
const CURRENCY: u32 = 1 << 3;
const KEYS: u32 = 1 << 4;
const AGE: u32 = 1 << 5;
const HISTORY: u32 = 1 << 6;
const ID_TEXT: u32 = 1 << 7;
const IS_DECISION: u32 = 1 << 8;
const CONTRIBUTIONS: u32 = 1 << 9;
const HOLD: u32 = 1 << 10;
/// Without it, a placement is the default.
const PLACEMENT: u32 = 1 << 11;
const GROUNDS: u32 = 1 << 12;
const EXCEEDED: u32 = 1 << 13;
const RULING: u32 = 1 << 14;
const IS_MIGRATED: u32 = 1 << 15;
const IS_REFUND: u32 = 1 << 16;
const IS_FORCED: u32 = 1 << 17;
const APPROVED: u32 = 1 << 18;
const INCREMENTS: u32 = 1 << 19;
const IS_AWAITED: u32 = 1 << 20;
const DENIAL: u32 = 1 << 21;
const IS_OVERRULED: u32 = 1 << 22;
const RETIMED: u32 = 1 << 23;
const ACTOR: u32 = 1 << 24;
const WARNINGS: u32 = 1 << 25;
const AMENDS: u32 = 1 << 26;
const COPY: u32 = 1 << 27;

const NANOS_PER_CENT: i64 = 10_000_000;

/// A key starts with a number: twice the length of its text, or this before a digest, or else an odd one for a handle.
const DIGEST_MARK: u64 = 1;

#[derive(Serialize, Deserialize)]
struct StoredAmendment(#[serde(with = "StoredVariant")] Amendment);

/// The order of these is stored, and is not that of [`Amendment`].
#[derive(Serialize, Deserialize)]
#[serde(remote = "Amendment")]
enum StoredVariant {
    Captured(Amount),
    Voided,
    Expired,
    Reported(#[serde(with = "StoredEvent")] NetworkEvent),
    Incremented { id: Name, amount: Amount, hold_for: Option<Span> },
    Forced { amount: Amount, hold_for: Option<Span> },
    Reinstated,
}

/// How a record and a log store a [`NetworkEvent`].
#[derive(Serialize, Deserialize)]
#[serde(remote = "NetworkEvent")]
pub struct StoredEvent {
    id: Name,
    #[serde(with = "StoredKind")]
    kind: EventKind,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "EventKind")]
enum StoredKind {
    Clearing { amount: Amount, is_final: bool },
    PartialReversal(Amount),
    IncrementReversal(Name),
    Reversal,
}

pub(crate) struct Glance {
    pub is_pointer: bool,
    pub has_warnings: bool,
}

impl Payment {
    /// Appends all but its number.
    pub(crate) fn pack(&self, bytes: &mut Vec<u8>) {
        let placement = self.placement.filter(|own| *own != Placement::default());
        let cents = i64::try_from(self.amount.nanos())
            .ok()
            .filter(|nanos| nanos % NANOS_PER_CENT == 0)
            .map(|nanos| nanos / NANOS_PER_CENT);
        let flag = |flag: u32, is_set: bool| if is_set { flag } else { 0 };
        let flags = flag(ID_DIGEST, matches!(self.id, Id::Digest(_)))
            | flag(IS_PLACED, self.placement.is_some())
            | flag(IS_REFUND, self.is_refund)
            | flag(IN_CENTS, cents.is_some())
            | flag(CURRENCY, self.currency.is_some())
            | flag(KEYS, !self.keys.is_empty())
            | flag(AGE, self.time != self.arrival)
            | flag(HISTORY, !self.history.is_empty())
            | flag(ID_TEXT, matches!(self.id, Id::Text(_)))
            | flag(IS_DECISION, self.is_decision)
            | flag(CONTRIBUTIONS, !self.contributions.is_empty())
            | flag(HOLD, self.hold_for.is_some())
            | flag(PLACEMENT, placement.is_some())
            | flag(GROUNDS, self.grounds.is_some())
            | flag(EXCEEDED, !self.exceeded.is_empty())
            | flag(RULING, self.ruling.is_some())
            | flag(IS_MIGRATED, self.is_migrated)
            | flag(IS_FORCED, self.is_forced)
            | flag(APPROVED, self.approved.is_some())
            | flag(INCREMENTS, self.increments.is_some())
            | flag(IS_AWAITED, self.is_awaited)
            | flag(DENIAL, self.denial.is_some())
            | flag(IS_OVERRULED, self.is_overruled)
            | flag(RETIMED, self.retimed > 0)
            | flag(ACTOR, self.actor.is_some())
            | flag(WARNINGS, !self.warnings.is_empty())
            | flag(AMENDS, self.amends.is_some())
            | flag(COPY, self.copy.is_some());
        put(&(flags, self.arrival), bytes);
        match cents {
            Some(cents) => put(&cents, bytes),
            None => put(&self.amount, bytes),
        }
        match &self.id {
            Id::None => {}
            Id::Text(text) => put(text, bytes),
            Id::Digest(digest) => bytes.extend_from_slice(digest),
        }
        if self.id != Id::None {
            bytes.extend_from_slice(&self.content);
        }
        put_any(self.currency.map(|_| Currency::number(self.currency).to_le_bytes()), bytes);
        put_any((flags & KEYS != 0).then_some(self.keys.len()), bytes);
        self.keys.iter().for_each(|key| key.pack(bytes));
        put_any((flags & AGE != 0).then_some(self.arrival - self.time), bytes);
        put_any((flags & HISTORY != 0).then_some(self.history.len()), bytes);
        for Amended { number, at, amendment, time, contributions, was_attempted, actor } in
            &self.history
        {
            let stored = StoredAmendment(amendment.clone());
            put(&(number - self.number, at - self.arrival, stored), bytes);
            if let Amendment::Incremented { .. } = amendment {
                put(&(at - time, contributions, was_attempted), bytes);
            }
            put(actor, bytes);
        }
        put_any((flags & CONTRIBUTIONS != 0).then_some(&self.contributions), bytes);
        put_any(self.hold_for, bytes);
        put_any(placement, bytes);
        put_any(self.grounds.as_ref(), bytes);
        put_any((flags & EXCEEDED != 0).then_some(self.exceeded.0), bytes);
        put_any(self.ruling.as_ref(), bytes);
        put_any(self.approved, bytes);
        put_any(self.increments.as_ref(), bytes);
        put_any(self.denial, bytes);
        put_any((flags & RETIMED != 0).then_some(self.retimed), bytes);
        put_any(self.actor.as_ref(), bytes);
        put_any((flags & WARNINGS != 0).then_some(&self.warnings), bytes);
        put_any(self.amends.map(|payment| self.number - payment), bytes);
        self.copy.iter().for_each(|copy| copy.pack(bytes));
    }

    /// What a packed record is, without reading it.
    #[inline]
    pub(crate) fn glance(mut bytes: &[u8]) -> Glance {
        let flags: u32 = take(&mut bytes).unwrap_or(0);
        Glance { is_pointer: flags & AMENDS != 0, has_warnings: flags & WARNINGS != 0 }
    }

    /// `None` unless the bytes are one payment, whose numbers are safe to compute with.
    pub(crate) fn unpack(number: Number, mut bytes: &[u8]) -> Option<Self> {
        let bytes = &mut bytes;
        let (flags, arrival): (u32, i64) = (take(bytes)?, take_time(bytes)?);
        let has = |flag: u32| flags & flag != 0;
        let amount = match take_if::<i64>(has(IN_CENTS), bytes)? {
            Some(cents) => {
                Amount::from_nanos(i128::from(cents) * i128::from(NANOS_PER_CENT)).ok()?
            }
            None => take(bytes)?,
        };
        let mut payment = Self { number, arrival, time: arrival, amount, ..Self::default() };
        (payment.is_refund, payment.is_decision) = (has(IS_REFUND), has(IS_DECISION));
        (payment.is_migrated, payment.is_forced) = (has(IS_MIGRATED), has(IS_FORCED));
        (payment.is_awaited, payment.is_overruled) = (has(IS_AWAITED), has(IS_OVERRULED));
        if has(ID_TEXT | ID_DIGEST) {
            payment.id =
                if has(ID_TEXT) { Id::Text(take(bytes)?) } else { Id::Digest(take_array(bytes)?) };
            payment.content = take_array(bytes)?;
        }
        if has(CURRENCY) {
            payment.currency = Some(Currency::numbered(u16::from_le_bytes(take_array(bytes)?))?);
        }
        for _ in 0..take_if::<usize>(has(KEYS), bytes)?.unwrap_or(0) {
            payment.keys.push(Key::unpack(bytes)?);
        }
        if has(AGE) {
            payment.time -= take_time(bytes)?;
        }
        for _ in 0..take_if::<usize>(has(HISTORY), bytes)?.unwrap_or(0) {
            let later: Number = take(bytes).filter(|later| is_in_range(*later))?;
            let (at, StoredAmendment(amendment)) = (arrival + take_time(bytes)?, take(bytes)?);
            let mut amended = Amended::new(number + later, at, amendment);
            if let Amendment::Incremented { .. } = amended.amendment {
                amended.time -= take_time(bytes)?;
                (amended.contributions, amended.was_attempted) = take(bytes)?;
            }
            amended.actor = take(bytes)?;
            payment.history.push(amended);
        }
        payment.contributions = take_if(has(CONTRIBUTIONS), bytes)?.unwrap_or_default();
        payment.hold_for = take_if(has(HOLD), bytes)?;
        payment.placement =
            take_if(has(PLACEMENT), bytes)?.or(has(IS_PLACED).then(Placement::default));
        payment.grounds = take_if(has(GROUNDS), bytes)?;
        payment.exceeded = Exceeded(take_if(has(EXCEEDED), bytes)?.unwrap_or(0));
        payment.ruling = take_if(has(RULING), bytes)?;
        payment.approved = take_if(has(APPROVED), bytes)?;
        payment.increments = take_if(has(INCREMENTS), bytes)?;
        payment.denial = take_if(has(DENIAL), bytes)?;
        payment.retimed = take_if(has(RETIMED), bytes)?.unwrap_or(0);
        payment.actor = take_if(has(ACTOR), bytes)?;
        payment.warnings = take_if(has(WARNINGS), bytes)?.unwrap_or_default();
        if has(AMENDS) {
            let amended = number.checked_sub(take(bytes)?)?;
            payment.amends = Some(amended);
            if has(COPY) && !Self::glance(bytes).is_pointer {
                payment.copy = Some(Self::unpack(amended, std::mem::take(bytes))?.into());
            }
        }
        (bytes.is_empty() && flags < COPY << 1).then_some(payment)
    }

    /// With its number, for a log.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        put(&self.number, &mut bytes);
        self.pack(&mut bytes);
        bytes
    }

    /// The reverse of [`Self::to_bytes`].
    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        Self::unpack(take(&mut bytes).filter(|number| is_in_range(*number))?, bytes)
    }
}

impl Key {
    fn pack(&self, bytes: &mut Vec<u8>) {
        let (mark, rest): (u64, &[u8]) = match self {
            Self::Text(text) => (2 * text.len() as u64, text.as_bytes()),
            Self::Digest(digest) => (DIGEST_MARK, digest),
            Self::Handle(handle) => (2 * u64::from(*handle) + 3, &[]),
        };
        put(&mark, bytes);
        bytes.extend_from_slice(rest);
    }

    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        Some(match take::<u64>(bytes)? {
            DIGEST_MARK => Self::Digest(take_array(bytes)?),
            mark if mark % 2 == 1 => Self::Handle(((mark - 3) / 2).try_into().ok()?),
            mark => Self::Text(
                str::from_utf8(bytes.split_off(..usize::try_from(mark / 2).ok()?)?).ok()?.into(),
            ),
        })
    }
}

#[inline]
fn put_any(value: Option<impl Serialize>, bytes: &mut Vec<u8>) {
    value.iter().for_each(|value| put(value, bytes));
}

/// The outer `None` is a failure.
#[inline]
fn take_if<'a, T: Deserialize<'a>>(is_there: bool, bytes: &mut &'a [u8]) -> Option<Option<T>> {
    if is_there { take(bytes).map(Some) } else { Some(None) }
}

fn take_time(bytes: &mut &[u8]) -> Option<i64> {
    take(bytes).filter(|millis| is_in_range(*millis))
}

fn take_array<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}
