//! What each command must do, on the naive models that the tests of `payments` use.

mod conditions;
mod figures;
#[path = "../../../../payments/tests/statistics/naive.rs"]
mod naive;
#[path = "../../../../payments/tests/controls/naive/mod.rs"]
mod naive_controls;
mod undo;

pub(super) use figures::Figures;
pub(super) use naive::Naive;
pub(super) use naive_controls::{Everything, Shown, Verdict};

use crate::command::Command;
use crate::log::Stamp;
use controls::{Edited, KeyInUse, Unmet};
use naive_controls::{Life, NaiveControls, Refused, Route};
use payments::{
    Amendment, Approval, Correction, CorrectionFault, DecisionFault, Request, WriteCounts,
};
use std::collections::BTreeMap;
use undo::{Change, Doubt};
use window::{Check, Config, Millis, Name, Timestamp, Transaction};

/// Clocks that differ by less count as one.
pub(super) const SMALLEST_STEP: Millis = 50;

#[derive(Clone)]
pub(super) struct Model {
    pub naive: Naive,
    pub controls: NaiveControls,
    /// Those of the short records that have been corrected.
    lives: BTreeMap<Name, Life>,
    /// While starts may have a wrong clock or retention.
    pub doubt: Option<Doubt>,
    /// How many expired holds have left the statistics, and how many have come back.
    pub holds: [u64; 2],
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Answer {
    Recorded(WriteCounts),
    /// Whether it is allowed, and for each limit whether it is exceeded and its window.
    Checked(bool, Vec<(bool, Figures)>),
    Decided(Result<Verdict, DecisionFault>),
    Edited(Result<Edited, Refused>),
    Done,
    /// It waits for its payment.
    Awaited,
    NotCorrected(CorrectionFault),
    NotErased(KeyInUse),
    Unmet(Unmet),
    Refused,
}

impl Model {
    pub fn new(config: Config, of_payments: payments::Config) -> Self {
        let naive = Naive::new(config, of_payments.id_retention, 0);
        Self {
            naive,
            controls: NaiveControls::new(of_payments, 0),
            lives: BTreeMap::new(),
            doubt: None,
            holds: [0; 2],
        }
    }

    /// The statistics lose each hold at the moment when it expires.
    pub fn advance(&mut self, time: Millis) {
        for (expiry, number) in self.controls.advance(time) {
            self.naive.set_clock(expiry);
            let before = self.naive.list.len();
            self.naive.restate(
                number,
                self.controls.news.iter().rfind(|news| news.0 == number).unwrap().2,
            );
            self.holds[0] += (before - self.naive.list.len()) as u64;
        }
        self.controls.news.clear();
        self.naive.set_clock(time);
    }

    pub fn at(&self, time: Millis) -> Self {
        let mut later = self.clone();
        later.advance(time);
        later
    }

