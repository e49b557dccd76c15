//! Turns payments into rows and back.

use crate::ledger::key_index::Additions;
use crate::postgres::{Connection, Fault, Parameters};
use controls::Digest;
use itertools::Itertools;
use payments::{Archive, Number, Page, Payment, Statement, Status};
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime};
use tokio_postgres::Row;
use tokio_postgres::types::Type;

/// Encoding these keeps requests waiting for about a millisecond.
const ROWS_PER_STATEMENT: usize = 1_024;

/// A payment keeps the time that it was first stored with.
const STORE: &str = "
    INSERT INTO records SELECT number, digest, time, id, status, amount::numeric, counted::numeric, currency, keys::text[], record
    FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
      AS own (number, digest, time, id, status, amount, counted, currency, keys, record)";
/// It gives the numbers that were there already.
const REPLACING: &str = "ON CONFLICT (number) DO UPDATE
    SET (status, counted, keys, record) = (excluded.status, excluded.counted, excluded.keys, excluded.record)
    RETURNING CASE WHEN xmax <> 0 THEN number END";

/// The part of an id's digest that is indexed.
pub(super) fn indexed(id: &Digest) -> i64 {
    let [first @ .., _, _, _, _] = *id;
    i64::from_le_bytes(first)
}

/// Those of rows that have only `record`, in the order of their numbers.
pub(super) fn payments(rows: &[Row]) -> Result<Vec<Payment>, Fault> {
    let damaged = || Fault::Fatal("a row of its table records is not as it was written".into());
    let read = |row: &Row| Payment::from_bytes(row.try_get(0)?).ok_or_else(damaged);
    let mut all: Vec<Payment> = rows.iter().map(read).try_collect()?;
    all.sort_unstable_by_key(Payment::number);
    Ok(all)
}

/// Oldest first.
pub(super) fn pages(rows: &[Row]) -> Result<Vec<Page>, Fault> {
    let index = |payment: &Payment| Page::index_of(payment.number());
    let page = |same: &[Payment]| {
        let mut page = Page::new(index(&same[0]));
        same.iter().for_each(|payment| page.put(payment));
        page
    };
    Ok(payments(rows)?.chunk_by(|one, next| index(one) == index(next)).map(page).collect())
}

/// Stores the payments, which must be in order. Those up to the number `known` may be there already.
pub(super) async fn store(
    connection: &mut Connection,
    archive: &Archive,
    mut payments: impl Iterator<Item = Payment> + Send,
    known: Number,
) -> Result<(), Fault> {
    let (mut keys, mut summaries) = (Additions::default(), BTreeMap::new());
    while let some = payments.by_ref().take(ROWS_PER_STATEMENT).collect_vec()
        && let Some(first) = some.first()
    {
        let statement = format!("{STORE} {}", if first.number() <= known { REPLACING } else { "" });
        let rows = insert(connection, &statement, archive, &some).await?;
        let replaced: BTreeSet<Option<i64>> =
            rows.iter().map(|row| row.try_get(0)).try_collect()?;
        for payment in &some {
            let page = Page::index_of(payment.number());
            let (earliest, revision) = summaries.entry(page as i64).or_insert((i64::MAX, 0));
            *earliest = payment.time().min(*earliest);
            *revision = (payment.revision() as i64).max(*revision);
            if !replaced.contains(&Some(payment.number() as i64)) {
                payment.key_digests(&archive.digester()).for_each(|key| keys.add(&key, page));
            }
        }
    }
    let pages = summaries.keys().collect_vec();
    let (earliest, revisions): (Vec<i64>, Vec<i64>) = summaries.values().copied().unzip();
    let summarize = "INSERT INTO summaries SELECT * FROM unnest($1, $2, $3) ON CONFLICT (page) DO UPDATE
        SET earliest = least(summaries.earliest, excluded.earliest), revision = greatest(summaries.revision, excluded.revision)";
    let columns: &Parameters<'_> = &[
        (&pages, Type::INT8_ARRAY),
        (&earliest, Type::INT8_ARRAY),
        (&revisions, Type::INT8_ARRAY),
    ];
    connection.query(summarize, columns).await?;
    let rows = crate::blocking::blocking(move || Ok::<_, crate::StorageError>(keys.into_rows()));
    let rows = rows.await.map_err(|error| Fault::Fatal(error.to_string()))?;
    let (buckets, entries): (Vec<i64>, Vec<Vec<u8>>) = rows.into_iter().unzip();
    let append = "INSERT INTO key_index SELECT * FROM unnest($1, $2)
        ON CONFLICT (bucket) DO UPDATE SET entries = key_index.entries || excluded.entries";
    let columns: &Parameters<'_> = &[(&buckets, Type::INT8_ARRAY), (&entries, Type::BYTEA_ARRAY)];
    connection.query(append, columns).await.map(drop)
}

async fn insert(
    connection: &mut Connection,
    statement: &str,
    archive: &Archive,
    payments: &[Payment],
) -> Result<Vec<Row>, Fault> {
    let numbers = payments.iter().map(|own| own.number() as i64).collect_vec();
    let digest = |own: &Payment| own.id_digest(&archive.digester()).as_ref().map(indexed);
    let digests = payments.iter().map(digest).collect_vec();
    let records = payments.iter().map(Payment::to_bytes).collect_vec();
    let shown = payments.iter().map(|own| archive.statement_of(own.clone())).collect_vec();
    let column = |of: fn(&Statement) -> Option<String>| {
        shown.iter().map(|own| own.as_ref().and_then(of)).collect_vec()
    };
    let time =
        |own: &Statement| SystemTime::UNIX_EPOCH + Duration::from_millis(own.time.max(0) as u64);
    let columns: &Parameters<'_> = &[
        (&numbers, Type::INT8_ARRAY),
        (&digests, Type::INT8_ARRAY),
        (&shown.iter().map(|own| own.as_ref().map(time)).collect_vec(), Type::TIMESTAMPTZ_ARRAY),
        (&column(|own| own.id.as_deref().map(text)), Type::TEXT_ARRAY),
        (&shown.iter().map(|own| own.as_ref().map(status)).collect_vec(), Type::TEXT_ARRAY),
        (&column(|own| Some(own.amount.to_string())), Type::TEXT_ARRAY),
        (&column(|own| Some(own.counted.to_string())), Type::TEXT_ARRAY),
        (&column(|own| Some(own.currency?.to_string())), Type::TEXT_ARRAY),
        (&column(|own| Some(array_of_keys(own))), Type::TEXT_ARRAY),
        (&records, Type::BYTEA_ARRAY),
    ];
    connection.query(statement, columns).await
}

/// PostgreSQL's text cannot hold a zero byte.
fn text(any: &str) -> String {
    any.replace('\0', "\u{FFFD}")
}

/// As a literal, since `unnest` would flatten an array of arrays.
fn array_of_keys(statement: &Statement) -> String {
    let mut literal = String::with_capacity(128);
    for key in &statement.keys {
        literal.push_str(if literal.is_empty() { "{\"" } else { "\",\"" });
        match key.contains(['\\', '"', '\0']) {
            true => literal.push_str(&text(key).replace('\\', "\\\\").replace('"', "\\\"")),
            false => literal.push_str(key),
        }
    }
    literal.push_str(if literal.is_empty() { "{}" } else { "\"}" });
    literal
}

fn status(statement: &Statement) -> &'static str {
    match statement.status {
        Status::Held => "held",
        Status::Counted => "counted",
        Status::Voided => "voided",
        Status::Expired => "expired",
        Status::Denied => "denied",
        Status::Awaited => "awaited",
    }
}
