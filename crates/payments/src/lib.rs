//! The one record of a payment: its id, status, hold and corrections.
//!
//! Like `window` and `controls`, the crate has no clock, I/O or threads. A [`Book`] *decides* a command, which changes
//! nothing and gives an [`Event`]. [Applying](Book::apply) that changes the payment's record, and the two views of the
//! payments: the statistics and the controls' counters.
//!
//! ```
//! use payments::{Book, Config, Correction};
//! use window::{Engine, Scope, Span, Transaction};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let minute = Span::from_secs(60);
//! let mut book = Book::new(Engine::new(window::Config::new(minute)), Config::default());
//! let payment = Transaction { id: Some("pay_1".into()), ..Transaction::new("500".parse()?) };
//! let (_, recorded) = book.record(vec![payment])?;
//! recorded.iter().for_each(|event| book.apply(event));
//!
//! let capture = Correction::Capture { id: "pay_1".into(), amount: Some("420".parse()?) };
//! book.correct(&capture)?.iter().for_each(|event| book.apply(event));
//! assert_eq!(book.engine.read(Scope::default(), minute)?.sum().to_string(), "420");
//! # Ok(())
//! # }
//! ```

// From the bottom up.
mod command;
mod config;
mod fault;
mod payment;

mod life;

mod format;
mod page;
mod resets;
mod retiming;
mod table;
mod tags;

mod event;
mod payments;

mod archive;
mod awaited;
mod book;
mod feed;
mod replay;
mod search;
mod snapshot;

pub use archive::{Archive, Unarchived};
pub use book::{Book, Rewind, Slice, Usage};
pub use command::{Approval, Correction, Request, WriteCounts};
pub use config::{Config, RULES};
pub use event::{Decision, Event, Recording};
pub use fault::{CorrectionFault, DecisionFault, IncrementFault, Refusal};
pub use feed::{
    ANONYMOUS, Actor, Candidates, Change, Cursor, FeedEvent, FeedQuery, Kind, Kinds, Position,
    Reading, Resumption, Setting, Subject,
};
pub use format::StoredEvent;
pub use life::{Amendment, EventKind, MAX_EVENTS, NetworkEvent, Status};
pub use page::Page;
pub use payment::{MAX_ID_CHARS, Number, Payment};
pub use payments::Found;
pub use replay::{LaterEvent, Outcome, PastPayment, Replay};
pub use search::{
    Entries, Entry, Excerpt, Query, Scan, Sequel, Statement, Stretch, UnknownControl,
};
pub use snapshot::{Loader, Snapshot};
