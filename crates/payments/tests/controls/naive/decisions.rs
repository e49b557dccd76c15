//! Decisions, their retries, and transactions that are recorded without one.

use super::control::Ask;
use super::life::Raise;
use super::{Life, NaiveControls, Payment, Route, State, Verdict};
use controls::BLOCK;
use payments::{Amendment, Approval, CorrectionFault, DecisionFault, IncrementFault, Request};
use std::collections::BTreeSet;
use std::sync::Arc;
use window::{Amount, Millis, Name, Transaction, TransactionFault};

/// What is judged, and the payment that it raises.
type Case = (Ask, Option<Arc<Payment>>);

impl NaiveControls {
    pub fn decide(&mut self, request: &Request) -> Result<Verdict, DecisionFault> {
        let (ask, _) = self.case(request)?;
        self.judge(request).map(|verdict| self.with_present_figures(&ask, verdict))
    }

    /// Its figures have the amount added, and nothing that would follow from it.
    pub fn dry_run(&self, request: &Request) -> Result<Verdict, DecisionFault> {
        self.clone().judge(request)
    }

    /// Makes a decision once more, with the answer that it had.
    pub fn repeat(&mut self, request: &Request, denied_by: Vec<Name>) {
        let (id, before) = (&request.transaction().id, self.clone());
        let is_known = self.payment(id).or(self.denied_decision(id)).is_some();
        if request.is_forced() && is_known && self.judge(request).is_ok() {
            return;
        }
        *self = before;
        if let Ok(case) = self.case(request) {
            if denied_by.is_empty() {
                self.release_id(id);
            }
            self.settle(request, case, None, Some(denied_by));
        }
    }

    /// An increment has its payment's keys and currency here.
    pub fn case(&self, request: &Request) -> Result<Case, IncrementFault> {
        let mut sent = request.transaction().clone();
        if request.increments.is_none() {
            return Ok((Ask::of(&sent, self.now, self.now), None));
        }
        let unknown = self
            .denied_decision(&request.increments)
            .map_or(IncrementFault::Unknown, |_| IncrementFault::Denied);
        let parent = self.payment(&request.increments).ok_or(unknown)?;
        return_if(sent.amount.nanos() < 0, IncrementFault::Negative)?;
        return_if(parent.life.is_refund || parent.increments.is_some(), IncrementFault::NoPayment)?;
        return_if(parent.state() == State::Denied, IncrementFault::Denied)?;
        return_if(parent.has_lost_key, IncrementFault::KeysUnknown)?;
        return_if(
            !sent.keys.is_empty() && sent.keys[..] != parent.keys,
            IncrementFault::OtherKeys,
        )?;
        return_if(
            sent.currency.is_some() && sent.currency != parent.sent.currency,
            IncrementFault::OtherCurrency,
        )?;
        (sent.currency, sent.keys) = (parent.sent.currency, parent.keys.iter().cloned().collect());
        Ok((
            Ask {
                raises: Some(parent.life.amount().nanos()),
                ..Ask::of(&sent, self.now, self.now)
            },
            Some(parent.clone()),
        ))
    }

    fn judge(&mut self, request: &Request) -> Result<Verdict, DecisionFault> {
        let (case, id) = (self.case(request)?, &request.transaction().id);
        match (self.payment(id).cloned(), self.denied_decision(id).cloned()) {
            (Some(first), _) if request.is_forced() => self.force(request, case, &first),
            (Some(first), _) | (None, Some(first)) if !request.is_forced() => {
                self.retry(request, case, &first)
            }
            (_, denied) => {
                self.check_terms(request, &case)?;
                return_if(
                    denied.iter().any(|first| first.increments != request.increments),
                    DecisionFault::IdConflict,
                )?;
                Ok(self.settle(request, case, denied, None))
            }
        }
    }

