//! Counts a control from history, while its earlier version stays in force.
//!
//! The new version waits as a *draft*. It counts new payments as they come, and the ledger's in slices, from the newest
//! back. A correction behind its cursor changes it as it would a control in force, and one ahead is picked up when the
//! cursor gets there. Going backwards, it can stop at the start of its window, and meets a key of `reset_when` before
//! the payments which that has emptied.

use super::{Controls, Past};
use crate::control::{Control, Version};
use crate::history::{Effect, History};
use crate::keys::RequestKeys;
use crate::periods::{Cycle, Period, Periods};
use crate::table::Counters;
use crate::{Contribution, Counted, Counts, Definition, Listed, Share, Tally};
use std::ops::Range;
use std::sync::Arc;
use window::{Millis, Name};

impl Control {
    /// That of its draft, while that has yet to go further back.
    fn unfinished(&self) -> Option<&History> {
        self.draft.as_ref()?.history.as_deref().filter(|history| !history.is_whole)
    }

    /// Whether the draft goes on with a slice of these numbers.
    fn takes(&self, numbers: &Range<u64>) -> Option<&History> {
        self.unfinished().filter(|own| numbers.start < own.cursor && own.cursor <= numbers.end)
    }
}

impl Controls {
    /// A slice must go back from this number. `None` if nothing is being counted.
    #[inline]
    pub fn recount_cursor(&self) -> Option<u64> {
        let recounted = self.index.recounted.iter().take_while(|_| self.has_drafts());
        recounted.filter_map(|position| Some(self.controls[*position].unfinished()?.cursor)).max()
    }

    /// The earliest steady time that any draft counts, or would without the latest leaps.
    pub fn depth_of_drafts(&self) -> Millis {
        let now = self.steady(self.certain_time(self.now()));
        let drafts = self.controls.iter().filter_map(|control| control.draft.as_ref());
        drafts.map(|draft| draft.depth(now, true)).min().unwrap_or(Millis::MAX)
    }

    /// Whether any control is being counted from history.
    #[inline]
    pub fn has_drafts(&self) -> bool {
        self.drafts > 0
    }

    /// Tells the drafts of a part that has just come, or else of one in a slice of these numbers.
    pub fn count_in_drafts(
        &mut self,
        part: &Counted<'_>,
        share: Share,
        slice: Option<&Range<u64>>,
    ) {
        for place in 0..self.index.recounted.len() {
            let position = self.index.recounted[place];
            let is_due = slice.is_none_or(|numbers| {
                let history = self.controls[position].takes(numbers);
                history.is_some_and(|own| part.payment < own.cursor && part.number <= own.begun)
            });
            let draft = self.controls[position].draft.as_ref().filter(|_| is_due);
            let (all, empties) =
                match draft.and_then(|own| own.history.as_ref()?.effect(part, own.serial)) {
                    Some(Effect::Counts(all)) => (all, false),
                    Some(Effect::Empties(all)) => (all, true),
                    None => continue,
                };
            for contribution in all {
                self.count_in_draft(
                    position,
                    part,
                    contribution,
                    (!empties).then_some(share),
                    slice.is_some(),
                );
            }
        }
    }

    /// Without a `share`, it empties the counter. `None` if it lies before the window.
    fn count_in_draft(
        &mut self,
        position: usize,
        part: &Counted<'_>,
        contribution: Contribution,
        share: Option<Share>,
        is_past: bool,
    ) -> Option<()> {
        let (control, now) = (&self.controls[position], self.now());
        let (draft, time) = (control.draft.as_deref()?, share.map_or(part.arrival, |_| part.time));
        let frame = draft.frame(self.steady(now)).filter(|frame| time >= frame.horizon)?;
        let own = control.has_own_calendars.then(|| {
            let names: Vec<Name> =
                part.keys.iter().map(|key| key.text.clone().unwrap_or_default()).collect();
            let (keys, key) = (RequestKeys::new(&names, self.digester), contribution.key());
            let own = self.cycle((control, draft), &keys, key, now, is_past)?;
            Some(if own.goes_on {
                own
            } else {
                self.cycle_in_force(control, &keys, key).unwrap_or(own)
            })
        });
        let period = own.flatten().map(|cycle| cycle.period).or(draft.periods.present());
        let key = part
            .key_of(contribution)
            .filter(|_| period.is_none_or(|own| time >= own.steady_start))?;
        let cell =
            share.and_then(|share| part.cell(draft.definition().counts, contribution, share));
        self.change_tables(position, |control| {
            // Older payments are yet to come, so no event bounds a new counter.
            control.draft.as_mut()?.change_counter(
                key,
                frame,
                own.flatten().map(|own| (own, 0)),
                |counter| {
                    match (share, cell) {
                        _ if part.number < counter.born => {}
                        (_, Some(cell)) => {
                            counter.add(cell, &part.distinct_of(contribution), frame)
                        }
                        // A correction may yet make it count.
                        (Some(_), None) => counter.keep_for(time, frame),
                        (None, _) if is_past => {
                            counter.born = part.number;
                            counter.keep_for(time, frame);
                        }
                        (None, _) => counter.empty(part.number, time, frame),
                    }
                },
            );
            Some(())
        })
    }

