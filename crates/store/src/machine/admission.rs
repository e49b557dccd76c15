//! Holds writes to the memory limit, and batches to a bound on their work, before they are logged.
//!
//! The memory in use depends on how long a replica has run, so no logged decision may depend on it. For the same reason
//! admission need not be exact. It compares what is in use with one rough estimate of what a write adds, and the next
//! write sees what it really took.

use super::Machine;
use crate::NotWritten;
use crate::command::Command;
use payments::{Correction, Event, Request};
use window::Transaction;

/// Decisions wait while a batch is applied, for up to a microsecond for each key, id and control in it.
pub(crate) const MAX_BATCH_UPDATES: usize = 20_000;

const TRANSACTION_BYTES: usize = 16;
const ID_BYTES: usize = 48;
const EVENT_BYTES: u64 = 64;
const KEY_BYTES: usize = 96;

/// A new counter with a distinct key, and its place in a payment's record.
const COUNTER_BYTES: usize = 160;
/// A write that does not fit first frees what has expired or left for the ledger, in up to this many steps.
const MAX_SWEEP_STEPS: usize = 16;

/// About what recording a transaction adds, if its keys and counters are all new.
fn estimate(transaction: &Transaction, counters: usize) -> u64 {
    let keys: usize = transaction.keys.iter().map(|key| KEY_BYTES + key.len()).sum();
    let id = transaction.id.as_ref().map_or(0, |_| ID_BYTES);
    (TRANSACTION_BYTES + id + keys + counters * COUNTER_BYTES) as u64
}

/// How many keys and ids it updates.
pub(crate) fn names_in(transaction: &Transaction) -> usize {
    transaction.keys.len() + usize::from(transaction.id.is_some())
}

impl Machine {
    /// A storage that makes no decisions has none to hold up.
    fn max_updates(&self) -> usize {
        if self.book.controls.is_set_up() { MAX_BATCH_UPDATES } else { usize::MAX }
    }

    /// A quick test that is false wherever it is not obvious.
    pub fn surely_admits<'a>(&self, commands: impl Iterator<Item = &'a Command>) -> bool {
        let (mut bytes, mut is_light) =
            (self.book.bytes() + self.book.controls.attempt_bytes(), true);
        for command in commands {
            bytes += match command.without_conditions() {
                Command::Edit(edit) => edit.growth(),
                Command::Correct(Correction::Report { .. } | Correction::Capture { .. }) => {
                    EVENT_BYTES
                }
                _ => 0,
            };
            let mut updates = 0;
            for transaction in command.transactions() {
                let counters = self.book.controls.most_counters_of(transaction);
                bytes += estimate(transaction, counters);
                updates += names_in(transaction) + counters;
            }
            is_light &= updates <= self.max_updates();
        }
        is_light && bytes <= self.settings.config.memory_limit
    }

    /// Adds what the command would take to `reserved`, or refuses it. One that records nothing, such as a retry,
    /// a denied check, a plain void or a payment's first capture, is always admitted.
    pub fn admit(&mut self, command: &Command, reserved: &mut u64) -> Result<(), NotWritten> {
        (0..MAX_SWEEP_STEPS).all(|_| self.book.sweep_payments(usize::MAX));
        let limit = self.settings.config.memory_limit.saturating_add(self.reserve_for(command));
        let free = limit.saturating_sub(self.book.bytes() + *reserved);
        let (needed, kept_free) = match command.without_conditions() {
            Command::Edit(edit) => (edit.growth(), 0),
            Command::Decide(request) => self.demand_of_decision(request),
            Command::Correct(report @ Correction::Report { .. }) => {
                (self.book.correct(report).ok().flatten().map_or(0, |_| EVENT_BYTES), 0)
            }
            Command::Correct(capture @ Correction::Capture { .. }) => {
                let event = self.book.correct(capture).ok().flatten();
                (event.filter(Event::is_recapture).map_or(0, |_| EVENT_BYTES), 0)
            }
            _ => (self.demand_of_records(command, free)?, 0),
        };
        if needed > free.saturating_sub(kept_free) {
            return Err(NotWritten::MemoryFull {
                fits_in: self.book.time_until_free(needed + kept_free),
            });
        }
        *reserved += needed;
        Ok(())
    }

    /// What has happened already, and what tightens a limit, must not wait for memory. Events of unknown ids get half of
    /// the reserve, since they may stay for days.
    fn reserve_for(&self, command: &Command) -> u64 {
        let reserve = self.book.side_allowance();
        match command.without_conditions() {
            Command::Decide(request) if request.is_forced() => reserve,
            Command::Edit(edit) if command.is_block() || self.book.controls.only_lowers(edit) => {
                reserve
            }
            Command::Correct(Correction::Report { id, .. })
                if !self.book.knows(id, self.book.now()) =>
            {
                reserve / 2
            }
            Command::Correct(_) => reserve,
            _ => 0,
        }
    }

    /// The bytes that it would take, and those that must stay free besides.
    fn demand_of_decision(&self, request: &Request) -> (u64, u64) {
        let now = self.book.now();
        let Some(decision) =
            self.book.decide(request, now).ok().filter(|own| !own.ruling().is_retry)
        else {
            return (0, 0);
        };
        let (transaction, judgement) = (decision.judged(request), &decision.judgement);
        let counters = self.book.controls.counters_of(transaction, judgement);
        if judgement.ruling.is_allowed() {
            return (estimate(transaction, counters), 0);
        }
        // A flood of denials stops at half of the memory that payments leave, so that they go on.
        let is_new = self.book.controls.is_denial_of_new_key(judgement);
        (
            (counters * COUNTER_BYTES) as u64,
            if is_new { self.book.controls.attempt_bytes() } else { 0 },
        )
    }

    /// As if all but known ids were new. It stops at the bound, so a refusal takes no longer than a batch.
    fn demand_of_all(&self, transactions: &[Transaction]) -> Result<u64, NotWritten> {
        let (mut bytes, mut updates) = (0, 0);
        for transaction in transactions.iter().filter(|each| !self.has_counted(each)) {
            let (counters, checks) = self.book.controls.work_of(
                transaction,
                self.book.engine.time_of(transaction),
                true,
            );
            bytes += estimate(transaction, counters);
            updates += names_in(transaction) + checks;
            if updates > self.max_updates() {
                return Err(NotWritten::TooManyUpdates);
            }
        }
        Ok(bytes)
    }

    /// Deciding shows what is new, but takes time, so it is done only if not all would fit.
    fn demand_of_records(&self, command: &Command, free: u64) -> Result<u64, NotWritten> {
        let bytes = self.demand_of_all(command.transactions())?;
        if bytes <= free {
            return Ok(bytes);
        }
        let Ok((_, Some(Event::Recorded(recording)))) = self.decide_records(command.clone()) else {
            return Ok(0);
        };
        self.demand_of_all(&recording.transactions)
    }
}

