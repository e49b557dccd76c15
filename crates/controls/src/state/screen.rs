//! Refuses a decision that would be allowed only because something has gone wrong: a lost storage, or a misspelt key.

use super::Controls;
use window::{Name, Transaction};

/// Why a new decision is refused. A fault in a field is worded to follow its name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ScreenFault {
    /// All who lack a value would share one counter.
    #[error("has a key of the kind {kind:?} without a value: add the value, or leave the key out")]
    EmptyValue {
        /// That of the key.
        kind: Name,
    },
    /// The key would pass the controls that were meant for it.
    #[error(
        "has a key of the kind {kind:?}, which the controls on {meant:?} would miss: spell it as they do"
    )]
    MisspeltKind {
        /// That of the key.
        kind: Name,
        /// That of a control.
        meant: Name,
    },
    /// Everything would be allowed, perhaps because the controls have been lost.
    #[error(
        "this storage has never held a control or a block, so it may be new or the wrong one: restore it, or send your controls to PUT /controls, or [] to decide without any"
    )]
    NoControls,
}

impl Controls {
    /// Whether a new decision may be made. A retry needs no screening, since it has been answered.
    pub fn screen(&self, transaction: &Transaction) -> Result<(), ScreenFault> {
        if !self.is_set_up() {
            return Err(ScreenFault::NoControls);
        }
        transaction.keys.iter().try_for_each(|key| self.screen_key(key))
    }

    /// Blocks are screened too, since one on a key that no decision may have would stop nothing.
    pub(super) fn screen_key(&self, key: &str) -> Result<(), ScreenFault> {
        let Some((kind, value)) = key.split_once(':') else { return Ok(()) };
        if value.trim_start().is_empty() {
            return Err(ScreenFault::EmptyValue { kind: kind.into() });
        }
        match self.index.kinds.mistaken_for(kind) {
            Some(meant) => {
                Err(ScreenFault::MisspeltKind { kind: kind.into(), meant: meant.clone() })
            }
            None => Ok(()),
        }
    }

    /// Whether decisions may be made at all.
    pub fn is_set_up(&self) -> bool {
        self.scalars.set_up_at.is_some()
    }

    /// Lets decisions be made from now on, as the first control, block or decision does.
    pub fn mark_set_up(&mut self) {
        self.scalars.set_up_at.get_or_insert(self.steady(self.now()));
    }

    /// Notes that the ledger lacks some of what has come so far, as one of format 2 does.
    pub fn mark_ledger_begun(&mut self) {
        self.scalars.set_up_at = self.scalars.set_up_at.map(|_| self.steady(self.now()) + 1);
    }
}
