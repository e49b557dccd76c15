//! The statistics service: settings, and thin handlers between the generated stubs and the store.

mod handlers;
pub mod settings;

use axum::Router;
use contract::{Contract, ContractError};
use handlers::Handlers;
use settings::Settings;
use std::sync::Arc;
use store::Store;

/// Every route of the service, for [`contract::serve`].
pub fn router(settings: &Settings, store: Arc<Store>) -> Result<Router, ContractError> {
    let contract = Contract::parse(stats_api::DOCUMENT)?;
    let api = stats_api::server::router(&contract, Handlers { store, window: settings.window })?;
    Ok(api.merge(contract::swagger_ui(stats_api::DOCUMENT)))
}
