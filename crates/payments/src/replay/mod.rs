//! Decides the entries of a ledger again under other controls, and follows each payment's later life.
//!
//! A [`Book`](crate::Book) would keep every payment. A replay is told a payment's whole life at once, so it keeps one only
//! while some of that is still to come.

mod open;
mod past;

pub use past::{LaterEvent, Outcome, PastPayment};

use crate::life::Amended;
use crate::payment::Payment;
use crate::{Amendment, EventKind, Number};
use controls::{BLOCK, Controls, Digester, Judgement, Precedent, Ruling, Terms};
use open::Open;
use std::collections::{BTreeMap, HashMap};
use window::{Amount, Millis, Name, Transaction};

/// Controls, and the events that are still ahead of them.
pub struct Replay {
    /// Its owner sets them up and sweeps them. Only the replay may count in them.
    pub controls: Controls,
    digester: Digester,
    /// By the number of the event.
    ahead: BTreeMap<Number, Ahead>,
    /// Where each open payment is in `ahead`.
    ids: HashMap<Name, Number>,
    /// The real denials that a later entry overrules, each with its payment if it has been allowed here.
    overruled: HashMap<Name, Option<Box<Open>>>,
}

enum Ahead {
    Reset(Name),
    /// The payment's next event.
    Event(Box<Open>),
}

impl Replay {
    /// No controls yet. Keys are hashed with `secret`.
    pub fn new(secret: [u8; 16], now: Millis) -> Self {
        Self {
            controls: Controls::new(secret, now),
            digester: Digester::new(&secret),
            ahead: BTreeMap::new(),
            ids: HashMap::new(),
            overruled: HashMap::new(),
        }
    }

    /// Whether it is an increment of a payment that has no event to come. [`PastPayment::raises`] must then be set.
    pub fn lacks_parent(&mut self, past: &PastPayment) -> bool {
        self.catch_up(past.number);
        past.increments.as_ref().is_some_and(|id| !self.ids.contains_key(id))
    }

    /// Entries must come in the order of their numbers. One that `is_judged` gets a ruling if the controls had a say in it,
    /// unless it raises a payment that has been denied here. Any other counts as it really did.
    pub fn play(&mut self, past: &PastPayment, is_judged: bool) -> Option<Ruling> {
        self.catch_up(past.number);
        self.controls.advance(past.arrival);
        for (key, number) in &past.resets {
            self.ahead.entry(*number).or_insert_with(|| Ahead::Reset(key.clone()));
        }
        match (&past.increments, past.outcome) {
            (Some(parent), _) => self.raise(parent, past, is_judged),
            (None, Outcome::Recorded { is_allowed }) => {
                let contributions =
                    self.controls.record(&past.transaction, past.time, is_allowed, past.number);
                self.follow(past, &past.later, || Payment { contributions, ..past.payment() });
                None
            }
            (None, Outcome::Overruled) => {
                let id = past.transaction.id.as_ref();
                match id.and_then(|id| self.overruled.remove(id)).flatten() {
                    Some(mut allowed) => {
                        allowed.await_events(&past.later);
                        self.queue(allowed);
                    }
                    None => {
                        let (first, rest) = past.later.split_first()?;
                        let payment = self.overrule(past.payment(), first);
                        self.follow(past, rest, || payment);
                    }
                }
                None
            }
            (None, _) => self.decide(past, is_judged),
        }
    }

    fn decide(&mut self, past: &PastPayment, is_judged: bool) -> Option<Ruling> {
        let (judgement, part) = self.judge(past, is_judged, None, Terms::default());
        let judged = part.as_ref().unwrap_or(&past.transaction);
        let contributions = self.controls.commit(judged, &judgement, past.number);
        let is_allowed = judgement.ruling.is_allowed();
        let payment = || match is_allowed {
            true => Payment { approved: Some(judged.amount), contributions, ..past.payment() },
            false => open::denied(past.payment()),
        };
        match past.transaction.id.as_ref().filter(|_| past.is_overruled) {
            Some(id) => {
                let allowed = is_allowed.then(|| Open::new(&payment(), past).into());
                self.overruled.insert(id.clone(), allowed);
            }
            None => self.follow(past, &past.later, payment),
        }
        (is_judged && past.outcome != Outcome::Forced).then_some(judgement.ruling)
    }

