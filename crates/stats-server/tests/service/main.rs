//! The service as its clients see it, over real connections. One binary, so that it links once.
#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    reason = "test helpers fail by panicking"
)]

mod amounts;
mod batches;
mod checks;
mod documents;
mod errors;
mod ids;
mod keys;
mod process;
mod settings;
mod support;
mod time;
