//! What a payment counts for, from the set of its events.

use super::State;
use payments::{Amendment, Correction, CorrectionFault, EventKind, MAX_EVENTS, NetworkEvent};
use window::{Amount, Millis, Name, Span};

/// Its times count from the payment's arrival.
#[derive(Clone, Default)]
pub struct Life {
    pub first: i128,
    pub is_refund: bool,
    pub raises: Vec<Raise>,
    pub events: Vec<NetworkEvent>,
    /// Of each partial reversal: its time, the number of increments before it, and its amount.
    reversals: Vec<(Millis, usize, i128)>,
    /// A plain capture or void has replaced the clearings among this many events.
    replaced: usize,
    total: Option<i128>,
    voided_total: Option<i128>,
    pub lapse: Option<State>,
    /// When each hold or renewal began, and how long it was for.
    pub holds: Vec<(Millis, Millis)>,
    pub is_forced: bool,
    /// It is an increment, or a denied check.
    pub refusal: Option<CorrectionFault>,
    last: Option<Amendment>,
}

#[derive(Clone)]
pub struct Raise {
    /// What the controls' entries know it by.
    pub number: u64,
    pub id: Name,
    pub nanos: i128,
    pub time: Millis,
    pub arrival: Millis,
    pub was_attempted: bool,
}

impl Life {
    pub fn of(amount: Amount, is_denied_check: bool) -> Self {
        let (lapse, refusal) =
            is_denied_check.then_some((State::Denied, CorrectionFault::Denied)).unzip();
        Self {
            first: amount.nanos(),
            is_refund: amount.nanos() < 0,
            lapse,
            refusal,
            ..Self::default()
        }
    }

    fn kinds(&self) -> impl Iterator<Item = &EventKind> {
        self.events.iter().map(|event| &event.kind)
    }

    fn clearings(&self) -> impl Iterator<Item = (i128, bool)> {
        self.kinds().skip(self.replaced).filter_map(|kind| match kind {
            EventKind::Clearing { amount, is_final } => Some((amount.nanos(), *is_final)),
            _ => None,
        })
    }

    fn captured(&self) -> Option<i128> {
        self.clearings().map(|(nanos, _)| nanos).chain(self.total).reduce(|sum, nanos| sum + nanos)
    }

    fn raised_by(&self, raise: &Raise) -> i128 {
        let taken_back = EventKind::IncrementReversal(raise.id.clone());
        if self.kinds().any(|kind| *kind == taken_back) { 0 } else { raise.nanos }
    }

    fn is_reversed(&self) -> bool {
        self.kinds().any(|kind| *kind == EventKind::Reversal)
    }

    pub fn has_ended(&self) -> bool {
        self.lapse.is_some()
            || self.total.is_some()
            || self.is_reversed()
            || self.clearings().any(|(_, is_final)| is_final)
    }

    pub fn is_full(&self) -> bool {
        self.events.len() + self.raises.len() >= MAX_EVENTS
    }

    pub fn state(&self) -> State {
        match (self.has_ended(), self.captured(), self.lapse) {
            (false, ..) => self
                .holds
                .iter()
                .map(|(at, length)| at + length)
                .max()
                .map_or(State::Counts, |hold| State::Held(Span::from_millis(hold as u64))),
            (_, _, Some(State::Awaited)) => State::Awaited,
            (_, Some(_), _) => State::Counts,
            (_, _, Some(State::Denied)) => State::Denied,
            _ if self.is_reversed() => State::Voided,
            (_, _, lapse) => lapse.unwrap(),
        }
    }

    /// What it counts for, or else what attempts keep of it.
    pub fn amount(&self) -> Amount {
        let authorised =
            self.first + self.raises.iter().map(|raise| self.raised_by(raise)).sum::<i128>();
        let reversed: i128 = self
            .kinds()
            .map(
                |kind| {
                    if let EventKind::PartialReversal(amount) = kind { amount.nanos() } else { 0 }
                },
            )
            .sum();
        let captured = self.captured();
        let held = (authorised - reversed - captured.unwrap_or(0)).max(0);
        let ended = captured.filter(|_| self.has_ended()).or(self
            .voided_total
            .filter(|_| captured.is_none() && self.lapse == Some(State::Voided)));
        Amount::from_nanos(ended.unwrap_or(if self.is_refund {
            authorised
        } else {
            captured.unwrap_or(0) + held
        }))
        .unwrap()
    }

    pub fn counted(&self) -> Option<Amount> {
        matches!(self.state(), State::Counts | State::Held(_)).then(|| self.amount())
    }

