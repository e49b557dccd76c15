//! What a control says.

mod calendar;
mod flaw;
mod key_list;
mod overriding;

pub use calendar::{Calendar, Unit, UnknownZone, Zone};
pub use flaw::Flaw;
pub use key_list::KeyList;
pub(crate) use key_list::range_of;
pub use overriding::{Override, OwnCalendar};

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use window::{Amount, Currency, Name, Span};

/// A named limit. [`Self::check`] tells whether it can work.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Definition {
    /// Unique among the controls.
    pub name: Name,
    /// Free text.
    pub description: Option<String>,
    /// The kind of key that has a counter each. `None` has one counter for all.
    pub per: Option<Name>,
    /// Needed by every ceiling but `max_amount`.
    pub window: Option<Window>,
    /// It needs one of these, or a list, or to be `required`.
    pub ceilings: Ceilings,
    /// The kind of key that `max_distinct` counts.
    pub distinct_of: Option<Name>,
    /// What `max_sum` and `max_amount` are in. `None` stands for transactions without a currency.
    pub currency: Option<Currency>,
    /// What becomes of a transaction in another currency.
    pub other_currencies: OtherCurrencies,
    /// Keys that a transaction must have: one of each kind.
    pub when: KeyList,
    /// Keys, any of which exempts a transaction.
    pub unless: KeyList,
    /// Whether denied transactions count.
    pub counts: Counts,
    /// Whether it denies.
    pub mode: Mode,
    /// A transaction without a key of the kind `per` exceeds it.
    pub required: bool,
    /// A transaction exceeds it unless it has one of these keys of each kind.
    pub allow_only: Option<KeyList>,
    /// A transaction exceeds it if it has any of these keys.
    pub deny_any: Option<KeyList>,
    /// A decision with any of these keys passes it, and empties its counter if it is allowed.
    pub reset_when: KeyList,
    /// The share of a ceiling from which a usage is a warning.
    pub warn_at: Option<Amount>,
    /// The other kinds of keys whose overrides apply. An earlier one wins.
    pub inherit_from: Vec<Name>,
}

/// Reaching a ceiling exactly is allowed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ceilings {
    /// On the sum in the window.
    pub max_sum: Option<Amount>,
    /// On the transactions in the window.
    pub max_count: Option<u64>,
    /// On the distinct keys of one kind in the window. It must be below 1,000.
    pub max_distinct: Option<u64>,
    /// On one transaction.
    pub max_amount: Option<Amount>,
}

/// How far back a control counts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Window {
    /// This long before now.
    Sliding(Span),
    /// Since the period began.
    Calendar(Calendar),
    /// For ever.
    Lifetime,
}

/// How a control on money treats other currencies than its own.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum OtherCurrencies {
    /// A positive amount exceeds the control.
    #[default]
    Deny,
    /// They are passed over.
    Ignore,
    /// These are passed over, and the rest is denied.
    IgnoreOnly(Vec<Currency>),
}

/// What a control counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Counts {
    /// Allowed transactions, until they are voided.
    #[default]
    Approved,
    /// Denied and voided ones too.
    Attempts,
}

/// What follows when a control is exceeded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Mode {
    /// The transaction is denied.
    #[default]
    Enforce,
    /// It is only reported.
    Shadow,
}

impl Mode {
    /// As the API spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Enforce => "enforce",
            Self::Shadow => "shadow",
        }
    }
}

/// A key's text before its first colon. A key without a colon has no kind.
pub(crate) fn kind_of(key: &str) -> Option<&str> {
    key.bytes().position(|byte| byte == b':').and_then(|end| key.get(..end))
}

impl Ceilings {
    /// Whether any of them has a currency.
    pub fn limits_money(&self) -> bool {
        self.max_sum.is_some() || self.max_amount.is_some()
    }

    /// Whether any of them looks at a window.
    pub fn needs_counters(&self) -> bool {
        self.max_sum.is_some() || self.max_count.is_some() || self.max_distinct.is_some()
    }

