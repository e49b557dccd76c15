//! Generated: do not edit.

use crate::models;
use contract::ApiError;

/// The successes of `DELETE /transactions`. Its failures are [`ApiError`]s.
#[must_use]
pub enum DeleteTransactionsResponse {
    /// 204: Everything is forgotten.
    Forgotten,
}

/// The successes of `POST /transactions`. Its failures are [`ApiError`]s.
#[must_use]
pub enum RecordTransactionResponse {
    /// 201: Recorded.
    Recorded,
    /// 204: Older than the retention, and not recorded.
    Expired,
}

/// The operations tagged `Transactions`. Arguments have been validated against the contract.
pub trait Transactions {
    /// `DELETE /transactions`: Forget everything
    fn delete_transactions(
        &self,
    ) -> impl Future<Output = Result<DeleteTransactionsResponse, ApiError>> + Send;

    /// `POST /transactions`: Record a transaction
    fn record_transaction(
        &self,

        body: models::Transaction,
    ) -> impl Future<Output = Result<RecordTransactionResponse, ApiError>> + Send;
}
