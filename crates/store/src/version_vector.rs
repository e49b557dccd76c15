//! Which entries a state holds.
//!
//! A position in the log cannot say that once a storage has lost entries and taken others in their place. So each
//! process numbers the entries that it sends, and a state notes the last one of each such writer.

use serde::{Deserialize, Serialize};
use window::Millis;

/// Beyond this many, the writer that has been silent longest is forgotten.
const MAX_WRITERS: usize = 256;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct VersionVector {
    /// The latest is last.
    writers: Vec<Latest>,
    /// When the last writer that has been forgotten fell silent.
    forgotten_through: Option<Millis>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Latest {
    token: u64,
    time: Millis,
}

/// Gives one process's entries their tokens: a random name in the upper half, and a count in the lower.
#[derive(Default)]
pub(crate) struct Tokens {
    last: u64,
    /// The last that has been [taken](Self::take_own).
    taken: u64,
}

impl Tokens {
    pub fn next(&mut self) -> u64 {
        if matches!(self.last as u32, 0 | u32::MAX) {
            self.last = u64::from(fastrand::u32(1..)) << 32;
            self.taken = self.last;
        }
        self.last += 1;
        self.last
    }

    /// Whether this process gave the token, and has not met its entry before.
    pub fn take_own(&mut self, token: u64) -> bool {
        let is_new = (self.taken + 1..=self.last).contains(&token);
        self.taken = if is_new { token } else { self.taken };
        is_new
    }
}

fn is_same_writer(one: u64, other: u64) -> bool {
    one >> 32 == other >> 32
}

impl VersionVector {
    pub fn note(&mut self, mut token: u64, time: Millis) {
        // The stored times can be moved back, and these must not follow.
        let time = self.writers.last().map_or(time, |last| last.time.max(time));
        match self.writers.iter().rposition(|latest| is_same_writer(latest.token, token)) {
            // An entry that its writer gave up on may arrive after later ones.
            Some(place) => token = token.max(self.writers.remove(place).token),
            None if self.writers.len() < MAX_WRITERS => {}
            None => self.forgotten_through = Some(self.writers.remove(0).time),
        }
        self.writers.push(Latest { token, time });
    }

    /// Notes a change that no entry made, such as a migration or a restore.
    pub fn note_rewrite(&mut self, time: Millis) {
        self.note(Tokens::default().next(), time);
    }

    /// Whether the state holds the entry that got this token at this time.
    pub fn has(&self, token: u64, time: Millis) -> bool {
        match self.writers.iter().rfind(|latest| is_same_writer(latest.token, token)) {
            Some(latest) => latest.token >= token,
            None => self.forgotten_through.is_some_and(|through| time <= through),
        }
    }

    /// Counts all that `other` holds as held here too.
    pub fn absorb(&mut self, other: &Self) {
        for &Latest { token, time } in &other.writers {
            if !self.has(token, time) {
                self.note(token, time);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.writers.is_empty()
    }

    pub fn includes(&self, other: &Self) -> bool {
        other.writers.iter().all(|latest| self.has(latest.token, latest.time))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_includes_its_past_and_no_other_branch() {
        let (mut one, mut other) = (Tokens::default(), Tokens::default());
        let mut past = VersionVector::default();
        past.note(one.next(), 1);
        past.note(other.next(), 2);
        let (mut left, mut right) = (past.clone(), past.clone());
        left.note(one.next(), 3);
        right.note(other.next(), 3);
        assert!(left.includes(&past) && right.includes(&past) && past.includes(&past));
        assert!(!past.includes(&left) && !left.includes(&right) && !right.includes(&left));
    }

    #[test]
    fn an_entry_that_arrives_late_takes_none_away() {
        let (mut tokens, mut version) = (Tokens::default(), VersionVector::default());
        let given_up = tokens.next();
        version.note(tokens.next(), 1);
        let answered = version.clone();
        version.note(given_up, 2);
        assert!(version.includes(&answered));
    }

    #[test]
    fn a_past_whose_writers_are_forgotten_is_still_included() {
        let mut present = VersionVector::default();
        present.note_rewrite(0);
        let past = present.clone();
        (1..1_000).for_each(|time| present.note_rewrite(time));
        assert_eq!(present.writers.len(), MAX_WRITERS);
        let mut branch = past.clone();
        branch.note_rewrite(900);
        assert!(present.includes(&past) && !present.includes(&branch));
    }
}
