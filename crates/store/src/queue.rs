//! Facts that are applied and wait to be kept.

use crate::{Unavailable, format};
use std::sync::Arc;
use tokio::sync::{Notify, SetOnce};
use window::{Fact, Millis};

/// With this much waiting, the log is not keeping up, and more would only fill the memory.
pub(crate) const MAX_WAITING_BYTES: usize = 32 << 20;

/// Says whether a commit succeeded, once that is known.
pub(crate) type Receipt = Arc<SetOnce<Result<(), Unavailable>>>;

/// Facts that are kept, or lost, together.
#[derive(Default)]
pub(crate) struct Commit {
    pub facts: Vec<u8>,
    /// The time of the last fact.
    pub at: Millis,
    pub has_ids: bool,
    /// It makes every earlier commit worthless.
    pub clears: bool,
}

pub(crate) struct Queue {
    open: Option<(Commit, Receipt)>,
    /// That of the newest fact, whether it is waiting, being written or kept.
    latest: Option<Receipt>,
    filled: Arc<Notify>,
}

impl Queue {
    /// `filled` is notified when the queue stops being empty.
    pub fn new(filled: Arc<Notify>) -> Self {
        Self { open: None, latest: None, filled }
    }

    pub fn push(&mut self, fact: &Fact) -> Result<(), Unavailable> {
        let (commit, _) = self.open.get_or_insert_with(|| {
            self.filled.notify_one();
            (Commit::default(), self.latest.insert(Receipt::default()).clone())
        });
        let length = commit.facts.len();
        if length > MAX_WAITING_BYTES || format::append(fact, &mut commit.facts).is_err() {
            commit.facts.truncate(length);
            return Err(Unavailable::NotWritable);
        }
        match fact {
            Fact::Recorded { at, records } => {
                commit.at = *at;
                commit.has_ids |= records.iter().any(|record| record.transaction.id.is_some());
            }
            Fact::Cleared { at } => (commit.at, commit.clears) = (*at, true),
        }
        Ok(())
    }

    /// What to wait for before answering from the present state. That holds for a retry too, whose original may
    /// not be kept yet.
    pub fn latest(&self) -> Option<Receipt> {
        self.latest.clone()
    }

    pub fn waiting_bytes(&self) -> usize {
        self.open.as_ref().map_or(0, |(commit, _)| commit.facts.len())
    }

    pub fn take(&mut self) -> Option<(Commit, Receipt)> {
        self.open.take()
    }

    /// Fails all that waits, as it was decided on a state that is being thrown away.
    pub fn abandon(&mut self) {
        self.latest = None;
        if let Some((_, receipt)) = self.open.take() {
            let _ = receipt.set(Err(Unavailable::NotWritable));
        }
    }
}
