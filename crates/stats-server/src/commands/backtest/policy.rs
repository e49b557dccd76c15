//! The controls and overrides that are being tried.

use anyhow::{Context, Result, ensure};
use controls::{Controls, Definition, Edit, Window, Zone};
use realtime_statistic::control_file::{self, Format};
use realtime_statistic::override_file::{self, Overrides};
use std::io::Read;
use std::path::Path;

/// More than `PUT /controls` takes, so that it is the one to refuse.
const MAX_CONTROLS_BYTES: usize = 64 << 20;

pub struct Policy {
    pub definitions: Vec<Definition>,
    pub overrides: Overrides,
}

impl Policy {
    pub fn read(controls: &Path, overrides: Option<&Path>) -> Result<Self> {
        let definitions = read_file(controls, MAX_CONTROLS_BYTES, |bytes, format| {
            let definitions = control_file::read(bytes, format)?;
            ensure!(!definitions.is_empty(), "it has no controls");
            Ok(definitions)
        })?;
        let overrides = overrides.map(|path| {
            read_file(path, override_file::MAX_BYTES, |bytes, format| {
                override_file::read(bytes, format, &definitions)
            })
        });
        Ok(Self { overrides: overrides.transpose()?.unwrap_or_default(), definitions })
    }

    /// Puts it in force, but for the overrides that have ended by the controls' time.
    pub fn install(&self, controls: &mut Controls) -> Result<()> {
        let (definitions, now) = (self.definitions.clone(), controls.now());
        controls.edit(&Edit::ReplaceAll { definitions, may_reset: false })?;
        for (control, all) in &self.overrides {
            let holding = all.iter().filter(|own| own.value.until.is_none_or(|until| until > now));
            override_file::store(controls, control, holding.cloned().collect())?;
        }
        Ok(())
    }

    /// The report's days are those of the first calendar, or else those of the payments.
    pub fn zone(&self, of_payments: Option<&Zone>) -> Result<Zone> {
        let of_calendar = self.definitions.iter().find_map(|definition| match &definition.window {
            Some(Window::Calendar(calendar)) => Some(&calendar.zone),
            _ => None,
        });
        Ok(of_calendar.or(of_payments).cloned().map_or_else(|| Zone::named("UTC"), Ok)?)
    }
}

fn read_file<T>(
    path: &Path,
    max_bytes: usize,
    parse: impl FnOnce(&[u8], Format) -> Result<T>,
) -> Result<T> {
    let read = || {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= max_bytes, "it must be at most {} MiB", max_bytes >> 20);
        ensure!(!bytes.trim_ascii().is_empty(), "it is empty");
        let is_json = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("json"));
        parse(&bytes, if is_json { Format::Json } else { Format::Yaml })
    };
    read().with_context(|| path.display().to_string())
}
