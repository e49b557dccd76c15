//! Reads a request body, within its limits.

use crate::ApiError;
use crate::media::Media;
use crate::schema::Schema;
use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::StatusCode;
use bytes::Bytes;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::de::DeserializeOwned;
use std::sync::Arc;
use std::time::Duration;

const READ_TIMEOUT: Duration = Duration::from_secs(30);

/// A larger body is decoded on a thread of its own, as it would hold up other requests for milliseconds.
const MAX_INLINE_BYTES: usize = 64 * 1024;

pub(crate) struct BodyRules {
    pub schema: Arc<Schema>,
    pub max_bytes: usize,
    /// The body, an array, may also come as one item per line.
    pub takes_lines: bool,
}

impl BodyRules {
    pub async fn decode<T: DeserializeOwned + Send + 'static>(
        &self,
        request: Request,
    ) -> Result<T, ApiError> {
        let media = Media::of(request.headers(), self.takes_lines)?;
        let bytes = self.read(request.into_body()).await?;
        if bytes.len() <= MAX_INLINE_BYTES {
            return self.schema.decode(&media.json_text(&bytes)?);
        }
        let schema = self.schema.clone();
        tokio::task::spawn_blocking(move || schema.decode(&media.json_text(&bytes)?))
            .await
            .map_err(ApiError::internal)?
    }

    async fn read(&self, body: Body) -> Result<Bytes, ApiError> {
        let too_large = || {
            let message = format!("the body must be at most {} bytes", self.max_bytes);
            ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, "PAYLOAD_TOO_LARGE", message)
        };
        if body.size_hint().lower() > self.max_bytes as u64 {
            return Err(too_large());
        }
        match tokio::time::timeout(READ_TIMEOUT, Limited::new(body, self.max_bytes).collect()).await
        {
            Ok(Ok(collected)) => Ok(collected.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
            Ok(Err(_)) => Err(ApiError::invalid_json("the body broke off before its end")),
            Err(_) => {
                let message =
                    format!("the body must arrive within {} seconds", READ_TIMEOUT.as_secs());
                Err(ApiError::new(StatusCode::REQUEST_TIMEOUT, "REQUEST_TIMEOUT", message))
            }
        }
    }
}
