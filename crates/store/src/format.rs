//! Commands and settings as bytes, in postcard's encoding.
//!
//! These types are the stored format. They are apart from the engine's so that those can change freely. A new command
//! goes at the end of [`StoredCommand`]; any other change needs a new [`VERSION`], and a migration.

use crate::Settings;
use crate::command::Command;
use controls::{Block, Conditions, Edit, Format2Definition, Format2Override, IfMatch, Zone};
use payments::{Approval, Correction, NetworkEvent, Page, Payment, RULES, Request, Slice};
use serde::{Deserialize, Serialize, Serializer};
use std::borrow::Cow;
use std::ops::Range;
use window::{
    Amount, Check, Config, Currency, Limit, Millis, Name, Names, Span, Timestamp, Transaction,
};

/// It covers commands, snapshots, and how a directory and Valkey arrange both.
pub(crate) const VERSION: u32 = 3;

/// A variant's number is stored, so new ones go last.
#[derive(Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "one exists at a time, on the stack")]
enum StoredCommand<'a, Transactions> {
    Record(Transactions),
    Check {
        transaction: StoredTransaction<'a>,
        limits: Vec<StoredLimit<'a>>,
        record_denied: bool,
    },
    Clear,
    Configure(StoredSettings),
    Probation {
        since: Millis,
    },
    Void {
        id: Name,
    },
    Capture {
        id: Name,
        amount: Option<Amount>,
    },
    Reset {
        key: Name,
    },
    Erase {
        key: Name,
    },
    DecideUnscreened(StoredRequest<'a>),
    Format2Edit(Format2Edit),
    Decide(StoredRequest<'a>),
    Edit(Cow<'a, Edit>),
    /// They belong to the command that follows.
    Conditions(Cow<'a, Conditions>),
    RecordKeyed(Transactions),
    /// Each as [`Payment::to_bytes`] gives it.
    Fetched(Vec<Vec<u8>>),
    Archived {
        through: u64,
    },
    /// A decision that is an increment, or may be allowed in part, or is forced.
    DecideOnTerms {
        request: StoredRequest<'a>,
        increments: Option<Name>,
        approval: StoredApproval,
    },
    Report {
        id: Name,
        #[serde(with = "payments::StoredEvent")]
        event: NetworkEvent,
    },
    Recount {
        numbers: Range<u64>,
        /// Each as [`Page::write`] gives it. They follow the command.
        pages: usize,
    },
    Leap {
        to: Millis,
    },
    Actor(Option<Name>),
    BeginTimeline(u64),
    Settle,
    BackupTaken,
}

#[derive(Serialize, Deserialize)]
enum StoredApproval {
    Whole,
    Partial,
    Forced(StoredTime),
    Granted(Amount),
}

/// No longer written.
#[derive(Serialize, Deserialize)]
enum Format2Edit {
    ReplaceAll { definitions: Vec<Format2Definition>, may_reset: bool, if_match: Option<IfMatch> },
    Put { definition: Format2Definition, may_reset: bool, if_match: Option<IfMatch> },
    Delete { name: Name, if_match: Option<IfMatch> },
    SetOverride { control: Name, key: Name, value: Format2Override, distinct_of: Option<Name> },
    RemoveOverride { control: Name, key: Name },
    Block { key: Name, block: Block },
    Unblock { key: Name },
    UpdateZones(Vec<Zone>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSettings {
    rules: u32,
    window_millis: u64,
    retention_millis: u64,
    resolution_millis: u64,
    coarsens_with_age: bool,
    id_retention_millis: u64,
    is_id_retention_given: bool,
    max_skew_millis: u64,
    memory_limit: u64,
    correction_period: Span,
    denials_kept: u64,
    denied_ids_kept: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredRequest<'a> {
    amount: Amount,
    currency: Option<Currency>,
    keys: Cow<'a, Names>,
    id: Cow<'a, Option<Name>>,
    hold_for: Option<Span>,
}

/// Serializes as a sequence of [`StoredTransaction`]s, without collecting them first.
struct Batch<'a>(&'a [Transaction]);

impl Serialize for Batch<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(StoredTransaction::of))
    }
}

#[derive(Serialize, Deserialize)]
struct StoredTransaction<'a> {
    amount: Amount,
    time: StoredTime,
    currency: Option<Currency>,
    keys: Cow<'a, Names>,
    id: Cow<'a, Option<Name>>,
}

