//! A batch does just what its transactions do one by one.

#![allow(clippy::unwrap_used, reason = "test helpers fail by panicking")]

use fastrand::Rng;
use window::{Amount, Config, Engine, Scope, Span, Timestamp, Transaction};

const NOW: i64 = 1_790_000_000_000;

/// Some are too old.
fn any(own: &mut Rng) -> Transaction {
    let mut keys: Vec<_> = (0..own.usize(..4)).map(|_| own.u8(..9).to_string().into()).collect();
    keys.sort_unstable();
    keys.dedup();
    Transaction {
        amount: Amount::from_nanos(own.i128(-9..99)).unwrap(),
        timestamp: Some(Timestamp::Number(NOW - own.i64(0..70_000))),
        currency: own.bool().then(|| "EUR".parse().unwrap()),
        keys: keys.into(),
        id: None,
    }
}

fn engine() -> Engine {
    let mut engine = Engine::with_secret(Config::new(Span::from_secs(60)), [7; 16]);
    engine.advance(NOW);
    engine
}

#[test]
fn a_batch_counts_as_its_transactions_do_and_gives_the_same_handles() {
    let (mut rng, mut single, mut batched) = (Rng::with_seed(1), engine(), engine());
    for _ in 0..60 {
        let batch: Vec<_> = (0..[1, 3, 400][rng.usize(..3)]).map(|_| any(&mut rng)).collect();
        let mut handles = Vec::new();
        for transaction in &batch {
            if single.retains(transaction) {
                handles.extend(single.add(transaction, true));
            }
        }
        batched.prefetch(batch.iter());
        assert_eq!(batched.add_all(batch.iter().map(|each| (each, true)))[..], handles);
    }
    let (minute, keys) = (Span::from_secs(60), [None, Some("0"), Some("8")]);
    for scope in [None, "EUR".parse().ok()]
        .into_iter()
        .flat_map(|currency| keys.map(|key| Scope { currency, key }))
    {
        assert!(single.read(scope, minute).unwrap().count() > 100);
        assert_eq!(batched.history(scope, minute, None), single.history(scope, minute, None));
    }
}
