//! A list of keys and of ranges such as `mcc:3000..3999`, ready for matching.

use super::kind_of;
use hashbrown::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::ops::{Deref, RangeInclusive};
use std::sync::Arc;
use window::Name;

/// The items of one kind are alternatives, and form a *group*. A key without a kind is a group by itself.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Name>", into = "Vec<Name>")]
pub struct KeyList(Arc<Items>);

#[derive(Default, PartialEq, Eq)]
struct Items {
    /// As they were given.
    texts: Vec<Name>,
    /// Each item's position and group, in the order of their texts.
    sorted: Vec<(u16, u16)>,
    /// Each range's position, group and numbers.
    ranges: Vec<(u16, u16, RangeInclusive<u64>)>,
    groups: usize,
}

/// Digits alone, so `0742` is one and `+5` is not.
pub(super) fn whole_number(text: &str) -> Option<u64> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// The numbers of an item such as `mcc:3000..3999`.
pub(crate) fn range_of(item: &str) -> Option<RangeInclusive<u64>> {
    let (first, last) = item.split_once(':')?.1.split_once("..")?;
    Some(whole_number(first)?..=whole_number(last)?)
}

impl KeyList {
    /// The group of the item that the key matches.
    pub(crate) fn group_of(&self, key: &str) -> Option<usize> {
        let Items { texts, sorted, ranges, .. } = &*self.0;
        let text = |position: u16| texts[usize::from(position)].as_str();
        if let Ok(found) = sorted.binary_search_by(|(position, _)| text(*position).cmp(key)) {
            return Some(sorted[found].1.into());
        }
        let (kind, value) = ranges.first().and_then(|_| key.split_once(':'))?;
        let number = whole_number(value)?;
        let mut around = ranges.iter().filter(|(.., numbers)| numbers.contains(&number));
        around.find(|(position, ..)| kind_of(text(*position)) == Some(kind)).map(|own| own.1.into())
    }

    /// Whether any of the keys is listed.
    #[inline]
    pub(crate) fn has_any_of(&self, keys: &[Name]) -> bool {
        !self.is_empty() && keys.iter().any(|key| self.group_of(key).is_some())
    }

    /// Whether the keys have a listed one of each group.
    #[inline]
    pub(crate) fn is_met_by(&self, keys: &[Name]) -> bool {
        self.is_empty() || self.is_covered_by(keys.iter().filter_map(|key| self.group_of(key)))
    }

    pub(crate) fn is_covered_by(&self, groups: impl Iterator<Item = usize>) -> bool {
        let found: SmallVec<[usize; 8]> = groups.collect();
        (0..self.0.groups).all(|group| found.contains(&group))
    }

    /// Whether it lists the kind of one of the keys, but none of the keys of that kind.
    pub(crate) fn rules_out(&self, keys: &[Name]) -> bool {
        let is_listed = |kind: &&str| self.iter().any(|item| kind_of(item) == Some(*kind));
        keys.iter().filter_map(|key| kind_of(key)).filter(is_listed).any(|kind| {
            !keys.iter().any(|key| kind_of(key) == Some(kind) && self.group_of(key).is_some())
        })
    }

    /// The same groups, with an item that matches no decision's key in place of this one.
    pub(crate) fn without(&self, key: &str) -> Self {
        let stand_in = |(position, item): (usize, &Name)| match kind_of(item) {
            _ if item != key => item.clone(),
            Some(kind) => format!("{kind}:").into(),
            None => format!("\0{}", self.group_of(key).unwrap_or(position)).into(),
        };
        self.iter().enumerate().map(stand_in).collect()
    }

    /// Its logical bytes.
    pub(crate) fn bytes(&self) -> usize {
        let of_texts: usize = self.iter().map(|item| size_of::<Name>() + 4 + item.len()).sum();
        size_of::<Items>() + of_texts + size_of_val(&self.0.ranges[..])
    }
}

impl From<Vec<Name>> for KeyList {
    fn from(texts: Vec<Name>) -> Self {
        let (mut groups, mut sorted, mut ranges) = (HashMap::new(), Vec::new(), Vec::new());
        for (position, item) in (0..=u16::MAX).zip(&texts) {
            let next = groups.len() as u16;
            let group = *groups.entry(kind_of(item).ok_or(item)).or_insert(next);
            sorted.push((position, group));
            ranges.extend(range_of(item).map(|numbers| (position, group, numbers)));
        }
        let groups = { groups }.len();
        let sorted = sorted.into_iter().sorted_by_key(|own| &texts[usize::from(own.0)]).collect();
        Self(Arc::new(Items { texts, sorted, ranges, groups }))
    }
}

impl From<KeyList> for Vec<Name> {
    fn from(list: KeyList) -> Self {
        list.to_vec()
    }
}

impl FromIterator<Name> for KeyList {
    fn from_iter<T: IntoIterator<Item = Name>>(items: T) -> Self {
        Vec::from_iter(items).into()
    }
}

impl Deref for KeyList {
    type Target = [Name];

    #[inline]
    fn deref(&self) -> &[Name] {
        &self.0.texts
    }
}

impl std::fmt::Debug for KeyList {
    fn fmt(&self, to: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.texts.fmt(to)
    }
}
