//! Decides on requests: payments and increments, whole, in part or forced. Deciding changes nothing.

use crate::event::Plan;
use crate::payment::{Fingerprint, Payment};
use crate::payments::Found;
use crate::{Approval, Book, Decision, DecisionFault, IncrementFault, Request, Status};
use controls::{Grounds, Precedent, Terms};
use std::borrow::Cow;
use window::{Amount, Millis, Name, Transaction};

/// A request that is being decided.
struct Case<'a> {
    request: &'a Request,
    /// An increment has its payment's keys and currency here.
    transaction: Cow<'a, Transaction>,
    fingerprint: Option<Fingerprint>,
    /// The payment that it raises.
    parent: Option<Box<Found>>,
    now: Millis,
}

impl Book {
    /// Holds a request to every control and block. `now` must be from the book's time up to just before
    /// [`Self::next_event`]. Only a decision that is made at the book's time can be [concluded](Self::conclude).
    pub fn decide(&self, request: &Request, now: Millis) -> Result<Decision, DecisionFault> {
        let decision = self.decide_unscreened(request, now)?;
        if !decision.ruling().is_retry {
            self.controls.screen(decision.judged(request))?;
        }
        Ok(decision)
    }

    /// Like [`Self::decide`], without [screening](controls::Controls::screen).
    pub fn decide_unscreened(
        &self,
        request: &Request,
        now: Millis,
    ) -> Result<Decision, DecisionFault> {
        let (case, steady) = (self.case(request, now)?, self.controls.steady(now));
        let id = case.fingerprint.map(|own| own.id);
        let short = match id.and_then(|id| self.payments.find(&id, steady)) {
            Some(first) if !first.is_short && request.is_forced() => {
                return self.force(case, first);
            }
            Some(first) if !first.is_short => return self.retry(case, &first.payment),
            short => short,
        };
        let denied = id.and_then(|id| self.payments.find_denied(&id, steady));
        if let Some(first) = denied.as_ref().filter(|_| !request.is_forced()) {
            return self.retry(case, first);
        }
        self.check_terms(&case)?;
        if short.is_some()
            || denied.as_ref().is_some_and(|first| first.increments != request.increments)
        {
            return Err(DecisionFault::IdConflict);
        }
        Ok(self.judge(case, denied.map(Box::new), Precedent::None))
    }

    /// With the answer that it was given under a wrong clock or on another branch of the log. `None` if it is an
    /// increment whose payment is gone.
    pub(super) fn decide_again(&self, request: &Request, denied_by: &[Name]) -> Option<Decision> {
        let forced = request.is_forced().then(|| self.decide_unscreened(request, self.now()).ok());
        forced.flatten().or_else(|| {
            Some(self.judge(
                self.case(request, self.now()).ok()?,
                None,
                Precedent::DeniedBy(denied_by),
            ))
        })
    }

