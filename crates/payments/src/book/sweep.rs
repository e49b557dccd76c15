//! Frees what has expired or left for the archive, a little at a time. No answer or decision depends on it.

use super::amend::in_statistics;
use crate::payment::Number;
use crate::payments::Payments;
use crate::table::Table;
use crate::{Book, Page};
use itertools::Itertools;
use std::sync::Arc;
use window::{Millis, Span};

const PAGES_PER_STEP: usize = 16;
/// A whole batch leaves for the archive at one moment, and freeing it must not crowd decisions out.
const PASSED_PAGES_PER_STEP: usize = 2;
/// Tombstones are few, and are looked at this often.
const TOMBSTONE_PAUSE: Millis = 60_000;
/// Working out when memory returns stops after this many releases.
const MAX_RELEASES: usize = 4_096;

pub(crate) struct Progress {
    /// Only open holds are left before this number of the ledger.
    oldest: Number,
    /// What the ledger's pages in memory have caught up with.
    pub done: Goal,
    /// The pass over them that is under way, and the next page.
    pass: Option<(Goal, u64)>,
    tombstones_swept_at: Millis,
    /// What a clear has left, for the owner to free where nobody waits.
    pub garbage: Option<Box<dyn Send + Sync>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Goal {
    archived: Number,
    pub last_erasure: Number,
}

impl Progress {
    /// The pages must lack the text of all keys that were erased up to this event.
    pub fn after(last_erasure: Number) -> Self {
        let done = Goal { archived: 0, last_erasure };
        Self { oldest: 0, done, pass: None, tombstones_swept_at: Millis::MIN, garbage: None }
    }
}

impl Book {
    /// Takes one short step. Returns false if nothing is due.
    pub fn sweep_step(&mut self) -> bool {
        // All three, so that steady work for one cannot starve another.
        self.engine.sweep_step()
            | self.controls.sweep_step()
            | self.sweep_payments(PASSED_PAGES_PER_STEP)
    }

    /// Like [`Self::sweep_step`], for the records alone. At most `max_passed` of its pages are of those that have left.
    pub fn sweep_payments(&mut self, max_passed: usize) -> bool {
        let mut expire = || self.sweep_short() | self.sweep_denied() | self.sweep_oldest();
        let expired = (0..PAGES_PER_STEP).take_while(|_| expire()).count();
        let passed = (0..PAGES_PER_STEP.min(max_passed)).take_while(|_| self.sweep_pass()).count();
        expired + passed > 0 || self.sweep_tombstones()
    }

    /// What a clear has left, which may take a while to free.
    pub fn take_garbage(&mut self) -> Option<Box<dyn Send + Sync>> {
        self.sweep.garbage.take()
    }

    fn sweep_short(&mut self) -> bool {
        let (forgotten, shift) =
            (self.payments.short_forgotten(self.steady_now()), -self.controls.steady(0));
        let Some(index) = due_page(&self.payments.short, 0, forgotten) else { return false };
        // With the default settings, an id outlasts its transaction in the statistics.
        let first_live = self.steady_now() - self.engine.config().reach().millis();
        self.payments.short.rewrite(index, |payment| {
            let is_kept = payment.arrival > forgotten;
            if !is_kept
                && payment.time > first_live
                && let Some(amount) = payment.counted()
            {
                in_statistics(
                    &mut self.engine,
                    payment,
                    shift,
                    |_| false,
                    |engine, counted| engine.settle(counted, amount),
                );
            }
            is_kept
        });
        true
    }

    fn sweep_denied(&mut self) -> bool {
        let forgotten = self.payments.ledger_forgotten(self.steady_now());
        let due = due_page(&self.payments.denied, 0, forgotten);
        due.inspect(|index| {
            self.payments.denied.rewrite(*index, |payment| payment.arrival > forgotten)
        })
        .is_some()
    }

    fn sweep_oldest(&mut self) -> bool {
        let forgotten = self.payments.ledger_forgotten(self.steady_now());
        let Some(index) = due_page(&self.payments.ledger, self.sweep.oldest, forgotten) else {
            return false;
        };
        self.tidy(index);
        let mut rest = self.payments.ledger.pages(index..=index).flat_map(|page| page.payments());
        let first_live =
            rest.find(|payment| payment.arrival > forgotten).map(|payment| payment.number);
        self.sweep.oldest = first_live
            .unwrap_or(Page::numbers_of(index).end.min(self.payments.scalars.last_event + 1));
        true
    }

