//! Brings back what starts with a wrong clock or too short a retention have let expire.
//!
//! Expiry deletes data, so the state cannot simply be wound back. The log is replayed twice from the oldest snapshot:
//! as it was logged, to learn what was answered, and with the time held back, to apply just that.

use super::Pipeline;
use super::replay::{Replay, begin_replacement, store_in};
use crate::Settings;
use crate::clock::LASTING;
use crate::command::Command;
use crate::log::{Contents, Entry, Log, LogError, Stamp};
use crate::machine::{Effect, Machine, Probation};
use crate::snapshot::{Change, Provisional};
use payments::Actor;
use window::{Millis, Span, UnreadableSnapshot};

/// After this many failures, a process goes on without what the wrong starts have let expire.
pub(super) const UNDO_ATTEMPTS: u8 = 3;

/// More changes than this are not kept apart, so an earlier clock can no longer undo them.
const MAX_PROVISIONAL_BYTES: usize = 32 << 20;

/// What an undo is to end in.
#[derive(Clone, Copy)]
pub(super) struct Undo {
    /// What was stamped later counts from then.
    pub time: Millis,
    pub settings: Settings,
    /// The last time that is beyond doubt.
    pub since: Millis,
    /// Whether `time` is beyond doubt too, so that no later start will undo this.
    pub is_final: bool,
}

/// The state that the log gives when nothing expires after the last time that is beyond doubt.
struct Undone {
    undo: Undo,
    /// The state at that time, under the longest retentions that have been asked for since.
    certain: Machine,
    /// What has been recorded since, and the memory that this takes.
    changes: Vec<Change>,
    bytes: usize,
    /// The settings as the log has them so far.
    logged: Settings,
    /// Who has sent the latest command.
    actor: Actor,
}

impl<L: Log> Pipeline<L> {
    /// Replays the log from its oldest snapshot, and stores the result in its place. If that cannot be done, nothing
    /// changes.
    pub(super) async fn undo_probation(&mut self, undo: Undo) -> Result<(), LogError> {
        match self.store_undone(undo).await {
            Ok(()) => tracing::warn!(
                "the last start had a clock that was ahead or a shorter retention: brought back what it let expire"
            ),
            Err(error @ LogError::Unreachable(_)) => return Err(error),
            Err(error) => {
                self.undo_attempts = self.undo_attempts.saturating_sub(1);
                tracing::warn!("could not bring back what the last start let expire: {error}");
            }
        }
        Ok(())
    }

    async fn store_undone(&mut self, undo: Undo) -> Result<(), LogError> {
        let Contents::Snapshots { oldest, .. } = self.log.contents().await? else {
            return Err(LogError::Diverged);
        };
        let mut provisional = None;
        let mut certain =
            Replay::load(&mut self.log, oldest, Some(&mut provisional)).await?.machine;
        if certain.book.now() > undo.time {
            self.undo_attempts = 0;
            let later = Span::from_millis(certain.book.now().abs_diff(undo.time));
            return Err(LogError::Rejected(format!("the oldest snapshot is {later} too new")));
        }
        // The events from here on may get other positions.
        certain.book.begin_timeline(fastrand::u64(..));
        let mut undone = Undone {
            undo,
            logged: certain.settings,
            actor: None,
            certain,
            changes: Vec::new(),
            bytes: 0,
        };
        let mut kept = provisional.map_or(Ok(()), |earlier| undone.resume(earlier));
        // Each command is decided as it was the first time, so that whatever was acknowledged stays.
        let mut as_logged = Replay::load(&mut self.log, oldest, None).await?;
        let mut keep = |entry: &Entry, settings, effect| {
            kept = kept.and_then(|()| undone.keep(entry.stamp, settings, effect))
        };
        as_logged.catch_up_observing(&mut self.log, &mut keep).await?;
        let draft = begin_replacement(&mut self.log).await?;
        as_logged.catch_up_observing(&mut self.log, &mut keep).await?;
        let (mut machine, provisional) = kept
            .and_then(|()| undone.finish())
            .map_err(|fault| self.log.error(fault.to_string()))?;
        machine.book.succeed(&as_logged.machine.book);
        machine.version = as_logged.machine.version;
        machine.version.note_rewrite(undo.time);
        store_in(draft, &mut machine, provisional, as_logged.position).await.map(drop)
    }
}

