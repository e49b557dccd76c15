//! What the log holds: changes that are asked for, and not yet decided.

use crate::{Settings, batch_key};
use controls::{Conditions, Edit, EditFault, Edited, KeyInUse, Ruling, Unmet};
use payments::{
    Actor, Correction, CorrectionFault, DecisionFault, EventKind, NetworkEvent, Number, Payment,
    Refusal, Request, Slice, WriteCounts,
};
use std::borrow::Cow;
use window::{Check, Millis, Name, Transaction, Verdict};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Command {
    Record(Vec<Transaction>),
    /// A batch with ids from [its idempotency key](crate::batch_key).
    RecordKeyed(Vec<Transaction>),
    Check(Box<Check>),
    Clear,
    Configure(Box<Settings>),
    /// Begins or prolongs a [`Probation`](crate::machine::Probation).
    Probation {
        since: Millis,
    },
    Correct(Correction),
    /// Resets the key, and has its text leave the storage.
    Erase(Name),
    Decide(Box<Request>),
    Edit(Box<Edit>),
    /// A decision that format 2 logged. It was answered without [screening](controls::Controls::screen).
    DecideUnscreened(Box<Request>),
    /// A clear, a correction, an erasure or an edit, with [conditions](Self::under).
    Conditional(Box<(Command, Conditions)>),
    /// What the ledger had for the ids of the commands after it in the same entry. Whoever replays those need not ask it.
    Fetched(Vec<Payment>),
    /// The ledger has every change up to this event, so those payments can leave memory.
    Archived {
        through: Number,
    },
    /// The next stretch of history, for the controls that are being counted from it.
    Recount(Box<Slice>),
    /// The time is about to jump this far, which may be wrong. Its own entry has the time before that.
    Leap {
        to: Millis,
    },
    /// Who has sent the commands after it. An entry begins and ends with nobody.
    Actor(Actor),
    /// The feed begins a timeline with this id.
    BeginTimeline(u64),
    /// It only has the log fix the events that time has brought.
    Settle,
    BackupTaken,
}

/// What to tell the sender. Each kind of command fills in its own part.
#[derive(Default)]
pub(crate) struct Outcome {
    pub tally: WriteCounts,
    pub verdict: Verdict,
    pub correction_fault: Option<CorrectionFault>,
    /// A clearing or a reversal waits for its payment.
    pub is_awaited: bool,
    /// Boxed, so that other writes do not carry its size.
    pub of_controls: Option<Box<ControlsOutcome>>,
}

pub(crate) enum ControlsOutcome {
    Decided(Result<Ruling, DecisionFault>),
    Edited(Result<Edited, EditFault>),
    KeyInUse(KeyInUse),
    Unmet(Unmet),
}

impl Outcome {
    pub fn if_met(self) -> Result<Self, Unmet> {
        match self.of_controls.as_deref() {
            Some(ControlsOutcome::Unmet(unmet)) => Err(*unmet),
            _ => Ok(self),
        }
    }
}

impl From<ControlsOutcome> for Outcome {
    fn from(outcome: ControlsOutcome) -> Self {
        Self { of_controls: Some(Box::new(outcome)), ..Self::default() }
    }
}

pub(crate) type Decided = Result<Outcome, Refusal>;

impl Command {
    /// The same, to be made only if the conditions hold at its place in the log. The preconditions of a clear are about
    /// the list of controls.
    pub fn under(self, conditions: Conditions) -> Self {
        if conditions == Conditions::default() {
            self
        } else {
            Self::Conditional(Box::new((self, conditions)))
        }
    }

    pub fn without_conditions(&self) -> &Self {
        if let Self::Conditional(conditional) = self { &conditional.0 } else { self }
    }

    /// The transactions that it may record.
    pub fn transactions(&self) -> &[Transaction] {
        match self {
            Self::Record(transactions) | Self::RecordKeyed(transactions) => transactions,
            Self::Check(check) => std::slice::from_ref(&check.transaction),
            Self::Decide(request) | Self::DecideUnscreened(request) => {
                std::slice::from_ref(request.transaction())
            }
            _ => &[],
        }
    }

    /// The ids whose earlier payments it depends on.
    pub fn ids(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let corrected = match self.without_conditions() {
            Self::Correct(correction) => correction.id(),
            Self::Decide(request) => request.increments.as_ref(),
            _ => None,
        };
        let keyed =
            if let Self::RecordKeyed(transactions) = self { &transactions[..] } else { &[] };
        let own = self.transactions().iter().filter_map(|each| each.id.as_ref()).chain(corrected);
        own.map(|id| id.as_str().into()).chain(
            keyed.iter().filter_map(batch_key::counterpart).map(|id| id.into_string().into()),
        )
    }

    /// Whether a full storage must take it all the same. These are small, and may be what frees space or stops a
    /// stolen card.
    pub fn is_urgent(&self) -> bool {
        self.is_block()
            || matches!(
                self.without_conditions(),
                Self::Clear
                    | Self::Configure(_)
                    | Self::Probation { .. }
                    | Self::Leap { .. }
                    | Self::Erase(_)
                    | Self::Archived { .. }
            )
    }

    /// Whether what has been read of the ledger's archive before it no longer holds after it.
    pub fn is_barrier(&self) -> bool {
        matches!(
            self.without_conditions(),
            Self::Archived { .. } | Self::Erase(_) | Self::Clear | Self::Configure(_)
        )
    }

    /// Nobody waits for the outcome of these.
    pub fn is_marker(&self) -> bool {
        matches!(self, Self::Actor(_) | Self::BeginTimeline(_))
    }

    /// Otherwise it gives an event of the feed only where there are controls.
    pub fn may_give_events(&self) -> bool {
        !matches!(
            self,
            Self::Record(_)
                | Self::RecordKeyed(_)
                | Self::Check(_)
                | Self::Probation { .. }
                | Self::Actor(_)
        )
    }

    /// The name of a change. Snapshots hold digests of these, so they must never change.
    pub fn operation(&self) -> Option<&'static str> {
        Some(match self {
            Self::Correct(
                Correction::Capture { .. }
                | Correction::Report {
                    event: NetworkEvent { kind: EventKind::Clearing { .. }, .. },
                    ..
                },
            ) => "capture",
            Self::Correct(Correction::Void { .. } | Correction::Report { .. }) => "void",
            Self::Correct(Correction::Reset { .. }) => "reset",
            Self::Erase(_) => "erase",
            Self::Clear => "clear",
            Self::Edit(edit) => match **edit {
                Edit::ReplaceAll { .. } | Edit::UpdateZones(_) => "replace-controls",
                Edit::Put { .. } => "put-control",
                Edit::Delete { .. } => "delete-control",
                Edit::SetOverride { .. } | Edit::ReplaceOverrides { .. } => "put-override",
                Edit::SetOverrides { .. } => "post-overrides",
                Edit::RemoveOverride { .. } | Edit::RemoveTemporaryOverride { .. } => {
                    "delete-override"
                }
                Edit::Block { .. } | Edit::ReplaceBlocks { .. } => "block",
                Edit::Unblock { .. } | Edit::RemoveTemporaryBlock { .. } => "unblock",
            },
            Self::BackupTaken => "backup",
            _ => return None,
        })
    }

    pub fn is_block(&self) -> bool {
        matches!(self.without_conditions(), Self::Edit(edit) if matches!(**edit, Edit::Block { .. }))
    }
}
