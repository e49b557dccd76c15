//! Exact sum, average, maximum, minimum and count over a sliding window of time.
//!
//! The crate has no clock, I/O or threads: time is an argument. It knows no ids either. Whoever keeps the transactions
//! tells the [`Engine`] what to [add](Engine::add), and which amount has [changed](Engine::change).
//!
//! ```
//! use window::{Config, Engine, Scope, Span, Transaction};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let minute = Span::from_secs(60);
//! let mut engine = Engine::new(Config::new(minute));
//! engine.advance(1_800_000_000_000);
//! for amount in ["0.1", "0.2"] {
//!     engine.add(&Transaction::new(amount.parse()?), false);
//! }
//! assert_eq!(engine.read(Scope::default(), minute)?.sum().to_string(), "0.3");
//!
//! engine.advance(1_800_000_060_000);
//! assert_eq!(engine.read(Scope::default(), minute)?.count(), 0);
//! # Ok(())
//! # }
//! ```

// From the bottom up. Each layer knows only those before it, except that tables tell a snapshot of their changes.
mod value;

mod config;
mod timeline;

mod budget;

mod percentiles;
mod series;

mod table;

mod engine;
mod snapshot;

pub use config::Config;
pub use engine::add::Handles;
pub use engine::check::{Check, Exceeded, Limit, LimitState, Verdict};
pub use engine::correct::Counted;
pub use engine::history::{HistoryFault, Point};
pub use engine::leaderboard::Ranking;
pub use engine::placement::Placement;
pub use engine::refusal::{LimitFault, TransactionFault, WindowTooLong};
pub use engine::top::{SharedTopScan, TopQuery};
pub use engine::{Engine, Usage};
pub use percentiles::Distribution;
pub use snapshot::{Format2Id, Loaded, Loader, SnapshotStep, UnreadableSnapshot};
pub use table::Handle;
pub use value::amount::{Amount, AmountError};
pub use value::currency::{Currency, CurrencyError};
pub use value::decimal::Decimal;
pub use value::number_text::whole_number;
pub use value::summary::Summary;
pub use value::time::{Millis, Span, SpanError, TimeUnit, Timestamp};
pub use value::transaction::{Name, Names, Scope, Transaction};
