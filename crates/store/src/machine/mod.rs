//! The replicated state: what a snapshot holds, and how a command changes it.
//!
//! Every decision here depends on the snapshot and the log alone, so all replicas and every restart agree.

mod admission;
mod conditions;
mod corrections;
mod merge;

pub(crate) use admission::{MAX_BATCH_UPDATES, names_in};
pub(crate) use merge::Merge;

use crate::clock::LASTING;
use crate::command::{Command, ControlsOutcome, Decided, Outcome};
use crate::log::Stamp;
use crate::version_vector::VersionVector;
use crate::{Settings, batch_key};
use controls::{Ruling, Unmet};
use payments::{Archive, Book, Change, Decision, DecisionFault, Event, Refusal, Request};
use window::{Engine, Exceeded, Millis, Span, Transaction, UnreadableSnapshot};

/// A state with less than this is freed at once, and a larger one on a thread of its own.
const QUICKLY_FREED_BYTES: u64 = 1 << 20;

pub(crate) struct Machine {
    pub book: Book,
    pub settings: Settings,
    pub probation: Option<Probation>,
    /// Changes whenever the stored times are moved. Replicas then set their time anew.
    pub era: u64,
    pub version: VersionVector,
    /// Counts the times that the content was replaced as a whole. It is not stored.
    pub generation: u64,
    /// Counts the keys that were erased. It is not stored.
    pub erasures: u64,
}

/// What a command has changed, for whoever must make that change again on another state.
pub(crate) enum Effect {
    /// With the limits that it exceeded, if it was a check.
    Recorded(Vec<Transaction>, Exceeded),
    Cleared,
    /// A correction, an erasure or an edit that was not refused, or what the ledger or the clock said for those.
    Accepted(Command),
    /// A clear that had an idempotency key. Repeating the command restores only that key.
    KeyedClear(Command),
    /// A new decision, with its ruling if that is a [denial](Ruling::is_denial).
    Decision(Box<Request>, Option<Box<Ruling>>),
}

/// Five minutes after a start that followed a long gap or shortened a retention. The storage keeps the earlier snapshot and
/// the log for that long, so that what the start has let expire can be brought back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Probation {
    /// The last time that is beyond doubt.
    pub since: Millis,
    pub until: Millis,
}

impl Machine {
    pub fn empty(settings: Settings) -> Self {
        Self::new(Engine::new(settings.config), settings)
    }

    pub fn new(engine: Engine, settings: Settings) -> Self {
        Self::of(Book::new(engine, settings.payments), settings)
    }

    pub fn of(book: Book, settings: Settings) -> Self {
        let (era, version) = (fastrand::u64(..), VersionVector::default());
        Self { book, settings, probation: None, era, version, generation: 0, erasures: 0 }
    }

    /// Moves the time on, and tells whether anything is left then.
    pub fn is_empty_at(&mut self, time: Millis) -> bool {
        self.book.advance(time);
        while self.book.sweep_step() {}
        self.book.is_empty()
    }

    /// How many transactions of any currency the window holds at `time`.
    pub fn transactions_within(&mut self, window: Span, time: Millis) -> u64 {
        let totals =
            self.book.engine.as_of(time, |engine| engine.totals(window)).unwrap_or_default();
        totals.iter().map(|(_, summary)| summary.count()).sum()
    }

    pub fn probation_at(&self, time: Millis) -> Option<Probation> {
        self.probation.filter(|probation| time < probation.until)
    }

    /// What a look-up or a recount that reaches back to the steady time `depth` must log of the ledger. An undo brings back
    /// what a wrong start has let expire, and then repeats that start's commands with nothing but what they carry.
    pub fn archive_for_log(&self, depth: Millis) -> Archive {
        match self.probation_at(self.book.now()) {
            Some(_) => self.book.archive().with_expired_since(depth),
            None => self.book.archive(),
        }
    }

    pub fn advance(&mut self, stamp: Stamp) {
        self.book.advance(stamp.time);
        self.book.engine.set_clock_step(stamp.clock_step());
    }

