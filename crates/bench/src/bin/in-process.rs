//! Posts to the whole service without sockets, since a load generator would need a core of its own.
//!
//! Takes the number of threads, and prints the transactions a second.

use anyhow::{Context, Result, ensure};
use axum::extract::Request;
use contract::Server;
use realtime_statistic::settings::{self, Settings, Sources};
use std::sync::Arc;
use std::time::{Duration, Instant};
use store::{Store, SystemClock};
use tokio::task::JoinSet;
use window::Scope;

const DURATION: Duration = Duration::from_secs(1);
const TRANSACTION: &str = r#"{"amount":1.25}"#;

fn main() -> Result<()> {
    let threads = std::env::args().nth(1).context("usage: in-process THREADS")?.parse()?;
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
    println!("{}", runtime.block_on(measure(threads))?);
    Ok(())
}

async fn measure(threads: usize) -> Result<f64> {
    let flags = settings::command().get_matches_from(["in-process", "--storage", "memory"]);
    let settings =
        Settings::load(&Sources { flags, environment: Default::default(), directory: ".".into() })?;
    let store = Arc::new(Store::open(&settings.storage, settings.engine, Arc::new(SystemClock))?);
    let server = Arc::new(realtime_statistic::server(&settings, store.clone())?);
    let start = Instant::now();
    let senders: JoinSet<_> =
        (0..2 * threads).map(|_| send(server.clone(), start + DURATION)).collect();
    let sent: usize = senders.join_all().await.into_iter().sum::<Result<_>>()?;
    let rate = sent as f64 / start.elapsed().as_secs_f64();
    let held = store.read(|engine| engine.read(Scope::default(), settings.window)).await??;
    ensure!(
        held.count() == sent as u64 && held.sum().to_f64().round() == (sent as f64 * 1.25).round(),
        "sent {sent}, and it holds {held:?}"
    );
    Ok(rate)
}

/// Returns how many transactions it sent.
async fn send(server: Arc<Server>, until: Instant) -> Result<usize> {
    let mut sent = 0;
    while Instant::now() < until {
        let request = Request::post("/transactions").header("content-type", "application/json");
        let response = server.answer(request.body(TRANSACTION.into())?).await;
        ensure!(response.status().is_success(), "it answered {}", response.status());
        sent += 1;
        // As a connection does between requests.
        tokio::task::yield_now().await;
    }
    Ok(sent)
}
