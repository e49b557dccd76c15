//! What any spec-first service needs, derived from its OpenAPI document: access control, request validation, one
//! error envelope, metrics, Swagger UI, and an HTTP server with stated limits.
//!
//! The crate knows no particular API. Generated stubs ask a [`Contract`] for each [`Operation`], and have it admit
//! and decode their requests.

mod access;
mod docs;
mod document;
mod error;
mod events;
mod metrics;
pub mod one_pass;
mod operation;
mod policy;
mod request;
pub mod respond;
mod server;
mod waiter;
pub mod yaml;

pub use access::{Access, Caller, Issuer, IssuerMismatch, RESERVED_ACTORS, Secret, Token};
pub use docs::swagger_ui;
pub use document::{Contract, ContractError};
pub use error::{ApiError, Detail};
pub use events::{Event, Events};
pub use operation::Operation;
pub use policy::{Limits, Policy};
pub use request::{Charge, RawBody, yaml_to_json};
pub use respond::Download;
pub use server::{Routes, Server, termination};
pub use waiter::Waiter;
