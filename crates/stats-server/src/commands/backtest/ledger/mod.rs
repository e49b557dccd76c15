//! Decides the ledger of a running service again, and compares that with what the service said.

mod bound;
mod entry;
mod gaps;
mod live;
mod out;
mod reader;

pub use bound::Bound;

use super::findings::{Changes, Findings};
use super::policy::Policy;
use super::{Flags, Results, warnings};
use crate::commands::progress;
use anyhow::{Result, ensure};
use entry::Entry;
use gaps::Gaps;
use out::Out;
use payments::{Outcome, Replay};
use reader::{Page, Reader};
use std::ops::Range;
use window::Millis;

/// For each control, so that memory does not grow with the keys that it has ever stopped.
const MAX_KEYS_HIT: usize = 100_000;

struct Run<'a> {
    reader: &'a Reader,
    policy: &'a Policy,
    live: &'a [live::Control],
    range: Range<Millis>,
    /// It starts at the time of the first entry.
    replay: Option<Replay>,
    findings: Findings,
    changes: Changes,
    gaps: Gaps,
    /// Those about overrides and blocks.
    warnings: Vec<String>,
    out: Option<Out<'a>>,
}

pub fn run(flags: &Flags, url: &str, policy: &Policy) -> Result<Results> {
    let zone = policy.zone(None)?;
    let [from, to] = [&flags.from, &flags.to].map(|own| own.as_ref().map(|own| own.millis(&zone)));
    let range = from.transpose()?.unwrap_or(Millis::MIN)..to.transpose()?.unwrap_or(Millis::MAX);
    ensure!(!range.is_empty(), "--to must be later than --from");
    let out = flags.checked_out()?.map(Out::new);
    let reader = Reader::new(url, progress::bar("Deciding", Some(1)))?;
    let mut run = Run {
        reader: &reader,
        policy,
        live: &reader.get::<Vec<_>>("/controls", &[])?,
        range,
        replay: None,
        findings: Findings::new(&policy.definitions, zone),
        changes: Changes::default(),
        gaps: Gaps::default(),
        warnings: Vec::new(),
        out,
    };
    reader.each_page(|page| run.take(page))?;
    let Run { findings, changes, gaps, mut warnings, out, live, range, .. } = run;
    ensure!(
        findings.transactions > 0,
        match flags.from.is_some() || flags.to.is_some() {
            true => "the ledger has no decision in that time: check --from and --to",
            false => "the ledger has no decision: send some to POST /decisions, or backtest a file",
        }
    );
    out.map(Out::finish).transpose()?;
    warnings.extend(gaps.warnings(&policy.definitions, live, range.start, &changes));
    warnings.extend(warnings::of_ledger(&findings));
    Ok(Results { first_row: None, findings, changes: Some(changes), warnings })
}

impl Run<'_> {
    /// Returns whether it wants the next page.
    fn take(&mut self, page: Page) -> Result<bool> {
        self.gaps.note_page(&page);
        for entry in page.transactions {
            match entry {
                Entry::WithoutHistory => self.gaps.without_history += 1,
                Entry::Known { past, .. } if past.arrival >= self.range.end => return Ok(false),
                Entry::Known { past, lacks_keys } => self.play(past, lacks_keys)?,
            }
        }
        while self.replay.as_mut().is_some_and(|replay| replay.controls.sweep_step()) {}
        for control in &mut self.findings.controls {
            self.gaps.has_forgotten_hits |= control.forget_rare_keys(MAX_KEYS_HIT);
        }
        Ok(true)
    }

    fn play(&mut self, mut past: payments::PastPayment, lacks_keys: bool) -> Result<()> {
        let replay = match &mut self.replay {
            Some(replay) => replay,
            None => {
                let mut replay = Replay::new(fastrand::u128(..).to_le_bytes(), past.arrival);
                self.policy.install(&mut replay.controls)?;
                self.warnings =
                    live::install(self.reader, self.live, self.policy, &mut replay.controls)?;
                self.replay.insert(replay)
            }
        };
        self.gaps.note_entry(&past, lacks_keys);
        let is_in_range = past.arrival >= self.range.start;
        let is_judged = is_in_range && !lacks_keys;
        // Only `maxAmount` goes by what the payment has so far.
        let has_max_amount =
            || self.policy.definitions.iter().any(|own| own.ceilings.max_amount.is_some());
        if is_judged
            && let Some(parent) = &past.increments
            && has_max_amount()
            && replay.lacks_parent(&past)
        {
            past.raises = self.reader.counted(parent)?;
        }
        let Some(ruling) = replay.play(&past, is_judged) else {
            let is_undecided = !matches!(past.outcome, Outcome::Allowed { .. } | Outcome::Denied);
            self.changes.undecided += u64::from(is_in_range && is_undecided);
            return Ok(());
        };
        self.findings.add(&past.transaction, &ruling);
        let was_allowed = past.outcome != Outcome::Denied;
        match (was_allowed, ruling.is_allowed()) {
            (true, false) => self.changes.newly_denied.add(&past.transaction),
            (false, true) => self.changes.newly_allowed.add(&past.transaction),
            _ => {}
        }
        self.out.iter_mut().try_for_each(|out| out.add(&past.transaction, &ruling, was_allowed))
    }
}
