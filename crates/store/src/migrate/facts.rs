//! The facts of format 1, in postcard's encoding. A fact is a command after it has been decided.

use crate::machine::Machine;
use serde::Deserialize;
use window::{Amount, Currency, Exceeded, Millis, Name, Names, Timestamp, Transaction};

pub(super) enum Fact {
    /// Only a check has exceeded any limit.
    Recorded {
        at: Millis,
        transactions: Vec<Transaction>,
        exceeded: Exceeded,
    },
    Cleared {
        at: Millis,
    },
}

impl Fact {
    pub fn transactions(&self) -> &[Transaction] {
        if let Self::Recorded { transactions, .. } = self { transactions } else { &[] }
    }

    pub fn apply_to(self, machine: &mut Machine) {
        match self {
            Self::Recorded { at, transactions, exceeded } => {
                machine.book.advance(at);
                machine.book.repeat_recording(transactions, exceeded);
            }
            Self::Cleared { at } => machine.clear(at),
        }
    }
}

#[derive(Deserialize)]
enum StoredFact {
    Recorded { at: Millis, records: Vec<StoredRecord> },
    Cleared { at: Millis },
}

#[derive(Deserialize)]
struct StoredRecord {
    amount: Amount,
    /// How long before its arrival the submitted timestamp is.
    age: Option<i64>,
    currency: Option<Currency>,
    keys: Names,
    id: Option<Name>,
    exceeded: u64,
}

impl StoredRecord {
    fn into_transaction(self, at: Millis) -> Transaction {
        let Self { amount, age, currency, keys, id, .. } = self;
        let timestamp = age.map(|age| Timestamp::Date(at.wrapping_sub(age)));
        Transaction { amount, timestamp, currency, keys, id }
    }
}

/// All the facts in `bytes`. `None` if they are anything else.
pub(super) fn decode(mut bytes: &[u8]) -> Option<Vec<Fact>> {
    let mut facts = Vec::new();
    while !bytes.is_empty() {
        let (stored, rest) = postcard::take_from_bytes(bytes).ok()?;
        facts.push(match stored {
            StoredFact::Recorded { at, records } => Fact::Recorded {
                at,
                exceeded: Exceeded(records.first().map_or(0, |only| only.exceeded)),
                transactions: records.into_iter().map(|own| own.into_transaction(at)).collect(),
            },
            StoredFact::Cleared { at } => Fact::Cleared { at },
        });
        bytes = rest;
    }
    Some(facts)
}
