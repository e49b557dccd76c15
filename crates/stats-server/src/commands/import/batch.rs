//! Cuts the payments into the bodies of batches, and gives each an id.

use crate::commands::payments::{Payments, Row};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use controls::{Digest, Digester};
use serde::Serialize;
use std::collections::HashMap;
use std::ops::Range;
use window::{Millis, Name};

/// With a few keys and controls each, the service takes this many at once. A batch that it refuses is halved.
const MAX_ROWS: usize = 2_000;
const MAX_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Batch {
    pub body: Vec<u8>,
    /// Those of its rows.
    pub lines: Vec<u64>,
    /// Where each row starts in the body, at its bracket or comma.
    starts: Vec<usize>,
}

impl Batch {
    /// `None` if it has only one row.
    pub fn halves(&self) -> Option<[Self; 2]> {
        let count = self.lines.len();
        let part = |rows: Range<usize>| {
            let (start, end) = (self.starts[rows.start], self.starts.get(rows.end));
            let items = &self.body[start + 1..end.copied().unwrap_or(self.body.len() - 1)];
            let starts = self.starts[rows.clone()].iter().map(|own| own - start).collect();
            Self { body: [b"[", items, b"]"].concat(), lines: self.lines[rows].to_vec(), starts }
        };
        (count > 1).then(|| [part(0..count / 2), part(count / 2..count)])
    }
}

pub struct Batches<'a> {
    payments: &'a Payments,
    next: usize,
    /// How many equal rows have come so far at `time`.
    repeats: HashMap<Digest, u64>,
    time: Millis,
}

#[derive(Serialize)]
struct Item<'a> {
    amount: String,
    timestamp: Millis,
    #[serde(skip_serializing_if = "Option::is_none")]
    currency: Option<String>,
    keys: &'a [Name],
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
}

impl<'a> Batches<'a> {
    pub fn new(payments: &'a Payments) -> Self {
        Self { payments, next: 0, repeats: HashMap::new(), time: 0 }
    }

    /// A digest of the payment, and a number that tells equal rows apart. It does not depend on the row's place, so a
    /// file that has been sorted, mended or added to gives the same ids.
    ///
    /// A service remembers these ids, so how they are made must never change.
    fn made_up_id(&mut self, item: &Item<'_>, identity: &[&str]) -> String {
        let Item { amount, timestamp, currency, keys, .. } = item;
        if std::mem::replace(&mut self.time, *timestamp) != *timestamp {
            self.repeats = HashMap::new();
        }
        // No key has a line break, and no cell a zero byte.
        let mut text = format!(
            "{timestamp}\n{amount}\n{}\n{}",
            currency.as_deref().unwrap_or_default(),
            keys.join("\n")
        );
        text.extend(identity.iter().flat_map(|cell| ["\0", cell]));
        let digest = Digester::new(&[0; 16]).digest(&text);
        let number = self.repeats.entry(digest).and_modify(|number| *number += 1).or_insert(1);
        format!("csv:{}:{number}", BASE64_URL_SAFE_NO_PAD.encode(digest))
    }
}

impl Iterator for Batches<'_> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let (payments, mut batch) = (self.payments, Batch::default());
        while self.next < payments.len()
            && batch.lines.len() < MAX_ROWS
            && batch.body.len() < MAX_BYTES
        {
            let (timestamp, mut row) = payments.get(self.next);
            self.next += 1;
            let Row { amount, currency, .. } = row;
            // The order of the flags must not change a made-up id.
            row.identity.sort_unstable();
            let mut keys = payments.keys(&row);
            keys.sort_unstable();
            let currency = currency.map(|code| code.to_string());
            let item =
                Item { amount: amount.to_string(), timestamp, currency, keys: &keys, id: None };
            let made_up = row.id.is_empty().then(|| self.made_up_id(&item, &row.identity));
            batch.starts.push(batch.body.len());
            batch.body.push(if batch.lines.is_empty() { b'[' } else { b',' });
            // Writing text and numbers to a vector cannot fail.
            let _ = serde_json::to_writer(
                &mut batch.body,
                &Item { id: made_up.as_deref().or(Some(row.id)), ..item },
            );
            batch.lines.push(row.line);
        }
        batch.body.push(b']');
        (!batch.lines.is_empty()).then_some(batch)
    }
}