    /// Each one's field, and whether it is set.
    pub(crate) fn fields(&self) -> [(&'static str, bool); 4] {
        [
            ("maxSum", self.max_sum.is_some()),
            ("maxCount", self.max_count.is_some()),
            ("maxDistinct", self.max_distinct.is_some()),
            ("maxAmount", self.max_amount.is_some()),
        ]
    }
}

impl Definition {
    /// The window that it keeps counters for.
    pub(crate) fn counted_window(&self) -> Option<&Window> {
        self.window.as_ref().filter(|_| self.ceilings.needs_counters())
    }

    pub(crate) fn calendar(&self) -> Option<&Calendar> {
        if let Window::Calendar(calendar) = self.counted_window()? { Some(calendar) } else { None }
    }

    /// Each list with its field.
    pub(crate) fn lists(&self) -> impl Iterator<Item = (&'static str, &KeyList)> {
        let all = [
            ("when", Some(&self.when)),
            ("unless", Some(&self.unless)),
            ("allowOnly", self.allow_only.as_ref()),
            ("denyAny", self.deny_any.as_ref()),
            ("resetWhen", Some(&self.reset_when)),
        ];
        all.into_iter().filter_map(|(field, list)| Some((field, list?)))
    }

    /// Keeps the rules of `zone` instead of its own if they are a later release of the same zone.
    pub(crate) fn update_zone(&mut self, zone: &Zone) {
        if let Some(Window::Calendar(calendar)) = &mut self.window
            && zone.supersedes(&calendar.zone)
        {
            calendar.zone = zone.clone();
        }
    }

    /// Makes a copy that is only to be shown small. The rules of a zone take thousands of bytes.
    pub fn drop_zone_rules(&mut self) {
        if let Some(Window::Calendar(calendar)) = &mut self.window {
            calendar.zone = calendar.zone.without_rules();
        }
    }

    /// The first field for which the counters of `earlier` will not do.
    pub(crate) fn field_needing_reset(&self, earlier: &Self) -> Option<&'static str> {
        if !self.ceilings.needs_counters() && !earlier.ceilings.needs_counters() {
            return None;
        }
        let has_same_window = match (self.calendar(), earlier.calendar()) {
            (Some(own), Some(other)) => {
                (own.unit, own.start_day, own.zone.name())
                    == (other.unit, other.start_day, other.zone.name())
            }
            _ => self.counted_window() == earlier.counted_window(),
        };
        let (own, before) = (&self.ceilings, &earlier.ceilings);
        let changes = [
            ("per", self.per != earlier.per),
            ("maxSum", own.max_sum.is_some() && before.max_sum.is_none()),
            ("maxCount", own.max_count.is_some() && before.max_count.is_none()),
            ("maxDistinct", self.distinct_of.is_some() && self.distinct_of != earlier.distinct_of),
            ("window", !has_same_window),
            ("currency", self.currency != earlier.currency),
            ("counts", self.counts != earlier.counts),
        ];
        changes.into_iter().find(|(_, has_changed)| *has_changed).map(|(field, _)| field)
    }

    /// Whether it keeps counters, and would have put other transactions in them than `earlier` has.
    pub(crate) fn selects_unlike(&self, earlier: &Self) -> bool {
        let items = |list: &KeyList| BTreeSet::from_iter(list.to_vec());
        self.ceilings.needs_counters()
            && (items(&self.when), items(&self.unless))
                != (items(&earlier.when), items(&earlier.unless))
    }

    /// Whether a transaction in this currency is none of the control's business.
    pub(crate) fn ignores(&self, currency: Option<Currency>) -> bool {
        self.is_foreign(currency)
            && match &self.other_currencies {
                OtherCurrencies::Deny => false,
                OtherCurrencies::Ignore => true,
                OtherCurrencies::IgnoreOnly(list) => {
                    currency.is_some_and(|own| list.contains(&own))
                }
            }
    }

    /// Whether an amount in this currency cannot be compared with the ceilings.
    pub(crate) fn is_foreign(&self, currency: Option<Currency>) -> bool {
        self.ceilings.limits_money() && currency != self.currency
    }
}
