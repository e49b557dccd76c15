//! What the controls say of a transaction.

use crate::{Ceilings, Mode};
use serde::{Deserialize, Serialize};
use window::{Amount, Currency, Decimal, Millis, Name};

/// How a block shows among the names of controls.
pub const BLOCK: &str = "@block";

/// Whether a transaction is allowed, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruling {
    /// When it was given.
    pub at: Millis,
    /// The enforced controls that were exceeded, and [`BLOCK`], sorted. Empty if it is allowed.
    pub denied_by: Vec<Name>,
    /// The keys behind a [`BLOCK`].
    pub blocked_keys: Vec<Name>,
    /// The first moment when the same would be allowed under a new id. `None` if it is allowed, or waiting cannot help.
    pub retry_at: Option<Millis>,
    /// One for each control and key that applied, in the order of both.
    pub usages: Vec<ControlUsage>,
    /// The id was known, so this is its first decision again, beside the present figures.
    pub is_retry: bool,
    /// How much is allowed, if the sender would take a part.
    #[serde(skip)]
    pub approved: Option<Amount>,
}

/// One counter of one control, with the transaction in it if the control counted that.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ControlUsage {
    /// The control's name.
    pub control: Name,
    /// The control's version.
    pub version: u64,
    /// The control's mode.
    pub mode: Mode,
    /// The control's currency.
    pub currency: Option<Currency>,
    /// `None` if the control has one counter for all.
    pub key: Option<Name>,
    /// Those in force for this key.
    pub ceilings: Ceilings,
    /// Which of them were exceeded.
    pub reasons: Reasons,
    /// The end of a calendar's period.
    pub resets_at: Option<Millis>,
    /// When all that a sliding window counts will have left it. Only a [`KeyView`](crate::KeyView) has it.
    #[serde(skip)]
    pub clears_at: Option<Millis>,
    /// The control's. A stored denial lacks it.
    #[serde(skip)]
    pub(crate) warn_at: Option<Amount>,
    pub(crate) figures: CounterValue,
}

/// Why a control was exceeded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredReasons", into = "StoredReasons")]
#[allow(missing_docs)]
pub struct Reasons {
    pub max_sum: bool,
    pub max_count: bool,
    pub max_distinct: bool,
    pub max_amount: bool,
    /// The amount is positive, and in a currency that the control denies.
    pub currency: bool,
    /// It has no key of the kind that the control requires.
    pub missing_key: bool,
    pub allow_only: bool,
    pub deny_any: bool,
}

/// The last four share a byte, which in format 2 held only the first of them.
#[derive(Serialize, Deserialize)]
struct StoredReasons([bool; 4], u8);

impl From<Reasons> for StoredReasons {
    fn from(own: Reasons) -> Self {
        let last = [own.deny_any, own.allow_only, own.missing_key, own.currency];
        let bits = last.into_iter().fold(0, |bits, holds| bits << 1 | u8::from(holds));
        Self([own.max_sum, own.max_count, own.max_distinct, own.max_amount], bits)
    }
}

impl From<StoredReasons> for Reasons {
    fn from(
        StoredReasons([max_sum, max_count, max_distinct, max_amount], bits): StoredReasons,
    ) -> Self {
        let [currency, missing_key, allow_only, deny_any] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
        Self {
            max_sum,
            max_count,
            max_distinct,
            max_amount,
            currency,
            missing_key,
            allow_only,
            deny_any,
        }
    }
}

/// What a counter holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CounterValue {
    pub nanos: i128,
    pub count: u64,
    pub distinct: u64,
}

/// As much of a ruling as a retry needs to get the same answer. It holds no key's text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grounds {
    /// See [`Ruling::denied_by`].
    pub denied_by: Vec<Name>,
    /// Each the serial number of a control's counters, the position of the key in the transaction, and why.
    pub exceeded: Vec<(u32, Option<usize>, Reasons)>,
    /// The positions of the blocked keys in the transaction.
    pub blocked: Vec<usize>,
}

impl Ruling {
    /// Whether nothing denied it.
    pub fn is_allowed(&self) -> bool {
        self.denied_by.is_empty()
    }

    /// Whether it is a new denial, or has been allowed though it exceeds a control.
    pub fn is_denial(&self) -> bool {
        !self.is_retry && (!self.is_allowed() || self.usages.iter().any(ControlUsage::is_exceeded))
    }
}

impl ControlUsage {
    /// Whether there is any reason.
    pub fn is_exceeded(&self) -> bool {
        self.reasons != Reasons::default()
    }

    /// Whether it has used the control's share for a warning of any ceiling.
    pub fn is_warning(&self) -> bool {
        let Some(share) = self.warn_at else { return false };
        let (Ceilings { max_sum, max_count, max_distinct, .. }, figures) =
            (self.ceilings, self.figures);
        let all = [
            (figures.nanos, max_sum.map(Amount::nanos)),
            (figures.count.into(), max_count.map(i128::from)),
            (figures.distinct.into(), max_distinct.map(i128::from)),
        ];
        all.into_iter().any(|(used, max)| {
            used > 0
                && max.is_some_and(|max| {
                    used.saturating_mul(1_000_000_000) >= max.saturating_mul(share.nanos())
                })
        })
    }

    /// What is used and what is left, if there is a ceiling on the sum.
    pub fn sum(&self) -> Option<(Decimal, Decimal)> {
        let (used, max) = (self.figures.nanos, self.ceilings.max_sum?.nanos());
        Some((Decimal::from_nanos(used), Decimal::from_nanos(max.saturating_sub(used).max(0))))
    }

    /// Like [`Self::sum`].
    pub fn count(&self) -> Option<(u64, u64)> {
        let used = self.figures.count;
        Some((used, self.ceilings.max_count?.saturating_sub(used)))
    }

    /// Like [`Self::sum`].
    pub fn distinct(&self) -> Option<(u64, u64)> {
        let used = self.figures.distinct;
        Some((used, self.ceilings.max_distinct?.saturating_sub(used)))
    }
}

impl Ceilings {
    /// Which of the ceilings on a window these figures are above.
    pub(crate) fn exceeded_by(&self, figures: &CounterValue) -> Reasons {
        Reasons {
            max_sum: self.max_sum.is_some_and(|max| figures.nanos > max.nanos()),
            max_count: self.max_count.is_some_and(|max| figures.count > max),
            max_distinct: self.max_distinct.is_some_and(|max| figures.distinct > max),
            ..Reasons::default()
        }
    }
}
