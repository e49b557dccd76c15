//! Gives the transactions of a batch ids from its idempotency key.
//!
//! A retry is recognised id by id, so a longer or shorter batch would pass for a partial retry. To prevent that, the
//! last id has a mark. A batch of another length then has the *counterpart* of a known id: the same with or without it.
//!
//! Ids are stored, so how they are made must never change.

use window::{Name, Transaction};

const MIN_DERIVED_ID_CHARS: usize = payments::MAX_ID_CHARS + 1;

const LAST_MARK: &str = ".";

/// Numbers only the transactions without an id, so that it makes no difference where the others stand. Gives their
/// positions.
pub(crate) fn derive_ids(batch: &mut [Transaction], key: &str) -> Vec<usize> {
    let positions: Vec<usize> = (0..batch.len()).filter(|at| batch[*at].id.is_none()).collect();
    // No key holds a tab, so the tabs set the id apart from every key, and from the ids of other keys.
    let prefix = format!("{key:\t<MIN_DERIVED_ID_CHARS$}\t");
    for (number, position) in (0_usize..).zip(&positions) {
        let mark = if number + 1 == positions.len() { LAST_MARK } else { "" };
        batch[*position].id = Some([&prefix, &number.to_string(), mark].concat().into());
    }
    positions
}

/// `None` unless the id comes from a key.
pub(crate) fn counterpart(transaction: &Transaction) -> Option<Name> {
    let id = transaction.id.as_ref().filter(|id| id.chars().nth(MIN_DERIVED_ID_CHARS).is_some())?;
    Some(id.strip_suffix(LAST_MARK).map_or_else(|| [id, LAST_MARK].concat().into(), Name::from))
}