#[derive(Serialize, Deserialize)]
enum StoredTime {
    Now,
    Number(i64),
    Date(i64),
}

#[derive(Serialize, Deserialize)]
struct StoredLimit<'a> {
    key: Option<Cow<'a, str>>,
    window_millis: u64,
    max_sum: Option<Amount>,
    max_count: Option<u64>,
}

pub(crate) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    // Room for most decisions.
    controls::to_bytes(value, Vec::with_capacity(192))
}

pub(crate) fn encode(command: &Command) -> Vec<u8> {
    to_bytes(&match command {
        Command::Record(transactions) => StoredCommand::Record(Batch(transactions)),
        Command::RecordKeyed(transactions) => StoredCommand::RecordKeyed(Batch(transactions)),
        Command::Check(check) => StoredCommand::Check {
            transaction: StoredTransaction::of(&check.transaction),
            limits: check.limits.iter().map(StoredLimit::of).collect(),
            record_denied: check.record_denied,
        },
        Command::Clear => StoredCommand::Clear,
        Command::Configure(settings) => StoredCommand::Configure((**settings).into()),
        Command::Probation { since } => StoredCommand::Probation { since: *since },
        Command::Correct(Correction::Void { id }) => StoredCommand::Void { id: id.clone() },
        Command::Correct(Correction::Capture { id, amount }) => {
            StoredCommand::Capture { id: id.clone(), amount: *amount }
        }
        Command::Correct(Correction::Reset { key }) => StoredCommand::Reset { key: key.clone() },
        Command::Erase(key) => StoredCommand::Erase { key: key.clone() },
        Command::Decide(request)
            if request.increments.is_none() && request.approval == Approval::Whole =>
        {
            StoredCommand::Decide(StoredRequest::of(request))
        }
        Command::Decide(request) => StoredCommand::DecideOnTerms {
            request: StoredRequest::of(request),
            increments: request.increments.clone(),
            approval: match request.approval {
                Approval::Whole => StoredApproval::Whole,
                Approval::Partial => StoredApproval::Partial,
                Approval::Forced(timestamp) => StoredApproval::Forced(StoredTime::of(timestamp)),
                Approval::Granted(amount) => StoredApproval::Granted(amount),
            },
        },
        Command::Correct(Correction::Report { id, event }) => {
            StoredCommand::Report { id: id.clone(), event: event.clone() }
        }
        Command::Edit(edit) => StoredCommand::Edit(Cow::Borrowed(edit)),
        Command::DecideUnscreened(request) => {
            StoredCommand::DecideUnscreened(StoredRequest::of(request))
        }
        Command::Fetched(found) => {
            StoredCommand::Fetched(found.iter().map(Payment::to_bytes).collect())
        }
        Command::Archived { through } => StoredCommand::Archived { through: *through },
        Command::Leap { to } => StoredCommand::Leap { to: *to },
        Command::Actor(actor) => StoredCommand::Actor(actor.clone()),
        Command::BeginTimeline(id) => StoredCommand::BeginTimeline(*id),
        Command::Settle => StoredCommand::Settle,
        Command::BackupTaken => StoredCommand::BackupTaken,
        Command::Recount(slice) => {
            let (numbers, pages) = (slice.numbers.clone(), slice.archived.len());
            let header: StoredCommand<'_, ()> = StoredCommand::Recount { numbers, pages };
            let mut bytes = to_bytes(&header);
            slice.archived.iter().for_each(|page| page.write(&mut bytes));
            return bytes;
        }
        Command::Conditional(conditional) => {
            let conditions = StoredCommand::<()>::Conditions(Cow::Borrowed(&conditional.1));
            return [to_bytes(&conditions), encode(&conditional.0)].concat();
        }
    })
}