    fn check_terms(&self, request: &Request, (_, parent): &Case) -> Result<(), DecisionFault> {
        let (hold, correction_period) = (request.hold_for(), self.config.correction_period);
        return_if(hold.is_some_and(|hold| hold.millis() == 0), DecisionFault::EmptyHold)?;
        return_if(
            hold > Some(correction_period),
            DecisionFault::HoldTooLong { correction_period },
        )?;
        let (now, max_skew) = (self.now, window::Span::from_secs(2));
        return_if(
            matches!(request.approval, Approval::Forced(Some(time)) if time.millis() > now + max_skew.millis()),
            TransactionFault::InFuture { now, max_skew },
        )?;
        return_if(
            parent.iter().any(|own| own.life.has_ended()) && !request.is_forced(),
            IncrementFault::Ended,
        )?;
        Ok(return_if(parent.iter().any(|own| own.life.is_full()), IncrementFault::TooManyEvents)?)
    }

    fn retry(
        &self,
        request: &Request,
        (ask, parent): Case,
        first: &Payment,
    ) -> Result<Verdict, DecisionFault> {
        let is_same = matches!(first.route, Route::Decision { hold_for, .. } if hold_for == request.hold_for() || first.is_forced)
            && (&first.sent, &first.increments) == (&*ask.sent, &request.increments)
            && (first.approved.is_none() || request.approval == Approval::Partial);
        return_if(!is_same, DecisionFault::IdConflict)?;
        let verdict = self.verdict_again(&ask, first, false);
        let is_gone =
            matches!(parent.as_deref().unwrap_or(first).state(), State::Voided | State::Expired);
        return_if(is_gone && verdict.denied_by.is_empty(), DecisionFault::Voided)?;
        Ok(with_approved(verdict, request, first.approved.unwrap_or(first.sent.amount)))
    }

    fn force(
        &mut self,
        request: &Request,
        mut case: Case,
        first: &Arc<Payment>,
    ) -> Result<Verdict, DecisionFault> {
        let (Ask { sent, .. }, life) = (&case.0, &first.life);
        let (amount, is_same_amount) = (sent.amount, sent.amount.nanos() == life.first);
        let is_same = matches!(first.route, Route::Decision { .. })
            && (&first.sent.keys, first.sent.currency, &first.increments, life.is_refund)
                == (&sent.keys, sent.currency, &request.increments, amount.nanos() < 0)
            && (is_same_amount
                || (!life.is_forced && (amount == first.sent.amount || life.lapse.is_some())));
        return_if(!is_same, DecisionFault::IdConflict)?;
        let mut verdict = self.verdict_again(&case.0, first, true);
        if life.is_forced || (case.1.is_some() && is_same_amount) {
            return Ok(verdict);
        }
        self.check_terms(request, &case)?;
        if case.1.is_some() {
            Arc::make_mut(&mut case.0.sent).amount =
                Amount::from_nanos(amount.nanos() - life.first).unwrap();
            return Ok(self.settle(request, case, Some(first.clone()), None));
        }
        if life.lapse.is_some() {
            let (ask, mut trial) =
                (Ask { time: first.time, was_attempted: true, ..case.0 }, self.clone());
            trial.count(0, &ask, true);
            verdict = trial.verdict(&ask, Vec::new(), &self.reasons(&ask));
        }
        self.amend(
            first.number,
            self.now,
            Amendment::Forced { amount, hold_for: request.hold_for() },
        );
        Ok(verdict)
    }

