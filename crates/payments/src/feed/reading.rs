//! Reads one stretch of the feed, in either direction.
//!
//! Writes must not wait for a reader, so it goes in steps, and only the first and the third look at the book. A
//! [`Reading`] shares a few pages of memory. With the archive's pages of the same numbers, it gives [`Candidates`]. The
//! payments that their pointers lead to are then fetched, which gives the events.

use super::trail::{Chunk, finder_of};
use super::{FeedEvent, FeedQuery, Kind, Kinds, Position, Subject};
use crate::format::Glance;
use crate::page::unpack;
use crate::payment::{Number, Payment, Warning};
use crate::{Archive, Book, Page, Statement, Status};
use itertools::{Either, Itertools};
use memchr::memmem::Finder;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// A stretch has at most this many pages of each table, and chunks of each list. That is under a millisecond's work.
const PAGES: usize = 16;
const CHUNKS: usize = 64;
/// It also ends with this many pointers, each of which may need a page of the archive.
const MAX_POINTERS: usize = 256;
const MAX_CHANGE_BYTES: usize = controls::Page::<(), ()>::MAX_BYTES;

/// What memory holds of the next stretch, at one moment.
pub struct Reading {
    query: FeedQuery,
    /// All that is left to read.
    positions: Range<Position>,
    /// Those of the ledger's records that can match.
    numbers: Range<Number>,
    archive: Archive,
    has_archive: bool,
    /// The ledger, the denials and the erased denials, each in the order of reading.
    tables: [Vec<Arc<Page>>; 3],
    trail: [Vec<Arc<Chunk>>; 2],
}

/// The entries of a stretch that may match.
pub struct Candidates {
    query: FeedQuery,
    /// What they cover. The reader goes on with the rest.
    pub positions: Range<Position>,
    shift: i64,
    /// In the order of reading.
    items: Vec<Item>,
    /// What the pointers lead to.
    payments: BTreeMap<Number, Payment>,
    archive: Archive,
}

enum Item {
    Record(Box<Payment>),
    Change(FeedEvent),
}

impl Item {
    fn position(&self) -> Position {
        match self {
            Self::Record(record) => Position::first_of(record.number),
            Self::Change(event) => event.position,
        }
    }
}

/// In the order of reading.
fn directed<I: DoubleEndedIterator>(
    query: &FeedQuery,
    items: I,
) -> impl Iterator<Item = I::Item> + use<I> {
    if query.is_backwards { Either::Left(items.rev()) } else { Either::Right(items) }
}

impl FeedQuery {
    fn order<T: Ord>(&self, one: T, other: T) -> Ordering {
        if self.is_backwards { other.cmp(&one) } else { one.cmp(&other) }
    }
}

impl Book {
    /// The start of these positions, or their end if the query goes backwards.
    pub fn reading(&self, query: &FeedQuery, positions: Range<Position>) -> Reading {
        let (payments, Range { start, end }) = (&self.payments, positions.clone());
        let last = end.number.saturating_sub(u64::from(end.step == 0));
        let last = match (query.wants_payments(), query.wants_warnings()) {
            (true, _) => last,
            (false, true) => last.min(payments.scalars.last_warning),
            (false, false) => 0,
        };
        let first = start.number + u64::from(start > Position::through(start.number));
        let numbers = first.max(self.feed.marks.start + 1)..last + 1;
        let tables = [&payments.ledger, &payments.denials, &payments.erased_denials].map(|table| {
            let pages = (!numbers.is_empty())
                .then(|| table.pages(Page::index_of(numbers.start)..=Page::index_of(last)));
            directed(query, pages.into_iter().flatten()).take(PAGES).cloned().collect()
        });
        let trail = self.feed.trail.lists.each_ref().map(|list| {
            let first = list.chunks.partition_point(|chunk| chunk.last < start);
            let end = list.chunks.partition_point(|chunk| chunk.first < end).max(first);
            let chunks = directed(query, list.chunks.range(first..end));
            chunks.filter(|chunk| chunk.may_match(query)).take(CHUNKS).cloned().collect()
        });
        Reading {
            query: query.clone(),
            positions,
            numbers,
            archive: self.archive(),
            has_archive: self.has_archive(),
            tables,
            trail,
        }
    }

