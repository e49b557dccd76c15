//! The contract's scalar types that a generator would turn into floats.
//!
//! Each is read from, or written as, its exact JSON text. What spellings are allowed is for the schema to say;
//! these types only give the allowed ones their value.

mod amount;
mod figure;
mod scalar;
mod timestamp;

pub use amount::Amount;
pub use figure::{Figure, FigureText};
pub use timestamp::Timestamp;

/// The schema `Count`.
pub type Count = u64;
