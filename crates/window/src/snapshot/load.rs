//! Builds an engine from the parts of a snapshot.

use super::format::{Header, Piece, StoredCell, Subject, UnreadableSnapshot, read_digits, require};
use super::format_2::{Format2Id, Id};
use crate::budget::Booking;
use crate::engine::Total;
use crate::engine::placement::{Conversion, Layout};
use crate::percentiles::Sketch;
use crate::series::{Entry, Owner, Series};
use crate::table::Handle;
use crate::timeline::{Slice, Tick, Ticks};
use crate::{Amount, Config, Currency, Engine, Exceeded, Name};
use std::collections::HashMap;

/// The table of keys takes memory up to its highest handle, so stored handles from this on are numbered anew.
const FIRST_RENUMBERED: Handle = 1 << 24;

/// Far more than any engine holds, and few enough that no count or sum can overflow.
const MAX_COUNT: u64 = 1 << 60;

/// An engine that is being loaded. Its settings may differ from the snapshot's.
pub struct Loader {
    loaded: Loaded,
    conversion: Conversion,
    first_renumbered: Handle,
    /// The entries read since their subject was named.
    entries: Vec<Entry>,
    /// The transactions of all cells and sketches so far.
    count: u64,
    format_2_ids: Vec<Format2Id>,
}

/// An engine, and what the records of its transactions need to know.
pub struct Loaded {
    /// It is at the snapshot's time.
    pub engine: Engine,
    /// The stored handles that have changed.
    pub renumbered: HashMap<Handle, Handle>,
    /// The keys of format 2 that had nothing but an expired hold, and so are not in the engine.
    pub pinned: HashMap<Handle, Name>,
}

impl Loader {
    /// Starts from the header that [`Engine::begin_snapshot`] gave. Every time is moved by `shift` milliseconds.
    pub fn new(header: &[u8], config: Config, shift: i64) -> Result<Self, UnreadableSnapshot> {
        let Header { layout, secret, conversions } = Header::read(header)?;
        require(layout.is_sound(shift))?;
        let mut engine = Engine::with_secret(config, secret);
        engine.advance(layout.now + shift);
        engine.conversions = conversions;
        if shift != 0 || layout != Layout::of(&config, layout.now) {
            engine.conversions.push(layout, shift);
        }
        Ok(Self {
            loaded: Loaded { engine, renumbered: HashMap::new(), pinned: HashMap::new() },
            conversion: Conversion::new(layout, &config, shift),
            first_renumbered: FIRST_RENUMBERED,
            entries: Vec::new(),
            count: 0,
            format_2_ids: Vec::new(),
        })
    }

    /// For parts that this process has just written.
    pub(super) fn keeping_handles(self) -> Self {
        Self { first_renumbered: Handle::MAX, ..self }
    }

    /// Adds one part. Each stands alone, but memory is freed soonest if they come in order.
    pub fn load(&mut self, mut part: &[u8]) -> Result<(), UnreadableSnapshot> {
        let mut subject = Subject::total(None);
        while !part.is_empty() {
            let piece;
            (piece, part) = postcard::take_from_bytes(part)?;
            match piece {
                Piece::Subject(Subject { currency, key }) => {
                    self.add_entries_to(subject);
                    let key = key.map(|(stored, name)| (self.handle(stored), name));
                    subject = Subject { currency, key };
                }
                Piece::Entry { age, nanos } => self.push_entry(age, nanos, true)?,
                Piece::SettledEntry { age, nanos } => self.push_entry(age, nanos, false)?,
                Piece::Cell { age, cell } => self.add_cell(subject, age, cell)?,
                Piece::Format2Cell { age, cell } => {
                    self.add_cell(subject, age, cell.upgraded()?)?
                }
                Piece::Format2Id(id) => self.push_format_2_id(id)?,
                Piece::Format2Pin { .. } => {
                    self.loaded.pinned.extend(
                        subject.key.and_then(|(handle, name)| Some((handle, name?.into()))),
                    );
                }
                Piece::Sketch { age, min, max, digits } => {
                    require(min <= max)?;
                    let (slice, digits) = (self.slice(age)?, read_digits(digits)?);
                    let sketch = Sketch { digits, min: amount(min)?, max: amount(max)? };
                    self.count(sketch.count())?;
                    let Engine { timeline, memory, totals, .. } = &mut self.loaded.engine;
                    let total = totals
                        .entry(Currency::numbered(subject.currency))
                        .or_insert_with(|| Total::new(timeline));
                    slice.into_iter().for_each(|slice| {
                        total.sketches.merge(slice, &sketch, &mut Booking::new(timeline, memory))
                    });
                }
            }
        }
        self.add_entries_to(subject);
        Ok(())
    }

