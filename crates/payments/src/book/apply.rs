//! Makes the change that an event describes: in the payment's record, in the statistics and in the controls.

use super::amend::in_statistics;
use super::sweep::Progress;
use crate::event::Plan;
use crate::life::Amended;
use crate::payment::{Id, Key, Payment};
use crate::{Amendment, Book, Change, Decision, Event, Recording, Request};
use controls::{Contributions, ControlUsage, Digest, Judgement, Ruling, Watch};
use smallvec::SmallVec;
use window::{Engine, Exceeded, Millis, Name, Transaction};

impl Book {
    /// The only way that a payment changes.
    pub fn apply(&mut self, event: &Event<'_>) {
        match event {
            Event::Recorded(recording) => self.apply_recording(recording),
            Event::Decided(request, decision) => self.apply_decision(request, decision),
            Event::Amended(found, amendment) => {
                self.amend(found, self.amended(amendment.clone()));
            }
            Event::Unmatched(id, event) => {
                let reported = self.amended(Amendment::Reported(event.clone()));
                match self.denied_with_text(&self.payments.digester.digest(id)) {
                    Some(denied) => self.amend_denied(denied, reported),
                    None => self.payments.await_event(id, reported),
                }
            }
            Event::KeyReset(key) => {
                self.reset(key, false);
                self.note(&Change::KeyReset { key: Some(key.clone()) });
            }
            Event::KeyErased(key) => {
                let erased_before =
                    self.payments.resets.of(&self.payments.digester.key(key)).erased;
                self.reset(key, true);
                self.controls.erase(key, erased_before);
                self.payments.erase_denials(key);
                self.feed.trail.erase(key);
                self.note(&Change::KeyErased);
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
        let Some(decision) = self.decide_again(request, denied_by) else { return };
        if let (Some(own), Plan::New { overruled: None, .. }, []) =
            (decision.fingerprint, &decision.plan, denied_by)
        {
            self.payments.release_id(&own.id, self.steady_now());
        }
        self.apply(&Event::Decided(request, &decision));
    }

    /// Applies a decision, and gives the answer with the figures as they are then.
    pub fn conclude(&mut self, request: &Request, decision: Decision) -> Ruling {
        let is_plain = match &decision.plan {
            Plan::Retry => return decision.judgement.ruling,
            Plan::New { parent: None, overruled: None } => self.payments.awaited.len() == 0,
            Plan::New { parent: Some(parent), .. } => parent
                .payment
                .history
                .iter()
                .all(|own| matches!(own.amendment, Amendment::Incremented { .. })),
            _ => false,
        };
        self.apply(&Event::Decided(request, &decision));
        let Decision { judgement: Judgement { mut ruling, .. }, judged, .. } = decision;
        if !is_plain {
            self.controls.refresh(judged.as_deref().unwrap_or(request.transaction()), &mut ruling);
        }
        ruling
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
            let (contributions, warnings) = if has_controls {
                let (number, watch) =
                    (self.payments.scalars.last_event + 1, self.controls.watch(transaction));
                let contributions =
                    self.controls.record(transaction, time, exceeded.is_empty(), number);
                (contributions, self.warnings(number, transaction, watch))
            } else {
                (Contributions::new(), Vec::new())
            };
            let keeps_keyed = has_controls && !self.payments.config.is_of_format_2();
            let (time, exceeded) = (self.controls.steady(time), *exceeded);
            if !contributions.is_empty() || (keeps_keyed && !transaction.keys.is_empty()) {
                let (number, sent) =
                    (self.payments.next_event(), Payment::of(transaction, fingerprint));
                let actor = self.actor.clone();
                let payment = Payment {
                    number,
                    arrival,
                    time,
                    exceeded,
                    placement,
                    contributions,
                    actor,
                    warnings,
                    ..sent
                };
                self.payments.keep(&payment, fingerprint.as_ref().map(|own| &own.id));
                self.count_in_drafts(&payment, None);
                self.note_running();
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
        if self.payments.awaited.len() > 0 {
            fingerprints.iter().flatten().for_each(|own| self.catch_up(&own.id, Vec::new()));
        }
    }

    fn apply_decision(&mut self, request: &Request, decision: &Decision) {
        let (Decision { judgement, fingerprint, .. }, now) = (decision, self.steady_now());
        let (asked, judged, ruling) =
            (request.transaction().amount, decision.judged(request), &judgement.ruling);
        let forced =
            self.amended(Amendment::Forced { amount: asked, hold_for: request.hold_for() });
        let (parent, overruled) = match &decision.plan {
            Plan::Retry => return,
            Plan::Force(found) => return drop(self.amend(found, forced)),
            Plan::New { parent, overruled } => (parent.as_deref(), overruled.as_deref()),
        };
        let number = self.payments.next_event();
        let is_warning = ruling.usages.iter().any(ControlUsage::is_warning);
        let watch = if is_warning { self.controls.watch(judged) } else { Watch::default() };
        let mut payment = Payment {
            number,
            arrival: now,
            time: self.controls.steady(judgement.time),
            is_decision: true,
            amount: asked,
            approved: (judged.amount != asked && !request.is_forced()).then_some(judged.amount),
            hold_for: request.hold_for().filter(|_| fingerprint.is_some()),
            is_forced: request.is_forced(),
            increments: request.increments.clone(),
            grounds: (ruling.is_denial() || !ruling.blocked_keys.is_empty())
                .then(|| self.controls.grounds(judged, judgement).into()),
            contributions: self.controls.commit(judged, judgement, number),
            warnings: self.warnings(number, judged, watch),
            actor: self.actor.clone(),
            ..Payment::of(judged, *fingerprint)
        };
        let id = fingerprint.as_ref().map(|own| &own.id);
        if ruling.is_denial() {
            self.list_denial(&payment, ruling);
        }
        if !ruling.is_allowed() {
            self.keep_denied(payment);
        } else if let Some(parent) = parent {
            let raise = Amendment::Incremented {
                id: judged.id.clone().unwrap_or_default(),
                amount: judged.amount,
                hold_for: request.hold_for(),
            };
            let raise = Amended {
                time: payment.time,
                was_attempted: overruled.is_some(),
                contributions: std::mem::take(&mut payment.contributions),
                ..self.amended(raise)
            };
            self.payments.keep(&payment, id);
            self.amend(parent, raise);
        } else {
            if let Some(denied) = overruled {
                (payment.grounds, payment.hold_for, payment.is_forced) =
                    (denied.grounds.clone(), denied.hold_for, false);
                // The grounds name keys by their positions, which are those of the denial.
                if let Some(grounds) =
                    payment.grounds.as_mut().filter(|_| denied.content != payment.content)
                {
                    (grounds.exceeded, grounds.blocked) = Default::default();
                }
                payment.history.push(Amended { number: payment.number, ..forced });
            }
            self.begin(payment, judged, id);
        }
        overruled
            .filter(|first| first.was_denied())
            .into_iter()
            .for_each(|denied| self.payments.overrule(denied));
        if let Some(id) = id.filter(|_| {
            parent.is_none() && (overruled.is_some() || self.payments.awaited.len() > 0)
        }) {
            self.catch_up(id, overruled.map(|denied| denied.history.clone()).unwrap_or_default());
        }
        if ruling.is_denial() {
            self.payments.trim_denied(self.side_allowance());
        }
        self.note_running();
    }

    /// Puts a payment that the controls have counted into the statistics and the ledger.
    pub(super) fn begin(
        &mut self,
        mut payment: Payment,
        counted: &Transaction,
        id: Option<&Digest>,
    ) {
        payment.placement = Some(self.engine.placement());
        if payment.time == payment.arrival {
            self.engine.add(counted, id.is_some());
        } else {
            in_statistics(
                &mut self.engine,
                &payment,
                -self.controls.steady(0),
                |_| false,
                |engine, place| engine.change(place, None, Some(counted.amount)),
            );
        }
        self.payments.keep(&payment, id);
        self.count_in_drafts(&payment, None);
    }

    fn list_denial(&mut self, payment: &Payment, ruling: &Ruling) {
        let denial = || Payment { ruling: Some(ruling.clone().into()), ..payment.clone() };
        match self.payments.config.denials_kept {
            0 => self.payments.lose_denial(payment),
            _ => self.payments.add_denial(&denial()),
        }
        if !ruling.is_allowed() && self.controls.has_drafts() {
            self.count_in_drafts(&denial(), None);
        }
    }

    fn keep_denied(&mut self, payment: Payment) {
        if payment.id != Id::None {
            self.payments.scalars.last_denied += 1;
            let (number, denial) = (self.payments.scalars.last_denied, Some(payment.number));
            self.payments.denied.insert(&Payment {
                number,
                denial,
                contributions: Contributions::new(),
                warnings: Vec::new(),
                actor: None,
                ..payment
            });
        }
    }

    fn reset(&mut self, key: &str, is_erased: bool) {
        self.payments.reset(self.payments.digester.key(key), is_erased, self.steady_now());
        self.payments.reset_in_short(key);
        self.controls.reset(key);
        self.engine.reset(key);
    }

    fn clear(&mut self, at: Millis) {
        let mut empty = Engine::with_secret(*self.engine.config(), self.engine.secret());
        empty.advance(at);
        let forgotten = (std::mem::replace(&mut self.engine, empty), self.payments.clear());
        self.controls.clear(at);
        self.payments.leaps = self.controls.leaps().clone();
        self.sweep = Progress::after(0);
        self.sweep.garbage = Some(Box::new(forgotten));
        self.note(&Change::Cleared);
    }
}
