//! Turns corrections into events. Deciding changes nothing.

use crate::{Amendment, Book, Correction, CorrectionFault, Event, NetworkEvent, Status};
use controls::KeyInUse;
use window::Name;

impl Book {
    /// `None` if the correction has been made before.
    pub fn correct(
        &self,
        correction: &Correction,
    ) -> Result<Option<Event<'static>>, CorrectionFault> {
        let (id, captured) = match correction {
            Correction::Void { id } => (id, None),
            Correction::Capture { id, amount } => (id, Some(*amount)),
            Correction::Report { id, event } => return self.report(id, event),
            Correction::Reset { key } => return Ok(Some(Event::KeyReset(key.clone()))),
        };
        let (id, now, config) =
            (self.payments.digester.digest(id), self.steady_now(), &self.payments.config);
        let found = self.payments.find(&id, now).ok_or_else(|| {
            match self.payments.find_denied(&id, now) {
                Some(_) => CorrectionFault::Denied,
                None => CorrectionFault::Unknown {
                    id_retention: config.id_retention,
                    ledger_retention: config.ledger_retention(),
                },
            }
        })?;
        let payment = &found.payment;
        let amendment = match (payment.status(), captured) {
            _ if payment.increments.is_some() => return Err(CorrectionFault::Increment),
            (Status::Denied, _) => return Err(CorrectionFault::Denied),
            (_, None) => Amendment::Voided,
            (Status::Voided, Some(_)) => return Err(CorrectionFault::Voided),
            (_, Some(Some(amount)))
                if amount.nanos() != 0 && (amount.nanos() < 0) != payment.is_refund =>
            {
                return Err(CorrectionFault::OtherSign);
            }
            (_, Some(amount)) => Amendment::Captured(amount.unwrap_or(payment.share().amount)),
        };
        let is_new = payment.history.last().is_none_or(|last| last.amendment != amendment);
        Ok(is_new.then(|| Event::Amended(found.into(), amendment)))
    }

    fn report(
        &self,
        id: &Name,
        event: &NetworkEvent,
    ) -> Result<Option<Event<'static>>, CorrectionFault> {
        let (digest, now) = (self.payments.digester.digest(id), self.steady_now());
        if let Some(found) = self.payments.find(&digest, now) {
            let is_new = found.payment.lacks(event)?;
            return Ok(
                is_new.then(|| Event::Amended(found.into(), Amendment::Reported(event.clone())))
            );
        }
        let holder = self.denied_with_text(&digest).or_else(|| self.payments.awaited.find(&digest));
        let is_new = holder.as_ref().map_or(Ok(true), |holder| holder.lacks(event))?;
        if is_new
            && holder.as_ref().is_none_or(|own| own.is_awaited)
            && !self.payments.can_await(holder.is_none())
        {
            return Err(CorrectionFault::TooManyAwaited);
        }
        Ok(is_new.then(|| Event::Unmatched(id.clone(), event.clone())))
    }

    /// Whether the events that are reported for this id wait for its payment.
    pub fn awaits(&self, id: &str) -> bool {
        let digest = || self.payments.digester.digest(id);
        self.payments.awaited.len() > 0
            && !self.knows(id, self.now())
            && self.denied_with_text(&digest()).is_none()
            && self.payments.awaited.find(&digest()).is_some()
    }

    /// Decides whether a key's text can leave.
    pub fn erase(&self, key: &Name) -> Result<Event<'static>, KeyInUse> {
        self.controls.check_erasure(key).map(|()| Event::KeyErased(key.clone()))
    }
}
