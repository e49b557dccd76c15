//! Does everything to both the controls and the model, and insists that they agree.

use crate::cases::Cases;
use crate::makeup::KEYS;
use crate::naive::{Everything, NaiveControls, Refused, Shown, Verdict};
use crate::support::{self, reloaded};
use controls::{Conditions, Edit, KeyedChange, ScreenFault, Unmet};
use payments::{Book, Config, Correction, Query, Request, Slice};
use window::{Engine, Exceeded, Millis, Name, Span, Timestamp, Transaction};

const SECRET: [u8; 16] = [7; 16];

pub struct Pair {
    pub real: Book,
    pub naive: NaiveControls,
    pub cases: Cases,
    /// Says in a failure how to get there.
    pub context: String,
}

/// Its statistics keep next to nothing.
pub fn book(now: Millis) -> Book {
    let mut engine = Engine::with_secret(window::Config::new(Span::from_millis(1)), SECRET);
    engine.advance(now);
    Book::new(engine, Config::default())
}

/// Asks a copy: under a new id it is denied just before `retry_at`, and allowed then. Returns false if a hold
/// expires first, since `retry_at` does not reckon with that.
pub fn assert_retry_at(real: &mut Book, first: &Request, retry_at: Millis, context: &str) -> bool {
    let Transaction { amount, currency, keys, .. } = first.transaction().clone();
    let (mut copy, again) = (reloaded(real), Request::new(None, amount, currency, keys, None));
    for time in (retry_at - 1).max(real.now())..=retry_at {
        if copy.next_hold_expiry() <= time {
            return false;
        }
        copy.advance(time);
        let is_allowed = copy.decide_unscreened(&again, time).unwrap().ruling().is_allowed();
        assert_eq!(is_allowed, time == retry_at, "at {time}, for {retry_at}: {context}");
    }
    true
}

impl Pair {
    pub fn new(now: Millis) -> Self {
        Self {
            real: book(now),
            naive: NaiveControls::new(Config::default(), now),
            cases: Cases::default(),
            context: String::new(),
        }
    }

    /// Also moves the stored times by `step`.
    pub fn configure(&mut self, config: Config, step: Millis) {
        let rewind = self.real.convert(*self.real.engine.config(), config, step).unwrap();
        self.cases.note("a clock that is put right", rewind.is_some());
        support::rewind(&mut self.real, rewind);
        self.naive.configure(config);
        if step != 0 {
            self.naive.shift(step);
        }
    }

    /// Returns how many holds expired.
    pub fn advance(&mut self, now: Millis) -> usize {
        self.cases.note_turns(&self.naive, now);
        let expired = self.naive.advance(now);
        for (time, _) in expired.chunk_by(|one, next| one.0 == next.0).map(|same| same[0]) {
            assert_eq!(self.real.next_hold_expiry(), time, "{}", self.context);
            self.real.advance(time);
        }
        assert!(self.real.next_hold_expiry() > now, "{}", self.context);
        self.real.advance(now);
        expired.len()
    }

    /// A dry run is a decision that is not applied.
    pub fn decide(&mut self, request: &Request, is_dry: bool) -> Option<Verdict> {
        let (ruling, right) = if is_dry {
            (
                self.real
                    .decide_unscreened(request, self.real.now())
                    .map(|own| own.judgement.ruling),
                self.naive.dry_run(request),
            )
        } else {
            (support::decide(&mut self.real, request), self.naive.decide(request))
        };
        assert_eq!(ruling.map(Verdict::from), right, "{request:?}: {}", self.context);
        self.cases.note_decision(request, &right, is_dry);
        right.ok()
    }

    /// As the undo of a wrong start does, where the id may have been used already.
    pub fn repeat(&mut self, request: &Request, denied_by: Vec<Name>) {
        self.real.repeat_decision(request, &denied_by);
        self.naive.repeat(request, denied_by);
    }

    /// Only one that the ledger keeps, and whose id is new.
    pub fn record(&mut self, mut transaction: Transaction, time: Millis, is_denied: bool) {
        let (now, id) = (self.naive.now, &transaction.id);
        let is_known = self.naive.payment(id).is_some();
        assert_eq!(
            id.as_ref().is_some_and(|id| self.real.knows(id, now)),
            is_known,
            "{}",
            self.context
        );
        if is_known {
            return;
        }
        transaction.normalize_keys();
        transaction.timestamp = Some(Timestamp::Date(time));
        let is_kept = self.naive.record(&transaction, time, &[is_denied], time == now).is_some();
        if is_kept {
            self.naive.catch_up(&transaction.id);
        }
        self.cases.note("history", is_kept && time < now);
        self.cases.note("a denied check as an attempt", is_kept && is_denied);
        if is_kept && is_denied {
            self.real.repeat_recording(vec![transaction], Exceeded(1));
        } else if is_kept || time < now {
            let counts = support::record(&mut self.real, vec![transaction]).unwrap();
            assert_eq!(counts.accepted == 1, is_kept, "at {time}: {}", self.context);
        }
    }

