//! Makes the changes that people ask for, and notes each in the audit trail.

use crate::{Book, Change, Position};
use controls::{Edit, EditFault, Edited, Layers, Listed, Occasion, View};
use itertools::Itertools;
use std::sync::Arc;
use window::{Millis, Name};

/// How long a change is kept, of the time that the service has run.
const RETENTION: Millis = 400 * 24 * 60 * 60 * 1_000;
/// This much of the audit trail is outside the memory limit.
const FREE_BYTES: u64 = 8 << 20;

impl Book {
    /// Changes controls, overrides or a block. It `is_repeat` if it has been accepted under a wrong clock, or on another
    /// branch of the log.
    pub fn edit(&mut self, edit: &Edit, is_repeat: bool) -> Result<Edited, EditFault> {
        let occasion = match is_repeat {
            _ if self.payments.config.is_of_format_2() => Occasion::Format2,
            true => Occasion::Repeat,
            false => Occasion::Request,
        };
        let before = targets(edit, self.controls.view(self.now()));
        let edited = self.controls.edit_with(edit, self.past_at(self.now()), occasion)?;
        let after = targets(edit, self.controls.view(self.now()));
        before.changes_to(after).iter().for_each(|change| self.note(change));
        Ok(edited)
    }

    /// Adds a change by the present [actor](Self::actor) to the audit trail.
    pub fn note(&mut self, change: &Change) {
        // Format 2 did not log who had sent a command.
        if !self.payments.config.is_of_format_2() {
            let (position, now) = (self.head().max(Position::through(0)).next(), self.steady_now());
            let (expired, max_bytes) =
                (self.payments.leaps.running_back(now, RETENTION), self.trail_bytes().1);
            self.feed.trail.add(position, now, &self.actor, change);
            self.feed.trail.trim(expired, max_bytes);
        }
    }

    /// Those of the audit trail, and the bound beyond which it drops changes early.
    pub fn trail_bytes(&self) -> (u64, u64) {
        (self.feed.trail.bytes(), FREE_BYTES + self.engine.config().memory_limit / 8)
    }

    /// The part of the audit trail that counts against the memory limit.
    #[inline]
    pub(super) fn booked_trail_bytes(&self) -> u64 {
        self.feed.trail.bytes().saturating_sub(FREE_BYTES)
    }
}

/// What an edit may change, as it stands.
enum Targets<'a> {
    /// In the order of their names.
    Controls(Vec<Listed>),
    Overrides(&'a Name, Vec<(&'a Name, Option<Layers<controls::Override>>)>),
    Block(&'a Name, Option<Layers<controls::Block>>),
}

fn targets<'a>(edit: &'a Edit, view: View<'_>) -> Targets<'a> {
    let overrides = |control: &'a Name, keys: Vec<&'a Name>| {
        let of_key = |key: &'a Name| (key, view.overrides_of(control, key).flatten());
        Targets::Overrides(control, keys.into_iter().map(of_key).collect())
    };
    match edit {
        Edit::ReplaceAll { .. } => Targets::Controls(view.list()),
        Edit::Put { definition: controls::Definition { name, .. }, .. } | Edit::Delete { name } => {
            Targets::Controls(Vec::from_iter(view.get(name)))
        }
        Edit::SetOverrides { control, overrides: all } => {
            overrides(control, all.iter().map(|own| &own.key).unique().collect())
        }
        Edit::SetOverride { control, key, .. }
        | Edit::ReplaceOverrides { control, key, .. }
        | Edit::RemoveOverride { control, key }
        | Edit::RemoveTemporaryOverride { control, key } => overrides(control, vec![key]),
        Edit::Block { key, .. }
        | Edit::ReplaceBlocks { key, .. }
        | Edit::Unblock { key }
        | Edit::RemoveTemporaryBlock { key } => Targets::Block(key, view.blocks_of(key)),
        Edit::UpdateZones(_) => Targets::Controls(Vec::new()),
    }
}

/// Storing the same again changes only the revision.
fn differ<T: PartialEq>(before: &Option<Layers<T>>, after: &Option<Layers<T>>) -> bool {
    let [before, after] =
        [before, after].map(|own| own.as_ref().map(|own| (&own.top, &own.beneath)));
    before != after
}

fn as_shown(mut listed: Listed) -> Listed {
    Arc::make_mut(&mut listed.definition).drop_zone_rules();
    listed
}

impl Targets<'_> {
    fn changes_to(self, later: Self) -> Vec<Change> {
        match (self, later) {
            (Self::Controls(before), Self::Controls(after)) => before
                .into_iter()
                .merge_join_by(after, |one, other| one.definition.name.cmp(&other.definition.name))
                .filter(|pair| {
                    pair.as_ref().both().is_none_or(|(one, other)| one.revision != other.revision)
                })
                .map(|pair| pair.map_any(as_shown, as_shown).left_and_right())
                .map(|(before, after)| Change::Control { before, after })
                .collect(),
            (Self::Overrides(control, before), Self::Overrides(_, after)) => before
                .into_iter()
                .zip(after)
                .filter(|((_, before), (_, after))| differ(before, after))
                .map(|((key, before), (_, after))| Change::Override {
                    control: control.clone(),
                    key: Some(key.clone()),
                    before,
                    after,
                })
                .collect(),
            (Self::Block(key, before), Self::Block(_, after)) if differ(&before, &after) => {
                vec![Change::Block { key: Some(key.clone()), before, after }]
            }
            _ => Vec::new(),
        }
    }
}
