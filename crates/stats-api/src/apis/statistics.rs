//! Generated: do not edit.

use crate::models;
use contract::ApiError;

/// The successes of `GET /statistics/decimal`. Its failures are [`ApiError`]s.
#[must_use]
pub enum GetDecimalStatisticsResponse {
    /// 200: The statistics.
    Ok(models::DecimalStatistics),
}

/// The successes of `GET /statistics`. Its failures are [`ApiError`]s.
#[must_use]
pub enum GetStatisticsResponse {
    /// 200: The statistics.
    Ok(models::Statistics),
}

/// The operations tagged `Statistics`. Arguments have been validated against the contract.
pub trait Statistics {
    /// `GET /statistics/decimal`: Read the statistics, with amounts as strings
    fn get_decimal_statistics(
        &self,
        query: models::GetDecimalStatisticsQuery,
    ) -> impl Future<Output = Result<GetDecimalStatisticsResponse, ApiError>> + Send;

    /// `GET /statistics`: Read the statistics
    fn get_statistics(
        &self,
        query: models::GetStatisticsQuery,
    ) -> impl Future<Output = Result<GetStatisticsResponse, ApiError>> + Send;
}