    pub fn apply(&mut self, stamp: Stamp, command: &Command) -> Answer {
        self.advance(stamp.time);
        match command {
            Command::Record(transactions) => self.record_all(transactions, stamp.wall),
            Command::Check(check) => self.check(check),
            Command::Clear => {
                self.naive = Naive::new(self.naive.config, self.naive.id_retention, stamp.time);
                self.controls.clear();
                Answer::Done
            }
            Command::Configure(settings) => {
                self.convert(settings.config, settings.payments, 0);
                Answer::Done
            }
            Command::Probation { .. }
            | Command::Fetched(_)
            | Command::Archived { .. }
            | Command::Actor(_)
            | Command::BeginTimeline(_)
            | Command::Settle
            | Command::BackupTaken => Answer::Done,
            Command::Recount(slice) => {
                self.controls.recount(slice.numbers.clone());
                self.note(|| Change::Recounted(slice.numbers.clone()));
                Answer::Done
            }
            Command::Leap { to } => {
                self.controls.leap(*to);
                self.note(|| Change::Leapt(*to));
                Answer::Done
            }
            Command::Correct(correction) => {
                self.correct(correction).map_or_else(Answer::NotCorrected, |is_awaited| {
                    self.note(|| Change::Corrected(correction.clone()));
                    if is_awaited { Answer::Awaited } else { Answer::Done }
                })
            }
            Command::Erase(key) => self.erase(key).map_or_else(Answer::NotErased, |()| {
                self.note(|| Change::Erased(key.clone()));
                Answer::Done
            }),
            Command::Decide(request) => {
                let mut request = request.clone();
                if let Approval::Forced(Some(Timestamp::Date(time))) = &mut request.approval {
                    *time = self.own_time(*time, stamp.wall);
                }
                Answer::Decided(self.decide(&request))
            }
            Command::DecideUnscreened(_) => unreachable!("only format 2 logged this"),
            Command::RecordKeyed(_) => unreachable!("the workload sends no idempotency key"),
            Command::Conditional(conditional) => {
                self.apply_if(stamp, &conditional.0, &conditional.1).unwrap_or_else(Answer::Unmet)
            }
            Command::Edit(edit) => {
                let edited = self.controls.edit(edit);
                Answer::Edited(edited.inspect(|_| self.note(|| Change::Edited(edit.clone()))))
            }
        }
    }

    /// Whether any of its lists is longer than in `before`. A payment that empties a counter shortens another.
    pub fn has_grown_from(&self, before: &Self) -> bool {
        let lengths = |Self { naive, controls, .. }: &Self| {
            let counted = controls.controls.iter().map(|control| control.entries.len());
            Vec::from_iter([naive.list.len(), controls.payments.len()].into_iter().chain(counted))
        };
        lengths(self).iter().zip(lengths(before)).any(|(now, before)| *now > before)
    }

    pub fn decide(&mut self, request: &Request) -> Result<Verdict, DecisionFault> {
        self.dry_run(request)?;
        let verdict = self.controls.decide(request)?;
        if !verdict.is_retry || request.is_forced() {
            let mut answered = request.clone();
            answered.approval = verdict.approved.map_or(request.approval, Approval::Granted);
            self.note(|| Change::Decided(answered, verdict.denied_by.clone()));
        }
        self.tell_statistics();
        Ok(verdict)
    }

    pub fn dry_run(&self, request: &Request) -> Result<Verdict, DecisionFault> {
        let verdict = self.controls.dry_run(request)?;
        if !verdict.is_retry {
            if self.has_short_record(request.transaction()) {
                return Err(DecisionFault::IdConflict);
            }
            self.controls.screen(&self.controls.case(request)?.0.sent)?;
        }
        Ok(verdict)
    }

    fn tell_statistics(&mut self) {
        for (number, begun, counted) in std::mem::take(&mut self.controls.news) {
            for list in [&mut self.naive.list, &mut self.naive.suspended]
                .into_iter()
                .filter(|_| begun.is_some())
            {
                list.retain(|(_, earlier)| earlier.id != Some(naive::tag(number)));
            }
            self.naive.list.extend(
                begun.map(|(time, sent)| {
                    (time, Transaction { id: Some(naive::tag(number)), ..sent })
                }),
            );
            let before = self.naive.list.len();
            self.naive.restate(number, counted);
            self.holds[1] += self.naive.list.len().saturating_sub(before) as u64;
        }
    }

    /// What a transaction with a short record has been through.
    fn life_of(&mut self, id: &Name) -> Option<&mut Life> {
        let (_, first, exceeded) =
            self.naive.ids.iter().find(|(_, first, _)| first.id.as_ref() == Some(id))?;
        Some(
            self.lives
                .entry(id.clone())
                .or_insert_with(|| Life::of(first.amount, exceeded.contains(&true))),
        )
    }

    fn amend_short(&mut self, id: &Name, amendment: &Amendment) {
        let life = self.life_of(id).unwrap();
        life.amend(amendment, 0);
        let counted = life.counted();
        self.naive.restate_id(id.clone(), counted);
    }

