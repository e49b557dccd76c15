//! Blocks or overrides, by key. A key has at most one without an end, and one with an end on top of that.

use super::key_map::{Expiring, KeyMap, Page};
use crate::KeyDigest;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use window::{Millis, Name};

/// The blocks of one key, or its overrides of one control. There is at least one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layers<T> {
    /// The one that decides: the temporary one while it lasts, and otherwise the standing one.
    pub top: T,
    /// The standing one, if a temporary one lies on top of it.
    pub beneath: Option<T>,
    /// Changes whenever either is stored or removed, or the temporary one ends.
    pub revision: u64,
}

/// One layer.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Revised<T> {
    pub value: T,
    /// How many blocks and overrides had been stored by then. Zero if it was stored in format 2.
    pub number: u64,
}

#[derive(Clone)]
pub(crate) struct LayeredMap<T> {
    standing: KeyMap<Revised<T>>,
    temporary: KeyMap<Revised<T>>,
}

impl<T: Expiring> Expiring for Revised<T> {
    fn until(&self) -> Option<Millis> {
        self.value.until()
    }

    fn heap_bytes(&self) -> usize {
        self.value.heap_bytes()
    }
}

impl<'a, T: Clone> Layers<&'a T> {
    fn of(standing: Option<&'a Revised<T>>, temporary: Option<&'a Revised<T>>) -> Option<Self> {
        let (top, beneath) = (temporary.or(standing)?, temporary.and(standing));
        let newest = top.number.max(beneath.map_or(0, |beneath| beneath.number));
        // The newest may be the standing one, whose number does not show whether the temporary one has gone.
        let revision = 2 * newest + u64::from(temporary.is_some());
        Some(Self { top: &top.value, beneath: beneath.map(|beneath| &beneath.value), revision })
    }

    pub(crate) fn cloned(self) -> Layers<T> {
        Layers { top: self.top.clone(), beneath: self.beneath.cloned(), revision: self.revision }
    }
}

impl<T: Expiring> Default for LayeredMap<T> {
    fn default() -> Self {
        Self { standing: KeyMap::default(), temporary: KeyMap::default() }
    }
}

impl<T: Expiring> LayeredMap<T> {
    pub fn bytes_of(key: &str, value: &T) -> u64 {
        KeyMap::bytes_of(key, &Revised { value: value.clone(), number: 0 })
    }

    pub fn bytes(&self) -> u64 {
        self.standing.bytes() + self.temporary.bytes()
    }

    /// `digest` is called only if the map holds anything.
    pub fn get(
        &self,
        key: &str,
        digest: impl Fn() -> KeyDigest,
        now: Millis,
    ) -> Option<Layers<&T>> {
        Layers::of(self.standing.get(key, &digest, now), self.temporary.get(key, &digest, now))
    }

    /// Replaces only the layer of its own sort.
    pub fn insert(&mut self, key: &str, digest: &KeyDigest, layer: Revised<T>) {
        let map = if layer.until().is_some() { &mut self.temporary } else { &mut self.standing };
        map.insert(key, digest, layer);
    }

    pub fn remove(&mut self, key: &str, digest: &KeyDigest) {
        self.standing.remove(key, digest);
        self.remove_temporary(key, digest);
    }

    pub fn remove_temporary(&mut self, key: &str, digest: &KeyDigest) {
        self.temporary.remove(key, digest);
    }

    /// In the order of the keys.
    pub fn page(
        &self,
        after: Option<&str>,
        limit: usize,
        now: Millis,
    ) -> Page<(Name, Layers<T>), Name> {
        let (standing, temporary) =
            (self.standing.after(after, now), self.temporary.after(after, now));
        let all =
            standing.merge_join_by(temporary, |one, other| one.0.cmp(other.0)).filter_map(|pair| {
                let (standing, temporary) = pair.left_and_right();
                let layers = Layers::of(standing.map(|own| own.1), temporary.map(|own| own.1))?;
                let key = standing.or(temporary)?.0.clone();
                let texts = layers.top.heap_bytes() + layers.beneath.map_or(0, T::heap_bytes);
                Some((key.len() + texts, (key, layers.cloned())))
            });
        Page::of(all, limit, |(key, _)| key.clone())
    }

    /// All that hold, in no order.
    pub fn values(&self, now: Millis) -> impl Iterator<Item = &T> {
        let all = self.standing.values().chain(self.temporary.values());
        all.map(|layer| &layer.value).filter(move |value| value.holds_at(now))
    }

    /// The temporary ones that hold, with their keys.
    pub fn temporary(&self, now: Millis) -> impl Iterator<Item = (&Name, &T)> {
        self.temporary.after(None, now).map(|(key, layer)| (key, &layer.value))
    }

    /// Frees some that have ended by `now`. Returns false if no sweep is due.
    pub fn sweep_step(&mut self, now: Millis) -> bool {
        self.temporary.sweep_step(now)
    }

    /// Frees all that have ended at once.
    pub fn drop_expired(&mut self, now: Millis) {
        self.temporary.drop_expired(now);
    }

    pub fn into_parts(self) -> impl Iterator<Item = Arc<BTreeMap<Name, Revised<T>>>> {
        self.standing.into_parts().chain(self.temporary.into_parts())
    }
}
