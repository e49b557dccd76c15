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
//!
//! # How it works
//!
//! The folders of `window` are its layers, from the bottom up: `value`, `budget`, `series` and `percentiles`, `table`, then
//! `engine` and `snapshot`.
//!
//! A *series* holds the transactions of one key, or of one currency's total. It starts as a list of 13-byte pairs of time
//! and amount. An amount is an `i128` of billionths, but a series stores only 61 bits until an amount does not fit.
//!
//! At 33 live transactions, a series becomes a ring of 17 buckets. Sixteen buckets cover the retention, and the seventeenth
//! is there because a window seldom starts at a bucket's edge. Crowded buckets split sixteen ways, down to the smallest,
//! which are called *cells*. For a retention of one minute:
//!
//! ```text
//! ring     | 4096 ms | 4096 ms | 4096 ms | …      each caches its sum, count and extremes
//!            └ up to 32 plain pairs, or else 16 buckets of 256 ms
//!                                            └ likewise, down to cells of 1 ms
//! ```
//!
//! - A **write** updates one bucket per level.
//! - A **read** merges the whole buckets in its window, and descends only at the edge. That is at most 17 merges plus 32
//!   per level, whatever the traffic.
//! - **Expiry** drops buckets and subtracts nothing, so the minimum and maximum stay exact.
//! - A **void** subtracts along one path. A cell lists the amounts that can still be corrected, so the next extreme is exact.
//! - With **`--resolution auto`**, sixteen cells merge into one as they age. A read always rounds its edge to the width
//!   that is due at that age, so no answer depends on whether the merge has happened yet.
//!
//! **Percentiles** come from one histogram per second of a total, with 64 bins for each doubling of the amount. Long
//! retentions also keep one per 64 seconds, one per 64 of those, and so on, so that a read merges few. Under `auto`,
//! histograms merge in pairs as they age, so a percentile's window may be a thousandth too long.
//!
//! **Keys** lie in a slab of 72-byte slots, each with space for a short name and three transactions. A hash index finds a
//! key's slot, and an expiry wheel lists the keys that have something to free in each second.
//!
//! The indexes of keys and ids each have 1,024 parts, so that growing one causes no pause. They hash with SipHash, under a
//! secret that is part of the state. A write mostly waits for memory, so it first loads the places of all its keys, one
//! level at a time, and the processor overlaps those waits.
//!
//! **Top keys** come from one walk over the slab for all waiting callers, which reads each key once for each window.
//!
//! **Memory** is booked where it is allocated, under the second when it expires. Admission compares that sum with one rough
//! estimate of what a write adds. The allocator's own figure would need less code, but it could not say when memory returns,
//! nor how much of it denied attempts hold.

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
pub use engine::{END_OF_TIME, Engine, Usage};
pub use percentiles::Distribution;
pub use snapshot::{Format2Id, Loaded, Loader, SnapshotStep, UnreadableSnapshot, require};
pub use table::Handle;
pub use value::amount::{Amount, AmountError};
pub use value::currency::{Currency, CurrencyError};
pub use value::decimal::Decimal;
pub use value::number_text::whole_number;
pub use value::summary::Summary;
pub use value::time::{Millis, Span, SpanError, TimeUnit, Timestamp};
pub use value::transaction::{Name, Names, Scope, Transaction};
