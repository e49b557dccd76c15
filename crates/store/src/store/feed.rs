//! Reads the feed of events, and lets readers wait for the next.

use super::Store;
use crate::ledger::Pages;
use crate::{TooManyReaders, Unavailable};
use controls::Page;
use payments::{Book, Cursor, FeedEvent, FeedQuery, Position};
use std::ops::Range;
use std::pin::Pin;
use std::time::Duration;
use tokio::sync::futures::Notified;
use tokio::sync::{Mutex, MutexGuard, Semaphore, SemaphorePermit};
use tokio::task::yield_now;
use tokio::time::{Instant, sleep};

/// The most readers that may wait at once.
pub(crate) const MAX_WAITING: usize = 1_000;
/// A page ends early, even if it is empty, after this many stretches.
const MAX_STRETCHES: usize = 64;
/// A reader that was woken for nothing rests this many times as long as it has read.
const REST: u32 = 9;

/// What the readers of one store share.
pub(super) struct Readers {
    /// They read a stretch each in turn, so that a write never waits behind several.
    turn: Mutex<()>,
    /// Those whose filter passes over what comes take turns here too, and so get a tenth of a core together.
    slow_lane: Mutex<()>,
    places: Semaphore,
}

/// One page of the feed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FeedPage {
    /// In the order that was asked for.
    pub events: Vec<(Cursor, FeedEvent)>,
    /// Where the reader goes on.
    pub next: Cursor,
    /// It has not come to the end.
    pub has_more: bool,
    /// Events after its cursor are no longer kept, or at the end of a backward reading, some older ones.
    pub has_missed: bool,
    /// The events that it got after this one are no longer part of the history. The page goes on from there.
    pub rewound_to: Option<Cursor>,
}

/// A reader between two pages.
pub struct Following<'a> {
    store: &'a Store,
    query: &'a FeedQuery,
    /// The latest.
    pub page: FeedPage,
    news: Pin<Box<Notified<'a>>>,
    /// It has one from its first wait on.
    place: Option<SemaphorePermit<'a>>,
    /// Once it has been woken for nothing, its turn in the slow lane, and how long it keeps that after reading.
    rest: Option<(MutexGuard<'a, ()>, Duration)>,
}

/// What has been read for a page so far.
struct Progress {
    events: Vec<FeedEvent>,
    /// What is left.
    positions: Range<Position>,
    has_gap: bool,
}

impl Default for Readers {
    fn default() -> Self {
        let places = Semaphore::new(MAX_WAITING);
        Self { turn: Mutex::new(()), slow_lane: Mutex::new(()), places }
    }
}

impl FeedPage {
    /// Whether a reader that waits would not be answered with it.
    pub fn is_blank(&self) -> bool {
        self.events.is_empty() && !self.has_more && !self.has_missed && self.rewound_to.is_none()
    }
}

impl Following<'_> {
    /// Resolves once there may be a new event. It can be given up at any time.
    pub async fn news(&mut self) -> Result<(), TooManyReaders> {
        let readers = &self.store.readers;
        let is_first = self.place.is_none();
        if is_first {
            self.place = Some(readers.places.try_acquire().map_err(|_| TooManyReaders)?);
        }
        if let Some((_slow_lane, rest)) = self.rest.take() {
            sleep(rest).await;
        }
        self.news.as_mut().await;
        if !is_first {
            self.rest = Some((readers.slow_lane.lock().await, Duration::ZERO));
        }
        Ok(())
    }

    /// Replaces the page with the next.
    pub async fn read_on(&mut self) -> Result<(), Unavailable> {
        // Made before the page is read, so that no event falls between the two.
        self.news.set(self.store.shared.news.notified());
        let begun = Instant::now();
        self.page = self.store.page_of_events(self.query, Some(self.page.next)).await?;
        if let Some((_, rest)) = &mut self.rest {
            *rest = begun.elapsed() * REST;
        }
        Ok(())
    }
}

impl Store {
    /// The page after a cursor, or else the first. Only events that the storage vouches for are in it.
    pub async fn events(
        &self,
        query: &FeedQuery,
        after: Option<Cursor>,
    ) -> Result<FeedPage, Unavailable> {
        drop(self.caught_up(Book::next_hold_expiry).await?);
        self.page_of_events(query, after).await
    }

