//! How payments leave memory for the ledger's archive, and come back for a retry or a correction.
//!
//! A decision must depend on nothing but the snapshot and the log, or a replay could differ. So the book never asks the
//! archive. Its owner [looks ids up](Book::ids_to_fetch) beforehand, and logs [what was found](Book::fetch). It also
//! [stores](Book::unarchived) the changed payments in the background, and then logs [how far](Book::note_archived).

use crate::payments::Scalars;
use crate::resets::Resets;
use crate::retiming::Retimings;
use crate::{Book, Number, Page, Payment, Statement};
use controls::{Digest, Digester, KeyDigest};
use std::sync::Arc;
use window::Millis;

/// What the archive must hold, as of one moment of the book. A clone is quick.
#[derive(Clone)]
pub struct Archive {
    /// It has every change up to this event. Zero if nothing has left memory.
    pub through: Number,
    cleared: Number,
    pub(crate) forgotten: Millis,
    last_written: Millis,
    /// How far the book's time is ahead of the steady one.
    pub(crate) shift: i64,
    pub(crate) resets: Resets,
    pub(crate) retimings: Retimings,
}

/// The changes that the archive lacks, or the oldest of them.
#[derive(Clone)]
pub struct Unarchived {
    /// The last event that they include.
    pub through: Number,
    /// The archive without them.
    pub archive: Archive,
    /// The book's, by which the archive bounds its own memory.
    pub memory_limit: u64,
    pages: Vec<Arc<Page>>,
}

impl Archive {
    /// What its ids and keys are hashed with.
    pub fn digester(&self) -> Digester {
        self.resets.digester
    }

    /// Tells the archives of two storages apart, and gives no secret away.
    pub fn identity(&self) -> Digest {
        Self::identity_under(&self.digester())
    }

    /// See [`Self::identity`].
    pub fn identity_under(digester: &Digester) -> Digest {
        digester.digest_bytes(b"ledger")
    }

    /// The same, with the payments from this steady time on that have expired and are not yet trimmed.
    pub fn with_expired_since(self, time: Millis) -> Self {
        Self { forgotten: self.forgotten.min(time.saturating_sub(1)), ..self }
    }

    /// Whether any payment that is remembered may be there alone.
    pub fn may_hold_any(&self) -> bool {
        self.through > self.cleared && self.keeps_any()
    }

    /// What has become of a payment. `None` for a record that only serves retries or the feed.
    pub fn statement_of(&self, payment: Payment) -> Option<Statement> {
        let counted = payment.counted().unwrap_or_default();
        (payment.is_payment() && payment.increments.is_none())
            .then(|| Statement::of(self.retimings.applied_to(payment), counted, self.shift))
    }

    /// Whether a payment of the archive is still remembered. Those that are not come before all that are.
    pub fn keeps(&self, payment: &Payment) -> bool {
        payment.number > self.cleared && self.retimings.arrival_of(payment) > self.forgotten
    }

    /// Whether it may [keep](Self::keeps) any.
    pub fn keeps_any(&self) -> bool {
        self.last_written > self.forgotten
    }

    /// The payment without the text of its erased keys.
    pub fn masked(&self, payment: Payment) -> Payment {
        self.resets.masked(payment)
    }

    /// A stored payment as it stood at this moment. `None` if it was not in the archive then.
    pub fn as_it_stood(&self, stored: Payment) -> Option<Payment> {
        stored
            .as_of(self.through)
            .filter(|payment| self.keeps(payment))
            .map(|payment| self.masked(self.retimings.applied_to(payment)))
    }

    /// The keys whose text the archive may still hold, though they have been erased.
    pub fn erased_keys(&self) -> impl Iterator<Item = &KeyDigest> {
        self.keys_erased_after(self.through)
    }

    /// Likewise for an archive that ends at this event.
    pub fn keys_erased_after(&self, event: Number) -> impl Iterator<Item = &KeyDigest> {
        let all = self.resets.by_key.iter().take_while(move |_| self.resets.last_erasure > event);
        all.filter(move |(_, tombstone)| tombstone.erased > event).map(|(key, _)| key)
    }
}

impl Unarchived {
    /// In the order of their numbers.
    pub fn payments(&self) -> impl Iterator<Item = Payment> {
        self.payments_after(self.archive.through)
    }

