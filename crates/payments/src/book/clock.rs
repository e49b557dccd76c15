//! Brings back what a clock that was far ahead has ended, once it is put right.
//!
//! The [leap](controls::Leaps) is closed, so that the payments before it get their dates back and those since keep their
//! age. One pass over the ledger then revives the holds that had expired too soon, puts the payments back into the
//! statistics, and counts the controls again.

use super::amend::in_statistics;
use crate::payment::{Number, Payment};
use crate::payments::Found;
use crate::retiming::Retiming;
use crate::table::Table;
use crate::{Amendment, Archive, Book, Config, Slice};
use controls::Closure;
use itertools::Itertools;
use std::sync::Arc;
use window::{Millis, UnreadableSnapshot};

/// A pass over the ledger that must end before the book is used for anything else.
#[must_use]
pub struct Rewind {
    /// As it was under the wrong clock.
    archive: Archive,
    /// The next slice must go back from this number. Zero once the pass has ended.
    pub cursor: Number,
}

impl Book {
    /// Notes that its time is about to jump to `end`, which may be wrong.
    pub fn leap(&mut self, end: Millis) {
        self.controls.leap(end);
        self.payments.leaps = self.controls.leaps().clone();
    }

    /// Notes that a payment arrives now, so that no leap goes over this time.
    #[inline]
    pub(super) fn note_running(&mut self) {
        if self.controls.note_running() {
            self.payments.leaps = self.controls.leaps().clone();
        }
    }

    /// Changes the settings, and moves every stored time by `shift`. If that puts a wrong clock right, it gives what is
    /// left to do.
    pub fn convert(
        &mut self,
        of_engine: window::Config,
        config: Config,
        shift: i64,
    ) -> Result<Option<Rewind>, UnreadableSnapshot> {
        if self.payments.config.is_of_format_2() && !config.is_of_format_2() {
            self.controls.mark_ledger_begun();
            self.feed.marks.start = self.payments.scalars.last_event;
        }
        self.payments.configure(config, self.steady_now());
        self.controls.keep_receipts_for(config.ledger_retention());
        self.engine = self.engine.take().converted(of_engine, shift)?;
        let archive = self.archive_at(self.controls.now());
        let closures = self.controls.shift(shift, self.past_at(self.controls.now()));
        if !closures.is_empty() {
            self.retime(&closures, &archive);
        }
        self.payments.leaps = self.controls.leaps().clone();
        let cursor = self.payments.scalars.last_event + 1;
        Ok(closures.first().map(|_| Rewind { archive, cursor }))
    }

    /// Goes on with the pass.
    pub fn rewind(&mut self, rewind: &mut Rewind, slice: &Slice) {
        self.read_slice(slice, &rewind.archive, |book, mut payment, is_archived| {
            if is_archived {
                payment = book.moved_in_statistics(payment);
            }
            if payment.has_expired_early(book.steady_now()) {
                let reinstated = book.amended(Amendment::Reinstated);
                payment = book.amend(&Found { payment, is_short: false }, reinstated);
            }
            payment
        });
        rewind.cursor = slice.numbers.start;
    }

    /// Moves all the times in memory.
    fn retime(&mut self, closures: &[Closure], archive: &Archive) {
        let moved = |time: Millis| closures.iter().fold(time, |time, own| own.moved(time));
        let (through, placement) = (self.payments.scalars.last_event, self.engine.placement());
        closures.iter().for_each(|own| {
            self.payments.retimings.add(Retiming { through, closure: *own, placement })
        });

        let mut ledger =
            std::mem::replace(&mut self.payments.ledger, Table::new(self.payments.digester));
        self.payments.holds.clear();
        for index in ledger.pages(..).map(|page| page.index()).collect_vec() {
            ledger.rewrite(index, |payment| {
                let is_kept = !self.payments.has_left(payment)
                    && (archive.keeps(payment) || payment.hold_expiry().is_some());
                if is_kept {
                    *payment =
                        self.moved_in_statistics(self.payments.resets.masked(payment.clone()));
                    self.payments
                        .holds
                        .extend(payment.hold_expiry().map(|expiry| (expiry, payment.number)));
                }
                is_kept
            });
        }
        let payments = &mut self.payments;
        payments.ledger = ledger;
        for table in [&mut payments.denials, &mut payments.erased_denials] {
            table.rewrite_all(|denial| *denial = payments.retimings.applied_to(denial.clone()));
        }
        payments.horizon.retime(moved);
        self.feed.trail.retime(moved);
        for table in [&mut payments.denied, &mut payments.awaited] {
            table.rewrite_all(|payment| closures.iter().for_each(|own| payment.retime(*own)));
        }
        Arc::make_mut(&mut payments.resets.by_key)
            .values_mut()
            .for_each(|own| own.at = moved(own.at));
        let scalars = &mut payments.scalars;
        scalars.ledger_forgotten = archive.forgotten;
        for time in [
            &mut scalars.ledger_forgotten,
            &mut scalars.last_arrival,
            &mut scalars.last_written,
            &mut scalars.denials_since,
        ] {
            *time = moved(*time);
        }
    }

    /// Gives the payment its new times, and has the statistics follow.
    fn moved_in_statistics(&mut self, before: Payment) -> Payment {
        let after = self.payments.retimings.applied_to(before.clone());
        // Far more than any cell is wide.
        let is_in_reach =
            after.time > self.steady_now() - 2 * self.engine.config().reach().millis();
        if is_in_reach && after.time != before.time && after.placement.is_some() {
            let (keys, shift, amount) =
                (self.payments.resets.keys_of(&after), -self.controls.steady(0), after.counted());
            for (payment, from, to) in [(&before, amount, None), (&after, None, amount)] {
                let is_reset = |key: usize| after.number < keys[key].reset;
                in_statistics(&mut self.engine, payment, shift, is_reset, |engine, place| {
                    engine.change(place, from, to)
                });
            }
        }
        after
    }
}
