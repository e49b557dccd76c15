//! Everything at once: decisions, history, corrections, edits, sweeps, snapshots and clock moves.

use crate::cases::Cases;
use crate::makeup::Maker;
use crate::pair::{Pair, assert_retry_at};
use crate::support::Stored;
use controls::{Edit, KeyedChange, Window};
use fastrand::Rng;
use payments::{Amendment, Config, Correction, Event, Request};
use window::{Millis, Name, Span};

const HOUR: Millis = 3_600_000;
const DAY: Millis = 24 * HOUR;

/// Each zone, shortly before something odd.
const STARTS: [(&str, &str); 10] = [
    ("America/New_York", "2026-03-07T20:00Z"),
    ("America/New_York", "2026-10-31T12:00Z"),
    // Both skip midnight. Havana has it twice in November, and Santiago the hour before it in April.
    ("America/Havana", "2026-03-07T12:00Z"),
    ("America/Santiago", "2026-09-05T12:00Z"),
    ("America/Havana", "2026-10-31T12:00Z"),
    ("America/Santiago", "2026-04-04T00:00Z"),
    // Its clocks move by half an hour.
    ("Australia/Lord_Howe", "2026-10-03T00:00Z"),
    // It had no 30 December.
    ("Pacific/Apia", "2011-12-29T12:00Z"),
    ("Asia/Kathmandu", "2026-12-30T20:00Z"),
    ("UTC", "2028-02-28T12:00Z"),
];

struct Run {
    pair: Pair,
    maker: Maker,
    /// The latest come last.
    sent: Vec<Request>,
}

#[test]
fn random_operations_match_a_naive_model() {
    let seeds = std::env::var("MODEL_SEEDS").map_or(40, |text| text.parse().unwrap());
    let mut cases = Cases::default();
    for seed in 0..seeds {
        let mut run = Run::new(seed, cases);
        for step in 0..500 {
            run.pair.context = format!("seed {seed}, step {step}");
            match run.maker.rng.u8(..100) {
                0 => run.go_back_to_a_snapshot(),
                _ => run.operate(),
            }
            if step % 4 == 0 {
                run.compare();
            }
        }
        run.assert_all_expires();
        cases = run.pair.cases;
    }
    assert!(cases.0.values().all(|count| *count > 0), "{:#?}", cases.0);
    assert_eq!(cases.0.len(), 69, "{:#?}", cases.0);
}

impl Run {
    fn new(seed: u64, cases: Cases) -> Self {
        let (zone, start) = STARTS[seed as usize % STARTS.len()];
        let start = start.parse::<jiff::Timestamp>().unwrap().as_millisecond();
        let maker = Maker {
            rng: Rng::with_seed(seed),
            spans: vec![1, 20, 60_000, HOUR, HOUR, 5 * HOUR, DAY, 3 * DAY],
            zones: vec![zone, zone, zone, "UTC"],
            currencies: vec!["USD".parse().ok(), "EUR".parse().ok(), "UDS".parse().ok(), None],
            known: Vec::new(),
        };
        let mut run = Self { pair: Pair { cases, ..Pair::new(start) }, maker, sent: Vec::new() };
        run.maker.currencies.rotate_right(seed as usize % 3 / 2);
        run.configure();
        let list = run.maker.whole_list();
        run.edit(&list);
        run
    }

