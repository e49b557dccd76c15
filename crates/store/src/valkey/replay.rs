//! Applies the log's entries to the engine, and keeps what must be written back about them.

use super::encoding::{self, VERSION};
use super::exchange::{Cursor, Entry, EntryId, Settlement, other_format};
use crate::command::{Command, Decided};
use crate::state::Shared;
use crate::{Unavailable, format};
use std::collections::BTreeSet;
use std::sync::Arc;
use window::{Config, Engine, Fact, Millis};

/// Ids are noted by the second.
const ID_GRAIN: Millis = 1_000;

/// What was cleared is trimmed this much later, when the other replicas have read past it.
const CLEARING_GRACE: Millis = 2_000;

pub(super) struct Replay {
    shared: Arc<Shared>,
    config: Config,
    pub cursor: Cursor,
    /// The facts of the unsettled entries that did not simply go through.
    unsettled: Vec<(EntryId, Vec<u8>)>,
    /// The starts of the seconds in which ids were recorded.
    times_with_ids: BTreeSet<Millis>,
    cleared_at: Millis,
}

impl Replay {
    /// Throws away what the engine holds.
    pub fn from_the_start(shared: Arc<Shared>, config: Config) -> Self {
        // The room in use depends on how long a replica has run, so no decision that all must share may depend on it.
        let mut unlimited = config;
        unlimited.memory_limit = u64::MAX;
        let mut state = shared.lock();
        state.forget();
        (state.engine, state.trouble) = (Engine::new(unlimited), Some(Unavailable::Restoring));
        drop(state);
        Self {
            shared,
            config,
            cursor: Cursor::default(),
            unsettled: Vec::new(),
            times_with_ids: BTreeSet::new(),
            cleared_at: 0,
        }
    }

    /// Applies another replica's entry. An error says why it cannot be read.
    pub fn apply(&mut self, entry: &Entry, settled: u64) -> Result<(), String> {
        if entry.format != VERSION {
            return Err(other_format(entry.format));
        }
        let unreadable = || {
            format!("entry {} is unreadable: delete it, or choose another --redis-prefix", entry.id)
        };
        let commands = || encoding::decode(&entry.commands).ok_or_else(unreadable);
        let facts = match &entry.facts {
            Some(facts) => format::take_all(facts).ok_or_else(unreadable)?,
            None if entry.id.number <= settled => {
                commands()?.into_iter().map(|command| command.into_fact(entry.id.at)).collect()
            }
            None => return commands().map(|commands| drop(self.decide(entry.id, commands))),
        };
        let mut state = self.shared.lock();
        facts.iter().for_each(|fact| state.apply(fact));
        drop(state);
        self.note_for_trimming(entry.id, &facts);
        Ok(())
    }

    /// Decides and applies an entry's commands, as every replica that gets there before it is settled does.
    pub fn decide(&mut self, id: EntryId, commands: Vec<Command>) -> Vec<Decided> {
        let (mut outcomes, mut facts) =
            (Vec::with_capacity(commands.len()), Vec::with_capacity(commands.len()));
        let mut state = self.shared.lock();
        state.engine.advance(id.at);
        for command in commands {
            let (outcome, fact) = command.decide(&state.engine);
            fact.iter().for_each(|fact| state.apply(fact));
            outcomes.push(outcome);
            facts.extend(fact);
        }
        drop(state);
        if !outcomes
            .iter()
            .all(|outcome| outcome.as_ref().is_ok_and(|outcome| outcome.is_as_sent()))
        {
            let mut bytes = Vec::new();
            // Writing to a vector cannot fail.
            let _ = facts.iter().try_for_each(|fact| format::append(fact, &mut bytes));
            self.unsettled.push((id, bytes));
        }
        self.note_for_trimming(id, &facts);
        outcomes
    }

    fn note_for_trimming(&mut self, id: EntryId, facts: &[Fact]) {
        let has_id = |fact: &Fact| matches!(fact, Fact::Recorded { records, .. } if records.iter().any(|record| record.transaction.id.is_some()));
        if facts.iter().any(|fact| matches!(fact, Fact::Cleared { .. })) {
            self.cleared_at = id.at;
        }
        if facts.iter().any(has_id) {
            self.times_with_ids.insert(id.at - id.at % ID_GRAIN);
        }
    }

    /// Every entry up to `cursor` has been applied.
    pub fn reach(&mut self, cursor: Cursor) {
        self.unsettled.retain(|(id, _)| id.number > cursor.settled);
        self.times_with_ids = self
            .times_with_ids
            .split_off(&(cursor.time - self.config.id_retention.millis() - ID_GRAIN));
        self.shared.lock().engine.advance(cursor.time);
        self.cursor = cursor;
    }

    /// Nothing is trimmed that an entry after the cursor could depend on.
    pub fn settlement(&self) -> Settlement<'_> {
        let expired = self.cursor.time - self.config.reach().millis();
        let needed = self.times_with_ids.first().map_or(expired, |oldest| expired.min(*oldest));
        let cleared = Some(self.cleared_at).filter(|at| at + CLEARING_GRACE <= self.cursor.time);
        Settlement { facts: &self.unsettled, trim_before: needed.max(cleared.unwrap_or(0)) }
    }
}
