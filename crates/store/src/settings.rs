//! The settings that are stored with the data, and how those of a start change them.

use itertools::Itertools;
use payments::Setting;
use std::fmt::Display;
use window::{Config, Span};

const DEFAULT_WINDOW: Span = Span::from_secs(60);
const MIN_DEFAULT_ID_RETENTION: Span = Span::from_secs(600);

/// The settings in force. They are part of the state, so all replicas have the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Settings {
    /// The window of a read or limit that names none.
    pub window: Span,
    /// The engine's settings.
    pub config: Config,
    /// How long payments are kept.
    pub payments: payments::Config,
    /// Until one is given, the id retention follows the retention.
    pub(crate) is_id_retention_given: bool,
}

/// What one start asks for. A setting that is `None` keeps its stored value, or else has its default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct GivenSettings {
    /// It shapes no state, so it is kept only where replicas must agree on it. A window that is longer than the
    /// stored retention lengthens that.
    pub window: Option<Span>,
    /// See [`Config::retention`].
    pub retention: Option<Span>,
    /// See [`Config::resolution`].
    pub resolution: Option<Span>,
    /// See [`Config::coarsens_with_age`]. It counts only together with a resolution.
    pub coarsens_with_age: bool,
    /// See [`payments::Config::id_retention`].
    pub id_retention: Option<Span>,
    /// See [`Config::max_skew`].
    pub max_skew: Option<Span>,
    /// See [`Config::memory_limit`].
    pub memory_limit: Option<u64>,
    /// See [`payments::Config::correction_period`].
    pub correction_period: Option<Span>,
    /// See [`payments::Config::denials_kept`].
    pub denials_kept: Option<u64>,
    /// Change the settings of all replicas, where a replica that differs would otherwise not start.
    pub changes_replicas: bool,
}

impl From<Config> for GivenSettings {
    fn from(config: Config) -> Self {
        Self {
            window: Some(DEFAULT_WINDOW.min(config.retention)),
            retention: Some(config.retention),
            resolution: Some(config.resolution),
            coarsens_with_age: config.coarsens_with_age,

            max_skew: Some(config.max_skew),
            memory_limit: Some(config.memory_limit),
            ..Self::default()
        }
    }
}

impl GivenSettings {
    /// The settings of a storage that is new.
    pub fn or_defaults(&self) -> Settings {
        let window = self.window.unwrap_or(DEFAULT_WINDOW);
        let config = Config::new(window);
        let payments = payments::Config::default();
        self.over(&Settings { window, config, payments, is_id_retention_given: false }, false)
    }

    /// The settings that result on a storage that has `stored`.
    pub(crate) fn over(&self, stored: &Settings, is_shared: bool) -> Settings {
        let keeps_window = is_shared || stored.config.resolution > DEFAULT_WINDOW;
        let window = self.window.unwrap_or_else(|| {
            let window = if keeps_window { stored.window } else { DEFAULT_WINDOW };
            self.retention.map_or(window, |retention| window.min(retention))
        });
        let mut config = Config::new(self.retention.unwrap_or(stored.config.retention.max(window)));
        let id_retention = self
            .id_retention
            .or(stored.is_id_retention_given.then_some(stored.payments.id_retention));
        config.resolution = self.resolution.unwrap_or(stored.config.resolution);
        config.coarsens_with_age =
            self.resolution.map_or(stored.config.coarsens_with_age, |_| self.coarsens_with_age);
        config.max_skew = self.max_skew.unwrap_or(stored.config.max_skew);
        config.memory_limit = self.memory_limit.unwrap_or(stored.config.memory_limit);
        let payments = payments::Config {
            id_retention: id_retention.unwrap_or(default_id_retention(config.retention)),
            correction_period: self.correction_period.unwrap_or(stored.payments.correction_period),
            denials_kept: self.denials_kept.unwrap_or(stored.payments.denials_kept),
            ..stored.payments
        };
        Settings { window, config, payments, is_id_retention_given: id_retention.is_some() }
    }
}

pub(crate) fn default_id_retention(retention: Span) -> Span {
    retention.max(MIN_DEFAULT_ID_RETENTION)
}

impl Settings {
    /// The longest correction period, which is also that of a new storage whose ledger is on disk.
    pub const MAX_CORRECTION_PERIOD: Span = Span::from_secs(400 * 24 * 60 * 60);

    /// As flags, those that are not the same in `other`.
    pub(crate) fn flags_unlike(&self, other: &Self) -> String {
        let differing =
            self.by_flag().into_iter().zip(other.by_flag()).filter(|(own, other)| own != other);
        differing.map(|((flag, value), _)| format!("--{flag}={value}")).join(" ")
    }

    pub(crate) fn by_flag(&self) -> Vec<Setting> {
        let Config { retention, resolution, max_skew, memory_limit, .. } = self.config;
        let resolution: &dyn Display =
            if self.config.coarsens_with_age { &"auto" } else { &resolution };
        let all: [(&str, &dyn Display); 8] = [
            ("window", &self.window),
            ("retention", &retention),
            ("resolution", resolution),
            ("id-retention", &self.payments.id_retention),
            ("max-skew", &max_skew),
            ("memory-limit", &memory_limit),
            ("correction-period", &self.payments.correction_period),
            ("denials-kept", &self.payments.denials_kept),
        ];
        all.map(|(flag, value)| (flag.into(), value.to_string().into())).into()
    }

    /// These, with the retentions of `other` where those are longer.
    pub(crate) fn keeping_as_long_as(mut self, other: &Self) -> Self {
        self.config.retention = self.config.retention.max(other.config.retention);
        self.payments.id_retention = self.payments.id_retention.max(other.payments.id_retention);
        self.payments.correction_period =
            self.payments.correction_period.max(other.payments.correction_period);
        self
    }

    /// Whether these keep transactions or ids for longer than `other` does.
    pub(crate) fn keep_longer_than(&self, other: &Self) -> bool {
        self.config.retention > other.config.retention
            || self.payments.id_retention > other.payments.id_retention
            || self.payments.correction_period > other.payments.correction_period
    }
}
