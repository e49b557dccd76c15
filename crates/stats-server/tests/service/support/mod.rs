//! Servers to test against, and a client that holds every answer to the contract.

mod client;
mod conformance;
pub mod fixtures;
mod gzip;
mod postgres;
mod postgres_server;
mod process;
pub mod programme;
mod proxy;
mod raw;
mod service;
mod valkey;

pub use client::{Answer, Client};
pub use conformance::{DOCUMENT, resolve, validator};
pub use gzip::{gzip, gzip_at};
pub use postgres::Postgres;
pub use process::{Process, binary};
pub use proxy::{proxy, relay, slow_link};
pub use raw::{Raw, eventually};
pub use service::{NOW, Service, load_settings};
pub use valkey::{Valkey, free_port};
