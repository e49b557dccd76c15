//! The `window` crate alone, under steady traffic of a hundred transactions a millisecond.

use divan::Bencher;
use window::{Amount, Config, Engine, Scope, Span, Transaction};

const MINUTE: Span = Span::from_secs(60);
const PER_MILLISECOND: u64 = 100;

struct Traffic {
    engine: Engine,
    sent: u64,
    rng: fastrand::Rng,
}

impl Traffic {
    /// With a full window, so that transactions expire as fast as they come.
    fn steady() -> Self {
        let mut traffic = Self {
            engine: Engine::new(Config::new(MINUTE)),
            sent: 0,
            rng: fastrand::Rng::with_seed(1),
        };
        (0..70_000 * PER_MILLISECOND).for_each(|_| traffic.record());
        assert_eq!(traffic.count(), 60_000 * PER_MILLISECOND);
        traffic
    }

    /// Adds an amount from 0.01 to 100.
    fn record(&mut self) {
        self.engine.advance((self.sent / PER_MILLISECOND) as i64);
        self.sent += 1;
        let amount =
            Amount::from_nanos((self.rng.i64(1..=10_000) * 10_000_000).into()).unwrap_or_default();
        self.engine.add(&Transaction::new(amount), false);
    }

    fn count(&self) -> u64 {
        self.engine.read(Scope::default(), MINUTE).map_or(0, |summary| summary.count())
    }
}

#[divan::bench(sample_size = 10_000)]
fn read(bencher: Bencher<'_, '_>) {
    let Traffic { engine, mut rng, .. } = Traffic::steady();
    bencher.bench_local(|| engine.read(Scope::default(), Span::from_millis(rng.u64(1..=60_000))));
}

fn main() {
    divan::main();
}
