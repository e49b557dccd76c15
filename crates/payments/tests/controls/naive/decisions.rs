//! Decisions, their retries, and transactions that are recorded without one.

use super::{NaiveControls, Payment, Route, State, Verdict, holds_at};
use controls::{BLOCK, Mode, Reasons};
use payments::{DecisionFault, Request};
use std::collections::BTreeSet;
use std::sync::Arc;
use window::{Millis, Name, Transaction};

impl NaiveControls {
    pub fn decide(&mut self, request: &Request) -> Result<Verdict, DecisionFault> {
        let (sent, correction_period) = (request.transaction(), self.config.correction_period);
        if let Some(first) = self.payment(&sent.id).or(self.denied_decision(&sent.id)) {
            return self.retry(request, first);
        }
        match request.hold_for() {
            Some(hold) if hold.millis() == 0 => Err(DecisionFault::EmptyHold),
            Some(hold) if hold > correction_period => {
                Err(DecisionFault::HoldTooLong { correction_period })
            }
            _ => {
                let sorted = BTreeSet::from_iter(self.denying(sent, self.now));
                Ok(self.settle(request, sorted.into_iter().collect()))
            }
        }
    }

    /// Makes a new decision, with this outcome.
    pub fn settle(&mut self, request: &Request, denied_by: Vec<Name>) -> Verdict {
        let (sent, is_allowed) = (request.transaction(), denied_by.is_empty());
        self.is_set_up = true;
        let (counters, reasons): (Vec<u64>, Vec<Reasons>) = (self.applying(sent))
            .map(|(control, key)| (control.counters, control.reasons(&key, self.now, Some(sent))))
            .unzip();
        let counted = self.count(sent, self.now, is_allowed);
        self.next_event();
        let mut verdict = self.verdict(sent, denied_by, &reasons);
        if !verdict.denied_by.contains(&BLOCK.into()) {
            // A decision that is repeated with its first outcome may meet a block that it did not meet then.
            verdict.blocked_keys.clear();
        }
        for control in &mut self.controls {
            let name = &control.listed.definition.name;
            let own = || verdict.stands.iter().filter(|stand| stand.control.0 == *name);
            control.tally.applied += u64::from(own().count() > 0);
            control.tally.exceeded += u64::from(own().any(|stand| stand.is_exceeded()));
        }
        let hold_for = request.hold_for().filter(|_| sent.id.is_some());
        let state =
            if is_allowed { hold_for.map_or(State::Counts, State::Held) } else { State::Denied };
        let payment = Arc::new(Payment {
            route: Route::Decision { hold_for, first: verdict.clone(), counters },
            state,
            ..counted
        });
        if !is_allowed || verdict.stands.iter().any(|stand| stand.is_exceeded()) {
            self.denials.push(payment.clone());
        }
        if is_allowed {
            self.payments.push(payment);
        } else if sent.id.is_some() {
            self.denied.push(payment);
        }
        self.forget();
        verdict
    }

    /// Gives its number if the ledger keeps it. `is_live` says that the statistics take it.
    pub fn record(
        &mut self,
        sent: &Transaction,
        time: Millis,
        exceeded: &[bool],
        is_live: bool,
    ) -> Option<u64> {
        let is_allowed = !exceeded.contains(&true);
        let counted = self.count(sent, time, is_allowed);
        if counted.counters.is_empty()
            && (!is_live || self.controls.is_empty() || sent.keys.is_empty())
        {
            return None;
        }
        let state = if is_allowed { State::Counts } else { State::Denied };
        self.payments
            .push(Payment { route: Route::Recorded(exceeded.to_vec()), state, ..counted }.into());
        Some(self.next_event())
    }

