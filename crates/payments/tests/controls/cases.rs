//! Counts the kinds of cases that have come up, so that the test cannot pass by missing them.

use crate::naive::{NaiveControls, Refused, State, Verdict};
use controls::{Calendar, Mode, Unit, Window};
use jiff::Timestamp;
use payments::{Correction, CorrectionFault, DecisionFault, Request};
use std::collections::BTreeMap;
use window::Millis;

const HOUR: Millis = 3_600_000;

/// Every kind is noted whether or not it is the case, so one that never is stays at zero.
#[derive(Default)]
pub struct Cases(pub BTreeMap<&'static str, u32>);

impl Cases {
    pub fn note(&mut self, kind: &'static str, is_the_case: bool) {
        *self.0.entry(kind).or_default() += u32::from(is_the_case);
    }

    pub fn note_decision(
        &mut self,
        request: &Request,
        answer: &Result<Verdict, DecisionFault>,
        is_dry: bool,
    ) {
        let fault = answer.as_ref().err();
        self.note("a conflict", fault == Some(&DecisionFault::IdConflict));
        self.note("a retry of a voided one", fault == Some(&DecisionFault::Voided));
        self.note("a hold too long", matches!(fault, Some(DecisionFault::HoldTooLong { .. })));
        let Ok(verdict) = answer else { return };
        let is_allowed = verdict.denied_by.is_empty();
        self.note("a dry run", is_dry);
        self.note("an increment", request.increments.is_some() && is_allowed && !verdict.is_retry);
        self.note("a denied increment", request.increments.is_some() && !is_allowed);
        self.note(
            "a partial approval",
            verdict.approved.is_some_and(|own| own != request.transaction().amount),
        );
        self.note(
            "a forced excess",
            request.is_forced() && verdict.stands.iter().any(|own| own.is_exceeded()),
        );
        self.note("a retry of an allowed one", verdict.is_retry && is_allowed);
        self.note("a retry of a denied one", verdict.is_retry && !is_allowed);
        self.note(
            "a block that ends",
            !verdict.blocked_keys.is_empty() && verdict.retry_at.is_some(),
        );
        self.note("no use in waiting", !is_allowed && verdict.retry_at.is_none());
        for stand in &verdict.stands {
            self.note("maxSum", stand.reasons.max_sum);
            self.note("maxCount", stand.reasons.max_count);
            self.note("maxDistinct", stand.reasons.max_distinct);
            self.note("maxAmount", stand.reasons.max_amount);
            self.note("allowOnly", stand.reasons.allow_only);
            self.note("denyAny", stand.reasons.deny_any);
            self.note("a missing key", stand.reasons.missing_key);
            self.note("a warning", stand.is_warning);
            self.note("another currency", stand.reasons.currency);
            self.note("a refund", request.transaction().amount.nanos() < 0);
            self.note(
                "shadow",
                is_allowed && stand.is_exceeded() && stand.control.2 == Mode::Shadow,
            );
        }
    }

    pub fn note_correction(
        &mut self,
        naive: &NaiveControls,
        correction: &Correction,
        found: Result<(), CorrectionFault>,
    ) {
        let (id, is_capture) =
            (correction.id().cloned(), matches!(correction, Correction::Capture { .. }));
        let state = naive.payment(&id).map(|payment| payment.state());
        self.note(
            "a capture of an expired hold",
            is_capture && found.is_ok() && state == Some(State::Expired),
        );
        self.note(
            "a correction of a denied decision",
            state.is_none() && found == Err(CorrectionFault::Denied),
        );
        self.note("a capture of a voided one", found == Err(CorrectionFault::Voided));
        self.note("a capture of the other sign", found == Err(CorrectionFault::OtherSign));
        let (kind, id) = match correction {
            Correction::Void { id } => ("a void after its period", id),
            Correction::Capture { id, .. } => ("a capture after its period", id),
            Correction::Report { .. } => {
                self.note("an event of a denied decision", naive.denied_decision(&id).is_some());
                self.note("an event after an expiry", state == Some(State::Expired));
                self.note("an event that waits", state.is_none() && found.is_ok());
                self.note(
                    "an event's id with other content",
                    found == Err(CorrectionFault::EventConflict),
                );
                ("an event after its period", correction.id().unwrap())
            }
            Correction::Reset { .. } => return self.note("a reset", true),
        };
        let Some(payment) = naive.payment(&Some(id.clone())) else { return };
        let drafts = naive.controls.iter().filter_map(|own| own.draft.as_ref());
        let mut entries = drafts.flat_map(|own| &own.entries);
        self.note(
            "a correction behind a cursor",
            entries.any(|entry| entry.payment == payment.number),
        );
        for control in naive.controls.iter().filter(|control| !control.entries.is_empty()) {
            let has_turned = control
                .dates
                .iter()
                .any(|dates| !dates.are_in_one_period(payment.arrival, naive.now));
            let was_counted = control.listed.counting_since < payment.arrival
                && !control.keys_of(&payment.sent).is_empty();
            self.note(kind, found.is_ok() && has_turned && was_counted);
        }
    }

    pub fn note_edit(
        &mut self,
        before: &NaiveControls,
        after: &NaiveControls,
        refused: Option<Refused>,
    ) {
        self.note("a refused reset", refused == Some(Refused::WouldReset));
        for (old, new) in before.controls.iter().zip(&after.controls) {
            self.note(
                "a change during a recount",
                old.draft.is_some() && old.latest().listed != new.latest().listed,
            );
            let is_changed =
                old.listed.version + 1 == new.listed.version && !old.entries.is_empty();
            self.note("an edit that keeps counters", is_changed && !new.entries.is_empty());
            self.note("an edit that resets", is_changed && new.entries.is_empty());
        }
    }

    /// The periods with something in them, and the overrides, that end by `now`.
    pub fn note_turns(&mut self, naive: &NaiveControls, now: Millis) {
        for control in &naive.controls {
            self.note("a stretched period", control.periods.values().any(|own| own.is_stretched));
            let mut ends = control.overrides.iter().filter_map(|replaced| replaced.until);
            let mut temporary =
                control.overrides.iter().filter(|each| each.until.is_some_and(|end| end <= now));
            let has_standing =
                |key| control.overrides.iter().any(|each| each.key == key && each.until.is_none());
            self.note(
                "a standing override that returns",
                temporary.any(|each| has_standing(&each.key)),
            );
            self.note("an override that ends", ends.any(|end| end <= now));
            let (Some(Window::Calendar(Calendar { unit, zone, .. })), Some(dates), Some(end)) =
                (&control.definition().window, &control.dates, control.period.map(|own| own.end))
            else {
                continue;
            };
            if end > now || control.entries.is_empty() {
                continue;
            }
            let lasted = |hours: i64| {
                let start = end - hours * HOUR;
                dates.are_in_one_period(start, end - 1)
                    && !dates.are_in_one_period(start - 1, start)
            };
            let local =
                zone.time_zone().unwrap().to_datetime(Timestamp::from_millisecond(end).unwrap());
            self.note("a day of 23 hours", lasted(23));
            self.note("a day of 25 hours", lasted(25));
            self.note("a skipped midnight", local.hour() == 1);
            self.note("a week's end", *unit == Unit::Week);
            self.note("a month's end", *unit == Unit::Month);
            self.note("a year's end", *unit == Unit::Year);
        }
    }
}
