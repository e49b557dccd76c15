//! Voids, captures, clearings, reversals, resets and erasure.

use super::control::Ask;
use super::{Life, NaiveControls, Payment, State};
use controls::KeyInUse;
use payments::{Amendment, Correction, CorrectionFault, EventKind, NetworkEvent};
use std::sync::Arc;
use window::{Amount, Millis, Name, Transaction};

impl NaiveControls {
    /// Returns whether it is an event that waits for its payment.
    pub fn correct(&mut self, correction: &Correction) -> Result<bool, CorrectionFault> {
        let id = correction.id().cloned();
        let holder = self.payment(&id).or(self.denied_decision(&id)).or(self.awaited(&id)).cloned();
        let (id_retention, ledger_retention) =
            (self.config.id_retention, self.config.id_retention.max(self.config.correction_period));
        let amendment = match (correction, &holder) {
            (Correction::Reset { key }, _) => {
                self.reset(key);
                None
            }
            (Correction::Report { event, .. }, None) => Some(Amendment::Reported(event.clone())),
            (Correction::Report { .. }, Some(holder)) => holder.life.amendment_for(correction)?,
            (_, Some(holder)) if holder.state() == State::Denied => {
                return Err(CorrectionFault::Denied);
            }
            (_, Some(holder)) if holder.state() != State::Awaited => {
                holder.life.amendment_for(correction)?
            }
            _ => return Err(CorrectionFault::Unknown { id_retention, ledger_retention }),
        };
        amendment.into_iter().for_each(|amendment| self.deliver(&id, self.now, amendment));
        Ok(self.payment(&id).or(self.denied_decision(&id)).is_none() && self.awaited(&id).is_some())
    }

    #[allow(dead_code, reason = "only the simulation asks")]
    pub fn has_awaited(&self) -> bool {
        !self.awaited.is_empty()
    }

    fn awaited(&self, id: &Option<Name>) -> Option<&Arc<Payment>> {
        self.awaited.iter().find(|payment| payment.sent.id == *id)
    }

    /// To the payment, or else to its denial, or else to the events that wait.
    fn deliver(&mut self, id: &Option<Name>, at: Millis, amendment: Amendment) {
        if let Some(payment) = self.payment(id) {
            return self.amend(payment.number, at, amendment);
        }
        if let Some(denied) = self.denied.iter_mut().rfind(|own| own.sent.id == *id) {
            if let Amendment::Reported(NetworkEvent {
                kind: EventKind::Clearing { amount, .. },
                ..
            }) = amendment
            {
                let denied = denied.clone();
                return self.clear_denied(&denied, amount, (at, amendment));
            }
            Arc::make_mut(denied).note(at, 0, amendment);
            return self.forget();
        }
        let earlier = self.awaited.extract_if(.., |own| own.sent.id == *id).next();
        let sent = Transaction { id: id.clone(), ..Transaction::default() };
        let mut awaited = self.new_payment(&Ask::of(&sent, self.now, self.now), Vec::new());
        awaited.life.lapse = Some(State::Awaited);
        earlier.into_iter().for_each(|earlier| {
            (awaited.life, awaited.history) = (earlier.life.clone(), earlier.history.clone())
        });
        awaited.note(at, 0, amendment);
        self.awaited.push(awaited.into());
    }

    fn clear_denied(
        &mut self,
        denied: &Payment,
        amount: Amount,
        (at, clearing): (Millis, Amendment),
    ) {
        self.overrule(denied);
        let cleared = Transaction {
            amount,
            keys: denied.keys.iter().cloned().collect(),
            ..denied.sent.clone()
        };
        let ask = Ask { was_attempted: true, ..Ask::of(&cleared, denied.time, self.now) };
        let counters = self.count(self.last_event + 1, &ask, true);
        let (number, mut life) = (self.next_event(), Life::of(denied.sent.amount, false));
        life.lapse = Some(State::Denied);
        let mut payment = Payment {
            number,
            arrival: self.now,
            counters,
            life,
            history: Vec::new(),
            has_lost_key: false,
            is_placed: true,
            ..denied.clone()
        };
        payment.note(at, 0, clearing);
        self.news.push((number, Some((denied.time, cleared)), Some(amount)));
        self.payments.push(payment.clone().into());
        self.count_in_drafts(&payment, number);
        self.deliver_all(&denied.sent.id, denied.history.clone());
    }

