//! What the controls say of a transaction.

use super::control::{Ask, Control};
use super::{NaiveControls, Payment, Route, Verdict, holds_at};
use controls::{BLOCK, Mode, Reasons};
use std::collections::BTreeSet;
use window::{Amount, Millis, Name, Transaction};

impl NaiveControls {
    pub(super) fn applying(
        &self,
        sent: &Transaction,
    ) -> impl Iterator<Item = (&Control, Option<Name>)> {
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
    pub(super) fn denying(&self, ask: &Ask, at: Millis) -> BTreeSet<Name> {
        let exceeded = self.applying(&ask.sent).filter(move |(control, key)| {
            control.definition().mode == Mode::Enforce
                && control.reasons((key, &ask.sent.keys), at, Some(ask)) != Reasons::default()
        });
        let block = self.blocked_keys(&ask.sent, at).first().map(|_| BLOCK.into());
        block
            .into_iter()
            .chain(exceeded.map(|(control, _)| control.definition().name.clone()))
            .collect()
    }

    /// By bisection, since an amount above zero is allowed if a larger one is.
    pub(super) fn largest_allowed(&self, ask: &Ask) -> Option<Ask> {
        let with = |nanos| {
            let sent = Transaction {
                amount: Amount::from_nanos(nanos).unwrap(),
                ..Transaction::clone(&ask.sent)
            };
            Ask { sent: sent.into(), ..ask.clone() }
        };
        let (mut fits, mut too_much) = (0, ask.sent.amount.nanos());
        while too_much - fits > 1 {
            let middle = fits.midpoint(too_much);
            *(if self.denying(&with(middle), self.now).is_empty() {
                &mut fits
            } else {
                &mut too_much
            }) = middle;
        }
        (fits > 0).then(|| with(fits))
    }

    /// Tries every moment when anything changes.
    fn retry_at(&self, ask: &Ask) -> Option<Millis> {
        let mut moments = BTreeSet::from([self.now]);
        moments.extend(self.blocks.iter().filter_map(|block| block.until));
        for (control, key) in self.applying(&ask.sent) {
            let own = control.entries.iter().filter(|entry| entry.key == key);
            moments.extend(own.map(|entry| control.leaves_at(entry)));
            moments.extend(
                control.cycle((&key, &ask.sent.keys), self.now, false).map(|(_, end, _)| end),
            );
            moments.extend(control.overrides.iter().filter_map(|replaced| replaced.until));
        }
        moments.remove(&Millis::MAX);
        moments.into_iter().find(|moment| self.denying(ask, *moment).is_empty())
    }

    pub(super) fn reasons(&self, ask: &Ask) -> Vec<Reasons> {
        self.applying(&ask.sent)
            .map(|(control, key)| control.reasons((&key, &ask.sent.keys), self.now, Some(ask)))
            .collect()
    }

    pub(super) fn verdict(&self, ask: &Ask, denied_by: Vec<Name>, reasons: &[Reasons]) -> Verdict {
        let stands = self.applying(&ask.sent).zip(reasons);
        Verdict {
            at: self.now,
            retry_at: denied_by.first().and_then(|_| self.retry_at(ask)),
            denied_by,
            blocked_keys: self.blocked_keys(&ask.sent, self.now),
            stands: stands
                .map(|((control, key), why)| control.stand((&key, &ask.sent.keys), self.now, *why))
                .collect(),
            is_retry: false,
            approved: None,
        }
    }

    /// The first answer beside the present figures. A forced request is allowed whatever that was.
    pub(super) fn verdict_again(&self, ask: &Ask, payment: &Payment, is_forced: bool) -> Verdict {
        let Route::Decision { first, counters, .. } = &payment.route else {
            unreachable!("it is no decision")
        };
        let first_reasons = self.applying(&ask.sent).map(|(control, key)| {
            let mut then = first.stands.iter().zip(counters);
            let same = then.find(|(stand, own)| **own == control.counters && stand.key == key);
            same.map_or(Reasons::default(), |(stand, _)| stand.reasons)
        });
        let denied_by = if is_forced { Vec::new() } else { first.denied_by.clone() };
        let present = self.verdict(ask, denied_by, &Vec::from_iter(first_reasons));
        Verdict { blocked_keys: first.blocked_keys.clone(), is_retry: true, ..present }
    }

    pub(super) fn with_present_figures(&self, ask: &Ask, verdict: Verdict) -> Verdict {
        let reasons = Vec::from_iter(verdict.stands.iter().map(|stand| stand.reasons));
        Verdict { stands: self.verdict(ask, Vec::new(), &reasons).stands, ..verdict }
    }
}
