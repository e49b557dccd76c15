//! Payments in memory, by number and by id.
//!
//! Its pages lie behind `Arc`s, so a snapshot or a search shares them, and one is copied only if it changes meanwhile.

use crate::Page;
use crate::payment::{Number, Payment};
use controls::{Digest, Digester};
use hashbrown::HashTable;
use std::collections::BTreeMap;
use std::ops::RangeBounds;
use std::sync::Arc;

/// The index has this many parts, so that growing one is too quick for a request to notice.
const SHARDS: usize = 1_024;
/// An entry of the index has this many low bits of a number. The bits above are the id's, so that the index can grow
/// without reading any payment.
const NUMBER_BITS: u32 = 40;
const NUMBER_MASK: u64 = (1 << NUMBER_BITS) - 1;
/// An entry in an index that on average is three fifths full.
const INDEX_BYTES: u64 = 15;

pub(crate) struct Table {
    pages: BTreeMap<u64, Arc<Page>>,
    /// Empty until the first id. An id that came again is in it twice.
    index: Vec<HashTable<u64>>,
    digester: Digester,
    len: usize,
    ids: usize,
    page_bytes: u64,
    /// Those of the pages that it has let go while somebody else held on to them.
    pub orphaned_bytes: u64,
}

impl Table {
    pub fn new(digester: Digester) -> Self {
        Self {
            pages: BTreeMap::new(),
            index: Vec::new(),
            digester,
            len: 0,
            ids: 0,
            page_bytes: 0,
            orphaned_bytes: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn ids(&self) -> usize {
        self.ids
    }

    /// Its logical bytes.
    #[inline]
    pub fn bytes(&self) -> u64 {
        self.page_bytes + INDEX_BYTES * self.ids as u64
    }

    /// About the part of those that a page accounts for.
    pub fn bytes_of(&self, page: &Page) -> u64 {
        page.bytes() + INDEX_BYTES * (page.len() * self.ids / self.len.max(1)) as u64
    }

    /// Those with these indexes, oldest first.
    pub fn pages(
        &self,
        indexes: impl RangeBounds<u64>,
    ) -> impl DoubleEndedIterator<Item = &Arc<Page>> {
        self.pages.range(indexes).map(|(_, page)| page)
    }

    pub fn get(&self, number: Number) -> Option<Payment> {
        self.pages.get(&Page::index_of(number))?.get(number)
    }

    pub fn has(&self, number: Number) -> bool {
        self.pages.get(&Page::index_of(number)).is_some_and(|page| page.has(number))
    }

    /// The oldest from this number on.
    pub fn first_from(&self, first: Number) -> Option<Payment> {
        let mut records = self.pages(Page::index_of(first)..).flat_map(|page| page.records());
        records.find(|(number, _)| *number >= first).and_then(|(number, _)| self.get(number))
    }

    /// The numbers of the payments that may have this id.
    #[inline]
    pub fn candidates(&self, id: &Digest) -> impl Iterator<Item = Number> {
        let bits = id_bits(id);
        let alike = self
            .index
            .get(shard_of(id))
            .into_iter()
            .flat_map(move |shard| shard.iter_hash(hash(bits)));
        alike.filter(move |entry| *entry & !NUMBER_MASK == bits).map(|entry| {
            let first =
                self.pages.first_key_value().map_or(0, |(index, _)| Page::numbers_of(*index).start);
            first + (entry.wrapping_sub(first) & NUMBER_MASK)
        })
    }

    /// The newest payment with this id.
    #[inline]
    pub fn find(&self, id: &Digest) -> Option<Payment> {
        let mut newest = None::<Payment>;
        for payment in self.candidates(id).filter_map(|number| self.get(number)) {
            if payment.id_digest(&self.digester) == Some(*id)
                && newest.as_ref().is_none_or(|other| other.number < payment.number)
            {
                newest = Some(payment);
            }
        }
        newest
    }

    /// Adds or replaces a payment. A new one is found by its id only after [`Self::add_to_index`].
    pub fn put(&mut self, payment: &Payment) {
        let index = Page::index_of(payment.number);
        let page = match self.pages.last_entry() {
            Some(last) if *last.key() == index => last.into_mut(),
            last => {
                // The page before is complete, and tells how large this one will be.
                let before = last.filter(|last| *last.key() < index).map(|last| last.into_mut());
                let size = before.and_then(Arc::get_mut).map(Page::shrink);
                self.pages.entry(index).or_insert_with(|| {
                    let mut page = Page::new(index);
                    page.reserve(size.unwrap_or_default());
                    self.page_bytes += page.bytes();
                    page.into()
                })
            }
        };
        let page = Arc::make_mut(page);
        let (len, bytes) = (page.len(), page.bytes());
        page.put(payment);
        (self.len, self.page_bytes) =
            (self.len + page.len() - len, self.page_bytes + page.bytes() - bytes);
    }

    #[inline]
    pub fn add_to_index(&mut self, id: &Digest, number: Number) {
        if self.index.is_empty() {
            self.index.resize_with(SHARDS, HashTable::new);
        }
        let entry = id_bits(id) | number & NUMBER_MASK;
        self.index[shard_of(id)].insert_unique(hash(entry), entry, |other| hash(*other));
        self.ids += 1;
    }

    /// Adds a new payment, to be found by its id if it has one.
    pub fn insert(&mut self, payment: &Payment) {
        self.put(payment);
        payment
            .id_digest(&self.digester)
            .iter()
            .for_each(|id| self.add_to_index(id, payment.number));
    }

    pub fn remove(&mut self, payment: &Payment) {
        self.remove_from_index(payment);
        let index = Page::index_of(payment.number);
        if let Some(mut page) = self.take_page(index) {
            Arc::make_mut(&mut page).remove(payment.number);
            self.add_page(page);
        }
    }

    /// Removes the oldest, if there are more payments or bytes than this.
    pub fn pop_beyond(&mut self, max_len: u64, max_bytes: u64) -> Option<Payment> {
        let is_beyond = self.len as u64 > max_len || self.bytes() > max_bytes;
        is_beyond.then(|| self.first_from(0))?.inspect(|oldest| self.remove(oldest))
    }

    /// Puts what `change` makes of each payment of a page in its place. It must leave their ids alone.
    pub fn rewrite(&mut self, index: u64, mut change: impl FnMut(&mut Payment) -> bool) {
        let Some(page) = self.take_page(index) else { return };
        let rest = page.filter_map(|mut payment| {
            let is_kept = change(&mut payment);
            if !is_kept {
                self.remove_from_index(&payment);
            }
            is_kept.then_some(payment)
        });
        self.orphaned_bytes += if Arc::strong_count(&page) > 1 { page.bytes() } else { 0 };
        self.add_page(rest.into());
    }

    /// Changes every payment. It must leave their ids alone.
    pub fn rewrite_all(&mut self, change: impl Fn(&mut Payment)) {
        for index in Vec::from_iter(self.pages.keys().copied()) {
            self.rewrite(index, |payment| {
                change(payment);
                true
            });
        }
    }

    /// Its page must be new. Its payments are not indexed.
    pub fn add_page(&mut self, page: Arc<Page>) {
        if !page.is_empty() {
            (self.len, self.page_bytes) = (self.len + page.len(), self.page_bytes + page.bytes());
            self.pages.insert(page.index(), page);
        }
    }

    fn take_page(&mut self, index: u64) -> Option<Arc<Page>> {
        let page = self.pages.remove(&index)?;
        (self.len, self.page_bytes) = (self.len - page.len(), self.page_bytes - page.bytes());
        Some(page)
    }

    fn remove_from_index(&mut self, payment: &Payment) {
        let Some(id) = payment.id_digest(&self.digester) else { return };
        let Some(shard) = self.index.get_mut(shard_of(&id)) else { return };
        let entry = id_bits(&id) | payment.number & NUMBER_MASK;
        self.ids -= usize::from(
            shard.find_entry(hash(entry), |own| *own == entry).map(|own| own.remove()).is_ok(),
        );
        if shard.len() <= shard.capacity() / 8 {
            shard.shrink_to(2 * shard.len(), |other| hash(*other));
        }
    }
}

fn shard_of(id: &Digest) -> usize {
    let [.., low, high] = *id;
    usize::from(u16::from_le_bytes([low, high])) % SHARDS
}

fn id_bits(id: &Digest) -> u64 {
    let [first @ .., _, _, _, _] = *id;
    u64::from_le_bytes(first) & !NUMBER_MASK
}

/// A hash table uses the highest bits and the lowest.
fn hash(entry: u64) -> u64 {
    entry & !NUMBER_MASK | entry >> NUMBER_BITS
}
