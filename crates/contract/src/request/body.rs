//! Reads, validates and decodes a request body.

use super::intake::SMALL_BYTES;
use super::media::Media;
use super::{Intake, Schema};
use crate::ApiError;
use axum::extract::Request;
use serde::de::DeserializeOwned;
use std::sync::Arc;

pub(crate) struct BodyRules {
    pub schema: Arc<Schema>,
    pub max_bytes: usize,
    /// The body, an array, may also come as one item per line.
    pub takes_lines: bool,
    pub intake: Arc<Intake>,
}

impl BodyRules {
    pub async fn decode<T: DeserializeOwned + Send + 'static>(
        &self,
        request: Request,
    ) -> Result<T, ApiError> {
        let media = Media::of(request.headers(), self.takes_lines)?;
        let received = self.intake.read(request.into_body(), self.max_bytes).await?;
        if received.bytes.len() <= SMALL_BYTES {
            return self.schema.decode(&media.json_text(&received.bytes)?);
        }
        // On a thread of its own, as it would hold up other requests for milliseconds.
        let turn =
            self.intake.decoders.clone().acquire_owned().await.map_err(ApiError::internal)?;
        let schema = self.schema.clone();
        let decode = move || {
            let (received, _turn) = (received, turn);
            schema.decode(&media.json_text(&received.bytes)?)
        };
        tokio::task::spawn_blocking(decode).await.map_err(ApiError::internal)?
    }
}
