//! Finds ids that two different payments share.

use super::{BadRows, Fault, Payments, Quoted};
use anyhow::Result;
use controls::{Digest, Digester};
use std::collections::HashSet;

/// The first row with an id keeps it. A later one is a retry if it is the same in everything, and otherwise a bad row.
pub fn remove_reused(payments: &mut Payments, bad_rows: &mut BadRows) -> Result<()> {
    let ids = suspects(payments);
    let content = |position: usize| {
        let (time, row) = payments.get(position);
        (time, row.amount, row.currency, row.keys)
    };
    let (mut reused, mut retried) = (Vec::new(), HashSet::new());
    for same_id in ids.chunk_by(|one, other| one.0 == other.0) {
        for (_, later) in &same_id[1..] {
            if content(*later) == content(same_id[0].1) {
                retried.insert(payments.get(*later).1.id.into());
            } else {
                reused.push(*later);
            }
        }
    }
    reused.sort_unstable();
    for (_, row) in reused.iter().map(|position| payments.get(*position)) {
        let why = format!(
            "the id {} is also that of another payment: give --id a column that is unique, or leave it out",
            Quoted(row.id)
        );
        bad_rows.report(row.line, Fault::Unreadable(why))?;
    }
    payments.remove(&reused);
    payments.retried_ids = retried;
    Ok(())
}

/// The sorted digests and positions of the rows whose id may not be unique. A first pass keeps only four bytes of each
/// digest, to save memory.
fn suspects(payments: &Payments) -> Vec<(Digest, usize)> {
    let digester = Digester::new(&[0; 16]);
    let all = || {
        let with_id = payments.iter().enumerate().filter(|(_, (_, row))| !row.id.is_empty());
        with_id.map(|(position, (_, row))| (digester.digest(row.id), position))
    };
    let start_of = |[a, b, c, d, ..]: Digest| u32::from_le_bytes([a, b, c, d]);
    let mut starts: Vec<u32> = all().map(|(digest, _)| start_of(digest)).collect();
    starts.sort_unstable();
    let shared: HashSet<u32> =
        starts.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
    drop(starts);
    let mut suspects: Vec<_> =
        all().filter(|(digest, _)| shared.contains(&start_of(*digest))).collect();
    suspects.sort_unstable();
    suspects
}
