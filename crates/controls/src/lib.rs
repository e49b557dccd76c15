//! Stored limits on payments: definitions, calendars, counters and decisions.
//!
//! Like `window`, the crate has no clock, I/O or threads. [`Controls::judge`] changes nothing, and
//! [`Controls::commit`] then counts what it found. Whoever keeps the payments tells it of each [change](Controls::change).
//!
//! ```
//! use controls::{Ceilings, Controls, Definition, Edit, Precedent, Window};
//! use window::Transaction;
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let mut controls = Controls::new([7; 16], 1_800_000_000_000);
//! let definition = Definition {
//!     name: "hourly-spend".into(),
//!     per: Some("card".into()),
//!     window: Some(Window::Sliding("1h".parse()?)),
//!     ceilings: Ceilings { max_sum: Some("500".parse()?), ..Ceilings::default() },
//!     ..Definition::default()
//! };
//! controls.edit(&Edit::Put { definition, may_reset: false })?;
//! let keys = ["card:81".into()].into_iter().collect();
//! let payment = Transaction { keys, ..Transaction::new("300".parse()?) };
//! for is_allowed in [true, false] {
//!     let judgement = controls.judge(&payment, controls.now(), Precedent::None, Default::default());
//!     assert_eq!(judgement.ruling.is_allowed(), is_allowed);
//!     controls.commit(&payment, &judgement, 0);
//! }
//! # Ok(())
//! # }
//! ```
//!
//! The serde form of the types here is a stored format: snapshots and the log hold it in postcard's encoding. A new
//! variant goes at the end of its enum, and any other change needs a migration.
//!
//! # How it works
//!
//! A control needs no extremes or percentiles, so it uses 56-byte counters in place of series.
//!
//! | Part | How it is kept | Why |
//! | --- | --- | --- |
//! | Counters | One table per control, indexed by a secret 80-bit digest of the key | There is no key text to erase, and an ended period is swept a part at a time. |
//! | A sliding window | Up to 256 transactions packed, the first few in the counter itself. Past that, the newest 1,000 instants exactly, and older ones in 1,000 steps. | Most keys need no allocation, and a flooded key has bounded memory. |
//! | The tables of counters | Probed linearly, so a digest alone gives an item's place | A decision loads all of its places together, and waits for memory about once. |
//! | The list of controls | Indexed by the rarest key, kind or currency that each requires | A decision looks only at controls that may apply. |
//! | Tallies | How often each control applied and was exceeded, as part of the state | Replicas and restarts show the same figures. |
//! | Time zones | Each calendar stores its zone's rules, which travel in the log | Replicas with different zone data agree. |
//!
//! **A recount** fills a *draft* of the control, while the earlier version decides. New payments and corrections go to both.
//! History comes newest first, in slices of the ledger that are commands in the log. So every replica switches at the same
//! entry, and a restart carries on. It ends once the window is covered. Under load, slices shrink to leave decisions half the time.
//!
//! **A snapshot** of the controls is a cheap clone. Large tables consist of shared parts, and a part is copied only if it
//! changes before the snapshot has written it. Counters have a cheaper way, in `table/counter_shard.rs`.

// From the bottom up.
mod bounds;
mod definition;
mod digester;
mod encoding;
mod ruling;

mod contribution;
mod counter;
mod leaps;
mod periods;
mod table;

mod history;

mod control;

mod index;
mod keys;
mod kinds;

mod state;

pub use bounds::{is_in_range, read_in_range};
pub use contribution::{Contribution, Contributions, Counted, CountedKey, Share};
pub use control::{Listed, Tally};
pub use definition::{
    Calendar, Ceilings, Counts, Definition, Flaw, KeyList, Mode, OtherCurrencies, Override,
    OwnCalendar, Unit, UnknownZone, Window, Zone,
};
pub use digester::{Digest, Digester, KeyDigest};
pub use encoding::{put, take, to_bytes};
pub use keys::EVERYONE;
pub use leaps::{Closure, Leaps, SHORTEST_LEAP};
pub use ruling::{BLOCK, ControlUsage, Grounds, Reasons, Ruling};
pub use state::{
    Block, Conditions, Controls, Edit, EditFault, Edited, Format2Definition, Format2Override,
    Format2Part, IfMatch, Judgement, KeyInUse, KeyUsage, KeyView, KeyedChange, Loader,
    MAX_CONTROLS, NewOverride, Occasion, Past, Precedent, ScreenFault, Snapshot, Terms, Unmet,
    UsageWindow, View, Watch,
};
pub use table::{Layers, MAX_RECEIPTS, Page};
