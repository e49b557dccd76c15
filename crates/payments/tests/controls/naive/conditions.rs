//! Preconditions, idempotency keys, and the decisions that are refused.

use super::{NaiveControls, Refused, kind, layers};
use controls::ScreenFault;
use controls::{Conditions, Edit, IfMatch, KeyedChange, Mode, Unmet};
use window::Transaction;

impl NaiveControls {
    pub fn check_preconditions(
        &self,
        conditions: &Conditions,
        edit: Option<&Edit>,
    ) -> Result<(), Unmet> {
        if edit.is_some_and(|edit| self.clone().edit(edit) == Err(Refused::Unknown)) {
            return Ok(());
        }
        let is_list = matches!(edit, None | Some(Edit::ReplaceAll { .. }));
        let revision = edit.map_or(Some(self.revision), |edit| self.revision_of(edit));
        let exists = if is_list { !self.controls.is_empty() } else { revision.is_some() };
        let matches = match &conditions.if_match {
            None => true,
            Some(IfMatch::Any) => revision.is_some(),
            Some(IfMatch::Revisions(any)) => any.iter().any(|own| Some(*own) == revision),
        };
        match (matches, conditions.if_absent && exists) {
            (false, _) => Err(Unmet::Changed),
            (_, true) => Err(Unmet::Exists),
            _ => Ok(()),
        }
    }

    /// That of what the edit is about.
    pub fn revision_of(&self, edit: &Edit) -> Option<u64> {
        let named = |name| self.controls.iter().find(|each| each.definition().name == name);
        match edit {
            Edit::ReplaceAll { .. } | Edit::UpdateZones(_) => Some(self.revision),
            Edit::Put { definition, .. } => Some(named(&definition.name)?.latest().listed.revision),
            Edit::Delete { name } => Some(named(name)?.latest().listed.revision),
            Edit::SetOverrides { .. } => None,
            Edit::SetOverride { control, key, .. }
            | Edit::ReplaceOverrides { control, key, .. }
            | Edit::RemoveOverride { control, key }
            | Edit::RemoveTemporaryOverride { control, key } => {
                Some(layers(&named(control)?.overrides, key)?.revision)
            }
            Edit::Block { key, .. }
            | Edit::ReplaceBlocks { key, .. }
            | Edit::Unblock { key }
            | Edit::RemoveTemporaryBlock { key } => Some(layers(&self.blocks, key)?.revision),
        }
    }

    pub fn recall(&self, change: &KeyedChange) -> Result<Option<u64>, Unmet> {
        let is_same_key =
            |first: &KeyedChange| (first.operation, &first.key) == (change.operation, &change.key);
        match self.receipts.iter().rfind(|(first, ..)| is_same_key(first)) {
            Some((first, ..)) if first.content != change.content => Err(Unmet::KeyReused),
            found => Ok(found.map(|(.., revision)| *revision)),
        }
    }

    pub fn remember(&mut self, change: &KeyedChange, revision: u64) {
        self.receipts.push((change.clone().into(), self.now, revision));
    }

    pub fn screen(&self, sent: &Transaction) -> Result<(), ScreenFault> {
        if self.set_up_at.is_none() {
            return Err(ScreenFault::NoControls);
        }
        let mut known = Vec::new();
        for own in self
            .controls
            .iter()
            .map(|each| each.definition())
            .filter(|own| own.mode == Mode::Enforce)
        {
            known.extend(
                [&own.per, &own.distinct_of].into_iter().filter_map(|kind| kind.as_deref()),
            );
            known.extend(own.inherit_from.iter().map(|kind| kind.as_str()));
            known.extend(super::listed_keys(own).filter_map(|key| kind(key)));
        }
        let plain = |kind: &str| kind.replace(' ', "").to_lowercase();
        for key in &sent.keys {
            let Some(own) = kind(key) else { continue };
            if key.trim_end().len() == own.len() + 1 {
                return Err(ScreenFault::EmptyValue { kind: own.into() });
            }
            if let Some(meant) = known.iter().find(|each| plain(each) == plain(own))
                && !known.contains(&own)
            {
                return Err(ScreenFault::MisspeltKind { kind: own.into(), meant: (*meant).into() });
            }
        }
        Ok(())
    }
}
