//! One control: whom it applies to, and a list of all that it has counted.

use super::answers::Stand;
use super::calendar::Dates;
use super::limits::{Whose, has_any, has_one_of_each_kind};
use super::recounts::History;
use super::{Layer, holds_at, kind};
use controls::{Counts, Definition, Listed, OtherCurrencies, Override, Reasons, Tally, Window};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use window::{Decimal, Millis, Name, Transaction};

/// One version of a control. That of a new one which is still being counted has the number zero.
#[derive(Clone)]
pub struct Control {
    pub listed: Listed,
    /// Changes when its counters are replaced.
    pub counters: u64,
    /// Its draft has a copy of these three.
    pub overrides: Vec<Layer<Override>>,
    pub has_own_calendars: bool,
    /// How far the clock has been set forward in all.
    pub shift: Millis,
    pub has_own_lists: bool,
    pub ended_overrides: Vec<Layer<Override>>,
    pub entries: Vec<Entry>,
    pub tally: Tally,
    pub dates: Option<Dates>,
    pub period: Option<Period>,
    /// That of each counter.
    pub periods: BTreeMap<Option<Name>, Period>,
    /// The event that last emptied each counter.
    pub emptied: BTreeMap<Option<Name>, u64>,
    /// The event after which it started from zero, and how far back it reaches.
    pub start: (u64, Millis),
    pub history: Option<History>,
    pub draft: Option<Box<Control>>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Period {
    /// It moves with the clock, and `start` does not.
    pub since: Millis,
    pub start: Millis,
    pub end: Millis,
    pub is_stretched: bool,
}

impl Period {
    pub fn of(dates: &Dates, now: Millis) -> Self {
        let start = dates.start_of_period(now);
        Self { since: start, start, end: dates.end_of_period(now), is_stretched: false }
    }
}

/// One transaction, under one key.
#[derive(Clone)]
pub struct Entry {
    pub payment: u64,
    pub key: Option<Name>,
    pub time: Millis,
    pub sent: Arc<Transaction>,
    pub nanos: i128,
    pub is_void: bool,
    pub is_summed: bool,
    /// Otherwise it adds only to the sum.
    pub is_counted: bool,
}

/// A transaction that is judged.
#[derive(Clone)]
pub struct Ask {
    pub sent: Arc<Transaction>,
    pub time: Millis,
    pub now: Millis,
    /// The amount of the payment that it raises.
    pub raises: Option<i128>,
    pub was_attempted: bool,
    pub is_decision: bool,
}

impl Ask {
    pub fn of(sent: &Transaction, time: Millis, now: Millis) -> Self {
        Self {
            sent: sent.clone().into(),
            time,
            now,
            raises: None,
            was_attempted: false,
            is_decision: true,
        }
    }
}

pub fn has_counters(Definition { ceilings, .. }: &Definition) -> bool {
    ceilings.max_sum.is_some() || ceilings.max_count.is_some() || ceilings.max_distinct.is_some()
}

impl Control {
    pub fn definition(&self) -> &Definition {
        &self.listed.definition
    }

    pub fn latest(&self) -> &Self {
        self.draft.as_deref().unwrap_or(self)
    }

    pub fn is_in_force(&self) -> bool {
        self.listed.version > 0
    }

    /// Does the same to it and to its draft.
    pub fn for_both(&mut self, mut change: impl FnMut(&mut Self)) {
        change(self);
        self.draft.iter_mut().for_each(|draft| change(draft));
    }

    pub fn pass_to(&mut self, now: Millis) {
        let mut entries = std::mem::take(&mut self.entries);
        entries.retain(|entry| now < self.leaves_at(entry));
        self.entries = entries;
        self.ended_overrides.extend(self.overrides.extract_if(.., |own| !holds_at(own.until, now)));
        if self.period.is_some_and(|period| period.end <= now) {
            self.period = self.dates.as_ref().map(|dates| Period::of(dates, now));
            self.periods.retain(|_, _| self.has_own_calendars);
        }
    }

    /// Under calendars of their own, entries stay until their counter starts again.
    pub fn leaves_at(&self, entry: &Entry) -> Millis {
        match self.definition().window {
            Some(Window::Sliding(span)) => entry.time + span.millis(),
            _ => self.period.filter(|_| !self.has_own_calendars).map_or(Millis::MAX, |own| own.end),
        }
    }