    /// The ids in the parts since the last call, with their stored handles. Only format 2 has any.
    pub fn take_format_2_ids(&mut self) -> Vec<Format2Id> {
        std::mem::take(&mut self.format_2_ids)
    }

    /// What has been loaded so far.
    pub fn loaded(&self) -> &Loaded {
        &self.loaded
    }

    /// Call it after the last part.
    pub fn finish(self) -> Loaded {
        self.loaded
    }

    fn push_entry(
        &mut self,
        age: u64,
        nanos: i128,
        is_correctable: bool,
    ) -> Result<(), UnreadableSnapshot> {
        let (tick, amount) = (self.tick(age)?, amount(nanos)?);
        self.entries.extend(tick.map(|tick| Entry { tick, amount, is_correctable }));
        Ok(())
    }

    fn add_cell(
        &mut self,
        subject: Subject<'_>,
        age: u64,
        cell: StoredCell,
    ) -> Result<(), UnreadableSnapshot> {
        self.count(cell.count)?;
        let cell = cell.read()?;
        if let Some(tick) = self.tick(age)? {
            self.change(subject, |series, owner, booking| {
                series.merge(tick, &cell, owner, booking)
            });
        }
        Ok(())
    }

    fn push_format_2_id(&mut self, stored: Id) -> Result<(), UnreadableSnapshot> {
        let tick = stored.tick_age.map(|age| self.tick(age)).transpose()?.flatten();
        let slice = stored.slice_age.map(|age| self.slice(age)).transpose()?.flatten();
        let timeline = &self.loaded.engine.timeline;
        let in_slice = slice.map(|slice| timeline.ticks_of(Ticks::block(slice, 0)).first);
        self.format_2_ids.push(Format2Id {
            fingerprint: (stored.id, stored.content),
            arrival: timeline
                .now
                .checked_sub_unsigned(stored.age)
                .filter(|time| *time >= 0)
                .ok_or(UnreadableSnapshot)?,
            exceeded: Exceeded(stored.exceeded),
            is_refund: stored.is_refund,
            amount: stored.nanos.map(amount).transpose()?,
            currency: Currency::numbered(stored.currency),
            times: [tick, in_slice].map(|tick| Some(timeline.first_instant(tick?))),
            keys: stored.keys,
        });
        Ok(())
    }

    fn handle(&mut self, stored: Handle) -> Handle {
        if stored < self.first_renumbered {
            return stored;
        }
        let next = FIRST_RENUMBERED + self.loaded.renumbered.len() as Handle;
        *self.loaded.renumbered.entry(stored).or_insert(next)
    }

    fn count(&mut self, more: u64) -> Result<(), UnreadableSnapshot> {
        self.count = self.count.saturating_add(more);
        require(self.count <= MAX_COUNT)
    }

    /// The engine's tick for a stored one of this age, if that is live.
    fn tick(&self, age: u64) -> Result<Option<Tick>, UnreadableSnapshot> {
        Ok(self.conversion.tick(earlier(self.conversion.from.live, age)?))
    }

    /// Like [`Self::tick`].
    fn slice(&self, age: u64) -> Result<Option<Slice>, UnreadableSnapshot> {
        Ok(self.conversion.slice(earlier(self.conversion.from.live_slices(), age)?))
    }

    fn add_entries_to(&mut self, subject: Subject<'_>) {
        if !self.entries.is_empty() {
            let mut entries = std::mem::take(&mut self.entries);
            self.change(subject, |series, owner, booking| {
                series.insert_all(&mut entries, owner, booking)
            });
            entries.clear();
            self.entries = entries;
        }
    }

