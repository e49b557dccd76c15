//! Values that lie close together and keep their number, in chunks that are freed when they empty.

use std::collections::BTreeSet;

/// The number of a key, for as long as any of its transactions is within the retention.
pub type Handle = u32;

const CHUNK_SLOTS: u32 = u128::BITS;

pub(crate) struct Slab<T> {
    chunks: Vec<Chunk<T>>,
    /// The chunks that have a free slot. The first is filled first, which lets later ones empty.
    open: BTreeSet<u32>,
    len: usize,
}

struct Chunk<T> {
    /// Bit n is set if slot n is in use.
    used: u128,
    /// Not allocated while none is.
    slots: Box<[Option<T>]>,
}

impl<T> Slab<T> {
    pub fn new() -> Self {
        Self { chunks: Vec::new(), open: BTreeSet::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Every handle is below this.
    pub fn end(&self) -> Handle {
        self.chunks.len() as u32 * CHUNK_SLOTS
    }

    pub fn get(&self, handle: Handle) -> Option<&T> {
        self.chunks
            .get((handle / CHUNK_SLOTS) as usize)?
            .slots
            .get((handle % CHUNK_SLOTS) as usize)?
            .as_ref()
    }

    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        self.chunks
            .get_mut((handle / CHUNK_SLOTS) as usize)?
            .slots
            .get_mut((handle % CHUNK_SLOTS) as usize)?
            .as_mut()
    }

    /// The first handle in use from this one on.
    pub fn next_used(&self, from: Handle) -> Option<Handle> {
        let chunks = (from / CHUNK_SLOTS..).zip(self.chunks.get((from / CHUNK_SLOTS) as usize..)?);
        chunks.into_iter().find_map(|(number, chunk)| {
            let skipped = from.saturating_sub(number * CHUNK_SLOTS);
            let later = chunk.used >> skipped;
            (later != 0).then(|| number * CHUNK_SLOTS + skipped + later.trailing_zeros())
        })
    }

    /// The values from this handle on, in order.
    pub fn iter_from(&self, from: Handle) -> impl Iterator<Item = (Handle, &T)> {
        let chunks = self.chunks.iter().enumerate().skip((from / CHUNK_SLOTS) as usize);
        chunks.flat_map(move |(number, chunk)| {
            let slots = (number as u32 * CHUNK_SLOTS..).zip(&chunk.slots);
            slots.filter_map(move |(handle, slot)| {
                Some((handle, slot.as_ref().filter(|_| handle >= from)?))
            })
        })
    }

    pub fn free_handle(&self) -> Handle {
        self.open.first().map_or(self.end(), |number| {
            number * CHUNK_SLOTS + self.chunks[*number as usize].used.trailing_ones()
        })
    }

    /// The handle must be free.
    pub fn insert(&mut self, handle: Handle, value: T) {
        while self.end() <= handle {
            self.open.insert(self.chunks.len() as u32);
            self.chunks.push(Chunk { used: 0, slots: Box::default() });
        }
        let (number, slot) = (handle / CHUNK_SLOTS, handle % CHUNK_SLOTS);
        let chunk = &mut self.chunks[number as usize];
        if chunk.used == 0 {
            chunk.slots = (0..CHUNK_SLOTS).map(|_| None).collect();
        }
        (chunk.slots[slot as usize], chunk.used) = (Some(value), chunk.used | 1 << slot);
        self.len += 1;
        if chunk.used == u128::MAX {
            self.open.remove(&number);
        }
    }

    pub fn remove(&mut self, handle: Handle) -> Option<T> {
        let (number, slot) = (handle / CHUNK_SLOTS, handle % CHUNK_SLOTS);
        let chunk = self.chunks.get_mut(number as usize)?;
        let value = chunk.slots.get_mut(slot as usize)?.take()?;
        self.len -= 1;
        if chunk.used == u128::MAX {
            self.open.insert(number);
        }
        chunk.used &= !(1 << slot);
        if chunk.used == 0 {
            chunk.slots = Box::default();
        }
        Some(value)
    }
}
