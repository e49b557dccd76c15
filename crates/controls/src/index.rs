//! Finds the controls that apply to a transaction, without looking at the others.

use crate::control::Control;
use crate::definition::{kind_of, range_of};
use crate::keys::RequestKeys;
use crate::kinds::Kinds;
use crate::{Definition, OtherCurrencies};
use hashbrown::HashMap;
use itertools::Itertools;
use smallvec::SmallVec;
use window::{Currency, Name};

/// Something that a transaction may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Feature<'a> {
    Key(&'a str),
    Kind(&'a str),
    Currency(Option<Currency>),
}

/// Controls are known by their position in the list. Each is filed under the rarest thing that it requires.
#[derive(Default)]
pub(crate) struct Index {
    by_key: HashMap<Name, Vec<usize>>,
    by_kind: HashMap<Name, Vec<usize>>,
    by_currency: HashMap<Option<Currency>, Vec<usize>>,
    unconditional: Vec<usize>,
    by_serial: HashMap<u32, usize>,
    /// Those that have been counted from history, or are being counted.
    pub recounted: Vec<usize>,
    pub kinds: Kinds,
}

/// The keys of `when`, by kind. A key without a kind stands alone.
fn alternatives(definition: &Definition) -> Vec<Vec<&str>> {
    let keys = definition.when.iter().map(Name::as_str);
    keys.into_group_map_by(|key| kind_of(key).ok_or(*key)).into_values().sorted().collect()
}

/// A transaction must have one feature of each list.
fn requirements(definition: &Definition) -> Vec<Vec<Feature<'_>>> {
    let feature =
        |item| range_of(item).and(kind_of(item)).map_or(Feature::Key(item), Feature::Kind);
    let when = alternatives(definition)
        .into_iter()
        .map(|items| items.into_iter().map(feature).unique().collect());
    let per = definition.per.as_deref().filter(|_| !definition.required).map(Feature::Kind);
    let has_one_currency = definition.other_currencies == OtherCurrencies::Ignore;
    let currency = has_one_currency.then_some(Feature::Currency(definition.currency));
    when.chain(per.into_iter().chain(currency).map(|feature| vec![feature])).collect()
}

impl Index {
    pub fn of(controls: &[Control]) -> Self {
        let all: Vec<_> =
            controls.iter().map(|control| requirements(control.definition())).collect();
        let uses = all.iter().flatten().flatten().counts();
        let kinds =
            Kinds::of(controls.iter().filter(|own| own.is_in_force()).map(Control::definition));
        let mut index = Self { kinds, ..Self::default() };
        for (position, (control, requirements)) in controls.iter().zip(&all).enumerate() {
            if control.versions().any(|version| version.history.is_some()) {
                index.recounted.push(position);
            }
            if !control.is_in_force() {
                continue;
            }
            let rarest =
                requirements.iter().min_by_key(|any| any.iter().map(|feature| uses[feature]).max());
            for feature in rarest.into_iter().flatten() {
                match *feature {
                    Feature::Key(key) => index.by_key.entry(key.into()).or_default(),
                    Feature::Kind(kind) => index.by_kind.entry(kind.into()).or_default(),
                    Feature::Currency(currency) => index.by_currency.entry(currency).or_default(),
                }
                .push(position);
            }
            index.unconditional.extend(rarest.is_none().then_some(position));
            index.by_serial.insert(control.current.serial, position);
        }
        index
    }

    /// The lists of controls that must be looked at. A control may be in several.
    pub fn filed_under(
        &self,
        keys: &RequestKeys<'_>,
        currency: Option<Currency>,
    ) -> impl Iterator<Item = &Vec<usize>> {
        let by_key = keys.names.iter().filter_map(|key| self.by_key.get(key));
        let by_kind = keys.kinds().filter_map(|kind| self.by_kind.get(kind));
        by_key.chain(by_kind).chain(self.by_currency.get(&currency)).chain([&self.unconditional])
    }

    /// In order, the controls whose `when` and `unless` the keys meet. Their kind and currency may yet not match.
    pub fn candidates(
        &self,
        controls: &[Control],
        keys: &RequestKeys<'_>,
        currency: Option<Currency>,
    ) -> SmallVec<[usize; 8]> {
        let mut found = SmallVec::<[usize; 8]>::new();
        self.filed_under(keys, currency).for_each(|some| found.extend_from_slice(some));
        found.sort_unstable();
        found.dedup();
        found.retain(|position| {
            let Definition { when, unless, .. } = controls[*position].definition();
            when.is_met_by(keys.names) && !unless.has_any_of(keys.names)
        });
        found
    }

    /// `None` if the control has been deleted or reset.
    pub fn position_of(&self, serial: u32) -> Option<usize> {
        self.by_serial.get(&serial).copied()
    }
}
