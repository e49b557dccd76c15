//! The places where ring buffers break.

use crate::pair::{Pair, YEAR_2026, YEAR_2038, of_nanos, span};
use fastrand::Rng;
use window::{Config, Scope};

#[test]
fn steady_traffic_loses_nothing_as_the_ring_wraps() {
    for (retention, resolution) in
        [(255, 1), (256, 1), (257, 1), (1_000, 1), (511, 2), (512, 2), (513, 2)]
    {
        let mut config = Config::new(span(retention));
        config.resolution = span(resolution);
        let mut pair = Pair::new(config, YEAR_2038);
        for elapsed in 0..4 * retention {
            pair.set_clock(YEAR_2038 + elapsed);
            pair.record(vec![of_nanos(elapsed.into())]);
            assert!(pair.compare(Scope::default(), retention) >= retention.min(elapsed + 1) as u64);
        }
    }
}

#[test]
fn a_transaction_counts_at_one_millisecond_short_of_the_window_and_not_at_the_window() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..500 {
        let (window, start) = (rng.i64(1..200_000), YEAR_2026 + rng.i64(0..1 << 40));
        let mut pair = Pair::new(Config::new(span(window)), start);
        pair.record(vec![of_nanos(1); rng.usize(1..100)]);
        pair.set_clock(start + window - 1);
        assert_ne!(pair.compare(Scope::default(), window), 0);
        pair.set_clock(start + window);
        assert_eq!(pair.compare(Scope::default(), window), 0);
        pair.set_clock(start);
        assert_eq!(pair.compare(Scope::default(), window), 0, "the clock stepped back");
    }
}
