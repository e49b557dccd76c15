//! All the controls with what they have counted, and how time changes that.

mod clock;
mod conditions;
mod correct;
mod count;
mod edit;
mod format_2;
mod judge;
mod key_view;
mod limits;
mod list;
mod matching;
mod overrides;
mod recount;
mod retry;
mod screen;
mod snapshot;
mod sweep;
mod view;
mod warnings;

pub use conditions::{Conditions, IfMatch, KeyedChange, Unmet};
pub use correct::KeyInUse;
pub use edit::{Block, Edit, EditFault, Edited, MAX_CONTROLS, NewOverride};
pub use format_2::{Format2Definition, Format2Override, Format2Part};
pub use judge::{Judgement, Precedent, Terms};
pub use key_view::{KeyUsage, KeyView, UsageWindow};
pub use list::{Occasion, Past};
pub use screen::ScreenFault;
pub use snapshot::{Loader, Snapshot};
pub use view::View;
pub use warnings::Watch;

use crate::control::Control;
use crate::index::Index;
use crate::periods::Periods;
use crate::table::{LayeredMap, Receipts};
use crate::{Digester, Leaps, Tally, Zone};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use window::{END_OF_TIME, Millis, Name, Span};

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
    /// The rules of the zones that overrides name, which are too large for each to have its own.
    zones: BTreeMap<Name, Zone>,
    leaps: Leaps,
    /// How many controls have a draft.
    drafts: usize,
    has_warnings: bool,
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
    /// How long the ledger keeps a payment, and an idempotency key is remembered.
    receipt_lifetime: Span,
    now: Millis,
    /// How far `now` is ahead of the steady time.
    shift: i64,
    /// What arrived up to this steady time stays forgotten, even if receipts are kept longer from then on.
    forgotten_through: Millis,
    /// Counts the changes to the list of controls.
    revision: u64,
    last_serial: u32,
    /// The steady time of its first list, control, block or decision. The ledger has all that came since. A clear moves it on.
    set_up_at: Option<Millis>,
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
            set_up_at: None,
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
            zones: BTreeMap::new(),
            leaps: Leaps::default(),
            drafts: 0,
            has_warnings: false,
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
        self.scalars.now = self.scalars.now.max(now.min(END_OF_TIME));
        if self.next_turn <= self.scalars.now {
            self.turn_periods();
        }
    }

    /// Begins the present period for each calendar whose own has ended.
    fn turn_periods(&mut self) {
        let Scalars { now, shift, .. } = self.scalars;
        for control in &mut self.controls {
            let has_own_calendars = control.has_own_calendars;
            for version in control.versions_mut() {
                let ended = version.periods.present().filter(|period| period.end <= now);
                let Some(present) = ended.and_then(|_| version.period_at(now, shift)) else {
                    continue;
                };
                if has_own_calendars {
                    version.periods.turn(present, version.spent_at(now));
                } else {
                    self.garbage.add_parts(std::mem::take(&mut version.counters).into_parts());
                    version.periods = Periods::of(Some(present));
                }
            }
        }
        self.add_up();
    }

    /// Empties every counter, and goes on from the time `at`. Controls, overrides and blocks stay.
    pub fn clear(&mut self, at: Millis) {
        // Receipts stay, and those that are forgotten must not return on replicas that have not swept them yet.
        while self.sweep_receipts() {}
        self.drop_old_leaps();
        (self.scalars.now, self.scalars.forgotten_through) = (at, Millis::MIN);
        let since = self.steady(at);
        self.scalars.set_up_at = self.scalars.set_up_at.map(|_| since);
        self.promote_drafts(Past::default());
        for Control { current, tally, .. } in &mut self.controls {
            self.garbage.add_parts(std::mem::take(&mut current.counters).into_parts());
            current.periods = Periods::of(current.period_at(at, self.scalars.shift));
            (current.listed.counting_since, current.since) = (at, since);
            (current.history, current.after) = (None, 0);
            *tally = Tally { since: at, ..Tally::default() };
        }
        self.reindex();
    }

    /// Works out anew all that follows from the list of controls.
    fn reindex(&mut self) {
        self.index = Index::of(&self.controls);
        self.add_up();
    }

    /// Works out anew what follows from the controls' periods and tables.
    fn add_up(&mut self) {
        let versions = self.controls.iter().flat_map(Control::versions);
        let ends = versions.filter_map(|version| Some(version.periods.present()?.end));
        self.next_turn = ends.min().unwrap_or(Millis::MAX);
        let bytes = |control: &Control| control.definition_bytes() + control.table_bytes();
        self.control_bytes = self.controls.iter().map(bytes).sum();
        self.attempt_bytes = self.controls.iter().map(Control::attempt_bytes).sum();
        self.drafts = self.controls.iter().filter(|control| control.draft.is_some()).count();
        self.has_warnings = self.controls.iter().any(|own| own.definition().warn_at.is_some());
    }

    /// Changes one control's counters or overrides.
    fn change_tables<T>(&mut self, position: usize, change: impl FnOnce(&mut Control) -> T) -> T {
        let control = &mut self.controls[position];
        let (before, attempts_before) = (control.table_bytes(), control.attempt_bytes());
        let result = change(control);
        self.control_bytes = self.control_bytes + control.table_bytes() - before;
        self.attempt_bytes = self.attempt_bytes + control.attempt_bytes() - attempts_before;
        result
    }

    /// The latest arrival that is forgotten at this steady time.
    #[inline]
    fn last_forgotten(&self, steady_now: Millis) -> Millis {
        let lifetime = self.scalars.receipt_lifetime.millis();
        self.scalars.forgotten_through.max(self.leaps.running_back(steady_now, lifetime))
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
