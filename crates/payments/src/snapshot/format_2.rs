//! Makes records of what format 2 kept of payments: digests in the engine, other digests in the controls, and denials.

use crate::life::{Amended, Amendment};
use crate::payment::{Id, Key, Payment};
use crate::payments::Payments;
use controls::{
    Contribution, Controls, EVERYONE, Format2Part, Grounds, KeyDigest, Ruling, is_in_range,
    read_in_range, take,
};
use serde::Deserialize;
use std::collections::VecDeque;
use window::{
    Amount, Currency, Engine, Exceeded, Format2Id, Loaded, Millis, Name, Names, Placement, Span,
    Transaction, UnreadableSnapshot, require,
};

/// An amount's magnitude is below 2^90. The flags and the status lie above it.
const MAGNITUDE_BITS: u32 = 90;

#[derive(Default)]
pub(super) struct Migration {
    /// How far the time is ahead of the steady one.
    shift: i64,
    /// They come first in a snapshot, and wait here to be numbered in turn with the payments.
    denials: VecDeque<(Millis, Vec<u8>)>,
    has_decided: bool,
}

#[derive(Deserialize)]
struct StoredPayment {
    id: [u8; 12],
    content: [u8; 6],
    /// From the lowest bit: the magnitude, whether it is a refund, whether it is a decision, and the status.
    packed: [u8; 12],
    #[serde(deserialize_with = "read_in_range")]
    arrival: Millis,
    #[serde(deserialize_with = "read_in_range")]
    age: i64,
    /// How many keys had been reset by then.
    resets: u32,
    keys: Vec<KeyDigest>,
    /// Each a serial number, twice its key's position plus one if it was summed, and the distinct keys' positions.
    contributions: Vec<(u32, usize, Vec<usize>)>,
    /// The hold, the grounds, and the exceeded limits of an inline check.
    extras: Option<(Option<Span>, Grounds, u64)>,
}

#[derive(Deserialize)]
struct StoredDenial {
    _number: u64,
    amount: Amount,
    currency: Option<Currency>,
    keys: Names,
    id: Option<Name>,
    _hold_for: Option<Span>,
    ruling: Ruling,
}

/// Its times are the engine's until the controls' header has told the steady ones.
pub(super) fn add_id(stored: Format2Id, engine: &Engine, payments: &mut Payments) {
    let Format2Id { fingerprint: (id, content), arrival, amount, times, .. } = stored;
    payments.scalars.last_short += 1;
    let (number, time) = (payments.scalars.last_short, times[0].or(times[1]).unwrap_or(arrival));
    let offsets = Some(times.map(|own| Some(own? - time)));
    payments.short.insert(&Payment {
        number,
        id: Id::Digest(id),
        content,
        arrival,
        time,
        is_refund: stored.is_refund,
        currency: stored.currency,
        exceeded: stored.exceeded,
        amount: amount.unwrap_or_default(),
        keys: stored.keys.into_iter().map(Key::Handle).collect(),
        placement: (times != [None; 2]).then(|| Placement { offsets, ..engine.placement() }),
        history: amount
            .is_none()
            .then_some(Amended::new(number, arrival, Amendment::Voided))
            .into_iter()
            .collect(),
        ..Payment::default()
    });
}

impl Migration {
    pub fn add(
        &mut self,
        part: Format2Part<'_>,
        engine: &Loaded,
        controls: &controls::Loader,
        payments: &mut Payments,
    ) -> Result<(), UnreadableSnapshot> {
        match part {
            Format2Part::Header { shift, forgotten_through } => {
                (self.shift, payments.scalars.ledger_forgotten) = (shift, forgotten_through);
                if self.shift != 0 {
                    payments.short.rewrite_all(|payment| {
                        payment.arrival -= self.shift;
                        payment.time -= self.shift;
                    });
                }
                Ok(())
            }
            // An erased one is all zeros.
            Format2Part::Denials(bytes) => for_each_record(bytes, |record| {
                if record.iter().any(|byte| *byte != 0) {
                    let denial = self.denial(postcard::from_bytes(record)?)?;
                    self.denials.push_back((denial.arrival, denial.to_bytes()));
                }
                Ok(())
            }),
            Format2Part::DeniedIds(bytes) => for_each_record(bytes, |record| {
                payments.scalars.last_denied += 1;
                let denied =
                    payment(postcard::from_bytes(record)?, payments.scalars.last_denied, controls)?;
                payments.denied.insert(&denied);
                Ok(())
            }),
            Format2Part::Payments(bytes) => for_each_record(bytes, |record| {
                let stored: StoredPayment = postcard::from_bytes(record)?;
                self.number_denials_before(stored.arrival, payments);
                let id = stored.id;
                let mut payment = payment(stored, payments.next_event(), controls)?;
                if let Some(short) =
                    payments.short.find(&id).filter(|short| short.arrival == payment.arrival)
                {
                    payments.short.remove(&short);
                    join(&mut payment, &short, engine, payments);
                }
                self.has_decided |= payment.is_decision;
                payments.keep(&payment, Some(&id));
                Ok(())
            }),
        }
    }

