//! Follows what the storage has witnessed, and keeps each version of the model that a request may still see.

use super::{LONGEST_LAG, Model, Oracle, Ticket};
use crate::command::Command;
use crate::log::Stamp;
use crate::log::simulated::{Event, Process};
use crate::{Clock, format};
use std::collections::VecDeque;
use std::sync::Arc;
use window::Millis;

pub(super) struct History {
    /// The number of the first of `versions`.
    first: usize,
    versions: VecDeque<Arc<Model>>,
    synced: (usize, Arc<Model>),
    /// By the steady clock.
    last_append: Millis,
}

/// The commands of one entry.
pub(super) struct Proposal {
    /// All but the pipeline's own come with their request, and the earliest time that it may get.
    commands: Vec<(Command, Option<(Ticket, Millis)>)>,
    /// The version that it made, unless that has been lost.
    version: Option<usize>,
}

impl History {
    pub fn new(model: Model) -> Self {
        let model = Arc::new(model);
        Self { first: 0, versions: [model.clone()].into(), synced: (0, model), last_append: 0 }
    }

    pub fn latest(&self) -> &Arc<Model> {
        self.versions.back().unwrap()
    }

    fn latest_number(&self) -> usize {
        self.first + self.versions.len() - 1
    }

    pub fn since(&self, number: usize) -> impl Iterator<Item = (usize, &Arc<Model>)> {
        (self.first..).zip(&self.versions).skip(number - self.first)
    }

    pub fn is_synced(&self, number: usize) -> bool {
        number <= self.synced.0
    }

    pub fn change<T>(&mut self, change: impl FnOnce(&mut Model) -> T) -> T {
        let mut model = Model::clone(self.latest());
        let outcome = change(&mut model);
        self.versions.push_back(model.into());
        outcome
    }

    pub fn forget_before(&mut self, number: usize) {
        self.versions.drain(..number - self.first);
        self.first = number;
    }
}

impl Oracle {
    pub fn catch_up(&mut self) {
        let events = std::mem::take(&mut self.storage.lock().events);
        for (steady, event) in events {
            match event {
                Event::Proposed { by, token, commands } => self.note_proposal(by, token, &commands),
                Event::Appended { token, stamp } => self.note_entry(token, stamp, steady),
                Event::Replaced { by, time } => self.note_replacement(by, time, steady),
                Event::Synced => {
                    self.history.synced =
                        (self.history.latest_number(), self.history.latest().clone());
                }
                Event::LostTail => self.note_lost_tail(),
            }
        }
    }

    /// Each command must be a request that is under way and in no other entry, so that none can count twice.
    fn note_proposal(&mut self, by: Process, token: u64, bytes: &[u8]) {
        // After a barrier, it is sent again with what the ledger has now.
        if let Some(earlier) = self.proposals.get_mut(&token).filter(|own| own.version.is_none()) {
            let tickets = earlier.commands.iter().filter_map(|(_, request)| request.as_ref());
            let mut requests = Vec::from_iter(tickets.copied()).into_iter();
            let was_asked = |own: &Command| {
                earlier.commands.iter().any(|(sent, request)| sent == own && request.is_some())
            };
            let with_request = |own: Command| {
                let request = was_asked(&own).then(|| requests.next().unwrap());
                (own, request)
            };
            earlier.commands =
                format::decode(bytes).unwrap().into_iter().map(with_request).collect();
        }
        if self.proposals.contains_key(&token) {
            return;
        }
        let with_request = |command: Command| {
            let request = match &command {
                Command::Probation { .. }
                | Command::Fetched(_)
                | Command::Archived { .. }
                | Command::Recount(_)
                | Command::Leap { .. }
                | Command::Actor(_)
                | Command::BeginTimeline(_)
                | Command::Settle
                | Command::BackupTaken => None,
                Command::Edit(edit) if matches!(**edit, controls::Edit::UpdateZones(_)) => None,
                Command::Configure(settings) => {
                    assert_eq!(
                        (settings.config, settings.payments),
                        self.processes[by].0,
                        "nobody asked for these settings"
                    );
                    None
                }
                _ => {
                    let (ticket, request) = (self.open.iter_mut())
                        .filter(|(_, open)| open.process == by && !open.is_proposed)
                        .find(|(_, open)| open.command.as_ref() == Some(&command))
                        .unwrap_or_else(|| {
                            panic!("{command:?} is logged again, or was never sent")
                        });
                    request.is_proposed = true;
                    Some((*ticket, request.earliest_time))
                }
            };
            (command, request)
        };
        let commands = format::decode(bytes).unwrap().into_iter().map(with_request).collect();
        self.proposals.insert(token, Proposal { commands, version: None });
    }

