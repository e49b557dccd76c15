//! Generated: do not edit.

use crate::models;
use contract::ApiError;

/// The successes of `GET /health`. Its failures are [`ApiError`]s.
#[must_use]
pub enum GetHealthResponse {
    /// 200: Alive.
    Ok(models::Health),
}

/// The operations tagged `Operations`. Arguments have been validated against the contract.
pub trait Operations {
    /// `GET /health`: Is the process alive?
    fn get_health(&self) -> impl Future<Output = Result<GetHealthResponse, ApiError>> + Send;
}