    fn operate(&mut self) {
        let now = self.pair.naive.now;
        match self.maker.rng.u32(..1_000) {
            0..2 => {
                self.pair.real.apply(&Event::Cleared { at: now });
                self.pair.naive.clear();
                self.pair.cases.note("a clear", true);
            }
            2..6 => {
                let step = -self.maker.span().millis();
                self.pair.configure(self.pair.naive.config, step);
                self.pair.cases.note("a step back", true);
            }
            6..8 => self.configure(),
            8..10 | 990.. => self.leap_or_put_right(),
            940..990 => _ = self.pair.recount(self.maker.one_of(&[1, 5, 20, 100])),
            10..16 => self.pair.erase(&self.maker.key()),
            16..30 => self.pair.correct(&Correction::Reset { key: self.maker.key() }),
            30..70 => {
                (0..self.maker.one_of(&[1, 5, 500])).for_each(|_| _ = self.pair.real.sweep_step())
            }
            70..140 => {
                let (edit, conditions) = (self.any_edit(), self.maker.preconditions());
                // A list of overrides takes no preconditions.
                if matches!(edit, Edit::SetOverrides { .. })
                    || self.pair.check_preconditions(&conditions, &edit)
                {
                    self.edit(&edit);
                }
            }
            140..260 => _ = self.pass_time(),
            260..330 => self.record(),
            330..390 => {
                let id = self.earlier_id();
                self.pair.correct(&Correction::Void { id });
            }
            390..480 => {
                let (id, amount) = (self.earlier_id(), self.maker.amount());
                let amount = Some(amount).filter(|_| !self.maker.one_in(3));
                self.pair.correct(&Correction::Capture { id, amount });
            }
            480..495 => {
                let can_be_held = |first: &Request| first.hold_for() != Some(Span::from_millis(0));
                if let Some(first) = self.earlier().filter(can_be_held) {
                    self.pair.repeat(&first, Vec::new());
                }
            }
            495..510 => self.pair.screen(&self.maker.misspelt(None)),
            510..540 => {
                let (operation, is_of_payment) =
                    self.maker.one_of(&[("reset", false), ("clear", false), ("void", true)]);
                let (key, content) =
                    (self.maker.one_of(&["a", "b"]).into(), vec![self.maker.rng.u8(..2)]);
                self.pair.present(
                    &KeyedChange { operation, key, content, is_of_payment },
                    self.maker.rng.u64(..99),
                );
            }
            540..640 => {
                // Some are for the id that comes next.
                let id = if self.maker.one_in(8) {
                    self.sent.len().to_string().into()
                } else {
                    self.earlier_id()
                };
                let increment = self.earlier_id();
                self.pair.correct(&self.maker.report(id, increment));
            }
            _ => self.decide(),
        }
    }

    fn leap_or_put_right(&mut self) {
        let Pair { real, naive, .. } = &mut self.pair;
        if let Some((start, end)) = naive.leaps.last().filter(|_| self.maker.rng.bool()) {
            let (config, step) =
                (naive.config, start - end + self.maker.one_of(&[0, 0, 7, -7, -HOUR]));
            self.pair.configure(config, step);
            let history = self.pair.naive.search(&Default::default()).unwrap();
            let mut events = history.iter().flat_map(|shown| &shown.0.history);
            return self
                .pair
                .cases
                .note("a reinstated hold", events.any(|own| own.1 == Amendment::Reinstated));
        }
        let to = naive.now + self.maker.one_of(&[HOUR, 3 * HOUR, DAY, 40 * DAY]);
        real.leap(to);
        naive.leap(to);
        // Now and then it is announced, and not followed.
        if !self.maker.one_in(8) {
            self.pair.advance(to);
        }
    }

    fn configure(&mut self) {
        let config = Config {
            correction_period: Span::from_millis(self.maker.one_of(&[HOUR, DAY, 35 * DAY]) as u64),
            denials_kept: self.maker.one_of(&[0, 3, 20, 1_000]),
            denied_ids_kept: self.maker.one_of(&[0, 2, 10, 1_000]),
            id_retention: self.maker.span(),
            ..Config::default()
        };
        self.pair.configure(config, 0);
    }

    /// Now and then as format 2 logged it.
    fn any_edit(&mut self) -> Edit {
        match (self.maker.edit(self.pair.naive.now), self.maker.one_in(10)) {
            (Edit::Block { key, block }, true) => Edit::ReplaceBlocks { key, block },
            (Edit::SetOverride { control, key, value, distinct_of }, true) => {
                Edit::ReplaceOverrides { control, key, value, distinct_of }
            }
            (edit, _) => edit,
        }
    }

    fn edit(&mut self, edit: &Edit) {
        self.pair.edit(edit);
        self.maker.known = self
            .pair
            .naive
            .controls
            .iter()
            .map(|each| each.latest().definition().clone())
            .collect();
    }

    /// Often to the very moment when something ends, or to just before. Returns how many holds expired.
    fn pass_time(&mut self) -> usize {
        let naive = &self.pair.naive;
        let mut ends: Vec<Millis> = naive.next_expiry().iter().map(|(expiry, _)| *expiry).collect();
        for control in &naive.controls {
            ends.extend(control.entries.iter().map(|entry| control.leaves_at(entry)));
            ends.extend(control.overrides.iter().filter_map(|replaced| replaced.until));
        }
        let next_end = ends.into_iter().min().filter(|end| *end < naive.now + 12 * HOUR);
        let time = match (self.maker.rng.u8(..100), next_end) {
            (0, _) => naive.now + self.maker.rng.i64(0..40 * DAY),
            (1..40, Some(end)) => end - self.maker.rng.i64(0..=1),
            _ => naive.now + self.maker.one_of(&[1, 19, 20, 59_999, HOUR, 2 * HOUR, 5 * HOUR]),
        };
        self.pair.advance(time)
    }

