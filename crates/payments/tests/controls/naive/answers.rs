//! Answers in a form that both the model and the real controls can give, and the reads.

use super::limits::{has_any, has_one_of_each_kind};
use super::{Layer, NaiveControls, kind, layers};
use controls::{
    Block, Ceilings, ControlUsage, EditFault, Layers, Listed, Mode, Override, Reasons, Ruling,
    Tally, View,
};
use std::collections::BTreeSet;
use window::{Amount, Currency, Decimal, Millis, Name};

#[derive(Debug, Clone, PartialEq)]
pub struct Verdict {
    pub at: Millis,
    pub denied_by: Vec<Name>,
    pub blocked_keys: Vec<Name>,
    pub retry_at: Option<Millis>,
    pub stands: Vec<Stand>,
    pub is_retry: bool,
    pub approved: Option<Amount>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Stand {
    /// Its name, version, mode and currency.
    pub control: (Name, u64, Mode, Option<Currency>),
    pub key: Option<Name>,
    pub ceilings: Ceilings,
    pub reasons: Reasons,
    pub resets_at: Option<Millis>,
    pub clears_at: Option<Millis>,
    pub is_warning: bool,
    pub sum: Option<(Decimal, Decimal)>,
    pub count: Option<(u64, u64)>,
    pub distinct: Option<(u64, u64)>,
}

/// An [`EditFault`] without its wording.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Refused {
    Invalid,
    WouldReset,
    Unknown,
}

type KeyStands = (Option<Layers<Block>>, Vec<(Stand, Option<Layers<Override>>, bool)>);

/// Each key is asked for alone, and with a key that it may inherit from.
fn with_each(keys: &[&str]) -> Vec<Vec<Name>> {
    keys.iter().flat_map(|key| [vec![(*key).into()], vec![(*key).into(), "m:1".into()]]).collect()
}

/// All that can be read about the controls and some keys.
#[derive(Debug, PartialEq)]
pub struct Everything {
    pub list: (u64, Vec<Listed>),
    pub tallies: Vec<(Listed, Tally)>,
    pub blocks: Vec<(Name, Layers<Block>)>,
    pub overrides: Vec<Vec<(Name, Layers<Override>)>>,
    pub keys: Vec<KeyStands>,
}

impl Stand {
    pub fn is_exceeded(&self) -> bool {
        self.reasons != Reasons::default()
    }
}

impl From<&ControlUsage> for Stand {
    fn from(real: &ControlUsage) -> Self {
        Self {
            control: (real.control.clone(), real.version, real.mode, real.currency),
            key: real.key.clone(),
            ceilings: real.ceilings,
            reasons: real.reasons,
            resets_at: real.resets_at,
            clears_at: real.clears_at,
            is_warning: real.is_warning(),
            sum: real.sum(),
            count: real.count(),
            distinct: real.distinct(),
        }
    }
}

impl From<Ruling> for Verdict {
    fn from(
        Ruling { at, denied_by, blocked_keys, retry_at, usages, is_retry, approved }: Ruling,
    ) -> Self {
        let stands = usages.iter().map(Stand::from).collect();
        Self { at, denied_by, blocked_keys, retry_at, stands, is_retry, approved }
    }
}

impl From<EditFault> for Refused {
    fn from(fault: EditFault) -> Self {
        match fault {
            EditFault::Invalid { .. } | EditFault::TooManyControls => Self::Invalid,
            EditFault::WouldReset { .. } | EditFault::WouldDrop(_) => Self::WouldReset,
            EditFault::UnknownControl(_) => Self::Unknown,
        }
    }
}

impl Everything {
    pub fn of(view: View<'_>, keys: &[&str]) -> Self {
        let overrides =
            |each: &Listed| view.overrides(&each.definition.name, None, 100).unwrap().items;
        let key = |keys: &Vec<Name>| {
            let found = view.key(&keys[0], &keys[1..]);
            let stands = found
                .controls
                .into_iter()
                .map(|own| ((&own.usage).into(), own.overrides, own.is_exempt));
            (found.block, stands.collect())
        };
        Self {
            list: (view.revision(), view.list()),
            tallies: view.tallies(),
            blocks: view.blocks(None, 100).items,
            overrides: view.list().iter().map(overrides).collect(),
            keys: with_each(keys).iter().map(key).collect(),
        }
    }
}

impl NaiveControls {
    pub fn everything(&self, keys: &[&str]) -> Everything {
        Everything {
            list: (
                self.revision,
                self.controls.iter().map(|each| each.latest().listed.clone()).collect(),
            ),
            tallies: self
                .controls
                .iter()
                .filter(|each| each.is_in_force())
                .map(|each| (each.listed.clone(), each.tally))
                .collect(),
            blocks: by_key(&self.blocks),
            overrides: self.controls.iter().map(|each| by_key(&each.overrides)).collect(),
            keys: with_each(keys).iter().map(|keys| self.key(keys)).collect(),
        }
    }

    fn key(&self, keys: &[Name]) -> KeyStands {
        let (name, key) = (&keys[0], Some(keys[0].clone()));
        let on_kind = self.controls.iter().filter(|control| {
            let of_kind = |list: &[Name], key: &Name| {
                Vec::from_iter(
                    list.iter()
                        .filter(|own| kind(own).is_some() && kind(own) == kind(key))
                        .cloned(),
                )
            };
            let can_meet = keys
                .iter()
                .all(|key| has_one_of_each_kind(&of_kind(&control.definition().when, key), keys));
            can_meet
                && control.definition().per.as_deref().is_some_and(|per| kind(name) == Some(per))
        });
        let stands = on_kind.map(|control| {
            let reasons = control.reasons((&key, keys), self.now, None);
            let clears_at = control.clears_at((&key, keys), self.now);
            let stand = Stand { clears_at, ..control.stand((&key, keys), self.now, reasons) };
            (stand, layers(&control.overrides, name), has_any(&control.definition().unless, keys))
        });
        (layers(&self.blocks, name), stands.collect())
    }
}

fn by_key<T: Clone>(list: &[Layer<T>]) -> Vec<(Name, Layers<T>)> {
    let keys = BTreeSet::from_iter(list.iter().map(|layer| &layer.key));
    keys.into_iter().map(|key| (key.clone(), layers(list, key).unwrap())).collect()
}