    pub(super) fn overrule(&mut self, denied: &Payment) {
        self.denied.retain(|own| own.number != denied.number);
        self.denials
            .iter_mut()
            .filter(|own| own.number == denied.number)
            .for_each(|own| Arc::make_mut(own).is_overruled = true);
    }

    /// Those that the payment or its denial can take.
    pub(super) fn deliver_all(&mut self, id: &Option<Name>, events: Vec<(Millis, Amendment)>) {
        for (at, amendment) in events {
            let holder = self.payment(id).or(self.denied_decision(id));
            if matches!((&amendment, holder), (Amendment::Reported(event), Some(own)) if own.life.lacks(event) == Ok(true))
            {
                self.deliver(id, at, amendment);
            }
        }
    }

    /// The events that wait for this id, if a payment with this life can take them all.
    pub fn take_awaited(&mut self, id: &Option<Name>, life: &Life) -> Vec<(Millis, Amendment)> {
        let fits = |own: &mut Arc<Payment>| {
            id.is_some()
                && own.sent.id == *id
                && own.life.events.iter().all(|event| life.lacks(event).is_ok())
        };
        self.awaited.extract_if(.., fits).next().map(|own| own.history.clone()).unwrap_or_default()
    }

    pub fn catch_up(&mut self, id: &Option<Name>) {
        if let Some(holder) = self.payment(id).or(self.denied_decision(id)).cloned() {
            let events = self.take_awaited(id, &holder.life);
            self.deliver_all(id, events);
        }
    }

    pub fn erase(&mut self, key: &Name) -> Result<(), KeyInUse> {
        if self.blocks.iter().any(|own| own.key == key) {
            return Err(KeyInUse::Blocked);
        }
        for control in &self.controls {
            let lists = control
                .overrides
                .iter()
                .flat_map(|own| own.value.allow_only.iter().chain(&own.value.deny_any));
            let mut named = [control, control.latest()]
                .into_iter()
                .flat_map(|own| super::listed_keys(own.definition()));
            if named.any(|own| own == key) || lists.into_iter().any(|list| list.contains(key)) {
                return Err(KeyInUse::Named(control.definition().name.clone()));
            }
        }
        self.reset(key);
        self.ended_blocks.retain(|own| own.key != key);
        for control in &mut self.controls {
            control.for_both(|control| {
                control.overrides.retain(|own| own.key != key);
                control.ended_overrides.retain(|own| own.key != key && !control.has_own_lists);
            });
        }
        self.denials.retain(|denial| !denial.keys.contains(key));
        for payment in self
            .payments
            .iter_mut()
            .chain(&mut self.denied)
            .filter(|payment| payment.keys.contains(key))
        {
            let payment = Arc::make_mut(payment);
            payment.keys.retain(|own| own != key);
            payment.has_lost_key = true;
        }
        Ok(())
    }

    pub(super) fn amend(&mut self, number: u64, at: Millis, amendment: Amendment) {
        self.next_event();
        let payment =
            Arc::make_mut(self.payments.iter_mut().find(|own| own.number == number).unwrap());
        payment.note(at, self.now - payment.arrival, amendment);
        let (parts, counted) = (payment.life.parts(number), payment.life.counted());
        for control in &mut self.controls {
            control.for_both(|control| {
                for entry in &mut control.entries {
                    if let Some((_, nanos)) =
                        parts.iter().find(|(number, _)| *number == entry.payment)
                    {
                        (entry.nanos, entry.is_void) = (*nanos, counted.is_none());
                    }
                }
            });
        }
        self.news.push((number, None, counted));
        self.forget();
    }

    fn reset(&mut self, key: &Name) {
        let (number, own) = (self.next_event(), Some(key.clone()));
        self.resets.insert(key.clone(), number);
        for control in &mut self.controls {
            control.for_both(|control| {
                control.entries.retain(|entry| entry.key != own);
                control.periods.remove(&own);
            });
        }
    }
}

impl Payment {
    /// `age` is how long ago it arrived.
    pub(super) fn note(&mut self, at: Millis, age: Millis, amendment: Amendment) {
        self.life.amend(&amendment, age);
        self.history.push((at, amendment));
    }
}
