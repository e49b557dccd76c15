//! The generated traits, implemented on the registry, the rule tables and Cognito.

mod errors;
mod rules;
mod sessions;
mod targets;

use crate::cognito::Cognito;
use crate::dynamo::{Clients, Table};
use crate::registry::Registry;
use crate::settings::Settings;
use contract::ApiError;
use rules_api::apis::operations::{GetHealthResponse, Operations};
use rules_api::models::{Health, HealthStatus, Target};

pub struct Handlers {
    clients: Clients,
    registry: Registry,
    /// Empty allows any.
    allowed_regions: Vec<String>,
    cognito: Option<Cognito>,
}

impl Handlers {
    pub async fn new(settings: &Settings, cognito: Option<Cognito>) -> anyhow::Result<Self> {
        let clients = Clients::from_environment().await?;
        let registry =
            Registry(Table { client: clients.own(), name: settings.targets_table_name.clone() });
        Ok(Self { clients, registry, allowed_regions: settings.allowed_regions(), cognito })
    }

    async fn table_of(&self, target: &Target) -> Table {
        let client = self.clients.in_region(&target.region, target.role_arn.as_deref()).await;
        Table { client, name: target.table_name.clone() }
    }
}

impl Operations for Handlers {
    async fn get_health(&self) -> Result<GetHealthResponse, ApiError> {
        Ok(GetHealthResponse::Ok(Health { status: HealthStatus::Ok }))
    }
}
