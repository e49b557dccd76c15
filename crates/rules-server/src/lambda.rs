//! Passes the events of an HTTP API Gateway (v2) to the same server that answers on loopback.

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use contract::{ApiError, Server};
use lambda_http::request::RequestContext;
use lambda_http::{Error, Request, RequestExt, service_fn};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

/// The gateway may have decoded these, and a `#` would cut a rule's key short.
const DECODED: &AsciiSet =
    &CONTROLS.add(b'#').add(b'?').add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

pub async fn run(server: &Server) -> Result<(), Error> {
    lambda_http::run(service_fn(|request| async { Ok::<_, Error>(answer(server, request).await) }))
        .await
}

async fn answer(server: &Server, mut request: Request) -> Response {
    let Ok(uri) = target(&request).parse() else {
        return ApiError::bad_request("the path is no URL: percent-encode it").into_response();
    };
    *request.uri_mut() = uri;
    server.answer(request.map(|body| Body::from(body.to_vec()))).await
}

/// The path and query as the router knows them, without the stage.
fn target(request: &Request) -> String {
    let stage = match request.request_context_ref() {
        Some(RequestContext::ApiGatewayV2(context)) => context.stage.as_deref(),
        _ => None,
    };
    let path = request.raw_http_path();
    let below_stage = stage
        .and_then(|stage| path.strip_prefix('/')?.strip_prefix(stage))
        .filter(|rest| rest.starts_with('/'));
    let path = utf8_percent_encode(below_stage.unwrap_or(path), DECODED);
    format!("{path}?{}", request.query_string_parameters().to_query_string())
}