    pub fn finish(&mut self, controls: &mut Controls, payments: &mut Payments) {
        self.number_denials_before(Millis::MAX, payments);
        if self.has_decided {
            controls.mark_set_up();
        }
    }

    fn denial(
        &self,
        StoredDenial { amount, currency, keys, id, ruling, .. }: StoredDenial,
    ) -> Result<Payment, UnreadableSnapshot> {
        require(is_in_range(ruling.at))?;
        let time = ruling.at - self.shift;
        Ok(Payment {
            arrival: time,
            time,
            is_decision: true,
            grounds: Some(
                Grounds { denied_by: ruling.denied_by.clone(), ..Grounds::default() }.into(),
            ),
            ruling: Some(ruling.into()),
            ..Payment::of(&Transaction { amount, timestamp: None, currency, keys, id }, None)
        })
    }

    fn number_denials_before(&mut self, time: Millis, payments: &mut Payments) {
        while let Some((_, bytes)) = self.denials.pop_front_if(|(arrival, _)| *arrival < time) {
            let number = payments.next_event();
            Payment::from_bytes(&bytes)
                .into_iter()
                .for_each(|denial| payments.add_denial(&Payment { number, ..denial }));
        }
    }
}

fn for_each_record(
    mut bytes: &[u8],
    mut add: impl FnMut(&[u8]) -> Result<(), UnreadableSnapshot>,
) -> Result<(), UnreadableSnapshot> {
    while !bytes.is_empty() {
        add(take(&mut bytes).ok_or(UnreadableSnapshot)?)?;
    }
    Ok(())
}

/// It keeps only the counters that it is still in, since nothing says which keys were reset.
fn payment(
    stored: StoredPayment,
    number: u64,
    controls: &controls::Loader,
) -> Result<Payment, UnreadableSnapshot> {
    let StoredPayment { id, content, packed, arrival, age, resets, keys, contributions, extras } =
        stored;
    let packed = packed.iter().rev().fold(0, |bits, byte| bits << 8 | u128::from(*byte));
    let (flags, magnitude) = (packed >> MAGNITUDE_BITS, (packed % (1 << MAGNITUDE_BITS)) as i128);
    let (is_refund, is_decision) = (flags & 1 != 0, flags & 2 != 0);
    let amount = Amount::from_nanos(if is_refund { -magnitude } else { magnitude })
        .map_err(|_| UnreadableSnapshot)?;
    let (hold_for, grounds, exceeded) = extras.unwrap_or_default();
    let amendment = match flags >> 2 {
        0 => hold_for.map(|_| Amendment::Captured(amount)),
        // Held, or denied.
        1 | 4 => None,
        2 => Some(Amendment::Expired),
        3 => Some(Amendment::Voided),
        _ => return Err(UnreadableSnapshot),
    };
    let contribution = |(serial, key_and_sum, distinct): (u32, usize, Vec<usize>)| {
        let key = *keys
            .get(key_and_sum / 2)
            .filter(|key| controls.holds_format_2_payment(serial, **key, resets))?;
        Some(Contribution::new(
            serial,
            (key != EVERYONE).then_some(key_and_sum / 2),
            key_and_sum % 2 == 1,
            distinct.into_iter(),
        ))
    };
    require(is_in_range(arrival - age))?;
    Ok(Payment {
        number,
        id: Id::Digest(id),
        content,
        arrival,
        amount,
        is_refund,
        is_decision,
        hold_for,
        time: arrival - age,
        is_migrated: true,
        exceeded: Exceeded(exceeded),
        grounds: (grounds != Grounds::default()).then(|| grounds.into()),
        contributions: contributions.into_iter().filter_map(contribution).collect(),
        keys: keys.into_iter().map(Key::Digest).collect(),
        history: amendment
            .map(|amendment| Amended::new(number, arrival, amendment))
            .into_iter()
            .collect(),
        ..Payment::default()
    })
}

/// Adds what the engine knew: the currency, where it is in the statistics, and the text of its keys there.
fn join(payment: &mut Payment, short: &Payment, loaded: &Loaded, payments: &Payments) {
    let moved =
        |offsets: [Option<i64>; 2]| offsets.map(|offset| Some(offset? + short.time - payment.time));
    payment.placement =
        short.placement.map(|own| Placement { offsets: own.offsets.map(moved), ..own });
    payment.currency = short.currency;
    for key in &short.keys {
        let Key::Handle(stored) = key else { continue };
        let handle = loaded.renumbered.get(stored).unwrap_or(stored);
        let Some(text) = loaded.engine.key_name(*handle).or(loaded.pinned.get(handle)) else {
            continue;
        };
        let digest = Key::Digest(payments.digester.key(text));
        match payment.keys.iter_mut().find(|own| **own == digest) {
            Some(own) => *own = Key::Text(text.clone()),
            None => payment.keys.push(Key::Text(text.clone())),
        }
    }
}