    /// Changes nothing. Commands that are applied straight afterwards have then waited for memory together, and not
    /// in turn. A batch does this for itself.
    pub fn prefetch<'a>(&self, commands: impl Iterator<Item = &'a Command>) {
        let single = commands.map(Command::transactions).filter(|all| all.len() == 1).flatten();
        self.book.engine.prefetch(single.filter(|transaction| !transaction.keys.is_empty()));
    }

    /// Decides a command and makes its change, which it also hands back.
    #[inline]
    pub fn apply(
        &mut self,
        stamp: Stamp,
        command: Command,
    ) -> Result<(Decided, Option<Effect>), UnreadableSnapshot> {
        let applied = self.decide_and_change(stamp, command);
        self.book.settle();
        applied
    }

    fn decide_and_change(
        &mut self,
        stamp: Stamp,
        command: Command,
    ) -> Result<(Decided, Option<Effect>), UnreadableSnapshot> {
        // First, since how far the time had moved on between entries differs from replica to replica.
        self.advance(stamp);
        match command {
            Command::Configure(ref settings) => {
                let before = self.settings;
                self.convert(**settings)?;
                self.note_settings(&before, settings);
            }
            Command::BeginTimeline(id) => self.book.begin_timeline(id),
            Command::Settle => {}
            Command::Probation { since } => {
                let since = self.probation_at(since).map_or(since, |earlier| earlier.since);
                self.probation =
                    Some(Probation { since, until: stamp.time.saturating_add(LASTING) });
            }
            Command::Archived { through } => self.book.note_archived(through),
            Command::Correct(_)
            | Command::Erase(_)
            | Command::Edit(_)
            | Command::Fetched(_)
            | Command::Recount(_)
            | Command::Leap { .. }
            | Command::Actor(_)
            | Command::BackupTaken => {
                let (outcome, is_accepted) = self.change(&command, false);
                return Ok((Ok(outcome), is_accepted.then_some(Effect::Accepted(command))));
            }
            Command::Conditional(conditional) => {
                let (outcome, effect) = self.change_if(conditional);
                return Ok((Ok(outcome), effect));
            }
            Command::Decide(request) => {
                let decided = self.book.decide(&request, self.book.now());
                return Ok(self.apply_decision(request, decided));
            }
            Command::DecideUnscreened(request) => {
                let decided = self.book.decide_unscreened(&request, self.book.now());
                return Ok(self.apply_decision(request, decided));
            }
            Command::RecordKeyed(ref transactions) if self.is_key_reused(transactions) => {
                return Ok((Ok(ControlsOutcome::Unmet(Unmet::KeyReused).into()), None));
            }
            Command::Record(_) | Command::RecordKeyed(_) | Command::Check(_) => {
                let (outcome, event) = match self.decide_records(command) {
                    Ok(decided) => decided,
                    Err(refusal) => return Ok((Err(refusal), None)),
                };
                event.iter().for_each(|event| self.book.apply(event));
                let Some(Event::Recorded(recording)) = event else {
                    return Ok((Ok(outcome), None));
                };
                return Ok((
                    Ok(outcome),
                    Some(Effect::Recorded(recording.transactions, recording.exceeded)),
                ));
            }
            Command::Clear => {
                self.clear(self.book.now());
                return Ok((Ok(Outcome::default()), Some(Effect::Cleared)));
            }
        }
        Ok((Ok(Outcome::default()), None))
    }

    /// Changes nothing.
    fn decide_records(
        &self,
        command: Command,
    ) -> Result<(Outcome, Option<Event<'static>>), Refusal> {
        let none = Outcome::default();
        match command {
            Command::Record(transactions) | Command::RecordKeyed(transactions) => self
                .book
                .record(transactions)
                .map(|(tally, event)| (Outcome { tally, ..none }, event)),
            Command::Check(check) => {
                self.book.check(*check).map(|(verdict, event)| (Outcome { verdict, ..none }, event))
            }
            _ => Ok((none, None)),
        }
    }

    fn apply_decision(
        &mut self,
        mut request: Box<Request>,
        decided: Result<Decision, DecisionFault>,
    ) -> (Decided, Option<Effect>) {
        let (ruling, effect) = match decided {
            Ok(decision) if decision.is_new() => {
                let denial = decision.is_denial().then(|| decision.ruling().clone().into());
                decision.complete(&mut request);
                (
                    Ok(self.book.conclude(&request, decision)),
                    Some(Effect::Decision(request, denial)),
                )
            }
            other => (other.map(|retry| retry.judgement.ruling), None),
        };
        (Ok(ControlsOutcome::Decided(ruling).into()), effect)
    }

    /// Whether a batch of another length has been recorded under the same idempotency key.
    fn is_key_reused(&self, transactions: &[Transaction]) -> bool {
        transactions
            .iter()
            .filter_map(batch_key::counterpart)
            .any(|id| self.book.knows(&id, self.book.now()))
    }

    fn has_counted(&self, transaction: &Transaction) -> bool {
        transaction.id.as_ref().is_some_and(|id| self.book.knows(id, self.book.now()))
    }

    /// Forgets every transaction and denial, and goes on from the time `at`.
    pub fn clear(&mut self, at: Millis) {
        (self.probation, self.generation) = (None, self.generation + 1);
        let bytes = self.book.bytes();
        self.book.apply(&Event::Cleared { at });
        free(self.book.take_garbage(), bytes);
    }

    /// Frees all that it holds, where nobody waits.
    pub fn discard(self) {
        let bytes = self.book.bytes();
        free(self, bytes);
    }

    /// Adds a change of the settings to the audit trail, unless no flag differs.
    pub fn note_settings(&mut self, before: &Settings, after: &Settings) {
        let (before, after) = (before.by_flag(), after.by_flag());
        if before != after {
            self.book.note(&Change::Settings { before, after });
        }
    }

    /// Changes the settings.
    pub fn convert(&mut self, settings: Settings) -> Result<(), UnreadableSnapshot> {
        let rewind = self.book.convert(settings.config, settings.payments, 0)?;
        debug_assert!(rewind.is_none(), "the clock has not moved");
        (self.settings, self.generation) = (settings, self.generation + 1);
        Ok(())
    }
}

fn free(state: impl Send + 'static, bytes: u64) {
    if bytes > QUICKLY_FREED_BYTES {
        // If no thread can be had, it is freed here after all.
        let _ = std::thread::Builder::new().spawn(move || drop(state));
    }
}
