//! The state, how time changes it, and how it is read.

pub(crate) mod add;
mod arrival;
pub(crate) mod check;
pub(crate) mod correct;
pub(crate) mod history;
pub(crate) mod leaderboard;
pub(crate) mod placement;
pub(crate) mod refusal;
pub(crate) mod top;
mod total;

pub(crate) use total::Total;

use crate::budget::{Booking, MemoryAccount};
use crate::percentiles::Sketches;
use crate::series::Series;
use crate::snapshot::PendingSnapshot;
use crate::table::{KeyTable, SHARDS};
use crate::timeline::{Ticks, Timeline};
use crate::{Config, Currency, Distribution, Millis, Scope, Span, Summary, WindowTooLong};
use placement::Conversions;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// The end of the year 9999. Clocks are held to this and to the epoch, so that no sum of times can overflow.
pub const END_OF_TIME: Millis = 253_402_300_800_000;

/// The transactions of the retention period, by currency and key.
///
/// A record takes constant time. A read merges at most 17 buckets, and 32 more per factor of 16 in the number of
/// cells. A series holds at most about retention ÷ resolution cells, however many transactions there are, and a list of
/// the amounts that can still be corrected.
pub struct Engine {
    pub(crate) config: Config,
    pub(crate) timeline: Timeline,
    pub(crate) conversions: Conversions,
    pub(crate) memory: MemoryAccount,
    pub(crate) totals: BTreeMap<Option<Currency>, Total>,
    pub(crate) keys: KeyTable,
    /// The snapshot under way.
    pub(crate) snapshot: Option<Box<PendingSnapshot>>,
    pub(crate) secret: [u8; 16],

    totals_swept_at: Millis,
}

/// What an engine holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// The logical bytes that count against the memory limit.
    pub bytes: u64,
    /// The keys in memory, among them any that have expired since their last sweep.
    pub keys: usize,
}

impl Engine {
    /// This many calls of [`Self::sweep_step`] get through all that is due.
    pub const SWEEP_STEPS: usize = SHARDS;

    /// An empty engine whose time is the epoch.
    pub fn new(config: Config) -> Self {
        let random = RandomState::new();
        let secret = u128::from(random.hash_one(0)) << 64 | u128::from(random.hash_one(1));
        Self::with_secret(config, secret.to_le_bytes())
    }

    /// Like [`Self::new`], for runs that must be repeatable. Keys are hashed with `secret`, so whoever knows
    /// it can make them collide.
    pub fn with_secret(config: Config, secret: [u8; 16]) -> Self {
        Self {
            config,
            timeline: Timeline::at(0, &config),
            conversions: Conversions::default(),
            memory: MemoryAccount::default(),
            totals: BTreeMap::new(),
            keys: KeyTable::new(&secret),
            snapshot: None,
            secret,

            totals_swept_at: 0,
        }
    }

    /// The engine's time.
    pub fn now(&self) -> Millis {
        self.timeline.now
    }

    /// Moves the engine's time on, unless that is backwards: nothing expired ever returns.
    #[inline]
    pub fn advance(&mut self, time: Millis) {
        let time = time.min(END_OF_TIME);
        if time > self.now() {
            self.timeline.move_to(time);
            self.memory.release_through(self.timeline.second());
        }
    }