impl Undone {
    /// Goes on from where an earlier undo ended.
    fn resume(&mut self, earlier: Provisional) -> Result<(), UnreadableSnapshot> {
        earlier.changes.into_iter().try_for_each(|change| self.add(change))?;
        self.configure(earlier.time, earlier.settings.into())
    }

    fn keep(
        &mut self,
        stamp: Stamp,
        settings: Settings,
        effect: Option<Effect>,
    ) -> Result<(), UnreadableSnapshot> {
        match effect {
            Some(Effect::Accepted(command)) => {
                if let Command::Actor(actor) = &command {
                    self.actor.clone_from(actor);
                }
                self.add(Change::of_command(stamp.time, &command))
            }
            Some(Effect::Decision(request, denial)) => {
                // A clear drops the decision, which in format 2 may be all that has set the storage up.
                if settings.payments.rules < payments::RULES {
                    self.certain.book.controls.mark_set_up();
                }
                self.add(Change::of_decision(stamp.time, request, denial))
            }
            Some(Effect::Recorded(transactions, exceeded)) => {
                self.add(Change::new(stamp.time, stamp.clock_step(), transactions, exceeded))
            }
            Some(Effect::Cleared) => {
                self.clear(stamp.time);
                Ok(())
            }
            Some(Effect::KeyedClear(command)) => {
                self.clear(stamp.time);
                self.add(Change::of_command(stamp.time, &command))
            }
            None if settings == self.logged => Ok(()),
            None => {
                let before = self.logged;
                self.configure(stamp.time, settings)?;
                self.certain.note_settings(&before, &settings);
                Ok(())
            }
        }
    }

    fn clear(&mut self, at: Millis) {
        self.changes.retain(Change::outlasts_clear);
        self.bytes = self.changes.iter().map(Change::bytes).sum();
        let earlier = std::mem::replace(&mut self.certain.book.actor, self.actor.clone());
        self.certain.clear(at.min(self.undo.since));
        self.certain.book.actor = earlier;
    }

    /// A change of settings that is in doubt can only lengthen the retentions.
    fn configure(&mut self, time: Millis, settings: Settings) -> Result<(), UnreadableSnapshot> {
        if std::mem::replace(&mut self.logged, settings) == settings {
            return Ok(());
        }
        let longest = self.certain.settings.keeping_as_long_as(&settings);
        self.certain.book.advance(time.min(self.undo.since));
        self.certain.convert(if time < self.undo.since { settings } else { longest })
    }

    fn add(&mut self, change: Change) -> Result<(), UnreadableSnapshot> {
        let change = change.no_later_than(self.undo.time);
        if change.at() < self.undo.since {
            return change.apply_to(&mut self.certain);
        }
        self.bytes += change.bytes();
        self.changes.push(change);
        if self.bytes > MAX_PROVISIONAL_BYTES {
            self.lengthen_retentions()?;
            self.changes.drain(..).try_for_each(|change| change.apply_to(&mut self.certain))?;
            self.bytes = 0;
        }
        Ok(())
    }

    fn lengthen_retentions(&mut self) -> Result<(), UnreadableSnapshot> {
        self.certain.book.advance(self.undo.since);
        self.certain.convert(self.undo.settings.keeping_as_long_as(&self.certain.settings))
    }

    fn finish(mut self) -> Result<(Machine, Option<Provisional>), UnreadableSnapshot> {
        self.lengthen_retentions()?;
        self.certain.note_settings(&self.logged, &self.undo.settings);
        let Self { undo: Undo { time, settings, since, is_final }, mut certain, changes, .. } =
            self;
        let provisional = Provisional { changes, time, settings: settings.into() };
        certain.probation = (!is_final).then_some(Probation { since, until: time + LASTING });
        if !is_final {
            return Ok((certain, Some(provisional)));
        }
        provisional.apply_to(&mut certain)?;
        Ok((certain, None))
    }
}