/// `None` unless the bytes are commands that this release can decide, one after another.
pub(crate) fn decode(mut bytes: &[u8]) -> Option<Vec<Command>> {
    let read_all =
        |all: Vec<StoredTransaction<'_>>| all.into_iter().map(StoredTransaction::read).collect();
    let (mut commands, mut pending) = (Vec::new(), None);
    while !bytes.is_empty() {
        let (stored, rest): (StoredCommand<'_, Vec<StoredTransaction<'_>>>, _) =
            postcard::take_from_bytes(bytes).ok()?;
        bytes = rest;
        let command = match stored {
            StoredCommand::Record(all) => Command::Record(read_all(all)),
            StoredCommand::RecordKeyed(all) => Command::RecordKeyed(read_all(all)),
            StoredCommand::Check { transaction, limits, record_denied } => {
                Command::Check(Box::new(Check {
                    transaction: transaction.read(),
                    limits: limits.into_iter().map(StoredLimit::read).collect(),
                    record_denied,
                }))
            }
            StoredCommand::Clear => Command::Clear,
            StoredCommand::Configure(settings) if settings.rules > RULES => return None,
            StoredCommand::Configure(settings) => Command::Configure(Box::new(settings.into())),
            StoredCommand::Probation { since } => Command::Probation { since },
            StoredCommand::Void { id } => Command::Correct(Correction::Void { id }),
            StoredCommand::Capture { id, amount } => {
                Command::Correct(Correction::Capture { id, amount })
            }
            StoredCommand::Reset { key } => Command::Correct(Correction::Reset { key }),
            StoredCommand::Erase { key } => Command::Erase(key),
            StoredCommand::Decide(request) => Command::Decide(request.read()),
            StoredCommand::DecideOnTerms { request, increments, approval } => {
                let mut request = request.read();
                request.increments = increments;
                request.approval = match approval {
                    StoredApproval::Whole => Approval::Whole,
                    StoredApproval::Partial => Approval::Partial,
                    StoredApproval::Forced(time) => Approval::Forced(time.read()),
                    StoredApproval::Granted(amount) => Approval::Granted(amount),
                };
                Command::Decide(request)
            }
            StoredCommand::Report { id, event } => {
                Command::Correct(Correction::Report { id, event })
            }
            StoredCommand::Edit(edit) => Command::Edit(edit.into_owned().into()),
            StoredCommand::DecideUnscreened(request) => Command::DecideUnscreened(request.read()),
            StoredCommand::Format2Edit(edit) => edit.into(),
            StoredCommand::Fetched(found) => Command::Fetched(
                found.iter().map(|bytes| Payment::from_bytes(bytes)).collect::<Option<_>>()?,
            ),
            StoredCommand::Archived { through } => Command::Archived { through },
            StoredCommand::Leap { to } => Command::Leap { to },
            StoredCommand::Actor(actor) => Command::Actor(actor),
            StoredCommand::BeginTimeline(id) => Command::BeginTimeline(id),
            StoredCommand::Settle => Command::Settle,
            StoredCommand::BackupTaken => Command::BackupTaken,
            StoredCommand::Recount { numbers, .. } if numbers.is_empty() => return None,
            StoredCommand::Recount { numbers, pages } => {
                let archived = (0..pages).map(|_| Page::read(&mut bytes).filter(Page::is_sound));
                Command::Recount(
                    Slice { numbers, archived: archived.collect::<Option<_>>()? }.into(),
                )
            }
            StoredCommand::Conditions(_) if pending.is_some() => return None,
            StoredCommand::Conditions(conditions) => {
                pending = Some(conditions.into_owned());
                continue;
            }
        };
        commands.push(match (pending.take(), &command) {
            (None, _) => command,
            (
                Some(conditions),
                Command::Clear | Command::Correct(_) | Command::Erase(_) | Command::Edit(_),
            ) => command.under(conditions),
            (Some(_), _) => return None,
        });
    }
    pending.is_none().then_some(commands)
}

