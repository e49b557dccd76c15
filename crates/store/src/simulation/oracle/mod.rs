//! Judges every answer. It takes the order of the writes from the storage, their meaning from the model, and the
//! right time from the scenario, so it shares no decision with the pipeline.

mod history;

use super::model::{Answer, Model, SMALLEST_STEP};
use super::questions::{Finding, Question, View};
use crate::command::Command;
use crate::log::Stamp;
use crate::log::simulated::{Process, SimulatedClock, Storage};
use controls::Definition;
use history::{History, Proposal};
use parking_lot::Mutex;
use payments::Correction;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;
use window::{Config, Millis};

/// A replica that learns the time from a slow reply is behind until its next quick one.
const LONGEST_LAG: Millis = 2_500;

/// Names a request.
pub(super) type Ticket = u64;

pub(super) struct Oracle {
    storage: Arc<Mutex<Storage>>,
    clock: SimulatedClock,
    /// How far ahead of the steady clock the service's time may be.
    offsets: RangeInclusive<Millis>,
    /// Whether the clock has stepped back for good, so that the stored times may be moved.
    pub may_move_times: bool,
    /// What each process was started to have, and the last step of the clock that it reported.
    pub processes: Vec<((Config, payments::Config), Millis)>,
    history: History,
    /// A request that begins now must see this version, as an earlier request has.
    seen: usize,
    open: BTreeMap<Ticket, Request>,
    proposals: BTreeMap<u64, Proposal>,
    tickets: Ticket,
    /// How many answers of each kind it has found right.
    pub judged: BTreeMap<&'static str, u64>,
}

struct Request {
    process: Process,
    command: Option<Command>,
    first_version: usize,
    earliest_time: Millis,
    is_proposed: bool,
    /// The version that it made, and its answer. There are two if a failover lost the first.
    decisions: Vec<(usize, Answer)>,
}

impl Oracle {
    pub fn new(storage: Arc<Mutex<Storage>>, model: Model) -> Self {
        let clock = storage.lock().clock.clone();
        Self {
            storage,
            clock,
            offsets: 0..=0,
            may_move_times: false,
            processes: Vec::new(),
            history: History::new(model),
            seen: 0,
            open: BTreeMap::new(),
            proposals: BTreeMap::new(),
            tickets: 0,
            judged: BTreeMap::new(),
        }
    }

    /// `None` while the process has the same command under way, as the two could not be told apart in its log.
    pub fn open(&mut self, process: Process, command: Option<&Command>) -> Option<Ticket> {
        self.catch_up();
        let is_same = |open: &Request| open.process == process && open.command.as_ref() == command;
        if command.is_some() && self.open.values().any(is_same) {
            return None;
        }
        let request = Request {
            process,
            command: command.cloned(),
            first_version: self.seen,
            earliest_time: self.clock.steady() + self.offsets.start() - LONGEST_LAG,
            is_proposed: false,
            decisions: Vec::new(),
        };
        self.tickets += 1;
        self.open.insert(self.tickets, request);
        Some(self.tickets)
    }

    pub fn close(&mut self, ticket: Ticket) {
        self.catch_up();
        self.open.remove(&ticket);
        let needed = self.open.values().map(|open| open.first_version).min();
        self.history.forget_before(needed.unwrap_or(self.seen));
    }

    pub fn judge_write(&mut self, ticket: Ticket, answer: &Answer) {
        self.catch_up();
        let Request { command, decisions, .. } = &self.open[&ticket];
        let Some(&(version, _)) = decisions.iter().rfind(|(_, right)| right == answer) else {
            panic!("{command:?} got {answer:?}, and its place in the log gives {decisions:?}")
        };
        let is_safe = !self.storage.lock().is_durable || self.history.is_synced(version);
        assert!(is_safe, "{command:?} was acknowledged before it was durable");
        self.seen = self.seen.max(version);
        self.count(match answer {
            Answer::Recorded(tally) if tally.duplicates > 0 => "retries",
            Answer::Recorded(tally) if tally.accepted > 100 => "large batches",
            Answer::Checked(true, _) => "allowed checks",
            Answer::Checked(false, _) => "denied checks",
            Answer::Decided(Ok(verdict)) if verdict.is_retry => "retried decisions",
            Answer::Decided(Ok(verdict)) if verdict.denied_by.is_empty() => "allowed decisions",
            Answer::Decided(Ok(_)) => "denied decisions",
            Answer::Edited(Ok(_)) => "edits",
            Answer::Decided(Err(_)) | Answer::Edited(Err(_)) => "refusals",
            Answer::Refused | Answer::NotCorrected(_) | Answer::NotErased(_) => "refusals",
            Answer::Awaited => "events that wait",
            Answer::Unmet(_) => "unmet conditions",
            Answer::Done => "corrections and clears",
            _ => "other writes",
        });
    }

