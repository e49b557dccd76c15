//! Adds up what the controls did.

use controls::{Calendar, Definition, Mode, Ruling, Unit, Zone};
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use window::{Currency, Decimal, Millis, Name, Transaction};

const TOP_KEYS: usize = 5;

/// Some transactions: how many, and their billionths by currency.
#[derive(Default)]
pub struct Tally {
    pub count: u64,
    nanos: BTreeMap<Option<Currency>, i128>,
}

pub struct Findings {
    pub transactions: u64,
    pub denied: Tally,
    /// Rows with the id and the content of an earlier one. They count in nothing else.
    pub retries: u64,
    pub skipped: u64,
    /// In the order of their names.
    pub controls: Vec<ControlFindings>,
    /// Those with a transaction, in order.
    pub days: Vec<Day>,
    pub calendar: Calendar,
}

/// How the decisions differ from a service's real ones.
#[derive(Default)]
pub struct Changes {
    pub newly_denied: Tally,
    pub newly_allowed: Tally,
    /// Those that the controls counted and had no say in. They are in no other figure.
    pub undecided: u64,
}

pub struct ControlFindings {
    pub definition: Definition,
    pub applied: u64,
    pub exceeded: Tally,
    /// Those that are stopped with this control enforced, and not without it.
    pub alone: Tally,
    /// Those that exceeded it by being in another currency.
    pub in_other_currency: u64,
    hits: HashMap<Name, u64>,
}

pub struct Day {
    pub period: std::ops::Range<Millis>,
    pub transactions: u64,
    pub denied: u64,
}

impl Tally {
    pub fn add(&mut self, Transaction { amount, currency, .. }: &Transaction) {
        self.count += 1;
        // A billion rows of the largest amount fit.
        *self.nanos.entry(*currency).or_default() += amount.nanos();
    }

    pub fn sums(&self) -> impl Iterator<Item = (Option<Currency>, Decimal)> {
        self.nanos.iter().map(|(currency, nanos)| (*currency, Decimal::from_nanos(*nanos)))
    }
}

impl ControlFindings {
    /// Those that exceeded it most often, and ties by key.
    pub fn top_keys(&self) -> Vec<(&Name, u64)> {
        let mut all: Vec<_> = self.hits.iter().map(|(key, hits)| (key, *hits)).collect();
        all.sort_unstable_by_key(|(key, hits)| (Reverse(*hits), *key));
        all.truncate(TOP_KEYS);
        all
    }

    /// If it has the hits of more than `most` keys, it forgets at least the half with the fewest. Returns whether it did.
    pub fn forget_rare_keys(&mut self, most: usize) -> bool {
        let is_over = self.hits.len() > most;
        if is_over {
            let mut hits: Vec<u64> = self.hits.values().copied().collect();
            let median = *hits.select_nth_unstable(self.hits.len() / 2).1;
            self.hits.retain(|_, hits| *hits > median);
        }
        is_over
    }
}

impl Findings {
    pub fn new(definitions: &[Definition], zone: Zone) -> Self {
        let of_control = |definition: &Definition| ControlFindings {
            definition: definition.clone(),
            applied: 0,
            exceeded: Tally::default(),
            alone: Tally::default(),
            in_other_currency: 0,
            hits: HashMap::new(),
        };
        let mut controls: Vec<_> = definitions.iter().map(of_control).collect();
        controls.sort_by(|one, other| one.definition.name.cmp(&other.definition.name));
        let calendar = Calendar::new(Unit::Day, zone);
        Self {
            transactions: 0,
            denied: Tally::default(),
            retries: 0,
            skipped: 0,
            controls,
            days: Vec::new(),
            calendar,
        }
    }

    /// Rulings must come in the order of their times.
    pub fn add(&mut self, transaction: &Transaction, ruling: &Ruling) {
        if ruling.is_retry {
            self.retries += 1;
            return;
        }
        self.transactions += 1;
        if !ruling.is_allowed() {
            self.denied.add(transaction);
        }
        if self.days.last().is_none_or(|day| day.period.end <= ruling.at) {
            self.days.push(Day {
                period: self.calendar.period_at(ruling.at),
                transactions: 0,
                denied: 0,
            });
        }
        if let Some(day) = self.days.last_mut() {
            day.transactions += 1;
            day.denied += u64::from(!ruling.is_allowed());
        }
        for usages in ruling.usages.chunk_by(|one, other| one.control == other.control) {
            let name = &usages[0].control;
            let Ok(position) =
                self.controls.binary_search_by(|each| each.definition.name.cmp(name))
            else {
                continue;
            };
            let control = &mut self.controls[position];
            control.applied += 1;
            let exceeded = || usages.iter().filter(|usage| usage.is_exceeded());
            let Some(first) = exceeded().next() else { continue };
            control.exceeded.add(transaction);
            control.in_other_currency += u64::from(first.reasons.currency);
            if ruling.denied_by.len() == usize::from(first.mode == Mode::Enforce) {
                control.alone.add(transaction);
            }
            for key in exceeded().filter_map(|usage| usage.key.as_ref()) {
                *control.hits.entry(key.clone()).or_default() += 1;
            }
        }
    }
}
