//! The service's own metrics. No label holds a user's key or id.

mod decisions;

use controls::{Listed, Ruling};
use decisions::DecisionCounts;
use payments::WriteCounts;
use prometheus::core::Collector;
use prometheus::{
    Gauge, GaugeVec, IntCounter, IntCounterVec, IntGauge, Opts, Registry, Result, TextEncoder,
};
use std::cmp::Reverse;
use store::Store;
use window::{Currency, Summary};

/// Senders choose the currencies, so their number needs a bound.
const MAX_CURRENCIES: usize = 200;

pub(crate) struct Metrics {
    registry: Registry,
    accepted: IntCounter,
    duplicate: IntCounter,
    expired: IntCounter,
    denied: IntCounter,
    failed: IntCounter,
    /// By kind, those that were accepted and those that failed.
    corrections: [[IntCounter; 2]; 4],
    decisions: DecisionCounts,
}

/// In the order of the labels in [`Metrics::new`].
#[derive(Clone, Copy)]
pub(crate) enum CorrectionKind {
    Void,
    Capture,
    Reset,
    Erase,
}

impl Metrics {
    pub fn new() -> Result<Self> {
        let registry = new_registry()?;
        let options =
            Opts::new("transactions_total", "Valid transactions, by what became of them.");
        let transactions = registered(&registry, IntCounterVec::new(options, &["outcome"])?)?;
        let [accepted, duplicate, expired, denied, failed] =
            ["accepted", "duplicate", "expired", "denied", "failed"]
                .map(|outcome| transactions.with_label_values(&[outcome]));
        let options = Opts::new(
            "corrections_total",
            "Valid corrections, by kind and by what became of them.",
        );
        let corrections =
            registered(&registry, IntCounterVec::new(options, &["kind", "outcome"])?)?;
        let corrections = ["void", "capture", "reset", "erase"].map(|kind| {
            ["accepted", "failed"].map(|outcome| corrections.with_label_values(&[kind, outcome]))
        });
        let decisions = DecisionCounts::default();
        Ok(Self { registry, accepted, duplicate, expired, denied, failed, corrections, decisions })
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    pub fn count_tally(&self, tally: &WriteCounts) {
        self.accepted.inc_by(tally.accepted as u64);
        self.duplicate.inc_by(tally.duplicates as u64);
        self.expired.inc_by(tally.expired as u64);
    }

    pub fn count_ruling(&self, ruling: &Ruling) {
        self.count_decided(ruling.is_retry, ruling.is_allowed());
        self.decisions.count(ruling);
    }

    pub fn count_decided(&self, is_retry: bool, is_allowed: bool) {
        match (is_retry, is_allowed) {
            (true, _) => self.duplicate.inc(),
            (false, true) => self.accepted.inc(),
            (false, false) => self.denied.inc(),
        }
    }

    pub fn count_failed(&self, transactions: usize) {
        self.failed.inc_by(transactions as u64);
    }

    pub fn count_correction(&self, kind: CorrectionKind, is_accepted: bool) {
        let [accepted, failed] = &self.corrections[kind as usize];
        if is_accepted { accepted.inc() } else { failed.inc() }
    }

    /// The Prometheus text. Gauges are made anew each time, so that a currency that has gone quiet disappears.
    /// `controls` is `None` while storage is away.
    pub fn render(
        &self,
        store: &Store,
        mut totals: Vec<(Option<Currency>, Summary)>,
        controls: Option<&[Listed]>,
    ) -> Result<String> {
        let (is_ready, usage, status) = (store.ready().is_ok(), store.usage(), store.status());
        let gauges = new_registry()?;
        self.decisions.render(&gauges, controls)?;
        let of_disk = store.disk().map(|disk| {
            [
                ("ledger_bytes", "The ledger's files.", disk.ledger),
                ("disk_free_bytes", "What is free on the storage directory's disk.", disk.free),
                ("disk_size_bytes", "The size of that disk.", disk.size),
            ]
        });
        let of_lag = |lag| {
            ("ledger_lag_events", "Events that have yet to leave memory for the ledger.", lag)
        };
        for (name, help, value) in [
            ("ready", "1 if reads and writes are being taken.", u64::from(is_ready)),
            ("trail_bytes", "The audit trail.", status.trail_bytes.0),
            ("trail_limit_bytes", "Beyond this, it drops changes early.", status.trail_bytes.1),
            ("keys", "Keys in memory.", usage.keys as u64),
            ("ids", "Ids in memory.", usage.ids as u64),
            (
                "awaited_ids",
                "Ids whose clearings or reversals wait for their payment.",
                usage.awaited as u64,
            ),
            ("memory_bytes", "Logical bytes of statistics, payments and controls.", usage.bytes),
            ("memory_limit_bytes", "The limit on those.", status.settings.config.memory_limit),
            (
                "log_bytes",
                "The log after the newest snapshot, which a restart would replay.",
                status.log_bytes,
            ),
        ]
        .into_iter()
        .chain(status.ledger_lag.map(of_lag))
        .chain(of_disk.into_iter().flatten())
        {
            registered(&gauges, IntGauge::new(name, help)?)?
                .set(value.try_into().unwrap_or(i64::MAX));
        }
        for (name, help, value) in [
            ("clock_steps_total", "Steps of the wall clock.", status.clock_steps),
            ("snapshots_total", "Snapshots that this process has stored.", status.snapshots),
            (
                "ledger_writes_total",
                "Batches that this process has stored in the ledger.",
                status.ledger_writes,
            ),
        ] {
            registered(&gauges, IntCounter::new(name, help)?)?.inc_by(value);
        }
        let help =
            "How far the wall clock is ahead of the service's time, while a step is not followed.";
        registered(&gauges, Gauge::new("clock_step_seconds", help)?)?
            .set(status.clock_step as f64 / 1_000.0);
        totals.sort_by_key(|(_, summary)| Reverse(summary.count()));
        totals.truncate(MAX_CURRENCIES);
        if totals.iter().all(|(currency, _)| currency.is_some()) {
            totals.push((None, Summary::default()));
        }
        for (position, name) in ["sum", "avg", "max", "min", "count"].into_iter().enumerate() {
            // Prometheus reserves the endings _sum and _count.
            let options = Opts::new(
                format!("window_{name}_value"),
                format!("The window's {name}, as a float."),
            );
            let gauge = registered(&gauges, GaugeVec::new(options, &["currency"])?)?;
            for (currency, summary) in &totals {
                let label = currency.map(|currency| currency.to_string()).unwrap_or_default();
                gauge.with_label_values(&[label]).set(figures(summary)[position]);
            }
        }
        TextEncoder::new().encode_to_string(&[self.registry.gather(), gauges.gather()].concat())
    }
}

fn figures(summary: &Summary) -> [f64; 5] {
    let [sum, avg, max, min] =
        [summary.sum(), summary.avg(), summary.max().into(), summary.min().into()];
    [sum.to_f64(), avg.to_f64(), max.to_f64(), min.to_f64(), summary.count() as f64]
}

fn new_registry() -> Result<Registry> {
    Registry::new_custom(Some("rts".into()), None)
}

fn registered<C: Collector + Clone + 'static>(registry: &Registry, collector: C) -> Result<C> {
    registry.register(Box::new(collector.clone())).map(|()| collector)
}