    /// Such a write must not be logged, and must be one that would have recorded something under a small limit.
    pub fn judge_lack_of_memory(&mut self, ticket: Ticket) {
        self.catch_up();
        let Request { command, first_version, is_proposed, .. } = &self.open[&ticket];
        let command = command.as_ref().unwrap();
        let needs_memory = |model: &Model, time: Millis| {
            let mut model = model.at(time);
            let (before, wall) = (model.clone(), crate::Clock::now(&self.clock));
            model.apply(Stamp { time: model.naive.now, wall }, command);
            let is_unlisted = matches!(
                command.without_conditions(),
                Command::Correct(Correction::Report { .. })
            ) || matches!(command, Command::Decide(request) if request.increments.is_some() || request.is_forced())
                || matches!(command.without_conditions(), Command::Edit(edit) if edit.overrides().next().is_some());
            (model.has_grown_from(&before) || is_unlisted)
                && model.naive.config.memory_limit < 1 << 30
        };
        let times = [
            0,
            self.clock.steady() + self.offsets.start(),
            self.clock.steady() + self.offsets.end(),
        ];
        let is_dated = command.transactions().iter().any(|sent| sent.timestamp.is_some());
        let is_right = is_dated
            || self
                .history
                .since(*first_version)
                .any(|(_, model)| times.iter().any(|time| needs_memory(model, *time)));
        assert!(is_right && !is_proposed, "{command:?} was refused for lack of memory");
        self.count("writes over the memory limit");
    }

    /// A read must show the model as it was at some moment while the read was under way.
    pub fn judge_read(&mut self, ticket: Ticket, question: &Question, time: Millis, view: &View) {
        self.catch_up();
        let ask = |model: &Model| question.ask_model(model.at(time));
        let mut versions = self.history.since(self.open[&ticket].first_version);
        let Some((version, _)) = versions.find(|(_, model)| ask(model) == *view) else {
            let right = ask(self.history.latest());
            let difference =
                view.iter().zip(&right).enumerate().find(|(_, (got, right))| got != right);
            let lines =
                difference.map(|(position, (got, right))| (position, first_unlike(got, right)));
            let extra = (view.get(right.len()), right.get(view.len()));
            panic!("{question:?} at {time} differs from the model in {lines:#?} or {extra:?}")
        };
        drop(versions);
        self.seen = self.seen.max(version);
        self.count(match question {
            Question::Controls => "reads of the controls",
            Question::Payments(..) => "searches",
            Question::Known(_) => "look-ups",
            Question::DryRun(_) => "dry runs",
            _ => "reads",
        });
    }

    pub fn judge_time(&self, ticket: Ticket, time: Millis) {
        self.assert_right_time(time, self.open[&ticket].earliest_time, self.clock.steady());
    }

    fn assert_right_time(&self, time: Millis, earliest: Millis, steady: Millis) {
        let right = earliest..=steady + self.offsets.end() + SMALLEST_STEP;
        assert!(right.contains(&time), "the service's time is {time}, and must be in {right:?}");
    }

    /// From now on the service's time must be between these offsets from the steady clock.
    pub fn expect_offsets(&mut self, one: Millis, other: Millis) {
        self.catch_up();
        self.offsets = one.min(other)..=one.max(other);
    }

    /// Starts with a wrong clock or retention follow, which a later start may undo.
    pub fn begin_wrong_starts(&mut self) {
        self.catch_up();
        self.history.change(Model::begin_doubt);
    }

    /// Holds that those starts have deleted nothing that `config` keeps at `time`.
    pub fn end_wrong_starts(&mut self, config: (Config, payments::Config), time: Millis) {
        self.catch_up();
        let sizes = |model: &Model| {
            let Model { naive, controls, .. } = model.at(time);
            let transactions = naive
                .list
                .iter()
                .filter(|(time, _)| *time >= naive.start_of(config.0.retention.millis()))
                .count();
            let counted = controls.controls.iter().map(|control| control.entries.len());
            (transactions, naive.ids.len(), controls.payments.len(), Vec::from_iter(counted))
        };
        self.history.change(|model| {
            let mut undone = model.clone();
            undone.undo(config, time);
            model.doubt = None;
            assert_eq!(sizes(model), sizes(&undone), "wrong starts deleted transactions or ids");
        });
    }

    /// The controls as the log has them so far.
    pub fn definitions(&self) -> Vec<Definition> {
        self.history
            .latest()
            .controls
            .controls
            .iter()
            .map(|each| each.latest().definition().clone())
            .collect()
    }

    /// The model as the log has it so far, at this time.
    pub fn model_at(&mut self, time: Millis) -> Model {
        self.catch_up();
        self.history.latest().at(time)
    }

    pub fn count(&mut self, kind: &'static str) {
        *self.judged.entry(kind).or_default() += 1;
    }
}

/// The lines of each up to where they part, since a finding about the controls has thousands.
fn first_unlike(got: &Finding, right: &Finding) -> [String; 2] {
    let texts = [got, right].map(|finding| format!("{finding:#?}"));
    let same =
        texts[0].lines().zip(texts[1].lines()).take_while(|(one, other)| one == other).count();
    texts.map(|text| text.lines().skip(same.saturating_sub(30)).take(40).map(str::trim).collect())
}
