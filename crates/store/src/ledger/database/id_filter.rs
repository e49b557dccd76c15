//! Tells from memory that most new ids are not in the [index](super::ids), so that a decision need not read the file.
//!
//! It is a Bloom filter for each 256th of the hashes. None is stored. The writer builds them from the index between
//! batches, a few at a time: after a start, and again once one has taken as many ids as it was built from. That makes room,
//! and forgets trimmed ids. A part that is missing, or too small for its ids, only has more of them looked up.

use super::ids::{self, HASHES};
use controls::Digest;
use fastbloom::BloomFilter;
use parking_lot::Mutex;
use rusqlite::Connection;

const PARTS: usize = 256;
const HASHES_PER_PART: u64 = HASHES / PARTS as u64;

/// A part that is full then lets one new id in 300 through.
const BITS_PER_ID: usize = 12;
const MIN_ROOM: usize = if cfg!(test) { 1 } else { 1_024 };

/// No further part is built once this many ids have been read, which takes about a tenth of a second.
const IDS_PER_STEP: usize = 1 << 20;

pub(crate) struct IdFilter([Mutex<Option<Part>>; PARTS]);

struct Part {
    hashes: BloomFilter,
    /// How many more it takes before it is built again.
    room: usize,
}

impl Default for IdFilter {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Mutex::default()))
    }
}

impl IdFilter {
    fn part(&self, hash: u64) -> &Mutex<Option<Part>> {
        &self.0[(hash / HASHES_PER_PART) as usize]
    }

    /// Otherwise the index surely lacks it.
    pub fn may_have(&self, id: &Digest) -> bool {
        let hash = ids::hash_of(&ids::entry(id, 0));
        self.part(hash).lock().as_ref().is_none_or(|part| part.hashes.contains(&hash))
    }

    /// Call it before the index has them.
    pub(super) fn add(&self, hashes: impl Iterator<Item = u64>) {
        for hash in hashes {
            if let Some(part) = &mut *self.part(hash).lock() {
                part.hashes.insert(&hash);
                part.room = part.room.saturating_sub(1);
            }
        }
    }

    /// Call it whenever the index may have gained ids by other means than [`ids::add`].
    pub fn forget(&self) {
        self.0.iter().for_each(|part| *part.lock() = None);
    }

    /// Builds some of the parts that are missing or full. Nothing may be added meanwhile.
    pub(super) fn renew(&self, connection: &Connection, max_bytes: u64) {
        let (max_bits, mut read) = ((max_bytes / PARTS as u64 * 8) as usize, 0);
        for (part, first) in self.0.iter().zip((0..).step_by(HASHES_PER_PART as usize)) {
            if read >= IDS_PER_STEP || part.lock().as_ref().is_some_and(|own| own.room > 0) {
                continue;
            }
            let mut all = Vec::new();
            let visited =
                ids::visit(connection, first..first + HASHES_PER_PART, |own| all.push(own));
            // A look-up that meets the same fault reports it.
            *part.lock() = visited.ok().map(|()| Part::of(&all, max_bits));
            read += all.len();
        }
    }
}

impl Part {
    fn of(all: &[u64], max_bits: usize) -> Self {
        let room = all.len().max(MIN_ROOM);
        let bits = (BITS_PER_ID * (all.len() + room)).min(max_bits).max(64);
        let mut hashes = BloomFilter::with_num_bits(bits).expected_items(all.len() + room);
        hashes.insert_all(all);
        Self { hashes, room }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(filter: &IdFilter, ids: &[Digest]) -> usize {
        ids.iter().filter(|id| filter.may_have(id)).count()
    }

    #[test]
    fn it_passes_every_id_of_the_index_and_of_a_damaged_range_and_few_others() {
        let (connection, filter) = (Connection::open_in_memory().unwrap(), IdFilter::default());
        ids::create(&connection).unwrap();
        let mut rng = fastrand::Rng::with_seed(0);
        let ids: Vec<Digest> = (0..8_000).map(|_| [0; 12].map(|_| rng.u8(..))).collect();
        let (known, new) = ids.split_at(6_000);
        assert_eq!(passes(&filter, new), new.len());
        for (page, batch) in known.chunks(500).enumerate() {
            let entries = batch.iter().map(|id| ids::entry(id, page as u64)).collect();
            ids::add(&connection, &filter, entries, 0).unwrap();
            assert_eq!(passes(&filter, batch), batch.len());
            filter.renew(&connection, 1 << 20);
        }
        assert_eq!(passes(&filter, known), known.len());
        assert!(passes(&filter, new) < new.len() / 50);

        filter.forget();
        filter.renew(&connection, 0);
        assert_eq!(passes(&filter, known), known.len());

        connection
            .execute("UPDATE ids SET checksum = checksum + 1 WHERE first >> 48 = 3", [])
            .unwrap();
        filter.forget();
        filter.renew(&connection, 1 << 20);
        assert_eq!(passes(&filter, new), new.len());
    }
}
