//! Generated: do not edit.

use crate::models;
use contract::ApiError;

/// The successes of `POST /decisions`. Its failures are [`ApiError`]s.
#[must_use]
pub enum DecideResponse {
    /// 200: The decision, whether allowed or denied.
    Ok(models::Decision),
}

/// The successes of `GET /denials`. Its failures are [`ApiError`]s.
#[must_use]
pub enum ListDenialsResponse {
    /// 200: One page.
    Ok(models::DenialPage),
}

/// The operations tagged `Decisions`. Arguments have been validated against the contract.
pub trait Decisions {
    /// `POST /decisions`: Decide on a transaction
    fn decide(
        &self,
        headers: models::DecideHeaders,
        body: models::DecisionRequest,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<DecideResponse, ApiError>> + Send;

    /// `GET /denials`: Find out why transactions were denied
    fn list_denials(
        &self,
        query: models::ListDenialsQuery,
    ) -> impl Future<Output = Result<ListDenialsResponse, ApiError>> + Send;
}
