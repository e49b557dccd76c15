//! Decides the payments of a file.

use super::decisions_file::DecisionsFile;
use super::findings::Findings;
use super::policy::Policy;
use super::{Flags, Results, warnings};
use crate::commands::payments::{self, File, FileFlags, Payments};
use crate::commands::progress;
use anyhow::Result;
use controls::{Controls, Grounds, Precedent, Ruling};
use std::collections::HashMap;
use window::Transaction;

/// Expired counters are freed, and the progress bar moves, after this many rows.
const ROWS_PER_SWEEP: usize = 16_384;

pub fn run(flags: &Flags, file: &FileFlags, policy: &Policy) -> Result<Results> {
    let mut out = flags.checked_out()?.map(DecisionsFile::new);
    let File { payments, bad_rows, first_row, .. } = payments::read(file)?;
    let mut findings = Findings::new(&policy.definitions, policy.zone(file.time_zone.as_ref())?);
    decide_all(policy, &payments, |transaction, ruling| {
        findings.add(transaction, ruling);
        out.iter_mut().for_each(|out| out.add(ruling));
    })?;
    findings.skipped = bad_rows.skipped;
    out.map(|out| out.write(&payments)).transpose()?;
    let warnings = warnings::of_file(&findings, &payments.kinds);
    Ok(Results { first_row: Some(first_row), findings, changes: None, warnings })
}

fn decide_all(
    policy: &Policy,
    payments: &Payments,
    mut tell: impl FnMut(&Transaction, &Ruling),
) -> Result<()> {
    let mut controls = Controls::new(fastrand::u128(..).to_le_bytes(), payments.get(0).0);
    policy.install(&mut controls)?;
    let mut first_answers = HashMap::<&str, Grounds>::new();
    let bar = progress::bar("Deciding", Some(payments.len() as u64));
    for (position, (time, row)) in payments.iter().enumerate() {
        if time > controls.now() {
            // A retry has the time of its first row.
            first_answers.clear();
        }
        controls.advance(time);
        let mut transaction = Transaction {
            currency: row.currency,
            keys: payments.keys(&row),
            ..Transaction::new(row.amount)
        };
        transaction.normalize_keys();
        let judgement = controls.judge(
            &transaction,
            time,
            first_answers.get(row.id).map_or(Precedent::None, Precedent::Retry),
            Default::default(),
        );
        if !judgement.ruling.is_retry {
            if let Some(id) = payments.retried_ids.get(row.id) {
                first_answers.insert(id.as_str(), controls.grounds(&transaction, &judgement));
            }
            controls.commit(&transaction, &judgement, position as u64);
        }
        tell(&transaction, &judgement.ruling);
        if position % ROWS_PER_SWEEP == 0 {
            while controls.sweep_step() {}
            bar.set_position(position as u64);
        }
    }
    Ok(())
}
