//! Random operations against the engine and a naive list. A failure names the seed that replays it.
#![allow(clippy::unwrap_used, reason = "test helpers fail by panicking")]

mod aging;
mod edges;
mod memory;
mod naive;
mod pair;
mod random;
mod snapshots;
#[path = "../support/mod.rs"]
mod support;
mod views;
