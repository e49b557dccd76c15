//! A query, with all that it needs of the book at one moment.

use super::{Query, Statement, UnknownControl};
use crate::payment::{Key, Payment};
use crate::resets::Tombstone;
use crate::{Archive, Book, Status};
use controls::{BLOCK, Contribution, Counts, Digest, KeyDigest, UsageWindow};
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
    /// How far the book's time is ahead of the steady one.
    shift: i64,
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
                controls.view(now).usage_window(name).ok_or_else(|| UnknownControl(name.clone()))
            })
            .transpose()?;
        let mut times = query.from.map_or(Millis::MIN, |from| controls.steady(from))
            ..query.to.map_or(Millis::MAX, |to| controls.steady(to));
        if let Some(window) = window.as_ref().filter(|_| key.is_some()) {
            times.start = times.start.max(window.horizon);
        }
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
            times,
            shift: -controls.steady(0),
            window,
            archive: book.archive_at(now),
        })
    }

    /// Searching bytes is far quicker than reading them as payments.
    pub fn may_match(&self, bytes: &[u8]) -> bool {
        self.needles.is_empty() || self.needles.iter().any(|needle| needle.find(bytes).is_some())
    }

    /// Goes only by what never changes in a payment, so that its copies in memory and in the archive agree.
    pub fn select(&self, payment: Payment, is_of_archive: bool) -> Option<Payment> {
        // The archive may have moved on since the excerpt was taken.
        let payment = if is_of_archive { payment.as_of(self.archive.through)? } else { payment };
        let status = payment.status();
        let is_listed = match &payment.ruling {
            Some(_) if self.query.only_denials => true,
            // The ledger has the one that a shadow control would have denied.
            Some(_) if status != Status::Denied => false,
            _ => self.archive.keeps(&payment) || (status == Status::Held && !is_of_archive),
        };
        let digester = self.archive.digester();
        let is_match = is_listed
            && self.times.contains(&payment.time)
            && (self.id.is_none() || payment.id_digest(&digester) == self.id)
            && (self.key.is_none() || self.position_of_key(&payment).is_some())
            && self.has_met_control(&payment);
        is_match.then_some(payment)
    }

    /// `None` if it is asked for as part of a usage, and is none any more.
    pub fn statement(&self, payment: Payment) -> Option<Statement> {
        let mut counted = payment.counted().unwrap_or_default();
        if let Some((window, contribution)) = self.window.as_ref().zip(self.part_of_usage(&payment))
        {
            let share = Some(payment.share())
                .filter(|share| share.is_approved || window.counts == Counts::Attempts)?;
            counted = if contribution.is_summed() { share.amount } else { Amount::default() };
        }
        let mut statement = Statement::of(self.archive.masked(payment), counted, self.shift);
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
            Some(_) if self.key.is_some() => self.part_of_usage(payment).is_some(),
            Some(UsageWindow { serial, .. }) => {
                is_denied_by
                    || has_exceeded(*serial)
                    || payment.contributions.iter().any(|own| own.serial == *serial)
            }
            None => {
                let mut usages = payment.ruling.iter().flat_map(|ruling| &ruling.usages);
                is_denied_by || usages.any(|usage| usage.control == name && usage.is_exceeded())
            }
        }
    }

    /// How the payment is in the key's counter, or else in the control's one counter for all.
    fn part_of_usage(&self, payment: &Payment) -> Option<Contribution> {
        let (window, position) = (self.window.as_ref()?, self.position_of_key(payment)?);
        let is_in_counter = |own: &Contribution| {
            own.key().is_none_or(|key| key == position && payment.number > self.tombstone.reset)
        };
        let found = payment
            .contributions
            .iter()
            .copied()
            .find(|own| own.serial == window.serial && is_in_counter(own));
        found.filter(|_| payment.arrival >= window.period_start)
    }
}
