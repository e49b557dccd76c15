//! Restores the state, and settles which time and which settings a start goes on with.
//!
//! A start cannot tell a long downtime from a clock that is ahead, and either lets stored data expire. After a long gap
//! or a shortened retention it therefore begins a probation, which keeps the log for a later start to undo it.

use super::checkpoints::Checkpoints;
use super::replay::{Replay, begin_replacement, replace, store_in};
use super::undo::Undo;
use super::{Pipeline, Reporter, TICK};
use crate::clock::{LASTING, LONGEST_PAUSE, Reading, roughly};
use crate::command::Command;
use crate::log::{Contents, Entry, Kind, Log, LogError, Position, Snapshot};
use crate::machine::{Effect, Machine};
use crate::migrate::{self, Migrate};
use crate::{GivenSettings, Settings, Unavailable, format};
use tokio::time::sleep;
use window::{Engine, Millis};

/// A running replica moves the log's time on once a tick. This many looks, over three ticks, see that.
const LOOKS_FOR_REPLICAS: u32 = 75;

/// How far behind the running replicas one that takes their time may be.
const LAG: Millis = 100;

/// After this many moves, the log's time is taken however slow the replies are.
const MAX_MOVES: u32 = 8;

impl<L: Migrate> Pipeline<L> {
    /// Gives a storage from before there were snapshots its first.
    pub(super) async fn migrate(&mut self, given: GivenSettings) -> Result<(), LogError> {
        while let Some(mut machine) = self.log.unmigrated(given).await? {
            machine.version.note_rewrite(machine.book.now());
            if self.store_first(machine).await? {
                report_migration(1);
            }
        }
        Ok(())
    }
}

impl<L: Log> Pipeline<L> {
    pub(super) async fn restore(&mut self) -> Result<(), LogError> {
        self.recover().await?;
        if self.position.is_some() {
            return Ok(());
        }
        let mut has_undone = false;
        loop {
            let Some(newest) = self.newest_or_create().await? else { continue };
            let mut replay = Replay::load(&mut self.log, newest, None).await?;
            let of_snapshot = replay.machine.version.clone();
            // An entry that this process gave up on may have arrived after all.
            let (mut own_entry, mut reporter) = (None, Reporter::new(&self.shared));
            let report = |entry: &Entry, _, effect: Option<Effect>| {
                if own_entry == Some(entry.position) || self.tokens.take_own(entry.position.token) {
                    own_entry = Some(entry.position);
                    reporter.report(effect.as_ref());
                }
            };
            let (mut stored, mut wall) =
                (replay.catch_up_observing(&mut self.log, report).await?.time, None);
            if !replay.machine.version.includes(&self.confirmed) {
                return Err(LogError::Diverged);
            }
            let wanted = self.wanted_settings(&replay.machine.settings)?;
            if self.era != Some(replay.machine.era) {
                // What was planned in an earlier era has times that no longer apply.
                self.own_commands.retain(|command| !is_about_time(command));
                self.shared.lock().time.take_leap();
                self.unlogged_probation = 0;
                (stored, wall) = self.set_time(&mut replay).await?;
            }
            if let Some(wall) = wall.filter(|_| !has_undone && self.undo_attempts > 0)
                && let Some(undo) = needed_undo(&replay.machine, stored, wall, wanted)
            {
                replay.machine.discard();
                self.undo_probation(undo).await?;
                has_undone = true;
                continue;
            }
            if replay.format < format::VERSION {
                self.migrate_format_2(replay).await?;
                continue;
            }
            if self.shared.kind == Kind::Shared {
                self.confirmed.absorb(&of_snapshot);
            } else if let Some(ledger) = &self.shared.ledger {
                ledger.open(replay.machine.book.archive()).await?;
            }
            self.plan_own_commands(&mut replay.machine, stored, wall.is_some(), wanted);
            self.put_machine(replay, newest);
            return Ok(());
        }
    }

    /// Takes the machine away from requests, which are told that it is being restored.
    pub(super) async fn take_machine(&mut self) -> Result<Machine, LogError> {
        let machine = {
            let mut state = self.shared.lock();
            state.unavailable = state.readable().err().or(Some(Unavailable::Restoring));
            let mut empty = Machine::empty(state.machine.settings);
            empty.generation = state.machine.generation + 1;
            std::mem::replace(&mut state.machine, empty)
        };
        self.position = None;
        self.shared.inbox.fail_all(Unavailable::Restoring);
        self.checkpoints.finish().await?;
        self.end_archiving().await?;
        Ok(machine)
    }

