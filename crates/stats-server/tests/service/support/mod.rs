//! Servers to test against, and a client that holds every answer to the contract.

mod client;
mod conformance;
mod process;
mod service;

pub use client::{Answer, Client};
pub use conformance::{DOCUMENT, resolve};
pub use process::{Process, binary};
pub use service::{NOW, Service, load_settings};
