//! Facts as bytes, in postcard's encoding.
//!
//! These types are the stored format. They are apart from the engine's so that those can change freely; a change
//! here needs a new [`VERSION`], and a migration from the old one.

use serde::{Deserialize, Serialize, Serializer};
use std::borrow::Cow;
use window::{
    Amount, Currency, Exceeded, Fact, Millis, Name, Names, Record, Timestamp, Transaction,
};

pub(crate) const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
enum StoredFact<Records> {
    Recorded { at: Millis, records: Records },
    Cleared { at: Millis },
}

#[derive(Serialize, Deserialize)]
struct StoredRecord<'a> {
    nanos: i128,
    /// How long before its arrival the submitted timestamp is, which takes fewer bytes than the timestamp.
    age: Option<i64>,
    currency: Option<[u8; 3]>,
    keys: Cow<'a, Names>,
    id: Cow<'a, Option<Name>>,
    exceeded: u64,
}

/// Serializes as a sequence of [`StoredRecord`]s, without collecting them first.
struct Arrived<'a>(Millis, &'a [Record]);

impl Serialize for Arrived<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(at, records) = self;
        serializer.collect_seq(records.iter().map(|Record { transaction, exceeded }| {
            StoredRecord {
                nanos: transaction.amount.nanos(),
                age: transaction.timestamp.map(|timestamp| at.wrapping_sub(timestamp.millis())),
                currency: transaction.currency.map(Currency::bytes),
                keys: Cow::Borrowed(&transaction.keys),
                id: Cow::Borrowed(&transaction.id),
                exceeded: exceeded.0,
            }
        }))
    }
}

impl StoredRecord<'_> {
    fn into_record(self, at: Millis) -> Option<Record> {
        let transaction = Transaction {
            amount: Amount::from_nanos(self.nanos).ok()?,
            timestamp: self.age.map(|age| Timestamp::Date(at.wrapping_sub(age))),
            currency: self.currency.map(Currency::try_from).transpose().ok()?,
            keys: self.keys.into_owned(),
            id: self.id.into_owned(),
        };
        Some(Record { transaction, exceeded: Exceeded(self.exceeded) })
    }
}

pub(crate) fn append(fact: &Fact, bytes: &mut Vec<u8>) -> postcard::Result<()> {
    let stored = match fact {
        Fact::Recorded { at, records } => {
            StoredFact::Recorded { at: *at, records: Arrived(*at, records) }
        }
        Fact::Cleared { at } => StoredFact::Cleared { at: *at },
    };
    postcard::to_io(&stored, bytes).map(drop)
}

/// All the facts in `bytes`. `None` if they are anything else.
pub(crate) fn take_all(mut bytes: &[u8]) -> Option<Vec<Fact>> {
    let mut facts = Vec::new();
    while !bytes.is_empty() {
        let (fact, rest) = take(bytes)?;
        facts.push(fact);
        bytes = rest;
    }
    Some(facts)
}

/// The first fact, and the bytes after it. `None` if they are no fact.
pub(crate) fn take(bytes: &[u8]) -> Option<(Fact, &[u8])> {
    let (stored, rest) =
        postcard::take_from_bytes::<StoredFact<Vec<StoredRecord<'_>>>>(bytes).ok()?;
    let fact = match stored {
        StoredFact::Recorded { at, records } => Fact::Recorded {
            at,
            records: records
                .into_iter()
                .map(|record| record.into_record(at))
                .collect::<Option<_>>()?,
        },
        StoredFact::Cleared { at } => Fact::Cleared { at },
    };
    Some((fact, rest))
}