    fn case<'a>(&self, request: &'a Request, now: Millis) -> Result<Case<'a>, IncrementFault> {
        let mut transaction = Cow::Borrowed(request.transaction());
        let parent = request
            .increments
            .as_ref()
            .map(|id| self.parent(id, transaction.to_mut(), now))
            .transpose()?;
        let fingerprint = Fingerprint::of(&transaction, &self.payments.digester);
        Ok(Case { request, transaction, fingerprint, parent, now })
    }

    /// Finds the payment that an increment raises, and gives the increment its keys and currency.
    fn parent(
        &self,
        id: &str,
        increment: &mut Transaction,
        now: Millis,
    ) -> Result<Box<Found>, IncrementFault> {
        let (id, steady) = (self.payments.digester.digest(id), self.controls.steady(now));
        let Some(found) = self.payments.find(&id, steady).filter(|found| !found.is_short) else {
            return Err(self
                .payments
                .find_denied(&id, steady)
                .map_or(IncrementFault::Unknown, |_| IncrementFault::Denied));
        };
        let (payment, Transaction { currency, keys, .. }) =
            (&found.payment, found.payment.transaction());
        let faults = [
            (increment.amount.nanos() < 0, IncrementFault::Negative),
            (payment.is_refund || payment.increments.is_some(), IncrementFault::NoPayment),
            (payment.status() == Status::Denied, IncrementFault::Denied),
            (payment.is_migrated || keys.len() < payment.keys.len(), IncrementFault::KeysUnknown),
            (!increment.keys.is_empty() && increment.keys != keys, IncrementFault::OtherKeys),
            (
                increment.currency.is_some() && increment.currency != currency,
                IncrementFault::OtherCurrency,
            ),
        ];
        (increment.currency, increment.keys) = (currency, keys);
        faults
            .into_iter()
            .find(|(holds, _)| *holds)
            .map_or(Ok(found.into()), |(_, fault)| Err(fault))
    }

    /// What only a new decision must meet.
    fn check_terms(
        &self,
        Case { request, transaction, parent, .. }: &Case<'_>,
    ) -> Result<(), DecisionFault> {
        let correction_period = self.payments.config.correction_period;
        match request.hold_for() {
            Some(hold) if hold.millis() == 0 => return Err(DecisionFault::EmptyHold),
            Some(hold) if hold > correction_period => {
                return Err(DecisionFault::HoldTooLong { correction_period });
            }
            _ => {}
        }
        if let Approval::Forced(timestamp) = request.approval {
            self.engine.is_live(timestamp)?;
        }
        let Some(Found { payment, .. }) = parent.as_deref() else { return Ok(()) };
        let life = payment.life();
        let faults = [
            (life.has_ended() && !request.is_forced(), IncrementFault::Ended),
            (payment.is_full(), IncrementFault::TooManyEvents),
            (
                Amount::from_nanos(life.authorised + transaction.amount.nanos()).is_err(),
                IncrementFault::TooLarge,
            ),
        ];
        faults.into_iter().find(|(holds, _)| *holds).map_or(Ok(()), |(_, fault)| Err(fault.into()))
    }

    fn judge(
        &self,
        mut case: Case<'_>,
        overruled: Option<Box<Payment>>,
        mut precedent: Precedent<'_>,
    ) -> Decision {
        let mut terms = Terms {
            time: overruled.as_ref().map(|first| first.time - self.controls.steady(0)),
            raises: case.parent.as_ref().map(|parent| parent.payment.share().amount),
            was_attempted: overruled.is_some(),
            is_recorded: false,
        };
        match case.request.approval {
            Approval::Forced(timestamp) => {
                let dated = timestamp.map(|_| {
                    self.engine.time_of(&Transaction { timestamp, ..Transaction::default() })
                });
                (precedent, terms.time) =
                    (Precedent::Approved, terms.time.or(dated.map(|time| time.max(0))));
            }
            Approval::Granted(amount) => case.transaction.to_mut().amount = amount,
            Approval::Whole | Approval::Partial => {}
        }
        let mut judgement = self.controls.judge(&case.transaction, case.now, precedent, terms);
        let may_shrink =
            case.request.approval == Approval::Partial && matches!(precedent, Precedent::None);
        if let Some(amount) =
            may_shrink.then(|| self.controls.largest_allowed(&judgement)).flatten()
        {
            case.transaction.to_mut().amount = amount;
            judgement = self.controls.judge(&case.transaction, case.now, precedent, terms);
        }
        let (parent, approved) = (case.parent.take(), case.transaction.amount);
        case.decided(judgement, approved, Plan::New { parent, overruled })
    }

    fn retry(&self, case: Case<'_>, first: &Payment) -> Result<Decision, DecisionFault> {
        let request = case.request;
        // Without `approvedAmount`, the sender would take a partial approval for a whole one.
        let is_same = has_content(&case, first)
            && (first.hold_for == request.hold_for() || first.is_forced)
            && (first.approved.is_none() || request.approval == Approval::Partial);
        let payment = case.parent.as_ref().map_or(first, |parent| &parent.payment);
        if !is_same {
            Err(DecisionFault::IdConflict)
        } else if !first.was_denied()
            && matches!(payment.status(), Status::Voided | Status::Expired)
        {
            Err(DecisionFault::Voided)
        } else {
            Ok(self.repeat(
                case,
                first,
                first.grounds.as_deref().unwrap_or(&Grounds::default()),
                Plan::Retry,
            ))
        }
    }

    fn repeat(&self, case: Case<'_>, first: &Payment, grounds: &Grounds, plan: Plan) -> Decision {
        let terms = Terms {
            raises: case.parent.as_ref().map(|parent| parent.payment.share().amount),
            ..Terms::default()
        };
        let judgement =
            self.controls.judge(&case.transaction, case.now, Precedent::Retry(grounds), terms);
        case.decided(judgement, first.approved.unwrap_or(first.amount), plan)
    }

    /// A forced decision on an id that the ledger has.
    fn force(&self, mut case: Case<'_>, found: Found) -> Result<Decision, DecisionFault> {
        let (first, amount) = (&found.payment, case.transaction.amount);
        let as_asked =
            Transaction { amount: first.amount, ..case.transaction.clone().into_owned() };
        let content = Fingerprint::of(&as_asked, &self.payments.digester).map(|own| own.content);
        let (life, is_whole) = (first.life(), has_content(&case, first));
        let is_same_payment = (is_whole || content == Some(first.content))
            && first.is_decision
            && first.increments == case.request.increments
            && first.is_refund == (amount.nanos() < 0);
        let may_differ = !life.is_forced && (is_whole || life.lapse.is_some());
        if !is_same_payment || (amount.nanos() != life.first && !may_differ) {
            return Err(DecisionFault::IdConflict);
        }
        let grounds = Grounds {
            denied_by: Vec::new(),
            ..first.grounds.as_deref().cloned().unwrap_or_default()
        };
        if life.is_forced || (case.parent.is_some() && amount.nanos() == life.first) {
            return Ok(self.repeat(case, first, &grounds, Plan::Retry));
        }
        self.check_terms(&case)?;
        if case.parent.is_some() {
            // It was allowed in part, so the rest is added.
            case.transaction.to_mut().amount =
                Amount::from_nanos(amount.nanos() - life.first).unwrap_or_default();
            return Ok(self.judge(case, Some(found.payment.into()), Precedent::None));
        }
        if Amount::from_nanos(life.authorised - life.first + amount.nanos()).is_err() {
            return Err(IncrementFault::TooLarge.into());
        }
        // It is noted even if nothing changes, so that a repeat after a void is known for one.
        let plan = Plan::Force(Found { payment: first.clone(), is_short: false }.into());
        if life.lapse.is_none() {
            return Ok(self.repeat(case, first, &grounds, plan));
        }
        let terms = Terms {
            time: Some(first.time - self.controls.steady(0)),
            was_attempted: true,
            ..Terms::default()
        };
        let judgement =
            self.controls.judge(&case.transaction, case.now, Precedent::Approved, terms);
        Ok(case.decided(judgement, amount, plan))
    }
}

fn has_content(case: &Case<'_>, first: &Payment) -> bool {
    first.is_decision
        && first.increments == case.request.increments
        && case.fingerprint.is_some_and(|own| own.content == first.content)
}

impl Case<'_> {
    fn decided(self, mut judgement: controls::Judgement, approved: Amount, plan: Plan) -> Decision {
        let takes_part = matches!(self.request.approval, Approval::Partial | Approval::Granted(_));
        judgement.ruling.approved =
            (takes_part && judgement.ruling.is_allowed()).then_some(approved);
        let judged =
            if let Cow::Owned(judged) = self.transaction { Some(judged.into()) } else { None };
        Decision { judgement, fingerprint: self.fingerprint, judged, plan }
    }
}
