//! Serves the contract and Swagger UI, both from the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use utoipa_swagger_ui::{Config, SwaggerUi};

/// `/openapi.json`, byte for byte as it was bundled, and Swagger UI at `/docs`.
pub fn swagger_ui(document: &'static str) -> Router {
    // The default validator is a service on the internet.
    let config = Config::new(["../openapi.json"])
        .validator_url("none")
        .use_base_layout()
        .display_request_duration(true);
    Router::new()
        .route(
            "/openapi.json",
            get(move || async move { ([(CONTENT_TYPE, "application/json")], document) }),
        )
        .merge(SwaggerUi::new("/docs").config(config))
}
