//! The service's settings: flag, then environment, then file, then default.

mod command_line;
mod file;
mod parse;
mod policy;
mod service_links;
mod sources;
mod storage;
mod stored;
mod table;
mod tokens;

pub use command_line::command;
pub use sources::Sources;
pub use stored::as_flags;

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use contract::Policy;
use sources::Merged;
use std::path::PathBuf;
use std::time::Duration;
use store::{GivenSettings, Storage};
use window::{Config, Span};

/// Gives the dashboard's window picker something to pick.
const DEMO_RETENTION: Span = Span::from_secs(15 * 60);

/// Checked settings.
#[derive(Debug, Clone)]
pub struct Settings {
    /// The address or host name to listen on.
    pub host: String,
    /// The port to listen on.
    pub port: u16,
    /// The window of a read that names none.
    pub window: Span,
    /// What decisions depend on, with defaults for what is not given.
    pub engine: Config,
    /// Those of the window and the engine's settings that are given. The storage may hold values for the others.
    pub given: GivenSettings,
    /// Where transactions are kept.
    pub storage: Storage,
    /// Who may call, and how much.
    pub policy: Policy,
    /// Feed made-up traffic. The storage is then always memory.
    pub demo: bool,
    /// The time between two events of a stream. No flag sets it.
    pub stream_period: Duration,
    /// How log lines are written.
    pub log_format: LogFormat,
    /// Write each new denial to the log.
    pub log_denials: bool,
    /// The files that were read. A later one wins.
    pub files: Vec<PathBuf>,
    /// The active Spring profiles. A later one wins.
    pub profiles: Vec<String>,
    /// What looks wrong, but does not stop the start.
    pub warnings: Vec<String>,
}

/// How log lines are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    /// For people.
    Text,
    /// One JSON object per line.
    Json,
}

impl Settings {
    /// What to warn of if one total could outgrow the memory limit.
    pub fn sizing_warning(&self) -> Option<String> {
        sizing_warning(&self.engine)
    }

    /// Merges the sources. An error names the flag, variable or file key at fault.
    pub fn load(sources: &Sources) -> Result<Self> {
        let merged = sources.merge()?;
        let demo = merged.required(&table::DEMO, parse::switch)?;
        let given = given_settings(&merged, demo)?;
        let (window, engine) = (given.or_defaults().window, given.or_defaults().config);
        Ok(Self {
            host: merged.required(&table::HOST, parse::host)?,
            port: merged.required(&table::PORT, parse::port)?,
            window,
            engine,
            given,
            storage: if demo {
                Storage::Memory
            } else {
                storage::storage(&merged, &sources.environment)?
            },
            demo,
            stream_period: Duration::from_secs(1),
            policy: policy::policy(&merged, engine.memory_limit, demo)?,
            log_format: merged.required(&table::LOG_FORMAT, parse::log_format)?,
            log_denials: merged.required(&table::LOG_DENIALS, parse::switch)?,
            files: merged.files,
            profiles: merged.profiles,
            warnings: merged.warnings.into_iter().chain(sizing_warning(&engine)).collect(),
        })
    }
}

fn given_settings(merged: &Merged, demo: bool) -> Result<GivenSettings> {
    let mut given = GivenSettings::default();
    given.window = merged.given(&table::WINDOW, parse::positive_span)?;
    let window = merged.required(&table::WINDOW, parse::positive_span)?;
    given.retention = merged
        .given(&table::RETENTION, parse::positive_span)?
        .or(demo.then(|| window.max(DEMO_RETENTION)));
    if let Some((span, coarsens_with_age)) = merged.given(&table::RESOLUTION, parse::resolution)? {
        (given.resolution, given.coarsens_with_age) = (Some(span), coarsens_with_age);
    }
    given.id_retention = merged.given(&table::ID_RETENTION, parse::positive_span)?;
    given.max_skew = merged.given(&table::MAX_SKEW, parse::span)?;
    given.memory_limit = merged.given(&table::MEMORY_LIMIT, parse::memory)?;
    given.correction_period = merged.given(&table::CORRECTION_PERIOD, parse::correction_period)?;
    given.denials_kept = merged.given(&table::DENIALS_KEPT, |text| parse::count(text, 0))?;
    given.changes_replicas = merged.required(&table::CHANGE_SETTINGS, parse::switch)?;
    let Config { retention, resolution, .. } = given.or_defaults().config;
    ensure!(
        window <= retention,
        "the retention ({retention}) must be at least the window ({window})"
    );
    ensure!(
        resolution <= window,
        "the resolution ({resolution}) must be at most the window ({window})"
    );
    Ok(given)
}

fn sizing_warning(config: &Config) -> Option<String> {
    let (busiest, limit) = (ByteSize(config.busiest_total_bytes()), ByteSize(config.memory_limit));
    let (resolution, advice) = if config.coarsens_with_age {
        (parse::AUTO_RESOLUTION.to_owned(), "a shorter --retention")
    } else {
        (config.resolution.to_string(), "--resolution auto, a coarser --resolution")
    };
    (busiest > limit).then(|| {
        format!(
            "a busy total alone could take {busiest} at a retention of {} and a resolution of {resolution}, and the \
             memory limit is {limit}: set {advice} or a higher --memory-limit",
            config.retention
        )
    })
}