impl From<Format2Edit> for Command {
    fn from(stored: Format2Edit) -> Self {
        let (edit, if_match) = match stored {
            Format2Edit::ReplaceAll { definitions, may_reset, if_match } => {
                let definitions = definitions.into_iter().map(Into::into).collect();
                (Edit::ReplaceAll { definitions, may_reset }, if_match)
            }
            Format2Edit::Put { definition, may_reset, if_match } => {
                (Edit::Put { definition: definition.into(), may_reset }, if_match)
            }
            Format2Edit::Delete { name, if_match } => (Edit::Delete { name }, if_match),
            Format2Edit::SetOverride { control, key, value, distinct_of } => {
                (Edit::ReplaceOverrides { control, key, value: value.into(), distinct_of }, None)
            }
            Format2Edit::RemoveOverride { control, key } => {
                (Edit::RemoveOverride { control, key }, None)
            }
            Format2Edit::Block { key, block } => (Edit::ReplaceBlocks { key, block }, None),
            Format2Edit::Unblock { key } => (Edit::Unblock { key }, None),
            Format2Edit::UpdateZones(zones) => (Edit::UpdateZones(zones), None),
        };
        Self::Edit(edit.into()).under(Conditions { if_match, ..Conditions::default() })
    }
}

impl From<Settings> for StoredSettings {
    fn from(Settings { window, config, payments, is_id_retention_given }: Settings) -> Self {
        let millis = |span: Span| span.millis().unsigned_abs();
        Self {
            rules: payments.rules,
            window_millis: millis(window),
            retention_millis: millis(config.retention),
            resolution_millis: millis(config.resolution),
            coarsens_with_age: config.coarsens_with_age,
            id_retention_millis: millis(payments.id_retention),
            is_id_retention_given,
            max_skew_millis: millis(config.max_skew),
            memory_limit: config.memory_limit,
            correction_period: payments.correction_period,
            denials_kept: payments.denials_kept,
            denied_ids_kept: payments.denied_ids_kept,
        }
    }
}

impl From<StoredSettings> for Settings {
    fn from(stored: StoredSettings) -> Self {
        let mut config = Config::new(Span::from_millis(stored.retention_millis));
        config.resolution = Span::from_millis(stored.resolution_millis);
        config.coarsens_with_age = stored.coarsens_with_age;

        config.max_skew = Span::from_millis(stored.max_skew_millis);
        config.memory_limit = stored.memory_limit;
        Self {
            window: Span::from_millis(stored.window_millis),
            config,
            payments: payments::Config {
                id_retention: Span::from_millis(stored.id_retention_millis),
                correction_period: stored.correction_period,
                denials_kept: stored.denials_kept,
                denied_ids_kept: stored.denied_ids_kept,
                rules: stored.rules,
            },
            is_id_retention_given: stored.is_id_retention_given,
        }
    }
}

impl StoredTime {
    fn of(timestamp: Option<Timestamp>) -> Self {
        match timestamp {
            None => Self::Now,
            Some(Timestamp::Number(millis)) => Self::Number(millis),
            Some(Timestamp::Date(millis)) => Self::Date(millis),
        }
    }

    fn read(self) -> Option<Timestamp> {
        match self {
            Self::Now => None,
            Self::Number(millis) => Some(Timestamp::Number(millis)),
            Self::Date(millis) => Some(Timestamp::Date(millis)),
        }
    }
}

impl<'a> StoredTransaction<'a> {
    fn of(Transaction { amount, timestamp, currency, keys, id }: &'a Transaction) -> Self {
        Self {
            amount: *amount,
            time: StoredTime::of(*timestamp),
            currency: *currency,
            keys: Cow::Borrowed(keys),
            id: Cow::Borrowed(id),
        }
    }

    fn read(self) -> Transaction {
        Transaction {
            amount: self.amount,
            timestamp: self.time.read(),
            currency: self.currency,
            keys: self.keys.into_owned(),
            id: self.id.into_owned(),
        }
    }
}

impl<'a> StoredRequest<'a> {
    fn of(request: &'a Request) -> Self {
        let Transaction { amount, currency, keys, id, .. } = request.transaction();
        Self {
            amount: *amount,
            currency: *currency,
            keys: Cow::Borrowed(keys),
            id: Cow::Borrowed(id),
            hold_for: request.hold_for(),
        }
    }

