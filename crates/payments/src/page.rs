//! The packed payments of 128 consecutive numbers: the unit that memory, snapshots, backups and the ledger's file share.

use crate::payment::{Number, Payment};
use controls::{put, take};
use std::ops::Range;

const BITS: u32 = 7;

/// Some numbers have no payment, since later events and denials take numbers too.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Page {
    index: u64,
    /// Bit n is set if it has the payment with its nth number.
    present: u128,
    /// Where each payment's bytes end.
    ends: Vec<u32>,
    bytes: Vec<u8>,
    /// No event of its payments is later.
    revision: Number,
}

impl Page {
    /// The page of this index, with no payment.
    pub fn new(index: u64) -> Self {
        Self { index, ..Self::default() }
    }

    /// That of the page which this number belongs in.
    pub fn index_of(number: Number) -> u64 {
        number >> BITS
    }

    /// The numbers that belong in the page of this index.
    pub fn numbers_of(index: u64) -> Range<Number> {
        index << BITS..(index + 1) << BITS
    }

    /// See [`Self::index_of`].
    pub fn index(&self) -> u64 {
        self.index
    }

    /// No event of its payments is later.
    pub fn revision(&self) -> Number {
        self.revision
    }

    /// How many payments it has.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Its logical bytes, with its place in a tree and the allocator's share.
    pub(crate) fn bytes(&self) -> u64 {
        (self.bytes.len() + size_of_val(&self.ends[..]) + size_of::<Self>() + 96) as u64
    }

    /// Whether it has the payment with this number.
    pub fn has(&self, number: Number) -> bool {
        Self::index_of(number) == self.index && self.present & bit(number) != 0
    }

    /// Oldest first.
    pub fn payments(&self) -> impl DoubleEndedIterator<Item = Payment> {
        self.records().filter_map(|(number, bytes)| unpack(number, bytes))
    }

    /// The payment with this number.
    pub fn get(&self, number: Number) -> Option<Payment> {
        self.has(number).then(|| unpack(number, &self.bytes[self.extent(self.rank(number))]))?
    }

    /// All its payments' bytes, to search for a text.
    pub(crate) fn haystack(&self) -> &[u8] {
        &self.bytes
    }

    /// Each payment's number and bytes, oldest first.
    pub(crate) fn records(&self) -> impl DoubleEndedIterator<Item = (Number, &[u8])> {
        let numbers = Self::numbers_of(self.index).filter(|number| self.has(*number));
        numbers.map(|number| (number, &self.bytes[self.extent(self.rank(number))]))
    }

    /// Adds a payment that belongs here, or replaces the one of its number.
    pub fn put(&mut self, payment: &Payment) {
        debug_assert_eq!(Self::index_of(payment.number), self.index);
        self.revision = self.revision.max(payment.revision());
        if self.present < bit(payment.number) {
            payment.pack(&mut self.bytes);
            self.ends.push(self.bytes.len() as u32);
        } else {
            self.remove(payment.number);
            let (rank, mut packed) = (self.rank(payment.number), Vec::new());
            payment.pack(&mut packed);
            let start = rank.checked_sub(1).map_or(0, |before| self.ends[before]);
            self.ends.insert(rank, start);
            self.ends[rank..].iter_mut().for_each(|end| *end += packed.len() as u32);
            self.bytes.reserve_exact(packed.len());
            self.bytes.splice(start as usize..start as usize, packed);
        }
        self.present |= bit(payment.number);
    }

    pub(crate) fn remove(&mut self, number: Number) {
        if self.has(number) {
            let rank = self.rank(number);
            let length = self.bytes.drain(self.extent(rank)).len() as u32;
            self.ends.remove(rank);
            self.ends[rank..].iter_mut().for_each(|end| *end -= length);
            self.present &= !bit(number);
        }
    }

    /// What `change` makes of each payment.
    pub fn filter_map(&self, change: impl FnMut(Payment) -> Option<Payment>) -> Self {
        let mut page = Self::new(self.index);
        self.payments().filter_map(change).for_each(|payment| page.put(&payment));
        page.shrink();
        page
    }

    /// Gives spare memory back, and tells how much a page like this needs.
    pub(crate) fn shrink(&mut self) -> (usize, usize) {
        // Shrinking in place would leave the allocator a sliver after each page.
        *self = self.clone();
        (self.ends.len(), self.bytes.len())
    }

    pub(crate) fn reserve(&mut self, (payments, bytes): (usize, usize)) {
        self.ends.reserve_exact(payments);
        self.bytes.reserve_exact(bytes + bytes / 16);
    }

    /// Appends it in its stored form.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        put(&(self.index, self.revision, self.present.to_le_bytes()), bytes);
        (0..self.len()).for_each(|rank| put(&self.extent(rank).len(), bytes));
        bytes.extend_from_slice(&self.bytes);
    }

    /// Takes a page from the start of `bytes`. Unless a checksum vouches for those, ask [`Self::is_sound`] too.
    pub fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (index, revision, present): (u64, _, _) = take(bytes)?;
        let (present, mut end) = (u128::from_le_bytes(present), 0_u32);
        let mut ends = Vec::with_capacity(present.count_ones() as usize);
        for _ in 0..present.count_ones() {
            end = end.checked_add(take(bytes)?)?;
            ends.push(end);
        }
        let bytes = bytes.split_off(..end as usize)?.to_vec();
        (index < 1 << 48).then_some(Self { index, present, ends, bytes, revision })
    }

    /// Whether every payment can be read.
    pub fn is_sound(&self) -> bool {
        self.records().all(|(number, bytes)| Payment::unpack(number, bytes).is_some())
    }

    /// How many of its payments come before this number.
    fn rank(&self, number: Number) -> usize {
        (self.present & (bit(number) - 1)).count_ones() as usize
    }

    fn extent(&self, rank: usize) -> Range<usize> {
        rank.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[rank] as usize
    }
}

fn bit(number: Number) -> u128 {
    1 << (number % (1 << BITS))
}

pub(crate) fn unpack(number: Number, bytes: &[u8]) -> Option<Payment> {
    let payment = Payment::unpack(number, bytes);
    debug_assert!(payment.is_some(), "a page holds only what was packed, or checked on loading");
    payment
}
