//! Reads.

use super::Controls;
use crate::definition::kind_of;
use crate::ruling::CounterValue;
use crate::{Block, ControlUsage, Layers, Listed, Override, Page, Tally, UsageWindow};
use window::{Millis, Name};

/// The controls at one moment.
#[derive(Clone, Copy)]
pub struct View<'a> {
    state: &'a Controls,
    now: Millis,
}

/// Where one key stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeyView {
    /// Its blocks.
    pub block: Option<Layers<Block>>,
    /// One for each control on its kind, with its overrides. A usage is exceeded if the window is above a
    /// ceiling as it is.
    pub controls: Vec<(ControlUsage, Option<Layers<Override>>)>,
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

    /// In the order of their names.
    pub fn list(&self) -> Vec<Listed> {
        self.state.controls.iter().map(|control| control.listed.clone()).collect()
    }

    /// Like [`Self::list`], with how often each was exceeded.
    pub fn tallies(&self) -> Vec<(Listed, Tally)> {
        self.state.controls.iter().map(|control| (control.listed.clone(), control.tally)).collect()
    }

    /// The control of this name.
    pub fn get(&self, name: &str) -> Option<Listed> {
        Some(self.state.controls[self.state.position_of(name).ok()?].listed.clone())
    }

    /// What is used and what is left. The key need not be known.
    pub fn key(&self, key: &str) -> KeyView {
        let Self { state, now } = *self;
        let digest = state.digester.key(key);
        let usage = |position: usize| {
            let control = &state.controls[position];
            let replaced = control.overrides.get(key, || digest, now);
            let ceilings = control.ceilings_under(replaced);
            let counted = control.frame(state.steady(now)).zip(control.counters.get(&digest));
            let figures = counted
                .map_or(CounterValue::default(), |(frame, counter)| counter.figures(frame, &[]).0);
            let reasons = ceilings.exceeded_by(&figures);
            let mut usage = control.usage(Some(key.into()), ceilings, figures, reasons);
            usage.clears_at = counted
                .and_then(|(frame, counter)| counter.detail(frame).clears_at(frame))
                .map(|steady| steady + state.scalars.shift);
            (usage, replaced.map(Layers::cloned))
        };
        KeyView {
            block: self.blocks_of(key),
            controls: state.positions_per(kind_of(key)).map(usage).collect(),
        }
    }

    /// The blocks of one key.
    pub fn blocks_of(&self, key: &str) -> Option<Layers<Block>> {
        let digest = || self.state.digester.key(key);
        self.state.blocks.get(key, digest, self.now).map(Layers::cloned)
    }

    /// The overrides of one key. The outer `None` means that there is no such control.
    pub fn overrides_of(&self, control: &str, key: &str) -> Option<Option<Layers<Override>>> {
        let control = &self.state.controls[self.state.position_of(control).ok()?];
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
        let control = &self.state.controls[self.state.position_of(control).ok()?];
        Some(control.overrides.page(after, limit, self.now))
    }

    /// What the control of this name counts. `None` if there is no such control.
    pub fn usage_window(&self, name: &str) -> Option<UsageWindow> {
        let control = &self.state.controls[self.state.position_of(name).ok()?];
        Some(UsageWindow {
            serial: control.serial,

            counts: control.definition().counts,
            horizon: control
                .frame(self.state.steady(self.now))
                .map_or(Millis::MAX, |frame| frame.horizon),
            period_start: control.period.map_or(Millis::MIN, |period| period.steady_start),
        })
    }
}