    /// The keys that it holds a transaction to, or `None` for its one counter or a missing key. Empty if it passes it over.
    pub fn keys_of(&self, sent: &Transaction) -> Vec<Option<Name>> {
        let Definition { per, when, unless, other_currencies, required, .. } = self.definition();
        let ignores_currency = match other_currencies {
            OtherCurrencies::Deny => false,
            OtherCurrencies::Ignore => true,
            OtherCurrencies::IgnoreOnly(list) => list.iter().any(|own| Some(*own) == sent.currency),
        };
        if !self.is_in_force()
            || !has_one_of_each_kind(when, &sent.keys)
            || has_any(unless, &sent.keys)
            || (self.is_foreign(sent) && ignores_currency)
        {
            return Vec::new();
        }
        let Some(per) = per else { return vec![None] };
        let of_kind = sent.keys.iter().filter(|key| kind(key) == Some(per));
        let keys = Vec::from_iter(BTreeSet::from_iter(of_kind.cloned().map(Some)));
        if keys.is_empty() && *required { vec![None] } else { keys }
    }

    pub fn is_missing(&self, key: &Option<Name>) -> bool {
        key.is_none() && self.definition().per.is_some()
    }

    pub fn is_foreign(&self, sent: &Transaction) -> bool {
        let Definition { ceilings, currency, .. } = self.definition();
        (ceilings.max_sum.is_some() || ceilings.max_amount.is_some()) && sent.currency != *currency
    }

    pub fn passes(&self, ask: &Ask) -> bool {
        ask.is_decision && has_any(&self.definition().reset_when, &ask.sent.keys)
    }

    /// Whether it is within the window, and not in it already.
    fn is_added(&self, key: &Option<Name>, ask: &Ask) -> bool {
        let is_in_window = match &self.definition().window {
            Some(Window::Sliding(span)) => ask.now < ask.time + span.millis(),
            _ => {
                let cycle = || self.cycle((key, &ask.sent.keys), ask.now, false);
                ask.time == ask.now || cycle().is_none_or(|(period, ..)| ask.time >= period.start)
            }
        };
        is_in_window
            && !self.passes(ask)
            && !(ask.was_attempted && self.definition().counts == Counts::Attempts)
    }

    pub fn is_counted(&self, ask: &Ask) -> bool {
        ask.raises.is_none() || self.definition().counts == Counts::Attempts
    }

    pub fn is_summed(&self, sent: &Transaction) -> bool {
        self.definition().ceilings.max_sum.is_some() && !self.is_foreign(sent)
    }

    /// Has the key's counter be in this period.
    pub fn enter(&mut self, key: &Option<Name>, cycle: Option<(Period, Millis, bool)>) {
        if let Some((period, _, goes_on)) = cycle {
            self.entries.retain(|entry| goes_on || entry.key != *key);
            self.periods.insert(key.clone(), period);
        }
    }

    /// Returns whether it counted the transaction.
    pub fn count(&mut self, payment: u64, ask: &Ask, is_allowed: bool) -> bool {
        let (Ask { sent, time, .. }, mut has_counted) = (ask, false);
        let (nanos, is_summed, is_counted) =
            (sent.amount.nanos(), self.is_summed(sent), self.is_counted(ask));
        let is_taken = is_allowed || self.definition().counts == Counts::Attempts;
        let empties = self.passes(ask) && is_allowed && ask.raises.is_none() && !ask.was_attempted;
        for key in self.keys_of(sent) {
            let counts =
                is_taken && self.is_added(&key, ask) && (is_counted || (is_summed && nanos > 0));
            if nanos < 0
                || !has_counters(self.definition())
                || self.is_missing(&key)
                || !(counts || empties)
            {
                continue;
            }
            self.enter(&key, self.cycle((&key, &sent.keys), ask.now, false));
            if empties {
                self.entries.retain(|entry| entry.key != key);
            } else {
                let (time, sent) = (*time, sent.clone());
                self.entries.push(Entry {
                    payment,
                    key,
                    time,
                    sent,
                    nanos,
                    is_void: false,
                    is_summed,
                    is_counted,
                });
                has_counted = true;
            }
        }
        has_counted
    }

