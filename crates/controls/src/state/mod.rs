//! All the controls with what they have counted, and how time changes that.

mod conditions;
mod correct;
mod count;
mod edit;
mod format_2;
mod judge;
mod matching;
mod retry;
mod screen;
mod snapshot;
mod sweep;
mod view;

pub use conditions::{Conditions, IfMatch, KeyedChange, Unmet};
pub use correct::{Counted, KeyInUse, Share};
pub use edit::{Block, Edit, EditFault, Edited, MAX_CONTROLS};
pub use format_2::{Format2Header, Format2Part};
pub use judge::{Judgement, Precedent, Terms};
pub use screen::ScreenFault;
pub use snapshot::{Loader, Snapshot};
pub use view::{KeyView, View};

use crate::control::Control;
use crate::index::Index;
use crate::table::{LayeredMap, Receipts};
use crate::{Digester, Tally};
use serde::{Deserialize, Serialize};
use window::{Millis, Span};

/// The controls, overrides and blocks in force, and their counters.
pub struct Controls {
    scalars: Scalars,
    digester: Digester,
    /// In the order of their names.
    controls: Vec<Control>,
    index: Index,
    blocks: LayeredMap<Block>,
    /// Counts the blocks and overrides that have been stored.
    layers_stored: u64,
    /// It has been given a list of controls, a control or a block, or has made a decision.
    is_set_up: bool,
    /// Those of other changes, and those of voids and captures.
    receipts: [Receipts; 2],
    /// The earliest end of a calendar's period.
    next_turn: Millis,
    /// Those of the controls with their counters and overrides. It is kept up, since every write asks for it.
    control_bytes: u64,
    /// The part of those that is in counters of attempts.
    attempt_bytes: u64,
    /// What is no longer needed and would take too long to free at once.
    garbage: sweep::Garbage,
    next_to_sweep: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Scalars {
    secret: [u8; 16],
    /// How long an idempotency key is remembered.
    receipt_lifetime: Span,
    now: Millis,
    /// How far `now` is ahead of the steady time.
    shift: i64,
    /// What arrived up to this steady time stays forgotten, even if receipts are kept longer from then on.
    forgotten_through: Millis,
    /// Counts the changes to the list of controls.
    revision: u64,
    last_serial: u32,
}

impl Controls {
    /// No controls. Keys are hashed with `secret`, and idempotency keys are remembered for ten minutes.
    pub fn new(secret: [u8; 16], now: Millis) -> Self {
        Self::with(Scalars {
            secret,
            receipt_lifetime: Span::from_secs(600),
            now,
            shift: 0,
            forgotten_through: Millis::MIN,
            revision: 0,
            last_serial: 0,
        })
    }

    fn with(scalars: Scalars) -> Self {
        Self {
            scalars,
            digester: Digester::new(&scalars.secret),
            controls: Vec::new(),
            index: Index::default(),
            blocks: LayeredMap::default(),
            layers_stored: 0,
            is_set_up: false,
            receipts: Default::default(),
            next_turn: Millis::MAX,
            control_bytes: 0,
            attempt_bytes: 0,
            garbage: sweep::Garbage::default(),
            next_to_sweep: 0,
        }
    }

    /// Says how long an idempotency key is remembered from now on.
    pub fn keep_receipts_for(&mut self, lifetime: Span) {
        self.scalars.forgotten_through = self.last_forgotten(self.steady(self.now()));
        self.scalars.receipt_lifetime = lifetime;
    }

    /// Its time.
    pub fn now(&self) -> Millis {
        self.scalars.now
    }

    /// Counters and records hold times on a clock that [`Self::shift`] does not move, so none has to be rewritten.
    #[inline]
    pub fn steady(&self, time: Millis) -> Millis {
        time.saturating_sub(self.scalars.shift)
    }

    /// When the next period ends. Up to just before, it can be read without being advanced.
    #[inline]
    pub fn next_turn(&self) -> Millis {
        self.next_turn
    }

    /// Moves its time on to `now`, unless that is backwards.
    #[inline]
    pub fn advance(&mut self, now: Millis) {
        self.scalars.now = self.scalars.now.max(now.min(crate::bounds::END_OF_TIME));
        if self.next_turn <= self.scalars.now {
            self.turn_periods();
        }
    }

    /// Begins the present period for each calendar whose own has ended.
    fn turn_periods(&mut self) {
        let Scalars { now, shift, .. } = self.scalars;
        for control in &mut self.controls {
            if control.period.is_some_and(|period| period.end <= now) {
                self.garbage.add_parts(std::mem::take(&mut control.counters).into_parts());
                control.begin_period(now, shift);
            }
        }
        self.recount();
    }

    /// Moves its time and every stored time by `step`, so that all keeps its age.
    pub fn shift(&mut self, step: i64) {
        if step < 0 {
            // What has ended would hold again, but only on replicas that have not swept it yet.
            let now = self.now();
            self.blocks.drop_expired(now);
            self.controls.iter_mut().for_each(|control| control.overrides.drop_expired(now));
        }
        self.scalars.now += step;
        self.scalars.shift += step;
        self.controls.iter_mut().for_each(|control| control.move_period_end(self.scalars.now));
        self.recount();
    }

    /// Empties every counter, and goes on from the time `at`. Controls, overrides and blocks stay.
    pub fn clear(&mut self, at: Millis) {
        // Receipts stay, and those that are forgotten must not return on replicas that have not swept them yet.
        while self.sweep_receipts() {}
        (self.scalars.now, self.scalars.forgotten_through) = (at, Millis::MIN);
        for control in &mut self.controls {
            self.garbage.add_parts(std::mem::take(&mut control.counters).into_parts());
            control.begin_period(at, self.scalars.shift);
            (control.listed.counting_since, control.tally) = (at, Tally::default());
        }
        self.recount();
    }

    /// Works out anew what follows from the controls' periods and tables.
    fn recount(&mut self) {
        let ends = self.controls.iter().filter_map(|control| Some(control.period?.end));
        self.next_turn = ends.min().unwrap_or(Millis::MAX);
        let bytes = |control: &Control| {
            control.definition_bytes() + control.counters.bytes() + control.overrides.bytes()
        };
        self.control_bytes = self.controls.iter().map(bytes).sum();
        self.attempt_bytes = self.controls.iter().map(Control::attempt_bytes).sum();
    }

    /// Changes one control's counters or overrides.
    fn change_tables<T>(&mut self, position: usize, change: impl FnOnce(&mut Control) -> T) -> T {
        let bytes = |control: &Control| control.counters.bytes() + control.overrides.bytes();
        let control = &mut self.controls[position];
        let (before, attempts_before) = (bytes(control), control.attempt_bytes());
        let result = change(control);
        self.control_bytes = self.control_bytes + bytes(control) - before;
        self.attempt_bytes = self.attempt_bytes + control.attempt_bytes() - attempts_before;
        result
    }

    /// The latest arrival that is forgotten at this steady time.
    fn last_forgotten(&self, steady_now: Millis) -> Millis {
        self.scalars.forgotten_through.max(steady_now - self.scalars.receipt_lifetime.millis())
    }

    /// The logical bytes that count against the memory limit. Receipts have bounds of their own.
    #[inline]
    pub fn bytes(&self) -> u64 {
        self.control_bytes + self.blocks.bytes()
    }

    /// The part of [`Self::bytes`] in the counters of attempts, which denied transactions can fill too.
    pub fn attempt_bytes(&self) -> u64 {
        self.attempt_bytes
    }

    /// Whether there is any control.
    #[inline]
    pub fn has_any(&self) -> bool {
        !self.controls.is_empty()
    }
}
