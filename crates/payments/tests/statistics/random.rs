//! Everything at once: records, retries, checks, corrections, suspensions, clears, sweeps, replays and clock moves.

use crate::pair::{Pair, YEAR_2026, YEAR_2038, YEAR_2106, of_nanos, span};
use crate::support::sweep;
use fastrand::Rng;
use payments::{Correction, Usage};
use window::{Amount, Check, Config, Currency, Limit, Scope, Timestamp, Transaction};

pub const KEYS: [&str; 6] =
    ["busy", "busy", "busy", "b", "B", "a key too long to lie inside its own slot"];
const BIG: i128 = 10_i128.pow(20);

#[test]
fn random_operations_match_a_naive_list() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let mut pair = random_pair(seed, &mut rng);
        let retention = pair.naive.config.retention.millis();
        for step in 0..700 {
            pair.context = format!("seed {seed}, step {step}");
            operate(&mut pair, &mut rng);
            let scope = Scope {
                currency: currency(&mut rng),
                key: rng.bool().then(|| KEYS[rng.usize(..KEYS.len())]),
            };
            let window = window(&pair, &mut rng);
            pair.compare(scope, window);
            match step % 12 {
                0 => pair.compare_history(scope, window, &mut rng),
                4 => pair.compare_percentiles(scope.currency, window),
                8 => pair.compare_top(scope.currency, window, &mut rng),
                _ => {}
            }
        }
        pair.set_clock(pair.naive.now + 3 * retention + 62_000);
        sweep(&mut pair.book);
        assert_eq!(pair.book.usage(), Usage::default(), "seed {seed} left something behind");
    }
}

pub fn random_pair(seed: u64, rng: &mut Rng) -> Pair {
    let retention =
        [1, 16, 17, 256, 257, 1_000, 4_096, 60_000, 65_536, 86_400_000][seed as usize % 10];
    let mut config = Config::new(span(retention));
    config.resolution = span([1, 1, 1, 7, 1_000][rng.usize(..5)]);
    config.coarsens_with_age = retention > 60_000 && seed % 40 >= 10;
    Pair::keeping_ids(
        config,
        span(rng.i64(1..=3 * retention)),
        [YEAR_2026, YEAR_2038, YEAR_2106, 0][rng.usize(..4)],
    )
}

pub fn operate(pair: &mut Pair, rng: &mut Rng) {
    let (now, retention) = (pair.naive.now, pair.naive.config.retention.millis());
    match rng.u32(..1_000) {
        0..2 => pair.set_clock(now + rng.i64(0..100 * retention)),
        2 => pair.clear(),
        3..6 => pair.replay(),
        6..25 => pair.set_clock(now - rng.i64(0..=retention)),
        25..60 => (0..rng.usize(..4)).for_each(|_| _ = pair.book.sweep_step()),
        60..250 => pair.set_clock(now + rng.i64(0..=retention / 15 + 1)),
        250..450 => pair.check(check(pair, rng)),
        450..500 => pair.record((0..rng.usize(..40)).map(|_| transaction(pair, rng)).collect()),
        500..620 => pair.correct(correction(pair, rng)),
        620..660 => pair.suspend(transaction(pair, rng), rng.u64(..)),
        660..680 => {
            if let Some((_, own)) = rng.choice(&pair.naive.suspended).cloned() {
                let nanos = own.amount.nanos() / rng.i128(1..3);
                pair.reinstate(own.id.unwrap(), of_nanos(nanos).amount);
            }
        }
        _ => pair.record(vec![transaction(pair, rng)]),
    }
}

fn correction(pair: &Pair, rng: &mut Rng) -> Correction {
    let known = rng.choice(&pair.naive.ids).and_then(|(_, first, _)| first.id.clone());
    let id =
        known.filter(|_| rng.u32(..10) > 0).unwrap_or_else(|| rng.u32(..3_000).to_string().into());
    match rng.u32(..20) {
        0 => Correction::Reset { key: KEYS[rng.usize(..KEYS.len())].into() },
        1..10 => Correction::Void { id },
        10 => Correction::Capture { id, amount: rng.bool().then(Amount::default) },
        _ => Correction::Capture { id, amount: Some(amount(pair, rng).amount) },
    }
}

/// Some runs have huge amounts, some a few among ordinary ones, and some only a handful of different ones.
fn amount(pair: &Pair, rng: &mut Rng) -> Transaction {
    let largest = match pair.naive.id_retention.millis() % 4 {
        0 => BIG,
        1 if rng.u32(..200) == 0 => BIG,
        1 | 2 => 10_i128.pow(12),
        _ => 6,
    };
    of_nanos(rng.i128(-largest / 2..largest))
}

fn currency(rng: &mut Rng) -> Option<Currency> {
    [None, None, None, None, "EUR".parse().ok(), "eur".parse().ok(), "JPY".parse().ok()]
        [rng.usize(..7)]
}

fn window(pair: &Pair, rng: &mut Rng) -> i64 {
    let retention = pair.naive.config.retention.millis();
    if rng.bool() { retention } else { rng.i64(1..=retention) }
}

fn transaction(pair: &Pair, rng: &mut Rng) -> Transaction {
    if rng.u32(..8) == 0
        && let Some((_, first, _)) = rng.choice(&pair.naive.ids)
    {
        let mut retry = first.clone();
        rng.shuffle(&mut retry.keys);
        match rng.u32(..30) {
            0 => retry.amount = Amount::default(),
            1 => retry.keys.push("other".into()),
            2 => retry.currency = currency(rng),
            3 => retry.timestamp = None,
            _ => {}
        }
        return retry;
    }
    let retention = pair.naive.config.retention.millis();
    let reach = [3, 300, retention + retention / 10][rng.usize(..3)];
    let age = if rng.u32(..30) == 0 { -rng.i64(0..2_500) } else { rng.i64(0..=reach) };
    Transaction {
        timestamp: (rng.u32(..4) > 0).then_some(Timestamp::Date(pair.naive.now - age)),
        currency: currency(rng),
        keys: (0..rng.usize(..4)).map(|_| KEYS[rng.usize(..KEYS.len())].into()).collect(),
        id: (rng.u32(..3) == 0).then(|| rng.u32(..3_000).to_string().into()),
        ..amount(pair, rng)
    }
}

fn check(pair: &Pair, rng: &mut Rng) -> Check {
    let transaction = Transaction { timestamp: None, ..transaction(pair, rng) };
    let count = if rng.u32(..50) == 0 { Check::MAX_LIMITS } else { rng.usize(1..4) };
    let limit = |_| {
        let key = rng.choice(&transaction.keys).filter(|_| rng.bool()).cloned();
        let window = window(pair, rng);
        // Close to what the window will hold, so that the edge is hit.
        let held = pair
            .naive
            .amounts(Scope { currency: transaction.currency, key: key.as_deref() }, window);
        let sum = held.iter().sum::<i128>() + transaction.amount.nanos() + rng.i128(-1..=2);
        let max_sum = rng.bool().then(|| Amount::from_nanos(sum).unwrap());
        Limit {
            key: key.map(String::from),
            window: span(window),
            max_sum,
            max_count: rng.bool().then(|| held.len() as u64 + rng.u64(0..=3)),
        }
    };
    let limits = (0..count).map(limit).collect();
    Check { transaction, limits, record_denied: rng.u32(..3) == 0 }
}
