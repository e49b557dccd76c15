//! What happens to a payment after its decision, and what it then counts for.
//!
//! Card networks repeat their events and send them in any order. So a payment keeps every event, and all else is worked
//! out from them by sums and flags, which no order changes. Only a plain capture or void, and what is forced after a
//! plain void or an expiry, override what came before.

use crate::payment::{Number, Payment};
use crate::{Actor, CorrectionFault};
use controls::{Contributions, Counted, CountedKey, Share};
use itertools::Itertools;
use smallvec::{SmallVec, smallvec};
use window::{Amount, Millis, Name, Span};

/// The most clearings, reversals and increments of one payment.
pub const MAX_EVENTS: usize = 100;

/// What can happen to a payment after it has been recorded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Amendment {
    /// It counts with this amount in place of all earlier captures, and is no hold any more.
    Captured(Amount),
    /// It no longer counts, not even what was captured.
    Voided,
    /// Its hold has run out.
    Expired,
    /// Its hold had run out only by a wrong clock, and goes on.
    Reinstated,
    /// The network has sent a clearing or a reversal.
    Reported(NetworkEvent),
    /// An increment has been allowed.
    Incremented {
        /// The increment's own.
        id: Name,
        /// What was allowed.
        amount: Amount,
        /// The hold lasts at least this long from then on.
        hold_for: Option<Span>,
    },
    /// The network has approved it, whatever became of it here.
    Forced {
        /// In place of what was allowed at first.
        amount: Amount,
        /// As for an increment.
        hold_for: Option<Span>,
    },
}

/// A clearing or a reversal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NetworkEvent {
    /// Unique within its payment.
    pub id: Name,
    /// What it does.
    pub kind: EventKind,
}

/// No amount here may be negative.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum EventKind {
    /// Money has moved. Clearings add up.
    Clearing {
        /// That of this one alone.
        amount: Amount,
        /// It ends the hold.
        is_final: bool,
    },
    /// It lowers the hold by this amount.
    PartialReversal(Amount),
    /// It takes back the increment with this id, whenever that is allowed.
    IncrementReversal(Name),
    /// It ends the hold. What was captured stays.
    Reversal,
}

/// An amendment in a payment's history. Its times are steady.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Amended {
    /// That of the event. It is the payment's own in a record outside the ledger, or from format 2.
    pub number: Number,
    pub at: Millis,
    pub amendment: Amendment,
    /// When an increment counts, and where.
    pub time: Millis,
    pub contributions: Contributions,
    /// The increment had been denied or allowed in part, so the controls that count attempts do not take it again.
    pub was_attempted: bool,
    pub actor: Actor,
}

/// What has become of a payment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// It counts until its hold ends.
    Held,
    /// It counts.
    Counted,
    /// It has been taken out.
    Voided,
    /// Its hold has run out, with nothing captured.
    Expired,
    /// It moved no money.
    Denied,
    /// Only events of it have come so far.
    Awaited,
}

/// What a payment's history adds up to, in billionths.
#[derive(Default)]
pub(crate) struct Life {
    /// What was allowed at first.
    pub first: i128,
    /// With the increments.
    pub authorised: i128,
    reversed: i128,
    captured: Option<i128>,
    /// Attempts keep this amount after a plain void.
    voided_capture: Option<i128>,
    /// Why it stopped counting, if a forced decision can undo that.
    pub lapse: Option<Status>,
    /// A capture has ended the hold.
    is_settled: bool,
    is_reversed: bool,
    expiry: Option<Millis>,
    pub is_forced: bool,
}

impl Amended {
    pub fn new(number: Number, at: Millis, amendment: Amendment) -> Self {
        Self {
            number,
            actor: None,
            at,
            amendment,
            time: at,
            contributions: Contributions::new(),
            was_attempted: false,
        }
    }

    pub fn event(&self) -> Option<&NetworkEvent> {
        if let Amendment::Reported(event) = &self.amendment { Some(event) } else { None }
    }
}

impl Life {
    pub fn has_ended(&self) -> bool {
        self.is_settled || self.is_reversed || self.lapse.is_some()
    }

    pub fn status(&self) -> Status {
        match self.lapse {
            Some(Status::Awaited) => Status::Awaited,
            _ if !self.has_ended() && self.expiry.is_some() => Status::Held,
            _ if !self.has_ended() || self.captured.is_some() => Status::Counted,
            Some(lapse) if !self.is_reversed || lapse == Status::Denied => lapse,
            _ => Status::Voided,
        }
    }

    /// What it counts for, or would if it had not been taken out.
    fn nanos(&self) -> i128 {
        match (self.captured, self.voided_capture) {
            (Some(captured), _) if self.has_ended() => captured,
            (None, Some(captured)) if self.lapse == Some(Status::Voided) => captured,
            _ if self.authorised < 0 => self.authorised,
            _ => (self.authorised - self.reversed).max(self.captured.unwrap_or(0)),
        }
    }

