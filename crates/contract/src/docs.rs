//! Serves the contract and Swagger UI, both from the binary.

use axum::Router;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use bytes::Bytes;
use flate2::bufread::GzDecoder;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::io::Read;
use std::sync::Arc;
use utoipa_swagger_ui::Config;

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const INDEX: &str = include_str!("../page/index.html");

/// Our page around Swagger UI: each file's name, media type and text.
const PAGE: [(&str, &str, &str); 10] = [
    ("index.html", HTML, INDEX),
    ("contrast.css", CSS, include_str!("../page/contrast.css")),
    ("layout.css", CSS, include_str!("../page/layout.css")),
    ("accessibility.js", SCRIPT, include_str!("../page/accessibility.js")),
    ("curl.js", SCRIPT, include_str!("../page/curl.js")),
    ("exact-text.js", SCRIPT, include_str!("../page/exact-text.js")),
    ("execute.js", SCRIPT, include_str!("../page/execute.js")),
    ("roles.js", SCRIPT, include_str!("../page/roles.js")),
    ("stream.js", SCRIPT, include_str!("../page/stream.js")),
    ("swagger-initializer.js", SCRIPT, include_str!("../page/swagger-initializer.js")),
];

/// The files of Swagger UI that have been asked for, by their packed bytes.
static UNPACKED: Mutex<BTreeMap<Vec<u8>, Bytes>> = Mutex::new(BTreeMap::new());

/// `/openapi.json`, byte for byte as it was bundled, and Swagger UI at `/docs`.
pub fn swagger_ui(document: &'static str) -> Router {
    Router::new()
        // Relative, so that it keeps the path prefix of a proxy.
        .route("/docs", get(async || Redirect::to("docs/")))
        .route("/docs/", get(async || Html(INDEX)))
        .route("/docs/{*rest}", get(file))
        .route(
            "/openapi.json",
            get(move || async move { ([(CONTENT_TYPE, "application/json")], document) }),
        )
}

async fn file(Path(name): Path<String>) -> Result<Response, StatusCode> {
    if let Some(&(_, media_type, text)) = PAGE.iter().find(|(own, ..)| *own == name) {
        return Ok(([(CONTENT_TYPE, media_type)], text).into_response());
    }
    let file = utoipa_swagger_ui::serve(&name, Arc::new(Config::default()))
        .or(Err(StatusCode::INTERNAL_SERVER_ERROR))?
        .ok_or(StatusCode::NOT_FOUND)?;
    let bytes = if file.gzpipped {
        unpack(&file.bytes).or(Err(StatusCode::INTERNAL_SERVER_ERROR))?
    } else {
        file.bytes.into_owned().into()
    };
    Ok(([(CONTENT_TYPE, file.content_type)], bytes).into_response())
}

/// The binary holds the files in gzip, which saves 3 MB, but not every client can read that. Each file is unpacked
/// only once, because anyone may ask for it.
fn unpack(packed: &[u8]) -> std::io::Result<Bytes> {
    let mut files = UNPACKED.lock();
    if let Some(file) = files.get(packed) {
        return Ok(file.clone());
    }
    let mut file = Vec::new();
    GzDecoder::new(packed).read_to_end(&mut file)?;
    Ok(files.entry(packed.to_vec()).or_insert(file.into()).clone())
}