    fn change(
        &mut self,
        subject: Subject<'_>,
        change: impl FnOnce(&mut Series, Owner, &mut Booking<'_>),
    ) {
        let Engine { timeline, memory, totals, keys, .. } = &mut self.loaded.engine;
        let (currency, booking) =
            (Currency::numbered(subject.currency), &mut Booking::new(timeline, memory));
        let Some((handle, name)) = subject.key else {
            let total = totals.entry(currency).or_insert_with(|| Total::new(timeline));
            return change(&mut total.series, Owner::Total, booking);
        };
        keys.add_at(handle, currency, name);
        keys.change(handle, None, booking, None, |key, booking| {
            let owner = key.owner();
            change(&mut key.series, owner, booking);
        });
    }
}

fn amount(nanos: i128) -> Result<Amount, UnreadableSnapshot> {
    Amount::from_nanos(nanos).map_err(|_| UnreadableSnapshot)
}

fn earlier(live: Ticks, age: u64) -> Result<i64, UnreadableSnapshot> {
    live.last.checked_sub_unsigned(age).filter(|time| *time >= live.first).ok_or(UnreadableSnapshot)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Span;
    use crate::series::Cell;
    use crate::snapshot::format::Encoder;

    const MINUTE: Span = Span::from_secs(60);

    fn load(write: impl FnOnce(&mut Encoder)) -> Result<Loaded, UnreadableSnapshot> {
        let mut empty = Engine::with_secret(Config::new(MINUTE), [0; 16]);
        let mut loader = Loader::new(&empty.begin_snapshot(1), empty.config, 0)?;
        let mut out = Encoder::new(empty.timeline, 1_024);
        write(&mut out);
        out.end_part();
        out.take_parts().iter().try_for_each(|part| loader.load(part))?;
        Ok(loader.finish())
    }

    #[test]
    fn a_high_handle_takes_little_memory_and_still_names_its_key() {
        let keys = [(Handle::MAX, "one"), (FIRST_RENUMBERED, "other")];
        let Loaded { engine, renumbered, .. } = load(|out| {
            for (handle, name) in keys {
                out.push(&Piece::Subject(Subject { currency: 0, key: Some((handle, Some(name))) }));
                out.push(&Piece::Entry { age: 0, nanos: 5 });
            }
        })
        .unwrap();
        assert!(engine.keys.iter_from(FIRST_RENUMBERED + 1_000).next().is_none());
        for (stored, name) in keys {
            assert_eq!(engine.key_name(renumbered[&stored]).unwrap(), name);
        }
    }

    #[test]
    fn cells_whose_counts_or_sums_could_overflow_are_refused() {
        fn push(out: &mut Encoder, (count, sum): (u64, i128)) {
            let mut cell = Cell::<Entry>::default();
            cell.add(-2, false);
            (cell.figures.count, cell.figures.sum) = (count, sum.into());
            out.push_cell(0, &cell);
        }
        let loads = |cells: &[(u64, i128)]| {
            load(|out| cells.iter().for_each(|cell| push(out, *cell))).is_ok()
        };
        assert!(loads(&[(3, -6), (MAX_COUNT - 3, 0)]));
        assert!(!loads(&[(3, -6), (MAX_COUNT - 2, 0)]) && !loads(&[(1, -2), (u64::MAX, 0)]));
        assert!(!loads(&[(3, -7)]) && !loads(&[(3, i128::MAX)]));
    }

    #[test]
    fn sketches_whose_counts_could_overflow_are_refused() {
        let loads = |digits: &[u32], copies: usize| {
            let digits: Vec<u8> = digits.iter().flat_map(|digit| digit.to_le_bytes()).collect();
            let piece = Piece::Sketch { age: 0, min: 0, max: 0, digits: &digits };
            load(|out| (0..copies).for_each(|_| out.push(&piece))).is_ok()
        };
        assert!(loads(&[0x1_ffff, 0x2_ffff], 4_096) && !loads(&[0x2_ffff], 4_097));
        assert!(!loads(&[0x3_0001], 1) && !loads(&[0x2_0001, 0x2_0002], 1));
    }
}
