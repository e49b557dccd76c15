//! The records that are in memory, and how long each is remembered.

use crate::feed::Horizon;
use crate::life::{Amended, Status};
use crate::payment::{Id, Key, Number, Payment, Warning};
use crate::resets::{Resets, Tombstone};
use crate::retiming::Retimings;
use crate::table::Table;
use crate::tags::Tags;
use crate::{Config, Page};
use controls::{Digest, Digester, KeyDigest, Leaps};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use window::{Millis, Name};

/// A hold's place in its tree.
const HOLD_BYTES: u64 = 32;
/// Where the records of denied decisions are larger than this on average, fewer are kept.
const DENIED_ID_BYTES: u64 = 134;
const ERASED_DENIAL_BYTES: u64 = 4 << 20;

/// A payment of the ledger keeps this many of its plain captures, and a short record two.
const MAX_CAPTURES: usize = 100;

/// All its times are [steady](controls::Controls::steady).
pub(crate) struct Payments {
    pub config: Config,
    pub digester: Digester,
    pub scalars: Scalars,
    /// The payments of the ledger that have not left for its archive. An open hold never leaves.
    pub ledger: Table,
    /// A short record of each other transaction that has an id. They have numbers of their own.
    pub short: Table,
    /// Enough of each denied decision to answer its retry, and to count it if its money moves all the same.
    pub denied: Table,
    /// The latest denials with their figures, those of shadow controls too. They are not indexed.
    pub denials: Table,
    pub denial_tags: Tags,
    /// Those that an erasure has taken from that list, without the key's text. Only the feed shows them.
    pub erased_denials: Table,
    pub horizon: Horizon,
    /// The events that have come before their payments, in a record for each id.
    pub awaited: Table,
    /// Each open hold's expiry and number.
    pub holds: BTreeSet<(Millis, Number)>,
    pub resets: Resets,
    pub retimings: Retimings,
    /// A copy of the controls'. The ledger keeps a payment for the time that the service has run.
    pub leaps: Leaps,
    /// What the archive has said of the ids of the commands that are being decided.
    pub fetched: BTreeMap<Digest, Payment>,
    /// About the bytes that have been put into the ledger since it was loaded.
    pub written_bytes: u64,
}

/// This is a stored format.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Scalars {
    pub last_event: Number,
    /// The last event that the archive has to hear of.
    pub last_change: Number,
    /// The archive has every change up to this event.
    pub archived: Number,
    /// The last event that deleted all payments.
    pub cleared: Number,
    pub last_short: Number,
    /// No short record after this one has the text of a key.
    pub last_short_with_text: Number,
    pub last_denied: Number,
    /// That of the ledger's newest payment.
    pub last_arrival: Millis,
    /// That of its newest record, which may be a pointer.
    pub last_written: Millis,
    /// What arrived up to these times stays forgotten, even if it is kept longer from then on.
    pub ledger_forgotten: Millis,
    pub short_forgotten: Millis,
    /// No increment has come longer than this after its payment.
    pub increment_reach: i64,
    /// No denial that arrived from this time on has been dropped for want of space.
    pub denials_since: Millis,
    /// The last denial that the feed no longer has.
    pub last_lost_denial: Number,
    /// The last event that gave a warning.
    pub last_warning: Number,
}

/// A payment, and where its record is.
pub struct Found {
    pub(crate) payment: Payment,
    pub(crate) is_short: bool,
}

impl Payments {
    pub fn new(config: Config, digester: Digester) -> Self {
        let never = Millis::MIN;
        let scalars = Scalars {
            last_arrival: never,
            last_written: never,
            ledger_forgotten: never,
            short_forgotten: never,
            denials_since: never,
            ..Scalars::default()
        };
        let [ledger, short, denied, denials, erased_denials, awaited] =
            [digester; 6].map(Table::new);
        let (holds, resets, fetched) = (BTreeSet::new(), Resets::new(digester), BTreeMap::new());
        Self {
            config,
            digester,
            scalars,
            ledger,
            short,
            denied,
            denials,
            denial_tags: Tags::default(),
            erased_denials,
            horizon: Horizon::default(),
            awaited,
            holds,
            resets,
            retimings: Retimings::default(),
            leaps: Leaps::default(),
            fetched,
            written_bytes: 0,
        }
    }

