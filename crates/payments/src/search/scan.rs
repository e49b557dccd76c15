//! One walk back through the pages of memory, of the denials or of the archive.

use super::filter::Filter;
use crate::page::unpack;
use crate::{Number, Page, Payment};
use controls::{Digest, KeyDigest};
use std::ops::Range;
use std::sync::Arc;
use window::Millis;

/// A scan stops once it has done about as much as reading this many payments.
const MAX_WORK: usize = 100_000;

/// It is given the pages that may hold a match, newest first, for as long as it wants more.
#[derive(Clone)]
pub struct Scan {
    filter: Arc<Filter>,
    /// Those that it covers. If it stops early, they start there.
    pub(super) numbers: Range<Number>,
    /// No payment of any table below this number is recent enough.
    pub(super) end: Number,
    limit: usize,
    is_of_archive: bool,
    pub(super) found: Vec<Payment>,
    pub(super) work: usize,
}

impl Scan {
    pub(super) fn new(
        filter: Arc<Filter>,
        numbers: Range<Number>,
        limit: usize,
        is_of_archive: bool,
    ) -> Self {
        Self { filter, numbers, end: 0, limit, is_of_archive, found: Vec::new(), work: 0 }
    }

    /// The indexes of the pages to look through.
    pub fn pages(&self) -> Range<u64> {
        Page::index_of(self.numbers.start)..Page::index_of(self.numbers.end.saturating_sub(1)) + 1
    }

    /// Only pages with this id can match.
    pub fn id(&self) -> Option<Digest> {
        self.filter.id
    }

    /// Only pages with this key can match.
    pub fn key(&self) -> Option<KeyDigest> {
        self.filter.key
    }

    /// Only pages with a payment before this steady [time](Payment::time) can match.
    pub fn end_time(&self) -> Millis {
        self.filter.times.end
    }

    /// Returns whether it wants the page before.
    pub fn read(&mut self, page: &Page) -> bool {
        let (filter, start) = (&*self.filter, Page::numbers_of(page.index()).start);
        self.work += 1 + page.haystack().len() / if self.is_of_archive { 256 } else { 4_096 };
        if filter.may_match(page.haystack()) {
            for (number, bytes) in page.records().rev() {
                if self.numbers.contains(&number) && filter.may_match(bytes) {
                    self.work += 1;
                    let payment = unpack(number, bytes)
                        .and_then(|payment| filter.select(payment, self.is_of_archive));
                    self.found.extend(payment);
                }
            }
        }
        // Payments arrive in the order of their numbers, and none counts later than it arrives.
        let oldest = (filter.first_arrival > Millis::MIN || self.is_of_archive)
            .then(|| page.payments().next())
            .flatten();
        if let Some(oldest) = oldest {
            if filter.archive.retimings.arrival_of(&oldest) < filter.first_arrival {
                self.end = oldest.number;
                return false;
            }
            if self.is_of_archive && !filter.archive.keeps(&oldest) {
                return false;
            }
        }
        if self.found.len() > self.limit || self.work >= MAX_WORK {
            self.numbers.start = self.numbers.start.max(start);
        }
        start > self.numbers.start
    }
}
