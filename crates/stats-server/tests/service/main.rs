//! The service as its clients see it, over real connections. One binary, so that it links once.
#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::panic,
    reason = "test helpers fail by panicking"
)]

mod access;
mod amounts;
mod backup;
mod batches;
mod checks;
mod compression;
mod control_storage;
mod controls;
mod corrections;
mod damage;
mod deletion;
mod documents;
mod durability;
mod erasure;
mod errors;
mod events;
mod files;
mod idempotency;
mod ids;
mod jwt;
mod keys;
mod kills;
mod ledger;
mod life;
mod limits;
#[cfg(target_os = "linux")]
mod memory;
mod migration;
mod observability;
mod one_pass;
#[cfg(unix)]
mod postgres;
mod process;
mod protected;
mod released;
#[cfg(unix)]
mod replicas;
mod resolution;
mod restore;
mod settings;
mod stream;
mod support;
mod time;
mod views;
mod wrong_starts;
