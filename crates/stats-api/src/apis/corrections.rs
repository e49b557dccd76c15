//! Generated: do not edit.

use crate::models;
use contract::ApiError;

/// The successes of `POST /transactions/capture`. Its failures are [`ApiError`]s.
#[must_use]
pub enum CaptureTransactionResponse {
    /// 202: The event's payment has not come yet. The event waits for it, for seven days.
    Awaited,
    /// 204: It counts with this amount.
    Captured,
}

/// The successes of `DELETE /keys/{key}`. Its failures are [`ApiError`]s.
#[must_use]
pub enum EraseKeyResponse {
    /// 204: The key is at zero and its text will be removed, whether or not it was known.
    Erased,
}

/// The successes of `DELETE /keys/{key}/counters`. Its failures are [`ApiError`]s.
#[must_use]
pub enum ResetKeyResponse {
    /// 204: The key is at zero, whether or not it was known.
    Reset,
}

/// The successes of `POST /transactions/void`. Its failures are [`ApiError`]s.
#[must_use]
pub enum VoidTransactionResponse {
    /// 202: The event's payment has not come yet. The event waits for it, for seven days.
    Awaited,
    /// 204: It is voided, or already was.
    Voided,
}

/// The operations tagged `Corrections`. Arguments have been validated against the contract.
pub trait Corrections {
    /// `POST /transactions/capture`: Change a transaction's amount
    fn capture_transaction(
        &self,
        headers: models::CaptureTransactionHeaders,
        body: models::CaptureRequest,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<CaptureTransactionResponse, ApiError>> + Send;

    /// `DELETE /keys/{key}`: Erase a key
    fn erase_key(
        &self,
        path: models::EraseKeyPath,
        headers: models::EraseKeyHeaders,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<EraseKeyResponse, ApiError>> + Send;

    /// `DELETE /keys/{key}/counters`: Reset a key
    fn reset_key(
        &self,
        path: models::ResetKeyPath,
        headers: models::ResetKeyHeaders,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<ResetKeyResponse, ApiError>> + Send;

    /// `POST /transactions/void`: Void a transaction
    fn void_transaction(
        &self,
        headers: models::VoidTransactionHeaders,
        body: models::VoidRequest,
        caller: contract::Caller<'_>,
    ) -> impl Future<Output = Result<VoidTransactionResponse, ApiError>> + Send;
}