    /// Only those that have changed since this event, which another replica has stored.
    pub fn payments_after(&self, stored: Number) -> impl Iterator<Item = Payment> {
        let pages = self.pages.iter().filter(move |page| page.revision() > stored);
        let all = pages.flat_map(|page| page.payments());
        let changed = all
            .filter_map(|payment| payment.as_of(self.through))
            .filter(move |payment| payment.revision() > stored);
        changed.map(|payment| self.archive.masked(payment))
    }
}

impl Book {
    /// What the archive must hold now.
    pub fn archive(&self) -> Archive {
        self.archive_at(self.now())
    }

    pub(crate) fn archive_at(&self, now: Millis) -> Archive {
        let Scalars { archived, cleared, last_written, .. } = self.payments.scalars;
        let forgotten = self.payments.ledger_forgotten(self.controls.steady(now));
        Archive {
            through: archived,
            cleared,
            forgotten,
            last_written,
            shift: -self.controls.steady(0),
            resets: self.payments.resets.clone(),
            retimings: self.payments.retimings.clone(),
        }
    }

    /// Whether the archive may hold any payment that is remembered.
    #[inline]
    pub fn has_archive(&self) -> bool {
        self.payments.scalars.archived > self.payments.scalars.cleared && self.has_ledger()
    }

    /// See [`Archive::through`].
    pub fn archived_through(&self) -> Number {
        self.payments.scalars.archived
    }

    /// How many events the archive is behind.
    pub fn archive_lag(&self) -> u64 {
        self.payments.scalars.last_change.saturating_sub(self.payments.scalars.archived)
    }

    /// About the bytes that the ledger has taken since the book was loaded. It only grows.
    pub fn ledger_bytes_written(&self) -> u64 {
        self.payments.written_bytes
    }

    /// What the archive lacks of the next `max_events`. This call is quick, and later changes do not reach it. A
    /// restart may go on from the time `logged_at`, so the archive must keep what was remembered then.
    pub fn unarchived(&self, max_events: u64, logged_at: Millis) -> Unarchived {
        let archive = self.archive_at(logged_at);
        let through = archive.through + self.archive_lag().min(max_events);
        let pages = self.payments.ledger.pages(..=Page::index_of(through));
        let pages = pages.filter(|page| page.revision() > archive.through).cloned().collect();
        Unarchived { through, archive, memory_limit: self.engine.config().memory_limit, pages }
    }

    /// Lets the payments leave memory that have not changed since this event.
    pub fn note_archived(&mut self, through: Number) {
        let scalars = &mut self.payments.scalars;
        scalars.archived = scalars.archived.max(through.min(scalars.last_event));
        self.payments.fetched.clear();
    }

    /// Those of the ids that only the archive can tell of.
    pub fn ids_to_fetch(&self, ids: impl Iterator<Item = impl AsRef<str>>) -> Vec<Digest> {
        // A short record may expire before the commands are applied, and no longer hide an older payment.
        let is_in_memory = |id: &Digest| {
            self.payments.find_in_memory(id, self.steady_now()).is_some_and(|own| !own.is_short)
        };
        ids.map(|id| self.payments.digester.digest(id.as_ref()))
            .filter(|id| !is_in_memory(id))
            .collect()
    }

    /// Takes the newest payments that the archive has for the ids of the commands which are decided next.
    pub fn fetch(&mut self, found: &[Payment]) {
        let (Scalars { archived, cleared, .. }, digester) =
            (self.payments.scalars, self.payments.digester);
        // When a wrong start is undone, some are of events that this book has under other numbers.
        let own = found
            .iter()
            .filter(|payment| payment.number > cleared && payment.revision() <= archived);
        self.payments.fetched = own
            .filter_map(|payment| Some((payment.id_digest(&digester)?, payment.clone())))
            .collect();
    }

    /// Takes a page of the archive back into memory, for a storage that has no archive. [`Self::forget_archive`] must follow.
    pub fn take_back(&mut self, page: &Page) {
        let archive = self.archive();
        for payment in page.payments().filter_map(|payment| archive.as_it_stood(payment)) {
            if !self.payments.ledger.has(payment.number) {
                self.payments.ledger.insert(&payment);
            }
        }
    }

    /// Notes that the whole ledger is in memory.
    pub fn forget_archive(&mut self) {
        self.payments.scalars.archived = 0;
    }
}
