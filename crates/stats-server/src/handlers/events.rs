//! The feed of events.

use super::Handlers;
use contract::{ApiError, Waiter};
use stats_api::apis::events::{Events, ListEventsResponse};
use stats_api::models;

impl Events for Handlers {
    async fn list_events(
        &self,
        _query: models::ListEventsQuery,
        _waiter: &Waiter<'_>,
    ) -> Result<ListEventsResponse, ApiError> {
        todo!()
    }
}