#[cfg(test)]
mod tests {
    use crate::{ManualClock, Storage, Store, WriteError};
    use controls::{Ceilings, Counts, Definition, Edit, Window};
    use payments::{Approval, Correction, EventKind, NetworkEvent, Request};
    use std::sync::Arc;
    use window::{Amount, Config, Span};

    #[tokio::test]
    async fn a_flood_of_denials_from_new_addresses_leaves_memory_for_payments() {
        let mut config = Config::new(Span::from_secs(60));
        config.memory_limit = 200_000;
        let store = Store::open(&Storage::Memory, config, Arc::new(ManualClock::new(0))).unwrap();
        let definition = Definition {
            per: Some("ip".into()),
            window: Some(Window::Sliding(Span::from_secs(3_600))),
            ceilings: Ceilings { max_count: Some(2), ..Ceilings::default() },
            counts: Counts::Attempts,
            ..Definition::default()
        };
        store
            .edit(Edit::Put { definition, may_reset: false }, Default::default(), None)
            .await
            .unwrap();
        store
            .edit(
                Edit::Block { key: "card:stolen".into(), block: Default::default() },
                Default::default(),
                None,
            )
            .await
            .unwrap();
        let decide = |id: usize, card: &str, address: usize| {
            let keys = [card.into(), format!("ip:{address}").into()].into_iter().collect();
            store.decide(
                Request::new(Some(id.to_string().into()), Amount::default(), None, keys, None),
                None,
            )
        };
        for number in 0..999 {
            let _ = decide(number, "card:stolen", number).await;
        }
        assert!(matches!(decide(999, "card:stolen", 999).await, Err(WriteError::NotWritten(_))));
        assert!((90_000..=101_000).contains(&store.usage().bytes));
        assert_eq!(decide(1_000, "card:stolen", 0).await.unwrap().denied_by, ["@block"]);
        assert!(decide(1_001, "card:good", 1_001).await.unwrap().is_allowed());
    }

    #[tokio::test]
    async fn events_of_unknown_ids_leave_half_of_the_reserve() {
        let config = Config { memory_limit: 1_000, ..Config::new(Span::from_secs(60)) };
        let store = Store::open(&Storage::Memory, config, Arc::new(ManualClock::new(0))).unwrap();
        let no_controls = Edit::ReplaceAll { definitions: Vec::new(), may_reset: false };
        store.edit(no_controls, Default::default(), None).await.unwrap();
        let reverse = |id: String| {
            let event = NetworkEvent { id: "e".repeat(4_000).into(), kind: EventKind::Reversal };
            store.correct(Correction::Report { id: id.into(), event }, Default::default(), None)
        };
        let mut waiting = 0;
        while reverse(waiting.to_string()).await.is_ok() {
            waiting += 1;
        }
        assert_eq!(store.usage().bytes >> 20, 4);
        let mut forced =
            Request::new(Some("auth".into()), Amount::default(), None, Default::default(), None);
        forced.approval = Approval::Forced(None);
        assert!(store.decide(forced, None).await.unwrap().is_allowed());
        assert!(!reverse("auth".into()).await.unwrap(), "it has found its payment");
    }
}
