//! What a change may depend on: the revision that it expects to find, and not having been made before.

use super::{Controls, Edit};
use crate::Digest;
use crate::table::Receipt;
use serde::{Deserialize, Serialize};
use window::Name;

/// What a change expects to find.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum IfMatch {
    /// Anything that exists.
    Any,
    /// One of these revisions.
    Revisions(Vec<u64>),
}

/// The default sets none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    /// What it changes must be as it was read.
    pub if_match: Option<IfMatch>,
    /// What it changes must not exist. For the list of controls, that means being empty.
    pub if_absent: bool,
    /// A second change with this key is a retry of the first.
    pub idempotency_key: Option<Name>,
}

/// Why a change was not made. Each is worded to follow the name of its header.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Unmet {
    #[error("it has changed since it was read: read it again, and send the new ETag")]
    Changed,
    #[error("it exists already: read it, and send its ETag as If-Match to change it")]
    Exists,
    #[error("was used for another request: retry with the same content, or send a new key")]
    KeyReused,
}

/// A change that has an idempotency key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeyedChange {
    /// Each operation has its own keys, so that a payment's id can serve for its capture and for its void.
    pub operation: &'static str,
    /// The idempotency key.
    pub key: Name,
    /// What a retry must repeat.
    pub content: Vec<u8>,
    /// Voids and captures are many, so they are kept apart, where they cannot crowd out the rest.
    pub is_of_payment: bool,
}

impl Controls {
    /// Holds the preconditions to what `edit` would change, or else to the list of controls.
    pub fn check_preconditions(
        &self,
        conditions: &Conditions,
        edit: Option<&Edit>,
    ) -> Result<(), Unmet> {
        let (revision, exists) = match edit {
            None | Some(Edit::ReplaceAll { .. } | Edit::UpdateZones(_)) => {
                (Some(self.scalars.revision), !self.controls.is_empty())
            }
            // That the control is unknown says more, so it is left to the edit to refuse.
            Some(edit) if edit.needed_control().is_some_and(|name| self.named(name).is_none()) => {
                return Ok(());
            }
            Some(edit) => {
                let revision = self.revision_of_target(edit);
                (revision, revision.is_some())
            }
        };
        match (&conditions.if_match, revision) {
            (None, _) | (Some(IfMatch::Any), Some(_)) => {}
            (Some(IfMatch::Revisions(any)), Some(revision)) if any.contains(&revision) => {}
            _ => return Err(Unmet::Changed),
        }
        if conditions.if_absent && exists { Err(Unmet::Exists) } else { Ok(()) }
    }

    /// That of the list, the control, the overrides or the blocks that `edit` is about. `None` if there are none.
    pub(super) fn revision_of_target(&self, edit: &Edit) -> Option<u64> {
        let digest = |key| self.digester.key(key);
        Some(match edit {
            Edit::ReplaceAll { .. } | Edit::UpdateZones(_) => self.scalars.revision,
            Edit::Put { definition, .. } => self.named(&definition.name)?.latest().listed.revision,
            Edit::Delete { name } => self.named(name)?.latest().listed.revision,
            Edit::SetOverrides { .. } => return None,
            Edit::SetOverride { control, key, .. }
            | Edit::ReplaceOverrides { control, key, .. }
            | Edit::RemoveOverride { control, key }
            | Edit::RemoveTemporaryOverride { control, key } => {
                self.named(control)?.overrides.get(key, || digest(key), self.now())?.revision
            }
            Edit::Block { key, .. }
            | Edit::ReplaceBlocks { key, .. }
            | Edit::Unblock { key }
            | Edit::RemoveTemporaryBlock { key } => {
                self.blocks.get(key, || digest(key), self.now())?.revision
            }
        })
    }

    /// If the change has been made before, the revision that was [remembered](Self::remember) with it.
    pub fn recall(&self, change: &KeyedChange) -> Result<Option<u64>, Unmet> {
        let last_forgotten = self.last_forgotten(self.steady(self.now()));
        let found =
            self.receipts[usize::from(change.is_of_payment)].find(&self.digest_of_key(change));
        match found.filter(|receipt| receipt.arrival > last_forgotten) {
            Some(receipt) if receipt.content != self.digester.digest_bytes(&change.content) => {
                Err(Unmet::KeyReused)
            }
            found => Ok(found.map(|receipt| receipt.revision)),
        }
    }

    /// Notes that the change has been made. It is remembered even through a clear.
    pub fn remember(&mut self, change: &KeyedChange, revision: u64) {
        let receipt = Receipt {
            key: self.digest_of_key(change),
            content: self.digester.digest_bytes(&change.content),
            arrival: self.steady(self.now()),
            revision,
        };
        self.receipts[usize::from(change.is_of_payment)].push(&receipt);
    }

    fn digest_of_key(&self, KeyedChange { operation, key, .. }: &KeyedChange) -> Digest {
        self.digester.digest(&format!("{operation} {key}"))
    }
}
