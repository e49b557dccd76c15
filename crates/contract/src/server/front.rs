//! What every request passes on its way to the router and back: CORS, the request id, and the log of failures.

use super::failure_log::FailureLog;
use super::{Routes, safety_net};
use crate::metrics::HttpMetrics;
use crate::{ApiError, Contract};
use axum::Router;
use axum::extract::Request;
use axum::http::header::{ETAG, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderName, HeaderValue};
use axum::response::Response;
use futures_util::FutureExt;
use std::convert::Infallible;
use std::time::Duration;
use tower::{Layer, ServiceExt, service_fn};
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const MAX_REQUEST_ID_BYTES: usize = 200;

pub(super) struct Front {
    pub routes: Routes,
    cors: Option<CorsLayer>,
    metrics: HttpMetrics,
    log: FailureLog,
}

impl Front {
    pub fn new(router: Router, contract: &Contract) -> Self {
        let origins = &contract.policy.cors_origins;
        let cors = (!origins.is_empty()).then(|| cors(origins));
        let (log, metrics) = (FailureLog::new(contract.paths()), contract.metrics.clone());
        Self { routes: Routes::of_router(router), cors, metrics, log }
    }

    /// Neither this nor `route` is an `async fn`, whose future would carry a copy of the request.
    pub fn answer(&self, request: Request) -> impl Future<Output = Response> {
        let Some(cors) = &self.cors else { return self.route(request).left_future() };
        let service =
            cors.layer(service_fn(|request| self.route(request).map(Ok::<_, Infallible>).boxed()));
        service.oneshot(request).map(|Ok(response)| response).boxed().right_future()
    }

    fn route(&self, request: Request) -> impl Future<Output = Response> {
        let mut id = request
            .headers()
            .get(REQUEST_ID)
            .filter(|id| id.len() <= MAX_REQUEST_ID_BYTES)
            .cloned();
        let (method, uri) = (request.method().clone(), request.uri().clone());
        let answer = self.routes.call(request);
        async move {
            let mut response = safety_net::answer(answer, &self.metrics).await;
            if let Some(error) = response.extensions().get::<ApiError>() {
                if error.status.is_server_error() && id.is_none() {
                    id = HeaderValue::try_from(format!("{:016x}", fastrand::u64(..))).ok();
                }
                // A caller's own mistake is logged only if it sent an id to find it by.
                if id.is_some() {
                    self.log.write(error, Some((&method, uri.path())), id.as_ref());
                }
            }
            if let Some(id) = id {
                response.headers_mut().insert(REQUEST_ID, id);
            }
            response
        }
    }

    /// Counts and logs the refusal of a whole connection.
    pub fn note_refusal(&self, error: &ApiError) {
        self.metrics.count_stray(error.status);
        self.log.write(error, None, None);
    }
}

fn cors(origins: &[HeaderValue]) -> CorsLayer {
    let any = origins.iter().any(|origin| origin == "*");
    CorsLayer::new()
        .allow_origin(if any {
            AllowOrigin::any()
        } else {
            AllowOrigin::list(origins.iter().cloned())
        })
        .allow_methods(AllowMethods::mirror_request())
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([REQUEST_ID, RETRY_AFTER, WWW_AUTHENTICATE, ETAG])
        .max_age(Duration::from_secs(600))
}
