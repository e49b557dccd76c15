//! Passes the events of an HTTP API Gateway (v2) to the same server that answers on loopback.

use axum::body::Body;
use axum::response::{IntoResponse, Response};
use contract::{ApiError, Server};
use lambda_http::request::{LambdaRequest, RequestContext};
use lambda_http::tower::ServiceExt;
use lambda_http::{Adapter, Error, LambdaEvent, Request, RequestExt, lambda_runtime, service_fn};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

/// The gateway may have decoded these, and a `#` would cut a rule's key short.
const DECODED: &AsciiSet =
    &CONTROLS.add(b'#').add(b'?').add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

pub async fn run(server: &Server) -> Result<(), Error> {
    let service = Adapter::from(service_fn(|request| async {
        Ok::<_, Error>(answer(server, request).await)
    }));
    lambda_runtime::run(service.map_request(tidy)).await
}

/// lambda_http drops all cookies if one is not ASCII, and panics on a query that is not escaped.
fn tidy(mut event: LambdaEvent<LambdaRequest>) -> LambdaEvent<LambdaRequest> {
    if let LambdaRequest::ApiGatewayV2(request) = &mut event.payload {
        request.cookies.iter_mut().for_each(|all| {
            all.retain(|cookie| cookie.bytes().all(|byte| (b' '..=b'~').contains(&byte)))
        });
        for text in request.raw_path.iter_mut().chain(&mut request.raw_query_string) {
            *text = utf8_percent_encode(text, DECODED).to_string();
        }
    }
    event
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
    let path = below_stage.unwrap_or(path);
    format!("{path}?{}", request.query_string_parameters().to_query_string())
}
