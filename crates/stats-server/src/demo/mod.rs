//! Made-up traffic: a shopping site during a sale, with its controls and some fraud.

mod incidents;
mod programme;
mod shoppers;

use anyhow::Result;
use fastrand::Rng;
use payments::{Actor, Request};
use std::sync::Arc;
use std::time::Duration;
use store::{Store, Unavailable};
use tokio::time::MissedTickBehavior;
use window::{Millis, Name, Transaction};

const ACTOR: Actor = Some(Name::const_new("demo"));

const STEP_MILLIS: i64 = 100;

/// So much of the past is filled in at the start, so that the chart is not empty.
const BACKFILL_MILLIS: i64 = 15 * 60 * 1_000;

/// In memory, payments are kept for 35 days by default. At two a second, they stay within the default memory limit.
const STEPS_PER_CHECKOUT: u64 = 5;

/// The source of the traffic.
pub struct Demo {
    store: Arc<Store>,
    rng: Rng,
    fed_until: Millis,
    steps: u64,
    decisions: u64,
}

impl Demo {
    /// Stores the controls, overrides, blocks and a hold. It never stores them again, so a user's changes hold.
    pub async fn set_up(store: Arc<Store>, seed: u64) -> Result<Self> {
        programme::store_policy(&store).await?;
        programme::check_in(&store).await?;
        Ok(Self {
            store,
            rng: Rng::with_seed(seed),
            fed_until: Millis::MIN,
            steps: 0,
            decisions: 0,
        })
    }

    /// Feeds the store for as long as it is polled.
    pub async fn feed(mut self) {
        let mut ticks = tokio::time::interval(Duration::from_millis(STEP_MILLIS as u64));
        // Catching up would put the decisions of a long pause into one instant, and so over their limits.
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while self.step().await.is_ok() {
            ticks.tick().await;
        }
    }

    /// Asks for the decisions of a tenth of a second, and records the sales since the last step. At the memory limit,
    /// the demo is merely quieter.
    pub async fn step(&mut self) -> Result<(), Unavailable> {
        let (now, retention) =
            self.store.read(|engine| (engine.now(), engine.config().retention)).await?;
        let mut payments = incidents::at_step(self.steps, &mut self.rng);
        if self.steps.is_multiple_of(STEPS_PER_CHECKOUT) {
            payments.push(shoppers::checkout(now, &mut self.rng));
        }
        for Transaction { amount, currency, keys, .. } in payments {
            self.decisions += 1;
            let id = Some(format!("demo_{}", self.decisions).into());
            let _ = self.store.decide(Request::new(id, amount, currency, keys, None), ACTOR).await;
        }
        // Older sales would show nowhere, and only fill the ledger.
        let first = self.fed_until.max(now - BACKFILL_MILLIS.min(retention.millis()));
        for start in (first..now).step_by(STEP_MILLIS as usize) {
            let sales = shoppers::sales(start..now.min(start + STEP_MILLIS), &mut self.rng);
            let _ = self.store.record(sales, None, ACTOR).await;
        }
        (self.fed_until, self.steps) = (now, self.steps + 1);
        Ok(())
    }
}

/// A payment that is worth about so many dollars. An empty `currency` stands for none.
fn payment(dollars: f64, currency: &str, keys: &[&str]) -> Transaction {
    let (rate, places) = match currency {
        "EUR" => (0.9, 2),
        "JPY" => (150.0, 0),
        _ => (1.0, 2),
    };
    Transaction {
        currency: currency.parse().ok(),
        keys: keys.iter().map(|key| (*key).into()).collect(),
        ..Transaction::new(format!("{:.places$}", dollars * rate).parse().unwrap_or_default())
    }
}
