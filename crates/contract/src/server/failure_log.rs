//! Logs failed requests, but never so many that the log becomes the next failure.

use crate::ApiError;
use axum::http::{HeaderValue, Method};
use parking_lot::Mutex;
use std::time::{Duration, Instant};

const LINES_PER_SECOND: u32 = 20;

pub(super) struct FailureLog {
    /// When this second began, and the failures in it.
    recent: Mutex<(Instant, u32)>,
}

impl FailureLog {
    pub fn new() -> Self {
        Self { recent: Mutex::new((Instant::now(), 0)) }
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
        let (method, path) =
            (request.map(|(method, _)| method.as_str()), request.map(|(_, path)| path));
        let request_id = id.and_then(|id| id.to_str().ok());
        match error.cause.as_deref() {
            Some(cause) => tracing::error!(
                method,
                path,
                status,
                code,
                request_id,
                cause,
                skipped,
                "a request failed"
            ),
            None => tracing::warn!(
                method,
                path,
                status,
                code,
                request_id,
                skipped,
                "a request was refused"
            ),
        }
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