    /// Gives the candidates those of their pointers' payments that memory has, and returns the numbers of those that
    /// the archive must be asked for.
    pub fn supply(&self, candidates: &mut Candidates) -> Vec<Number> {
        candidates.archive = self.archive();
        let pointers = candidates.items.iter().filter_map(|item| match item {
            Item::Record(record) if record.copy.is_none() => record.amends,
            _ => None,
        });
        let mut wanted = pointers.sorted_unstable().dedup().collect_vec();
        wanted.retain(|number| {
            let Some(payment) = self.payments.ledger.get(*number) else {
                return self.has_archive();
            };
            let kept = kept(payment, &candidates.archive);
            candidates.payments.extend(kept.map(|payment| (*number, payment)));
            false
        });
        wanted
    }
}

/// A record of the ledger in memory, unless that only waits to be swept.
fn kept(record: Payment, archive: &Archive) -> Option<Payment> {
    (archive.keeps(&record) || record.status() == Status::Held).then(|| archive.masked(record))
}

impl Reading {
    /// The indexes of the pages that are wanted of the archive. `None` if it need not be asked.
    pub fn archived_pages(&self) -> Option<Range<u64>> {
        let numbers = self.numbers.start..self.numbers.end.min(self.archive.through + 1);
        (self.has_archive && !numbers.is_empty())
            .then(|| Page::index_of(numbers.start)..Page::index_of(numbers.end - 1) + 1)
    }

    /// `archived` must be the archive's first few among those pages, in the order of reading.
    pub fn merge(self, archived: &[Page], limit: usize) -> Candidates {
        let (query, mut positions) = (&self.query, self.covered(archived));
        let records = |pages| self.records(pages);
        let [ledger, denials, erased] =
            self.tables.each_ref().map(|pages| pages.iter().map(Arc::as_ref).collect_vec());
        let ledger = records(ledger).filter_map(|own| kept(own, &self.archive)).merge_join_by(
            records(archived.iter().collect()).filter_map(|own| self.archive.as_it_stood(own)),
            |one, other| query.order(one.number, other.number),
        );
        let ledger = ledger.map(|copies| copies.reduce(|newer, _| newer));
        // The ledger has those that only a shadow control would have denied.
        let denials = [denials, erased].map(|pages| records(pages).filter(Payment::was_denied));
        let as_item = |record: Payment| Item::Record(record.into());
        let mut sources: Vec<Box<dyn Iterator<Item = Item>>> = vec![Box::new(ledger.map(as_item))];
        sources.extend(denials.map(|own| Box::new(own.map(as_item)) as _));
        sources.extend(
            self.trail.iter().map(|own| Box::new(self.changes(own, positions.clone())) as _),
        );
        let all = sources
            .into_iter()
            .kmerge_by(|one, other| query.order(one.position(), other.position()).is_lt());
        let covered = Position::first_of(positions.start.number)..positions.end;
        let (mut items, mut pointers, mut matches, mut bytes) = (Vec::new(), 0, 0, 0);
        for item in all.filter(|item| covered.contains(&item.position())) {
            if matches > limit || pointers == MAX_POINTERS || bytes > MAX_CHANGE_BYTES {
                let last = items.last().map(Item::position).unwrap_or_default();
                match query.is_backwards {
                    true => positions.start = last,
                    false => positions.end = last.max(Position::through(last.number)).next(),
                }
                break;
            }
            match &item {
                Item::Record(record) if record.amends.is_some() => pointers += 1,
                Item::Record(_) => matches += usize::from(query.kinds == Kinds::ALL),
                Item::Change(event) => (matches, bytes) = (matches + 1, bytes + event.bytes()),
            }
            items.push(item);
        }
        let Self { query, archive, .. } = self;
        let shift = archive.shift;
        Candidates { query, positions, shift, items, payments: BTreeMap::new(), archive }
    }

    /// Beyond its last page or chunk, a source may have more that it has not given.
    fn covered(&self, archived: &[Page]) -> Range<Position> {
        let pages = self.tables.iter().filter_map(|pages| pages.get(PAGES - 1).map(Arc::as_ref));
        let of_pages = pages.chain(archived.last()).map(|page| {
            let numbers = Page::numbers_of(page.index());
            Position::first_of(numbers.start)..Position::through(numbers.end - 1).next()
        });
        let chunks = self.trail.iter().filter_map(|chunks| chunks.get(CHUNKS - 1));
        let ends = of_pages.chain(chunks.map(|chunk| chunk.first..chunk.last.next()));
        ends.fold(self.positions.clone(), |Range { start, end }, last| {
            match self.query.is_backwards {
                true => start.max(last.start)..end,
                false => start..end.min(last.end),
            }
        })
    }

