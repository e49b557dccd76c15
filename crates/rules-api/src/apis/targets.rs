//! Generated: do not edit.

use crate::models;
use contract::ApiError;

/// The successes of `DELETE /targets/{id}`. Its failures are [`ApiError`]s.
#[must_use]
pub enum DeleteTargetResponse {
    /// 204: Forgotten.
    Deleted,
}

/// The successes of `GET /targets/{id}`. Its failures are [`ApiError`]s.
#[must_use]
pub enum GetTargetResponse {
    /// 200: The target.
    Ok(models::Target),
}

/// The successes of `GET /targets`. Its failures are [`ApiError`]s.
#[must_use]
pub enum ListTargetsResponse {
    /// 200: The targets.
    Ok(models::Targets),
}

/// The successes of `POST /targets`. Its failures are [`ApiError`]s.
#[must_use]
pub enum RegisterTargetResponse {
    /// 201: The target.
    Created(models::Target),
}

/// The successes of `PUT /targets/{id}`. Its failures are [`ApiError`]s.
#[must_use]
pub enum ReplaceTargetResponse {
    /// 200: The target.
    Ok(models::Target),
}

/// The operations tagged `Targets`. Arguments have been validated against the contract.
pub trait Targets {
    /// `DELETE /targets/{id}`: Forget a target
    fn delete_target(
        &self,
        path: models::DeleteTargetPath,
    ) -> impl Future<Output = Result<DeleteTargetResponse, ApiError>> + Send;

    /// `GET /targets/{id}`: Read a target
    fn get_target(
        &self,
        path: models::GetTargetPath,
    ) -> impl Future<Output = Result<GetTargetResponse, ApiError>> + Send;

    /// `GET /targets`: List the targets
    fn list_targets(&self) -> impl Future<Output = Result<ListTargetsResponse, ApiError>> + Send;

    /// `POST /targets`: Register a table
    fn register_target(
        &self,
        body: models::TargetInput,
    ) -> impl Future<Output = Result<RegisterTargetResponse, ApiError>> + Send;

    /// `PUT /targets/{id}`: Change a target
    fn replace_target(
        &self,
        path: models::ReplaceTargetPath,
        body: models::TargetInput,
    ) -> impl Future<Output = Result<ReplaceTargetResponse, ApiError>> + Send;
}
