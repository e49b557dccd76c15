//! The statistics service: settings, and thin handlers between the generated stubs and the store.

pub mod control_file;
mod dashboard;
pub mod demo;
mod denial_log;
mod handlers;
mod metrics;
pub mod override_file;
pub mod settings;

use anyhow::Result;
use contract::{Contract, Server};
use handlers::Handlers;
use metrics::Metrics;
use settings::Settings;
use std::sync::Arc;
use store::Store;

/// The whole service on `store`, ready to serve a listener.
pub fn server(settings: &Settings, store: Arc<Store>) -> Result<Server> {
    let metrics = Metrics::new()?;
    let contract =
        Contract::parse(stats_api::DOCUMENT, settings.policy.clone(), metrics.registry())?;
    let api = stats_api::server::routes(&contract, Handlers::new(store, metrics, settings))?;
    Ok(api.into_server(
        &contract,
        contract::swagger_ui(stats_api::DOCUMENT).merge(dashboard::router()),
    ))
}