    fn renew(&mut self, at: Millis, hold_for: Option<Span>) {
        self.expiry = self
            .expiry
            .map(|expiry| hold_for.map_or(expiry, |hold| expiry.max(at + hold.millis())));
    }
}

impl Payment {
    pub(crate) fn life(&self) -> Life {
        let is_denied = self.was_denied() || !self.exceeded.is_empty();
        let mut life = Life {
            first: self.approved.unwrap_or(self.amount).nanos(),
            lapse: is_denied
                .then_some(Status::Denied)
                .or(self.is_awaited.then_some(Status::Awaited)),
            is_forced: self.is_forced,
            ..Life::default()
        };
        life.expiry = self
            .hold_for
            .filter(|_| self.increments.is_none())
            .map(|hold| self.arrival + hold.millis());
        for Amended { at, amendment, .. } in &self.history {
            match amendment {
                Amendment::Captured(amount) => {
                    (life.captured, life.is_settled) = (Some(amount.nanos()), true)
                }
                Amendment::Voided => {
                    life.voided_capture = life.captured.take().or(life.voided_capture);
                    (life.lapse, life.is_settled) = (Some(Status::Voided), false);
                }
                Amendment::Expired => life.lapse = Some(Status::Expired),
                Amendment::Reinstated => life.lapse = None,
                Amendment::Reported(NetworkEvent { kind, .. }) => match kind {
                    EventKind::Clearing { amount, is_final } => {
                        life.captured = Some(life.captured.unwrap_or(0) + amount.nanos());
                        life.is_settled |= is_final;
                    }
                    EventKind::PartialReversal(amount) => life.reversed += amount.nanos(),
                    EventKind::IncrementReversal(_) => {}
                    EventKind::Reversal => life.is_reversed = true,
                },
                Amendment::Incremented { hold_for, .. } => {
                    life.authorised += self.raised_by(amendment);
                    // A forced one would have renewed the hold, had it come in time.
                    life.lapse.take_if(|lapse| *lapse == Status::Expired && hold_for.is_some());
                    life.renew(*at, *hold_for);
                }
                Amendment::Forced { amount, hold_for } => {
                    (life.first, life.is_forced) = (amount.nanos(), true);
                    match (life.lapse.take(), hold_for) {
                        (None, Some(_)) => life.renew(*at, *hold_for),
                        _ => life.expiry = hold_for.map(|hold| at + hold.millis()),
                    }
                }
            }
        }
        life.authorised += life.first;
        life
    }

    /// Zero unless it is an increment that has not been taken back.
    fn raised_by(&self, amendment: &Amendment) -> i128 {
        let Amendment::Incremented { id, amount, .. } = amendment else { return 0 };
        let takes_back = |event: &NetworkEvent| matches!(&event.kind, EventKind::IncrementReversal(own) if own == id);
        if self.events().any(takes_back) { 0 } else { amount.nanos() }
    }

    pub(crate) fn events(&self) -> impl Iterator<Item = &NetworkEvent> {
        self.history.iter().filter_map(Amended::event)
    }

    /// Whether its decision was a denial, whatever came after.
    pub(crate) fn was_denied(&self) -> bool {
        self.grounds.as_ref().is_some_and(|grounds| !grounds.denied_by.is_empty())
    }

    pub(crate) fn status(&self) -> Status {
        self.life().status()
    }

    pub(crate) fn share(&self) -> Share {
        let life = self.life();
        let is_approved = matches!(life.status(), Status::Held | Status::Counted);
        // An event that would take the total beyond an amount is refused.
        Share { amount: Amount::from_nanos(life.nanos()).unwrap_or(self.amount), is_approved }
    }

    /// What it counts for now. `None` if it does not count.
    pub(crate) fn counted(&self) -> Option<Amount> {
        let Share { amount, is_approved } = self.share();
        is_approved.then_some(amount)
    }

    /// `None` unless it is held.
    pub(crate) fn hold_expiry(&self) -> Option<Millis> {
        let life = self.life();
        life.expiry.filter(|_| !life.has_ended())
    }

    /// Whether its hold has expired, though it lasts beyond `now` and nothing else has ended it.
    pub(crate) fn has_expired_early(&self, now: Millis) -> bool {
        let life = self.life();
        life.lapse == Some(Status::Expired)
            && life.expiry > Some(now)
            && !life.is_settled
            && !life.is_reversed
    }

