//! A resolution that coarsens with age.

use crate::pair::{Pair, YEAR_2026, of_nanos, span};
use crate::snapshots::begin_snapshot;
use crate::support::reloaded;
use fastrand::Rng;
use payments::Correction;
use window::{Config, Engine, Scope, Timestamp, Transaction};

const DAY: i64 = 86_400_000;

fn coarsening(retention: i64) -> Config {
    let mut config = Config::new(span(retention));
    config.coarsens_with_age = true;
    config
}

#[test]
fn a_window_counts_at_most_a_thousandth_too_long_and_a_minute_exactly() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..400 {
        let window =
            [60_000, 60_001, rng.i64(1..60_000), (366 * DAY) >> rng.u32(..20)][rng.usize(..4)];
        let start = YEAR_2026 + rng.i64(0..DAY);
        let mut pair = Pair::new(coarsening([window, 366 * DAY][rng.usize(..2)]), start);
        pair.record(vec![of_nanos(1); rng.usize(1..100)]);
        pair.set_clock(start + window - 1);
        _ = pair.book.sweep_step();
        assert_ne!(pair.compare(Scope::default(), window), 0);
        pair.set_clock(start + window + if window > 60_000 { window / 1_000 } else { 0 });
        assert_eq!(pair.compare(Scope::default(), window), 0);
    }
}

/// Bursts that are crowded enough to become cells, with window edges, cuts and corrections aimed right at them.
#[test]
fn merged_cells_answer_as_the_naive_list_does_also_in_a_snapshot() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let retention = [300_000, 5_000_000, 2 * DAY][seed as usize % 3];
        let mut pair = Pair::new(coarsening(retention), YEAR_2026);
        let mut snapshot = None;
        for step in 0..120 {
            pair.context = format!("seed {seed}, step {step}");
            pair.set_clock(pair.naive.now + (retention >> rng.u32(4..12)));
            let earlier = rng.choice(&pair.naive.list).map_or(pair.naive.now, |(time, _)| *time);
            let (middle, spread) =
                (if rng.bool() { earlier } else { pair.naive.now }, 1 << rng.u32(..14));
            let burst = (0..rng.usize(..45)).map(|number| Transaction {
                timestamp: Some(Timestamp::Date(middle - rng.i64(0..spread))),
                keys: vec!["k".into()].into(),
                id: (number < 2).then(|| format!("{step} {number}").into()),
                ..of_nanos(rng.i128(-1_000..1_000_000))
            });
            pair.record(burst.collect());
            pair.correct(Correction::Void { id: format!("{} 0", rng.u32(..=step)).into() });
            if rng.bool() {
                while pair.book.sweep_step() {}
            }
            compare_at(&pair, earlier, &mut rng);

            let (stored, _) = snapshot
                .get_or_insert_with(|| (begin_snapshot(&mut pair.book, 200), pair.naive.clone()));
            let written = pair.book.engine.continue_snapshot(rng.usize(1..1_500)).unwrap();
            stored.engine.extend(written.parts);
            if let Some((stored, naive)) = snapshot.take_if(|_| written.is_last) {
                let loaded = Pair::of(
                    stored.load(naive.config, *pair.book.config()).unwrap(),
                    naive,
                    pair.context.clone(),
                );
                compare_at(&loaded, loaded.naive.now - retention, &mut rng);
                compare_at(&loaded, earlier, &mut rng);
                pair.set_clock(pair.naive.now + 1_000);
                while pair.book.sweep_step() {}
            }
        }
    }
}

fn compare_at(pair: &Pair, edge: i64, rng: &mut Rng) {
    let window =
        (pair.naive.now - edge + rng.i64(-20..20)).clamp(1, pair.naive.config.retention.millis());
    pair.compare(Scope { currency: None, key: Some("k") }, window);
    pair.compare_history(Scope::default(), window, rng);
    pair.compare_percentiles(None, window);
}

#[test]
fn memory_stays_within_the_sizing_formula_whatever_the_traffic() {
    let config = coarsening(1_200_000);
    let mut engine = Engine::new(config);
    for elapsed in (0..1_500_000).step_by(4) {
        engine.advance(YEAR_2026 + elapsed);
        engine.add(&of_nanos(1), false);
    }
    // Without merging, these 300,000 would take 32 bytes each.
    assert!(engine.usage().bytes < 3_200_000, "{:?}", engine.usage());
    assert!(config.busiest_series_bytes() < 10_000_000);
    assert!(coarsening(31 * DAY).busiest_total_bytes() < 64 << 20);
}

#[test]
fn a_correction_finds_its_transaction_in_the_newest_cell_of_a_loaded_snapshot() {
    let mut pair = Pair::new(coarsening(3_600_000), YEAR_2026);
    let payment = |number: i128| Transaction {
        timestamp: Some(Timestamp::Date(YEAR_2026 - 120_007)),
        keys: vec!["k".into()].into(),
        id: Some(number.to_string().into()),
        ..of_nanos(number)
    };
    pair.record((0..40).map(payment).collect());
    pair.book = reloaded(&mut pair.book);
    pair.correct(Correction::Void { id: "39".into() });
    pair.correct(Correction::Capture { id: "5".into(), amount: Some(of_nanos(500).amount) });
    for key in [None, Some("k")] {
        assert_eq!(pair.compare(Scope { currency: None, key }, 3_600_000), 39);
    }
}