    /// Applies the events that have waited for a transaction which has just been recorded.
    fn catch_up(&mut self, sent: &Transaction) {
        let Some(id) = sent.id.as_ref().filter(|_| self.controls.has_awaited()) else { return };
        match self.life_of(id).cloned() {
            Some(life) => self
                .controls
                .take_awaited(&sent.id, &life)
                .iter()
                .for_each(|(_, amendment)| self.amend_short(id, amendment)),
            None => self.controls.catch_up(&sent.id),
        }
        self.tell_statistics();
    }

    /// Only a transaction that the ledger does not keep has a short record.
    fn has_short_record(&self, sent: &Transaction) -> bool {
        self.naive.knows(sent.id.as_ref())
    }

    pub fn knows(&self, id: &Name) -> bool {
        self.naive.knows(Some(id)) || self.controls.payment(&Some(id.clone())).is_some()
    }

    /// Tells the controls of a transaction, which `is_live` if the list has just taken it. Returns whether the ledger keeps it.
    fn count(
        &mut self,
        sent: &Transaction,
        time: Millis,
        exceeded: &[bool],
        is_live: bool,
    ) -> bool {
        sent.id.iter().for_each(|id| drop(self.lives.remove(id)));
        let number = self.controls.record(sent, time, exceeded, is_live);
        number.into_iter().filter(|_| is_live).for_each(|number| self.naive.hand_over(number));
        number.is_some()
    }

    /// Returns whether it waits for its payment.
    fn correct(&mut self, correction: &Correction) -> Result<bool, CorrectionFault> {
        match correction.id().and_then(|id| Some((id, self.life_of(id)?.amendment_for(correction))))
        {
            Some((id, amendment)) => {
                amendment?.iter().for_each(|amendment| self.amend_short(id, amendment));
                Ok(false)
            }
            None => {
                let is_awaited = self.controls.correct(correction)?;
                if correction.id().is_none() {
                    self.naive.correct(correction)?;
                }
                self.tell_statistics();
                Ok(is_awaited)
            }
        }
    }

    fn erase(&mut self, key: &Name) -> Result<(), KeyInUse> {
        self.controls.erase(key)?;
        self.naive.correct(&Correction::Reset { key: key.clone() }).unwrap();
        Ok(())
    }

    /// Has the list know the transaction's id for the length of `act`, if only the ledger does.
    fn with_id<T>(&mut self, sent: &Transaction, act: impl FnOnce(&mut Naive) -> T) -> T {
        let first = self.controls.payment(&sent.id).filter(|_| !self.has_short_record(sent));
        let Some(first) = first else { return act(&mut self.naive) };
        let exceeded =
            if let Route::Recorded(exceeded) = &first.route { &exceeded[..] } else { &[] };
        self.naive.ids.push((self.naive.now, first.sent.clone(), exceeded.to_vec()));
        let outcome = act(&mut self.naive);
        self.naive.ids.pop();
        outcome
    }

    fn record_all(&mut self, sent: &[Transaction], wall: Millis) -> Answer {
        // A single transaction that is refused has changed nothing.
        let (before, mut tally) = ((sent.len() > 1).then(|| self.clone()), WriteCounts::default());
        let mut accepted = Vec::new();
        let record = |each| {
            let before = tally.accepted;
            self.record(each, wall, &mut tally)
                .map(|()| accepted.extend((tally.accepted > before).then_some(each)))
        };
        if sent.iter().try_for_each(record).is_ok() {
            for each in accepted {
                self.catch_up(each);
                self.note(|| Change::CaughtUp(each.clone()));
            }
            return Answer::Recorded(tally);
        }
        before.into_iter().for_each(|before| *self = before);
        Answer::Refused
    }

    /// A timestamp that is valid only by the wall clock keeps its age.
    fn own_time(&self, time: Millis, wall: Millis) -> Millis {
        let Naive { config, now, .. } = self.naive;
        let is_valid = |by: Millis| {
            time > by - config.retention.millis() && time <= by + config.max_skew.millis()
        };
        let is_by_wall = (wall - now).abs() >= SMALLEST_STEP && is_valid(wall) && !is_valid(now);
        if is_by_wall { time - (wall - now) } else { time }
    }

