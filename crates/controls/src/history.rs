//! Which counters a payment is in, if a control has counted it from the ledger.
//!
//! A payment's record lists the counters that took it when it came. A recount cannot add to millions of records. So the
//! control keeps the definition that it was counted by, and works the same list out again whenever a correction needs it.

use crate::definition::kind_of;
use crate::{Contribution, Contributions, Counted, CountedKey, Counts, Definition, KeyDigest};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::sync::Arc;
use window::Millis;

/// Its numbers are those of the ledger's events.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct History {
    basis: Arc<Definition>,
    /// The recount has gone back to the payment with this number.
    pub cursor: u64,
    /// Or all the way that it needs to.
    pub is_whole: bool,
    /// The steady time at which it began, or once it has ended that. And the arrival of the oldest payment that it has read.
    pub span: (Millis, Millis),
    /// It leaves out what came up to this event.
    after: u64,
    /// What came after this event was counted as it came.
    pub begun: u64,
    /// What came after this one lists the counters in its record. It is the largest number until the recount ends.
    pub through: u64,
    /// What each key that has been erased since meant to the control, and in the payments after which event.
    erased: BTreeMap<KeyDigest, (Role, u64)>,
}

/// All that a control needs to know of a key's text.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Role {
    has_counter: bool,
    is_distinct: bool,
    group_in_when: Option<usize>,
    exempts: bool,
    resets: bool,
}

/// What a payment does to the counters of the keys at these positions.
pub(crate) enum Effect {
    Counts(Contributions),
    Empties(Contributions),
}

impl History {
    pub fn new(basis: &Definition, after: u64, begun: u64, now: Millis) -> Self {
        // A later description must leave no copy of this one, which may name a key.
        let basis = Arc::new(Definition { description: None, ..basis.clone() });
        let (cursor, through, erased) = (begun + 1, u64::MAX, BTreeMap::new());
        Self { basis, cursor, is_whole: false, span: (now, now), after, begun, through, erased }
    }

    /// Whether it has been told of this part of a payment.
    pub fn covers(&self, part: &Counted<'_>) -> bool {
        part.number <= self.through && (part.payment >= self.cursor || part.number > self.begun)
    }

    /// Where a part is counted, if it is within the window.
    pub fn contributions(&self, part: &Counted<'_>, serial: u32) -> Contributions {
        match self.covers(part).then(|| self.effect(part, serial)).flatten() {
            Some(Effect::Counts(contributions)) => contributions,
            _ => Contributions::new(),
        }
    }

    /// `None` if the control passes it over.
    pub fn effect(&self, part: &Counted<'_>, serial: u32) -> Option<Effect> {
        let basis = &*self.basis;
        if part.number <= self.after || part.is_refund || basis.ignores(part.currency) {
            return None;
        }
        let role = |key: &CountedKey| match &key.text {
            Some(text) => self.role_of(text),
            None => self
                .erased
                .get(&key.digest)
                .filter(|own| part.payment > own.1)
                .map(|own| own.0)
                .unwrap_or_default(),
        };
        let roles: SmallVec<[Role; 8]> = part.keys.iter().map(role).collect();
        if roles.iter().any(|role| role.exempts)
            || !basis.when.is_covered_by(roles.iter().filter_map(|role| role.group_in_when))
        {
            return None;
        }
        let is_summed = basis.ceilings.max_sum.is_some() && !basis.is_foreign(part.currency);
        let has_attempts = basis.counts == Counts::Attempts;
        let is_counted = has_attempts || !part.is_increment;
        let contribution = |key: Option<usize>| {
            let distinct = roles.iter().positions(|role| role.is_distinct && is_counted);
            Contribution::new(serial, key, is_summed, distinct)
        };
        let own = roles.iter().positions(|role| role.has_counter).map(Some);

        let all = own.chain(basis.per.is_none().then_some(None)).map(contribution).collect();
        if part.is_decision && roles.iter().any(|role| role.resets) {
            return (!part.is_increment && !part.was_attempted && !part.is_denial)
                .then_some(Effect::Empties(all));
        }
        let is_taken = if has_attempts {
            !part.was_attempted
        } else {
            !part.is_denial && (is_counted || is_summed)
        };
        is_taken.then_some(Effect::Counts(all))
    }

    fn role_of(&self, key: &str) -> Role {
        let (basis, kind) = (&*self.basis, kind_of(key));
        Role {
            has_counter: kind.is_some() && kind == basis.per.as_deref(),
            is_distinct: kind.is_some() && kind == basis.distinct_of.as_deref(),
            group_in_when: basis.when.group_of(key),
            exempts: basis.unless.group_of(key).is_some(),
            resets: basis.reset_when.group_of(key).is_some(),
        }
    }

    /// Keeps what the key meant, without its text. `erased_before` is the event that last erased it.
    pub fn erase(&mut self, key: &str, digest: KeyDigest, erased_before: u64) {
        let role = self.role_of(key);
        if role != Role::default() {
            self.erased.entry(digest).or_insert((role, erased_before));
        }
        if self.basis.lists().any(|(_, list)| list.iter().any(|item| item == key)) {
            let Definition { when, unless, reset_when, allow_only, deny_any, .. } =
                Arc::make_mut(&mut self.basis);
            [when, unless, reset_when].into_iter().for_each(|list| *list = list.without(key));
            (*allow_only, *deny_any) = (None, None);
        }
    }

    pub fn bytes(&self) -> u64 {
        (size_of::<Self>() + 2 * size_of::<(KeyDigest, Role, u64)>() * self.erased.len()) as u64
    }
}