    pub fn configure(&mut self, config: Config, now: Millis) {
        (self.scalars.ledger_forgotten, self.scalars.short_forgotten) =
            (self.ledger_forgotten(now), self.short_forgotten(now));
        self.config = config;
        self.trim_denied(u64::MAX);
    }

    /// The logical bytes that count against the memory limit. Denials and their ids have bounds of their own.
    #[inline]
    pub fn bytes(&self) -> u64 {
        self.ledger.bytes()
            + self.short.bytes()
            + self.awaited.bytes()
            + HOLD_BYTES * self.holds.len() as u64
            + self.resets.bytes()
    }

    /// The latest arrival that the ledger has forgotten by `now`, unless it is of an open hold.
    pub fn ledger_forgotten(&self, now: Millis) -> Millis {
        let retention = self.config.ledger_retention().millis();
        self.scalars.ledger_forgotten.max(self.leaps.running_back(now, retention))
    }

    /// The same for short records.
    pub fn short_forgotten(&self, now: Millis) -> Millis {
        self.scalars.short_forgotten.max(now - self.config.id_retention.millis())
    }

    /// Whether the ledger has any record, here or in its archive.
    pub fn has_ledger(&self, now: Millis) -> bool {
        self.scalars.last_written > self.ledger_forgotten(now) || !self.holds.is_empty()
    }

    /// Whether it has any payment or denial that a control could be counted from.
    pub fn has_any(&self, now: Millis) -> bool {
        self.scalars.last_arrival > self.ledger_forgotten(now)
            || !self.holds.is_empty()
            || self.denials.len() > 0
    }

    /// For a payment of the ledger.
    pub fn remembers(&self, payment: &Payment, now: Millis) -> bool {
        payment.arrival > self.ledger_forgotten(now)
            || (payment.status() == Status::Held && !self.config.is_of_format_2())
    }

    /// Whether a payment has left for the archive. Its copy in memory is then ignored, since a sweep may free it at any time.
    pub fn has_left(&self, payment: &Payment) -> bool {
        payment.revision() <= self.scalars.archived && payment.status() != Status::Held
    }

    /// The transaction with this id, unless that is a denied decision.
    #[inline]
    pub fn find(&self, id: &Digest, now: Millis) -> Option<Found> {
        self.find_in_memory(id, now).or_else(|| {
            let payment = self
                .fetched
                .get(id)
                .filter(|payment| payment.arrival > self.ledger_forgotten(now))?;
            Some(Found { payment: self.resets.masked(payment.clone()), is_short: false })
        })
    }

    #[inline]
    pub fn find_in_memory(&self, id: &Digest, now: Millis) -> Option<Found> {
        if let Some(payment) =
            self.short.find(id).filter(|payment| payment.arrival > self.short_forgotten(now))
        {
            return Some(Found { payment, is_short: true });
        }
        let payment = self
            .ledger
            .find(id)
            .filter(|payment| self.remembers(payment, now) && !self.has_left(payment))?;
        Some(Found { payment: self.resets.masked(payment), is_short: false })
    }

    pub fn find_denied(&self, id: &Digest, now: Millis) -> Option<Payment> {
        self.denied.find(id).filter(|payment| payment.arrival > self.ledger_forgotten(now))
    }

    pub fn next_event(&mut self) -> Number {
        self.scalars.last_event += 1;
        self.scalars.last_event
    }

    /// Adds a new payment to the ledger.
    pub fn keep(&mut self, payment: &Payment, id: Option<&Digest>) {
        self.append(payment, id);
        self.holds.extend(payment.hold_expiry().map(|expiry| (expiry, payment.number)));
        self.scalars.last_arrival = payment.arrival;
    }

