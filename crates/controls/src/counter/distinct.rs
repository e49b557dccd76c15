//! The distinct keys that a counter has seen, such as the cards of one device.

use crate::KeyDigest;
use crate::bounds::is_in_range;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use window::Millis;

/// Past this many, the key that was seen longest ago is forgotten.
pub(crate) const MAX_DISTINCT: usize = 1_000;

/// In a busy counter, a key's earlier sightings merge once it has this many.
const BUSY_SIGHTINGS: usize = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Distinct {
    /// In the order of their last sighting.
    seen: Vec<Seen>,
    sightings: usize,
    /// The last sighting of any key that was forgotten.
    forgotten_through: Option<Millis>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Seen {
    key: KeyDigest,
    /// Each a time and a number of transactions, oldest first. A void needs them to find the sighting before.
    sightings: SmallVec<[(Millis, u64); 1]>,
}

impl Seen {
    fn last(&self) -> Millis {
        self.sightings.last().map_or(Millis::MIN, |(time, _)| *time)
    }
}

impl Distinct {
    pub fn is_in_range(&self) -> bool {
        let all = || self.seen.iter().flat_map(|seen| &seen.sightings);
        self.sightings <= all().count()
            && self.seen.iter().all(|seen| !seen.sightings.is_empty())
            && all().all(|(time, _)| is_in_range(*time))
            && is_in_range(all().map(|(_, count)| i128::from(*count)).sum::<i128>())
    }

    fn since(&self, horizon: Millis) -> &[Seen] {
        &self.seen[self.seen.partition_point(|seen| seen.last() < horizon)..]
    }

    /// How many keys were seen since `horizon`, and how many of `keys` are not among them.
    pub fn count(&self, horizon: Millis, keys: &[KeyDigest]) -> (usize, usize) {
        let live = self.since(horizon);
        let is_new = |key: &&KeyDigest| !live.iter().rev().any(|seen| seen.key == **key);
        (live.len(), keys.iter().filter(is_new).count())
    }

    /// When each key but `keys` was last seen, from the newest on.
    pub fn others(&self, horizon: Millis, keys: &[KeyDigest]) -> impl Iterator<Item = Millis> {
        self.since(horizon).iter().rev().filter(|seen| !keys.contains(&seen.key)).map(Seen::last)
    }

    pub fn add(&mut self, key: KeyDigest, time: Millis, horizon: Millis, is_busy: bool) {
        self.change(key, |sightings| {
            sightings.drain(..sightings.partition_point(|(seen_at, _)| *seen_at < horizon));
            match sightings.binary_search_by_key(&time, |(seen_at, _)| *seen_at) {
                Ok(found) => sightings[found].1 += 1,
                Err(place) => sightings.insert(place, (time, 1)),
            }
            if is_busy && sightings.len() > BUSY_SIGHTINGS {
                let (_, count) = sightings.remove(0);
                sightings[0].1 += count;
            }
        });
        if self.seen.len() > MAX_DISTINCT {
            self.forgotten_through = self.forgotten_through.max(Some(self.seen[0].last()));
            self.drop_oldest(1);
        }
    }

    pub fn remove(&mut self, key: KeyDigest, time: Millis) {
        // The key may have come again since, and must keep that later sighting.
        if Some(time) <= self.forgotten_through {
            return;
        }
        self.change(key, |sightings| {
            let place = sightings.partition_point(|(seen_at, _)| *seen_at < time);
            match sightings.get_mut(place) {
                Some((_, count)) if *count > 1 => *count -= 1,
                Some(_) => drop(sightings.remove(place)),
                None => {}
            }
        });
    }

    fn change(&mut self, key: KeyDigest, change: impl FnOnce(&mut SmallVec<[(Millis, u64); 1]>)) {
        let mut seen = match self.seen.iter().rposition(|seen| seen.key == key) {
            Some(found) => self.seen.remove(found),
            None => Seen { key, sightings: SmallVec::new() },
        };
        self.sightings = self.sightings.saturating_sub(seen.sightings.len());
        change(&mut seen.sightings);
        self.sightings += seen.sightings.len();
        if !seen.sightings.is_empty() {
            self.seen.reserve_exact(usize::from(self.seen.capacity() == 0));
            self.seen.insert(self.seen.partition_point(|other| other.last() <= seen.last()), seen);
        }
    }

    pub fn retime(&mut self, moved: impl Fn(Millis) -> Millis) {
        let sightings = self.seen.iter_mut().flat_map(|seen| &mut seen.sightings);
        let times = sightings.map(|(time, _)| time).chain(&mut self.forgotten_through);
        times.for_each(|time| *time = moved(*time));
    }

    pub fn drop_before(&mut self, horizon: Millis) {
        self.drop_oldest(self.seen.len() - self.since(horizon).len());
    }

    fn drop_oldest(&mut self, keys: usize) {
        let dropped: usize = self.seen.drain(..keys).map(|seen| seen.sightings.len()).sum();
        self.sightings = self.sightings.saturating_sub(dropped);
    }

    pub fn bytes(&self) -> usize {
        // A key's first sighting lies inside it, and its others in a list that may be half empty.
        let further = self.sightings.saturating_sub(self.seen.len());
        self.seen.capacity() * size_of::<Seen>() + further * 2 * size_of::<(Millis, u64)>()
    }
}
