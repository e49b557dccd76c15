//! Logs failed requests, but never so many that the log becomes the next failure.

use crate::ApiError;
use crate::error::shorten;
use axum::http::{HeaderValue, Method};
use parking_lot::Mutex;
use std::collections::HashSet;
use std::time::{Duration, Instant};
use tracing::{error, warn};

const LINES_PER_SECOND: u32 = 20;

pub(super) struct FailureLog {
    /// The fixed segments of the contract's paths.
    route_words: HashSet<String>,
    /// When this second began, and the failures in it.
    recent: Mutex<(Instant, u32)>,
}

impl FailureLog {
    pub fn new<'a>(paths: impl Iterator<Item = &'a String>) -> Self {
        let route_words = paths.flat_map(|path| path.split('/')).map(str::to_owned).collect();
        Self { route_words, recent: Mutex::new((Instant::now(), 0)) }
    }

    /// The query is left out, as it holds users' keys, and so is the message, which may quote them.
    pub fn write(
        &self,
        error: &ApiError,
        request: Option<(&Method, &str)>,
        id: Option<&HeaderValue>,
    ) {
        let Some(skipped) = self.admit().or(error.cause.as_ref().map(|_| 0)) else { return };
        let (status, code, skipped) =
            (error.status.as_u16(), error.code, (skipped > 0).then_some(skipped));
        let method = request.map(|(method, _)| method.as_str());
        let path = request.map(|(_, path)| self.mask(path));
        let request_id = id.and_then(|id| id.to_str().ok());
        if let Some(cause) = error.cause.as_deref() {
            error!(method, path, status, code, request_id, cause, skipped, "a request failed");
        } else {
            warn!(method, path, status, code, request_id, skipped, "a request was refused");
        }
    }

    /// Writes `*` for each segment that a caller chose, such as a key. A path that matches no route may hold a key too,
    /// if it is mistyped.
    fn mask(&self, path: &str) -> String {
        let masked = |segment| if self.route_words.contains(segment) { segment } else { "*" };
        shorten(&path.split('/').map(masked).collect::<Vec<_>>().join("/"), 200)
    }

    /// If this failure gets a line, how many before it got none.
    fn admit(&self) -> Option<u32> {
        let (start, count) = &mut *self.recent.lock();
        if start.elapsed() >= Duration::from_secs(1) {
            *start = Instant::now();
            return Some(std::mem::replace(count, 1).saturating_sub(LINES_PER_SECOND));
        }
        *count += 1;
        (*count <= LINES_PER_SECOND).then_some(0)
    }
}