    fn raise(&mut self, parent: &Name, past: &PastPayment, is_judged: bool) -> Option<Ruling> {
        let id = past.transaction.id.clone().unwrap_or_default();
        let open = match self.ids.get(parent).and_then(|number| self.ahead.get(number)) {
            Some(Ahead::Event(open)) => Some(open),
            _ => None,
        };
        let (payment, real) = open.map(|open| (open.payment(), open.next_increment(&id))).unzip();
        let (real_amount, hold_for) = real.flatten().unzip();
        let attempt = self.overruled.remove(&id);
        if payment.as_ref().is_some_and(open::is_denied) || matches!(attempt, Some(Some(_))) {
            return None;
        }
        // One that is forced after a partial approval adds only the rest.
        let rest = real_amount
            .filter(|own| past.outcome == Outcome::Forced && *own != past.transaction.amount);
        let terms = Terms {
            raises: Some(payment.map_or(past.raises, |own| own.share().amount)),
            was_attempted: attempt.is_some() || rest.is_some(),
            ..Terms::default()
        };
        let (judgement, part) = self.judge(past, is_judged, rest, terms);
        let judged = part.as_ref().unwrap_or(&past.transaction);
        let contributions = self.controls.commit(judged, &judgement, past.number);
        let is_allowed = judgement.ruling.is_allowed();
        if past.is_overruled {
            let allowed = is_allowed.then(|| Open::new(&past.payment(), past).into());
            self.overruled.insert(id.clone(), allowed);
        }
        let number = self.ids.get(parent).filter(|_| is_allowed);
        if let Some(Ahead::Event(open)) = number.and_then(|number| self.ahead.get_mut(number)) {
            let (amount, hold_for) = (judged.amount, hold_for.flatten());
            let raise = Amendment::Incremented { id, amount, hold_for };
            let raise = Amended::new(past.number, judgement.ruling.at, raise);
            let raise = Amended { time: judgement.time, contributions, ..raise };
            open.amend(raise, &mut self.controls, &self.digester);
        }
        (is_judged && past.outcome != Outcome::Forced).then_some(judgement.ruling)
    }

    /// Also gives the transaction as it was judged, if that was not with the amount that it asked for.
    fn judge(
        &self,
        past: &PastPayment,
        is_judged: bool,
        rest: Option<Amount>,
        mut terms: Terms,
    ) -> (Judgement, Option<Transaction>) {
        // Nobody sees the ruling of a denial that is only counted, so any name will do.
        let denied_by = [Name::from(BLOCK)];
        let (precedent, amount) = match past.outcome {
            Outcome::Forced => {
                terms.time = Some(past.time);
                (Precedent::Approved, rest)
            }
            _ if is_judged => (Precedent::None, None),
            Outcome::Allowed { part } => (Precedent::Approved, part),
            _ => (Precedent::DeniedBy(&denied_by), None),
        };
        let judge = |amount: Option<Amount>| {
            let part = amount.map(|amount| Transaction { amount, ..past.transaction.clone() });
            let judged = part.as_ref().unwrap_or(&past.transaction);
            (self.controls.judge(judged, self.controls.now(), precedent, terms), part)
        };
        let whole = judge(amount);
        let may_shrink = is_judged && matches!(past.outcome, Outcome::Allowed { part: Some(_) });
        let largest = may_shrink.then(|| self.controls.largest_allowed(&whole.0)).flatten();
        largest.map_or(whole, |amount| judge(Some(amount)))
    }

    /// Has a denied payment count after all, at the time of its denial.
    fn overrule(&mut self, denied: Payment, event: &LaterEvent) -> Payment {
        self.controls.advance(event.at);
        let amended = Amended::new(event.number, event.at, event.amendment.clone());
        let amount = match (&event.amendment, amended.event().map(|own| &own.kind)) {
            (Amendment::Forced { amount, .. }, _)
            | (_, Some(EventKind::Clearing { amount, .. })) => *amount,
            _ => denied.amount,
        };
        let counted = Transaction { amount, ..denied.transaction() };
        let terms = Terms { time: Some(denied.time), was_attempted: true, ..Terms::default() };
        let judgement =
            self.controls.judge(&counted, self.controls.now(), Precedent::Approved, terms);
        Payment {
            number: event.number,
            arrival: self.controls.now(),
            contributions: self.controls.count_judged(&counted, &judgement, event.number),
            history: vec![amended],
            ..open::denied(denied)
        }
    }

    /// Most payments have no later events, and so never need their record.
    fn follow(
        &mut self,
        past: &PastPayment,
        later: &[LaterEvent],
        payment: impl FnOnce() -> Payment,
    ) {
        if !later.is_empty() {
            let mut open = Box::new(Open::new(&payment(), past));
            open.await_events(later);
            self.queue(open);
        }
    }

    fn queue(&mut self, open: Box<Open>) {
        match (open.next_number(), &open.id) {
            (Some(number), id) => {
                self.ids.extend(id.clone().map(|id| (id, number)));
                self.ahead.insert(number, Ahead::Event(open));
            }
            (None, Some(id)) => drop(self.ids.remove(id)),
            (None, None) => {}
        }
    }

    /// Applies the events before this number.
    fn catch_up(&mut self, end: Number) {
        while let Some(first) = self.ahead.first_entry().filter(|first| *first.key() < end) {
            match first.remove() {
                Ahead::Reset(key) => self.controls.reset(&key),
                Ahead::Event(mut open) => {
                    open.take_next().into_iter().for_each(|event| self.apply(&mut open, event));
                    self.queue(open);
                }
            }
        }
    }

    fn apply(&mut self, open: &mut Open, event: LaterEvent) {
        self.controls.advance(event.at);
        match event.amendment {
            // Its own entry has been decided.
            Amendment::Incremented { .. } => {}
            Amendment::Forced { .. } if open.is_denied => {
                open.store(&self.overrule(open.payment(), &event))
            }
            // No money would have moved.
            _ if open.is_denied => {}
            amendment => {
                let amended = Amended::new(event.number, event.at, amendment);
                open.amend(amended, &mut self.controls, &self.digester);
            }
        }
    }
}
