//! Holds a transaction to the controls and blocks, without changing anything.

use super::Controls;
use super::limits::{Limits, Overrides};
use super::matching::{MatchedCounter, Matches};
use crate::keys::RequestKeys;
use crate::ruling::CounterValue;
use crate::{BLOCK, ControlUsage, Counts, Grounds, Layers, Mode, Reasons, Ruling};
use smallvec::SmallVec;
use window::{Amount, Millis, Name, Transaction};

/// A ruling that has not been counted yet.
#[must_use]
pub struct Judgement {
    /// The answer, with the figures as [`Controls::commit`] will leave them.
    pub ruling: Ruling,

    /// When it counts.
    pub time: Millis,
    /// One for each usage of the ruling.
    pub(super) matches: Matches,
}

/// What was decided before, and so is not open to judgement.
#[derive(Clone, Copy)]
pub enum Precedent<'a> {
    /// Nothing.
    None,
    /// It has been counted, and gets its first answer beside the present figures.
    Retry(&'a Grounds),
    /// It is to be counted anew, with the answer that it got under a wrong clock or on another branch of the log.
    DeniedBy(&'a [Name]),
    /// The network has approved it, so it is allowed whatever it exceeds.
    Approved,
}

/// How a transaction differs from a new payment that happens now. The default is in nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Terms {
    /// When it counts.
    pub time: Option<Millis>,
    /// It is an increment of a payment that has this amount so far.
    pub raises: Option<Amount>,
    /// It has been denied before, so the controls that count attempts have it already.
    pub was_attempted: bool,
    /// It is no decision, so it is counted whatever keys of `reset_when` it has.
    pub is_recorded: bool,
}

impl Controls {
    /// Judges at the time `now`, which must be from its own up to just before [`Self::next_turn`]. The transaction's keys
    /// must be sorted and distinct.
    pub fn judge(
        &self,
        transaction: &Transaction,
        now: Millis,
        precedent: Precedent<'_>,
        terms: Terms,
    ) -> Judgement {
        let keys = RequestKeys::new(&transaction.keys, self.digester);
        let matches = self.matches(transaction, &keys, now, terms);
        self.prefetch(&matches);
        let ruling = self.rule(transaction, &keys, &matches, now, precedent);
        Judgement { ruling, time: terms.time.unwrap_or(now), matches }
    }

    /// Brings the figures of a ruling up to date, after more has changed than [`Self::commit`] does.
    pub fn refresh(&self, transaction: &Transaction, ruling: &mut Ruling) {
        let present = self.judge(
            transaction,
            self.now(),
            Precedent::Retry(&Grounds::default()),
            Terms::default(),
        );
        ruling
            .usages
            .iter_mut()
            .zip(present.ruling.usages)
            .for_each(|(own, present)| own.figures = present.figures);
    }

    /// The largest amount above zero that would be allowed, if only its size has denied a transaction.
    pub fn largest_allowed(&self, Judgement { ruling, matches, .. }: &Judgement) -> Option<Amount> {
        let room = |(matched, usage): (&MatchedCounter, &ControlUsage)| {
            let (Reasons { max_sum, max_amount, .. }, ceilings) = (usage.reasons, usage.ceilings);
            let left =
                |max: Option<Amount>, used: i128| max.map(|max| max.nanos().saturating_sub(used));
            let (without_it, _) = matched.figures_without_and_with(self.counter_of(matched), 0);
            let of_sum = left(ceilings.max_sum.filter(|_| max_sum), without_it.nanos);
            let of_amount = left(
                ceilings.max_amount.filter(|_| max_amount),
                matched.raises.map_or(0, Amount::nanos),
            );
            let is_only_size =
                usage.reasons == Reasons { max_sum, max_amount, ..Reasons::default() };
            of_sum.into_iter().chain(of_amount).min().filter(|_| is_only_size).unwrap_or(0)
        };
        let denying = matches
            .iter()
            .zip(&ruling.usages)
            .filter(|(_, usage)| usage.mode == Mode::Enforce && usage.is_exceeded());
        Amount::from_nanos(
            denying.map(room).min().filter(|nanos| *nanos > 0 && ruling.blocked_keys.is_empty())?,
        )
        .ok()
    }

    /// What a retry needs to get the same answer.
    pub fn grounds(
        &self,
        Transaction { keys, .. }: &Transaction,
        Judgement { ruling, matches, .. }: &Judgement,
    ) -> Grounds {
        let exceeded = matches.iter().zip(&ruling.usages).filter(|(_, usage)| usage.is_exceeded());
        Grounds {
            denied_by: ruling.denied_by.clone(),
            exceeded: exceeded
                .map(|(matched, usage)| {
                    (self.controls[matched.control].current.serial, matched.key, usage.reasons)
                })
                .collect(),
            blocked: (0..keys.len())
                .filter(|key| ruling.blocked_keys.contains(&keys[*key]))
                .collect(),
        }
    }

