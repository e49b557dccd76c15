//! The generated traits, implemented on the store. A handler only translates.

mod backup;
mod conditions;
mod control_errors;
mod controls;
mod corrections;
mod currency_change;
mod decisions;
pub(crate) mod definitions;

mod errors;
mod events;
mod feeds;
mod figures;
mod ledger;
mod operations;
pub(crate) mod overrides;
mod statistics;
mod transactions;
mod usage;

pub(crate) use control_errors::not_edited;

use crate::metrics::Metrics;
use crate::settings::Settings;
use contract::{ApiError, Caller};
use feeds::Feeds;
use payments::Actor;
use stats_api::models;
use std::sync::Arc;
use store::Store;
use window::{Currency, Engine, Scope, Span, WindowTooLong};

const DEFAULT_PAGE_ITEMS: usize = 100;

#[derive(Clone)]
pub(crate) struct Handlers {
    store: Arc<Store>,
    metrics: Arc<Metrics>,
    feeds: Arc<Feeds>,
}

/// One window of one series.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Query {
    currency: Option<Currency>,
    key: Option<String>,
    window: Span,
}

impl Query {
    fn scope(&self) -> Scope<'_> {
        Scope { currency: self.currency, key: self.key.as_deref() }
    }
}

impl Handlers {
    pub fn new(store: Arc<Store>, metrics: Metrics, settings: &Settings) -> Self {
        if settings.log_denials {
            store.on_denial(|request, ruling| {
                crate::denial_log::write(&usage::denial(request.transaction(), ruling.clone()))
            });
        }
        let feeds = Feeds::new(store.clone(), settings.stream_period);
        Self { store, metrics: Arc::new(metrics), feeds }
    }

    fn query(
        &self,
        key: Option<String>,
        currency: Option<models::Currency>,
        window: Option<models::Duration>,
    ) -> Query {
        Query {
            currency: currency.map(|currency| currency.0),
            key,
            window: self.window_or_default(window),
        }
    }

    fn window_or_default(&self, window: Option<models::Duration>) -> Span {
        window.map_or_else(|| self.store.window(), |window| window.0)
    }
}

fn actor(caller: &Caller<'_>) -> Actor {
    caller.actor().map(Into::into)
}

fn page_limit(limit: Option<models::Count>) -> usize {
    limit.map_or(DEFAULT_PAGE_ITEMS, |limit| limit.0 as usize)
}

/// Reads the totals, or one key, for a request whose window the engine may refuse.
async fn look<T>(
    store: &Store,
    look: impl FnOnce(&Engine) -> Result<T, WindowTooLong>,
) -> Result<T, ApiError> {
    let seen = store.read(look).await.map_err(errors::unavailable)?;
    seen.map_err(|fault| errors::window_too_long(fault, ""))
}
