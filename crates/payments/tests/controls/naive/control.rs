//! One control: whom it applies to, and a list of all that it has counted.

use super::answers::Stand;
use super::calendar::Dates;
use super::{Layer, holds_at, kind};
use controls::{
    Ceilings, Counts, Definition, Listed, OtherCurrencies, Override, Reasons, Tally, Window,
};
use std::collections::BTreeSet;
use std::sync::Arc;
use window::{Decimal, Millis, Name, Transaction};

#[derive(Clone)]
pub struct Control {
    pub listed: Listed,
    /// Changes when its counters are replaced.
    pub counters: u64,
    pub overrides: Vec<Layer<Override>>,
    pub entries: Vec<Entry>,
    pub tally: Tally,
    pub dates: Option<Dates>,
    pub period_end: Option<Millis>,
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
}

impl Ask {
    pub fn of(sent: &Transaction, time: Millis, now: Millis) -> Self {
        Self { sent: sent.clone().into(), time, now, raises: None, was_attempted: false }
    }
}

pub fn has_counters(Definition { ceilings, .. }: &Definition) -> bool {
    ceilings.max_sum.is_some() || ceilings.max_count.is_some() || ceilings.max_distinct.is_some()
}

impl Control {
    pub fn definition(&self) -> &Definition {
        &self.listed.definition
    }

    pub fn find_period_end(&mut self, now: Millis) {
        self.period_end = self.dates.as_ref().map(|dates| dates.end_of_period(now));
    }

    pub fn pass_to(&mut self, now: Millis) {
        let mut entries = std::mem::take(&mut self.entries);
        entries.retain(|entry| now < self.leaves_at(entry));
        self.entries = entries;
        self.overrides.retain(|replaced| holds_at(replaced.until, now));
        if self.period_end.is_some_and(|end| end <= now) {
            self.find_period_end(now);
        }
    }

    pub fn leaves_at(&self, entry: &Entry) -> Millis {
        match self.definition().window {
            Some(Window::Sliding(span)) => entry.time + span.millis(),
            _ => self.period_end.unwrap(),
        }
    }

    /// The keys that it holds a transaction to, or `None` for its one counter. Empty if it passes it over.
    pub fn keys_of(&self, sent: &Transaction) -> Vec<Option<Name>> {
        let Definition { per, when, unless, other_currencies, .. } = self.definition();
        let is_alternative = |one: &Name, other: &Name| {
            one == other || (kind(one).is_some() && kind(one) == kind(other))
        };
        let is_met = |named: &Name| {
            when.iter().any(|key| is_alternative(key, named) && sent.keys.contains(key))
        };
        let ignores_currency = match other_currencies {
            OtherCurrencies::Deny => false,
            OtherCurrencies::Ignore => true,
            OtherCurrencies::IgnoreOnly(list) => list.iter().any(|own| Some(*own) == sent.currency),
        };
        if !when.iter().all(is_met)
            || unless.iter().any(|key| sent.keys.contains(key))
            || (self.is_foreign(sent) && ignores_currency)
        {
            return Vec::new();
        }
        let Some(per) = per else { return vec![None] };
        let of_kind = sent.keys.iter().filter(|key| kind(key) == Some(per));
        BTreeSet::from_iter(of_kind.cloned().map(Some)).into_iter().collect()
    }

    fn is_foreign(&self, sent: &Transaction) -> bool {
        let Definition { ceilings, currency, .. } = self.definition();
        (ceilings.max_sum.is_some() || ceilings.max_amount.is_some()) && sent.currency != *currency
    }

    /// Whether it is within the window, and not in it already.
    fn is_added(&self, &Ask { time, now, was_attempted, .. }: &Ask) -> bool {
        let is_in_window = match (&self.definition().window, &self.dates) {
            (Some(Window::Sliding(span)), _) => now < time + span.millis(),
            (_, dates) => {
                time == now || dates.iter().all(|dates| dates.are_in_one_period(time, now))
            }
        };
        is_in_window && !(was_attempted && self.definition().counts == Counts::Attempts)
    }

    fn is_counted(&self, ask: &Ask) -> bool {
        ask.raises.is_none() || self.definition().counts == Counts::Attempts
    }

