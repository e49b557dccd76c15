//! The generated traits, implemented on the registry, the rule tables and Cognito.

mod answers;
mod checks;
mod errors;
mod exports;
mod hosts;
mod imports;
mod neighbours;
mod rules;
mod sessions;
mod targets;
mod trace;

use crate::cognito::Cognito;
use crate::dynamo::{Clients, Table};
use crate::regions;
use crate::registry::{Registry, RegistryError};
use crate::rule_table::{RuleError, RuleTable};
use crate::settings::Settings;
use contract::ApiError;
use rules_api::apis::operations::{GetHealthResponse, GetMetaResponse, Operations};
use rules_api::models::{ErrorCode, Health, HealthStatus, Meta, Target};
use std::time::{Duration, Instant};

pub struct Handlers {
    clients: Clients,
    registry: Registry,
    /// Empty allows any.
    allowed_regions: Vec<String>,
    cognito: Option<Cognito>,
    work_time: Duration,
}

impl Handlers {
    pub async fn new(settings: &Settings, cognito: Option<Cognito>) -> anyhow::Result<Self> {
        let clients = Clients::from_environment().await?;
        let registry =
            Registry(Table { client: clients.own(), name: settings.targets_table_name.clone() });
        Ok(Self {
            clients,
            registry,
            allowed_regions: settings.allowed_regions(),
            cognito,
            work_time: settings.work_time(),
        })
    }

    /// The target's table, and what words its errors. The request's time counts from here.
    async fn open(
        &self,
        target_id: String,
    ) -> Result<(RuleTable, impl Fn(RuleError) -> ApiError), ApiError> {
        let deadline = Instant::now() + self.work_time;
        let target = self.registry.get(&target_id).await.map_err(|error| match error {
            RegistryError::NotFound => errors::no_target(ErrorCode::UnknownTarget),
            other => other.into(),
        })?;
        let table = RuleTable { table: self.table_of(&target).await, deadline };
        Ok((table, move |error| errors::of_rule(error, &target)))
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

    async fn get_meta(&self) -> Result<GetMetaResponse, ApiError> {
        Ok(GetMetaResponse::Ok(Meta { regions: regions::offered(&self.allowed_regions) }))
    }
}
