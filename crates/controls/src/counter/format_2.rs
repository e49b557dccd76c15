//! Reads the counters of format 2.

use super::detail::Detail;
use super::entries::{Entry, Unpacked};
use super::{Counter, CounterCell, Form, Totals};
use crate::KeyDigest;
use crate::bounds::read_in_range;
use serde::Deserialize;
use window::Millis;

#[derive(Deserialize)]
enum StoredForm {
    Totals(Totals),
    One(StoredEntry),
    /// At most eight.
    Few(Vec<StoredEntry>),
    Detail(Box<Detail>),
}

#[derive(Deserialize)]
struct StoredEntry {
    #[serde(deserialize_with = "read_in_range")]
    time: Millis,
    nanos: i64,
    distinct: Option<KeyDigest>,
}

fn packed(entries: &[StoredEntry]) -> postcard::Result<Form> {
    let entry = |own: &StoredEntry| Entry {
        cell: CounterCell { time: own.time, count: 1, nanos: own.nanos.into() },
        key: own.distinct,
    };
    let entries = Unpacked::from_iter(entries.iter().map(entry)).pack();
    entries.map(Form::Entries).ok_or(postcard::Error::DeserializeBadEncoding)
}

impl Counter {
    /// Those in a part, each with the number of keys that had been reset when it was made.
    pub fn of_format_2(bytes: &[u8]) -> postcard::Result<Vec<(Self, u32)>> {
        let stored: Vec<(KeyDigest, u32, StoredForm)> = postcard::from_bytes(bytes)?;
        let counter = |(key, resets, form)| {
            let content = match form {
                StoredForm::Totals(totals) => Form::Totals(totals),
                StoredForm::One(entry) => packed(&[entry])?,
                StoredForm::Few(entries) => packed(&entries)?,
                StoredForm::Detail(detail) => Form::Detail(detail),
            };
            Ok((Self { content, ..Self::new(key) }, resets))
        };
        stored.into_iter().map(counter).collect()
    }
}