    fn earlier(&mut self) -> Option<Request> {
        let back = self.maker.rng.usize(..self.sent.len().max(1)) >> self.maker.rng.u8(..6);
        self.sent.iter().rev().nth(back).cloned()
    }

    fn earlier_id(&mut self) -> Name {
        self.earlier().and_then(|first| first.transaction().id.clone()).unwrap_or_default()
    }

    fn request(&mut self) -> Request {
        if let Some(first) = self.earlier().filter(|_| self.maker.one_in(5)) {
            return self.maker.retry(&first);
        }
        let id = (!self.maker.one_in(20)).then(|| self.sent.len().to_string().into());
        let earlier = self
            .earlier()
            .and_then(|first| first.increments.clone().or(first.transaction().id.clone()));
        self.sent.push(self.maker.request_on_terms(id, earlier, Some(self.pair.naive.now)));
        self.sent.last().unwrap().clone()
    }

    fn decide(&mut self) {
        let (known, request, is_dry) = (self.sent.len(), self.request(), self.maker.one_in(10));
        let Some(verdict) = self.pair.decide(&request, is_dry) else { return };
        let Pair { real, naive, cases, context } = &mut self.pair;
        let is_pool_full = naive.denied.len() as u64 == naive.config.denied_ids_kept;
        cases.note(
            "an id decided afresh",
            known == self.sent.len() && is_pool_full && !verdict.is_retry,
        );
        // A clearing that was waiting has a denied payment count after all.
        let is_cleared = naive.payment(&request.transaction().id).is_some();
        if let Some(retry_at) = verdict.retry_at.filter(|_| {
            !is_dry && !is_cleared && request.increments.is_none() && self.maker.one_in(4)
        }) {
            cases.note("retryAt, tried", assert_retry_at(real, &request, retry_at, context));
        }
    }

    fn record(&mut self) {
        let (transaction, is_denied) = (self.request().transaction().clone(), self.maker.one_in(5));
        let age = self.maker.span().millis() - self.maker.rng.i64(0..=1);
        let time = self.pair.naive.now - if is_denied { 0 } else { age };
        self.pair.record(transaction, time, is_denied);
    }

    /// Writes a snapshot while changes go on, and then goes on from it, after some downtime.
    fn go_back_to_a_snapshot(&mut self) {
        let (then, real) = (self.pair.naive.clone(), &mut self.pair.real);
        let (mut stored, of_engine) = (Stored::of(real), *real.engine.config());
        let (controls, payments) = (real.controls.snapshot(), real.snapshot_of_payments());
        stored.controls = controls.inspect(|_| self.operate()).collect();
        stored.payments = payments.inspect(|_| self.operate()).collect();
        (self.pair.real, self.pair.naive) = (stored.load(of_engine, then.config).unwrap(), then);
        self.compare();
        let expired = self.pass_time();
        self.pair.cases.note("a hold that expires while down", expired > 0);
    }

    fn compare(&mut self) {
        let (id, span) = (self.earlier_id(), self.maker.span().millis());
        let ahead = self.maker.one_of(&[0, 0, span]);
        self.pair.compare(&self.maker.query(Some(id), self.pair.naive.now, 400), ahead);
    }

    /// With time, no more is left than after a clear.
    fn assert_all_expires(&mut self) {
        while self.pair.recount(u64::MAX) {}
        let lifetimes = self
            .pair
            .naive
            .controls
            .iter()
            .filter(|own| own.definition().window == Some(Window::Lifetime));
        for name in Vec::from_iter(lifetimes.map(|own| own.definition().name.clone())) {
            self.edit(&Edit::Delete { name });
        }
        self.pair.advance(self.pair.naive.now + 1_200 * DAY);
        let Pair { real, context, .. } = &mut self.pair;
        while real.sweep_step() {}
        let bytes = real.bytes();
        real.apply(&Event::Cleared { at: real.now() });
        assert_eq!(bytes, real.bytes(), "{context}");
    }
}