    /// Like [`Self::events`], for a reader that waits while its page is [blank](FeedPage::is_blank).
    pub async fn follow_events<'a>(
        &'a self,
        query: &'a FeedQuery,
        after: Option<Cursor>,
    ) -> Result<Following<'a>, Unavailable> {
        let news = Box::pin(self.shared.news.notified());
        let page = self.events(query, after).await?;
        Ok(Following { store: self, query, page, news, place: None, rest: None })
    }

    async fn page_of_events(
        &self,
        query: &FeedQuery,
        after: Option<Cursor>,
    ) -> Result<FeedPage, Unavailable> {
        loop {
            let (generation, resumed, positions) = {
                let state = self.shared.lock();
                state.readable()?;
                let end = state.published.ok_or(Unavailable::Restoring)?.next();
                let resumed = after.map(|cursor| state.machine.book.resume(&cursor));
                let seen = resumed.filter(|own| !own.is_foreign).map(|own| own.position);
                let first = Position::default().next();
                let positions = match query.is_backwards {
                    true => first..seen.map_or(end, |seen| seen.min(end)),
                    false => seen.map_or(first, Position::next)..end,
                };
                (state.machine.generation, resumed, positions)
            };
            let start = positions.start;
            let Progress { events, positions, has_gap } =
                self.read_events(query, positions).await?;
            let state = self.shared.lock();
            // A deletion or an undo has come between the stretches.
            if state.machine.generation != generation {
                continue;
            }
            let (book, cursor_of) = (&state.machine.book, state.machine.book.cursors());
            // Afterwards, since more may have been lost meanwhile.
            let (lost, losses) = book.losses(query);
            drop(state);
            let sized = events.into_iter().map(|event| (event.bytes(), event));
            let page = Page::of(sized, query.limit, |last| last.position);
            let has_more = page.next.is_some() || !positions.is_empty();
            let end = if query.is_backwards { positions.end } else { positions.start.previous() };
            let mut next = cursor_of(page.next.unwrap_or(end));
            let resumed = resumed.filter(|_| !query.is_backwards);
            let has_missed = resumed.zip(after).is_some_and(|(resumed, Cursor { told, .. })| {
                resumed.is_foreign || ((has_gap || lost >= start) && (told == 0 || told != losses))
            });
            let has_missed =
                has_missed || (query.is_backwards && !has_more && lost > Position::default());
            next.told = if has_more && !query.is_backwards { losses } else { 0 };
            return Ok(FeedPage {
                events: page.items.into_iter().map(|own| (cursor_of(own.position), own)).collect(),
                next,
                has_more,
                has_missed,
                rewound_to: resumed.filter(|own| own.is_rewound).map(|own| cursor_of(own.position)),
            });
        }
    }

    async fn read_events(
        &self,
        query: &FeedQuery,
        positions: Range<Position>,
    ) -> Result<Progress, Unavailable> {
        let mut progress = Progress { events: Vec::new(), positions, has_gap: false };
        let mut bytes = 0;
        for _ in 0..MAX_STRETCHES {
            let (known, is_full) = (progress.events.len(), bytes >= Page::<(), ()>::MAX_BYTES);
            if progress.positions.is_empty() || known > query.limit || is_full {
                break;
            }
            let _turn = self.readers.turn.lock().await;
            // Writes that have come during the last stretch go first.
            yield_now().await;
            self.read_stretch(query, &mut progress).await?;
            bytes += progress.events[known..].iter().map(FeedEvent::bytes).sum::<usize>();
        }
        Ok(progress)
    }

    async fn read_stretch(
        &self,
        query: &FeedQuery,
        progress: &mut Progress,
    ) -> Result<(), Unavailable> {
        let (ledger, unreadable) =
            (self.shared.ledger.as_ref(), |error| self.shared.unreadable(&error));
        let reading = self.shared.lock().machine.book.reading(query, progress.positions.clone());
        let pages = match ledger.zip(reading.archived_pages()) {
            Some((ledger, indexes)) => {
                ledger.pages(Pages { indexes, is_backwards: query.is_backwards }).await
            }
            None => Ok(Vec::new()),
        };
        let mut candidates =
            reading.merge(&pages.map_err(unreadable)?, query.limit - progress.events.len());
        let wanted = self.shared.lock().machine.book.supply(&mut candidates);
        let payments = match ledger.filter(|_| !wanted.is_empty()) {
            Some(ledger) => ledger.payments(wanted).await.map_err(unreadable)?,
            None => Vec::new(),
        };
        match query.is_backwards {
            true => progress.positions.end = candidates.positions.start,
            false => progress.positions.start = candidates.positions.end,
        }
        let (events, has_gap) = candidates.events(payments);
        progress.events.extend(events);
        progress.has_gap |= has_gap;
        Ok(())
    }
}