    /// Returns whether it counted the transaction.
    pub fn count(&mut self, payment: u64, ask: &Ask, is_allowed: bool) -> bool {
        let (definition, nanos, Ask { sent, time, .. }) =
            (self.definition(), ask.sent.amount.nanos(), ask);
        let (is_summed, is_counted) =
            (definition.ceilings.max_sum.is_some() && !self.is_foreign(sent), self.is_counted(ask));
        let counts = nanos >= 0
            && has_counters(definition)
            && (is_allowed || definition.counts == Counts::Attempts)
            && self.is_added(ask)
            && (is_counted || (is_summed && nanos > 0));
        let keys = if counts { self.keys_of(sent) } else { Vec::new() };
        for key in keys.iter().cloned() {
            self.entries.push(Entry {
                payment,
                key,
                time: *time,
                sent: sent.clone(),
                nanos,
                is_void: false,
                is_summed,
                is_counted,
            });
        }
        !keys.is_empty()
    }

    /// Each ceiling is that of the temporary override, or else the standing one, or else the control.
    fn ceilings(&self, key: &Option<Name>, at: Millis) -> Ceilings {
        let own = self.definition().ceilings;
        let [upper, lower] = [true, false].map(|is_temporary| {
            let mut all = self.overrides.iter().filter(|each| holds_at(each.until, at));
            let found = all.find(|each| {
                Some(&each.key) == key.as_ref() && each.until.is_some() == is_temporary
            });
            found.map_or(Ceilings::default(), |each| each.value.ceilings)
        });
        Ceilings {
            max_sum: own.max_sum.and(upper.max_sum.or(lower.max_sum).or(own.max_sum)),
            max_count: own.max_count.and(upper.max_count.or(lower.max_count).or(own.max_count)),
            max_distinct: own
                .max_distinct
                .and(upper.max_distinct.or(lower.max_distinct).or(own.max_distinct)),
            max_amount: own
                .max_amount
                .and(upper.max_amount.or(lower.max_amount).or(own.max_amount)),
        }
    }

    /// Sum, count and distinct keys at the time `at`, if nothing but `added` comes until then.
    fn figures(&self, key: &Option<Name>, at: Millis, added: Option<&Ask>) -> (i128, u64, u64) {
        let Definition { counts, distinct_of, currency, .. } = self.definition();
        let in_window = self.entries.iter().filter(|entry| {
            entry.key == *key
                && at < self.leaves_at(entry)
                && (!entry.is_void || *counts == Counts::Attempts)
        });
        let all = in_window.map(|entry| (&*entry.sent, entry.nanos, entry.is_counted));
        let added = added.filter(|ask| self.is_added(ask));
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
    pub fn clears_at(&self, key: &Option<Name>, now: Millis) -> Option<Millis> {
        let is_empty = |at: &Millis| self.figures(key, *at, None) == (0, 0, 0);
        let own = self.entries.iter().filter(|entry| entry.key == *key);
        let moments = BTreeSet::from_iter(own.map(|entry| self.leaves_at(entry)));
        let can_clear = self.period_end.is_none() && !is_empty(&now);
        moments.into_iter().find(|moment| can_clear && is_empty(moment))
    }

    /// Why it would be exceeded at the time `at`: by this transaction, or else as it is.
    pub fn reasons(&self, key: &Option<Name>, at: Millis, ask: Option<&Ask>) -> Reasons {
        let (ceilings, (sum, count, distinct)) =
            (self.ceilings(key, at), self.figures(key, at, ask));
        let mut reasons = Reasons {
            max_sum: ceilings.max_sum.is_some_and(|max| sum > max.nanos()),
            max_count: ceilings.max_count.is_some_and(|max| count > max),
            max_distinct: ceilings.max_distinct.is_some_and(|max| distinct > max),
            ..Reasons::default()
        };
        let Some(Ask { sent, raises, .. }) = ask else { return reasons };
        if raises.is_some() {
            (reasons.max_count, reasons.max_distinct) = (false, false);
        }
        match sent.amount.nanos() {
            ..0 => reasons = Reasons::default(),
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

    pub fn stand(&self, key: Option<Name>, now: Millis, reasons: Reasons) -> Stand {
        let (ceilings, (sum, count, distinct)) =
            (self.ceilings(&key, now), self.figures(&key, now, None));
        let Definition { name, mode, currency, .. } = self.definition();
        let with_rest = |used: u64, max: u64| (used, max - used.min(max));
        Stand {
            control: (name.clone(), self.listed.version, *mode, *currency),
            key,
            ceilings,
            reasons,
            resets_at: self.period_end,
            clears_at: None,
            sum: ceilings.max_sum.map(|max| {
                (Decimal::from_nanos(sum), Decimal::from_nanos(max.nanos() - sum.min(max.nanos())))
            }),
            count: ceilings.max_count.map(|max| with_rest(count, max)),
            distinct: ceilings.max_distinct.map(|max| with_rest(distinct, max)),
        }
    }
}