    fn read(self) -> Box<Request> {
        Request::new(
            self.id.into_owned(),
            self.amount,
            self.currency,
            self.keys.into_owned(),
            self.hold_for,
        )
        .into()
    }
}

impl<'a> StoredLimit<'a> {
    fn of(limit: &'a Limit) -> Self {
        Self {
            key: limit.key.as_deref().map(Cow::from),
            window_millis: limit.window.millis().unsigned_abs(),
            max_sum: limit.max_sum,
            max_count: limit.max_count,
        }
    }

    fn read(self) -> Limit {
        Limit {
            key: self.key.map(Cow::into_owned),
            window: Span::from_millis(self.window_millis),
            max_sum: self.max_sum,
            max_count: self.max_count,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_keep_their_bytes() {
        let nanos = |nanos| Amount::from_nanos(nanos).unwrap();
        let full = Transaction {
            amount: nanos(-2),
            timestamp: Some(Timestamp::Date(3)),
            currency: "EUR".parse().ok(),
            keys: Names::from_iter(["k".into()]),
            id: Some("i".into()),
        };
        let limit = Limit {
            key: Some("k".into()),
            window: Span::from_millis(9),
            max_sum: Some(nanos(4)),
            max_count: Some(5),
        };
        let check = Check {
            transaction: Transaction::new(nanos(1)),
            limits: vec![limit],
            record_denied: true,
        };
        let commands =
            vec![Command::Record(vec![full]), Command::Check(check.into()), Command::Clear];
        let bytes = b"\0\x01\x03\x02\x06\x01EUR\x01\x01k\x01\x01i\x01\x02\0\0\0\0\x01\x01\x01k\x09\x01\x08\x01\x05\x01\x02";
        assert_eq!(commands.iter().flat_map(encode).collect::<Vec<_>>(), bytes);
        assert_eq!(decode(bytes), Some(commands));
        assert_eq!(decode(&bytes[..5]), None);
    }

    #[test]
    fn edits_and_decisions_of_format_2_keep_their_meaning() {
        let if_match = Some(IfMatch::Revisions(vec![7]));
        let block = Block { reason: None, until: Some(1) };
        let keys = ["c:".into()].into_iter().collect();
        let commands = vec![
            Command::Edit(Edit::Delete { name: "a".into() }.into())
                .under(Conditions { if_match, ..Conditions::default() }),
            Command::Edit(Edit::ReplaceBlocks { key: "k".into(), block }.into()),
            Command::DecideUnscreened(
                Request::new(None, Amount::default(), None, keys, None).into(),
            ),
        ];
        let bytes = b"\x0a\x02\x01a\x01\x01\x01\x07\x0a\x05\x01k\0\x01\x02\x09\0\0\x01\x02c:\0\0";
        assert_eq!(decode(bytes).as_ref(), Some(&commands));
        // An undo stores them again.
        assert_eq!(decode(&commands.iter().flat_map(encode).collect::<Vec<_>>()), Some(commands));
    }

    #[test]
    fn conditions_need_one_command_that_can_have_them() {
        let conditions = Conditions { if_absent: true, ..Conditions::default() };
        let clear = Command::Clear.under(conditions.clone());
        let bytes = encode(&clear);
        assert_eq!(decode(&bytes), Some(vec![clear.clone()]));
        assert_eq!(decode(&bytes[..bytes.len() - 1]), None);
        for command in [clear, Command::Record(Vec::new())] {
            assert_eq!(decode(&encode(&command.under(conditions.clone()))), None);
        }
    }

    #[test]
    fn a_switch_to_later_rules_is_not_followed() {
        let settings = crate::GivenSettings::default().or_defaults();
        for (rules, is_followed) in [(RULES, true), (RULES + 1, false)] {
            let switch = Command::Configure(Box::new(Settings {
                payments: payments::Config { rules, ..settings.payments },
                ..settings
            }));
            assert_eq!(decode(&encode(&switch)), is_followed.then(|| vec![switch]));
        }
    }
}
