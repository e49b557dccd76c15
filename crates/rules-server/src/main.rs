//! The `redirect-rules` binary. It serves on loopback, or as a Lambda if it is started as one.

mod cognito;
mod dynamo;
mod handlers;
mod lambda;
mod regions;
mod registry;
mod rule;
mod rule_table;
mod settings;

use anyhow::{Context, Result, anyhow};
use axum::http::header::CACHE_CONTROL;
use axum::middleware::map_response;
use axum::response::Response;
use clap::Parser;
use contract::{Contract, Server};
use handlers::Handlers;
use settings::Settings;
use std::io::IsTerminal;
use std::net::Ipv4Addr;
use std::process::ExitCode;
use tokio::net::TcpListener;
use tracing_subscriber::EnvFilter;

#[tokio::main]
async fn main() -> ExitCode {
    let settings = Settings::parse();
    let filter =
        EnvFilter::new(format!("info,aws=warn,{}", std::env::var("RUST_LOG").unwrap_or_default()));
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_ansi(std::io::stdout().is_terminal())
        .init();
    let Err(error) = run(settings).await else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

async fn run(settings: Settings) -> Result<()> {
    settings.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
    let server = server(&settings).await?;
    if settings.is_lambda() {
        return lambda::run(&server).await.map_err(|error| anyhow!(error));
    }
    let (termination, port) = (contract::termination()?, settings.port);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
    let listener = listener
        .with_context(|| format!("could not listen on port {port}; PORT chooses another"))?;
    let url = format!("http://{}", listener.local_addr()?);
    tracing::info!("serving at {url}, with Swagger UI at {url}/docs");
    server.serve(listener, termination).await;
    Ok(())
}

async fn server(settings: &Settings) -> Result<Server> {
    let (policy, cognito) = settings.access()?;
    let contract = Contract::parse(rules_api::DOCUMENT, policy, &prometheus::Registry::new())?;
    let api = rules_api::server::routes(&contract, Handlers::new(settings, cognito).await?)?;
    // The console's CDN would otherwise hand one caller's answer to the next.
    let api = api
        .into_router()
        .layer(map_response(async |response: Response| ([(CACHE_CONTROL, "no-store")], response)));
    Ok(contract.server(api.merge(contract::swagger_ui(rules_api::DOCUMENT))))
}
