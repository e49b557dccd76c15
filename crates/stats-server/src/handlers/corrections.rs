//! Changes to what has been recorded.

use super::conditions::keyed;
use super::{Handlers, control_errors, errors};
use crate::metrics::CorrectionKind;
use contract::ApiError;
use payments::Correction;
use stats_api::apis::corrections::{
    CaptureTransactionResponse, Corrections, EraseKeyResponse, ResetKeyResponse,
    VoidTransactionResponse,
};
use stats_api::models;

impl Corrections for Handlers {
    async fn void_transaction(
        &self,
        headers: models::VoidTransactionHeaders,
        body: models::VoidRequest,
    ) -> Result<VoidTransactionResponse, ApiError> {
        let void = Correction::Void { id: body.id.into() };
        self.correct(CorrectionKind::Void, void, headers.idempotency_key).await?;
        Ok(VoidTransactionResponse::Voided)
    }

    async fn capture_transaction(
        &self,
        headers: models::CaptureTransactionHeaders,
        body: models::CaptureRequest,
    ) -> Result<CaptureTransactionResponse, ApiError> {
        let capture =
            Correction::Capture { id: body.id.into(), amount: body.amount.map(|amount| amount.0) };
        self.correct(CorrectionKind::Capture, capture, headers.idempotency_key).await?;
        Ok(CaptureTransactionResponse::Captured)
    }

    async fn reset_key(
        &self,
        path: models::ResetKeyPath,
        headers: models::ResetKeyHeaders,
    ) -> Result<ResetKeyResponse, ApiError> {
        let reset = Correction::Reset { key: path.key.into() };
        self.correct(CorrectionKind::Reset, reset, headers.idempotency_key).await?;
        Ok(ResetKeyResponse::Reset)
    }

    async fn erase_key(
        &self,
        path: models::EraseKeyPath,
        headers: models::EraseKeyHeaders,
    ) -> Result<EraseKeyResponse, ApiError> {
        let erased = self.store.erase(path.key.into(), keyed(headers.idempotency_key)).await;
        self.metrics.count_correction(CorrectionKind::Erase, erased.is_ok());
        erased.map_err(|error| errors::not_written(error, control_errors::not_erased))?;
        Ok(EraseKeyResponse::Erased)
    }
}

impl Handlers {
    async fn correct(
        &self,
        kind: CorrectionKind,
        correction: Correction,
        key: Option<models::IdempotencyKey>,
    ) -> Result<(), ApiError> {
        let outcome = self.store.correct(correction, keyed(key)).await;
        self.metrics.count_correction(kind, outcome.is_ok());
        outcome.map_err(|error| errors::not_written(error, errors::not_corrected))
    }
}
