//! Random operations against the engine and a naive list. A failure names the seed that replays it.

use fastrand::Rng;
use window::{Amount, Config, Engine, Fact, Millis, Span, Timestamp, Transaction};

const YEAR_2026: Millis = 1_790_000_000_000;
/// Ten seconds before a signed 32-bit count of seconds overflows.
const YEAR_2038: Millis = (1 << 31) * 1_000 - 10_000;

struct Pair {
    engine: Engine,
    retention: i64,
    now: Millis,
    list: Vec<(Millis, i128)>,
}

impl Pair {
    fn new(retention: i64, now: Millis) -> Self {
        let mut engine = Engine::new(Config::new(Span::from_millis(retention as u64)));
        engine.advance(now);
        Self { engine, retention, now, list: Vec::new() }
    }

    fn set_clock(&mut self, wall: Millis) {
        self.engine.advance(wall);
        self.now = self.now.max(wall);
        self.list.retain(|(time, _)| *time > self.now - self.retention);
    }

    #[allow(clippy::unwrap_used)]
    fn record(&mut self, time: Millis, nanos: i128) {
        let mut transaction = Transaction::new(Amount::from_nanos(nanos).unwrap());
        transaction.timestamp = Some(Timestamp::Date(time));
        let decision = self.engine.decide(vec![transaction]);
        assert_eq!(decision.is_err(), time > self.now + 2_000);
        let Ok(decision) = decision else { return };
        assert_eq!(decision.outcome.expired == 1, time <= self.now - self.retention);
        decision.fact.iter().for_each(|fact| self.engine.apply(fact));
        self.list.push((time.min(self.now), nanos));
    }

    #[allow(clippy::unwrap_used)]
    fn compare(&self, window: i64, context: &str) -> u64 {
        let amounts = || {
            self.list.iter().filter(|(time, _)| *time > self.now - window).map(|(_, nanos)| *nanos)
        };
        let summary = self.engine.read(Span::from_millis(window as u64)).unwrap();
        assert_eq!(summary.count(), amounts().count() as u64, "{context}");
        assert_eq!(summary.sum(), Amount::from_nanos(amounts().sum()).unwrap().into(), "{context}");
        assert_eq!(summary.max().nanos(), amounts().max().unwrap_or(0), "{context}");
        assert_eq!(summary.min().nanos(), amounts().min().unwrap_or(0), "{context}");
        summary.count()
    }
}

#[test]
fn random_traffic_matches_a_naive_list() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let retention =
            [1, 16, 17, 256, 257, 1_000, 4_096, 60_000, 65_536, 86_400_000][seed as usize % 10];
        let mut pair = Pair::new(retention, [YEAR_2026, YEAR_2038, 0][seed as usize % 3]);
        for step in 0..1_500 {
            match rng.u32(..1_000) {
                0 => pair.set_clock(pair.now + rng.i64(0..100 * retention)),
                1 => {
                    pair.engine.apply(&Fact::Cleared { at: pair.now });
                    pair.list.clear();
                }
                2..20 => pair.set_clock(pair.now - rng.i64(0..=retention)),
                20..150 => pair.set_clock(pair.now + rng.i64(0..=retention / 30 + 1)),
                _ => {
                    let reach = [3, 300, retention + retention / 10][rng.usize(..3)];
                    let age =
                        if rng.u32(..20) == 0 { -rng.i64(0..3_000) } else { rng.i64(0..=reach) };
                    pair.record(pair.now - age, rng.i128(-10_i128.pow(20)..10_i128.pow(20)));
                }
            }
            let window = if rng.bool() { retention } else { rng.i64(1..=retention) };
            pair.compare(window, &format!("seed {seed}, step {step}, window {window}"));
        }
    }
}

#[test]
fn steady_traffic_loses_nothing_as_the_ring_wraps() {
    for retention in [255, 256, 257, 1_000] {
        let mut pair = Pair::new(retention, YEAR_2038);
        for elapsed in 0..5 * retention {
            pair.set_clock(YEAR_2038 + elapsed);
            pair.record(pair.now, elapsed.into());
            assert_eq!(pair.compare(retention, "steady"), retention.min(elapsed + 1) as u64);
        }
    }
}

#[test]
fn a_transaction_counts_at_one_millisecond_short_of_the_window_and_not_at_the_window() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..500 {
        let (window, start) = (rng.i64(1..200_000), YEAR_2026 + rng.i64(0..1 << 40));
        let mut pair = Pair::new(window, start);
        (0..rng.u32(1..100)).for_each(|_| pair.record(start, 1));
        pair.set_clock(start + window - 1);
        assert_ne!(pair.compare(window, "just inside"), 0);
        pair.set_clock(start + window);
        assert_eq!(pair.compare(window, "just outside"), 0);
        pair.set_clock(start);
        assert_eq!(pair.compare(window, "the clock stepped back"), 0);
    }
}