    /// Makes a new decision. `earlier` is what its id was decided as before, and `given` the outcome if that is fixed.
    fn settle(
        &mut self,
        request: &Request,
        (mut ask, parent): Case,
        earlier: Option<Arc<Payment>>,
        given: Option<Vec<Name>>,
    ) -> Verdict {
        let asked =
            Transaction { amount: request.transaction().amount, ..Transaction::clone(&ask.sent) };
        (ask.time, ask.was_attempted) =
            (earlier.as_ref().map_or(self.now, |first| first.time), earlier.is_some());
        match request.approval {
            Approval::Forced(Some(timestamp)) if earlier.is_none() => {
                ask.time = timestamp.millis().min(self.now)
            }
            Approval::Granted(amount) => Arc::make_mut(&mut ask.sent).amount = amount,
            Approval::Partial if given.is_none() && !self.denying(&ask, self.now).is_empty() => {
                ask = self.largest_allowed(&ask).unwrap_or(ask)
            }
            _ => {}
        }
        let judged = || Vec::from_iter(self.denying(&ask, self.now));
        let denied_by = if request.is_forced() { Vec::new() } else { given.unwrap_or_else(judged) };
        let (is_allowed, amount, reasons) =
            (denied_by.is_empty(), ask.sent.amount, self.reasons(&ask));
        let counters =
            Vec::from_iter(self.applying(&ask.sent).map(|(control, _)| control.counters));
        // An increment counts under the number that its payment's next event gets.
        let number = self.last_event + 1 + u64::from(parent.is_some() && is_allowed);
        let counted = self.count(number, &ask, is_allowed);
        let mut verdict = with_approved(self.verdict(&ask, denied_by, &reasons), request, amount);
        if !verdict.denied_by.contains(&BLOCK.into()) && !request.is_forced() {
            // A decision that is repeated with its first outcome may meet a block that it did not meet then.
            verdict.blocked_keys.clear();
        }
        self.tally(&verdict);

        let hold_for = request.hold_for().filter(|_| asked.id.is_some());
        let mut payment = self.new_payment(&Ask::of(&asked, ask.time, self.now), counted.clone());
        payment.route = Route::Decision { hold_for, first: verdict.clone(), counters };
        (payment.is_forced, payment.increments) = (request.is_forced(), request.increments.clone());
        payment.approved = Some(amount).filter(|own| *own != asked.amount && !request.is_forced());
        let life = &mut payment.life;
        (life.first, life.is_forced) =
            (payment.approved.unwrap_or(asked.amount).nanos(), request.is_forced());
        (life.holds, life.lapse) = (
            Vec::from_iter(hold_for.filter(|_| parent.is_none()).map(|hold| (0, hold.millis()))),
            (!is_allowed).then_some(State::Denied),
        );
        life.refusal = parent.as_ref().map(|_| CorrectionFault::Increment);
        if !is_allowed || verdict.stands.iter().any(|stand| stand.is_exceeded()) {
            self.denials.push(payment.clone().into());
        }
        earlier
            .iter()
            .filter(|first| first.state() == State::Denied)
            .for_each(|denied| self.overrule(denied));
        match (is_allowed, parent) {
            (false, _) => {
                self.count_in_drafts(&payment, payment.number);
                self.denied.extend(asked.id.is_some().then(|| payment.into()))
            }
            (true, Some(parent)) => {
                self.payments.push(Payment { counters: Vec::new(), ..payment }.into());
                let (id, raised) = (
                    asked.id.clone().unwrap_or_default(),
                    self.payments.iter_mut().find(|own| own.number == parent.number),
                );
                let raised = Arc::make_mut(raised.unwrap());
                raised.counters.extend(counted);
                raised.life.raises.push(Raise {
                    number,
                    id: id.clone(),
                    nanos: amount.nanos(),
                    time: ask.time - raised.arrival,
                    arrival: self.now - raised.arrival,
                    was_attempted: ask.was_attempted,
                });
                self.increment_reach = self.increment_reach.max(self.now - raised.arrival);
                let raised = raised.clone();
                self.count_in_drafts(&raised, number);
                self.amend(
                    parent.number,
                    self.now,
                    Amendment::Incremented { id, amount, hold_for: request.hold_for() },
                );
            }
            (true, None) => {
                earlier.iter().for_each(|denied| payment.follow(denied, request, self.now));
                self.news.push((payment.number, Some((ask.time, asked.clone())), Some(amount)));
                payment.is_placed = true;
                self.payments.push(payment.clone().into());
                self.count_in_drafts(&payment, payment.number);
                earlier
                    .iter()
                    .for_each(|denied| self.deliver_all(&asked.id, denied.history.clone()));
            }
        }
        if request.increments.is_none() {
            self.catch_up(&asked.id);
        }
        self.note_running();
        self.forget();
        verdict
    }

