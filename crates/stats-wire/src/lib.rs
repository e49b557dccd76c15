//! The contract's scalar types that a generator would turn into floats.
//!
//! Each is read from, or written as, its exact JSON text. What spellings are allowed is for the schema to say;
//! these types only give the allowed ones their value.
//!
//! Ids, keys and names are the engine's own compact types, so they reach it without a copy.

mod control_window;
mod count;
mod duration;
mod figure;
mod idempotency_key;
mod other_currencies;
mod parsed;
mod scalar;
mod time;
mod timestamp;

pub use control_window::{Calendar, CalendarWindow, ControlWindow};
pub use count::{Count, DistinctCount, StartDay};
pub use duration::{Duration, LimitWindow};
pub use figure::{Figure, FigureText};
pub use idempotency_key::IdempotencyKey;
pub use other_currencies::OtherCurrencies;
pub use parsed::{Amount, Currency, Cursor, Parsed};
pub use serde_json::Value as EventSubject;
pub use time::{Time, Until};
pub use timestamp::{Instant, Timestamp};
pub use window::{
    Name as ControlName, Name as DeniedBy, Name as Id, Name as Key, Name as Kind, Names as Keys,
};
