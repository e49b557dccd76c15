//! Requests and latency by operation.

use axum::http::StatusCode;
use prometheus::{
    Histogram, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, Opts, Registry,
};
use std::sync::OnceLock;
use std::time::Duration;

const LATENCY_BUCKETS: [f64; 12] =
    [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 5.0];

#[derive(Clone)]
pub(crate) struct HttpMetrics {
    requests: IntCounterVec,
    latency: HistogramVec,
}

pub(crate) struct OperationMetrics {
    id: String,
    requests: IntCounterVec,
    /// The counters of 200 to 204, which spares most requests a look-up by label.
    successes: [OnceLock<IntCounter>; 5],
    latency: Histogram,
}

impl HttpMetrics {
    pub fn register(registry: &Registry) -> prometheus::Result<Self> {
        let requests = IntCounterVec::new(
            Opts::new("http_requests_total", "Requests answered."),
            &["operation", "status"],
        )?;
        let options = HistogramOpts::new(
            "http_request_duration_seconds",
            "From a request's headers to its response's.",
        );
        let latency = HistogramVec::new(options.buckets(LATENCY_BUCKETS.into()), &["operation"])?;
        registry.register(Box::new(requests.clone()))?;
        registry.register(Box::new(latency.clone()))?;
        Ok(Self { requests, latency })
    }

    pub fn of_operation(&self, id: &str) -> OperationMetrics {
        OperationMetrics {
            id: id.to_owned(),
            requests: self.requests.clone(),
            successes: Default::default(),
            latency: self.latency.with_label_values(&[id]),
        }
    }

    /// Counts a failure that no operation answered: an unknown route, a panic, a refused connection.
    pub fn count_stray(&self, status: StatusCode) {
        self.requests.with_label_values(&["none", status.as_str()]).inc();
    }
}

impl OperationMetrics {
    pub fn observe(&self, status: StatusCode, latency: Duration) {
        let counter = || self.requests.with_label_values(&[&self.id, status.as_str()]);
        match self.successes.get(usize::from(status.as_u16()).wrapping_sub(200)) {
            Some(known) => known.get_or_init(counter).inc(),
            None => counter().inc(),
        }
        self.latency.observe(latency.as_secs_f64());
    }
}
