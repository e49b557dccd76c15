//! The `window` crate alone, under steady traffic of a hundred transactions a millisecond.

use divan::Bencher;
use window::{Amount, Config, Engine, Scope, Span, Transaction};

const MINUTE: Span = Span::from_secs(60);
const PER_MILLISECOND: u64 = 100;

#[divan::bench(sample_size = 10_000)]
fn read(bencher: Bencher<'_, '_>) {
    let (mut engine, mut rng) = (Engine::new(Config::new(MINUTE)), fastrand::Rng::with_seed(1));
    // Amounts from 0.01 to 100, until the window is full and transactions expire as fast as they come.
    for sent in 0..70_000 * PER_MILLISECOND {
        engine.advance((sent / PER_MILLISECOND) as i64);
        let amount = Amount::from_nanos((rng.i64(1..=10_000) * 10_000_000).into());
        engine.add(&Transaction::new(amount.unwrap_or_default()), false);
    }
    let count = engine.read(Scope::default(), MINUTE).map_or(0, |summary| summary.count());
    assert_eq!(count, 60_000 * PER_MILLISECOND);
    bencher.bench_local(|| engine.read(Scope::default(), Span::from_millis(rng.u64(1..=60_000))));
}

fn main() {
    divan::main();
}
