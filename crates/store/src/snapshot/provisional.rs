//! The part of a snapshot that a later start can still take back.
//!
//! A start that undoes a wrong one may be wrong too. So it stores the state as it was before both, together with
//! what has been recorded since, and leaves it to each load to put the two together.

use crate::command::Command;
use crate::format::{self, StoredSettings};
use crate::machine::Machine;
use controls::Ruling;
use payments::{Correction, Request};
use serde::{Deserialize, Serialize};
use window::{Exceeded, Millis, Name, Transaction, UnreadableSnapshot};

#[derive(Serialize, Deserialize)]
pub(crate) struct Provisional {
    pub changes: Vec<Change>,
    /// The time and the settings to go on with after the changes.
    pub time: Millis,
    pub settings: StoredSettings,
}

/// An [`Effect`](crate::machine::Effect), in the stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct Change {
    at: Millis,
    /// How far the senders' clock may have been ahead of `at`.
    clock_step: Millis,
    command: Vec<u8>,
    /// The first is that of all the transactions that were recorded.
    exceeded: Vec<u64>,
    /// For a decision.
    denied_by: Vec<Name>,
}

impl Provisional {
    pub fn apply_to(self, machine: &mut Machine) -> Result<(), UnreadableSnapshot> {
        self.changes.into_iter().try_for_each(|change| change.apply_to(machine))?;
        machine.book.advance(self.time);
        machine.convert(self.settings.into())
    }
}

impl Change {
    pub fn new(
        at: Millis,
        clock_step: Millis,
        transactions: Vec<Transaction>,
        exceeded: Exceeded,
    ) -> Self {
        Self {
            clock_step,
            exceeded: vec![exceeded.0],
            ..Self::of_command(at, &Command::Record(transactions))
        }
    }

    pub fn of_command(at: Millis, command: &Command) -> Self {
        Self {
            at,
            clock_step: 0,
            command: format::encode(command),
            exceeded: Vec::new(),
            denied_by: Vec::new(),
        }
    }

    pub fn of_decision(at: Millis, request: Box<Request>, denial: Option<Box<Ruling>>) -> Self {
        let denied_by = denial.map(|ruling| ruling.denied_by).unwrap_or_default();
        Self { denied_by, ..Self::of_command(at, &Command::Decide(request)) }
    }

    fn command(&self) -> Option<Command> {
        format::decode(&self.command)?.pop()
    }

    /// Controls, overrides and blocks stay when all transactions are deleted, and so must their changes. So must the
    /// idempotency key of a reset or a clear.
    pub fn outlasts_clear(&self) -> bool {
        matches!(
            self.command().as_ref().map(Command::without_conditions),
            Some(
                Command::Edit(_)
                    | Command::Erase(_)
                    | Command::Correct(Correction::Reset { .. })
                    | Command::Clear
                    | Command::Leap { .. }
                    | Command::Actor(_)
                    | Command::BackupTaken
            )
        )
    }

    pub fn at(&self) -> Millis {
        self.at
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.command.capacity()
            + size_of_val(&self.exceeded[..])
            + size_of_val(&self.denied_by[..])
    }

    /// Moves it back to `time` if it is later. Its timestamps keep their age, and a leap ends there.
    pub fn no_later_than(mut self, time: Millis) -> Self {
        if let Some(Command::Leap { to }) = self.command() {
            self.command = format::encode(&Command::Leap { to: to.min(time) });
        }
        let ahead = (self.at - time).max(0);
        Self { at: self.at - ahead, clock_step: self.clock_step + ahead, ..self }
    }

    pub fn apply_to(self, machine: &mut Machine) -> Result<(), UnreadableSnapshot> {
        require_in_range(self.at)?;
        require_in_range(self.clock_step)?;
        machine.book.advance(self.at);
        machine.book.engine.set_clock_step(self.clock_step);
        match self.command().ok_or(UnreadableSnapshot)? {
            Command::Record(transactions) => {
                let mut timestamps = transactions.iter().filter_map(|each| each.timestamp);
                timestamps.try_for_each(|timestamp| require_in_range(timestamp.millis()))?;
                machine.book.repeat_recording(
                    transactions,
                    Exceeded(self.exceeded.first().copied().unwrap_or(0)),
                );
            }
            Command::Decide(request) | Command::DecideUnscreened(request) => {
                machine.book.repeat_decision(&request, &self.denied_by)
            }
            other => machine.repeat_change(&other),
        }
        Ok(())
    }
}

/// A change is not decided again, so nothing else keeps its times from overflowing a sum.
fn require_in_range(millis: Millis) -> Result<(), UnreadableSnapshot> {
    controls::is_in_range(millis).then_some(()).ok_or(UnreadableSnapshot)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::GivenSettings;
    use crate::command::ControlsOutcome;
    use crate::log::Stamp;
    use controls::{Block, Conditions, Edit, IfMatch};
    use window::Timestamp;

    #[test]
    fn an_accepted_change_applies_again_without_its_preconditions_and_keeps_its_key() {
        let mut machine = Machine::empty(GivenSettings::default().or_defaults());
        let (if_match, idempotency_key) = (Some(IfMatch::Revisions(vec![99])), Some("k".into()));
        let block =
            Command::Edit(Edit::Block { key: "card:1".into(), block: Block::default() }.into())
                .under(Conditions { if_match, if_absent: false, idempotency_key });
        let is_blocked =
            |machine: &Machine| machine.book.controls.view(9).blocks_of("card:1").is_some();
        Change::of_command(9, &block).apply_to(&mut machine).unwrap();
        assert!(is_blocked(&machine));

        machine.book.controls.edit(&Edit::Unblock { key: "card:1".into() }).unwrap();
        let (retried, _) = machine.apply(Stamp { time: 9, wall: 9 }, block).unwrap();
        let outcome = retried.unwrap().of_controls;
        assert!(matches!(outcome.as_deref(), Some(ControlsOutcome::Edited(Ok(_)))));
        assert!(!is_blocked(&machine));
    }

    #[test]
    fn a_change_whose_times_could_overflow_is_refused() {
        let applies = |at, clock_step, timestamp| {
            let timestamp = Some(Timestamp::Date(timestamp));
            let transaction = Transaction { timestamp, ..Transaction::default() };

            let mut machine = Machine::empty(GivenSettings::default().or_defaults());
            Change::new(at, clock_step, vec![transaction], Exceeded::default())
                .apply_to(&mut machine)
                .is_ok()
        };
        assert!(applies(9, -9, 0));
        for far in [Millis::MIN, Millis::MAX] {
            assert!(!applies(far, 0, 0) && !applies(0, far, 0) && !applies(0, 0, far));
        }
    }
}
