//! A query, with all that it needs of the book at one moment.

use super::{Query, Statement, UnknownControl};
use crate::payment::{Key, Payment};
use crate::resets::Tombstone;
use crate::{Archive, Book, Status};
use controls::{BLOCK, Counted, Counts, Digest, KeyDigest, Share, UsageWindow};
use memchr::memmem::Finder;
use std::ops::Range;
use window::{Amount, Millis};

pub(super) struct Filter {
    query: Query,
    pub id: Option<Digest>,
    pub key: Option<KeyDigest>,
    /// The key's.
    tombstone: Tombstone,
    /// Steady ones.
    pub times: Range<Millis>,
    /// No match has arrived before this.
    pub first_arrival: Millis,
    /// An awaited payment that arrived by then has been given up.
    given_up: Millis,
    /// That of the control, in a query of payments.
    window: Option<UsageWindow>,
    pub archive: Archive,
    /// The bytes of a match hold one of these, if there are any.
    needles: Vec<Finder<'static>>,
}

impl Filter {
    pub fn new(book: &Book, query: &Query, now: Millis) -> Result<Self, UnknownControl> {
        let (digester, controls) = (book.payments.digester, &book.controls);
        let (id, key) = (
            query.id.as_ref().map(|id| digester.digest(id)),
            query.key.as_ref().map(|key| digester.key(key)),
        );
        let control = query.control.as_ref().filter(|name| !query.only_denials && *name != BLOCK);
        let window = control
            .map(|name| {
                controls
                    .view(now)
                    .usage_window(name, query.key.as_ref())
                    .ok_or_else(|| UnknownControl(name.clone()))
            })
            .transpose()?;
        let times = query.from.map_or(Millis::MIN, |from| controls.steady(from))
            ..query.to.map_or(Millis::MAX, |to| controls.steady(to));
        // A payment that has left a window may have an increment in it.
        let of_usage = window.as_ref().filter(|_| key.is_some());
        let in_window = of_usage.map_or(Millis::MIN, |window| {
            window.start().saturating_sub(book.payments.scalars.increment_reach)
        });
        let needles: Vec<&[u8]> = match (&query.id, &query.key, &query.control) {
            (Some(text), ..) => {
                [text.as_bytes()].into_iter().chain(id.as_ref().map(|id| &id[..])).collect()
            }
            (_, Some(text), _) => {
                [text.as_bytes()].into_iter().chain(key.as_ref().map(|key| &key[..])).collect()
            }
            (.., Some(name)) if window.is_none() => vec![name.as_bytes()],
            _ => Vec::new(),
        };
        Ok(Self {
            needles: needles.into_iter().map(|needle| Finder::new(needle).into_owned()).collect(),
            query: query.clone(),
            id,
            key,
            tombstone: key.map(|key| book.payments.resets.of(&key)).unwrap_or_default(),
            first_arrival: times.start.max(in_window),
            given_up: book.given_up_at(now),
            times,
            window,
            archive: book.archive_at(now),
        })
    }

    /// Searching bytes is far quicker than reading them as payments.
    pub fn may_match(&self, bytes: &[u8]) -> bool {
        self.needles.is_empty() || self.needles.iter().any(|needle| needle.find(bytes).is_some())
    }

    /// Of a payment that is both in memory and in the archive, only the verdict on the first counts.
    pub fn select(&self, payment: Payment, is_of_archive: bool) -> Option<Payment> {
        // The archive may have moved on since the excerpt was taken.
        let payment = if is_of_archive { payment.as_of(self.archive.through)? } else { payment };
        let payment =
            if is_of_archive { self.archive.retimings.applied_to(payment) } else { payment };
        let status = payment.status();
        let is_listed = match &payment.ruling {
            _ if !payment.is_payment() => false,
            Some(_) if self.query.only_denials => true,
            // The ledger has those that count all the same.
            Some(_) if status != Status::Denied || payment.is_overruled => false,
            None if payment.is_awaited => payment.arrival > self.given_up,
            // An increment that was allowed is in its payment's history.
            None if payment.increments.is_some() && self.id.is_none() => false,
            _ => self.archive.keeps(&payment) || (status == Status::Held && !is_of_archive),
        };
        (is_listed && self.matches(&payment)).then_some(payment)
    }

