//! Decoders that validate a body as they read it. Generated: do not edit.
#![allow(
    clippy::nonminimal_bool,
    clippy::redundant_closure,
    reason = "the code mirrors the schemas"
)]

use crate::models;
use contract::one_pass::{self, Reader};

/// Reads the body of `decide`.
pub fn decide(reader: &mut Reader<'_>) -> Option<models::DecisionRequest> {
    read_decision_request(reader)
}

/// Reads the body of `recordTransaction`.
pub fn record_transaction(reader: &mut Reader<'_>) -> Option<models::Transaction> {
    read_transaction(reader)
}

/// Reads the body of `recordBatch`.
pub fn record_batch(reader: &mut Reader<'_>) -> Option<models::Batch> {
    read_batch(reader)
}

/// Reads the body of `checkTransaction`.
pub fn check_transaction(reader: &mut Reader<'_>) -> Option<models::Check> {
    read_check(reader)
}

/// `"^-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][+-]?[0-9]+)?$"`
fn matches_pattern_0(text: &str) -> bool {
    let mut state: u8 = 0;
    for byte in text.bytes() {
        state = match (state, byte) {
            (0, b'-') => 1,
            (0, b'0') => 2,
            (0, b'1'..=b'9') => 3,
            (1, b'0') => 2,
            (1, b'1'..=b'9') => 3,
            (2, b'.') => 4,
            (2, b'E') => 5,
            (2, b'e') => 5,
            (3, b'.') => 4,
            (3, b'0'..=b'9') => 3,
            (3, b'E') => 5,
            (3, b'e') => 5,
            (4, b'0'..=b'9') => 6,
            (5, b'+') => 7,
            (5, b'-') => 7,
            (5, b'0'..=b'9') => 8,
            (6, b'0'..=b'9') => 6,
            (6, b'E') => 5,
            (6, b'e') => 5,
            (7, b'0'..=b'9') => 8,
            (8, b'0'..=b'9') => 8,
            _ => return false,
        };
    }
    [2, 3, 6, 8].contains(&state)
}

/// `"^[A-Za-z]{3}$"`
fn matches_pattern_1(text: &str) -> bool {
    let mut state: u8 = 0;
    for byte in text.bytes() {
        state = match (state, byte) {
            (0, b'A'..=b'Z') => 1,
            (0, b'a'..=b'z') => 1,
            (1, b'A'..=b'Z') => 2,
            (1, b'a'..=b'z') => 2,
            (2, b'A'..=b'Z') => 3,
            (2, b'a'..=b'z') => 3,
            _ => return false,
        };
    }
    [3].contains(&state)
}

/// `"^[1-9][0-9]{0,11}(ms|s|m|h|d)?$"`
fn matches_pattern_2(text: &str) -> bool {
    let mut state: u8 = 0;
    for byte in text.bytes() {
        state = match (state, byte) {
            (0, b'1'..=b'9') => 1,
            (1, b'0'..=b'9') => 2,
            (1, b'd') => 3,
            (1, b'h') => 3,
            (1, b'm') => 4,
            (1, b's') => 3,
            (2, b'0'..=b'9') => 5,
            (2, b'd') => 3,
            (2, b'h') => 3,
            (2, b'm') => 4,
            (2, b's') => 3,
            (4, b's') => 3,
            (5, b'0'..=b'9') => 6,
            (5, b'd') => 3,
            (5, b'h') => 3,
            (5, b'm') => 4,
            (5, b's') => 3,
            (6, b'0'..=b'9') => 7,
            (6, b'd') => 3,
            (6, b'h') => 3,
            (6, b'm') => 4,
            (6, b's') => 3,
            (7, b'0'..=b'9') => 8,
            (7, b'd') => 3,
            (7, b'h') => 3,
            (7, b'm') => 4,
            (7, b's') => 3,
            (8, b'0'..=b'9') => 9,
            (8, b'd') => 3,
            (8, b'h') => 3,
            (8, b'm') => 4,
            (8, b's') => 3,
            (9, b'0'..=b'9') => 10,
            (9, b'd') => 3,
            (9, b'h') => 3,
            (9, b'm') => 4,
            (9, b's') => 3,
            (10, b'0'..=b'9') => 11,
            (10, b'd') => 3,
            (10, b'h') => 3,
            (10, b'm') => 4,
            (10, b's') => 3,
            (11, b'0'..=b'9') => 12,
            (11, b'd') => 3,
            (11, b'h') => 3,
            (11, b'm') => 4,
            (11, b's') => 3,
            (12, b'0'..=b'9') => 13,
            (12, b'd') => 3,
            (12, b'h') => 3,
            (12, b'm') => 4,
            (12, b's') => 3,
            (13, b'0'..=b'9') => 14,
            (13, b'd') => 3,
            (13, b'h') => 3,
            (13, b'm') => 4,
            (13, b's') => 3,
            (14, b'd') => 3,
            (14, b'h') => 3,
            (14, b'm') => 4,
            (14, b's') => 3,
            _ => return false,
        };
    }
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14].contains(&state)
}

