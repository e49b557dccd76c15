//! Holds a transaction to limits, without changing the engine.

use crate::{Amount, Engine, LimitFault, Scope, Span, Summary, Transaction};

/// A transaction to record only if it keeps within some limits.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Check {
    /// It must have no timestamp.
    pub transaction: Transaction,
    /// At most [`Check::MAX_LIMITS`]. They apply within the transaction's currency.
    pub limits: Vec<Limit>,
    /// Record it even if it is denied, so that attempts count.
    pub record_denied: bool,
}

/// A ceiling on one series. Reaching it exactly is allowed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Limit {
    /// One of the transaction's keys, or `None` for the total.
    pub key: Option<String>,
    /// How far back it looks.
    pub window: Span,
    /// The highest net sum. A refund never exceeds it.
    pub max_sum: Option<Amount>,
    /// The most transactions.
    pub max_count: Option<u64>,
}

/// The answer to a [`Check`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Verdict {
    /// No limit was exceeded.
    pub allowed: bool,
    /// The id was known, so this is its first decision again.
    pub is_retry: bool,
    /// One per limit, in order.
    pub limits: Vec<LimitState>,
}

/// How one limit fared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LimitState {
    /// The window would be above it with the transaction in it.
    pub exceeded: bool,
    /// The window afterwards.
    pub summary: Summary,
}

/// Which of a check's limits were exceeded: bit n stands for limit n.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Exceeded(pub u64);

impl Exceeded {
    /// Whether none was.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Check {
    /// As many as an [`Exceeded`] has bits.
    pub const MAX_LIMITS: usize = u64::BITS as usize;
}

impl Limit {
    fn is_exceeded(&self, mut window: Summary, amount: Amount) -> bool {
        window.add(amount);
        let is_refund = amount < Amount::default();
        self.max_count.is_some_and(|max| window.count() > max)
            || self.max_sum.is_some_and(|max| !is_refund && window.sum() > max.into())
    }
}

impl Engine {
    /// Gives the verdict, as it stands once the transaction is recorded if it is to be. `first` is the outcome that a
    /// retry must get. An error comes with the position of its limit.
    pub fn judge(
        &self,
        check: &Check,
        first: Option<Exceeded>,
    ) -> Result<(Verdict, Exceeded), (usize, LimitFault)> {
        let Check { transaction, limits, record_denied } = check;
        let mut windows = self.windows(transaction, limits)?;
        let exceeded = first.unwrap_or_else(|| {
            let flags = limits
                .iter()
                .zip(&windows)
                .map(|(limit, window)| limit.is_exceeded(*window, transaction.amount));
            Exceeded(flags.rev().fold(0, |bits, flag| bits << 1 | u64::from(flag)))
        });
        let (allowed, is_retry) = (exceeded.is_empty(), first.is_some());
        if !is_retry && (allowed || *record_denied) {
            windows.iter_mut().for_each(|window| window.add(transaction.amount));
        }
        let state =
            |(index, summary)| LimitState { exceeded: exceeded.0 >> index & 1 == 1, summary };
        let limits = windows.into_iter().enumerate().map(state).collect();
        Ok((Verdict { allowed, is_retry, limits }, exceeded))
    }

    fn windows(
        &self,
        transaction: &Transaction,
        limits: &[Limit],
    ) -> Result<Vec<Summary>, (usize, LimitFault)> {
        let window = |index: usize, limit: &Limit| {
            if index >= Check::MAX_LIMITS {
                return Err(LimitFault::TooMany);
            }
            if limit.key.as_ref().is_some_and(|key| !transaction.keys.iter().any(|own| own == key))
            {
                return Err(LimitFault::ForeignKey);
            }
            let scope = Scope { currency: transaction.currency, key: limit.key.as_deref() };
            self.read(scope, limit.window).map_err(LimitFault::Window)
        };
        let located = |(index, limit)| window(index, limit).map_err(|fault| (index, fault));
        limits.iter().enumerate().map(located).collect()
    }
}