    fn note_entry(&mut self, token: u64, stamp: Stamp, steady: Millis) {
        let Proposal { commands, version } = self.proposals.remove(&token).unwrap();
        assert_eq!(version, None, "an entry was appended twice");
        assert!(stamp.time >= self.history.latest().naive.now, "the log's time ran backwards");
        let holds = self.history.latest().holds;
        let answers: Vec<_> = self.history.change(|model| {
            model.advance(stamp.time);
            commands.iter().map(|(command, _)| model.apply(stamp, command)).collect()
        });
        let version = self.history.latest_number();
        let kinds = ["holds that left the statistics", "holds that came back"];
        for ((kind, before), after) in kinds.into_iter().zip(holds).zip(self.history.latest().holds)
        {
            (before..after).for_each(|_| self.count(kind));
        }
        for ((command, request), answer) in commands.iter().zip(answers) {
            match command {
                Command::Fetched(_) => self.count("fetches from the ledger"),
                Command::Archived { .. } => self.count("batches for the ledger"),
                Command::Recount(slice) if slice.archived.is_empty() => {
                    self.count("slices from memory")
                }
                Command::Recount(_) => self.count("slices from the ledger"),
                _ => {}
            }
            let Some((ticket, earliest_time)) = request else { continue };
            self.assert_right_time(stamp.time, *earliest_time, steady);
            self.history.last_append = steady;
            self.open.entry(*ticket).and_modify(|open| open.decisions.push((version, answer)));
        }
        self.proposals.insert(token, Proposal { commands, version: Some(version) });
    }

    fn note_replacement(&mut self, by: Process, time: Millis, steady: Millis) {
        let (config, step) = self.processes[by];
        let (wall, may_move_times) =
            (steady + self.clock.now() - self.clock.steady(), self.may_move_times);
        let passed = steady - self.history.last_append;
        let kind = self.history.change(|model| match model {
            Model { doubt: Some(_), .. } => {
                model.undo(config, time);
                "undone starts"
            }
            _ if may_move_times => {
                let aged = time - step - model.naive.now;
                assert!(
                    (0..=passed + LONGEST_LAG).contains(&aged),
                    "all aged by {aged} ms in {passed}"
                );
                assert!(time <= wall + LONGEST_LAG, "the times were not moved back to the clock");
                model.advance(time - step);
                let leaps = model.controls.leapt_since(Millis::MIN / 2);
                model.convert(model.naive.config, model.controls.config, step);
                let is_put_right = model.controls.leapt_since(Millis::MIN / 2) < leaps;
                if is_put_right { "clocks put right" } else { "moves of the stored times" }
            }
            _ => {
                assert_eq!(
                    (model.naive.now, time),
                    (0, 0),
                    "the storage was replaced for no reason"
                );
                "first starts"
            }
        });
        self.count(kind);
    }

    fn note_lost_tail(&mut self) {
        let (synced, model) = self.history.synced.clone();
        self.history.versions.push_back(model);
        self.seen = self.history.latest_number();
        for proposal in self.proposals.values_mut() {
            proposal.version.take_if(|version| *version > synced);
        }
    }
}
