//! A small array that pays only for the slots in use.

/// The number of slots.
pub(crate) const SLOTS: u32 = u16::BITS;

/// Sixteen optional values, with those present packed in order.
pub(crate) struct Sparse<T> {
    present: u16,
    values: Box<[T]>,
}

impl<T> Sparse<T> {
    pub fn new() -> Self {
        Self { present: 0, values: Box::default() }
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, slot: u32, create: impl FnOnce() -> T) -> &mut T {
        let position = self.position(slot);
        if !self.has(slot) {
            self.present |= 1 << slot;
            insert_exact(&mut self.values, position, create());
        }
        &mut self.values[position]
    }

    pub fn get_mut(&mut self, slot: u32) -> Option<&mut T> {
        let position = self.position(slot);
        self.has(slot).then(|| &mut self.values[position])
    }

    pub fn get(&self, slot: u32) -> Option<&T> {
        self.has(slot).then(|| &self.values[self.position(slot)])
    }

    /// The values in the slots `start..end`, where `end` is at most [`SLOTS`].
    pub fn between(&self, start: u32, end: u32) -> &[T] {
        self.values.get(self.position(start)..self.position(end)).unwrap_or_default()
    }

    /// The values in order, each with its slot.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.iter_between(0, SLOTS)
    }

    /// Like [`Self::between`], each with its slot.
    pub fn iter_between(&self, start: u32, end: u32) -> impl Iterator<Item = (u32, &T)> {
        (start..end).filter(|slot| self.has(*slot)).zip(self.between(start, end))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u32, &mut T)> {
        let present = self.present;
        (0..SLOTS).filter(move |slot| present >> slot & 1 == 1).zip(&mut self.values)
    }

    /// What `convert` makes of each value, in the same slots.
    pub fn filter_map<U>(&self, mut convert: impl FnMut(u32, &T) -> Option<U>) -> Sparse<U> {
        let (mut present, mut values) = (0, Vec::with_capacity(self.values.len()));
        for (slot, value) in self.iter() {
            values.extend(convert(slot, value).inspect(|_| present |= 1 << slot));
        }
        Sparse { present, values: values.into() }
    }

    /// The slot must have a value.
    pub fn remove(&mut self, slot: u32) {
        let mut values = std::mem::take(&mut self.values).into_vec();
        values.remove(self.position(slot));
        (self.present, self.values) = (self.present & !(1 << slot), values.into());
    }

    pub fn remove_before(&mut self, slot: u32) {
        let removed = self.position(slot);
        if removed > 0 {
            self.present &= u16::MAX << slot;
            self.values = std::mem::take(&mut self.values).into_iter().skip(removed).collect();
        }
    }

    fn has(&self, slot: u32) -> bool {
        self.present >> slot & 1 == 1
    }

    fn position(&self, slot: u32) -> usize {
        // Busy series fill every slot, and the baseline x86-64 has no instruction that counts bits.
        let below = (1 << slot) - 1;
        let present = u32::from(self.present) & below;
        if present == below { slot as usize } else { present.count_ones() as usize }
    }
}

/// Grows the slice by one value, with no spare capacity.
pub(crate) fn insert_exact<T>(slice: &mut Box<[T]>, position: usize, value: T) {
    let mut values = std::mem::take(slice).into_vec();
    values.reserve_exact(1);
    values.insert(position, value);
    *slice = values.into_boxed_slice();
}