    fn retry(&self, request: &Request, payment: &Payment) -> Result<Verdict, DecisionFault> {
        let sent = request.transaction();
        let (first, counters) = match &payment.route {
            Route::Decision { hold_for, first, counters }
                if payment.sent == *sent && *hold_for == request.hold_for() =>
            {
                (first, counters)
            }
            _ => return Err(DecisionFault::IdConflict),
        };
        if matches!(payment.state, State::Voided | State::Expired) {
            return Err(DecisionFault::Voided);
        }
        let first_reasons = self.applying(sent).map(|(control, key)| {
            let mut then = first.stands.iter().zip(counters);
            let same = then.find(|(stand, own)| **own == control.counters && stand.key == key);
            same.map_or(Reasons::default(), |(stand, _)| stand.reasons)
        });
        let present = self.verdict(sent, first.denied_by.clone(), &Vec::from_iter(first_reasons));
        Ok(Verdict { blocked_keys: first.blocked_keys.clone(), is_retry: true, ..present })
    }

    fn applying(
        &self,
        sent: &Transaction,
    ) -> impl Iterator<Item = (&super::Control, Option<Name>)> {
        self.controls
            .iter()
            .flat_map(|control| control.keys_of(sent).into_iter().map(move |key| (control, key)))
    }

    fn blocked_keys(&self, sent: &Transaction, at: Millis) -> Vec<Name> {
        let is_blocked = |key: &&Name| {
            self.blocks.iter().any(|block| block.key == *key && holds_at(block.until, at))
        };
        sent.keys.iter().filter(is_blocked).filter(|_| sent.amount.nanos() >= 0).cloned().collect()
    }

    /// What would deny it at the time `at`, if nothing happened until then.
    fn denying(&self, sent: &Transaction, at: Millis) -> impl Iterator<Item = Name> {
        let exceeded = self.applying(sent).filter(move |(control, key)| {
            control.definition().mode == Mode::Enforce
                && control.reasons(key, at, Some(sent)) != Reasons::default()
        });
        let block = self.blocked_keys(sent, at).first().map(|_| BLOCK.into());
        block.into_iter().chain(exceeded.map(|(control, _)| control.definition().name.clone()))
    }

    /// Tries every moment when anything changes.
    fn retry_at(&self, sent: &Transaction) -> Option<Millis> {
        let mut moments = BTreeSet::from([self.now]);
        moments.extend(self.blocks.iter().filter_map(|block| block.until));
        for (control, key) in self.applying(sent) {
            let own = control.entries.iter().filter(|entry| entry.key == key);
            moments.extend(own.map(|entry| control.leaves_at(entry)));
            moments.extend(control.overrides.iter().filter_map(|replaced| replaced.until));
        }
        moments.into_iter().find(|moment| self.denying(sent, *moment).next().is_none())
    }

    fn verdict(&self, sent: &Transaction, denied_by: Vec<Name>, reasons: &[Reasons]) -> Verdict {
        let stands = self.applying(sent).zip(reasons);
        Verdict {
            at: self.now,
            retry_at: denied_by.first().and_then(|_| self.retry_at(sent)),
            denied_by,
            blocked_keys: self.blocked_keys(sent, self.now),
            stands: stands
                .map(|((control, key), why)| control.stand(key, self.now, *why))
                .collect(),
            is_retry: false,
        }
    }

    /// Gives its record, with the number of the next event. The route and the state are yet to be set.
    fn count(&mut self, sent: &Transaction, time: Millis, is_allowed: bool) -> Payment {
        let (number, shared, mut counters) =
            (self.last_event + 1, Arc::new(sent.clone()), Vec::new());
        for control in &mut self.controls {
            if control.count(number, &shared, [time, self.now], is_allowed) {
                counters.push(control.counters);
            }
        }
        let keys = BTreeSet::from_iter(sent.keys.iter().cloned()).into_iter().collect();
        let (route, state, history) = (Route::Recorded(Vec::new()), State::Counts, Vec::new());
        Payment {
            number,
            sent: sent.clone(),
            arrival: self.now,
            time,
            route,
            state,
            amount: sent.amount,
            keys,
            counters,
            history,
        }
    }
}
