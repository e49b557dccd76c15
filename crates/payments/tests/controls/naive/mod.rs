//! The rules of controls, written as plainly as possible, over lists. The store's simulation uses them too.

mod answers;
mod calendar;
mod conditions;
mod control;
mod corrections;
mod decisions;
mod edits;
mod life;
mod search;
mod verdicts;

pub use answers::{Everything, Refused, Verdict};
pub use life::Life;
pub use search::Shown;

use control::Control;
use controls::{Block, KeyedChange, Layers, Tally};
use payments::{Amendment, Config};
use std::sync::Arc;
use window::{Amount, Millis, Name, Span, Transaction};

#[derive(Clone)]
pub struct NaiveControls {
    pub config: Config,

    pub now: Millis,
    /// By name.
    pub controls: Vec<Control>,
    revision: u64,
    blocks: Vec<Layer<Block>>,
    layers_stored: u64,
    is_set_up: bool,
    /// Each with its arrival and its revision.
    receipts: Vec<(Arc<KeyedChange>, Millis, u64)>,
    /// Those of the ledger, oldest first. They are shared, since the simulation makes many copies.
    pub payments: Vec<Arc<Payment>>,
    pub denied: Vec<Arc<Payment>>,
    denials: Vec<Arc<Payment>>,
    awaited: Vec<Arc<Payment>>,
    /// What the statistics have yet to hear of.
    pub news: Vec<News>,
    last_event: u64,
    last_counters: u64,
    /// What arrived up to this time is no longer in the ledger, unless it is held.
    forgotten: Millis,
}

/// A block or an override.
#[derive(Clone)]
pub struct Layer<T> {
    pub key: Name,
    pub value: T,
    pub until: Option<Millis>,
    number: u64,
}

#[derive(Clone)]
pub struct Payment {
    pub number: u64,
    pub sent: Transaction,
    pub arrival: Millis,
    time: Millis,
    pub route: Route,
    pub life: Life,
    is_forced: bool,
    approved: Option<Amount>,
    increments: Option<Name>,
    /// In the list of denials: it counts after all.
    is_overruled: bool,
    has_lost_key: bool,
    /// Its keys, less those that have been erased.
    keys: Vec<Name>,
    /// The counters that took it.
    counters: Vec<u64>,
    history: Vec<(Millis, Amendment)>,
}

#[derive(Clone)]
pub enum Route {
    /// With the first answer, and the counters that each of its standings was about.
    Decision { hold_for: Option<Span>, first: Verdict, counters: Vec<u64> },
    /// With which limits of a check were exceeded.
    Recorded(#[allow(dead_code, reason = "only the simulation retries checks")] Vec<bool>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum State {
    Counts,
    Held(Span),
    Expired,
    Voided,
    Denied,
    Awaited,
}

/// A payment's number, its time and content if it is new, and what it counts for.
pub type News = (u64, Option<(Millis, Transaction)>, Option<Amount>);

const WAIT: Millis = 7 * 86_400_000;

impl Payment {
    pub fn state(&self) -> State {
        self.life.state()
    }
}

impl NaiveControls {
    pub fn new(config: Config, now: Millis) -> Self {
        Self {
            config,
            now,
            controls: Vec::new(),
            revision: 0,
            blocks: Vec::new(),
            layers_stored: 0,
            is_set_up: false,
            receipts: Vec::new(),
            payments: Vec::new(),
            denied: Vec::new(),
            denials: Vec::new(),
            awaited: Vec::new(),
            news: Vec::new(),
            last_event: 0,
            last_counters: 0,
            forgotten: Millis::MIN / 2,
        }
    }

    pub fn configure(&mut self, config: Config) {
        self.config = config;
        self.forget();
    }

    /// Gives the holds that expired on the way: when, and their numbers.
    pub fn advance(&mut self, now: Millis) -> Vec<(Millis, u64)> {
        let mut expired = Vec::new();
        while let Some((expiry, number)) = self.next_expiry().filter(|(expiry, _)| *expiry <= now) {
            self.pass_to(expiry);
            self.amend(number, self.now, Amendment::Expired);
            expired.push((expiry, number));
        }
        self.pass_to(now);
        expired
    }