    /// The entries of a counter at the time `at`, if nothing comes until then.
    pub fn entries_of<'a>(
        &'a self,
        whose: Whose<'a>,
        at: Millis,
    ) -> impl Iterator<Item = &'a Entry> {
        let goes_on = self.cycle(whose, at, false).is_none_or(|(.., goes_on)| goes_on);
        self.entries
            .iter()
            .filter(move |entry| goes_on && entry.key == *whose.0 && at < self.leaves_at(entry))
    }

    /// Sum, count and distinct keys at the time `at`, if nothing but `added` comes until then.
    fn figures(&self, whose: Whose<'_>, at: Millis, added: Option<&Ask>) -> (i128, u64, u64) {
        let Definition { counts, distinct_of, currency, .. } = self.definition();
        let in_window = self
            .entries_of(whose, at)
            .filter(|entry| !entry.is_void || *counts == Counts::Attempts);
        let all = in_window.map(|entry| (&*entry.sent, entry.nanos, entry.is_counted));
        let added = added.filter(|ask| self.is_added(whose.0, ask));
        let (mut sum, mut count, mut distinct) = (0, 0, Vec::new());
        for (sent, nanos, is_counted) in
            all.chain(added.map(|ask| (&*ask.sent, ask.sent.amount.nanos(), self.is_counted(ask))))
        {
            sum += if sent.currency == *currency { nanos } else { 0 };
            count += u64::from(is_counted);
            if let Some(of) = distinct_of.as_ref().filter(|_| is_counted) {
                for key in &sent.keys {
                    if !distinct.contains(&key) && kind(key) == Some(of) {
                        distinct.push(key);
                    }
                }
            }
        }
        (sum, count, distinct.len() as u64)
    }

    /// The first moment when a sliding window counts nothing for the key, unless that is now.
    pub fn clears_at(&self, whose: Whose<'_>, now: Millis) -> Option<Millis> {
        let is_empty = |at: &Millis| self.figures(whose, *at, None) == (0, 0, 0);
        let moments =
            BTreeSet::from_iter(self.entries_of(whose, now).map(|entry| self.leaves_at(entry)));
        let can_clear =
            matches!(self.definition().window, Some(Window::Sliding(_))) && !is_empty(&now);
        moments.into_iter().find(|moment| can_clear && is_empty(moment))
    }

    /// Why it would be exceeded at the time `at`: by this transaction, or else as it is.
    pub fn reasons(&self, whose: Whose<'_>, at: Millis, ask: Option<&Ask>) -> Reasons {
        let (ceilings, (sum, count, distinct)) =
            (self.ceilings(whose, at), self.figures(whose, at, ask));
        let mut reasons = Reasons {
            max_sum: ceilings.max_sum.is_some_and(|max| sum > max.nanos()),
            max_count: ceilings.max_count.is_some_and(|max| count > max),
            max_distinct: ceilings.max_distinct.is_some_and(|max| distinct > max),
            ..Reasons::default()
        };
        let Some(ask @ Ask { sent, raises, .. }) = ask else { return reasons };
        if raises.is_some() {
            (reasons.max_count, reasons.max_distinct) = (false, false);
        }
        (reasons.allow_only, reasons.deny_any) = self.broken_lists(whose, at);
        match sent.amount.nanos() {
            ..0 => reasons = Reasons::default(),
            _ if self.passes(ask) => reasons = Reasons::default(),
            _ if self.is_missing(whose.0) => {
                reasons = Reasons { missing_key: true, ..Reasons::default() }
            }
            0 => reasons.max_sum = false,
            _ if self.is_foreign(sent) => (reasons.max_sum, reasons.currency) = (false, true),
            _ => {
                reasons.max_amount = ceilings
                    .max_amount
                    .is_some_and(|max| sent.amount.nanos() + raises.unwrap_or(0) > max.nanos())
            }
        }
        reasons
    }

    pub fn stand(&self, whose: Whose<'_>, now: Millis, reasons: Reasons) -> Stand {
        let is_missing = self.is_missing(whose.0);
        let ceilings = if is_missing { Default::default() } else { self.ceilings(whose, now) };
        let (sum, count, distinct) = self.figures(whose, now, None);
        let Definition { name, mode, currency, warn_at, .. } = self.definition();
        let with_rest = |used: u64, max: u64| (used, max - used.min(max));
        let shares = [
            (sum, ceilings.max_sum.map(|max| max.nanos())),
            (count.into(), ceilings.max_count.map(i128::from)),
            (distinct.into(), ceilings.max_distinct.map(i128::from)),
        ];
        let is_near = |(used, max): (i128, Option<i128>)| {
            max.zip(*warn_at)
                .is_some_and(|(max, share)| used > 0 && used * 1_000_000_000 >= max * share.nanos())
        };
        Stand {
            control: (name.clone(), self.listed.version, *mode, *currency),
            key: whose.0.clone(),
            ceilings,
            reasons,
            resets_at: self.cycle(whose, now, false).filter(|_| !is_missing).map(|(_, end, _)| end),
            clears_at: None,
            is_warning: shares.into_iter().any(is_near),
            sum: ceilings.max_sum.map(|max| {
                (Decimal::from_nanos(sum), Decimal::from_nanos(max.nanos() - sum.min(max.nanos())))
            }),
            count: ceilings.max_count.map(|max| with_rest(count, max)),
            distinct: ceilings.max_distinct.map(|max| with_rest(distinct, max)),
        }
    }
}
