//! The service's settings: flag, then environment, then file, then default.

mod file;
mod parse;
mod sources;
mod table;

pub use sources::{Sources, command};

use anyhow::Result;
use window::{Config, Span};

/// Checked settings.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Settings {
    /// The address or host name to listen on.
    pub host: String,
    /// The port to listen on.
    pub port: u16,
    /// The window of a read that names none.
    pub window: Span,
    /// What decisions depend on.
    pub engine: Config,
    /// What looks wrong, but does not stop the start.
    pub warnings: Vec<String>,
}

impl Settings {
    /// Merges the sources. An error names the flag, variable or file key at fault.
    pub fn load(sources: &Sources) -> Result<Self> {
        let merged = sources.merge()?;
        let window = merged.required(&table::WINDOW, parse::positive_span)?;
        let mut engine = Config::new(window);
        engine.max_skew = merged.required(&table::MAX_SKEW, parse::span)?;
        merged.required(&table::STORAGE, parse::storage)?;
        Ok(Self {
            host: merged.required(&table::HOST, parse::host)?,
            port: merged.required(&table::PORT, parse::port)?,
            window,
            engine,
            warnings: sources
                .stray_variables()
                .map(|name| format!("{name} is no setting: --help lists them"))
                .collect(),
        })
    }
}
