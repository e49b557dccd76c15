//! Counts a control from the model's own lists. Only which numbers a slice has is taken from the real one.

use super::calendar::Dates;
use super::control::{Ask, Control, Entry, Period, has_counters};
use super::{NaiveControls, Payment, Route, State};
use controls::{Counts, Definition, Listed, Tally, Window};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use window::{Amount, Millis, Name, Transaction};

#[derive(Clone)]
pub struct History {
    cursor: u64,
    begun: u64,
    is_whole: bool,
    /// Each payment's keys when it began. Later erasures do not change what a payment has counted for.
    keys: Arc<BTreeMap<u64, Vec<Name>>>,
}

impl Control {
    /// The earliest time that a counter can hold.
    pub fn reach(&self, now: Millis) -> Millis {
        match (&self.definition().window, self.period, &self.dates) {
            _ if !has_counters(self.definition()) => Millis::MAX,
            (Some(Window::Sliding(span)), ..) => now - span.millis() + 1,
            (_, _, Some(dates)) if self.has_own_calendars => now - dates.0.longest(),
            (_, period, _) => period.map_or(Millis::MIN, |own| own.since),
        }
    }

    /// Likewise, if its period has been stretched twice.
    pub fn depth(&self, now: Millis) -> Millis {
        let stretches = self.dates.iter().filter(|_| self.has_own_calendars);
        self.reach(now) - stretches.map(|dates| 2 * dates.0.longest()).sum::<i64>()
    }

    /// Counts one part of a payment, which has `is_denial` if it will never be more than an attempt. Returns whether the
    /// control takes such a part.
    fn recount(
        &mut self,
        payment: &Payment,
        (number, arrival): (u64, Millis),
        ask: &Ask,
        is_past: bool,
        (resets, in_force): (&BTreeMap<Name, u64>, &Control),
    ) -> bool {
        let (has_attempts, is_denial) =
            (self.definition().counts == Counts::Attempts, payment.state() == State::Denied);
        let (is_summed, is_counted, passes) =
            (self.is_summed(&ask.sent), self.is_counted(ask), self.passes(ask));
        let is_taken = match (passes, has_attempts) {
            (true, _) => ask.raises.is_none() && !ask.was_attempted && !is_denial,
            (_, true) => !ask.was_attempted,
            _ => !is_denial && (is_counted || is_summed),
        };
        let mut keys = self.keys_of(&ask.sent);
        keys.retain(|key| {
            is_taken && !self.is_missing(key) && !payment.life.is_refund && number > self.start.0
        });
        let time = if passes { arrival } else { ask.time };
        for key in keys.iter().filter(|key| key.iter().all(|key| resets.get(key) <= Some(&number)))
        {
            let mut cycle = self.cycle((key, &payment.keys), ask.now, is_past);
            let (old, new) = (in_force.definition(), self.definition());
            if let Some((.., false)) = cycle
                && self.has_own_calendars
                && old.per == new.per
                && old.window == new.window
                && let Some((period, end, true)) =
                    in_force.cycle((key, &payment.keys), ask.now, false)
                && period.start < ask.now
                && period.since <= period.start
            {
                cycle = Some((Period { end, ..period }, end, false));
            }
            if time < cycle.map_or(self.reach(ask.now), |(period, ..)| period.since) {
                continue;
            }
            self.enter(key, cycle);
            if self.emptied.get(key) > Some(&number) {
            } else if passes {
                self.entries.retain(|entry| entry.key != *key || entry.payment > number);
                self.emptied.insert(key.clone(), number);
            } else {
                let (key, sent, is_void) =
                    (key.clone(), ask.sent.clone(), payment.life.counted().is_none());
                let nanos = sent.amount.nanos();
                self.entries.push(Entry {
                    payment: number,
                    key,
                    time,
                    sent,
                    nanos,
                    is_void,
                    is_summed,
                    is_counted,
                });
            }
        }
        !keys.is_empty() && !passes
    }
}