    fn record(
        &mut self,
        sent: &Transaction,
        wall: Millis,
        tally: &mut WriteCounts,
    ) -> Result<(), usize> {
        let (now, mut in_own_time) = (self.naive.now, sent.clone());
        if let Some(Timestamp::Date(time)) = &mut in_own_time.timestamp
            && !(self.has_short_record(sent) || self.controls.payment(&sent.id).is_some())
        {
            *time = self.own_time(*time, wall);
        }
        let time = in_own_time.timestamp.map_or(now, Timestamp::millis).min(now);
        let known = self.naive.ids.len();
        let own = self.with_id(sent, |naive| naive.record(&[in_own_time]))?;
        // A retry is compared with what was sent.
        self.naive.ids[known..].iter_mut().for_each(|new| new.1.timestamp = sent.timestamp);
        if own.duplicates > 0 {
            tally.duplicates += 1;
        } else if self.count(sent, time, &[], own.accepted > 0) || own.accepted > 0 {
            tally.accepted += 1;
            self.note(|| Change::Recorded(sent.clone(), Vec::new()));
        } else {
            tally.expired += 1;
        }
        Ok(())
    }

    fn check(&mut self, check: &Check) -> Answer {
        if check.limits.iter().any(|limit| limit.window > self.naive.config.retention) {
            return Answer::Refused;
        }
        let (sent, before) = (&check.transaction, self.naive.list.len());
        let Ok((allowed, limits)) = self.with_id(sent, |naive| naive.check(check)) else {
            return Answer::Refused;
        };
        if self.naive.list.len() > before {
            let exceeded: Vec<bool> = limits.iter().map(|(exceeded, _)| *exceeded).collect();
            self.count(sent, self.naive.now, &exceeded, true);
            self.catch_up(sent);
            self.note(|| Change::Recorded(sent.clone(), exceeded));
            self.note(|| Change::CaughtUp(sent.clone()));
        }
        let limits = limits.iter().map(|(exceeded, amounts)| (*exceeded, Figures::of(amounts)));
        Answer::Checked(allowed, limits.collect())
    }

    /// Changes the settings and moves every time by `shift`. What has expired stays so under a longer retention.
    pub fn convert(&mut self, config: Config, of_payments: payments::Config, shift: Millis) {
        let before = self.naive.clone();
        let Naive { config: old, id_retention, now, list, suspended, ids, .. } = &mut self.naive;
        let moved = |time: &mut Millis| {
            let width =
                if shift == 0 { old.resolution.millis() } else { widest_cell(&before, *time) };
            *time = (*time - time.rem_euclid(width) + width - 1).min(*now) + shift;
        };
        for list in [&mut *list, suspended] {
            list.retain(|(time, _)| *time >= before.start_of(old.retention.millis()));
            list.iter_mut().map(|(time, _)| time).for_each(moved);
        }

        ids.iter_mut().for_each(|(arrival, ..)| *arrival += shift);
        (*old, *id_retention, *now) = (config, of_payments.id_retention, *now + shift);
        self.controls.configure(of_payments);
        self.controls.shift(shift);
        self.tell_statistics();
    }
}

/// Cells merge sixteen at a time, once all sixteen are older than every window that needs them finer.
fn widest_cell(naive: &Naive, time: Millis) -> i64 {
    let finest = naive.config.resolution.millis();
    let widest = naive.cell_width(naive.config.retention.millis(), finest, 16);
    let has_merged = |width: &i64| {
        let end = time - time.rem_euclid(16 * width) + 16 * width - 1;
        *width <= widest && naive.now - end >= 60_000.max(1_000 * width)
    };
    (1..8).map(|level| finest << (4 * level)).take_while(has_merged).last().unwrap_or(finest)
}