    /// Goes through the pages that have payments which have left for the archive, or after an erasure through all.
    fn sweep_pass(&mut self) -> bool {
        let (Payments { scalars, resets, ledger, .. }, done) = (&self.payments, self.sweep.done);
        let wanted = Goal { archived: scalars.archived, last_erasure: resets.last_erasure };
        let Some((goal, next)) = self.sweep.pass.or((wanted != done).then_some((wanted, 0))) else {
            return false;
        };
        let is_due = |page: &&Arc<Page>| {
            goal.last_erasure != done.last_erasure
                || (page.revision() > done.archived
                    && page.index() <= Page::index_of(goal.archived))
        };
        let due = ledger.pages(next..).find(is_due).map(|page| page.index());
        self.sweep.pass = due.map(|index| (goal, index + 1));
        match due {
            Some(index) => self.tidy(index),
            None => self.sweep.done = goal,
        }
        true
    }

    fn tidy(&mut self, index: u64) {
        let now = self.steady_now();
        let mut ledger =
            std::mem::replace(&mut self.payments.ledger, Table::new(self.payments.digester));
        ledger.rewrite(index, |payment| {
            let is_kept = self.payments.remembers(payment, now) && !self.payments.has_left(payment);
            if is_kept {
                self.payments.resets.mask(payment);
            }
            is_kept
        });
        self.payments.ledger = ledger;
    }

    /// A tombstone is needed while any payment before it is remembered, or has yet to be trimmed from the archive.
    fn sweep_tombstones(&mut self) -> bool {
        let (now, swept_at) = (self.steady_now(), self.sweep.tombstones_swept_at);
        if self.payments.resets.by_key.is_empty()
            || (swept_at..swept_at + TOMBSTONE_PAUSE).contains(&now)
        {
            return false;
        }
        self.sweep.tombstones_swept_at = now;
        let forgotten = self.payments.ledger_forgotten(now);
        let Payments { resets, holds, .. } = &mut self.payments;
        if resets.by_key.values().any(|tombstone| tombstone.at <= forgotten) {
            let oldest_hold = holds.iter().map(|(_, number)| *number).min().unwrap_or(Number::MAX);
            Arc::make_mut(&mut resets.by_key)
                .retain(|_, own| own.at > forgotten || own.reset > oldest_hold);
        }
        true
    }

    /// How long it takes at least until expiry leaves `bytes` free. `None` if it never does.
    pub fn time_until_free(&self, bytes: u64) -> Option<Span> {
        let allowed = self.engine.config().memory_limit.checked_sub(bytes)?;
        let (mut excess, now, payments) =
            (self.bytes() as i64 - allowed as i64, self.steady_now(), &self.payments);
        let [of_short, of_ledger] = [
            (&payments.short, payments.short_forgotten(now)),
            (&payments.ledger, payments.ledger_forgotten(now)),
        ]
        .map(|(table, forgotten)| {
            table.pages(..).filter_map(move |page| {
                Some((
                    page.payments().next_back()?.arrival - forgotten,
                    table.bytes_of(page) as i64,
                ))
            })
        });
        let of_engine = self.engine.releases().map(|(time, bytes)| (time - self.now(), bytes));
        let enough = of_engine.merge(of_short).merge(of_ledger).enumerate().find(
            |(position, (_, bytes))| {
                excess -= bytes;
                excess <= 0 || *position == MAX_RELEASES
            },
        );
        let wait = enough.map(|(_, (wait, _))| Span::from_millis(wait.max(0).unsigned_abs()));
        // The controls know only when their first counter goes.
        wait.into_iter()
            .chain(
                self.controls
                    .time_until_freeing()
                    .filter(|_| wait.is_none_or(|wait| wait > self.engine.config().reach())),
            )
            .min()
    }
}

/// The index of the page whose first payment from this number on is forgotten.
fn due_page(table: &Table, first: Number, forgotten: Millis) -> Option<u64> {
    table
        .first_from(first)
        .filter(|oldest| oldest.arrival <= forgotten)
        .map(|oldest| Page::index_of(oldest.number))
}
