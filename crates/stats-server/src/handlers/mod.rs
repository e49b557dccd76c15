//! The generated traits, implemented on the store. A handler only translates.

mod errors;
mod figures;
mod operations;
mod statistics;
mod transactions;

use crate::metrics::Metrics;
use contract::ApiError;
use stats_api::models;
use std::sync::Arc;
use store::Store;
use window::{Engine, Span, WindowTooLong};

pub(crate) struct Handlers {
    pub store: Arc<Store>,
    pub metrics: Metrics,
    /// The window of a read that names none.
    pub window: Span,
}

impl Handlers {
    /// Reads the engine for a request whose `window` parameter may be too long.
    fn look<T>(
        &self,
        look: impl FnOnce(&Engine) -> Result<T, WindowTooLong>,
    ) -> Result<T, ApiError> {
        self.store
            .read(look)
            .map_err(errors::unavailable)?
            .map_err(|fault| errors::window_too_long(fault, ""))
    }

    fn window_or_default(&self, window: Option<models::Duration>) -> Span {
        window.map_or(self.window, |window| window.0)
    }
}