    /// Looks at the engine as it would be at a later `time`, without moving its own.
    pub fn as_of<T>(&mut self, time: Millis, look: impl FnOnce(&Self) -> T) -> T {
        if time <= self.now() {
            return look(self);
        }
        let own = self.timeline;
        self.timeline.move_to(time.min(END_OF_TIME));
        // A panic must not leave the engine ahead of its log.
        let seen = catch_unwind(AssertUnwindSafe(|| look(self)));
        self.timeline = own;
        seen.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// How far the wall clock is ahead of the engine's time. See [`Self::set_clock_step`].
    pub fn clock_step(&self) -> i64 {
        self.timeline.clock_step
    }

    /// Says that the wall clock is `millis` ahead of the engine's time, and that either may be right. A timestamp that
    /// is valid only by the wall clock is then taken too, and keeps its age.
    pub fn set_clock_step(&mut self, millis: i64) {
        self.timeline.clock_step = millis;
    }

    /// The summary of the scope's transactions with `now − window < time ≤ now`.
    pub fn read(&self, scope: Scope<'_>, window: Span) -> Result<Summary, WindowTooLong> {
        let ticks = self.ticks(window)?;
        Ok(self.series(scope).map(|series| series.summarize(ticks)).unwrap_or_default())
    }

    /// The total of every currency that has transactions in the window, in order of currency.
    pub fn totals(&self, window: Span) -> Result<Vec<(Option<Currency>, Summary)>, WindowTooLong> {
        self.by_currency(None, window)
    }

    /// Like [`Self::totals`], for one key if it is given. That takes one look-up for each currency that has a total.
    pub fn by_currency(
        &self,
        key: Option<&str>,
        window: Span,
    ) -> Result<Vec<(Option<Currency>, Summary)>, WindowTooLong> {
        let ticks = self.ticks(window)?;
        let summaries = self.totals.keys().filter_map(|&currency| {
            Some((currency, self.series(Scope { currency, key })?.summarize(ticks)))
        });
        Ok(summaries.filter(|(_, summary)| summary.count() > 0).collect())
    }

    /// How a currency's amounts are spread. The window includes the whole second, or cell, that its edge falls in.
    pub fn distribution(
        &self,
        currency: Option<Currency>,
        window: Span,
    ) -> Result<Distribution, WindowTooLong> {
        self.ticks(window)?;
        let (first, none) = (self.timeline.first_slice(window), Sketches::new(&self.timeline));
        Ok(self.totals.get(&currency).map_or(&none, |total| &total.sketches).distribution(first))
    }

    /// The settings that it was made with.
    pub fn config(&self) -> &Config {
        &self.config
    }

    pub(crate) fn ticks(&self, window: Span) -> Result<Ticks, WindowTooLong> {
        let retention = self.config.retention;
        if window > retention {
            Err(WindowTooLong { retention })
        } else {
            Ok(self.timeline.window(window))
        }
    }

    pub(crate) fn series(&self, scope: Scope<'_>) -> Option<&Series> {
        match scope.key {
            Some(key) => self.keys.get(scope.currency, key),
            None => self.totals.get(&scope.currency).map(|total| &total.series),
        }
    }

    /// Frees some of what has expired, and merges some of what has aged. No answer depends on it. Returns false if
    /// nothing is due.
    pub fn sweep_step(&mut self) -> bool {
        let Self { timeline, memory, totals, keys, snapshot, totals_swept_at, .. } = self;
        let are_totals_due = !totals.is_empty() && *totals_swept_at / 1_000 < timeline.second();
        let are_keys_due = keys.is_due(timeline.second());
        let booking = &mut Booking::new(timeline, memory);
        if are_keys_due {
            keys.sweep(keys.keys_per_sweep(), booking, snapshot.as_deref_mut());
        }
        if are_totals_due {
            *totals_swept_at = timeline.now;
            totals.retain(|currency, total| {
                snapshot.iter_mut().for_each(|snapshot| {
                    snapshot.before_total_changes(*currency, total, None, None, timeline)
                });
                total.tidy(booking)
            });
        }
        are_keys_due || are_totals_due
    }

    /// Moves everything out, leaving an empty engine at the same time. Freeing a million keys takes a while, so
    /// drop the result where nobody waits.
    pub fn take(&mut self) -> Self {
        let mut empty = Self::with_secret(self.config, self.secret);
        empty.timeline = self.timeline;
        empty.timeline.frozen_at = None;
        std::mem::replace(self, empty)
    }

    /// Just the bytes of [`Self::usage`], which is quicker.
    pub fn bytes(&self) -> u64 {
        self.memory.used()
    }

    /// When how many bytes return by expiry, soonest first.
    pub fn releases(&self) -> impl Iterator<Item = (Millis, i64)> {
        self.memory.releases().map(|(second, bytes)| (second * 1_000, bytes))
    }

    /// What its keys are hashed with. Others that hash the senders' text may use it too.
    pub fn secret(&self) -> [u8; 16] {
        self.secret
    }

    /// What it holds.
    pub fn usage(&self) -> Usage {
        Usage { bytes: self.memory.used(), keys: self.keys.len() }
    }
}
