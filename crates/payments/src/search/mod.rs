//! Finds payments and denials, newest first.
//!
//! A payment may be in memory, in the archive or in both, and decisions must not wait for a search. So a search goes
//! back a stretch of numbers at a time: it takes an [`Excerpt`] of memory, which is quick, has the archive [`Scan`] the
//! same stretch, and merges the two. Numbers never change, so paging skips and repeats nothing while writes go on.

mod filter;
mod scan;
mod sequel;
mod statement;

pub use scan::Scan;
pub use sequel::{Entries, Entry, Sequel};
pub use statement::Statement;

use crate::payments::Payments;
use crate::{Book, Number, Page, Status};
use filter::Filter;
use itertools::Itertools;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;
use window::{Millis, Name};

/// An excerpt has at most this many pages of payments, and as many of denials.
const EXCERPT_PAGES: usize = 4_096;
const QUICK_BYTES: u64 = 256 * 1024;

/// Which payments to find. Every filter that is given must match.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Query {
    /// Find the denials, those of shadow controls too, and give each its ruling.
    pub only_denials: bool,
    /// The payment's id.
    pub id: Option<Name>,
    /// One of its keys.
    pub key: Option<Name>,
    /// For a denial, a control that it exceeded, or [`BLOCK`](controls::BLOCK). Otherwise also one that counted it. With
    /// a key, it finds what makes up the present usage of that.
    pub control: Option<Name>,
    /// What it is now.
    pub status: Option<Status>,
    /// The first time.
    pub from: Option<Millis>,
    /// The first time after those.
    pub to: Option<Millis>,
    /// Only those with a lower number.
    pub before: Option<Number>,
    /// The most in a page.
    pub limit: usize,
}

/// A query of payments names a control that does not exist.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownControl(pub Name);

/// What memory holds of one stretch of numbers, at one moment.
pub struct Excerpt {
    filter: Arc<Filter>,
    numbers: Range<Number>,
    limit: usize,
    has_archive: bool,
    /// Newest first.
    ledger: Vec<Arc<Page>>,
    denials: Vec<Arc<Page>>,
    /// Only a search by id finds any.
    awaited: Vec<Arc<Page>>,
}

/// What one stretch held.
pub struct Stretch {
    /// Newest first.
    pub found: Vec<Statement>,
    /// The search goes on below this number. Zero if nothing is left.
    pub next: Number,
    /// About how many payments were read for it.
    pub work: usize,
}

impl Book {
    /// The first stretch of a search. `now` is as for [`Self::decide`].
    pub fn excerpt(&self, query: &Query, now: Millis) -> Result<Excerpt, UnknownControl> {
        let filter = Arc::new(Filter::new(self, query, now)?);
        let before = query.before.unwrap_or(Number::MAX).min(self.payments.scalars.last_event + 1);
        let (Payments { ledger: all, denials, denial_tags, digester, .. }, last) =
            (&self.payments, Page::index_of(before.saturating_sub(1)));
        let tagged = denial_tags.pages_with(query.id.iter().chain(&query.key), last, digester);
        let denials: Vec<_> = tagged
            .flat_map(|index| denials.pages(index..=index))
            .take(EXCERPT_PAGES)
            .cloned()
            .collect();
        let ledger = match filter.id {
            _ if query.only_denials => Vec::new(),
            Some(id) => {
                let indexes = all.candidates(&id).map(Page::index_of).sorted().rev().dedup();
                indexes.flat_map(|index| all.pages(index..=index)).cloned().collect()
            }
            None => all.pages(..=last).rev().take(EXCERPT_PAGES).cloned().collect(),
        };
        let cut = |pages: &[Arc<Page>]| {
            pages.get(EXCERPT_PAGES - 1).map_or(0, |last| Page::numbers_of(last.index()).start)
        };
        let (numbers, has_archive) =
            (cut(&ledger).max(cut(&denials))..before, self.has_archive() && !query.only_denials);
        let waiting = &self.payments.awaited;
        let awaited = filter
            .id
            .filter(|_| !query.only_denials)
            .and_then(|id| waiting.find(&id))
            .map(|own| Page::index_of(own.number));
        let awaited =
            awaited.into_iter().flat_map(|index| waiting.pages(index..=index)).cloned().collect();
        Ok(Excerpt { awaited, filter, numbers, limit: query.limit, has_archive, ledger, denials })
    }
}

impl Excerpt {
    /// What the archive must look through. `None` if it need not be asked.
    pub fn scan_of_archive(&self) -> Option<Scan> {
        let numbers = self.numbers.start..self.numbers.end.min(self.filter.archive.through + 1);
        (self.has_archive && !numbers.is_empty())
            .then(|| Scan::new(self.filter.clone(), numbers, self.limit, true))
    }

    /// Whether merging takes less time than handing it to another thread would.
    pub fn is_quick(&self) -> bool {
        self.ledger
            .iter()
            .chain(&self.denials)
            .try_fold(QUICK_BYTES, |left, page| left.checked_sub(page.bytes()))
            .is_some()
    }

    /// Reads the excerpt, and adds what the archive has found.
    pub fn merge(self, of_archive: Option<Scan>) -> Stretch {
        let scan = |pages: &[Arc<Page>]| {
            let mut scan = Scan::new(self.filter.clone(), self.numbers.clone(), self.limit, false);
            pages.iter().all(|page| scan.read(page));
            scan
        };
        let is_in_memory = |number: Number| {
            let found =
                self.ledger.binary_search_by_key(&Reverse(Page::index_of(number)), |page| {
                    Reverse(page.index())
                });
            found.is_ok_and(|position| self.ledger[position].has(number))
        };
        let of_archive = of_archive.map(|mut scan| {
            scan.found.retain(|payment| !is_in_memory(payment.number));
            scan
        });
        let scans: Vec<Scan> = [scan(&self.ledger), scan(&self.denials), scan(&self.awaited)]
            .into_iter()
            .chain(of_archive)
            .collect();
        let next = scans.iter().map(|scan| scan.numbers.start).max().unwrap_or(0);
        let (work, end) = (
            scans.iter().map(|scan| scan.work).sum(),
            scans.iter().map(|scan| scan.end).max().unwrap_or(0),
        );
        let all = scans
            .into_iter()
            .map(|scan| scan.found)
            .kmerge_by(|one, other| one.number > other.number);
        let found = all
            .take_while(|payment| payment.number >= next)
            .filter_map(|payment| self.filter.statement(payment));
        Stretch { found: found.collect(), next: if next <= end { 0 } else { next }, work }
    }
}
