//! The `window` crate alone, under steady traffic of a hundred transactions a millisecond.

use divan::Bencher;
use window::{Amount, Config, Engine, Exceeded, Fact, Record, Scope, Span, Transaction};

const MINUTE: Span = Span::from_secs(60);
const PER_MILLISECOND: u64 = 100;

struct Traffic {
    engine: Engine,
    /// Used again for each transaction, so that making one is not measured.
    fact: Fact,
    sent: u64,
    rng: fastrand::Rng,
}

impl Traffic {
    /// With a full window, so that transactions expire as fast as they come.
    fn steady() -> Self {
        let record = Record { transaction: Transaction::default(), exceeded: Exceeded::default() };
        let mut traffic = Self {
            engine: Engine::new(Config::new(MINUTE)),
            fact: Fact::Recorded { at: 0, records: vec![record] },
            sent: 0,
            rng: fastrand::Rng::with_seed(1),
        };
        (0..70_000 * PER_MILLISECOND).for_each(|_| traffic.record());
        assert_eq!(traffic.count(), 60_000 * PER_MILLISECOND);
        traffic
    }

    /// An amount from 0.01 to 100.
    fn record(&mut self) {
        if let Fact::Recorded { at, records } = &mut self.fact {
            *at = (self.sent / PER_MILLISECOND) as i64;
            let nanos = self.rng.i64(1..=10_000) * 10_000_000;
            records[0].transaction.amount = Amount::from_nanos(nanos.into()).unwrap_or_default();
        }
        self.sent += 1;
        self.engine.apply(&self.fact);
    }

    fn count(&self) -> u64 {
        self.engine.read(Scope::default(), MINUTE).map_or(0, |summary| summary.count())
    }
}

#[divan::bench(sample_size = 100_000)]
fn record(bencher: Bencher<'_, '_>) {
    let mut traffic = Traffic::steady();
    bencher.bench_local(|| traffic.record());
}

#[divan::bench(sample_size = 10_000)]
fn read(bencher: Bencher<'_, '_>) {
    let Traffic { engine, mut rng, .. } = Traffic::steady();
    bencher.bench_local(|| engine.read(Scope::default(), Span::from_millis(rng.u64(1..=60_000))));
}

fn main() {
    divan::main();
}
