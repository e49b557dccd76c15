//! History, percentiles and top keys against the naive list.

use crate::pair::{Pair, YEAR_2026, of_nanos, span};
use fastrand::Rng;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use window::{
    Config, Currency, Engine, HistoryFault, Ranking, Scope, SharedTopScan, TopQuery, Transaction,
};

impl Pair {
    pub fn compare_history(&self, scope: Scope<'_>, window: i64, rng: &mut Rng) {
        let (now, resolution) = (self.naive.now, self.naive.config.resolution.millis());
        let step = rng.bool().then(|| (window / resolution / rng.i64(1..40) + 1) * resolution);
        let points = self.book.engine.history(scope, span(window), step.map(span)).unwrap();
        let first = self.naive.start_of(window);
        assert_eq!((points[0].start, points[points.len() - 1].end), (first, now + 1));
        assert!(
            step.is_some() || points.len() as i64 >= (window / resolution / 10).min(4),
            "{}",
            self.context
        );
        let slack = self.naive.cell_width(window, resolution, 16) - resolution;
        let is_joined = |start: i64, end| {
            start == end && step.is_none_or(|step| (-start).rem_euclid(step) <= slack)
        };
        assert!(
            points.windows(2).all(|two| is_joined(two[1].start, two[0].end)),
            "{}",
            self.context
        );
        let within: Vec<_> = self.naive.within(scope, window).collect();
        for point in &points {
            let own = within.iter().filter(|(time, _)| (point.start..point.end).contains(time));
            let amounts: Vec<i128> =
                own.map(|(_, transaction)| transaction.amount.nanos()).collect();
            self.assert_summarizes(point.summary, &amounts);
        }
    }

    pub fn compare_percentiles(&self, currency: Option<Currency>, window: i64) {
        let resolution = self.naive.config.resolution.millis();
        let slice = resolution.max(1_000 - 1_000 % resolution);
        let edge = self.naive.now - window + 1;
        let start = edge - edge.rem_euclid(self.naive.cell_width(window, slice, 2));
        let within = self.naive.since(Scope { currency, key: None }, start);
        let mut amounts: Vec<i128> =
            within.map(|(_, transaction)| transaction.amount.nanos()).collect();
        amounts.sort_unstable();
        let distribution = self.book.engine.distribution(currency, span(window)).unwrap();
        assert_eq!(distribution.count(), amounts.len() as u64, "{}", self.context);
        for percent in [50, 90, 95, 99] {
            let exact =
                amounts.get(amounts.len().saturating_sub(1) * percent / 100).copied().unwrap_or(0);
            let estimate = distribution.quantile(percent as f64 / 100.0).nanos();
            assert!(
                (estimate - exact).abs() * 100 <= exact.abs(),
                "p{percent} is {estimate}, not {exact}: {}",
                self.context
            );
        }
    }

    pub fn compare_top(&self, currency: Option<Currency>, window: i64, rng: &mut Rng) {
        let by = [Ranking::Sum, Ranking::Count][rng.usize(..2)];
        let (prefix, limit) = (["", "", "b"][rng.usize(..3)], rng.usize(1..6));
        let within = self.naive.within(Scope { currency, key: None }, window);
        let keys: BTreeSet<&str> =
            within.flat_map(|(_, transaction)| &transaction.keys).map(|key| &**key).collect();
        let amounts = |key| self.naive.amounts(Scope { currency, key: Some(key) }, window);
        let mut keys: Vec<&str> = keys.into_iter().filter(|key| key.starts_with(prefix)).collect();
        keys.sort_by_cached_key(|key| match by {
            Ranking::Sum => Reverse(amounts(key).iter().sum::<i128>()),
            Ranking::Count => Reverse(amounts(key).len() as i128),
        });
        keys.truncate(limit);

        let mut scan = SharedTopScan::new(&[TopQuery {
            currency,
            prefix: prefix.into(),
            window: span(window),
            by,
            limit,
        }]);
        while scan.step(&self.book.engine) {}
        let top = scan.finish().remove(0).unwrap();
        assert_eq!(top.iter().map(|(key, _)| &**key).collect::<Vec<_>>(), keys, "{}", self.context);
        top.iter().for_each(|(key, summary)| self.assert_summarizes(*summary, &amounts(key)));
    }
}

#[test]
fn percentiles_are_within_one_percent_at_every_magnitude_and_sign() {
    const LARGEST: i128 = 10_i128.pow(27) - 1;
    let mut rng = Rng::with_seed(3);
    let tiny = -1_200..1_200;
    let others: Vec<i128> =
        (0..600).map(|_| rng.i128(-LARGEST..=LARGEST) >> rng.u32(..80)).collect();
    for nanos in tiny.chain(others).chain([LARGEST, -LARGEST]) {
        let mut pair = Pair::new(Config::new(span(1_000)), YEAR_2026);
        // The extremes keep the answer from being clamped to the right one.
        pair.record([-LARGEST, nanos, LARGEST].map(of_nanos).into());
        pair.compare_percentiles(None, 1_000);
    }
}

#[test]
fn a_scan_of_many_keys_takes_many_small_steps_and_misses_none() {
    let mut pair = Pair::new(Config::new(span(1_000)), YEAR_2026);
    let keyed = |number: i128| Transaction {
        keys: vec![number.to_string().into()].into(),
        ..of_nanos(number)
    };
    pair.record((0..10_000).map(keyed).collect());
    let query = TopQuery {
        currency: None,
        prefix: String::new(),
        window: span(1_000),
        by: Ranking::Sum,
        limit: 100,
    };
    let mut scan = SharedTopScan::new(&[query]);
    assert_eq!((0..).take_while(|_| scan.step(&pair.book.engine)).count(), 9);
    let keys: Vec<i128> =
        scan.finish().remove(0).unwrap().iter().map(|(key, _)| key.parse().unwrap()).collect();
    assert_eq!(keys, (9_900..10_000).rev().collect::<Vec<_>>());
}

#[test]
fn the_shortest_step_that_is_allowed_never_gives_too_many_points() {
    for window in [1_000, 1_001, 60_000, 999_001, 999_002] {
        let mut pair = Pair::new(Config::new(span(window)), YEAR_2026);
        let least = match pair.book.engine.history(Scope::default(), span(window), Some(span(1))) {
            Err(HistoryFault::StepTooShort(least)) => least,
            _ => span(1),
        };
        let most_points = (0..least.millis()).map(|offset| {
            pair.set_clock(YEAR_2026 + offset);
            pair.book.engine.history(Scope::default(), span(window), Some(least)).unwrap().len()
                as i64
        });
        assert!((501..=Engine::MAX_POINTS).contains(&most_points.max().unwrap()), "{window}");
    }
}
