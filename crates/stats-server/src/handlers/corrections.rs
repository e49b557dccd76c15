//! Changes to what has been recorded.

use super::conditions::keyed;
use super::{Handlers, actor, control_errors, errors};
use crate::metrics::CorrectionKind;
use contract::{ApiError, Caller};
use payments::{Correction, EventKind, NetworkEvent};
use stats_api::apis::corrections::{
    CaptureTransactionResponse, Corrections, EraseKeyResponse, ResetKeyResponse,
    VoidTransactionResponse,
};
use stats_api::models;
use window::Amount;

impl Corrections for Handlers {
    async fn void_transaction(
        &self,
        headers: models::VoidTransactionHeaders,
        body: models::VoidRequest,
        caller: Caller<'_>,
    ) -> Result<VoidTransactionResponse, ApiError> {
        let is_awaited = self
            .correct(&caller, CorrectionKind::Void, void(body)?, headers.idempotency_key)
            .await?;
        Ok(if is_awaited {
            VoidTransactionResponse::Awaited
        } else {
            VoidTransactionResponse::Voided
        })
    }

    async fn capture_transaction(
        &self,
        headers: models::CaptureTransactionHeaders,
        body: models::CaptureRequest,
        caller: Caller<'_>,
    ) -> Result<CaptureTransactionResponse, ApiError> {
        let is_awaited = self
            .correct(&caller, CorrectionKind::Capture, capture(body)?, headers.idempotency_key)
            .await?;
        Ok(if is_awaited {
            CaptureTransactionResponse::Awaited
        } else {
            CaptureTransactionResponse::Captured
        })
    }

    async fn reset_key(
        &self,
        path: models::ResetKeyPath,
        headers: models::ResetKeyHeaders,
        caller: Caller<'_>,
    ) -> Result<ResetKeyResponse, ApiError> {
        let reset = Correction::Reset { key: path.key.into() };
        self.correct(&caller, CorrectionKind::Reset, reset, headers.idempotency_key).await?;
        Ok(ResetKeyResponse::Reset)
    }

    async fn erase_key(
        &self,
        path: models::EraseKeyPath,
        headers: models::EraseKeyHeaders,
        caller: Caller<'_>,
    ) -> Result<EraseKeyResponse, ApiError> {
        let erased =
            self.store.erase(path.key.into(), keyed(headers.idempotency_key), actor(&caller)).await;
        self.metrics.count_correction(CorrectionKind::Erase, erased.is_ok());
        erased.map_err(|error| errors::not_written(error, control_errors::not_erased))?;
        Ok(EraseKeyResponse::Erased)
    }
}

impl Handlers {
    /// Returns whether it waits for its payment.
    async fn correct(
        &self,
        caller: &Caller<'_>,
        kind: CorrectionKind,
        correction: Correction,
        key: Option<models::IdempotencyKey>,
    ) -> Result<bool, ApiError> {
        let outcome = self.store.correct(correction, keyed(key), actor(caller)).await;
        self.metrics.count_correction(kind, outcome.is_ok());
        outcome.map_err(|error| errors::not_written(error, errors::not_corrected))
    }
}

const NEEDS_EVENT_ID: &str = "needs an eventId: send one, so that a repeat counts once";

fn not_negative(amount: Amount) -> Result<Amount, ApiError> {
    let why = "is negative: give zero or more, and send a refund as a transaction of its own";
    if amount.nanos() < 0 { Err(ApiError::invalid("/amount", why)) } else { Ok(amount) }
}

fn capture(body: models::CaptureRequest) -> Result<Correction, ApiError> {
    let (id, amount) = (body.id.into(), body.amount.map(|amount| amount.0));
    match (body.event_id, amount, body.r_final) {
        (None, amount, None) => Ok(Correction::Capture { id, amount }),
        (None, _, Some(_)) => Err(ApiError::invalid("/final", NEEDS_EVENT_ID)),
        (Some(_), None, _) => Err(ApiError::invalid(
            "/amount",
            "is required with an eventId: send the amount of this clearing",
        )),
        (Some(event_id), Some(amount), is_final) => {
            let kind = EventKind::Clearing {
                amount: not_negative(amount)?,
                is_final: is_final.unwrap_or(true),
            };
            Ok(Correction::Report { id, event: NetworkEvent { id: event_id.into(), kind } })
        }
    }
}

fn void(body: models::VoidRequest) -> Result<Correction, ApiError> {
    let id = body.id.into();
    let (event_id, kind) = match (body.event_id, body.amount, body.increment) {
        (None, None, None) => return Ok(Correction::Void { id }),
        (None, Some(_), _) => return Err(ApiError::invalid("/amount", NEEDS_EVENT_ID)),
        (None, None, Some(_)) => return Err(ApiError::invalid("/increment", NEEDS_EVENT_ID)),
        (Some(_), Some(_), Some(_)) => {
            let why = "cannot go with amount: an increment is taken back whole";
            return Err(ApiError::invalid("/increment", why));
        }
        (Some(own), Some(amount), None) => {
            (own, EventKind::PartialReversal(not_negative(amount.0)?))
        }
        (Some(own), None, Some(increment)) => (own, EventKind::IncrementReversal(increment.into())),
        (Some(own), None, None) => (own, EventKind::Reversal),
    };
    Ok(Correction::Report { id, event: NetworkEvent { id: event_id.into(), kind } })
}