impl Payment {
    /// Each with its number and arrival.
    fn asks(&self, keys: &[Name], now: Millis) -> Vec<((u64, Millis), Ask)> {
        let ask = |(number, nanos): (u64, i128)| {
            let (amount, keys) =
                (Amount::from_nanos(nanos).unwrap(), keys.iter().cloned().collect());
            let ask = Ask::of(&Transaction { amount, keys, ..self.sent.clone() }, self.time, now);
            let Some(raise) = self.life.raises.iter().find(|raise| raise.number == number) else {
                let was_attempted = !self.denied_by().is_empty() && self.state() != State::Denied;
                let is_decision = matches!(self.route, Route::Decision { .. });
                return ((number, self.arrival), Ask { was_attempted, is_decision, ..ask });
            };
            let (time, was_attempted) = (self.arrival + raise.time, raise.was_attempted);
            (
                (number, self.arrival + raise.arrival),
                Ask { time, was_attempted, raises: Some(0), ..ask },
            )
        };
        self.life.parts(self.number).into_iter().map(ask).collect()
    }
}

impl NaiveControls {
    pub fn has_history(&self) -> bool {
        !self.payments.is_empty() || !self.denials.is_empty()
    }

    /// The number that the next slice must go back from.
    #[allow(dead_code, reason = "the simulation is told of the slices")]
    pub fn recount_cursor(&self) -> Option<u64> {
        let histories = self.controls.iter().filter_map(|own| own.draft.as_ref()?.history.as_ref());
        histories.filter(|own| !own.is_whole).map(|own| own.cursor).max()
    }

    /// An empty version, with the overrides of the one before.
    pub(super) fn new_version(&mut self, listed: Listed, earlier: Option<&Control>) -> Control {
        self.last_counters += 1;
        let dates = match &listed.definition.window {
            Some(Window::Calendar(own)) if has_counters(&listed.definition) => Some(Dates::of(own)),
            _ => None,
        };
        Control {
            listed,
            counters: self.last_counters,
            overrides: earlier.map_or(Vec::new(), |own| own.overrides.clone()),
            ended_overrides: earlier.map_or(Vec::new(), |own| own.ended_overrides.clone()),
            has_own_calendars: earlier.is_some_and(|own| own.has_own_calendars),
            has_own_lists: earlier.is_some_and(|own| own.has_own_lists),
            shift: self.shift,
            entries: Vec::new(),
            tally: Tally { since: self.now, ..Tally::default() },
            period: dates.as_ref().map(|dates| Period::of(dates, self.now)),
            dates,
            periods: BTreeMap::new(),
            emptied: BTreeMap::new(),
            start: (self.last_event, self.now),
            history: None,
            draft: None,
        }
    }

    pub(super) fn new_draft(
        &mut self,
        listed: Listed,
        earlier: &Control,
        start: (u64, Millis),
    ) -> Box<Control> {
        let keys =
            self.payments.iter().chain(&self.denials).map(|own| (own.number, own.keys.clone()));
        let history = History {
            cursor: self.last_event + 1,
            begun: self.last_event,
            is_whole: false,
            keys: Arc::new(keys.collect()),
        };
        let version = self.new_version(Listed { is_counting: true, ..listed }, Some(earlier));
        Box::new(Control { history: Some(history), start, ..version })
    }

    fn ledger_since(&self, definition: &Definition) -> Millis {
        let of_denials =
            if definition.counts == Counts::Attempts { self.denials_since } else { Millis::MIN };
        self.set_up_at.unwrap_or(self.now).max(self.forgotten + 1).max(of_denials)
    }

    pub(super) fn ledger_reaches(
        &self,
        control: &Control,
        definition: &Definition,
        time: Millis,
    ) -> bool {
        self.ledger_since(definition) <= time.max(control.start.1)
    }

