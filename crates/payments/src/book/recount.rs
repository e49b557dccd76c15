//! Reads the ledger to the controls that are being counted from history, a slice at a time.
//!
//! A decision must depend on nothing but the snapshot and the log, and so must the moment when a recount ends. So slices
//! are commands, and each carries what only the archive has.

use crate::payment::{Number, Payment};
use crate::{Archive, Book, Page};
use controls::Past;
use itertools::Itertools;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;
use window::Millis;

/// A stretch of the ledger.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slice {
    /// Those of its payments. From zero, if no earlier one is remembered.
    pub numbers: Range<Number>,
    /// The archive's pages with those numbers, newest first.
    pub archived: Vec<Page>,
}

impl Slice {
    fn indexes(&self) -> std::ops::RangeInclusive<u64> {
        Page::index_of(self.numbers.start)..=Page::index_of(self.numbers.end.saturating_sub(1))
    }
}

impl Book {
    pub(super) fn past_at(&self, now: Millis) -> Past {
        Past {
            last_event: self.payments.scalars.last_event,
            has_payments: self.payments.has_any(self.controls.steady(now)),
            denials_since: self.payments.scalars.denials_since,
        }
    }

    /// No draft needs a payment that arrived before this steady time, even if the clock is ahead.
    pub fn recount_depth(&self) -> Millis {
        self.controls.depth_of_drafts().saturating_sub(self.payments.scalars.increment_reach)
    }

    /// The slice of about `max_pages` before the number `end`. `archived` must be the archive's last so many before it.
    pub fn slice_before(
        &self,
        end: Number,
        archive: &Archive,
        mut archived: Vec<Page>,
        max_pages: usize,
    ) -> Slice {
        let last = Page::index_of(end.saturating_sub(1));
        let in_memory = [&self.payments.ledger, &self.payments.denials]
            .map(|table| table.pages(..=last).rev().nth(max_pages - 1).map(Arc::as_ref));
        let first = in_memory
            .into_iter()
            .chain([archived.get(max_pages - 1)])
            .flatten()
            .max_by_key(|page| page.index());
        let first =
            first.filter(|page| page.payments().next().is_none_or(|oldest| archive.keeps(&oldest)));
        let start = first.map_or(0, |page| Page::numbers_of(page.index()).start);
        archived.retain(|page| page.index() >= Page::index_of(start));
        if archive.erased_keys().next().is_some() {
            // The archive has yet to lose their text, which must not enter the log again.
            archived
                .iter_mut()
                .for_each(|page| *page = page.filter_map(|own| Some(archive.masked(own))));
        }
        Slice { numbers: start..end, archived }
    }

    /// Counts the slice in the drafts that have come as far as its end.
    pub fn recount(&mut self, slice: &Slice) {
        if self.controls.has_drafts() {
            self.read_slice(slice, &self.archive(), |_, payment, _| payment);
        }
    }

    /// `prepare` is given each payment of the ledger, and whether it is from the `archive`, and gives it as it is to be counted.
    pub(super) fn read_slice(
        &mut self,
        slice: &Slice,
        archive: &Archive,
        mut prepare: impl FnMut(&mut Self, Payment, bool) -> Payment,
    ) {
        let (now, numbers, mut oldest) = (self.steady_now(), &slice.numbers, None::<Millis>);
        let [ledger, denials] = [&self.payments.ledger, &self.payments.denials]
            .map(|table| table.pages(slice.indexes()).rev().cloned().collect_vec());
        // A copy that has left for the archive may be freed at any time, so it is never the one that is read.
        let in_memory =
            ledger.iter().flat_map(|page| page.payments().rev()).map(|own| (own, false));
        let in_memory = in_memory.filter(|(own, _)| !self.payments.has_left(own)).collect_vec();
        let archived = slice.archived.iter().flat_map(|page| page.payments().rev());
        let archived = archived.filter_map(|own| Some((archive.as_it_stood(own)?, true)));
        let all = in_memory.into_iter().merge_join_by(archived, |one, other| {
            Reverse(one.0.number).cmp(&Reverse(other.0.number))
        });
        for (payment, is_archived) in all.map(|copies| copies.reduce(|newer, _| newer)) {
            if numbers.contains(&payment.number)
                && payment.is_payment()
                && (is_archived || self.payments.remembers(&payment, now))
            {
                let payment = prepare(self, self.payments.resets.masked(payment), is_archived);
                oldest = Some(payment.arrival);
                // The payment that an increment raises has its part.
                if payment.increments.is_none() {
                    self.count_in_drafts(&payment, Some(numbers));
                }
            }
        }
        // After the ledger's, since only one of those can empty a counter.
        let forgotten = self.payments.ledger_forgotten(now);
        let denials = denials
            .iter()
            .flat_map(|page| page.payments().rev())
            .take_while(|own| own.arrival > forgotten);
        for denial in denials.filter(|own| numbers.contains(&own.number) && own.was_denied()) {
            oldest = oldest.into_iter().chain([denial.arrival]).min();
            self.count_in_drafts(&denial, Some(numbers));
        }
        self.controls.end_slice(
            numbers,
            oldest,
            self.payments.scalars.increment_reach,
            self.past_at(self.now()),
        );
    }

    /// For a payment that has just come, or else for one in a slice of these numbers.
    #[inline]
    pub(super) fn count_in_drafts(&mut self, payment: &Payment, slice: Option<&Range<Number>>) {
        if self.controls.has_drafts() {
            for (part, share) in payment.parts(&self.payments.resets.keys_of(payment)) {
                self.controls.count_in_drafts(&part, share, slice);
            }
        }
    }
}
