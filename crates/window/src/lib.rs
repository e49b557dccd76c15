//! Exact sum, average, maximum, minimum and count over a sliding window of time.
//!
//! The crate has no clock, I/O or threads: time is an argument. A write has two steps. The [`Engine`] *decides*
//! it against its state, which changes nothing and gives a [`Fact`]; then it *applies* the fact. Whoever keeps
//! the facts can rebuild the engine by applying them again.
//!
//! ```
//! use window::{Config, Engine, Span, Transaction};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let minute = Span::from_secs(60);
//! let mut engine = Engine::new(Config::new(minute));
//! engine.advance(1_800_000_000_000);
//! for amount in ["0.1", "0.2"] {
//!     let decision = engine.decide(vec![Transaction::new(amount.parse()?)])?;
//!     decision.fact.iter().for_each(|fact| engine.apply(fact));
//! }
//! assert_eq!(engine.read(minute)?.sum().to_string(), "0.3");
//!
//! engine.advance(1_800_000_060_000);
//! assert_eq!(engine.read(minute)?.count(), 0);
//! # Ok(())
//! # }
//! ```

mod amount;
mod bucket;
mod config;
mod decide;
mod decimal;
mod engine;
mod fact;
mod number_text;
mod ring;
mod sparse;
mod summary;
mod time;
mod transaction;

pub use amount::{Amount, AmountError};
pub use config::Config;
pub use decide::{Decision, Reason, Refusal, Tally};
pub use decimal::Decimal;
pub use engine::{ClockMove, Engine, WindowTooLong};
pub use fact::{Fact, Record};
pub use number_text::whole_number;
pub use summary::Summary;
pub use time::{Millis, Span, SpanError, TimeUnit, Timestamp};
pub use transaction::Transaction;
