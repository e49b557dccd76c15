//! Voids, captures, resets and erasure.

use super::{NaiveControls, State};
use controls::KeyInUse;
use payments::{Amendment, Correction, CorrectionFault};
use std::sync::Arc;
use window::{Amount, Name};

impl NaiveControls {
    /// Gives the payment's number, and what it counts for afterwards. `None` after a reset.
    pub fn correct(
        &mut self,
        correction: &Correction,
    ) -> Result<Option<(u64, Option<Amount>)>, CorrectionFault> {
        let (id, captured) = match correction {
            Correction::Void { id } => (Some(id.clone()), None),
            Correction::Capture { id, amount } => (Some(id.clone()), Some(*amount)),
            Correction::Reset { key } => {
                self.reset(key);
                return Ok(None);
            }
        };
        let Some(position) = self.payments.iter().rposition(|each| each.sent.id == id) else {
            let (id_retention, ledger_retention) = (
                self.config.id_retention,
                self.config.id_retention.max(self.config.correction_period),
            );
            return Err(self
                .denied_decision(&id)
                .map_or(CorrectionFault::Unknown { id_retention, ledger_retention }, |_| {
                    CorrectionFault::Denied
                }));
        };
        let before = self.payments[position].clone();
        let amount = captured.flatten().unwrap_or(before.amount);
        let has_other_sign =
            amount.nanos() != 0 && (amount.nanos() < 0) != (before.sent.amount.nanos() < 0);
        let amendment = match (before.state, captured) {
            (State::Denied, _) => return Err(CorrectionFault::Denied),
            (_, None) => Amendment::Voided,
            (State::Voided, _) => return Err(CorrectionFault::Voided),
            _ if has_other_sign => return Err(CorrectionFault::OtherSign),
            _ => Amendment::Captured(amount),
        };
        if before.history.last().is_none_or(|(_, last)| *last != amendment) {
            self.amend(position, amendment);
        }
        Ok(Some((before.number, captured.map(|_| amount))))
    }

    pub fn erase(&mut self, key: &Name) -> Result<(), KeyInUse> {
        if self.blocks.iter().any(|own| own.key == key) {
            return Err(KeyInUse::Blocked);
        }
        for definition in self.controls.iter().map(|control| control.definition()) {
            if definition.when.contains(key) || definition.unless.contains(key) {
                return Err(KeyInUse::Named(definition.name.clone()));
            }
        }
        self.reset(key);
        self.controls.iter_mut().for_each(|control| control.overrides.retain(|own| own.key != key));
        self.denials.retain(|denial| !denial.keys.contains(key));
        for payment in self.payments.iter_mut().filter(|payment| payment.keys.contains(key)) {
            Arc::make_mut(payment).keys.retain(|own| own != key);
        }
        Ok(())
    }

    pub(super) fn amend(&mut self, position: usize, amendment: Amendment) {
        self.next_event();
        let payment = Arc::make_mut(&mut self.payments[position]);
        let (state, amount) = match amendment {
            Amendment::Captured(amount) => (State::Counts, amount),
            Amendment::Voided => (State::Voided, payment.amount),
            Amendment::Expired => (State::Expired, payment.amount),
        };
        (payment.state, payment.amount) = (state, amount);
        payment.history.push((self.now, amendment));
        for entry in self.controls.iter_mut().flat_map(|control| &mut control.entries) {
            if entry.payment == payment.number {
                (entry.nanos, entry.is_void) = (amount.nanos(), state != State::Counts);
            }
        }
        self.forget();
    }

    fn reset(&mut self, key: &Name) {
        self.next_event();
        for control in &mut self.controls {
            control.entries.retain(|entry| entry.key.as_ref() != Some(key));
        }
    }
}