/// `"^([0-9]{1,19}|[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt ][0-9]{2}:[0-9]{2}:[0-9]{2}(\\.[0-9]+)?([Zz]|[+-][0-9]{2}:?[0-9]{2}))$"`
fn matches_pattern_3(text: &str) -> bool {
    let mut state: u8 = 0;
    for byte in text.bytes() {
        state = match (state, byte) {
            (0, b'0'..=b'9') => 1,
            (1, b'0'..=b'9') => 2,
            (2, b'0'..=b'9') => 3,
            (3, b'0'..=b'9') => 4,
            (4, b'-') => 5,
            (4, b'0'..=b'9') => 6,
            (5, b'0'..=b'9') => 7,
            (6, b'0'..=b'9') => 8,
            (7, b'0'..=b'9') => 9,
            (8, b'0'..=b'9') => 10,
            (9, b'-') => 11,
            (10, b'0'..=b'9') => 12,
            (11, b'0'..=b'9') => 13,
            (12, b'0'..=b'9') => 14,
            (13, b'0'..=b'9') => 15,
            (14, b'0'..=b'9') => 16,
            (15, b' ') => 17,
            (15, b'T') => 17,
            (15, b't') => 17,
            (16, b'0'..=b'9') => 18,
            (17, b'0'..=b'9') => 19,
            (18, b'0'..=b'9') => 20,
            (19, b'0'..=b'9') => 21,
            (20, b'0'..=b'9') => 22,
            (21, b':') => 23,
            (22, b'0'..=b'9') => 24,
            (23, b'0'..=b'9') => 25,
            (24, b'0'..=b'9') => 26,
            (25, b'0'..=b'9') => 27,
            (26, b'0'..=b'9') => 28,
            (27, b':') => 29,
            (28, b'0'..=b'9') => 30,
            (29, b'0'..=b'9') => 31,
            (30, b'0'..=b'9') => 32,
            (31, b'0'..=b'9') => 33,
            (32, b'0'..=b'9') => 34,
            (33, b'+') => 35,
            (33, b'-') => 35,
            (33, b'.') => 36,
            (33, b'Z') => 34,
            (33, b'z') => 34,
            (35, b'0'..=b'9') => 37,
            (36, b'0'..=b'9') => 38,
            (37, b'0'..=b'9') => 39,
            (38, b'+') => 35,
            (38, b'-') => 35,
            (38, b'0'..=b'9') => 38,
            (38, b'Z') => 34,
            (38, b'z') => 34,
            (39, b'0'..=b'9') => 40,
            (39, b':') => 41,
            (40, b'0'..=b'9') => 34,
            (41, b'0'..=b'9') => 40,
            _ => return false,
        };
    }
    [1, 2, 3, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34].contains(&state)
}

#[inline]
fn read_amount(reader: &mut Reader<'_>) -> Option<models::Amount> {
    match reader.kind()? {
        one_pass::Kind::Number => reader
            .number(-999999999999999999..=999999999999999999)
            .and_then(|text| text.parse().ok()),
        one_pass::Kind::String => reader
            .string(0..=1000)
            .filter(|text| matches_pattern_0(text))
            .and_then(|text| text.parse().ok()),
        _ => None,
    }
}

#[inline]
fn read_batch(reader: &mut Reader<'_>) -> Option<models::Batch> {
    let mut items = models::Batch::with_capacity(reader.expected_items().min(10000));
    reader.array(0..=10000, |reader| {
        items.push(read_transaction(reader)?);
        Some(())
    })?;
    Some(items)
}

