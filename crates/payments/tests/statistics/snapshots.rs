//! A snapshot holds the state of its first moment, whatever happens while it is written.

use crate::naive::Naive;
use crate::pair::{Pair, YEAR_2026, of_nanos, span};
use crate::random::{KEYS, operate, random_pair};
use crate::support::{Stored, correct, record, reloaded};
use fastrand::Rng;
use payments::{Book, Correction};
use window::{Check, Config, Scope, Timestamp, Transaction};

/// All but the engine's parts, which are yet to be written.
pub fn begin_snapshot(book: &mut Book, part_bytes: usize) -> Stored {
    let (controls, payments) =
        (book.controls.snapshot().collect(), book.snapshot_of_payments().collect());
    Stored {
        header: book.engine.begin_snapshot(part_bytes),
        engine: Vec::new(),
        controls,
        payments,
    }
}

/// Takes a snapshot in small steps, with random operations between them. `None` if one of those ended it.
fn snapshot_while_busy(pair: &mut Pair, rng: &mut Rng) -> Option<Book> {
    let mut stored = begin_snapshot(&mut pair.book, rng.usize(1..300));
    loop {
        (0..rng.usize(..8)).for_each(|_| operate(pair, rng));
        let step = pair.book.engine.continue_snapshot(rng.usize(1..60))?;
        stored.engine.extend(step.parts);
        if step.is_last {
            break;
        }
        if rng.u32(..200) == 0 {
            pair.book.engine.abandon_snapshot();
        }
    }
    rng.shuffle(&mut stored.engine);
    Some(stored.load(pair.naive.config, *pair.book.config()).unwrap())
}

fn assert_holds(book: Book, naive: Naive, context: String, rng: &mut Rng) {
    let retention = naive.config.retention.millis();
    let mut pair = Pair::of(book, naive, context);
    for currency in [None, "EUR".parse().ok(), "JPY".parse().ok()] {
        pair.compare_percentiles(currency, retention);
        pair.compare_percentiles(currency, rng.i64(1..=retention));
        for key in KEYS[2..].iter().copied().map(Some).chain([None]) {
            pair.compare(Scope { currency, key }, retention);
            pair.compare_history(Scope { currency, key }, retention, rng);
        }
    }
    for (_, first, exceeded) in pair.naive.ids.clone() {
        assert_eq!(pair.book.record(vec![first.clone()]).unwrap().0.duplicates, 1);
        if first.timestamp.is_none() {
            let retry = Check { transaction: first, limits: Vec::new(), record_denied: false };
            let verdict = pair.book.check(retry).unwrap().0;
            assert_eq!(verdict.allowed, !exceeded.contains(&true), "{}", pair.context);
        }
    }
    // What was suspended must come back in its keys, unless those have been reset.
    for (_, own) in pair.naive.suspended.clone() {
        pair.reinstate(own.id.unwrap(), own.amount);
        pair.compare_percentiles(own.currency, retention);
        for key in KEYS[2..].iter().copied().map(Some).chain([None]) {
            pair.compare(Scope { currency: own.currency, key }, retention);
        }
    }
    // Ids must still find their transactions, in keys that may have been reset.
    for (_, first, _) in pair.naive.ids.clone() {
        pair.correct(Correction::Void { id: first.id.unwrap() });
        pair.compare_percentiles(first.currency, retention);
        KEYS[2..].iter().for_each(|key| {
            _ = pair.compare(Scope { currency: first.currency, key: Some(key) }, retention)
        });
    }
    pair.set_clock(pair.naive.now + 3 * retention + 62_000);
    while pair.book.sweep_step() {}
    assert_eq!(pair.book.usage(), Default::default(), "{}", pair.context);
}

#[test]
fn it_holds_the_state_of_its_first_moment() {
    let mut loaded = 0;
    for seed in 0..50 {
        let mut rng = Rng::with_seed(seed);
        let mut pair = random_pair(seed, &mut rng);
        for round in 0..4 {
            (0..150).for_each(|_| operate(&mut pair, &mut rng));
            let then = pair.naive.clone();
            if let Some(engine) = snapshot_while_busy(&mut pair, &mut rng) {
                assert_holds(engine, then, format!("seed {seed}, round {round}"), &mut rng);
                loaded += 1;
            }
        }
    }
    assert!(loaded > 100, "{loaded}");
}

fn aged(age: i64) -> Transaction {
    Transaction {
        timestamp: Some(Timestamp::Date(YEAR_2026 - age)),
        keys: vec!["k".into()].into(),
        id: Some(age.to_string().into()),
        ..of_nanos(1)
    }
}

