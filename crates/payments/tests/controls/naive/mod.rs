//! The rules of controls, written as plainly as possible, over lists. The store's simulation uses them too.

mod answers;
mod calendar;
mod clock;
mod conditions;
mod control;
mod corrections;
mod decisions;
mod edits;
mod life;
mod limits;
mod recounts;
mod search;
mod verdicts;

pub use answers::{Everything, Refused, Verdict};
pub use life::Life;
pub use search::Shown;

use control::Control;
use controls::{Block, KeyedChange, Layers, Listed};
use payments::{Amendment, Config};
use std::collections::{BTreeMap, BTreeSet};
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
    ended_blocks: Vec<Layer<Block>>,
    zones: BTreeSet<Name>,
    set_up_at: Option<Millis>,
    denials_since: Millis,
    increment_reach: Millis,
    /// The event that last reset each key.
    resets: BTreeMap<Name, u64>,
    pub leaps: Vec<(Millis, Millis)>,
    shift: Millis,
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
    /// Those that took it from history, each with the number of the part.
    recounted: Vec<(u64, u64)>,
    /// The statistics have taken it.
    is_placed: bool,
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
            ended_blocks: Vec::new(),
            zones: BTreeSet::new(),
            set_up_at: None,
            denials_since: Millis::MIN / 2,
            increment_reach: 0,
            resets: BTreeMap::new(),
            leaps: Vec::new(),
            shift: 0,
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

    pub fn clear(&mut self) {
        (self.payments, self.denied, self.denials, self.awaited) = Default::default();
        self.leaps.retain(|(_, end)| *end > self.forgotten);
        (self.forgotten, self.denials_since, self.increment_reach) =
            (Millis::MIN / 2, Millis::MIN / 2, 0);
        self.set_up_at = self.set_up_at.map(|_| self.now);
        self.next_event();
        self.promote_drafts_of_edit();
        for position in 0..self.controls.len() {
            let earlier = self.controls[position].clone();
            let listed = Listed { counting_since: self.now, ..earlier.listed.clone() };
            self.controls[position] = self.new_version(listed, Some(&earlier));
        }
        self.forget();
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
            self.controls.iter_mut().for_each(|control| control.for_both(|own| own.pass_to(now)));
            self.ended_blocks
                .extend(self.blocks.extract_if(.., |block| !holds_at(block.until, now)));
            self.forget();
        }
    }

    fn forget(&mut self) {
        let lifetime = self.config.correction_period.max(self.config.id_retention).millis();
        self.forgotten = self.forgotten.max(self.running_back(lifetime));
        self.payments.retain(|payment| {
            self.forgotten < payment.arrival || matches!(payment.state(), State::Held(_))
        });
        self.denied.retain(|payment| self.forgotten < payment.arrival);
        let given_up = self.now - WAIT - self.leapt_since(self.forgotten);
        self.awaited.retain(|payment| given_up < payment.arrival);
        self.receipts.retain(|(_, arrival, _)| self.forgotten < *arrival);
        self.denied.drain(..self.denied.len().saturating_sub(self.config.denied_ids_kept as usize));
        let dropped = self
            .denials
            .drain(..self.denials.len().saturating_sub(self.config.denials_kept as usize));
        self.denials_since =
            dropped.map(|own| own.arrival + 1).fold(self.denials_since, Millis::max);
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

fn listed_keys(own: &controls::Definition) -> impl Iterator<Item = &Name> {
    let lists = [&own.when, &own.unless, &own.reset_when]
        .into_iter()
        .chain(&own.allow_only)
        .chain(&own.deny_any);
    lists.flat_map(|list| list.iter())
}
