//! Probes.

use super::Handlers;
use contract::ApiError;
use stats_api::apis::operations::{GetHealthResponse, GetReadinessResponse, Operations};
use stats_api::models::{Health, HealthStatus};

const OK: Health = Health { status: HealthStatus::Ok };

impl Operations for Handlers {
    async fn get_health(&self) -> Result<GetHealthResponse, ApiError> {
        Ok(GetHealthResponse::Ok(OK))
    }

    async fn get_readiness(&self) -> Result<GetReadinessResponse, ApiError> {
        Ok(GetReadinessResponse::Ok(OK))
    }
}
