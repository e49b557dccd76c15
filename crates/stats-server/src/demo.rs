//! Made-up traffic: a shop during a sale.

use fastrand::Rng;
use std::sync::Arc;
use std::time::Duration;
use store::Store;
use window::{Amount, Currency, Millis, Timestamp, Transaction};

const STEP_MILLIS: i64 = 100;

/// So much of the past is filled in at the start, so that the chart is not empty.
const BACKFILL_MILLIS: i64 = 15 * 60 * 1_000;

/// The earlier, the busier. Each has a typical amount.
const MERCHANTS: [(&str, f64); 8] = [
    ("groceries", 32.0),
    ("fashion", 58.0),
    ("books", 17.0),
    ("electronics", 210.0),
    ("toys", 26.0),
    ("garden", 44.0),
    ("travel", 380.0),
    ("music", 11.0),
];

/// Feeds `store` for as long as it is polled.
pub async fn feed(store: Arc<Store>) {
    let mut rng = Rng::new();
    let mut fed_until = Millis::MIN;
    let mut ticks = tokio::time::interval(Duration::from_millis(STEP_MILLIS as u64));
    while let Ok(now) = store.read(|engine| engine.now()).await {
        for start in (fed_until.max(now - BACKFILL_MILLIS)..now).step_by(STEP_MILLIS as usize) {
            let end = now.min(start + STEP_MILLIS);
            let expected = per_second(start) * (end - start) as f64 / 1_000.0;
            let sales = (0..(2.0 * expected * rng.f64()).round() as usize)
                .map(|_| sale(rng.i64(start..end), &mut rng));
            // At the memory limit, the demo is merely quieter.
            let _ = store.record(sales.collect()).await;
        }
        fed_until = now;
        ticks.tick().await;
    }
}

/// A slow swell with a quicker ripple on it.
fn per_second(time: Millis) -> f64 {
    let wave = |seconds: f64| (time as f64 / 1_000.0 / seconds * std::f64::consts::TAU).sin();
    70.0 + 35.0 * wave(47.0) + 12.0 * wave(13.0) + 18.0 * wave(410.0)
}

fn sale(time: Millis, rng: &mut Rng) -> Transaction {
    let (merchant, typical) = MERCHANTS[(rng.f64().powi(2) * MERCHANTS.len() as f64) as usize];
    let (currency, rate, places) = match rng.u32(..20) {
        0..5 => ("EUR", 0.9, 2),
        5..8 => ("USD", 1.0, 2),
        8 => ("JPY", 150.0, 0),
        _ => ("", 1.0, 2),
    };
    // A sum of three even draws is near enough to a bell curve, which makes the amounts log-normal.
    let spread = (1.4 * (rng.f64() + rng.f64() + rng.f64() - 1.5)).exp();
    let sign = if rng.u32(..40) == 0 { -1.0 } else { 1.0 };
    let amount = format!("{:.places$}", sign * typical * rate * spread);
    Transaction {
        timestamp: Some(Timestamp::Date(time)),
        currency: currency.parse::<Currency>().ok(),
        keys: [format!("merchant:{merchant}"), format!("card:{:04}", rng.u32(..3_000))]
            .map(Into::into)
            .into(),
        ..Transaction::new(amount.parse::<Amount>().unwrap_or_default())
    }
}
