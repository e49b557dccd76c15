//! The generated traits, implemented on the store. A handler only translates.

mod errors;
mod operations;
mod statistics;
mod transactions;

use std::sync::Arc;
use store::Store;
use window::Span;

pub(crate) struct Handlers {
    pub store: Arc<Store>,
    /// The window of a read that names none.
    pub window: Span,
}