    pub(super) fn put_machine(&mut self, replay: Replay, newest: Snapshot) {
        let Replay { mut machine, position, tail, .. } = replay;
        (self.position, self.era) = (Some(position), Some(machine.era));
        (self.archiving.logged_at, self.archiving.is_in_doubt) = (machine.book.now(), true);
        let mut state = self.shared.lock();
        machine.generation = state.machine.generation + 1;
        // A shared storage has yet to say that it would not lose any of this.
        state.published = (self.shared.kind != Kind::Shared).then(|| machine.book.settled());
        (state.machine, state.tail, self.is_timeline_due) = (machine, tail, true);
        self.checkpoints = Checkpoints::after(newest, &mut state);
    }

    /// The newest snapshot. `None` if there was none, and a first one has been stored.
    async fn newest_or_create(&mut self) -> Result<Option<Snapshot>, LogError> {
        match self.log.contents().await? {
            Contents::Snapshots { newest, .. } => Ok(Some(newest)),
            Contents::Nothing if self.confirmed.is_empty() => {
                self.store_first(self.first_machine()).await.map(|_| None)
            }
            Contents::Nothing | Contents::Remnants => Err(LogError::Diverged),
        }
    }

    /// Returns false if another replica was first.
    async fn store_first(&mut self, mut machine: Machine) -> Result<bool, LogError> {
        match replace(&mut self.log, &mut machine, Position::default()).await {
            Err(LogError::Diverged) => Ok(false),
            stored => stored.map(|_| true),
        }
    }

    /// Replicas of the earlier release can append nothing from here on, and end once it is stored.
    async fn migrate_format_2(&mut self, mut replay: Replay) -> Result<(), LogError> {
        let draft = begin_replacement(&mut self.log).await?;
        let time = replay.catch_up(&mut self.log).await?.time;
        let Replay { mut machine, position, .. } = replay;
        machine.book.advance(time);
        migrate::format_2::begin_version(&mut machine, position);
        store_in(draft, &mut machine, None, position).await?;
        machine.discard();
        report_migration(2);
        Ok(())
    }

    fn first_machine(&self) -> Machine {
        let settings = self.shared.lock().machine.settings;
        match self.shared.tuning.secret {
            Some(secret) => Machine::new(Engine::with_secret(settings.config, secret), settings),
            None => Machine::empty(settings),
        }
    }

    fn wanted_settings(&self, stored: &Settings) -> Result<Settings, LogError> {
        let Some(given) = self.given else { return Ok(*stored) };
        let is_shared = self.shared.kind == Kind::Shared;
        let stored = &Settings {
            payments: payments::Config { rules: payments::RULES, ..stored.payments },
            ..*stored
        };
        let wanted = given.over(stored, is_shared);
        let (own, other) = (wanted.flags_unlike(stored), stored.flags_unlike(&wanted));
        if given.resolution.is_none()
            && wanted.config.resolution > wanted.window
            && wanted.window != stored.window
        {
            let (resolution, window) = (wanted.config.resolution, wanted.window);
            let cause = format!(
                "its stored resolution ({resolution}) must be at most the window ({window}): give --resolution too"
            );
            return Err(self.log.error(cause).into());
        }
        match is_shared && !given.changes_replicas {
            true if own.is_empty() => Ok(*stored),
            true => Err(self.log.error(format!(
                "this replica has {own}, and the log was made with {other}. To change that for all replicas, add --change-settings"
            )).into()),
            false => Ok(wanted),
        }
    }

    /// Gives the log's time and, unless other replicas vouch for that, the wall clock's.
    async fn set_time(
        &mut self,
        replay: &mut Replay,
    ) -> Result<(Millis, Option<Millis>), LogError> {
        let (mut stored, mut reading) = self.read_clocks(replay).await?;
        let is_in_doubt = |stored: Millis, wall: Millis| (wall - stored).abs() > LONGEST_PAUSE;
        // Running replicas may be carrying the time over a step of the storage's clock.
        let other_replicas_may_be_running = self.shared.kind == Kind::Shared && stored > 0;
        let (mut looks, mut moves, mut last_offset) = (0, 0, None);
        while other_replicas_may_be_running
            && looks < LOOKS_FOR_REPLICAS
            && is_in_doubt(stored, reading.wall)
        {
            sleep(3 * TICK / LOOKS_FOR_REPLICAS).await;
            let (earlier, asked_at) = (stored, reading.before);
            (stored, reading) = self.read_clocks(replay).await?;
            if stored <= earlier {
                looks += 1;
                continue;
            }
            (looks, moves) = (0, moves + 1);
            // A late request or a slow reply tells a time that has passed. So two moves must agree with the clock here.
            let offset = stored - reading.after;
            let is_steady =
                last_offset.replace(offset).is_some_and(|last| (offset - last).abs() < LAG);
            let is_fresh = is_steady && reading.after - asked_at < LAG;
            if is_in_doubt(stored, reading.wall) && (is_fresh || moves == MAX_MOVES) {
                self.shared.lock().time.set(stored);
                return Ok((stored, None));
            }
        }
        let time = &mut self.shared.lock().time;
        time.set_by_wall(reading);
        time.keep_up_with(stored);
        Ok((stored, Some(reading.wall)))
    }