    /// What it has in the controls: its own part, and then its increments' in the order of its history. What is captured
    /// beyond them all goes to its own. `keys` must be [its own](crate::resets::Resets::keys_of).
    pub(crate) fn parts<'a>(
        &'a self,
        keys: &'a [CountedKey],
    ) -> SmallVec<[(Counted<'a>, Share); 2]> {
        let (share, is_listed_denial) = (self.share(), self.ruling.is_some() && self.was_denied());
        let own = Counted {
            number: self.number,
            payment: self.number,
            time: self.time,
            arrival: self.arrival,
            keys,
            currency: self.currency,
            contributions: &self.contributions,
            is_increment: false,
            is_decision: self.is_decision,
            is_refund: self.is_refund,
            is_denial: is_listed_denial || !self.exceeded.is_empty(),
            was_attempted: self.was_denied() && !is_listed_denial,
        };
        let mut parts: SmallVec<[_; 2]> = smallvec![(own, share)];
        let with_nanos =
            |nanos: i128| Share { amount: Amount::from_nanos(nanos).unwrap_or_default(), ..share };
        for (place, nanos) in self.kept_of_increments(share.amount) {
            let Amended { number, at: arrival, time, ref contributions, was_attempted, .. } =
                self.history[place];
            let (is_increment, is_decision) = (true, true);
            parts[0].1 = with_nanos(parts[0].1.amount.nanos() - nanos);
            let part = Counted {
                number,
                time,
                arrival,
                contributions,
                is_increment,
                is_decision,
                was_attempted,
                ..own
            };
            parts.push((part, with_nanos(nanos)));
        }
        parts
    }

    /// What each increment has of `total`, by its place in the history. What is given back comes off the newest part first.
    /// A reversal spares the increments after it, or they would use up none of their own windows.
    fn kept_of_increments(&self, total: Amount) -> Vec<(usize, i128)> {
        let history = || self.history.iter().enumerate();
        let mut parts: Vec<((Millis, usize), i128)> = history()
            .filter(|(_, own)| matches!(own.amendment, Amendment::Incremented { .. }))
            .map(|(place, own)| ((own.time, place), self.raised_by(&own.amendment)))
            .collect();
        if parts.is_empty() {
            return Vec::new();
        }
        parts.sort_unstable();
        parts.insert(0, ((Millis::MIN, 0), self.life().first));
        for (place, own) in history() {
            if let Some(EventKind::PartialReversal(amount)) = own.event().map(|event| &event.kind) {
                let older = parts.partition_point(|(moment, _)| *moment < (own.at, place));
                give_back(&mut parts[..older], amount.nanos());
            }
        }
        let excess = parts.iter().map(|(_, nanos)| nanos).sum::<i128>() - total.nanos();
        give_back(&mut parts, excess);
        parts[1..].iter().map(|((_, place), nanos)| (*place, *nanos)).sorted_unstable().collect()
    }

    /// Whether it has all the events and increments that a payment may have.
    pub(crate) fn is_full(&self) -> bool {
        let counts = |own: &&Amended| {
            matches!(own.amendment, Amendment::Reported(_) | Amendment::Incremented { .. })
        };
        self.history.iter().filter(counts).count() >= MAX_EVENTS
    }

    /// Whether it can take the event. False if it has it already.
    pub(crate) fn lacks(&self, event: &NetworkEvent) -> Result<bool, CorrectionFault> {
        if let Some(first) = self.events().find(|own| own.id == event.id) {
            return if first == event { Ok(false) } else { Err(CorrectionFault::EventConflict) };
        }
        let too_large = |amount: Amount| {
            Amount::from_nanos(self.life().captured.unwrap_or(0) + amount.nanos()).is_err()
        };
        match event.kind {
            _ if self.increments.is_some() => Err(CorrectionFault::Increment),
            _ if !self.exceeded.is_empty() => Err(CorrectionFault::Denied),
            EventKind::Clearing { .. } | EventKind::PartialReversal(_) if self.is_refund => {
                Err(CorrectionFault::OtherSign)
            }
            EventKind::Clearing { amount, .. } if too_large(amount) => {
                Err(CorrectionFault::TooLarge)
            }
            _ if self.is_full() => Err(CorrectionFault::TooManyEvents),
            _ => Ok(true),
        }
    }

    /// It keeps `max_captures` plain captures, and never drops the one that says how it stood at the event `kept_for`.
    pub(crate) fn amend(&mut self, amended: Amended, max_captures: usize, kept_for: Number) {
        let is_capture = |own: &Amended| matches!(own.amendment, Amendment::Captured(_));
        let places: SmallVec<[usize; 2]> =
            (0..self.history.len()).filter(|place| is_capture(&self.history[*place])).collect();
        if let [first, second, ..] = places[..]
            && is_capture(&amended)
            && places.len() >= max_captures
        {
            let is_needed =
                (self.history[first].number..self.history[second].number).contains(&kept_for);
            self.history.remove(if is_needed { second } else { first });
        }
        self.history.push(amended);
    }
}

/// Takes `nanos` off the last parts first.
fn give_back<T>(parts: &mut [(T, i128)], mut nanos: i128) {
    for (_, part) in parts.iter_mut().rev() {
        let taken = nanos.min(*part).max(0);
        (*part, nanos) = (*part - taken, nanos - taken);
    }
}