    /// Lets the feed find the latest event of a payment that has just been amended.
    pub fn point_to(&mut self, payment: &Payment, warnings: Vec<Warning>, now: Millis) {
        let (number, amends) = (payment.revision(), Some(payment.number));
        let mut pointer =
            Payment { number, arrival: now, time: now, amends, warnings, ..Payment::default() };
        // So every event is kept for half of the retention at least.
        if now - payment.arrival > self.config.ledger_retention().millis() / 2 {
            let mut copy = Payment { contributions: Default::default(), ..payment.clone() };
            (pointer.keys, pointer.copy) = (std::mem::take(&mut copy.keys), Some(copy.into()));
        }
        self.append(&pointer, None);
    }

    #[inline]
    fn append(&mut self, record: &Payment, id: Option<&Digest>) {
        let (before, number, arrival) = (self.ledger.bytes(), record.number, record.arrival);
        self.ledger.put(record);
        id.into_iter().for_each(|id| self.ledger.add_to_index(id, number));
        (self.scalars.last_change, self.scalars.last_written) = (number, arrival);
        self.written_bytes += self.ledger.bytes() - before;
        let (retention, forgotten) =
            (self.config.ledger_retention().millis(), self.scalars.ledger_forgotten);
        let forgotten = || forgotten.max(self.leaps.running_back(arrival, retention));
        self.horizon.note((arrival, number), retention, forgotten);
    }

    /// The amendment is given its number here.
    pub fn amend(&mut self, payment: &mut Payment, is_short: bool, amended: Amended, now: Millis) {
        if is_short {
            payment.amend(Amended { number: payment.number, ..amended }, 2, 0);
            return self.short.put(payment);
        }
        if let Some(expiry) = payment.hold_expiry() {
            self.holds.remove(&(expiry, payment.number));
        }
        let (number, is_archived) =
            (self.next_event(), payment.revision() <= self.scalars.archived);
        payment.amend(Amended { number, ..amended }, MAX_CAPTURES, self.scalars.archived);
        self.holds.extend(payment.hold_expiry().map(|expiry| (expiry, payment.number)));
        if !self.remembers(payment, now) {
            // A hold that had outlived a shortened correction period.
            return self.ledger.remove(payment);
        }
        if self.ledger.has(payment.number) {
            self.ledger.put(payment)
        } else {
            self.ledger.insert(payment)
        }
        // The archive may have to rewrite a page for it alone.
        self.written_bytes += if is_archived { 1_024 } else { 64 };
    }

    /// Lets a later payment have this id, though an earlier one is still remembered. Of those that can leave for the
    /// archive, the newest is found anyway.
    pub fn release_id(&mut self, id: &Digest, now: Millis) {
        let Some(Found { payment, is_short }) = self.find_in_memory(id, now) else { return };
        if is_short || payment.status() == Status::Held {
            let table = if is_short { &mut self.short } else { &mut self.ledger };
            table.remove(&payment);
            table.put(&Payment { id: Id::None, ..payment });
            self.release_id(id, now);
        }
    }

    pub fn reset(&mut self, key: KeyDigest, is_erased: bool, now: Millis) {
        let number = self.next_event();
        if self.has_ledger(now) || self.denials.len() > 0 {
            self.resets.add(
                key,
                Tombstone { reset: number, erased: if is_erased { number } else { 0 }, at: now },
            );
            self.scalars.last_change = if is_erased { number } else { self.scalars.last_change };
        }
    }

    /// Takes a key that is reset out of the short records, whose numbers say nothing of their order with tombstones.
    pub fn reset_in_short(&mut self, key: &str) {
        let (finder, digest) = (memchr::memmem::Finder::new(key), self.digester.key(key));
        let pages = self.short.pages(..=Page::index_of(self.scalars.last_short_with_text));
        let found = pages.filter(|page| finder.find(page.haystack()).is_some());
        for index in found.map(|page| page.index()).collect::<Vec<_>>() {
            self.short.rewrite(index, |payment| {
                let own =
                    payment.keys.iter_mut().filter(|own| own.text().is_some_and(|own| own == key));
                own.for_each(|own| *own = Key::Digest(digest));
                true
            });
        }
    }