    /// Whether it has all that the query asks for.
    pub fn matches(&self, payment: &Payment) -> bool {
        self.times.contains(&payment.time)
            && (self.id.is_none() || payment.id_digest(&self.archive.digester()) == self.id)
            && (self.key.is_none() || self.position_of_key(payment).is_some())
            && self.query.status.is_none_or(|own| own == payment.status() || self.leads_on(payment))
            && self.has_met_control(payment)
    }

    /// The id of an allowed increment leads to the payment that it raised, which has the status.
    fn leads_on(&self, payment: &Payment) -> bool {
        self.id.is_some() && payment.increments.is_some() && payment.ruling.is_none()
    }

    /// `None` if it is asked for as part of a usage, and is none any more.
    pub fn statement(&self, payment: Payment) -> Option<Statement> {
        let mut counted = payment.counted().unwrap_or_default();
        if let Some(window) = self.window.as_ref().filter(|_| self.key.is_some()) {
            payment.counted().or((window.counts == Counts::Attempts).then_some(counted))?;
            counted = Amount::from_nanos(self.usage_of(&payment).unwrap_or(0)).unwrap_or_default();
        }
        let mut statement =
            Statement::of(self.archive.masked(payment), counted, self.archive.shift);
        statement.id = statement.id.or_else(|| self.query.id.clone());
        statement.ruling.take_if(|_| !self.query.only_denials);
        Some(statement)
    }

    fn position_of_key(&self, payment: &Payment) -> Option<usize> {
        let is_it = |(position, key): (usize, &Key)| match key {
            Key::Text(text) => self.query.key.as_ref() == Some(text),
            // Format 2 left no tombstone, so a key that no counter has any more may be an erased one.
            Key::Digest(digest) => {
                self.key == Some(*digest)
                    && payment.contributions.iter().any(|own| own.key() == Some(position))
            }
            Key::Handle(_) => false,
        };
        payment
            .keys
            .iter()
            .enumerate()
            .position(is_it)
            .filter(|_| payment.number > self.tombstone.erased)
    }

    fn has_met_control(&self, payment: &Payment) -> bool {
        let Some(name) = &self.query.control else { return true };
        let has_exceeded = |serial| {
            payment.grounds.iter().flat_map(|grounds| &grounds.exceeded).any(|own| own.0 == serial)
        };
        let is_denied_by =
            payment.grounds.as_ref().is_some_and(|grounds| grounds.denied_by.contains(name));
        match &self.window {
            _ if payment.is_awaited => false,
            Some(_) if self.key.is_some() => self.usage_of(payment).is_some(),
            Some(window) => {
                let counted =
                    || self.of_parts(payment, |part, _| window.has_counted(part).then_some(0));
                is_denied_by || has_exceeded(window.serial) || counted().is_some()
            }
            None => {
                let mut usages = payment.ruling.iter().flat_map(|ruling| &ruling.usages);
                is_denied_by || usages.any(|usage| usage.control == name && usage.is_exceeded())
            }
        }
    }

    /// The billionths that the payment has in the key's counter, or else in the control's one counter for all. `None` if
    /// no part of it is there.
    fn usage_of(&self, payment: &Payment) -> Option<i128> {
        let (window, position) = (self.window.as_ref()?, self.position_of_key(payment)?);
        self.of_parts(payment, |part, share| {
            Some(if window.contribution(part, position)?.is_summed() {
                share.amount.nanos()
            } else {
                0
            })
        })
    }

    /// The sum of what `of_part` gives. `None` if it gives nothing.
    fn of_parts(
        &self,
        payment: &Payment,
        of_part: impl Fn(&Counted<'_>, Share) -> Option<i128>,
    ) -> Option<i128> {
        // The record of an allowed increment only answers retries.
        let payment =
            Some(payment).filter(|own| own.increments.is_none() || own.ruling.is_some())?;
        let keys = self.archive.resets.keys_of(&self.archive.masked(payment.clone()));
        let parts = payment.parts(&keys);
        parts
            .iter()
            .filter_map(|(part, share)| of_part(part, *share))
            .reduce(|sum, nanos| sum + nanos)
    }
}