    pub fn correct(&mut self, correction: &Correction) {
        let found = support::correct(&mut self.real, correction);
        self.cases.note_correction(&self.naive, correction, found);
        assert_eq!(
            found.map(|()| correction.id().is_some_and(|id| self.real.awaits(id))),
            self.naive.correct(correction),
            "{correction:?}: {}",
            self.context
        );
    }

    pub fn erase(&mut self, key: &Name) {
        let erased = self.real.erase(key).map(|event| self.real.apply(&event));
        assert_eq!(erased, self.naive.erase(key), "{}", self.context);
        self.cases.note(if erased.is_ok() { "an erasure" } else { "a key in use" }, true);
    }

    pub fn edit(&mut self, edit: &Edit) {
        self.real.controls.zones_needed_by(edit).iter().for_each(|zones| self.edit(zones));
        let (before, edited) =
            (self.naive.clone(), self.real.edit(edit, false).map_err(Refused::from));
        assert_eq!(edited, self.naive.edit(edit), "{edit:?}: {}", self.context);
        self.cases.note_edit(&before, &self.naive, edited.err());
    }

    /// Counts up to so many more events of history. Returns false if nothing is being counted.
    pub fn recount(&mut self, events: u64) -> bool {
        assert_eq!(
            self.real.controls.recount_cursor(),
            self.naive.recount_cursor(),
            "{}",
            self.context
        );
        let Some(end) = self.naive.recount_cursor() else { return false };
        let numbers = end.saturating_sub(events)..end;
        self.real.recount(&Slice { numbers: numbers.clone(), archived: Vec::new() });
        self.naive.recount(numbers.clone());
        self.cases.note(
            "a recount that stops at its window",
            numbers.start > 0 && self.naive.recount_cursor().is_none(),
        );
        true
    }

    /// Returns whether they hold.
    pub fn check_preconditions(&mut self, conditions: &Conditions, edit: &Edit) -> bool {
        let checked = self.real.controls.check_preconditions(conditions, Some(edit));
        assert_eq!(
            checked,
            self.naive.check_preconditions(conditions, Some(edit)),
            "{conditions:?} of {edit:?}: {}",
            self.context
        );
        self.cases.note("a stale revision", checked == Err(Unmet::Changed));
        self.cases.note("one that exists already", checked == Err(Unmet::Exists));
        checked.is_ok()
    }

    /// Remembers the change, unless its key is known.
    pub fn present(&mut self, change: &KeyedChange, revision: u64) {
        let recalled = self.real.controls.recall(change);
        assert_eq!(recalled, self.naive.recall(change), "{change:?}: {}", self.context);
        self.cases.note("a retried change", matches!(recalled, Ok(Some(_))));
        self.cases.note("a reused key", recalled.is_err());
        if recalled == Ok(None) {
            self.real.controls.remember(change, revision);
            self.naive.remember(change, revision);
        }
    }

    pub fn screen(&mut self, request: &Request) {
        let screened = self.real.controls.screen(request.transaction());
        assert_eq!(
            screened,
            self.naive.screen(request.transaction()),
            "{request:?}: {}",
            self.context
        );
        self.cases.note("an empty value", matches!(screened, Err(ScreenFault::EmptyValue { .. })));
        self.cases
            .note("a misspelt kind", matches!(screened, Err(ScreenFault::MisspeltKind { .. })));
    }

    /// Reads at a time from now up to just before the next event, without advancing to it.
    pub fn compare(&mut self, query: &Query, ahead: Millis) {
        let time = (self.real.now() + ahead).min(self.real.next_event() - 1);
        self.naive.news.clear();
        let mut naive = self.naive.clone();
        naive.advance(time);
        let (real, right) =
            (Everything::of(self.real.controls.view(time), &KEYS), naive.everything(&KEYS));
        assert_eq!(real.keys, right.keys, "{}", self.context);
        let found = support::search(&self.real, query, time)
            .map(|all| Vec::from_iter(all.into_iter().map(Shown::from)));
        let expected =
            naive.search(query).map(|all| Vec::from_iter(all.into_iter().take(query.limit)));
        assert_eq!(found, expected, "{query:?}: {}", self.context);
        let has_any = found.is_ok_and(|all| !all.is_empty());
        self.cases.note(
            "the payments of a usage",
            has_any && !query.only_denials && query.key.is_some() && query.control.is_some(),
        );
        let oldest_hold = naive
            .payments
            .first()
            .filter(|own| matches!(own.state(), crate::naive::State::Held(_)));
        self.cases.note(
            "a hold that outlives its period",
            oldest_hold
                .is_some_and(|own| own.arrival + naive.config.ledger_retention().millis() <= time),
        );
        assert_eq!(real, right, "{}", self.context);
    }
}
