//! The generated traits, implemented on the store. A handler only translates.

mod errors;
mod figures;
mod operations;
mod statistics;
mod transactions;

use stats_api::models;
use std::sync::Arc;
use store::Store;
use window::Span;

pub(crate) struct Handlers {
    pub store: Arc<Store>,
    /// The window of a read that names none.
    pub window: Span,
}

impl Handlers {
    fn window_or_default(&self, window: Option<models::Duration>) -> Span {
        window.map_or(self.window, |window| window.0)
    }
}
