//! Makes the change that an event describes: in the payment's record, in the statistics and in the controls.

use super::sweep::Progress;
use crate::payment::{Fingerprint, Key, Payment};
use crate::payments::Found;
use crate::{Amendment, Book, Decision, Event, Recording, Request};
use controls::{Contributions, KeyDigest, Precedent, Ruling};
use smallvec::SmallVec;
use window::{Engine, Exceeded, Millis, Name, Transaction};

impl Book {
    /// The only way that a payment changes.
    pub fn apply(&mut self, event: &Event<'_>) {
        match event {
            Event::Recorded(recording) => self.apply_recording(recording),
            Event::Decided(request, decision) => self.apply_decision(request, decision),
            Event::Amended(found, amendment) => self.apply_amendment(found, *amendment),
            Event::KeyReset(key) => self.reset(key, false),
            Event::KeyErased(key) => {
                self.reset(key, true);
                self.controls.erase(key);
                self.payments.erase_denials(key);
            }
            Event::Cleared { at } => self.clear(*at),
        }
    }

    /// Records once more what has been answered under a wrong clock, or on another branch of the log. Nothing is refused,
    /// and an id that is known names the new transaction from now on.
    pub fn repeat_recording(&mut self, transactions: Vec<Transaction>, exceeded: Exceeded) {
        let (fingerprints, now) = (self.fingerprints(&transactions), self.steady_now());
        fingerprints.iter().flatten().for_each(|own| self.payments.release_id(&own.id, now));
        self.apply(&Event::Recorded(Recording { transactions, exceeded, fingerprints }));
    }

    /// Like [`Self::repeat_recording`], for a decision. Its answer was given, so that stays as it was.
    pub fn repeat_decision(&mut self, request: &Request, denied_by: &[Name]) {
        let fingerprint = Fingerprint::of(request.transaction(), &self.payments.digester);
        if let Some(own) = fingerprint.filter(|_| denied_by.is_empty()) {
            self.payments.release_id(&own.id, self.steady_now());
        }
        let judgement =
            self.controls.judge(request.transaction(), self.now(), Precedent::DeniedBy(denied_by));
        self.apply(&Event::Decided(request, &Decision { judgement, fingerprint }));
    }

    fn apply_recording(&mut self, Recording { transactions, exceeded, fingerprints }: &Recording) {
        let (arrival, has_controls) = (self.steady_now(), self.controls.has_any());
        let is_correctable =
            |transaction: &Transaction| transaction.id.is_some() && exceeded.is_empty();
        let handles =
            self.engine.add_all(transactions.iter().map(|each| (each, is_correctable(each))));
        if fingerprints.is_empty() && !has_controls {
            return;
        }
        let (mut handles, mut short_ids) = (&handles[..], SmallVec::<[_; 1]>::new());
        for (position, transaction) in transactions.iter().enumerate() {
            let (fingerprint, time) =
                (fingerprints.get(position).copied().flatten(), self.engine.time_of(transaction));
            let placement = self.engine.retains(transaction).then(|| self.engine.placement());
            let own_handles = placement
                .and_then(|_| handles.split_off(..transaction.keys.len()))
                .unwrap_or_default();
            let contributions = if has_controls {
                self.controls.record(transaction, time, exceeded.is_empty())
            } else {
                Contributions::new()
            };
            let keeps_keyed = has_controls && !self.payments.config.is_of_format_2();
            let (time, exceeded) = (self.controls.steady(time), *exceeded);
            if !contributions.is_empty() || (keeps_keyed && !transaction.keys.is_empty()) {
                let (number, sent) =
                    (self.payments.next_event(), Payment::of(transaction, fingerprint));
                let payment =
                    Payment { number, arrival, time, exceeded, placement, contributions, ..sent };
                self.payments.keep(&payment, fingerprint.as_ref().map(|own| &own.id));
            } else if let Some(own) = fingerprint {
                self.payments.scalars.last_short += 1;
                let (number, keys) = (
                    self.payments.scalars.last_short,
                    own_handles.iter().copied().map(Key::Handle).collect(),
                );
                let sent = Payment::without_text(transaction, fingerprint);
                self.payments.short.put(&Payment {
                    number,
                    arrival,
                    time,
                    exceeded,
                    placement,
                    keys,
                    ..sent
                });
                short_ids.push((own.id, number));
            }
        }
        // In a loop of their own, so that the processor can overlap their waits for memory.
        short_ids.iter().for_each(|(id, number)| self.payments.short.add_to_index(id, *number));
    }

