//! The settings that decisions depend on.

use window::Span;

/// The version of the rules by which commands are decided. A log is replayed by the rules that answered it, until a
/// logged change of the settings switches them.
pub const RULES: u32 = 2;

/// How long payments are kept, and how many denials.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Config {
    /// How long the id of a transaction that the ledger does not keep is remembered, from its arrival.
    pub id_retention: Span,
    /// How long the ledger keeps a payment from its arrival, if that is longer. It is also the longest hold.
    pub correction_period: Span,
    /// How many denials are kept.
    pub denials_kept: u64,
    /// How many ids of denied decisions are remembered.
    pub denied_ids_kept: u64,
    /// See [`RULES`].
    pub rules: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            id_retention: Span::from_secs(600),
            correction_period: Span::from_secs(35 * 24 * 60 * 60),
            denials_kept: 100_000,
            denied_ids_kept: 250_000,
            rules: RULES,
        }
    }
}

impl Config {
    /// How long the ledger keeps a payment.
    pub fn ledger_retention(&self) -> Span {
        self.correction_period.max(self.id_retention)
    }

    /// Format 2 kept only the payments that a control counted, forgot open holds with their ids, and corrected the
    /// statistics only within the id retention.
    pub(crate) fn is_of_format_2(&self) -> bool {
        self.rules < 2
    }
}
