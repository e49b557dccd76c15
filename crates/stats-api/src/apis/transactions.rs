//! Generated: do not edit.

use crate::models;
use contract::ApiError;

/// The successes of `POST /transactions/check`. Its failures are [`ApiError`]s.
#[must_use]
pub enum CheckTransactionResponse {
    /// 200: The decision, whether allowed or denied.
    Ok(models::CheckResult),
}

/// The successes of `DELETE /transactions`. Its failures are [`ApiError`]s.
#[must_use]
pub enum DeleteTransactionsResponse {
    /// 204: Everything is forgotten.
    Forgotten,
}

/// The successes of `GET /transactions`. Its failures are [`ApiError`]s.
#[must_use]
pub enum ListTransactionsResponse {
    /// 200: One page.
    Ok(models::PaymentPage),
}

/// The successes of `POST /transactions/batch`. Its failures are [`ApiError`]s.
#[must_use]
pub enum RecordBatchResponse {
    /// 200: The batch is recorded.
    Ok(models::BatchResult),
}

/// The successes of `POST /transactions`. Its failures are [`ApiError`]s.
#[must_use]
pub enum RecordTransactionResponse {
    /// 200: A retry of a known `id`, not counted again.
    Duplicate,
    /// 201: Recorded.
    Recorded,
    /// 204: Older than the retention, and not recorded.
    Expired,
}

/// The operations tagged `Transactions`. Arguments have been validated against the contract.
pub trait Transactions {
    /// `POST /transactions/check`: Record a transaction if it keeps within limits
    fn check_transaction(
        &self,
        headers: models::CheckTransactionHeaders,
        body: models::Check,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<CheckTransactionResponse, ApiError>> + Send;

    /// `DELETE /transactions`: Forget everything
    fn delete_transactions(
        &self,
        query: models::DeleteTransactionsQuery,
        headers: models::DeleteTransactionsHeaders,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<DeleteTransactionsResponse, ApiError>> + Send;

    /// `GET /transactions`: Find payments, and what became of them
    fn list_transactions(
        &self,
        query: models::ListTransactionsQuery,
    ) -> impl Future<Output = Result<ListTransactionsResponse, ApiError>> + Send;

    /// `POST /transactions/batch`: Record many transactions
    fn record_batch(
        &self,
        headers: models::RecordBatchHeaders,
        body: models::Batch,
        charge: contract::Charge,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<RecordBatchResponse, ApiError>> + Send;

    /// `POST /transactions`: Record a transaction
    fn record_transaction(
        &self,
        headers: models::RecordTransactionHeaders,
        body: models::Transaction,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<RecordTransactionResponse, ApiError>> + Send;
}