    /// Takes every denial that has this key off the list, and its text from the records of denied ids.
    pub fn erase_denials(&mut self, key: &Name) {
        let (finder, digest) = (memchr::memmem::Finder::new(key), self.digester.key(key));
        let mut unlisted = Vec::new();
        for (table, is_kept) in
            [(&mut self.denials, false), (&mut self.denied, true), (&mut self.erased_denials, true)]
        {
            let found = table.pages(..).filter(|page| finder.find(page.haystack()).is_some());
            for index in found.map(|page| page.index()).collect::<Vec<_>>() {
                table.rewrite(index, |payment| {
                    let own = payment.keys.iter_mut().find(|own| own.text() == Some(key));
                    let stays = own.map(|own| *own = Key::Digest(digest)).is_none() || is_kept;
                    if !stays && payment.was_denied() {
                        unlisted.push(Payment { ruling: None, ..payment.clone() });
                    }
                    stays
                });
            }
        }
        unlisted.iter().for_each(|denial| self.erased_denials.put(denial));
        self.trim_denied(u64::MAX);
    }

    pub fn add_denial(&mut self, denial: &Payment) {
        self.denials.put(denial);
        self.denial_tags.add(denial, &self.digester);
    }

    /// Notes that a denied id has come to count after all.
    pub fn overrule(&mut self, denied: &Payment) {
        self.denied.remove(denied);
        if let Some(denial) = denied.denial.and_then(|number| self.denials.get(number)) {
            self.denials.put(&Payment { is_overruled: true, ..denial });
        }
    }

    /// Drops the oldest denials and denied ids that are beyond their bounds.
    pub fn trim_denied(&mut self, max_denial_bytes: u64) {
        let Config { denials_kept, denied_ids_kept, .. } = self.config;
        let max_id_bytes = denied_ids_kept.saturating_mul(DENIED_ID_BYTES).max(1 << 20);
        while self.denied.pop_beyond(denied_ids_kept, max_id_bytes).is_some() {}
        while let Some(oldest) = self.denials.pop_beyond(denials_kept, max_denial_bytes) {
            self.lose_denial(&oldest);
        }
        while let Some(oldest) = self.erased_denials.pop_beyond(denials_kept, ERASED_DENIAL_BYTES) {
            self.scalars.last_lost_denial = self.scalars.last_lost_denial.max(oldest.number);
        }
        self.denial_tags.drop_before(self.denials.pages(..).next().map(|page| page.index()));
    }

    /// Notes that the list of denials lacks this one.
    pub fn lose_denial(&mut self, denial: &Payment) {
        let Scalars { denials_since, last_lost_denial, .. } = &mut self.scalars;
        *denials_since = (*denials_since).max(denial.arrival + 1);
        *last_lost_denial =
            (*last_lost_denial).max(if denial.was_denied() { denial.number } else { 0 });
    }

    /// Gives what it held, which may take a while to free.
    pub fn clear(&mut self) -> Self {
        let (mut empty, number) = (Self::new(self.config, self.digester), self.next_event());
        let Scalars { last_change, archived, last_warning, last_lost_denial, .. } = self.scalars;
        let newest = |table: &Table| table.pages(..).next_back().map_or(0, |page| page.revision());
        let last_lost_denial =
            last_lost_denial.max(newest(&self.denials)).max(newest(&self.erased_denials));
        let last_change = if last_change > 0 { number } else { 0 };
        empty.scalars = Scalars {
            last_event: number,
            last_change,
            archived,
            cleared: number,
            last_warning,
            last_lost_denial,
            ..empty.scalars
        };
        empty.horizon = self.horizon.cleared();
        empty.written_bytes = self.written_bytes;
        std::mem::replace(self, empty)
    }
}