    fn tally(&mut self, verdict: &Verdict) {
        self.set_up_at.get_or_insert(self.now);
        for control in &mut self.controls {
            let name = &control.listed.definition.name;
            let own = || verdict.stands.iter().filter(|stand| stand.control.0 == *name);
            control.tally.applied += u64::from(own().count() > 0);
            control.tally.exceeded += u64::from(own().any(|stand| stand.is_exceeded()));
        }
    }

    /// Gives its number if the ledger keeps it. `is_live` says that the statistics take it. [`Self::catch_up`] must follow.
    pub fn record(
        &mut self,
        sent: &Transaction,
        time: Millis,
        exceeded: &[bool],
        is_live: bool,
    ) -> Option<u64> {
        let (is_allowed, ask) = (
            !exceeded.contains(&true),
            Ask { is_decision: false, ..Ask::of(sent, time, self.now) },
        );
        let counters = self.count(self.last_event + 1, &ask, is_allowed);
        if counters.is_empty() && (!is_live || self.controls.is_empty() || sent.keys.is_empty()) {
            return None;
        }
        let (route, life) =
            (Route::Recorded(exceeded.to_vec()), Life::of(sent.amount, !is_allowed));
        let payment =
            Payment { route, life, is_placed: is_live, ..self.new_payment(&ask, counters) };
        self.payments.push(payment.clone().into());
        self.count_in_drafts(&payment, payment.number);
        self.note_running();
        self.forget();
        Some(self.last_event)
    }

    /// Gives the counters that took it.
    pub(super) fn count(&mut self, number: u64, ask: &Ask, is_allowed: bool) -> Vec<u64> {
        self.controls
            .iter_mut()
            .filter_map(|control| {
                control.count(number, ask, is_allowed).then_some(control.counters)
            })
            .collect()
    }

    /// With the number of a new event.
    pub(super) fn new_payment(
        &mut self,
        Ask { sent, time, .. }: &Ask,
        counters: Vec<u64>,
    ) -> Payment {
        Payment {
            number: self.next_event(),
            sent: Transaction::clone(sent),
            arrival: self.now,
            time: *time,
            route: Route::Recorded(Vec::new()),
            life: Life::of(sent.amount, false),
            is_forced: false,
            approved: None,
            increments: None,
            is_overruled: false,
            has_lost_key: false,
            keys: BTreeSet::from_iter(sent.keys.iter().cloned()).into_iter().collect(),
            counters,
            recounted: Vec::new(),
            is_placed: false,
            history: Vec::new(),
        }
    }
}

impl Payment {
    /// Has a forced payment begin with the denial that it overrules.
    fn follow(&mut self, denied: &Payment, request: &Request, now: Millis) {
        (self.route, self.is_forced, self.life.lapse) =
            (denied.route.clone(), false, Some(State::Denied));
        if let (Route::Decision { first, .. }, false) = (&mut self.route, self.sent == denied.sent)
        {
            (first.stands, first.blocked_keys) = Default::default();
        }
        self.note(
            now,
            0,
            Amendment::Forced { amount: self.sent.amount, hold_for: request.hold_for() },
        );
    }
}

fn return_if<Fault>(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Err(fault) } else { Ok(()) }
}

fn with_approved(verdict: Verdict, request: &Request, amount: Amount) -> Verdict {
    let takes_part = matches!(request.approval, Approval::Partial | Approval::Granted(_));
    Verdict { approved: (takes_part && verdict.denied_by.is_empty()).then_some(amount), ..verdict }
}
