//! The index that leads from a key to the pages that may have it. This is a stored format.
//!
//! Digests are spread evenly, so a batch changes nearly every block of an index that it adds to. Keys are many and seldom
//! asked for. So they have an index for each *period* of about a million events, of which a batch changes only the
//! newest, and a search reads one row.

use controls::KeyDigest;
use itertools::Itertools;

/// An entry has this many low bits of its page's index. The others make the period.
const PAGE_BITS: u32 = 13;
const PAGE_MASK: u32 = (1 << PAGE_BITS) - 1;

/// A period has 2^this rows, each with the entries of the keys whose digests start alike.
const BUCKET_BITS: u32 = 12;

/// What one transaction adds. It is sorted first, so that each row is visited once.
#[derive(Default)]
pub(super) struct Additions(Vec<(i64, u32)>);

pub(super) fn period_of(page: u64) -> u64 {
    page >> PAGE_BITS
}

/// The rows before this one lead only to earlier pages. `None` is after all pages.
pub(super) fn first_bucket_for(page: Option<u64>) -> i64 {
    page.map_or(i64::MAX, |page| (period_of(page) << BUCKET_BITS) as i64)
}

fn bits_of(key: &KeyDigest) -> u32 {
    let [first @ .., _, _, _, _, _, _] = *key;
    u32::from_le_bytes(first)
}

/// The key's row in a period.
pub(super) fn bucket_of(key: &KeyDigest, period: u64) -> i64 {
    (period << BUCKET_BITS) as i64 | i64::from(bits_of(key) % (1 << BUCKET_BITS))
}

pub(super) fn entries(row: &[u8]) -> impl Iterator<Item = u32> {
    row.as_chunks().0.iter().copied().map(u32::from_le_bytes)
}

/// Those that the key's row in this bucket leads to, newest first. Some may be gone.
pub(super) fn pages_with(key: &KeyDigest, bucket: i64, row: &[u8]) -> Vec<u64> {
    let period = bucket.unsigned_abs() >> BUCKET_BITS;
    let own = entries(row).filter(|entry| (entry ^ bits_of(key)) & !PAGE_MASK == 0);
    let pages = own.map(|entry| period << PAGE_BITS | u64::from(entry & PAGE_MASK));
    pages.sorted_unstable().rev().dedup().collect()
}

impl Additions {
    pub fn add(&mut self, key: &KeyDigest, page: u64) {
        let entry = bits_of(key) & !PAGE_MASK | page as u32 & PAGE_MASK;
        self.0.push((bucket_of(key, period_of(page)), entry));
    }

    /// Each bucket, with what to append to its row.
    pub fn into_rows(mut self) -> Vec<(i64, Vec<u8>)> {
        self.0.sort_unstable();
        self.0.dedup();
        let row = |same: &[(i64, u32)]| {
            (same[0].0, same.iter().flat_map(|(_, entry)| entry.to_le_bytes()).collect())
        };
        self.0.chunk_by(|one, next| one.0 == next.0).map(row).collect()
    }
}
