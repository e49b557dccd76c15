//! Lists the ledger oldest first, with all that a [replay](crate::Replay) needs.

use super::filter::Filter;
use super::{Query, Statement, UnknownControl};
use crate::page::unpack;
use crate::{Archive, Book, Number, Page, Payment, Status};
use itertools::Itertools;
use std::ops::Range;
use std::sync::Arc;
use window::{Millis, Name};

/// A sequel has at most this many pages of payments, and as many of denials.
const PAGES: usize = 16;

/// What memory holds from some number on, at one moment.
pub struct Sequel {
    numbers: Range<Number>,
    filter: Filter,
    limit: usize,
    has_archive: bool,
    ledger: Vec<Arc<Page>>,
    denials: Vec<Arc<Page>>,
    denials_since: Millis,
}

/// A payment, an increment or a denial, with the order of what happened to it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// What a search would show of it.
    pub statement: Statement,
    /// The number of each event in the statement's history.
    pub numbers: Vec<Number>,
    /// It is a denial that came to count all the same, under a later entry.
    pub is_overruled: bool,
    /// It had keys whose text is gone.
    pub lacks_keys: bool,
    /// Its keys that have been reset since, each with the number of its latest reset.
    pub resets: Vec<(Name, Number)>,
}

/// One page of the ledger, oldest first.
pub struct Entries {
    /// It may be empty though more follow.
    pub entries: Vec<Entry>,
    /// The list goes on above this number.
    pub next: Option<Number>,
    /// The first number beyond the list.
    pub end: Number,
    /// Of what arrived earlier, only open holds are kept.
    pub since: Millis,
    /// No denial from this time on has been dropped. `None` if none has at all.
    pub denials_since: Option<Millis>,
}

impl Book {
    /// The start of the matches above the number `after`. `now` is as for [`Self::decide`].
    pub fn sequel(
        &self,
        query: &Query,
        after: Number,
        now: Millis,
    ) -> Result<Sequel, UnknownControl> {
        let (first, scalars) = (after.saturating_add(1), &self.payments.scalars);
        let [ledger, denials] = [&self.payments.ledger, &self.payments.denials]
            .map(|table| table.pages(Page::index_of(first)..).take(PAGES).cloned().collect());
        Ok(Sequel {
            numbers: first..query.before.unwrap_or(Number::MAX).min(scalars.last_event + 1),
            filter: Filter::new(self, query, now)?,
            limit: query.limit,
            has_archive: self.has_archive(),
            ledger,
            denials,
            denials_since: scalars.denials_since,
        })
    }
}

impl Sequel {
    /// The index from which the archive's pages are wanted. `None` if it need not be asked.
    pub fn first_archived_page(&self) -> Option<u64> {
        let first = self.numbers.start;
        (self.has_archive && first <= self.filter.archive.through).then(|| Page::index_of(first))
    }

    /// `archived` must be the archive's first few pages from that index on.
    pub fn merge(self, archived: &[Page]) -> Entries {
        // Beyond its last page, a source may have more that it has not given.
        let cuts = [self.ledger.get(PAGES - 1), self.denials.get(PAGES - 1)]
            .map(|page| page.map(Arc::as_ref))
            .into_iter()
            .chain([archived.last()])
            .flatten()
            .map(|page| Page::numbers_of(page.index()).end);
        let numbers = self.numbers.start..cuts.fold(self.numbers.end, Number::min);
        let is_listed =
            |own: &Payment| self.filter.archive.keeps(own) || own.status() == Status::Held;
        let in_memory = payments_in(self.ledger.iter().map(Arc::as_ref), &numbers);
        let archived = payments_in(archived.iter(), &numbers);
        let ledger = in_memory
            .filter(is_listed)
            .merge_join_by(
                archived.filter_map(|own| self.filter.archive.as_it_stood(own)),
                |one, other| one.number.cmp(&other.number),
            )
            .map(|copies| copies.reduce(|newer, _| newer));
        // The ledger has those that only a shadow control would have denied.
        let denials = payments_in(self.denials.iter().map(Arc::as_ref), &numbers)
            .filter(|own| own.was_denied() && self.filter.archive.keeps(own));
        let all = ledger.merge_by(denials, |one, other| one.number < other.number);
        let sized = all
            .filter(|own| own.is_payment() && self.filter.matches(own))
            .filter_map(|own| self.entry(own))
            .map(|own| (own.statement.bytes(), own));
        let page = controls::Page::of(sized, self.limit, |last| last.statement.number);
        let Archive { forgotten, shift, .. } = self.filter.archive;
        Entries {
            entries: page.items,
            next: page.next.or((numbers.end < self.numbers.end).then(|| numbers.end - 1)),
            end: self.numbers.end,
            since: forgotten.saturating_add(1 + shift).max(0),
            denials_since: (self.denials_since > Millis::MIN).then(|| self.denials_since + shift),
        }
    }

    fn entry(&self, payment: Payment) -> Option<Entry> {
        let (payment, resets) = (self.filter.archive.masked(payment), &self.filter.archive.resets);
        let texts = payment.keys.iter().filter_map(|key| key.text());
        let resets = texts
            .take_while(|_| !resets.by_key.is_empty())
            .map(|key| (key.clone(), resets.of(&resets.digester.key(key)).reset))
            .filter(|(_, reset)| *reset > payment.number)
            .collect();
        let mut numbers = payment.history.iter().map(|own| own.number).collect_vec();
        let (is_overruled, keys) = (payment.is_overruled, payment.keys.len());
        let statement = self.filter.statement(payment)?;
        // A statement leaves out what stands in for a history of format 2.
        numbers.drain(..numbers.len() - statement.history.len());
        let lacks_keys = statement.keys.len() < keys;
        Some(Entry { statement, numbers, is_overruled, lacks_keys, resets })
    }
}

fn payments_in<'a>(
    pages: impl Iterator<Item = &'a Page>,
    numbers: &Range<Number>,
) -> impl Iterator<Item = Payment> {
    let records = pages.flat_map(Page::records).filter(|(number, _)| numbers.contains(number));
    records.filter_map(|(number, bytes)| unpack(number, bytes))
}