    /// Those that may match. Searching bytes is far quicker than reading them as payments.
    fn records<'a>(&'a self, pages: Vec<&'a Page>) -> impl Iterator<Item = Payment> {
        let (query, finder) = (&self.query, self.query.key.as_ref().map(Finder::new));
        let all = pages.into_iter().flat_map(|page| directed(query, page.records()));
        let may_match = move |(number, bytes): &(Number, &[u8])| {
            let Glance { is_pointer, has_warnings } = Payment::glance(bytes);
            self.numbers.contains(number)
                && (has_warnings || query.wants_payments())
                && (is_pointer || finder.iter().all(|key| key.find(bytes).is_some()))
        };
        all.filter(may_match).filter_map(|(number, bytes)| unpack(number, bytes))
    }

    /// Those that match.
    fn changes<'a>(
        &'a self,
        chunks: &'a [Arc<Chunk>],
        positions: Range<Position>,
    ) -> impl Iterator<Item = Item> {
        let query = &self.query;
        let finders = query.key.iter().chain(&query.control).map(finder_of).collect_vec();
        let entries = chunks.iter().flat_map(move |chunk| {
            let has_texts = |bytes: &[u8]| finders.iter().all(|text| text.find(bytes).is_some());
            let all = has_texts(&chunk.bytes).then(|| chunk.entries()).into_iter().flatten();
            let found = all.filter(|(header, body)| {
                positions.contains(&header.position) && header.may_match(query) && has_texts(body)
            });
            directed(query, found.collect_vec().into_iter())
        });
        let events = entries.filter_map(|(header, body)| header.event(body, self.archive.shift));
        events.filter(|event| query.matches(event)).map(Item::Change)
    }
}

impl Candidates {
    /// `archived` are the payments that [`Book::supply`] has asked for. Also gives whether an event is missing, since
    /// the ledger no longer has its payment as it was then.
    pub fn events(mut self, archived: Vec<Payment>) -> (Vec<FeedEvent>, bool) {
        let archived = archived.into_iter().filter_map(|own| self.archive.as_it_stood(own));
        self.payments.extend(archived.map(|payment| (payment.number, payment)));
        let (mut events, mut has_gap) = (Vec::with_capacity(self.items.len()), false);
        for item in std::mem::take(&mut self.items) {
            let first = events.len();
            match item {
                Item::Change(event) => events.push(event),
                Item::Record(record) => has_gap |= self.add_events(*record, &mut events).is_none(),
            }
            if self.query.is_backwards {
                events[first..].reverse();
            }
        }
        events
            .retain(|event| self.positions.contains(&event.position) && self.query.matches(event));
        (events, has_gap)
    }

    /// Adds the record's own event, and then its warnings. `None` if its payment is gone.
    fn add_events(&self, mut record: Payment, events: &mut Vec<FeedEvent>) -> Option<()> {
        let (number, time) = (record.number, record.arrival + self.shift);
        let warnings = std::mem::take(&mut record.warnings);
        let payment = match (record.amends, record.copy.take()) {
            (None, _) => record,
            (Some(_), Some(copy)) => Payment { keys: record.keys, ..*copy },
            (Some(amended), None) => self.payments.get(&amended)?.clone(),
        };
        let payment = payment.as_of(number).filter(|own| own.revision() == number)?;
        let actor = payment.history.last().map_or(&payment.actor, |last| &last.actor).clone();
        let event = |step, kind, subject| {
            FeedEvent::new(Position { number, step }, time, kind, actor.clone(), subject)
        };
        let text_of = |digest| {
            let mut texts = payment.keys.iter().filter_map(|key| key.text());
            texts.find(|text| self.archive.digester().key(text) == digest).cloned()
        };
        let warnings = (1..).zip(warnings).map(|(step, Warning { key, mut usage })| {
            usage.key = key.and_then(text_of);
            event(step, Kind::LimitApproached, Subject::Warning(usage.into()))
        });
        let warnings = warnings.collect_vec();
        // An increment that was allowed is an event of the payment that it raises.
        if payment.increments.is_none() || payment.was_denied() {
            let (kind, counted) = (kind_of(&payment), payment.counted().unwrap_or_default());
            let statement = Statement::of(Payment { ruling: None, ..payment }, counted, self.shift);
            events.push(event(0, kind, Subject::Payment(statement.into())));
        }
        events.extend(warnings);
        Some(())
    }
}

/// That of the payment's latest event.
fn kind_of(payment: &Payment) -> Kind {
    match payment.history.last() {
        Some(last) => Kind::of_amendment(&last.amendment),
        None if payment.status() == Status::Denied => Kind::Denied,
        None if payment.is_decision => Kind::Allowed,
        None => Kind::Recorded,
    }
}