    fn rule(
        &self,
        transaction: &Transaction,
        keys: &RequestKeys<'_>,
        matches: &[MatchedCounter],
        now: Millis,
        precedent: Precedent<'_>,
    ) -> Ruling {
        let nanos = transaction.amount.nanos();
        let mut ruling = Ruling {
            at: now,
            denied_by: Vec::new(),
            blocked_keys: self
                .blocks_on(keys, now)
                .filter(|_| nanos >= 0)
                .map(|(key, _)| key.clone())
                .collect(),
            retry_at: None,
            usages: Vec::with_capacity(matches.len()),
            is_retry: false,
            approved: None,
        };
        let mut once_counted = SmallVec::<[CounterValue; 4]>::new();
        for matched in matches {
            let control = &self.controls[matched.control];
            let limits = self.limits(matched, &self.overrides_of(matched, keys, now), keys, now);
            let (figures, with_it) =
                matched.figures_without_and_with(self.counter_of(matched), nanos);
            let key = matched.key.map(|key| keys.names[key].clone());
            let reasons = reasons(&limits, &with_it, matched, nanos);
            let resets_at = matched.cycle.map(|cycle| cycle.end);
            ruling.usages.push(control.usage(key, limits.ceilings, figures, reasons, resets_at));
            once_counted.push(with_it);
        }
        match precedent {
            Precedent::None => ruling.denied_by = denied_by(&ruling),
            Precedent::DeniedBy(names) => {
                ruling.denied_by = names.to_vec();
                ruling.blocked_keys.retain(|_| names.iter().any(|name| name == BLOCK));
            }
            Precedent::Approved => {}
            Precedent::Retry(first) => self.repeat(first, matches, keys, &mut ruling),
        }
        let (is_new, is_allowed) = (!ruling.is_retry, ruling.is_allowed());
        for ((matched, usage), with_it) in matches.iter().zip(&mut ruling.usages).zip(once_counted)
        {
            if is_new && self.counts(matched, nanos, is_allowed) {
                usage.figures = with_it;
            } else if is_new && is_allowed && matched.empties {
                usage.figures = CounterValue::default();
            }
        }
        if !ruling.is_allowed() {
            ruling.retry_at = self.retry_at(matches, keys, nanos, &ruling);
        }
        ruling
    }

    /// Puts the first decision in place of a new one.
    fn repeat(
        &self,
        first: &Grounds,
        matches: &[MatchedCounter],
        keys: &RequestKeys<'_>,
        ruling: &mut Ruling,
    ) {
        for (usage, matched) in ruling.usages.iter_mut().zip(matches) {
            let own = (self.controls[matched.control].current.serial, matched.key);
            let then = first.exceeded.iter().find(|(serial, key, _)| (*serial, *key) == own);
            usage.reasons = then.map(|(.., reasons)| *reasons).unwrap_or_default();
        }
        ruling.blocked_keys =
            first.blocked.iter().filter_map(|key| keys.names.get(*key)).cloned().collect();
        (ruling.denied_by, ruling.is_retry) = (first.denied_by.clone(), true);
    }

    /// Whether the control counts a transaction of this amount and outcome.
    pub(super) fn counts(&self, matched: &MatchedCounter, nanos: i128, is_allowed: bool) -> bool {
        let takes_denied =
            || self.controls[matched.control].definition().counts == Counts::Attempts;
        nanos >= 0 && matched.takes(nanos) && (is_allowed || takes_denied())
    }

    pub(super) fn blocks_on<'a>(
        &'a self,
        keys: &'a RequestKeys<'_>,
        now: Millis,
    ) -> impl Iterator<Item = (&'a Name, Layers<&'a super::Block>)> {
        let block = move |(position, key): (usize, &'a Name)| {
            Some((key, self.blocks.get(key, || keys.digest(position), now)?))
        };
        keys.names.iter().enumerate().filter_map(block)
    }

    pub(super) fn overrides_of(
        &self,
        matched: &MatchedCounter,
        keys: &RequestKeys<'_>,
        now: Millis,
    ) -> Overrides<'_> {
        let control = &self.controls[matched.control];
        Overrides::of(control, control.definition(), keys, matched.key, now)
    }

    /// At the time `at`, if nothing changes until then.
    pub(super) fn limits<'a>(
        &'a self,
        matched: &MatchedCounter,
        overrides: &Overrides<'a>,
        keys: &RequestKeys<'_>,
        at: Millis,
    ) -> Limits {
        if matched.is_missing {
            let reasons = Reasons { missing_key: true, ..Reasons::default() };
            return Limits { reasons, ..Limits::default() };
        }
        overrides.limits(self.controls[matched.control].definition(), keys.names, at)
    }
}

/// `figures` have the transaction in them.
pub(super) fn reasons(
    Limits { ceilings, reasons: of_keys }: &Limits,
    figures: &CounterValue,
    matched: &MatchedCounter,
    nanos: i128,
) -> Reasons {
    if nanos < 0 || matched.passes {
        return Reasons::default();
    }
    let (mut window, is_comparable) =
        (ceilings.exceeded_by(figures), nanos > 0 && !matched.is_foreign);
    if matched.raises.is_some() {
        (window.max_count, window.max_distinct) = (false, false);
    }
    let total = nanos + matched.raises.map_or(0, Amount::nanos);
    Reasons {
        max_sum: window.max_sum && is_comparable,
        max_amount: is_comparable && ceilings.max_amount.is_some_and(|max| total > max.nanos()),
        currency: nanos > 0 && matched.is_foreign && !matched.is_missing,
        max_count: window.max_count,
        max_distinct: window.max_distinct,
        ..*of_keys
    }
}

fn denied_by(ruling: &Ruling) -> Vec<Name> {
    let enforced =
        ruling.usages.iter().filter(|each| each.mode == Mode::Enforce && each.is_exceeded());
    let block = ruling.blocked_keys.first().map(|_| BLOCK.into());
    let mut names: Vec<Name> = enforced.map(|each| each.control.clone()).chain(block).collect();
    names.sort_unstable();
    names.dedup();
    names
}
