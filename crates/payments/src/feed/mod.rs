//! Everything that has happened, in one order.
//!
//! The feed stores no second copy of a payment. Its first event is its record in the ledger, wound back. Each later
//! one leaves a *pointer* there, under the event's own number, so that a reader finds it by going on. Only the changes
//! that people make have a list of their own, the [audit trail](trail), since they are kept for longer than payments.

mod cursor;
mod horizon;
mod reading;
pub(crate) mod trail;

pub use cursor::{Cursor, Position};
pub(crate) use horizon::Horizon;
pub use reading::{Candidates, Reading};
pub use trail::{Change, Setting};

use crate::{Amendment, Book, EventKind, Number, Statement};
use controls::ControlUsage;
use cursor::Timelines;
use serde::{Deserialize, Serialize};
use trail::Trail;
use window::{Millis, Name};

/// Who has sent a command. `None` if the service asks for no credentials.
pub type Actor = Option<Name>;

/// How an actor of `None` is shown.
pub const ANONYMOUS: &str = "anonymous";
/// The actor of what the service does by itself.
const SYSTEM: &str = "system";

/// What the book keeps for the feed, beside the ledger.
#[derive(Default)]
pub(crate) struct Feed {
    pub marks: Marks,
    pub trail: Trail,
}

/// This is a stored format.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Marks {
    /// The payments up to this event were decided in format 2, and are no events.
    pub start: Number,
    /// The last event that the log has fixed. Holds may have expired since, but a restart can put a write before those.
    pub settled: Position,
    timelines: Timelines,
}

/// Which events to find. Every filter that is given must match.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FeedQuery {
    /// Any of these.
    pub kinds: Kinds,
    /// The event's key, or one of its payment's.
    pub key: Option<Name>,
    /// The control that a change or a warning is about.
    pub control: Option<Name>,
    /// Newest first.
    pub is_backwards: bool,
    /// The most in a page.
    pub limit: usize,
}

/// What an event is about. Its number is stored, so new ones go last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Kind {
    Allowed,
    Denied,
    Recorded,
    Incremented,
    Captured,
    Voided,
    Expired,
    Reinstated,
    LimitApproached,
    ControlChanged,
    ControlDeleted,
    OverrideChanged,
    OverrideDeleted,
    BlockChanged,
    BlockDeleted,
    SettingsChanged,
    KeyReset,
    KeyErased,
    Cleared,
    BackupTaken,
}

/// A set of kinds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Kinds(u32);

/// One event, as a reader gets it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FeedEvent {
    /// Its place in the order.
    pub position: Position,
    /// By the book's clock.
    pub time: Millis,
    /// See [`Kind`].
    pub kind: Kind,
    /// Who has caused it.
    pub actor: Actor,
    /// What has happened.
    pub subject: Subject,
}

/// What an event carries.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Subject {
    /// The payment as the event left it.
    Payment(Box<Statement>),
    /// The counter as the payment before this event left it.
    Warning(Box<ControlUsage>),
    /// An entry of the audit trail.
    Change(Box<Change>),
}

/// Where a reader goes on, and what it has to be told.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Resumption {
    /// It has seen the events up to this one.
    pub position: Position,
    /// Its cursor was beyond that, among events that the storage has lost or renumbered.
    pub is_rewound: bool,
    /// Its cursor is of another storage, or of a branch of which this one has never heard.
    pub is_foreign: bool,
}

impl Marks {
    /// Whether its numbers are safe to compute with.
    pub fn is_sound(&self) -> bool {
        [self.start, self.settled.number, self.settled.step].into_iter().all(controls::is_in_range)
    }
}

impl Kinds {
    /// Every kind.
    pub const ALL: Self = Self(u32::MAX);
    /// Those that carry a payment.
    pub const OF_PAYMENTS: Self = Self((1 << Kind::LimitApproached as u32) - 1);

    /// Whether it has this one.
    pub fn has(self, kind: Kind) -> bool {
        self.meets(kind.into())
    }

    /// The same but for this one.
    pub fn without(self, kind: Kind) -> Self {
        Self(self.0 & !Self::from(kind).0)
    }

    fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl From<Kind> for Kinds {
    fn from(kind: Kind) -> Self {
        Self(1 << kind as u32)
    }
}

impl std::ops::BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Kind {
    /// In the order of their numbers.
    pub const ALL: [Self; 20] = {
        use Kind::*;
        [
            Allowed,
            Denied,
            Recorded,
            Incremented,
            Captured,
            Voided,
            Expired,
            Reinstated,
            LimitApproached,
            ControlChanged,
            ControlDeleted,
            OverrideChanged,
            OverrideDeleted,
            BlockChanged,
            BlockDeleted,
            SettingsChanged,
            KeyReset,
            KeyErased,
            Cleared,
            BackupTaken,
        ]
    };

