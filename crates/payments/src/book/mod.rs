//! The payments together with their two views, and how time changes them.

mod amend;
mod apply;
mod audit;
mod authorise;
mod clock;
mod correct;
mod record;
mod recount;
mod sweep;

pub use clock::Rewind;
pub use recount::Slice;

use crate::feed::Feed;
use crate::payments::{Found, Payments};
use crate::{Actor, Amendment, Config, Event};
use controls::{Controls, Digester};
use window::{Engine, Millis};

const MIN_SIDE_ALLOWANCE: u64 = 8 << 20;

/// Every payment that is remembered, the statistics of those, and the controls that count them.
pub struct Book {
    /// The statistics. Only the book may add to them, or move their time.
    pub engine: Engine,
    /// Always at the engine's time. Only the book may count in them.
    pub controls: Controls,
    /// Whoever writes a snapshot must drop it when this changes.
    pub snapshots_abandoned: u64,
    /// Who sends the commands that are applied next. It is not stored.
    pub actor: Actor,
    pub(crate) payments: Payments,
    pub(crate) feed: Feed,
    pub(crate) sweep: sweep::Progress,
}

/// What a book holds in memory, among it any that has expired since the last sweep.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// The logical bytes that count against the memory limit.
    pub bytes: u64,
    /// The keys of the statistics.
    pub keys: usize,
    /// The ids of transactions and of denied decisions.
    pub ids: usize,
    /// The ids that events wait for.
    pub awaited: usize,
}

impl Book {
    /// The engine must be empty.
    pub fn new(engine: Engine, config: Config) -> Self {
        let mut controls = Controls::new(engine.secret(), engine.now());
        controls.keep_receipts_for(config.ledger_retention());
        let payments = Payments::new(config, Digester::new(&engine.secret()));
        Self::of(engine, controls, payments)
    }

    pub(crate) fn of(engine: Engine, controls: Controls, mut payments: Payments) -> Self {
        payments.leaps = controls.leaps().clone();
        Self {
            engine,
            controls,
            snapshots_abandoned: 0,
            actor: None,
            feed: Feed::default(),
            sweep: sweep::Progress::after(payments.resets.last_erasure),
            payments,
        }
    }

    /// How long it keeps payments.
    pub fn config(&self) -> &Config {
        &self.payments.config
    }

    /// Its time.
    #[inline]
    pub fn now(&self) -> Millis {
        self.engine.now()
    }

    #[inline]
    pub(crate) fn steady_now(&self) -> Millis {
        self.controls.steady(self.now())
    }

    /// [`Millis::MAX`] if nothing is held.
    #[inline]
    pub fn next_hold_expiry(&self) -> Millis {
        self.payments
            .holds
            .first()
            .map_or(Millis::MAX, |(expiry, _)| expiry - self.controls.steady(0))
    }

    /// When time alone next changes anything: a hold expires, or a period ends. Up to just before, the book can be read
    /// without being advanced.
    #[inline]
    pub fn next_event(&self) -> Millis {
        self.next_hold_expiry().min(self.controls.next_turn())
    }

    /// Moves its time on, and lets the holds expire that end on the way.
    #[inline]
    pub fn advance(&mut self, time: Millis) {
        while !self.payments.holds.is_empty() && self.next_hold_expiry() <= time {
            self.expire_first_hold();
        }
        self.controls.advance(time);
        self.engine.advance(time);
        if self.payments.awaited.len() > 0 {
            self.payments.expire_awaited(self.given_up_at(self.now()));
        }
    }

    /// The events that had come by this steady time no longer wait for their payment at `now`.
    pub(crate) fn given_up_at(&self, now: Millis) -> Millis {
        self.controls.steady(self.controls.certain_time(now)) - crate::awaited::WAIT
    }

    fn expire_first_hold(&mut self) {
        let time = self.next_hold_expiry();
        self.controls.advance(time);
        self.engine.advance(time);
        let Some((expiry, number)) = self.payments.holds.pop_first() else { return };
        let held = self
            .payments
            .ledger
            .get(number)
            .filter(|held| self.payments.remembers(held, expiry - 1));
        if let Some(payment) = held.map(|held| self.payments.resets.masked(held)) {
            self.apply(&Event::Amended(
                Found { payment, is_short: false }.into(),
                Amendment::Expired,
            ));
        }
    }

    /// Just the bytes of [`Self::usage`], which is quicker.
    #[inline]
    pub fn bytes(&self) -> u64 {
        self.engine.bytes()
            + self.controls.bytes()
            + self.payments.bytes()
            + self.booked_trail_bytes()
    }

    /// What it holds in memory.
    pub fn usage(&self) -> Usage {
        let Payments { ledger, short, denied, .. } = &self.payments;
        Usage {
            bytes: self.bytes(),
            keys: self.engine.usage().keys,
            ids: ledger.ids() + short.ids() + denied.ids(),
            awaited: self.payments.awaited.len(),
        }
    }

    /// What the denials may take outside the memory limit.
    pub fn side_allowance(&self) -> u64 {
        MIN_SIDE_ALLOWANCE.max(self.engine.config().memory_limit / 8)
    }

    /// Whether the ledger has any payment, here or in its archive.
    pub fn has_ledger(&self) -> bool {
        self.payments.has_ledger(self.steady_now())
    }

    /// Whether it holds nothing but a short audit trail, and its archive nothing at all.
    pub fn is_empty(&self) -> bool {
        self.bytes() == 0
            && !self.has_ledger()
            && self.payments.denied.len() + self.payments.denials.len() == 0
    }
}
