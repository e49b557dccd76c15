//! Which payments and denials a query finds.

use super::answers::Stand;
use super::{NaiveControls, Payment, Route, State, Verdict};
use controls::{BLOCK, Counts};
use payments::{Query, Statement, Status, UnknownControl};
use window::{Amount, Name};

/// A statement, with its ruling in the form that the model has.
#[derive(Debug, Clone, PartialEq)]
pub struct Shown(pub Statement, pub Option<Verdict>);

impl From<Statement> for Shown {
    fn from(mut statement: Statement) -> Self {
        let verdict = statement.ruling.take().map(|ruling| (*ruling).into());
        Self(statement, verdict)
    }
}

impl Payment {
    fn first_answer(&self) -> Option<&Verdict> {
        if let Route::Decision { first, .. } = &self.route { Some(first) } else { None }
    }

    pub(super) fn denied_by(&self) -> Vec<Name> {
        self.first_answer().map(|first| first.denied_by.clone()).unwrap_or_default()
    }

    fn statement(&self, counted: Amount) -> Statement {
        Statement {
            number: self.number,
            id: self.sent.id.clone(),
            time: self.time,
            status: match self.state() {
                State::Counts => Status::Counted,
                State::Held(_) => Status::Held,
                State::Expired => Status::Expired,
                State::Voided => Status::Voided,
                State::Denied => Status::Denied,
                State::Awaited => Status::Awaited,
            },
            amount: self.sent.amount,
            counted,
            currency: self.sent.currency,
            keys: self.keys.clone(),
            hold_ends_at: if let State::Held(hold) = self.state() {
                Some(self.arrival + hold.millis())
            } else {
                None
            },
            denied_by: self.denied_by(),
            is_decision: self.first_answer().is_some(),
            is_forced: self.is_forced,
            approved: self.approved,
            increments: self.increments.clone(),
            arrival: (self.state() != State::Awaited).then_some(if self.denied_by().is_empty() {
                self.arrival
            } else {
                self.time
            }),
            history: self.history.clone(),
            ruling: None,
        }
    }
}

impl NaiveControls {
    /// All that match, newest first, whatever the query's limit.
    pub fn search(&self, query: &Query) -> Result<Vec<Shown>, UnknownControl> {
        if let Some(name) =
            query.control.as_ref().filter(|name| !query.only_denials && *name != BLOCK)
        {
            self.controls
                .iter()
                .find(|own| own.definition().name == name)
                .ok_or(UnknownControl(name.clone()))?;
        }
        let is_listed = |denial: &&std::sync::Arc<Payment>| {
            query.only_denials
                || (denial.state() == State::Denied
                    && denial.arrival > self.forgotten
                    && !denial.is_overruled)
        };
        let all = self.denials.iter().filter(is_listed).chain(
            self.payments.iter().chain(&self.awaited).filter(|own| {
                !query.only_denials
                    && (query.id.is_some()
                        || (own.increments.is_none() && own.state() != State::Awaited))
            }),
        );
        let mut found: Vec<_> = all.filter_map(|payment| self.shown(payment, query)).collect();
        found.retain(|Shown(own, ..)| {
            let leads_on =
                query.id.is_some() && own.increments.is_some() && own.denied_by.is_empty();
            leads_on || query.status.is_none_or(|status| status == own.status)
        });
        found.sort_by_key(|shown| std::cmp::Reverse(shown.0.number));
        Ok(found)
    }

    fn shown(&self, payment: &Payment, query: &Query) -> Option<Shown> {
        let is_match = query.before.is_none_or(|before| payment.number < before)
            && (query.id.is_none() || query.id == payment.sent.id)
            && query.key.iter().all(|key| payment.keys.contains(key))
            && query.from.is_none_or(|from| from <= payment.time)
            && query.to.is_none_or(|to| payment.time < to);
        let mut counted = is_match.then_some(payment.life.counted().unwrap_or_default())?;
        if let Some(name) = &query.control {
            let control = self
                .controls
                .iter()
                .find(|own| own.definition().name == name)
                .filter(|_| !query.only_denials);
            let (stands, counters) = match &payment.route {
                Route::Decision { first, counters, .. } => (&first.stands[..], &counters[..]),
                Route::Recorded(_) => (&[][..], &[][..]),
            };
            let mut exceeded = stands.iter().zip(counters).filter(|(stand, _)| stand.is_exceeded());
            match control {
                Some(control) if query.key.is_some() => {
                    let (key, keys) = (
                        query.key.clone().filter(|_| control.definition().per.is_some()),
                        query.key.as_slice(),
                    );
                    let of_part = |(number, _): &(u64, i128)| {
                        control
                            .entries_of((&key, keys), self.now)
                            .find(|entry| entry.payment == *number)
                    };
                    let entries = Vec::from_iter(
                        payment.life.parts(payment.number).iter().filter_map(of_part),
                    );
                    (!entries.first()?.is_void || control.definition().counts == Counts::Attempts)
                        .then_some(())?;
                    counted = Amount::from_nanos(
                        entries.iter().filter(|own| own.is_summed).map(|own| own.nanos).sum(),
                    )
                    .unwrap();
                }
                _ if payment.denied_by().contains(name) => {}
                Some(control) if payment.counters.contains(&control.counters) => {}
                Some(control)
                    if payment.recounted.iter().any(|(counters, part)| {
                        let raise = payment.life.raises.iter().find(|raise| raise.number == *part);
                        *counters == control.counters
                            && raise.map_or(payment.time, |raise| payment.arrival + raise.time)
                                >= control.reach(self.now)
                    }) => {}
                Some(control) => drop(exceeded.find(|(_, own)| **own == control.counters)?),
                None => drop(exceeded.find(|(stand, _)| stand.control.0 == name)?),
            }
        }
        Some(Shown(
            payment.statement(counted),
            payment.first_answer().filter(|_| query.only_denials).map(|first| {
                let stands = first
                    .stands
                    .iter()
                    .map(|own| Stand { is_warning: false, ..own.clone() })
                    .collect();
                Verdict { approved: None, stands, ..first.clone() }
            }),
        ))
    }
}
