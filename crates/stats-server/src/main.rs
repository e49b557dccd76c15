//! The `realtime-statistic` binary.

use anyhow::{Context, Result, anyhow};
use realtime_statistic::settings::{Settings, Sources};
use std::io::{ErrorKind, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;
use store::{Store, SystemClock};
use tokio::net::TcpListener;
use tracing_subscriber::EnvFilter;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

#[tokio::main]
async fn run() -> Result<()> {
    let settings = Settings::load(&Sources::of_process())?;
    // On top of the default, so that a RUST_LOG meant for another program does not silence this one.
    let directives = format!("info,{}", std::env::var("RUST_LOG").unwrap_or_default());
    tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::new(directives))
        .with_ansi(std::io::stdout().is_terminal())
        .with_target(false)
        .init();
    settings.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));

    let termination = contract::termination().context("could not listen for signals")?;
    let listener = bind(&settings).await?;
    let store = Store::in_memory(settings.engine, Arc::new(SystemClock));
    let router = realtime_statistic::router(&settings, store)?;
    let url = format!("http://{}", listener.local_addr()?);
    tracing::info!("serving a window of {} at {url}, Swagger UI at {url}/docs", settings.window);
    contract::serve(listener, router, termination).await;
    tracing::info!("stopped");
    Ok(())
}

async fn bind(settings: &Settings) -> Result<TcpListener> {
    let Settings { host, port, .. } = settings;
    TcpListener::bind((host.as_str(), *port)).await.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => {
            anyhow!("port {port} on {host} is already in use: stop what is using it, or choose another with --port")
        }
        _ => anyhow!("could not listen on host {host:?}, port {port}: {error}"),
    })
}
