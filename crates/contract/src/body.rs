//! Reads a request body, within its limits.

use crate::ApiError;
use crate::schema::Schema;
use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::header::{CONTENT_ENCODING, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use bytes::Bytes;
use encoding_rs::{Encoding, UTF_8};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use mime::Mime;
use serde::de::DeserializeOwned;
use std::time::Duration;

const READ_TIMEOUT: Duration = Duration::from_secs(30);

pub(crate) struct BodyRules {
    pub schema: Schema,
    pub max_bytes: usize,
}

impl BodyRules {
    pub async fn decode<T: DeserializeOwned>(&self, request: Request) -> Result<T, ApiError> {
        let encoding = json_encoding(request.headers())?;
        let bytes = self.read(request.into_body()).await?;
        let (text, encoding, malformed) = encoding.decode(&bytes);
        if malformed {
            return Err(ApiError::invalid_json(format_args!(
                "the body is not valid {}: send UTF-8",
                encoding.name()
            )));
        }
        self.schema.decode(&text)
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

fn json_encoding(headers: &HeaderMap) -> Result<&'static Encoding, ApiError> {
    let unsupported = |message: &str| {
        ApiError::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "UNSUPPORTED_MEDIA_TYPE", message)
    };
    if headers.get(CONTENT_ENCODING).is_some_and(|coding| coding != "identity") {
        return Err(unsupported("send the body uncompressed, without Content-Encoding"));
    }
    let media_type = headers
        .get(CONTENT_TYPE)
        .and_then(|header| header.to_str().ok()?.parse::<Mime>().ok())
        .filter(|media| {
            media.type_() == mime::APPLICATION
                && media.suffix().unwrap_or(media.subtype()) == mime::JSON
        })
        .ok_or_else(|| unsupported("send the header Content-Type: application/json"))?;
    media_type.get_param(mime::CHARSET).map_or(Ok(UTF_8), |charset| {
        Encoding::for_label(charset.as_str().as_bytes())
            .ok_or_else(|| unsupported("the charset is unknown: send UTF-8"))
    })
}
