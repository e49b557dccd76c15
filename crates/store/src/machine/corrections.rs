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
                (
                    Outcome { correction_fault, is_awaited, ..Outcome::default() },
                    correction_fault.is_none(),
                )
            }
            Command::Erase(key) => match self.book.erase(key) {
                Ok(event) => {
                    self.book.apply(&event);
                    self.erasures += 1;
                    (Outcome::default(), true)
                }
                Err(in_use) => (ControlsOutcome::KeyInUse(in_use).into(), false),
            },
            Command::Edit(edit) => {
                let edited = self.book.edit(edit, is_repeat);
                let is_accepted = edited.is_ok();
                (ControlsOutcome::Edited(edited).into(), is_accepted)
            }
            Command::Fetched(found) => {
                self.book.fetch(found);
                (Outcome::default(), true)
            }
            Command::Recount(slice) => {
                self.book.recount(slice);
                (Outcome::default(), true)
            }
            Command::Leap { to } => {
                self.book.leap(*to);
                (Outcome::default(), true)
            }
            Command::Actor(actor) => {
                self.book.actor.clone_from(actor);
                (Outcome::default(), true)
            }
            Command::BackupTaken => {
                self.book.note(&Change::BackupTaken);
                (Outcome::default(), true)
            }
            _ => (Outcome::default(), false),
        }
    }
}
