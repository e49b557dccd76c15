//! A walk for many queries answers each as sorting all the keys would.

#![allow(clippy::unwrap_used, reason = "test helpers fail by panicking")]

use fastrand::Rng;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use window::{
    Amount, Config, Engine, Ranking, Scope, SharedTopScan, Span, Timestamp, TopQuery, Transaction,
};

const NOW: i64 = 1_790_000_000_000;

fn engine() -> Engine {
    let mut engine = Engine::new(Config::new(Span::from_secs(60)));
    engine.advance(NOW);
    engine
}

fn record(engine: &mut Engine, transaction: Transaction) {
    engine.add(&transaction, false);
}

fn payment(key: &str, nanos: i128) -> Transaction {
    Transaction {
        keys: vec![key.into()].into(),
        ..Transaction::new(Amount::from_nanos(nanos).unwrap())
    }
}

fn by_sum(seconds: u64) -> TopQuery {
    let window = Span::from_secs(seconds);
    TopQuery { currency: None, prefix: String::new(), window, by: Ranking::Sum, limit: 3 }
}

fn text(rng: &mut Rng, longest: usize) -> String {
    (0..rng.usize(..=longest)).map(|_| rng.char('a'..='c')).collect()
}

#[test]
fn every_query_gets_its_own_answer() {
    for seed in 0..20 {
        let (mut rng, mut engine, mut keys) = (Rng::with_seed(seed), engine(), BTreeSet::new());
        let currencies = [None, "EUR".parse().ok()];
        for _ in 0..1_000 {
            let key = text(&mut rng, 6);
            let timestamp = Some(Timestamp::Number(NOW - rng.i64(0..60_000)));
            let currency = currencies[rng.usize(..2)];
            record(
                &mut engine,
                Transaction { timestamp, currency, ..payment(&key, rng.i128(-3..4)) },
            );
            keys.insert(key);
        }
        let query = |_| TopQuery {
            currency: currencies[rng.usize(..2)],
            prefix: text(&mut rng, 3),
            window: Span::from_secs([10, 60, 61][rng.usize(..3)]),
            by: [Ranking::Sum, Ranking::Count][rng.usize(..2)],
            limit: rng.usize(..12),
        };
        let queries: Vec<_> = (0..=seed * 3).map(query).collect();
        let sorted = |query: &TopQuery| {
            let mut all = Vec::new();
            engine.totals(query.window)?;
            for key in keys.iter().filter(|key| key.starts_with(&query.prefix)) {
                let scope = Scope { currency: query.currency, key: Some(key) };
                all.push((key.clone(), engine.read(scope, query.window)?));
            }
            all.retain(|(_, summary)| summary.count() > 0);
            match query.by {
                Ranking::Sum => all.sort_by_key(|(_, summary)| Reverse(summary.sum())),
                Ranking::Count => all.sort_by_key(|(_, summary)| Reverse(summary.count())),
            }
            all.truncate(query.limit);
            Ok(all)
        };
        let mut scan = SharedTopScan::new(&queries);
        while scan.step(&engine) {}
        assert_eq!(scan.finish(), queries.iter().map(sorted).collect::<Vec<_>>(), "seed {seed}");
    }
}

#[test]
fn only_further_windows_make_further_steps() {
    let mut engine = engine();
    (0..4_000).for_each(|number| record(&mut engine, payment(&number.to_string(), 1)));
    let steps = |queries: &[TopQuery]| {
        let mut scan = SharedTopScan::new(queries);
        1 + (0..).take_while(|_| scan.step(&engine)).count()
    };
    let alike = (0..64).map(|limit| TopQuery { limit, prefix: limit.to_string(), ..by_sum(60) });
    assert_eq!(steps(&alike.collect::<Vec<_>>()), 4);
    assert_eq!(steps(&[10, 20, 30, 40].map(by_sum)), 16);
}

#[test]
fn a_key_that_is_visited_twice_is_listed_once() {
    let mut engine = engine();
    record(&mut engine, payment("twice", 9));
    (0..1_500).for_each(|number| record(&mut engine, payment(&number.to_string(), 1)));
    let mut scan = SharedTopScan::new(&[by_sum(60)]);
    assert!(scan.step(&engine));
    engine.reset("twice");
    record(&mut engine, payment("twice", 5));
    assert!(!scan.step(&engine));
    let top = scan.finish().remove(0).unwrap();
    let top: Vec<_> = top.iter().map(|(key, summary)| (&**key, summary.max().nanos())).collect();
    assert_eq!(top, [("twice", 5), ("0", 1), ("1", 1)]);
}