    fn apply_decision(
        &mut self,
        request: &Request,
        Decision { judgement, fingerprint }: &Decision,
    ) {
        let (transaction, ruling, now) =
            (request.transaction(), &judgement.ruling, self.steady_now());
        let mut payment = Payment {
            number: self.payments.next_event(),
            arrival: now,
            time: now,
            is_decision: true,
            hold_for: request.hold_for().filter(|_| fingerprint.is_some()),
            grounds: ruling
                .is_denial()
                .then(|| self.controls.grounds(transaction, judgement).into()),
            contributions: self.controls.commit(transaction, judgement),
            ..Payment::of(transaction, *fingerprint)
        };
        if ruling.is_allowed() {
            self.engine.add(transaction, fingerprint.is_some());
            payment.placement = Some(self.engine.placement());
            self.payments.keep(&payment, fingerprint.as_ref().map(|own| &own.id));
        } else if fingerprint.is_some() {
            self.payments.scalars.last_denied += 1;
            self.payments.denied.insert(&Payment {
                number: self.payments.scalars.last_denied,
                arrival: now,
                time: now,
                is_decision: true,
                hold_for: payment.hold_for,
                grounds: payment.grounds.clone(),
                ..Payment::without_text(transaction, *fingerprint)
            });
        }
        if ruling.is_denial() {
            self.keep_denial(payment, ruling);
        }
    }

    fn keep_denial(&mut self, payment: Payment, ruling: &Ruling) {
        if self.payments.config.denials_kept > 0 {
            self.payments.denials.put(&Payment { ruling: Some(ruling.clone().into()), ..payment });
        }
        self.payments.trim_denied(self.side_allowance());
    }

    fn apply_amendment(
        &mut self,
        Found { payment: before, is_short }: &Found,
        amendment: Amendment,
    ) {
        let (mut after, now) = (before.clone(), self.steady_now());
        if self.payments.config.is_of_format_2()
            && after.arrival <= self.payments.short_forgotten(now)
        {
            after.placement = None;
        }
        self.payments.amend(&mut after, *is_short, amendment, now);

        let keys: SmallVec<[KeyDigest; 4]> = after.key_digests(&self.payments.digester).collect();
        let is_reset = |key: usize| {
            keys.get(key).is_some_and(|key| after.number < self.payments.resets.of(key).reset)
        };
        let mut contributions = after.contributions.clone();
        contributions.retain(|own| !own.key().is_some_and(is_reset));
        let counted = controls::Counted {
            time: after.time,
            arrival: after.arrival,
            keys: &keys,
            contributions: &contributions,
        };
        self.controls.change(counted, before.share(), after.share());

        let shift = -self.controls.steady(0);
        in_statistics(&mut self.engine, &after, shift, is_reset, |engine, counted| {
            engine.change(counted, before.counted(), after.counted());
        });
    }

    fn reset(&mut self, key: &str, is_erased: bool) {
        self.payments.reset(self.payments.digester.key(key), is_erased, self.steady_now());
        self.controls.reset(key);
        self.engine.reset(key);
    }

    fn clear(&mut self, at: Millis) {
        let mut empty = Engine::with_secret(*self.engine.config(), self.engine.secret());
        empty.advance(at);
        let forgotten = (std::mem::replace(&mut self.engine, empty), self.payments.clear());
        self.controls.clear(at);
        self.sweep = Progress::after(0);
        self.sweep.garbage = Some(Box::new(forgotten));
    }
}

/// Tells `act` where a payment is in the statistics, if it has been there. `shift` is how far their time is ahead of the
/// steady one.
pub(super) fn in_statistics(
    engine: &mut Engine,
    payment: &Payment,
    shift: i64,
    is_reset: impl Fn(usize) -> bool,
    act: impl FnOnce(&mut Engine, window::Counted<'_>),
) {
    let Some(placement) = payment.placement else { return };
    let name = |(position, key): (usize, &Key)| match key {
        Key::Text(text) => (!is_reset(position)).then(|| text.clone()),
        Key::Handle(handle) => engine.key_name(*handle).cloned(),
        Key::Digest(_) => None,
    };
    let keys: SmallVec<[Name; 4]> = payment.keys.iter().enumerate().filter_map(name).collect();
    act(
        engine,
        window::Counted {
            time: payment.time + shift,
            placement,
            currency: payment.currency,
            keys: &keys,
        },
    );
}
