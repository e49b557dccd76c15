//! Adds to a payment's history, and tells both views what it counts for from then on.

use crate::Book;
use crate::life::{Amended, Amendment, EventKind, NetworkEvent};
use crate::payment::{Key, Payment, Warning};
use crate::payments::Found;
use controls::{Digest, Precedent, Share, Terms, Watch};
use smallvec::SmallVec;
use window::{Engine, Name, Transaction};

impl Book {
    /// An amendment that the present actor makes now.
    pub(super) fn amended(&self, amendment: Amendment) -> Amended {
        Amended { actor: self.actor.clone(), ..Amended::new(0, self.steady_now(), amendment) }
    }

    /// Those that the event with this number has given, now that the controls have counted its transaction.
    pub(super) fn warnings(
        &mut self,
        number: u64,
        counted: &Transaction,
        watch: Watch,
    ) -> Vec<Warning> {
        let warning = |mut usage: controls::ControlUsage| {
            self.payments.scalars.last_warning = number;
            Warning { key: usage.key.take().map(|key| self.payments.digester.key(&key)), usage }
        };
        self.controls.crossed(counted, watch).into_iter().map(warning).collect()
    }

    /// Gives the payment as it is then. The controls in force must have counted an increment in full already.
    pub(super) fn amend(
        &mut self,
        Found { payment: before, is_short }: &Found,
        amended: Amended,
    ) -> Payment {
        let (mut after, now) = (before.clone(), self.steady_now());
        if self.payments.config.is_of_format_2()
            && after.arrival <= self.payments.short_forgotten(now)
        {
            after.placement = None;
        }
        let keys = self.payments.resets.keys_of(before);
        let mut shares: SmallVec<[Share; 2]> =
            before.parts(&keys).iter().map(|(_, share)| *share).collect();
        let earlier = shares.len();
        if let Amendment::Incremented { amount, .. } = amended.amendment {
            shares.push(Share { amount, is_approved: true });
            let reach = &mut self.payments.scalars.increment_reach;
            *reach = (*reach).max(now - before.arrival);
        }
        let amended = Amended { actor: amended.actor.filter(|_| !is_short), ..amended };
        self.payments.amend(&mut after, *is_short, amended, now);
        let raised = after
            .counted()
            .filter(|amount| self.controls.has_warnings() && Some(*amount) > before.counted());
        let raised = raised.map(|amount| Transaction { amount, ..after.transaction() });
        let watch = raised.map(|raised| (self.controls.watch(&raised), raised));
        if *is_short && after.counted().is_none() {
            self.spell_keys_out(&mut after);
        }
        let parts = after.parts(&keys).into_iter().zip(shares).enumerate();
        for (place, ((part, share), former)) in parts.filter(|_| !is_short) {
            if place == earlier && self.controls.has_drafts() {
                self.controls.count_in_drafts(&part, former, None);
            }
            self.controls.change(&part, former, share);
        }
        if !is_short {
            let warnings =
                watch.map(|(watch, raised)| self.warnings(after.revision(), &raised, watch));
            self.payments.point_to(&after, warnings.unwrap_or_default(), now);
        }
        let (shift, is_reset) =
            (-self.controls.steady(0), |key: usize| !is_short && after.number < keys[key].reset);
        in_statistics(&mut self.engine, &after, shift, is_reset, |engine, counted| {
            engine.change(counted, before.counted(), after.counted());
        });
        after
    }

    /// A handle may go to another key once its transaction has left the statistics, and a clearing can bring that back.
    fn spell_keys_out(&mut self, short: &mut Payment) {
        for key in &mut short.keys {
            if let Key::Handle(handle) = key {
                let name = self.engine.key_name(*handle).cloned();
                *key = name.map_or(Key::Digest(Default::default()), Key::Text);
                let last = &mut self.payments.scalars.last_short_with_text;
                *last = short.number.max(*last);
            }
        }
        self.payments.short.put(short);
    }

    /// The record of a denied id, unless it is of format 2 and so cannot be counted.
    pub(super) fn denied_with_text(&self, id: &Digest) -> Option<Payment> {
        self.payments.find_denied(id, self.steady_now()).filter(|denied| !denied.is_migrated)
    }

    /// A clearing has a denied payment count, at the time of its denial. A reversal stays with it in case it does.
    pub(super) fn amend_denied(&mut self, mut denied: Payment, amended: Amended) {
        let Some(&NetworkEvent { kind: EventKind::Clearing { amount, .. }, .. }) = amended.event()
        else {
            denied.history.push(Amended { number: denied.number, ..amended });
            self.payments.denied.put(&denied);
            return self.payments.trim_denied(self.side_allowance());
        };
        self.payments.overrule(&denied);
        let (cleared, id) = (
            Transaction { amount, ..denied.transaction() },
            denied.id_digest(&self.payments.digester),
        );
        let terms = Terms {
            time: Some(denied.time - self.controls.steady(0)),
            was_attempted: true,
            ..Terms::default()
        };
        let judgement = self.controls.judge(&cleared, self.now(), Precedent::Approved, terms);
        let (number, reversals) = (self.payments.next_event(), std::mem::take(&mut denied.history));
        denied.keys.retain(|key| key.text().is_some());
        let watch = self.controls.watch(&cleared);
        let payment = Payment {
            number,
            arrival: self.steady_now(),
            contributions: self.controls.count_judged(&cleared, &judgement, number),
            warnings: self.warnings(number, &cleared, watch),
            denial: None,
            history: vec![Amended { number, ..amended }],
            ..denied
        };
        self.begin(payment, &cleared, id.as_ref());
        id.iter().for_each(|id| self.apply_reported(id, reversals.clone()));
    }

    /// Applies the events that came before the payment with this id did: those of its `denial`, and those that wait.
    pub(super) fn catch_up(&mut self, id: &Digest, of_denial: Vec<Amended>) {
        self.apply_reported(id, of_denial);
        let found = self.payments.awaited.find(id).and_then(|_| {
            self.payments
                .find(id, self.steady_now())
                .map(|found| found.payment)
                .or_else(|| self.denied_with_text(id))
        });
        let waiting = found.map(|payment| self.payments.take_awaited(id, &payment));
        self.apply_reported(id, waiting.unwrap_or_default());
    }

    fn apply_reported(&mut self, id: &Digest, events: Vec<Amended>) {
        for amended in events {
            let is_lacking = |payment: &Payment| {
                amended.event().is_some_and(|event| payment.lacks(event) == Ok(true))
            };
            match self.payments.find(id, self.steady_now()) {
                Some(found) if is_lacking(&found.payment) => drop(self.amend(&found, amended)),
                Some(_) => {}
                None => self
                    .denied_with_text(id)
                    .filter(is_lacking)
                    .into_iter()
                    .for_each(|denied| self.amend_denied(denied, amended.clone())),
            }
        }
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
