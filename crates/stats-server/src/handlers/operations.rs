//! Probes, metrics, backups, and who the caller is.

use super::{Handlers, actor, backup, errors, look};
use contract::{ApiError, Caller, RESERVED_ACTORS};
use stats_api::apis::operations::{
    GetBackupResponse, GetCallerResponse, GetHealthResponse, GetMetricsResponse,
    GetReadinessResponse, Operations,
};
use stats_api::models::{self, Health, HealthStatus, Role};

const OK: Health = Health { status: HealthStatus::Ok };

impl Operations for Handlers {
    async fn get_health(&self) -> Result<GetHealthResponse, ApiError> {
        Ok(GetHealthResponse::Ok(OK))
    }

    async fn get_readiness(&self) -> Result<GetReadinessResponse, ApiError> {
        self.store.ready().map_err(errors::unavailable)?;
        Ok(GetReadinessResponse::Ok(OK))
    }

    async fn get_caller(&self, caller: Caller<'_>) -> Result<GetCallerResponse, ApiError> {
        let [anonymous, _] = RESERVED_ACTORS;
        let role =
            caller.role().map_or(Ok(Role::Admin), |role| serde_json::from_value(role.into()));
        Ok(GetCallerResponse::Ok(models::Caller {
            actor: caller.actor().unwrap_or(anonymous).into(),
            role: role.map_err(ApiError::internal)?,
        }))
    }

    async fn get_metrics(&self) -> Result<GetMetricsResponse, ApiError> {
        // Metrics matter most when storage is away, so they do not fail with it.
        let totals = look(&self.store, |engine| engine.totals(self.store.window())).await;
        let controls = if totals.is_ok() { self.view(|view| view.list()).await.ok() } else { None };
        let text =
            self.metrics.render(&self.store, totals.unwrap_or_default(), controls.as_deref());
        text.map(GetMetricsResponse::Ok).map_err(ApiError::internal)
    }

    async fn get_backup(
        &self,
        caller: Caller<'_>,
        is_head: bool,
    ) -> Result<GetBackupResponse, ApiError> {
        backup::download(&self.store, actor(&caller), is_head).await.map(GetBackupResponse::Ok)
    }
}