    /// The log's time, and a reading of the wall clock.
    async fn read_clocks(&mut self, replay: &mut Replay) -> Result<(Millis, Reading), LogError> {
        let (before, own_wall) = {
            let time = &self.shared.lock().time;
            (time.elapsed(), time.wall())
        };
        let after_own = self.shared.lock().time.elapsed();
        let stamp = replay.catch_up(&mut self.log).await?;
        let reading = match own_wall {
            Some(wall) => Reading { wall, before, after: after_own },
            None => Reading { wall: stamp.wall, before, after: self.shared.lock().time.elapsed() },
        };
        Ok((stamp.time, reading))
    }

    /// `is_set_by_wall` says that the time has just been set by the wall clock, which nothing vouches for.
    fn plan_own_commands(
        &mut self,
        machine: &mut Machine,
        stored: Millis,
        is_set_by_wall: bool,
        wanted: Settings,
    ) {
        let now = self.shared.lock().time.now();
        if self.given.is_some() {
            // These were planned for a state that has been replaced before this replica served from it.
            self.own_commands.retain(is_about_time);
        }
        let is_change = self.given.is_some() && wanted != machine.settings;
        if is_change {
            self.own_commands.push(Command::Configure(Box::new(wanted)));
            report_change(machine, now, &wanted);
        }
        if self.given.is_some() {
            self.own_commands.extend(
                machine.book.controls.zone_updates().map(|edit| Command::Edit(edit.into())),
            );
        }
        // Only these can expire much at once. A start that began one anyway would renew it for ever in a crash loop.
        let is_after_gap = is_set_by_wall && now - stored > LASTING;
        let is_shortened = is_change && machine.settings.keep_longer_than(&wanted);
        let has_data = machine.probation_at(stored).is_some() || !machine.book.is_empty();
        if has_data && (is_after_gap || is_shortened) {
            self.plan_probation(stored, now);
        }
        if is_after_gap && machine.book.controls.is_set_up() {
            self.own_commands.push(Command::Leap { to: now });
        }
        let retention = wanted.config.retention;
        if is_set_by_wall
            && machine.book.engine.bytes() > 0
            && now - stored > LASTING.max(retention.millis())
        {
            tracing::warn!(
                "by the clock, the service was down for {}, so all stored transactions have expired. \
                 If the clock is wrong, stop the service within five minutes and start it under the right one",
                roughly(now - stored)
            );
        }
    }

    pub(super) fn plan_probation(&mut self, since: Millis, now: Millis) {
        self.own_commands.push(Command::Probation { since });
        self.unlogged_probation = now + LASTING;
    }
}

fn is_about_time(command: &Command) -> bool {
    matches!(command, Command::Probation { .. } | Command::Leap { .. })
}

fn report_migration(format: u32) {
    tracing::info!("migrated the storage from format {format}: earlier releases no longer open it");
}

/// `None` unless the last start was on probation, and this start shows that its clock or its retention was wrong.
fn needed_undo(
    machine: &Machine,
    stored: Millis,
    wall: Millis,
    settings: Settings,
) -> Option<Undo> {
    let since = machine.probation_at(stored)?.since;
    let time = if (since..stored - LONGEST_PAUSE).contains(&wall) {
        wall
    } else {
        settings.keep_longer_than(&machine.settings).then_some(stored)?
    };
    Some(Undo { time, settings, since, is_final: false })
}

fn report_change(machine: &mut Machine, now: Millis, wanted: &Settings) {
    let stored = machine.settings;
    let (new, old) = (wanted.flags_unlike(&stored), stored.flags_unlike(wanted));
    if !new.is_empty() {
        tracing::info!("changing the stored settings from {old} to {new}");
    }
    let way_back = "A start with the longer one within five minutes brings them back";
    let (from, to) = (stored.config.retention, wanted.config.retention);
    let dropped =
        machine.transactions_within(from, now) - machine.transactions_within(to.min(from), now);
    if dropped > 0 {
        tracing::warn!(
            "shortening the retention from {from} to {to} drops {dropped} transactions. {way_back}"
        );
    }
    let (from, to) = (stored.payments.id_retention, wanted.payments.id_retention);
    if to < from && machine.book.usage().ids > 0 {
        tracing::warn!(
            "shortening the id retention from {from} to {to} drops the older ids. {way_back}"
        );
    }
    let (from, to) = (stored.payments.correction_period, wanted.payments.correction_period);
    if to < from && machine.book.has_ledger() {
        tracing::warn!(
            "shortening the correction period from {from} to {to} drops the older payments, except open holds. {way_back}"
        );
    }
}