    /// Tells the drafts of the part with this number, which has just come. Its payment must be in the ledger unless it is a denial.
    pub(super) fn count_in_drafts(&mut self, payment: &Payment, number: u64) {
        if self.controls.iter().any(|control| control.draft.is_some()) {
            let asks = payment.asks(&payment.keys, self.now);
            let (part, ask) = asks.iter().find(|((own, _), _)| *own == number).unwrap();
            (0..self.controls.len())
                .for_each(|position| self.count_in_draft(position, payment, *part, ask, false));
        }
    }

    fn count_in_draft(
        &mut self,
        position: usize,
        payment: &Payment,
        part: (u64, Millis),
        ask: &Ask,
        is_past: bool,
    ) {
        let Some(mut draft) = self.controls[position].draft.take() else { return };
        if draft.recount(payment, part, ask, is_past, (&self.resets, &self.controls[position])) {
            let own = self
                .payments
                .iter_mut()
                .chain(self.denials.iter_mut().filter(|own| own.state() == State::Denied));
            for own in own.filter(|own| own.number == payment.number) {
                Arc::make_mut(own).recounted.push((draft.counters, part.0));
            }
        }
        self.controls[position].draft = Some(draft);
    }

    pub fn recount(&mut self, numbers: Range<u64>) {
        let in_ledger = self.payments.iter().rev();
        let denials = self
            .denials
            .iter()
            .rev()
            .filter(|own| own.state() == State::Denied && own.arrival > self.forgotten);
        let slice = Vec::from_iter(
            in_ledger.chain(denials).filter(|own| numbers.contains(&own.number)).cloned(),
        );
        let oldest = slice.iter().map(|own| own.arrival).min();
        for position in 0..self.controls.len() {
            let history =
                self.controls[position].draft.as_ref().and_then(|own| own.history.clone());
            let takes = |own: &History| {
                !own.is_whole && numbers.start < own.cursor && own.cursor <= numbers.end
            };
            let Some(history) = history.filter(takes) else { continue };
            let is_due = |own: &&Arc<Payment>| {
                own.number < history.cursor
                    && (own.increments.is_none() || own.state() == State::Denied)
            };
            for payment in slice.iter().filter(is_due) {
                for (part, ask) in payment.asks(&history.keys[&payment.number], self.now) {
                    if part.0 <= history.begun {
                        self.count_in_draft(position, payment, part, &ask, true);
                    }
                }
            }
            let draft = self.controls[position].draft.as_mut().unwrap();
            let first_needed = draft.depth(self.now).saturating_sub(self.increment_reach);
            let is_whole = numbers.start == 0 || oldest.is_some_and(|own| own < first_needed);
            draft.history = Some(History { cursor: numbers.start, is_whole, ..history });
        }
        self.promote_drafts();
    }

    pub(super) fn promote_drafts_of_edit(&mut self) {
        if !self.has_history() {
            let drafts =
                self.controls.iter_mut().filter_map(|own| own.draft.as_mut()?.history.as_mut());
            drafts.for_each(|history| history.is_whole = true);
        }
        self.promote_drafts();
    }

    fn promote_drafts(&mut self) {
        let is_unfinished =
            |own: &&Control| own.history.as_ref().is_some_and(|history| !history.is_whole);
        let drafts = self.controls.iter().filter_map(|own| own.draft.as_deref());
        let waiting = Vec::from_iter(drafts.filter(is_unfinished).map(|own| own.listed.revision));
        for position in 0..self.controls.len() {
            let draft = self.controls[position]
                .draft
                .take_if(|own| !waiting.contains(&own.listed.revision));
            let Some(mut draft) = draft else { continue };
            draft.start.1 = draft.start.1.max(self.ledger_since(draft.definition()));
            (draft.listed.is_counting, draft.history, draft.tally) =
                (false, None, self.controls[position].tally);
            if draft.listed.version != self.controls[position].listed.version {
                draft.listed.counting_since = self.now.min(draft.start.1);
                draft.tally = Tally { since: self.now, ..Tally::default() };
            }
            self.controls[position] = *draft;
        }
    }
}
