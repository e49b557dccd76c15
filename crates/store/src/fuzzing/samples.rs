//! Short histories that between them leave every kind of stored thing.

use crate::GivenSettings;
use crate::command::Command;
use crate::machine::Machine;
use controls::{
    Block, Calendar, Ceilings, Conditions, Counts, Definition, Edit, IfMatch, Override, Unit,
    Window, Zone,
};
use payments::{Approval, Correction, EventKind, NetworkEvent, Request};
use window::{Amount, Check, Engine, Limit, Millis, Span, Timestamp, Transaction};

pub(super) const START: Millis = 1_800_000_000_000;
pub(super) const CARD: &str = "card:1";
const MINUTE: Span = Span::from_secs(60);

pub(super) fn empty_machine() -> Machine {
    let settings = GivenSettings::default().or_defaults();
    Machine::new(Engine::with_secret(settings.config, [7; 16]), settings)
}

pub(super) fn histories() -> Vec<Vec<Command>> {
    let crowd = |amount| Command::Record(vec![Transaction { id: None, ..payment("", amount) }; 34]);
    let old =
        Transaction { timestamp: Some(Timestamp::Date(START - 600_000)), ..payment("a", "5") };
    let zone = Zone::named("Antarctica/Troll").unwrap();
    vec![
        vec![
            record("a", "5"),
            check("b"),
            Command::Correct(Correction::Reset { key: CARD.into() }),
        ],
        vec![record("a", "5"), crowd("7"), Command::Probation { since: START }],
        vec![configure(3_600, true), Command::Record(vec![old]), crowd("1e17")],
        under_control(Window::Sliding(MINUTE), Counts::Approved),
        under_control(
            Window::Calendar(Calendar { unit: Unit::Day, zone, start_day: 1 }),
            Counts::Attempts,
        ),
        later_commands().into_iter().chain([Command::Clear]).collect(),
    ]
}

/// They meet the ids, keys and control of the histories.
pub(super) fn later_commands() -> Vec<Command> {
    vec![
        Command::BeginTimeline(7),
        Command::Actor(Some("ann".into())),
        check("c"),
        Command::RecordKeyed(vec![payment(&"k".repeat(130), "1")]),
        decide("a", "5", None),
        decide("d", "1", Some(MINUTE)),
        decide("e", "999", None),
        Command::Correct(Correction::Capture { id: "b".into(), amount: "2".parse().ok() }),
        on_terms("i", Some("d"), Approval::Partial),
        report("d", EventKind::Clearing { amount: Amount::default(), is_final: false }),
        report("e", EventKind::Clearing { amount: Amount::default(), is_final: true }),
        report("early", EventKind::Reversal),
        on_terms("g", None, Approval::Forced(Some(Timestamp::Date(START - 5)))),
        Command::Correct(Correction::Void { id: "a".into() }),
        put(Window::Sliding(MINUTE), Counts::Attempts),
        configure(600, false),
        Command::Archived { through: 1 },
        Command::BackupTaken,
        Command::Settle,
        Command::Erase("shop:1".into()),
        Command::Edit(Edit::RemoveTemporaryBlock { key: "card:2".into() }.into())
            .under(Conditions { if_match: Some(IfMatch::Any), ..keyed() }),
    ]
}

fn under_control(window: Window, counts: Counts) -> Vec<Command> {
    let until = Some(START + 90_000);
    let value = Override {
        ceilings: Ceilings { max_count: Some(3), ..Ceilings::default() },
        until,
        ..Override::default()
    };
    let (control, key) = ("limit".into(), CARD.into());
    vec![
        put(window, counts),
        Command::Edit(Edit::SetOverride { control, key, value, distinct_of: None }.into()),
        Command::Edit(
            Edit::Block { key: "card:2".into(), block: Block { reason: None, until } }.into(),
        ),
        Command::Edit(Edit::Block { key: "card:2".into(), block: Block::default() }.into())
            .under(keyed()),
        decide("a", "5", None),
        Command::Correct(Correction::Capture { id: "a".into(), amount: None }).under(keyed()),
        decide("b", "6", Some(Span::from_millis(1))),
        decide("f", "7", Some(MINUTE)),
        decide("g", "999", None),
    ]
}

fn keyed() -> Conditions {
    Conditions { idempotency_key: Some("k".into()), ..Conditions::default() }
}

fn payment(id: &str, amount: &str) -> Transaction {
    let keys = [CARD.into(), "shop:1".into()].into_iter().collect();
    Transaction { keys, id: Some(id.into()), ..Transaction::new(amount.parse::<Amount>().unwrap()) }
}

fn record(id: &str, amount: &str) -> Command {
    Command::Record(vec![Transaction { currency: "EUR".parse().ok(), ..payment(id, amount) }])
}

fn check(id: &str) -> Command {
    let limit = Limit {
        key: Some(CARD.into()),
        window: MINUTE,
        max_sum: "9".parse().ok(),
        max_count: Some(9),
    };
    Command::Check(
        Check { transaction: payment(id, "3"), limits: vec![limit], record_denied: true }.into(),
    )
}

fn decide(id: &str, amount: &str, hold_for: Option<Span>) -> Command {
    let Transaction { id, amount, currency, keys, .. } = payment(id, amount);
    Command::Decide(Request::new(id, amount, currency, keys, hold_for).into())
}

fn on_terms(id: &str, increments: Option<&str>, approval: Approval) -> Command {
    let Transaction { id, amount, currency, keys, .. } = payment(id, "999");
    let mut request = Request::new(id, amount, currency, keys, None);
    (request.increments, request.approval) = (increments.map(Into::into), approval);
    Command::Decide(request.into())
}

fn report(id: &str, kind: EventKind) -> Command {
    Command::Correct(Correction::Report {
        id: id.into(),
        event: NetworkEvent { id: "e".into(), kind },
    })
}

fn put(window: Window, counts: Counts) -> Command {
    let definition = Definition {
        name: "limit".into(),
        per: Some("card".into()),
        window: Some(window),
        ceilings: Ceilings {
            max_sum: "1000".parse().ok(),
            max_count: Some(9),
            max_distinct: Some(2),
            max_amount: None,
        },
        distinct_of: Some("shop".into()),
        counts,
        ..Definition::default()
    };
    Command::Edit(Edit::Put { definition, may_reset: true }.into())
}

fn configure(retention_secs: u64, coarsens_with_age: bool) -> Command {
    let (retention, resolution) =
        (Some(Span::from_secs(retention_secs)), Some(Span::from_millis(1)));
    let given =
        GivenSettings { retention, resolution, coarsens_with_age, ..GivenSettings::default() };
    Command::Configure(given.or_defaults().into())
}
