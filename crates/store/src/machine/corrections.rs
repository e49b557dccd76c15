//! The commands that are made again as they are, after a wrong clock or on another branch of the log.

use super::Machine;
use crate::command::{Command, ControlsOutcome, Outcome};
use payments::{Change, Correction};

impl Machine {
    /// Applies a correction, an erasure or an edit. Also says whether it was accepted. It `is_repeat` if it has been before.
    pub fn change(&mut self, command: &Command, is_repeat: bool) -> (Outcome, bool) {
        match command {
            Command::Correct(correction) => {
                let decided = self.book.correct(correction);
                decided.iter().flatten().for_each(|event| self.book.apply(event));
                let correction_fault = decided.err();
                let is_awaited =
                    matches!(correction, Correction::Report { id, .. } if self.book.awaits(id));
                let outcome = Outcome { correction_fault, is_awaited, ..Outcome::default() };
                return (outcome, correction_fault.is_none());
            }
            Command::Erase(key) => match self.book.erase(key) {
                Ok(event) => {
                    self.book.apply(&event);
                    self.erasures += 1;
                }
                Err(in_use) => return (ControlsOutcome::KeyInUse(in_use).into(), false),
            },
            Command::Edit(edit) => {
                let edited = self.book.edit(edit, is_repeat);
                let is_accepted = edited.is_ok();
                return (ControlsOutcome::Edited(edited).into(), is_accepted);
            }
            Command::Fetched(found) => self.book.fetch(found),
            Command::Recount(slice) => self.book.recount(slice),
            Command::Leap { to } => self.book.leap(*to),
            Command::Actor(actor) => self.book.actor.clone_from(actor),
            Command::BackupTaken => self.book.note(&Change::BackupTaken),
            _ => return (Outcome::default(), false),
        }
        (Outcome::default(), true)
    }
}