    pub fn next_expiry(&self) -> Option<(Millis, u64)> {
        let expiry = |payment: &Arc<Payment>| match payment.state() {
            State::Held(hold) => Some((payment.arrival + hold.millis(), payment.number)),
            _ => None,
        };
        self.payments.iter().filter_map(expiry).min()
    }

    /// Counters, ids and holds keep their age. Whatever ends at a given time still does.
    pub fn shift(&mut self, step: Millis) {
        self.now += step;
        self.forgotten += step;
        self.receipts.iter_mut().for_each(|(_, arrival, _)| *arrival += step);
        for payment in self
            .payments
            .iter_mut()
            .chain(&mut self.denied)
            .chain(&mut self.denials)
            .chain(&mut self.awaited)
        {
            let Payment { arrival, time, history, .. } = Arc::make_mut(payment);
            history
                .iter_mut()
                .map(|(at, _)| at)
                .chain([arrival, time])
                .for_each(|time| *time += step);
        }
        for control in &mut self.controls {
            control.entries.iter_mut().for_each(|entry| entry.time += step);
            control.find_period_end(self.now);
        }
    }

    pub fn clear(&mut self) {
        (self.payments, self.denied, self.denials, self.awaited) = Default::default();
        self.forgotten = Millis::MIN / 2;
        self.next_event();
        for control in &mut self.controls {
            control.entries.clear();
            control.tally = Tally::default();
            control.listed.counting_since = self.now;
        }
    }

    /// The newest payment of the ledger that has this id.
    pub fn payment(&self, id: &Option<Name>) -> Option<&Arc<Payment>> {
        self.payments.iter().rfind(|payment| id.is_some() && payment.sent.id == *id)
    }

    pub fn denied_decision(&self, id: &Option<Name>) -> Option<&Arc<Payment>> {
        self.denied.iter().rfind(|payment| id.is_some() && payment.sent.id == *id)
    }

    fn pass_to(&mut self, now: Millis) {
        if now > self.now {
            self.now = now;
            self.controls.iter_mut().for_each(|control| control.pass_to(now));
            self.blocks.retain(|block| holds_at(block.until, now));
            self.forget();
        }
    }

    fn forget(&mut self) {
        let lifetime = self.config.correction_period.max(self.config.id_retention).millis();
        self.forgotten = self.forgotten.max(self.now - lifetime);
        self.payments.retain(|payment| {
            self.forgotten < payment.arrival || matches!(payment.state(), State::Held(_))
        });
        self.denied.retain(|payment| self.now < payment.arrival + lifetime);
        self.awaited.retain(|payment| self.now < payment.arrival + WAIT);
        self.receipts.retain(|(_, arrival, _)| self.now < arrival + lifetime);
        self.denied.drain(..self.denied.len().saturating_sub(self.config.denied_ids_kept as usize));
        self.denials.drain(..self.denials.len().saturating_sub(self.config.denials_kept as usize));
    }

    fn next_event(&mut self) -> u64 {
        self.last_event += 1;
        self.last_event
    }

    /// Lets a later transaction have the id, which an open hold would otherwise keep.
    pub fn release_id(&mut self, id: &Option<Name>) {
        for payment in self
            .payments
            .iter_mut()
            .filter(|own| own.sent.id == *id && matches!(own.state(), State::Held(_)))
        {
            Arc::make_mut(payment).sent.id = None;
        }
    }
}

fn holds_at(until: Option<Millis>, time: Millis) -> bool {
    until.is_none_or(|until| time < until)
}

fn layers<T: Clone>(all: &[Layer<T>], key: &str) -> Option<Layers<T>> {
    let mut own: Vec<_> = all.iter().filter(|layer| layer.key == key).collect();
    own.sort_by_key(|layer| layer.until.is_none());
    let (top, newest) = (own.first()?, own.iter().map(|layer| layer.number).max()?);
    Some(Layers {
        top: top.value.clone(),
        beneath: own.get(1).map(|layer| layer.value.clone()),
        revision: 2 * newest + u64::from(top.until.is_some()),
    })
}

fn kind(key: &str) -> Option<&str> {
    key.bytes().position(|byte| byte == b':').map(|colon| &key[..colon])
}
