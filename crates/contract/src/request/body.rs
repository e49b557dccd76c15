//! Reads, validates and decodes a request body.

use super::budget::Charge;
use super::coding::{self, Coding};
use super::intake::{Received, SMALL_BYTES, off_thread, too_large};
use super::media::Media;
use super::shape::{Shape, ShapeLimit};
use super::{Intake, MediaTypes, Schema, yaml};
use crate::ApiError;
use crate::one_pass::Decoder;
use axum::body::HttpBody;
use axum::extract::Request;
use axum::http::header::CONTENT_TYPE;
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// A body this short is not worth counting: what it decodes to is within the bytes that are free.
const TINY_BYTES: usize = 512;

/// Of a body's text: itself, its decoded strings, and a write's way through a log to a disk or a socket.
const COPIES: usize = 6;

pub(crate) struct BodyRules {
    pub schema: Schema,
    pub max_bytes: usize,
    pub max_shape: ShapeLimit,
    pub media_types: MediaTypes,
    /// No body then stands for an object without fields.
    pub is_optional: bool,
}

impl BodyRules {
    /// The body stays undecoded until the budget has the memory for the validator, which needs more than `decoder`.
    pub async fn decode<T: DeserializeOwned + Send + 'static>(
        self: &Arc<Self>,
        intake: &Intake,
        request: Request,
        decoder: Option<Decoder<T>>,
    ) -> Result<(T, Charge), ApiError> {
        if self.is_optional && request.body().is_end_stream() {
            return Ok((self.schema.decode("{}")?, Charge::default()));
        }
        let coding = Coding::of(request.headers())?;
        let content_type = request.headers().get(CONTENT_TYPE).and_then(|text| text.to_str().ok());
        let media = Media::of(content_type, &self.media_types)?;
        let (limit, max_bytes) = (self.max_shape, self.max_bytes);
        let cost = |length: usize, bytes: Option<&[u8]>| match bytes {
            Some(bytes) if media.is_yaml() && !bytes.contains(&b'*') => yaml::COPIES * length,
            // Aliases let a short text grow to the largest body.
            _ if media.is_yaml() => yaml::COPIES * max_bytes,
            _ if length <= TINY_BYTES => 0,
            Some(bytes) => {
                (COPIES + media.copies()) * length
                    + Shape::at_most(bytes).bytes().min(limit.bytes())
            }
            None => (COPIES + media.copies()) * length + limit.bytes(),
        };
        let (received, charge) =
            coding::read(intake, request.into_body(), coding, max_bytes, cost).await?;
        if self.is_optional && received.bytes.trim_ascii().is_empty() {
            return Ok((self.schema.decode("{}")?, charge));
        }
        if received.bytes.len() <= SMALL_BYTES && !media.is_yaml() {
            return Ok((self.parse(media, received, decoder)?, charge));
        }
        let rules = self.clone();
        Box::pin(off_thread(charge, move || rules.parse(media, received, decoder))).await
    }

    /// It takes the body whole, so that its share of the budget returns as soon as it is decoded.
    fn parse<T: DeserializeOwned>(
        &self,
        media: Media,
        received: Received,
        decoder: Option<Decoder<T>>,
    ) -> Result<T, ApiError> {
        let bytes = &received.bytes;
        let objects =
            if bytes.len() > TINY_BYTES { memchr::memchr_iter(b'{', bytes).count() } else { 0 };
        if let Some(value) = media.decode_in_one_pass(bytes, objects, decoder) {
            return Ok(value);
        }
        let text = media.json_text(bytes, self.max_bytes)?;
        if text.len() > SMALL_BYTES {
            self.max_shape.check(&text)?;
        }
        self.schema.decode(&text)
    }

    /// The same checks for a body that is at hand, with no budget to wait for.
    pub fn decode_bytes<T: DeserializeOwned>(
        &self,
        content_type: &str,
        bytes: &[u8],
    ) -> Result<T, ApiError> {
        if bytes.len() > self.max_bytes {
            return Err(too_large(self.max_bytes));
        }
        let media = Media::of(Some(content_type), &self.media_types)?;
        let text = media.json_text(bytes, self.max_bytes)?;
        self.max_shape.check(&text)?;
        self.schema.decode(&text)
    }
}
