//! Reads.

use super::Controls;
use crate::{Block, Layers, Listed, Override, Page, Tally};
use window::{Millis, Name};

/// The controls at one moment.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) state: &'a Controls,
    pub(super) now: Millis,
}

impl Controls {
    /// Looks at the time `now`, which must be from its own up to just before [`Self::next_turn`].
    pub fn view(&self, now: Millis) -> View<'_> {
        View { state: self, now }
    }
}

impl View<'_> {
    /// Changes whenever the list does.
    pub fn revision(&self) -> u64 {
        self.state.scalars.revision
    }

    /// Each as it was stored last, in the order of their names.
    pub fn list(&self) -> Vec<Listed> {
        self.state.controls.iter().map(|control| control.latest().listed.clone()).collect()
    }

    /// The versions in force, with how often each was exceeded.
    pub fn tallies(&self) -> Vec<(Listed, Tally)> {
        let in_force = self.state.controls.iter().filter(|control| control.is_in_force());
        in_force.map(|control| (control.current.listed.clone(), control.tally)).collect()
    }

    /// The control of this name, as it was stored last.
    pub fn get(&self, name: &str) -> Option<Listed> {
        Some(self.state.named(name)?.latest().listed.clone())
    }

    /// About how many hundredths of its history have been read. `None` unless it [is being counted](Listed::is_counting).
    pub fn progress(&self, name: &str) -> Option<u8> {
        self.state.progress_of(self.state.named(name)?)
    }

    /// The blocks of one key.
    pub fn blocks_of(&self, key: &str) -> Option<Layers<Block>> {
        let digest = || self.state.digester.key(key);
        self.state.blocks.get(key, digest, self.now).map(Layers::cloned)
    }

    /// The overrides of one key. The outer `None` means that there is no such control.
    pub fn overrides_of(&self, control: &str, key: &str) -> Option<Option<Layers<Override>>> {
        let control = self.state.named(control)?;
        let digest = || self.state.digester.key(key);
        Some(control.overrides.get(key, digest, self.now).map(Layers::cloned))
    }

    /// The blocks in force, in the order of their keys.
    pub fn blocks(&self, after: Option<&str>, limit: usize) -> Page<(Name, Layers<Block>), Name> {
        self.state.blocks.page(after, limit, self.now)
    }

    /// Like [`Self::blocks`]. `None` if there is no such control.
    pub fn overrides(
        &self,
        control: &str,
        after: Option<&str>,
        limit: usize,
    ) -> Option<Page<(Name, Layers<Override>), Name>> {
        let control = self.state.named(control)?;
        Some(control.overrides.page(after, limit, self.now))
    }
}