#[inline]
fn read_check(reader: &mut Reader<'_>) -> Option<models::Check> {
    let mut limits = None;
    let mut record_denied = None;
    let mut transaction = None;
    reader.object(|reader| {
        if reader.name(b"\"limits\"") {
            reader.field(&mut limits, |reader| {
                let mut items = Vec::with_capacity(reader.expected_items().min(64));
                reader.array(1..=64, |reader| {
                    items.push(read_limit(reader)?);
                    Some(())
                })?;
                Some(items)
            })
        } else if reader.name(b"\"recordDenied\"") {
            reader.field(&mut record_denied, |reader| reader.nullable(|reader| reader.boolean()))
        } else if reader.name(b"\"transaction\"") {
            reader.field(&mut transaction, |reader| read_checked_transaction(reader))
        } else {
            None
        }
    })?;
    Some(models::Check {
        limits: limits?,
        record_denied: record_denied.flatten(),
        transaction: transaction?,
    })
}

#[inline]
fn read_checked_transaction(reader: &mut Reader<'_>) -> Option<models::CheckedTransaction> {
    let mut amount = None;
    let mut currency = None;
    let mut id = None;
    let mut keys = None;
    reader.object(|reader| {
        if reader.name(b"\"amount\"") {
            reader.field(&mut amount, |reader| read_amount(reader))
        } else if reader.name(b"\"currency\"") {
            reader.field(&mut currency, |reader| reader.nullable(|reader| read_currency(reader)))
        } else if reader.name(b"\"id\"") {
            reader.field(&mut id, |reader| reader.nullable(|reader| read_id(reader)))
        } else if reader.name(b"\"keys\"") {
            reader.field(&mut keys, |reader| reader.nullable(|reader| read_keys(reader)))
        } else {
            None
        }
    })?;
    Some(models::CheckedTransaction {
        amount: amount?,
        currency: currency.flatten(),
        id: id.flatten(),
        keys: keys.flatten(),
    })
}

#[inline]
fn read_count(reader: &mut Reader<'_>) -> Option<models::Count> {
    reader.integer(0..=9007199254740991).and_then(|text| text.parse().ok())
}

#[inline]
fn read_currency(reader: &mut Reader<'_>) -> Option<models::Currency> {
    reader.string(3..=3).filter(|text| matches_pattern_1(text)).and_then(|text| text.parse().ok())
}

#[inline]
fn read_decision_request(reader: &mut Reader<'_>) -> Option<models::DecisionRequest> {
    let mut allow_partial = None;
    let mut amount = None;
    let mut currency = None;
    let mut dry_run = None;
    let mut force = None;
    let mut hold_for = None;
    let mut id = None;
    let mut increments = None;
    let mut keys = None;
    let mut timestamp = None;
    reader.object(|reader| {
        if reader.name(b"\"allowPartial\"") {
            reader.field(&mut allow_partial, |reader| reader.nullable(|reader| reader.boolean()))
        } else if reader.name(b"\"amount\"") {
            reader.field(&mut amount, |reader| read_amount(reader))
        } else if reader.name(b"\"currency\"") {
            reader.field(&mut currency, |reader| reader.nullable(|reader| read_currency(reader)))
        } else if reader.name(b"\"dryRun\"") {
            reader.field(&mut dry_run, |reader| reader.nullable(|reader| reader.boolean()))
        } else if reader.name(b"\"force\"") {
            reader.field(&mut force, |reader| reader.nullable(|reader| reader.boolean()))
        } else if reader.name(b"\"holdFor\"") {
            reader.field(&mut hold_for, |reader| reader.nullable(|reader| read_duration(reader)))
        } else if reader.name(b"\"id\"") {
            reader.field(&mut id, |reader| reader.nullable(|reader| read_id(reader)))
        } else if reader.name(b"\"increments\"") {
            reader.field(&mut increments, |reader| reader.nullable(|reader| read_id(reader)))
        } else if reader.name(b"\"keys\"") {
            reader.field(&mut keys, |reader| reader.nullable(|reader| read_keys(reader)))
        } else if reader.name(b"\"timestamp\"") {
            reader.field(&mut timestamp, |reader| reader.nullable(|reader| read_timestamp(reader)))
        } else {
            None
        }
    })?;
    Some(models::DecisionRequest {
        allow_partial: allow_partial.flatten(),
        amount: amount?,
        currency: currency.flatten(),
        dry_run: dry_run.flatten(),
        force: force.flatten(),
        hold_for: hold_for.flatten(),
        id: id.flatten(),
        increments: increments.flatten(),
        keys: keys.flatten(),
        timestamp: timestamp.flatten(),
    })
}

