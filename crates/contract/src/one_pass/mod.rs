//! What generated decoders need to validate and decode a body in one pass.
//!
//! A decoder accepts only what its schema accepts, and may decline anything. What it declines goes to the validator,
//! which words every error.

mod reader;

use crate::operation::declared;
use crate::request::Media;
use crate::{ApiError, Charge, Operation};
use axum::extract::Request;
use serde::de::DeserializeOwned;
use std::fmt::Debug;

pub(crate) use reader::Layout;
pub use reader::{Kind, Reader};

/// Reads one valid value, or declines with `None`.
pub type Decoder<T> = fn(&mut Reader<'_>) -> Option<T>;

impl Operation {
    /// Like [`Self::body`], but only a body that `decoder` declines goes to the validator.
    pub async fn one_pass_body<T: DeserializeOwned + Send + 'static>(
        &self,
        request: Request,
        decoder: Decoder<T>,
    ) -> Result<(T, Charge), ApiError> {
        declared(&self.body)?.decode(&self.intake, request, Some(decoder)).await
    }

    /// Reads `bytes` both ways, for tests and fuzzing. Returns whether `decoder` accepts them, or how its value
    /// differs from the validator's.
    pub fn compare_decoders<T: DeserializeOwned + PartialEq + Debug>(
        &self,
        decoder: Decoder<T>,
        content_type: &str,
        bytes: &[u8],
    ) -> Result<bool, String> {
        let rules = declared(&self.body).map_err(|error| format!("{error:?}"))?;
        let validated = rules.decode_bytes::<T>(content_type, bytes);
        let media = Media::of(Some(content_type), &rules.media_types).ok();
        let media = media.filter(|_| bytes.len() <= rules.max_bytes);
        match media.and_then(|media| media.decode_in_one_pass(bytes, 0, Some(decoder))) {
            None => Ok(false),
            Some(value) if validated.as_ref().is_ok_and(|it| *it == value) => Ok(true),
            Some(value) => Err(format!("the decoder gives {value:?}, the validator {validated:?}")),
        }
    }
}
