//! Builds a book from the parts of a snapshot: first the engine's, then the controls', then its own.

use super::Part;
use super::format_2::Migration;
use crate::feed::Feed;
use crate::feed::trail::Chunk;
use crate::payment::{Key, Payment};
use crate::payments::{Payments, Scalars};
use crate::resets::Tombstone;
use crate::{Book, Config, Page};
use controls::{Digester, KeyDigest, is_in_range};
use window::{Loaded, Millis, UnreadableSnapshot, require};

/// A book that is being loaded.
pub struct Loader {
    engine: window::Loader,
    controls: controls::Loader,
    payments: Payments,
    feed: Feed,
    migration: Migration,
    has_header: bool,
}

impl Loader {
    /// Starts from the header of the engine's snapshot.
    pub fn new(
        header: &[u8],
        of_engine: window::Config,
        config: Config,
    ) -> Result<Self, UnreadableSnapshot> {
        let engine = window::Loader::new(header, of_engine, 0)?;
        let payments = Payments::new(config, Digester::new(&engine.loaded().engine.secret()));
        Ok(Self {
            engine,
            controls: controls::Loader::default(),
            payments,
            feed: Feed::default(),
            migration: Migration::default(),
            has_header: false,
        })
    }

    /// Adds a part of the engine's snapshot.
    pub fn load_engine(&mut self, part: &[u8]) -> Result<(), UnreadableSnapshot> {
        self.engine.load(part)?;
        for id in self.engine.take_format_2_ids() {
            super::format_2::add_id(id, &self.engine.loaded().engine, &mut self.payments);
        }
        Ok(())
    }

    /// Adds the next part of the controls' snapshot.
    pub fn load_controls(&mut self, part: &[u8]) -> Result<(), UnreadableSnapshot> {
        let Some(part) = self.controls.load(part)? else { return Ok(()) };
        self.has_header = true;
        self.migration.add(part, self.engine.loaded(), &self.controls, &mut self.payments)
    }

    /// Adds the next part of [`Book::snapshot_of_payments`].
    pub fn load_payments(&mut self, part: &[u8]) -> Result<(), UnreadableSnapshot> {
        let (part, mut bytes) = postcard::take_from_bytes(part)?;
        require(std::mem::replace(&mut self.has_header, true) != matches!(part, Part::Header))?;
        let Payments { scalars, resets, retimings, horizon, .. } = &mut self.payments;
        let Feed { marks, trail } = &mut self.feed;
        match part {
            Part::Header => {
                (*scalars, *retimings) = postcard::from_bytes(bytes)?;
                require(scalars.is_sound() && retimings.is_sound())?;
            }
            Part::Tombstones => {
                let all: Vec<(KeyDigest, Tombstone)> = postcard::from_bytes(bytes)?;
                all.into_iter().for_each(|(key, tombstone)| resets.add(key, tombstone));
            }
            Part::Feed => {
                (*marks, *horizon, trail.lost) = postcard::from_bytes(bytes)?;
                require(marks.is_sound() && horizon.is_sound() && is_in_range(trail.lost.1))?;
            }
            Part::Trail => require(Chunk::read(bytes).is_some_and(|chunk| trail.add_chunk(chunk)))?,
            _ => {
                while !bytes.is_empty() {
                    self.add_page(part, Page::read(&mut bytes).ok_or(UnreadableSnapshot)?)?;
                }
            }
        }
        Ok(())
    }

    fn add_page(&mut self, part: Part, page: Page) -> Result<(), UnreadableSnapshot> {
        let payments = &mut self.payments;
        let Payments { scalars, digester, denial_tags, holds, .. } = payments;
        let (table, last) = match part {
            Part::Short => (&mut payments.short, scalars.last_short),
            Part::Denied => (&mut payments.denied, scalars.last_denied),
            Part::Denials => (&mut payments.denials, scalars.last_event),
            Part::ErasedDenials => (&mut payments.erased_denials, scalars.last_event),
            Part::Awaited => (&mut payments.awaited, scalars.last_event),
            _ => (&mut payments.ledger, scalars.last_event),
        };
        require(table.pages(page.index()..).next().is_none())?;
        let mut ids = Vec::with_capacity(page.len());
        for (number, bytes) in page.records() {
            let payment = Payment::unpack(number, bytes)
                .filter(|own| own.revision() <= last)
                .ok_or(UnreadableSnapshot)?;
            if matches!(part, Part::Denials) {
                denial_tags.add(&payment, digester);
            } else if let Some(id) =
                payment.id_digest(digester).filter(|_| !matches!(part, Part::ErasedDenials))
            {
                ids.push((id, number));
            }
            holds.extend(
                payment
                    .hold_expiry()
                    .filter(|_| matches!(part, Part::Ledger))
                    .map(|expiry| (expiry, number)),
            );
        }
        // In a loop of their own, so that the processor can overlap their waits for memory.
        ids.iter().for_each(|(id, number)| table.add_to_index(id, *number));
        table.add_page(page.into());
        Ok(())
    }

    /// `None` if a header is missing.
    pub fn finish(mut self) -> Option<Book> {
        let (Loaded { engine, renumbered, .. }, mut controls) =
            (self.engine.finish(), self.controls.finish()?);
        self.migration.finish(&mut controls, &mut self.payments);
        if !renumbered.is_empty() {
            self.payments.short.rewrite_all(|payment| {
                for key in &mut payment.keys {
                    if let Key::Handle(handle) = key {
                        *handle = renumbered.get(handle).copied().unwrap_or(*handle);
                    }
                }
            });
        }
        (self.has_header && controls.now() == engine.now())
            .then(|| Book { feed: self.feed, ..Book::of(engine, controls, self.payments) })
    }
}

impl Scalars {
    fn is_sound(&self) -> bool {
        let Self { last_event, last_change, archived, cleared, last_short, last_denied, .. } =
            *self;
        let times = [
            self.increment_reach,
            self.last_arrival,
            self.last_written,
            self.ledger_forgotten,
            self.short_forgotten,
            self.denials_since,
        ];
        [last_event, last_short, last_denied].into_iter().all(is_in_range)
            && [last_change, archived, cleared, self.last_lost_denial, self.last_warning]
                .iter()
                .all(|number| *number <= last_event)
            && times.into_iter().all(|time| time == Millis::MIN || is_in_range(time))
    }
}
