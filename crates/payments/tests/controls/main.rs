//! Random operations against the controls and a naive model. A failure names the seed that replays it.
#![allow(clippy::unwrap_used, reason = "test helpers fail by panicking")]

mod busy;
mod cases;
mod makeup;
mod naive;
mod pair;
mod random;
#[path = "../support/mod.rs"]
mod support;
mod twins;