fn with_one_a_second() -> Book {
    let mut pair = Pair::new(Config::new(span(60_000)), YEAR_2026);
    pair.record((0..60).map(|second| aged(second * 1_000 + 500)).collect());
    pair.book
}

fn converted(mut book: Book, config: Config, shift: i64) -> Book {
    book.convert(config, *book.config(), shift).unwrap();
    book
}

fn count(Book { engine, .. }: &Book, window: i64) -> u64 {
    let [total, key] = [None, Some("k")]
        .map(|key| engine.read(Scope { currency: None, key }, span(window)).unwrap().count());
    assert_eq!(total, key);
    total
}

#[test]
fn other_settings_never_make_a_window_count_too_short() {
    let mut coarse = Config::new(span(3_600_000));
    coarse.resolution = span(10_000);
    let book = converted(with_one_a_second(), coarse, 0);
    assert_eq!([count(&book, 3_600_000), count(&book, 15_000)], [60, 20]);

    let book = converted(book, Config::new(span(30_000)), 0);
    assert_eq!([count(&book, 30_000), count(&book, 15_000)], [30, 20]);
    assert_eq!(book.engine.distribution(None, span(30_000)).unwrap().count(), 30);
    assert_eq!(book.record(vec![aged(59_500)]).unwrap().0.duplicates, 1);
}

#[test]
fn moving_the_time_keeps_every_age() {
    let config = Config::new(span(60_000));
    let mut book = converted(with_one_a_second(), config, -86_400_123);
    assert_eq!(book.now(), YEAR_2026 - 86_400_123);
    assert_eq!([count(&book, 500), count(&book, 501), count(&book, 60_000)], [0, 1, 60]);
    book.advance(book.now() + 599_999);
    assert_eq!(book.record(vec![aged(500)]).unwrap().0.duplicates, 1);
}

#[test]
fn a_timestamp_that_is_valid_only_by_a_stepped_clock_keeps_its_age() {
    for step in [1_800_000, -1_800_000] {
        let mut book = Pair::new(Config::new(span(60_000)), YEAR_2026).book;
        book.engine.set_clock_step(step);
        record(&mut book, vec![aged(10_000), aged(20_000 - step)]).unwrap();
        assert_eq!([10_001, 20_000, 20_001].map(|window| count(&book, window)), [1, 1, 2]);
    }
}

#[test]
fn history_that_is_too_old_by_both_clocks_keeps_its_own_time() {
    for step in [1_800_000, -1_800_000] {
        let mut book = Pair::new(Config::new(span(60_000)), YEAR_2026).book;
        book.engine.set_clock_step(step);
        assert_eq!(book.engine.time_of(&aged(3_600_000)), YEAR_2026 - 3_600_000);
    }
}

#[test]
fn what_has_expired_is_left_out_even_before_it_is_swept() {
    let mut book = with_one_a_second();
    book.advance(YEAR_2026 + 600_000);
    book.engine.begin_snapshot(1_000);
    assert_eq!(book.engine.continue_snapshot(usize::MAX).unwrap().parts, Vec::<Vec<u8>>::new());
}

#[test]
fn ids_still_find_their_transactions_after_any_change_of_settings_or_time() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut config = || {
            let mut config = Config::new(span([30_000, 400_000, 5_000_000][rng.usize(..3)]));
            (config.resolution, config.coarsens_with_age) =
                (span([1, 1, 7, 3_000][rng.usize(..4)]), rng.bool());

            config
        };
        let (first, later) = (config(), [config(), config()]);
        let mut pair = Pair::keeping_ids(first, span(86_400_000), YEAR_2026);
        let retention = first.retention.millis();
        let ages: Vec<i64> =
            (0..12).flat_map(|burst| (0..50).map(move |n| burst * retention / 12 + n)).collect();
        pair.record(
            ages.iter()
                .map(|age| Transaction { amount: of_nanos((*age).into()).amount, ..aged(*age) })
                .collect(),
        );
        let mut book = pair.book;
        for config in later {
            book.advance(book.now() + rng.i64(0..70_000));
            book = converted(book, config, if rng.bool() { 0 } else { -rng.i64(1..1 << 30) });
        }
        let mut book = reloaded(&mut book);
        let window = book.engine.config().retention;
        for age in ages {
            correct(&mut book, &Correction::Void { id: age.to_string().into() }).unwrap();
        }
        let left = (
            count(&book, window.millis()),
            book.engine.distribution(None, window).unwrap().count(),
        );
        assert_eq!(left, (0, 0), "seed {seed}");
    }
}
