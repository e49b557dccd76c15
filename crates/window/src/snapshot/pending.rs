//! A snapshot under way: what it has yet to write.

use super::format::{Encoder, Subject};
use super::progress::Progress;
use crate::engine::Total;
use crate::table::{Handle, Key};
use crate::timeline::{Slice, Tick, Timeline};
use crate::{Currency, Engine};
use std::collections::BTreeMap;

pub(crate) struct PendingSnapshot {
    out: Encoder,

    /// The totals that are not yet written whole, each with the progress of its series and of its sketches.
    totals: BTreeMap<Option<Currency>, (Progress, Progress)>,
    /// The busy keys that are partly written. Every key carries a mark that says whether it is written whole.
    busy_keys: BTreeMap<Handle, Progress>,
    /// `None` once the walk is past the last key.
    next_key: Option<Handle>,
}

impl PendingSnapshot {
    pub(super) fn new(engine: &Engine, part_bytes: usize) -> Self {
        let timeline = engine.timeline;
        let unwritten =
            || (Progress::in_wide_blocks(timeline.live), Progress::new(timeline.live_slices()));
        Self {
            out: Encoder::new(timeline, part_bytes),

            totals: engine.totals.keys().map(|currency| (*currency, unwritten())).collect(),
            busy_keys: BTreeMap::new(),
            next_key: Some(0),
        }
    }

    /// Writes about `budget` cells. Returns whether all is written.
    pub(super) fn walk(&mut self, engine: &mut Engine, mut budget: usize) -> bool {
        let budget = &mut budget;
        while *budget > 0
            && let Some(mut unwritten) = self.totals.first_entry()
        {
            let currency = *unwritten.key();
            let (series, sketches) = unwritten.get_mut();
            if engine.totals.get(&currency).is_none_or(|total| {
                series.write_on(Subject::total(currency), &total.series, budget, &mut self.out)
                    && sketches.write_on(
                        Subject::total(currency),
                        &total.sketches,
                        budget,
                        &mut self.out,
                    )
            }) {
                unwritten.remove();
            }
        }
        if let Some(next) = self.next_key.filter(|_| *budget > 0) {
            self.next_key = engine
                .keys
                .save_from(next, |handle, key| *budget > 0 && self.write_key(handle, key, budget));
        }
        self.totals.is_empty() && self.next_key.is_none()
    }

    /// Call it before the total is tidied, or changes at `tick` and `slice`.
    pub fn before_total_changes(
        &mut self,
        currency: Option<Currency>,
        total: &Total,
        tick: Option<Tick>,
        slice: Option<Slice>,
        now: &Timeline,
    ) {
        let Some((series, sketches)) = self.totals.get_mut(&currency) else { return };
        let (subject, out) = (Subject::total(currency), &mut self.out);
        series.write_before_change(subject, &total.series, (now.live.first, tick), out);
        sketches.write_before_change(subject, &total.sketches, (now.oldest_slice, slice), out);
    }

    /// Call it before an unsaved key changes at `tick`, or else as a whole. Returns whether it is now written whole.
    pub fn before_key_changes(
        &mut self,
        handle: Handle,
        key: &Key,

        tick: Option<Tick>,
        now: &Timeline,
    ) -> bool {
        let stays_busy = key.series.is_busy() && key.series.newest() >= Some(now.live.first);
        if tick.is_none() || !stays_busy {
            return self.write_key(handle, key, &mut { usize::MAX });
        }
        let progress =
            self.busy_keys.entry(handle).or_insert_with(|| Progress::new(self.out.timeline.live));
        progress.write_before_change(
            Subject::key(handle, key),
            &key.series,
            (now.live.first, tick),
            &mut self.out,
        );
        false
    }

    /// Returns whether it is written whole.
    fn write_key(&mut self, handle: Handle, key: &Key, budget: &mut usize) -> bool {
        let mut progress =
            self.busy_keys.remove(&handle).unwrap_or_else(|| Progress::new(self.out.timeline.live));
        let is_done =
            progress.write_on(Subject::key(handle, key), &key.series, budget, &mut self.out);
        *budget = budget.saturating_sub(1);
        if !is_done {
            self.busy_keys.insert(handle, progress);
        }
        is_done
    }

    pub(super) fn waiting_bytes(&self) -> usize {
        self.out.waiting_bytes()
    }

    pub(super) fn take_parts(&mut self, is_last: bool) -> Vec<Vec<u8>> {
        if is_last {
            self.out.end_part();
        }
        self.out.take_parts()
    }
}
