//! Generated: do not edit.

use crate::models;
use contract::ApiError;

/// The successes of `GET /backup`. Its failures are [`ApiError`]s.
#[must_use]
pub enum GetBackupResponse {
    /// 200: The backup.
    Ok(contract::Download),
}

/// The successes of `GET /caller`. Its failures are [`ApiError`]s.
#[must_use]
pub enum GetCallerResponse {
    /// 200: The caller.
    Ok(models::Caller),
}

/// The successes of `GET /health`. Its failures are [`ApiError`]s.
#[must_use]
pub enum GetHealthResponse {
    /// 200: Alive.
    Ok(models::Health),
}

/// The successes of `GET /metrics`. Its failures are [`ApiError`]s.
#[must_use]
pub enum GetMetricsResponse {
    /// 200: The metrics.
    Ok(String),
}

/// The successes of `GET /ready`. Its failures are [`ApiError`]s.
#[must_use]
pub enum GetReadinessResponse {
    /// 200: Ready.
    Ok(models::Health),
}

/// The operations tagged `Operations`. Arguments have been validated against the contract.
pub trait Operations {
    /// `GET /backup`: Download a backup
    fn get_backup(
        &self,
        caller: contract::Caller<'_>,
        is_head: bool,
    ) -> impl Future<Output = Result<GetBackupResponse, ApiError>> + Send;

    /// `GET /caller`: What may this token do?
    fn get_caller(
        &self,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<GetCallerResponse, ApiError>> + Send;

    /// `GET /health`: Is the process alive?
    fn get_health(&self) -> impl Future<Output = Result<GetHealthResponse, ApiError>> + Send;

    /// `GET /metrics`: Scrape the metrics
    fn get_metrics(&self) -> impl Future<Output = Result<GetMetricsResponse, ApiError>> + Send;

    /// `GET /ready`: Can it take traffic?
    fn get_readiness(&self) -> impl Future<Output = Result<GetReadinessResponse, ApiError>> + Send;
}
