//! What any spec-first service needs, derived from its OpenAPI document: request validation, one error envelope,
//! Swagger UI, and an HTTP server that answers every failure with that envelope.
//!
//! The crate knows no particular API. Generated stubs ask a [`Contract`] for each [`Operation`], and have it
//! decode their requests.

mod body;
mod docs;
mod document;
mod error;
mod explain;
mod media;
mod ndjson;
mod operation;
mod query;
pub mod respond;
mod safety_net;
mod schema;
mod serve;

pub use docs::swagger_ui;
pub use document::{Contract, ContractError};
pub use error::{ApiError, Detail};
pub use operation::Operation;
pub use serve::{serve, termination};
