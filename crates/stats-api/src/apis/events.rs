//! Generated: do not edit.

use crate::models;
use contract::ApiError;

/// The successes of `GET /events`. Its failures are [`ApiError`]s.
#[must_use]
pub enum ListEventsResponse {
    /// 200: One page.
    Ok(models::EventPage),
}

/// The operations tagged `Events`. Arguments have been validated against the contract.
pub trait Events {
    /// `GET /events`: Follow what happens, and who did it
    fn list_events(
        &self,
        query: models::ListEventsQuery,
        waiter: &contract::Waiter<'_>,
    ) -> impl Future<Output = Result<ListEventsResponse, ApiError>> + Send;
}