    /// A clearing is a capture and a reversal a void, as the routes have it.
    fn of_amendment(amendment: &Amendment) -> Self {
        match amendment {
            Amendment::Captured(_) => Self::Captured,
            Amendment::Reported(event) if matches!(event.kind, EventKind::Clearing { .. }) => {
                Self::Captured
            }
            Amendment::Voided | Amendment::Reported(_) => Self::Voided,
            Amendment::Expired => Self::Expired,
            Amendment::Reinstated => Self::Reinstated,
            Amendment::Incremented { .. } => Self::Incremented,
            Amendment::Forced { .. } => Self::Allowed,
        }
    }
}

impl FeedEvent {
    fn new(position: Position, time: Millis, kind: Kind, actor: Actor, subject: Subject) -> Self {
        let is_own = matches!(kind, Kind::Expired | Kind::Reinstated | Kind::SettingsChanged);
        Self {
            position,
            time,
            kind,
            actor: if is_own { Some(SYSTEM.into()) } else { actor },
            subject,
        }
    }

    /// About the bytes that it takes in an answer.
    pub fn bytes(&self) -> usize {
        150 + self.actor.as_ref().map_or(0, Name::len)
            + match &self.subject {
                Subject::Payment(statement) => statement.bytes(),
                Subject::Warning(_) => 600,
                Subject::Change(change) => change.bytes(),
            }
    }
}

impl FeedQuery {
    fn wants_payments(&self) -> bool {
        self.control.is_none() && self.kinds.meets(Kinds::OF_PAYMENTS)
    }

    fn wants_warnings(&self) -> bool {
        self.kinds.has(Kind::LimitApproached)
    }

    fn wants_changes(&self) -> bool {
        self.kinds.meets(Kinds(u32::MAX << Kind::ControlChanged as u32))
    }

    fn matches(&self, FeedEvent { kind, subject, .. }: &FeedEvent) -> bool {
        let (keys, control) = match subject {
            Subject::Payment(statement) => (&statement.keys[..], None),
            Subject::Warning(usage) => (usage.key.as_slice(), Some(&usage.control)),
            Subject::Change(change) => {
                (change.key().map_or(&[][..], std::slice::from_ref), change.control())
            }
        };
        self.kinds.has(*kind)
            && self.key.iter().all(|key| keys.contains(key))
            && self.control.iter().all(|name| control == Some(name))
    }
}

impl Book {
    /// The position of the latest event.
    #[inline]
    pub(crate) fn head(&self) -> Position {
        match self.payments.scalars.last_event {
            0 => self.feed.trail.last(),
            last => Position::through(last).max(self.feed.trail.last()),
        }
    }

    /// Notes that the log has fixed every event so far.
    #[inline]
    pub fn settle(&mut self) {
        self.feed.marks.settled = self.head();
    }

    /// The last event that the log has fixed.
    #[inline]
    pub fn settled(&self) -> Position {
        self.feed.marks.settled
    }

    /// Whether there are later events than that.
    pub fn has_unsettled(&self) -> bool {
        self.head() > self.settled()
    }

    /// Begins a timeline after the last settled event. `id` must be drawn at random.
    pub fn begin_timeline(&mut self, id: u64) {
        self.feed.marks.timelines.begin(id, self.feed.marks.settled);
    }

    /// Lets the readers of a book that is given up for this one go on from where the two have parted.
    pub fn succeed(&mut self, other: &Self) {
        self.feed.marks.timelines.succeed(&other.feed.marks.timelines);
    }

    /// Gives a function that makes the cursor of any settled position.
    pub fn cursors(&self) -> impl Fn(Position) -> Cursor + use<> {
        let (timelines, identity) = (self.feed.marks.timelines.clone(), self.identity());
        move |position| Cursor { timeline: timelines.id_at(position) ^ identity, position, told: 0 }
    }

    /// Where the reader with this cursor goes on.
    pub fn resume(&self, cursor: &Cursor) -> Resumption {
        let end = self.feed.marks.timelines.end_of(cursor.timeline ^ self.identity());
        let position = end.unwrap_or_default().min(self.settled()).min(cursor.position);
        let is_rewound = position < cursor.position;
        Resumption { position, is_rewound, is_foreign: end.is_none() }
    }

    /// Tells the cursors of two storages apart.
    fn identity(&self) -> u64 {
        let [a, b, c, d, e, f, ..] = self.payments.digester.digest_bytes(b"feed");
        u64::from_le_bytes([a, b, c, d, e, f, 0, 0])
    }

    /// The last event that the query may match and that is no longer kept, and a figure that grows with each such loss.
    pub fn losses(&self, query: &FeedQuery) -> (Position, u64) {
        let payments = &self.payments;
        let of_ledger = payments.horizon.lost(payments.ledger_forgotten(self.steady_now()));
        let of_payments = [(of_ledger, true), (payments.scalars.last_lost_denial, false)];
        let numbers = of_payments.into_iter().filter_map(|(lost, is_of_ledger)| {
            let has_type = is_of_ledger || query.kinds.has(Kind::Denied);
            let of_warnings = query.wants_warnings().then_some(payments.scalars.last_warning);
            match query.wants_payments() && has_type {
                true => Some(lost),
                false => of_warnings.map(|last| lost.min(last)),
            }
        });
        let of_trail = query.wants_changes().then_some(self.feed.trail.lost);
        let all = numbers.map(|lost| (Position::first_of(lost), lost)).chain(of_trail);
        all.fold(Default::default(), |(last, sum), (own, count)| (last.max(own), sum + count))
    }
}