#[inline]
fn read_duration(reader: &mut Reader<'_>) -> Option<models::Duration> {
    reader.string(0..=14).filter(|text| matches_pattern_2(text)).and_then(|text| text.parse().ok())
}

#[inline]
fn read_id(reader: &mut Reader<'_>) -> Option<models::Id> {
    reader.string(1..=128).and_then(|text| text.parse().ok())
}

#[inline]
fn read_key(reader: &mut Reader<'_>) -> Option<models::Key> {
    reader.string(1..=256).and_then(|text| text.parse().ok())
}

#[inline]
fn read_keys(reader: &mut Reader<'_>) -> Option<models::Keys> {
    let mut items = models::Keys::with_capacity(reader.expected_items().min(16));
    reader.array(0..=16, |reader| {
        items.push(read_key(reader)?);
        Some(())
    })?;
    Some(items)
}

#[inline]
fn read_limit(reader: &mut Reader<'_>) -> Option<models::Limit> {
    let mut key = None;
    let mut max_count = None;
    let mut max_sum = None;
    let mut window = None;
    reader.object(|reader| {
        if reader.name(b"\"key\"") {
            reader.field(&mut key, |reader| reader.nullable(|reader| read_key(reader)))
        } else if reader.name(b"\"maxCount\"") {
            reader.field(&mut max_count, |reader| reader.nullable(|reader| read_count(reader)))
        } else if reader.name(b"\"maxSum\"") {
            reader.field(&mut max_sum, |reader| reader.nullable(|reader| read_amount(reader)))
        } else if reader.name(b"\"window\"") {
            reader.field(&mut window, |reader| reader.nullable(|reader| read_limit_window(reader)))
        } else {
            None
        }
    })?;
    if !(!(matches!(max_count, None | Some(None)) && matches!(max_sum, None | Some(None)))
        || (!true))
    {
        return None;
    }
    Some(models::Limit {
        key: key.flatten(),
        max_count: max_count.flatten(),
        max_sum: max_sum.flatten(),
        window: window.flatten(),
    })
}

#[inline]
fn read_limit_window(reader: &mut Reader<'_>) -> Option<models::LimitWindow> {
    match reader.kind()? {
        one_pass::Kind::Number => {
            reader.integer(1..=999999999999).and_then(|text| text.parse().ok())
        }
        one_pass::Kind::String => read_duration(reader),
        _ => None,
    }
}

#[inline]
fn read_timestamp(reader: &mut Reader<'_>) -> Option<models::Timestamp> {
    match reader.kind()? {
        one_pass::Kind::Number => reader
            .number(-9000000000000000000..=9000000000000000000)
            .and_then(|text| text.parse().ok()),
        one_pass::Kind::String => reader
            .string(0..=1000)
            .filter(|text| matches_pattern_3(text))
            .and_then(|text| text.parse().ok()),
        _ => None,
    }
}

#[inline]
fn read_transaction(reader: &mut Reader<'_>) -> Option<models::Transaction> {
    let mut amount = None;
    let mut currency = None;
    let mut id = None;
    let mut keys = None;
    let mut timestamp = None;
    reader.object(|reader| {
        if reader.name(b"\"amount\"") {
            reader.field(&mut amount, |reader| read_amount(reader))
        } else if reader.name(b"\"currency\"") {
            reader.field(&mut currency, |reader| reader.nullable(|reader| read_currency(reader)))
        } else if reader.name(b"\"id\"") {
            reader.field(&mut id, |reader| reader.nullable(|reader| read_id(reader)))
        } else if reader.name(b"\"keys\"") {
            reader.field(&mut keys, |reader| reader.nullable(|reader| read_keys(reader)))
        } else if reader.name(b"\"timestamp\"") {
            reader.field(&mut timestamp, |reader| reader.nullable(|reader| read_timestamp(reader)))
        } else {
            None
        }
    })?;
    Some(models::Transaction {
        amount: amount?,
        currency: currency.flatten(),
        id: id.flatten(),
        keys: keys.flatten(),
        timestamp: timestamp.flatten(),
    })
}