    /// The period for a new counter of the draft, if the version in force has one under the same calendar. The ledger
    /// does not show how changes of overrides have stretched it.
    fn cycle_in_force(
        &self,
        control: &Control,
        keys: &RequestKeys<'_>,
        key: Option<usize>,
    ) -> Option<Cycle> {
        let (old, new, now) = (control.definition(), control.latest().definition(), self.now());
        let Cycle { period, end, goes_on } = (old.per == new.per && old.window == new.window)
            .then(|| self.cycle((control, &control.current), keys, key, now, false))??;
        // One that began under a wrong clock has lost its start.
        let has_start = period.start < now && period.steady_start <= self.steady(period.start);
        (goes_on && has_start).then(|| Cycle::of(Period { end, ..period }, false))
    }

    /// Moves the drafts' cursors past a slice, and puts those in force that need no more. `oldest` is the first arrival in
    /// it, and no payment has an increment longer than `increment_reach` after its own.
    pub fn end_slice(
        &mut self,
        numbers: &Range<u64>,
        oldest: Option<Millis>,
        increment_reach: i64,
        past: Past,
    ) {
        let (now, mut has_ended) = (self.steady(self.now()), false);
        for control in self.controls.iter_mut().filter(|control| control.takes(numbers).is_some()) {
            let Some(draft) = &mut control.draft else { continue };
            let first_needed =
                draft.depth(now, control.has_own_calendars).saturating_sub(increment_reach);
            let Some(history) = draft.history.as_mut().map(Arc::make_mut) else { continue };
            (history.cursor, history.span.1) = (numbers.start, oldest.unwrap_or(history.span.1));
            history.is_whole = numbers.start == 0 || oldest.is_some_and(|own| own < first_needed);
            has_ended |= history.is_whole;
        }
        if has_ended {
            self.promote_drafts(past);
        }
    }

    /// Puts the drafts in force that are whole. Those of one edit wait for each other.
    pub(super) fn promote_drafts(&mut self, past: Past) {
        let unfinished =
            self.controls.iter().filter(|own| past.has_payments && own.unfinished().is_some());
        let waiting: Vec<u64> = unfinished.map(|own| own.latest().listed.revision).collect();
        for position in 0..self.controls.len() {
            let is_ready = |draft: &mut Box<Version>| !waiting.contains(&draft.listed.revision);
            let Some(mut draft) = self.controls[position].draft.take_if(is_ready) else { continue };
            let (now, shift) = (self.now(), self.scalars.shift);
            draft.since = draft.since.max(self.ledger_since(draft.definition(), past));
            draft.history.take_if(|_| !past.has_payments);
            if let Some(history) = draft.history.as_mut().map(Arc::make_mut) {
                (history.through, history.span.0) = (past.last_event, now - shift);
            }
            draft.listed.is_counting = false;
            let control = &mut self.controls[position];
            // Otherwise it has only been counted again, after a wrong clock.
            if draft.listed.version != control.current.listed.version {
                draft.listed.counting_since = now.min(draft.since + shift);
                control.tally = Tally { since: now, ..Tally::default() };
            }
            self.garbage
                .add_parts(std::mem::replace(&mut control.current, *draft).counters.into_parts());
        }
        self.reindex();
    }

    /// The steady time from which the ledger has all that the definition counts.
    pub(super) fn ledger_since(&self, definition: &Definition, past: Past) -> Millis {
        let now = self.steady(self.now());
        let of_denials = (definition.counts == Counts::Attempts).then_some(past.denials_since);
        let of_payments = self.scalars.set_up_at.unwrap_or(now).max(self.last_forgotten(now) + 1);
        of_payments.max(of_denials.unwrap_or(Millis::MIN))
    }

    /// Whether a recount under `definition` would go back as far as the control's counters do by this `measure`.
    pub(super) fn ledger_reaches(
        &self,
        control: &Control,
        measure: fn(&Version, Millis, bool) -> Millis,
        definition: &Definition,
        past: Past,
    ) -> bool {
        let reach = measure(&control.current, self.steady(self.now()), control.has_own_calendars);
        self.ledger_since(definition, past) <= reach.max(control.current.since)
    }

    /// A version with empty counters, which start now.
    pub(super) fn new_version(&mut self, listed: Listed, after: u64) -> Version {
        self.scalars.last_serial = self.scalars.last_serial.wrapping_add(1);
        let mut version = Version {
            listed,
            serial: self.scalars.last_serial,
            since: self.steady(self.now()),
            after,
            lost: (0, Millis::MIN),
            periods: Periods::default(),
            history: None,
            counters: Counters::default(),
        };
        version.periods = Periods::of(version.period_at(self.now(), self.scalars.shift));
        version
    }

    /// It counts what came after the event `after`, which was at the steady time `since`.
    pub(super) fn new_draft(
        &mut self,
        listed: Listed,
        (after, since): (u64, Millis),
        past: Past,
    ) -> Box<Version> {
        let history =
            History::new(&listed.definition, after, past.last_event, self.steady(self.now()));
        let version = self.new_version(Listed { is_counting: true, ..listed }, after);
        Box::new(Version { history: Some(history.into()), since, ..version })
    }

    /// About how many hundredths of its history a draft has read.
    pub(super) fn progress_of(&self, control: &Control) -> Option<u8> {
        let draft = control.draft.as_deref()?;
        let (begun, reached) = draft.history.as_ref()?.span;
        let first = self.ledger_since(draft.definition(), Past::default());
        let first = first.max(draft.depth(begun, control.has_own_calendars));
        Some((100 * (begun - reached) / (begun - first).max(1)).clamp(0, 99) as u8)
    }
}
