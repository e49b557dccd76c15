//! Successful responses, for generated stubs.

use crate::ApiError;
use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderName, HeaderValue, StatusCode};
use axum::response::Response;
use futures_util::Stream;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

/// Room for most answers, and still a size that the allocator keeps at hand.
const USUAL_BYTES: usize = 1024;

const UNSAFE_IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// A file that is sent while it is made. Its chunks are polled only as fast as the client reads.
pub struct Download {
    name: String,
    body: Body,
}

impl Download {
    /// An error among the chunks resets the connection, so that the client cannot take a part for the whole.
    pub fn new<E: Into<axum::BoxError> + 'static>(
        name: &str,
        chunks: impl Stream<Item = Result<Vec<u8>, E>> + Send + 'static,
    ) -> Self {
        let name = utf8_percent_encode(name, UNSAFE_IN_NAME).to_string();
        Self { name, body: Body::from_stream(chunks) }
    }
}

/// A response without a body.
pub fn empty(status: u16) -> Result<Response, ApiError> {
    with_status(status, Body::empty())
}

/// A JSON response.
pub fn json(status: u16, body: &impl Serialize) -> Result<Response, ApiError> {
    let mut text = Vec::with_capacity(USUAL_BYTES);
    serde_json::to_writer(&mut text, body).map_err(ApiError::internal)?;
    with_content(status, "application/json", text.into())
}

/// A plain text response.
pub fn text(status: u16, body: String) -> Result<Response, ApiError> {
    with_content(status, "text/plain; charset=utf-8", body.into())
}

/// A CSV response.
pub fn csv(status: u16, body: String) -> Result<Response, ApiError> {
    with_content(status, "text/csv; charset=utf-8", body.into())
}

/// A file for the client to save.
pub fn download(Download { name, body }: Download) -> Result<Response, ApiError> {
    with_content(200, "application/octet-stream", body)
        .and_then(header("content-disposition", Some(format!("attachment; filename=\"{name}\""))))
        .and_then(header("cache-control", Some("no-store".into())))
}

/// Adds this header to a response, if there is a value.
pub fn header(
    name: &'static str,
    value: Option<String>,
) -> impl FnOnce(Response) -> Result<Response, ApiError> {
    move |mut response| {
        let value = value.map(HeaderValue::try_from).transpose().map_err(ApiError::internal)?;
        let name = HeaderName::try_from(name).map_err(ApiError::internal)?;
        response.headers_mut().extend(value.map(|value| (name, value)));
        Ok(response)
    }
}

fn with_content(status: u16, media_type: &'static str, body: Body) -> Result<Response, ApiError> {
    let mut response = with_status(status, body)?;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    Ok(response)
}

fn with_status(status: u16, body: Body) -> Result<Response, ApiError> {
    let mut response = Response::new(body);
    *response.status_mut() = StatusCode::from_u16(status).map_err(ApiError::internal)?;
    Ok(response)
}
