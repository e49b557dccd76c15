//! Commands as bytes, in postcard's encoding.
//!
//! Like those of [`crate::format`], these types are a stored format: a change needs a new [`VERSION`], and a migration.

use crate::command::Command;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use window::{Amount, Check, Currency, Limit, Name, Names, Span, Timestamp, Transaction};

/// It covers the commands, the facts beside them, and how `exchange.lua` arranges both.
pub(super) const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
enum StoredCommand<'a> {
    Record(Vec<StoredTransaction<'a>>),
    Check { transaction: StoredTransaction<'a>, limits: Vec<StoredLimit<'a>>, record_denied: bool },
    Clear,
}

#[derive(Serialize, Deserialize)]
struct StoredTransaction<'a> {
    nanos: i128,
    time: StoredTime,
    currency: Option<[u8; 3]>,
    keys: Cow<'a, Names>,
    id: Cow<'a, Option<Name>>,
}

#[derive(Serialize, Deserialize)]
enum StoredTime {
    Now,
    Number(i64),
    Date(i64),
}

#[derive(Serialize, Deserialize)]
struct StoredLimit<'a> {
    key: Option<Cow<'a, str>>,
    window_millis: u64,
    max_nanos: Option<i128>,
    max_count: Option<u64>,
}

pub(super) fn encode(command: &Command) -> postcard::Result<Vec<u8>> {
    postcard::to_stdvec(&match command {
        Command::Record(transactions) => {
            StoredCommand::Record(transactions.iter().map(StoredTransaction::of).collect())
        }
        Command::Check(check) => StoredCommand::Check {
            transaction: StoredTransaction::of(&check.transaction),
            limits: check.limits.iter().map(StoredLimit::of).collect(),
            record_denied: check.record_denied,
        },
        Command::Clear => StoredCommand::Clear,
    })
}

/// `None` unless the bytes are commands, one after another.
pub(super) fn decode(mut bytes: &[u8]) -> Option<Vec<Command>> {
    let mut commands = Vec::new();
    while !bytes.is_empty() {
        let (stored, rest) = postcard::take_from_bytes(bytes).ok()?;
        commands.push(match stored {
            StoredCommand::Record(all) => Command::Record(
                all.into_iter().map(StoredTransaction::read).collect::<Option<_>>()?,
            ),
            StoredCommand::Check { transaction, limits, record_denied } => {
                Command::Check(Box::new(Check {
                    transaction: transaction.read()?,
                    limits: limits.into_iter().map(StoredLimit::read).collect::<Option<_>>()?,
                    record_denied,
                }))
            }
            StoredCommand::Clear => Command::Clear,
        });
        bytes = rest;
    }
    Some(commands)
}

impl<'a> StoredTransaction<'a> {
    fn of(Transaction { amount, timestamp, currency, keys, id }: &'a Transaction) -> Self {
        let time = match *timestamp {
            None => StoredTime::Now,
            Some(Timestamp::Number(millis)) => StoredTime::Number(millis),
            Some(Timestamp::Date(millis)) => StoredTime::Date(millis),
        };
        Self {
            nanos: amount.nanos(),
            time,
            currency: currency.map(Currency::bytes),
            keys: Cow::Borrowed(keys),
            id: Cow::Borrowed(id),
        }
    }

    fn read(self) -> Option<Transaction> {
        let timestamp = match self.time {
            StoredTime::Now => None,
            StoredTime::Number(millis) => Some(Timestamp::Number(millis)),
            StoredTime::Date(millis) => Some(Timestamp::Date(millis)),
        };
        Some(Transaction {
            amount: Amount::from_nanos(self.nanos).ok()?,
            timestamp,
            currency: self.currency.map(Currency::try_from).transpose().ok()?,
            keys: self.keys.into_owned(),
            id: self.id.into_owned(),
        })
    }
}

impl<'a> StoredLimit<'a> {
    fn of(limit: &'a Limit) -> Self {
        Self {
            key: limit.key.as_deref().map(Cow::from),
            window_millis: limit.window.millis().unsigned_abs(),
            max_nanos: limit.max_sum.map(Amount::nanos),
            max_count: limit.max_count,
        }
    }

    fn read(self) -> Option<Limit> {
        Some(Limit {
            key: self.key.map(Cow::into_owned),
            window: Span::from_millis(self.window_millis),
            max_sum: self.max_nanos.map(Amount::from_nanos).transpose().ok()?,
            max_count: self.max_count,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn format_1_keeps_its_bytes() {
        let nanos = |nanos| Amount::from_nanos(nanos).unwrap();
        let full = Transaction {
            amount: nanos(-2),
            timestamp: Some(Timestamp::Date(3)),
            currency: "EUR".parse().ok(),
            keys: Names::from_iter(["k".into()]),
            id: Some("i".into()),
        };
        let limit = Limit {
            key: Some("k".into()),
            window: Span::from_millis(9),
            max_sum: Some(nanos(4)),
            max_count: Some(5),
        };
        let check = Check {
            transaction: Transaction::new(nanos(1)),
            limits: vec![limit],
            record_denied: true,
        };
        let commands =
            vec![Command::Record(vec![full]), Command::Check(check.into()), Command::Clear];
        let bytes = b"\0\x01\x03\x02\x06\x01EUR\x01\x01k\x01\x01i\x01\x02\0\0\0\0\x01\x01\x01k\x09\x01\x08\x01\x05\x01\x02";
        assert_eq!(
            commands.iter().flat_map(|command| encode(command).unwrap()).collect::<Vec<_>>(),
            bytes
        );
        assert_eq!(decode(bytes), Some(commands));
        assert_eq!(decode(&bytes[..5]), None);
    }
}
