//! Works out when a denied transaction would be allowed.

use super::Controls;
use super::judge::reasons;
use super::limits::Limits;
use super::matching::MatchedCounter;
use crate::counter::{Counter, CounterCell};
use crate::keys::RequestKeys;
use crate::ruling::CounterValue;
use crate::{Mode, Reasons, Ruling};
use itertools::Itertools;
use std::ops::Range;
use window::Millis;

const NEVER: Millis = Millis::MAX;

impl Controls {
    /// The first moment that lies in no stretch of time in which something denies the transaction.
    pub(super) fn retry_at(
        &self,
        matches: &[MatchedCounter],
        keys: &RequestKeys<'_>,
        nanos: i128,
        ruling: &Ruling,
    ) -> Option<Millis> {
        let now = ruling.at;
        let blocks = self
            .blocks_on(keys, now)
            .map(|(_, blocks)| now..blocks.beneath.unwrap_or(blocks.top).until.unwrap_or(NEVER));
        let mut denying: Vec<Range<Millis>> = blocks.collect();
        for (matched, usage) in matches.iter().zip(&ruling.usages) {
            if usage.mode == Mode::Shadow {
                continue;
            }
            // A control that counts attempts may be full only now, with this one in it.
            let is_added = !ruling.is_retry && self.counts(matched, nanos, false);
            let overrides = self.overrides_of(matched, keys, now);
            let changes = [now].into_iter().chain(overrides.ends().sorted()).chain([NEVER]);
            for (start, end) in changes.tuple_windows() {
                let limits = self.limits(matched, &overrides, keys, start);
                denying
                    .push(start..self.passes_at(matched, &limits, nanos, is_added, now).min(end));
            }
        }
        denying.sort_unstable_by_key(|stretch| stretch.start);
        let past = |time, stretch: &Range<Millis>| {
            if stretch.contains(&time) { stretch.end } else { time }
        };
        Some(denying.iter().fold(now, past)).filter(|time| *time != NEVER)
    }

    /// From when on one counter has space for the amount. `is_added` says that the denied attempt counts in it.
    fn passes_at(
        &self,
        matched: &MatchedCounter,
        limits: &Limits,
        nanos: i128,
        is_added: bool,
        now: Millis,
    ) -> Millis {
        let is_too_much =
            |figures: &CounterValue| reasons(limits, figures, matched, nanos) != Reasons::default();
        let (attempt, own_keys) = (matched.cell(self.steady(now), nanos), &matched.distinct);
        let alone = CounterValue {
            nanos: attempt.nanos,
            count: attempt.count,
            distinct: own_keys.len() as u64,
        };
        let with = |figures: CounterValue, cell: &CounterCell| CounterValue {
            nanos: figures.nanos.saturating_add(cell.nanos),
            count: figures.count + cell.count,
            ..figures
        };
        if is_too_much(&alone) {
            return NEVER;
        }
        let added = is_added.then_some(attempt);
        let Some(frame) = matched.frame else { return now };
        let counter = self.counter_of(matched);
        let (_, figures) = matched.figures_without_and_with(counter, nanos);
        if !is_too_much(&added.iter().fold(figures, with)) {
            return now;
        }
        let Some(window) = frame.sliding else {
            return matched.cycle.map_or(NEVER, |cycle| cycle.end);
        };

        // From the newest back: the first cell and the first key that do not fit must leave the window.
        let empty = Counter::new(matched.digest);
        let detail = counter.unwrap_or(&empty).detail(frame);
        let mut figures = alone;
        let cell = detail.cells.newest_first(added, window).find(|cell| {
            figures = with(figures, cell);
            is_too_much(&figures)
        });
        let spare_keys = limits
            .ceilings
            .max_distinct
            .filter(|_| matched.raises.is_none())
            .map(|max| (max - alone.distinct) as usize);
        let key =
            spare_keys.and_then(|spare| detail.distinct.others(frame.horizon, own_keys).nth(spare));
        let last_to_leave = cell.map(|cell| cell.time).max(key);
        last_to_leave.map_or(now, |time| now.max(time + window.millis() + self.scalars.shift))
    }
}