    /// What each increment has of the amount, by its number, and last what the payment itself has.
    pub fn parts(&self, own_number: u64) -> Vec<(u64, i128)> {
        let mut raises = Vec::from_iter(self.raises.iter().enumerate());
        raises.sort_by_key(|(place, raise)| std::cmp::Reverse((raise.time, *place)));
        let mut parts =
            Vec::from_iter(raises.iter().map(|(_, raise)| (raise.number, self.raised_by(raise))));
        let mut own = self.first;
        for &(time, earlier, mut left) in &self.reversals {
            for ((place, raise), (_, nanos)) in raises.iter().zip(&mut parts) {
                let off = if (raise.time, *place) < (time, earlier) { left.min(*nanos) } else { 0 };
                (*nanos, left) = (*nanos - off, left - off);
            }
            own = (own - left).max(0);
        }
        let mut given_back =
            own + parts.iter().map(|(_, nanos)| nanos).sum::<i128>() - self.amount().nanos();
        for (_, nanos) in &mut parts {
            let off = given_back.clamp(0, *nanos);
            (*nanos, given_back) = (*nanos - off, given_back - off);
        }
        parts.push((own_number, own - given_back));
        parts
    }

    /// `None` if the correction has been made before.
    pub fn amendment_for(
        &self,
        correction: &Correction,
    ) -> Result<Option<Amendment>, CorrectionFault> {
        let is_wrong =
            |amount: &Amount| amount.nanos() != 0 && (amount.nanos() < 0) != self.is_refund;
        let amendment = match (correction, self.state()) {
            (Correction::Report { event, .. }, _) => {
                return Ok(self.lacks(event)?.then(|| Amendment::Reported(event.clone())));
            }
            _ if self.refusal.is_some() => return Err(self.refusal.unwrap()),
            (Correction::Capture { .. }, State::Voided) => return Err(CorrectionFault::Voided),
            (Correction::Capture { amount: Some(amount), .. }, _) if is_wrong(amount) => {
                return Err(CorrectionFault::OtherSign);
            }
            (Correction::Capture { amount, .. }, _) => {
                Amendment::Captured(amount.unwrap_or(self.amount()))
            }
            _ => Amendment::Voided,
        };
        Ok(Some(amendment).filter(|new| self.last.as_ref() != Some(new)))
    }

    pub fn lacks(&self, event: &NetworkEvent) -> Result<bool, CorrectionFault> {
        let has_amount =
            matches!(event.kind, EventKind::Clearing { .. } | EventKind::PartialReversal(_));
        match self.events.iter().find(|own| own.id == event.id) {
            Some(first) if first == event => Ok(false),
            Some(_) => Err(CorrectionFault::EventConflict),
            None if self.refusal.is_some() => Err(self.refusal.unwrap()),
            None if has_amount && self.is_refund => Err(CorrectionFault::OtherSign),
            None if self.is_full() => Err(CorrectionFault::TooManyEvents),
            None => Ok(true),
        }
    }

    /// `moved` is given a time, and for a timestamp its arrival.
    pub fn retime(&mut self, moved: impl Fn(Millis, Option<Millis>) -> Millis) {
        let holds = self.holds.iter_mut().map(|(at, _)| at);
        holds
            .chain(self.reversals.iter_mut().map(|(at, ..)| at))
            .for_each(|at| *at = moved(*at, None));
        for raise in &mut self.raises {
            raise.arrival = moved(raise.arrival, None);
            raise.time = moved(raise.time, Some(raise.arrival));
        }
    }

    /// An increment must be among the `raises` already.
    pub fn amend(&mut self, amendment: &Amendment, now: Millis) {
        let hold = |hold_for: &Option<Span>| hold_for.map(|span| (now, span.millis()));
        let is_held = !self.holds.is_empty();
        match amendment {
            Amendment::Captured(amount) => {
                (self.total, self.replaced) = (Some(amount.nanos()), self.events.len())
            }
            Amendment::Voided => {
                self.voided_total = self.captured().or(self.voided_total);
                (self.total, self.replaced, self.lapse) =
                    (None, self.events.len(), Some(State::Voided));
            }
            Amendment::Expired => self.lapse = Some(State::Expired),
            Amendment::Reinstated => self.lapse = None,
            Amendment::Reported(event) => {
                if let EventKind::PartialReversal(amount) = event.kind {
                    self.reversals.push((now, self.raises.len(), amount.nanos()));
                }
                self.events.push(event.clone())
            }
            Amendment::Incremented { hold_for, .. } => {
                self.holds.extend(hold(hold_for).filter(|_| is_held));
                if self.lapse == Some(State::Expired) && hold_for.is_some() {
                    self.lapse = None;
                }
            }
            Amendment::Forced { amount, hold_for } => {
                let begins_anew = self.lapse.is_some() || hold_for.is_none();
                self.holds.retain(|_| !begins_anew);
                self.holds.extend(hold(hold_for).filter(|_| begins_anew || is_held));
                (self.first, self.is_forced, self.lapse) = (amount.nanos(), true, None);
            }
        }
        self.last = Some(amendment.clone());
    }
}
