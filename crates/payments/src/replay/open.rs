//! A payment of a replay that has events to come.

use super::{LaterEvent, PastPayment};
use crate::life::Amended;
use crate::payment::Payment;
use crate::{Amendment, Number, Status};
use controls::{BLOCK, Controls, CountedKey, Digester, Grounds, Share};
use smallvec::SmallVec;
use window::{Amount, Name, Span};

pub(super) struct Open {
    pub id: Option<Name>,
    /// The replay has denied it, and nothing has overruled that.
    pub is_denied: bool,
    /// Its record, which takes a fraction of the memory this way.
    packed: Box<[u8]>,
    resets: Box<[(Name, Number)]>,
    /// The next one is last.
    later: Vec<LaterEvent>,
}

/// The record of the same payment after a denial.
pub(super) fn denied(payment: Payment) -> Payment {
    let grounds = Grounds { denied_by: vec![BLOCK.into()], ..Grounds::default() };
    Payment { grounds: Some(grounds.into()), ..payment }
}

pub(super) fn is_denied(payment: &Payment) -> bool {
    payment.history.is_empty() && payment.status() == Status::Denied
}

impl Open {
    pub fn new(payment: &Payment, past: &PastPayment) -> Self {
        Self {
            id: past.transaction.id.clone(),
            is_denied: is_denied(payment),
            packed: payment.to_bytes().into(),
            resets: past.resets[..].into(),
            later: Vec::new(),
        }
    }

    pub fn await_events(&mut self, later: &[LaterEvent]) {
        self.later = later.iter().rev().cloned().collect();
    }

    pub fn payment(&self) -> Payment {
        Payment::from_bytes(&self.packed).unwrap_or_default()
    }

    pub fn store(&mut self, payment: &Payment) {
        (self.packed, self.is_denied) = (payment.to_bytes().into(), is_denied(payment));
    }

    pub fn next_number(&self) -> Option<Number> {
        self.later.last().map(|next| next.number)
    }

    pub fn take_next(&mut self) -> Option<LaterEvent> {
        self.later.pop()
    }

    /// What the increment with this id really added, and its renewal of the hold, if that is the next event.
    pub fn next_increment(&self, own: &Name) -> Option<(Amount, Option<Span>)> {
        match &self.later.last()?.amendment {
            Amendment::Incremented { id, amount, hold_for } if id == own => {
                Some((*amount, *hold_for))
            }
            _ => None,
        }
    }

    /// Tells the controls what it counts for from then on. They must have counted an increment in full already.
    pub fn amend(&mut self, amended: Amended, controls: &mut Controls, digester: &Digester) {
        let mut payment = self.payment();
        let counted = |key: &Name| {
            let reset = self.resets.iter().find(|own| own.0 == *key && own.1 < amended.number);
            let (digest, reset) = (digester.key(key), reset.map_or(0, |own| own.1));
            CountedKey { digest, text: Some(key.clone()), reset }
        };
        let keys: SmallVec<[_; 4]> = payment.texts().map(counted).collect();
        let mut shares: SmallVec<[Share; 2]> =
            payment.parts(&keys).iter().map(|(_, share)| *share).collect();
        if let Amendment::Incremented { amount, .. } = amended.amendment {
            shares.push(Share { amount, is_approved: true });
        }
        payment.history.push(amended);
        for ((part, share), former) in payment.parts(&keys).into_iter().zip(shares) {
            controls.change(&part, former, share);
        }
        if !self.later.is_empty() {
            self.store(&payment);
        }
    }
}
