//! Reads a body that is a file, for its handler to decode.

use super::budget::Charge;
use super::coding::{self, Coding};
use super::{Intake, media};
use crate::ApiError;
use axum::extract::Request;
use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use bytes::Bytes;
use encoding_rs::Encoding;
use mediatype::MediaType;

/// The body of an operation with `x-raw-body`.
#[derive(Debug, Clone)]
pub struct RawBody {
    /// One of the operation's media types, as the contract spells it.
    pub media_type: String,
    /// What the sender declared. The bytes have not been held to it.
    pub charset: Option<&'static Encoding>,
    /// Unpacked, and within `x-max-bytes`.
    pub bytes: Bytes,
}

pub(crate) struct RawBodyRules {
    pub media_types: Vec<String>,
    pub max_bytes: usize,
}

impl RawBodyRules {
    pub async fn read(
        &self,
        intake: &Intake,
        request: Request,
    ) -> Result<(RawBody, Charge), ApiError> {
        let coding = Coding::of(request.headers())?;
        let (media_type, charset) = self.media(request.headers())?;
        // The bytes, and the text that the handler makes of them.
        let read =
            coding::read(intake, request.into_body(), coding, self.max_bytes, |length, _| {
                2 * length
            });
        let (received, charge) = read.await.map_err(not_about_json)?;
        if coding::is_gzip(&received.bytes) {
            return Err(ApiError::bad_request(coding::UNANNOUNCED_GZIP));
        }
        Ok((RawBody { media_type, charset, bytes: received.bytes }, charge))
    }

    fn media(&self, headers: &HeaderMap) -> Result<(String, Option<&'static Encoding>), ApiError> {
        let refusal = || {
            ApiError::unsupported(format_args!(
                "send the file itself as the body, with the header Content-Type: {}",
                self.media_types.join(" or ")
            ))
        };
        let text = headers.get(CONTENT_TYPE).and_then(|text| text.to_str().ok());
        let sent = text.and_then(|text| MediaType::parse(text).ok()).ok_or_else(refusal)?;
        let name = self.media_types.iter().find(|name| media::is_named(&sent, name));
        Ok((name.ok_or_else(refusal)?.clone(), media::charset(&sent)?))
    }
}

/// A body that is damaged or cut short is `INVALID_JSON` only where JSON was due.
fn not_about_json(error: ApiError) -> ApiError {
    if error.code == "INVALID_JSON" { error.into_bad_request() } else { error }
}
