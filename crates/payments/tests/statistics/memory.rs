//! Room is bounded, and comes back.

use crate::pair::{Pair, YEAR_2026, of_nanos, span};
use crate::support::{correct, sweep};
use payments::{Correction, Usage};
use window::{Config, Engine, Scope, Transaction};

fn unique(number: usize) -> Transaction {
    Transaction {
        keys: vec![format!("card:{number}").into()].into(),
        id: Some(number.to_string().into()),
        ..of_nanos(1)
    }
}

fn swept(pair: &mut Pair, elapsed: i64) -> Usage {
    pair.set_clock(YEAR_2026 + elapsed);
    sweep(&mut pair.book);
    pair.book.usage()
}

#[test]
fn one_round_of_sweeps_frees_expired_keys_and_ids() {
    let mut pair = Pair::new(Config::new(span(60_000)), YEAR_2026);
    pair.record((0..2_000).map(unique).collect());
    pair.record(vec![Transaction { id: None, ..unique(0) }; 100]);
    let counts = |usage: Usage| (usage.keys, usage.ids);
    assert_eq!(counts(swept(&mut pair, 59_999)), (2_000, 2_000));
    assert_eq!(counts(swept(&mut pair, 60_000)), (0, 2_000));
    assert_eq!(swept(&mut pair, 600_000), Usage::default());
}

#[test]
fn bytes_return_with_time_alone_and_when_that_is_foretold() {
    let mut config = Config::new(span(60_000));
    config.memory_limit = 110_000;
    let mut pair = Pair::keeping_ids(config, span(60_000), YEAR_2026);
    pair.record((0..700).map(unique).collect());
    let bytes = pair.book.bytes();
    assert!((80_000..110_000).contains(&bytes), "{bytes}");
    // The percentiles go last, with the end of their second.
    assert_eq!(pair.book.time_until_free(110_000), Some(span(61_000)));

    pair.record(vec![of_nanos(1); 1_000]);
    assert_eq!(pair.book.bytes(), bytes, "into a cell that exists");
    assert_eq!(pair.compare(Scope { currency: None, key: Some("card:0") }, 60_000), 1);
    pair.set_clock(YEAR_2026 + 61_000);
    assert_eq!(pair.book.engine.bytes(), 0, "without any sweep");
    assert!(pair.book.sweep_payments(usize::MAX) && pair.book.bytes() == 0);
}

#[test]
fn the_sizing_formula_covers_a_series_that_is_never_idle() {
    let config = Config::new(span(5_000));
    let mut engine = Engine::new(config);
    for elapsed in 0..5_000 {
        engine.advance(YEAR_2026 + elapsed);
        engine.add_all(vec![of_nanos(1); 40].iter().map(|each| (each, false)));
    }
    let ratio = engine.usage().bytes as f64 / config.busiest_series_bytes() as f64;
    assert!((0.95..1.05).contains(&ratio), "{ratio}");
}

#[test]
fn one_wide_amount_makes_all_of_a_busy_series_count_for_more() {
    let mut pair = Pair::new(Config::new(span(3_600_000)), YEAR_2026);
    for elapsed in 0..1_000 {
        pair.set_clock(YEAR_2026 + elapsed * 100);
        pair.record(vec![Transaction { id: None, ..unique(0) }]);
    }
    let narrow = pair.book.bytes();
    let wide = of_nanos(3_000_000_000 * 1_000_000_000).amount;
    pair.record(vec![Transaction { id: None, amount: wide, ..unique(0) }]);
    // An entry of 13 bytes takes 24 from then on, in the key and in the total.
    assert!(pair.book.bytes() >= narrow + 2 * 1_000 * (24 - 13), "{narrow}");
}

#[test]
fn the_extremes_stay_exact_however_many_of_a_batch_are_voided() {
    let mut pair = Pair::new(Config::new(span(60_000)), YEAR_2026);
    pair.record(
        (1..=100)
            .map(|number| Transaction {
                amount: of_nanos(number as i128).amount,
                keys: unique(0).keys,
                ..unique(number)
            })
            .collect(),
    );
    (91..=100).for_each(|number| {
        correct(&mut pair.book, &Correction::Void { id: number.to_string().into() }).unwrap()
    });
    for key in [None, Some("card:0")] {
        assert_eq!(
            pair.book
                .engine
                .read(Scope { currency: None, key }, span(60_000))
                .unwrap()
                .max()
                .nanos(),
            90
        );
    }
}

#[test]
fn a_cell_stops_listing_the_amounts_whose_ids_are_forgotten() {
    let bytes_with = |has_ids: bool| {
        let mut pair = Pair::keeping_ids(Config::new(span(3_600_000)), span(2_000), YEAR_2026);
        pair.record(
            (0..5_000)
                .map(|number| Transaction {
                    id: unique(number).id.filter(|_| has_ids),
                    ..unique(0)
                })
                .collect(),
        );
        [0, 2_000].map(|elapsed| swept(&mut pair, elapsed).bytes)
    };
    let ([at_first, later], [plain, _]) = (bytes_with(true), bytes_with(false));
    assert!(at_first > plain + 5_000 * 60 && later == plain, "{at_first} {later} {plain}");
}
