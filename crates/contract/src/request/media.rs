//! Turns a body into JSON text, as its headers describe it.

use super::ndjson;
use crate::ApiError;
use axum::http::header::{CONTENT_ENCODING, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use encoding_rs::{Encoding, UTF_8};
use mediatype::names::{APPLICATION, CHARSET, JSON};
use mediatype::{MediaType, ReadParams};
use std::borrow::Cow;

#[derive(Clone, Copy)]
pub(crate) struct Media {
    encoding: &'static Encoding,
    is_lines: bool,
}

impl Media {
    pub fn of(headers: &HeaderMap, takes_lines: bool) -> Result<Self, ApiError> {
        if headers.get(CONTENT_ENCODING).is_some_and(|coding| coding != "identity") {
            return Err(unsupported("send the body uncompressed, without Content-Encoding"));
        }
        let wrong_type = || {
            let other = if takes_lines { " or application/x-ndjson" } else { "" };
            unsupported(&format!("send the header Content-Type: application/json{other}"))
        };
        let media = headers
            .get(CONTENT_TYPE)
            .and_then(|header| MediaType::parse(header.to_str().ok()?).ok());
        let media = media.filter(|media| media.ty == APPLICATION).ok_or_else(wrong_type)?;
        let is_lines = takes_lines && media.subty == "x-ndjson";
        if !is_lines && media.suffix.unwrap_or(media.subty) != JSON {
            return Err(wrong_type());
        }
        let charset = media.get_param(CHARSET);
        let encoding = charset
            .map_or(Some(UTF_8), |charset| Encoding::for_label(charset.unquoted_str().as_bytes()));
        Ok(Self {
            encoding: encoding.ok_or_else(|| unsupported("the charset is unknown: send UTF-8"))?,
            is_lines,
        })
    }

    pub fn json_text(self, bytes: &[u8]) -> Result<Cow<'_, str>, ApiError> {
        let (text, encoding, malformed) = self.encoding.decode(bytes);
        if malformed {
            return Err(ApiError::invalid_json(format_args!(
                "the body is not valid {}: send UTF-8",
                encoding.name()
            )));
        }
        if text.trim_start().is_empty() {
            return Err(ApiError::invalid_json("the body is empty: send JSON"));
        }
        if self.is_lines { ndjson::to_array(&text).map(Cow::Owned) } else { Ok(text) }
    }
}

fn unsupported(message: &str) -> ApiError {
    ApiError::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "UNSUPPORTED_MEDIA_TYPE", message)
}
