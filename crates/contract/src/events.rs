//! Responses that are a stream of server-sent events.

use crate::access::Guard;
use crate::{ApiError, Limits};
use axum::body::Body;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::stream::{self, BoxStream, StreamExt};
use serde::Serialize;
use std::convert::Infallible;
use std::marker::PhantomData;
use std::sync::Arc;
use tokio::sync::{Semaphore, SetOnce};

/// A `T` as the text of one event. Clones share that text.
#[derive(Clone)]
pub struct Event<T>(Bytes, PhantomData<fn() -> T>);

/// The events of one response. It is polled only as fast as the client reads.
pub type Events<T> = BoxStream<'static, Event<T>>;

impl<T: Serialize> Event<T> {
    /// An event whose `data` is the JSON of `data`.
    pub fn new(data: &T) -> Result<Self, ApiError> {
        let json = serde_json::to_string(data).map_err(ApiError::internal)?;
        Ok(Self(format!("data: {json}\n\n").into(), PhantomData))
    }
}

/// Bounds the open streams of one server, and ends them when it stops.
pub(crate) struct Streams {
    places: Arc<Semaphore>,
    closing: SetOnce<()>,
}

impl Streams {
    /// Streams get half of the connections, so that they cannot shut out requests.
    pub fn new(limits: &Limits) -> Arc<Self> {
        let places = Arc::new(Semaphore::new(limits.max_connections.div_ceil(2)));
        Arc::new(Self { places, closing: SetOnce::new() })
    }

    pub fn close(&self) {
        let _ = self.closing.set(());
    }

    /// Resolves when the server begins to stop.
    pub async fn closed(&self) {
        self.closing.wait().await;
    }

    /// `guard` admits the caller anew for each event, so that a stream does not outlast its token.
    pub fn respond<T: 'static>(
        self: Arc<Self>,
        events: Events<T>,
        guard: Option<Guard>,
        headers: HeaderMap,
    ) -> Result<Response, ApiError> {
        let place = self.places.clone().try_acquire_owned();
        let place = place
            .map_err(|_| ApiError::capacity("too many streams are open: try again shortly"))?;
        let admitted = stream::unfold((events, guard, headers, place), async |mut open| {
            let (events, guard, headers, _) = &mut open;
            let Event(text, _) = events.next().await?;
            if let Some(guard) = guard {
                guard.admit(headers).await.ok()?;
            }
            Some((Ok::<_, Infallible>(text), open))
        });
        let body = admitted.take_until(async move { self.closed().await });
        // Without the last, nginx holds events back until it has a buffer full.
        let headers = [
            ("content-type", "text/event-stream"),
            ("cache-control", "no-cache"),
            ("x-accel-buffering", "no"),
        ];
        Ok((headers, Body::from_stream(body)).into_response())
    }
}
