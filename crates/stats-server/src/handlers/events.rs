//! The feed of events.

use super::{Handlers, definitions, errors, ledger, overrides, page_limit, usage};
use contract::{ApiError, Waiter};
use controls::Listed;
use payments::{ANONYMOUS, Change, Cursor, FeedEvent, FeedQuery, Kind, Kinds, Setting, Subject};
use serde::Serialize;
use serde_json::Value;
use stats_api::apis::events::{Events, ListEventsResponse};
use stats_api::models::{self, EventFilter, EventOrder, EventType, Time};
use std::time::Duration;
use store::FeedPage;
use tokio::time::{Instant, timeout_at};

const MAX_WAIT: Duration = Duration::from_secs(60);

impl Events for Handlers {
    async fn list_events(
        &self,
        query: models::ListEventsQuery,
        waiter: &Waiter<'_>,
    ) -> Result<ListEventsResponse, ApiError> {
        let is_backwards = query.order == Some(EventOrder::Newest);
        let deadline = query.wait.map(|wait| deadline(wait, is_backwards)).transpose()?;
        let after = query.after.map(|text| text.parse()).transpose().map_err(ApiError::internal)?;
        let query = FeedQuery {
            kinds: query.r#type.map_or(Kinds::ALL, |filters| kinds(&filters)),
            key: query.key,
            control: query.control,
            is_backwards,
            limit: page_limit(query.limit),
        };
        let mut reader =
            self.store.follow_events(&query, after).await.map_err(errors::unavailable)?;
        while let Some(deadline) = deadline.filter(|own| *own > Instant::now())
            && reader.page.is_blank()
            && let Some(Ok(news)) = waiter.wait(timeout_at(deadline, reader.news())).await?
        {
            news.map_err(ApiError::capacity)?;
            reader.read_on().await.map_err(errors::unavailable)?;
        }
        page(reader.page).map(ListEventsResponse::Ok).map_err(ApiError::internal)
    }
}

fn deadline(wait: models::Duration, is_backwards: bool) -> Result<Instant, ApiError> {
    let wait = Duration::from_millis(wait.0.millis().unsigned_abs());
    let refuse = |why| Err(ApiError::invalid("/wait", why));
    match wait {
        _ if is_backwards => {
            refuse("cannot go with order=newest, since no event comes before the first")
        }
        _ if wait > MAX_WAIT => refuse("is longer than 60s: wait less, and then ask again"),
        _ => Ok(Instant::now() + wait),
    }
}

/// A filter is a type's name, or the part of it before the dot.
fn kinds(filters: &[EventFilter]) -> Kinds {
    let is_wanted = |kind: &Kind| {
        let name: &str = event_type(*kind).into();
        let mut filters = filters.iter().map(|filter| <&str>::from(*filter));
        filters.any(|filter| filter == name || Some(filter) == name.split('.').next())
    };
    Kind::ALL.into_iter().filter(is_wanted).fold(Kinds::default(), |all, kind| all | kind.into())
}

fn event_type(kind: Kind) -> EventType {
    match kind {
        Kind::Allowed => EventType::TransactionAllowed,
        Kind::Denied => EventType::TransactionDenied,
        Kind::Recorded => EventType::TransactionRecorded,
        Kind::Incremented => EventType::TransactionIncremented,
        Kind::Captured => EventType::TransactionCaptured,
        Kind::Voided => EventType::TransactionVoided,
        Kind::Expired => EventType::TransactionExpired,
        Kind::Reinstated => EventType::TransactionReinstated,
        Kind::LimitApproached => EventType::LimitApproached,
        Kind::ControlChanged => EventType::ControlChanged,
        Kind::ControlDeleted => EventType::ControlDeleted,
        Kind::OverrideChanged => EventType::OverrideChanged,
        Kind::OverrideDeleted => EventType::OverrideDeleted,
        Kind::BlockChanged => EventType::BlockChanged,
        Kind::BlockDeleted => EventType::BlockDeleted,
        Kind::SettingsChanged => EventType::SettingsChanged,
        Kind::KeyReset => EventType::KeyReset,
        Kind::KeyErased => EventType::KeyErased,
        Kind::Cleared => EventType::TransactionsDeleted,
        Kind::BackupTaken => EventType::BackupTaken,
    }
}

fn page(page: FeedPage) -> serde_json::Result<models::EventPage> {
    Ok(models::EventPage {
        events: page.events.into_iter().map(event).collect::<Result<_, _>>()?,
        next: page.next.to_string(),
        more: page.has_more,
        missed: page.has_missed.then_some(true),
        rewound: page.rewound_to.map(|cursor| cursor.to_string()),
    })
}

fn event((cursor, event): (Cursor, FeedEvent)) -> serde_json::Result<models::FeedEvent> {
    let mut model = models::FeedEvent {
        cursor: cursor.to_string(),
        time: Time(event.time),
        r_type: event_type(event.kind),
        actor: event.actor.as_deref().unwrap_or(ANONYMOUS).to_owned(),
        key: None,
        control: None,
        transaction: None,
        usage: None,
        before: None,
        after: None,
    };
    match event.subject {
        Subject::Payment(statement) => model.transaction = Some(ledger::payment(*statement)),
        Subject::Warning(own) => {
            (model.key, model.control) = (own.key.clone(), Some(own.control.clone()));
            model.usage = Some(models::Standing { warning: Some(true), ..usage::full(*own) });
        }
        Subject::Change(change) => {
            (model.key, model.control) = (change.key().cloned(), change.control().cloned());
            [model.before, model.after] = match *change {
                Change::Control { before, after } => both([before, after], control)?,
                Change::Override { before, after, .. } => {
                    both([before, after], overrides::to_model)?
                }
                Change::Block { before, after, .. } => both([before, after], usage::blocks)?,
                Change::Settings { before, after } => both([Some(before), Some(after)], settings)?,
                _ => [None, None],
            };
        }
    }
    Ok(model)
}

fn both<T, Model: Serialize>(
    states: [Option<T>; 2],
    to_model: impl Fn(T) -> Model,
) -> serde_json::Result<[Option<Value>; 2]> {
    let [before, after] = states.map(|state| state.map(&to_model).map(serde_json::to_value));
    Ok([before.transpose()?, after.transpose()?])
}

/// Without how far it has counted, which changes with no event.
fn control(listed: Listed) -> models::Control {
    let model = definitions::to_model(&listed, None);
    models::Control { state: None, progress: None, counting_since: None, ..model }
}

fn settings(flags: Vec<Setting>) -> Value {
    flags.iter().map(|(flag, value)| (flag.as_str(), value.as_str())).collect()
}
