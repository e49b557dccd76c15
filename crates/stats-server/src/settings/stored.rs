//! The settings that a storage or a backup holds, beside those of this start.

use super::{Settings, parse, policy, table};
use bytesize::ByteSize;
use store::GivenSettings;
use window::Span;

impl Settings {
    /// Takes the window and the engine's settings from those in force, with the body budget that follows from them.
    pub fn adopt(&mut self, in_force: &store::Settings) {
        (self.window, self.engine) = (in_force.window, in_force.config);
        self.policy.limits.body_budget = policy::body_budget(in_force.config.memory_limit);
    }

    /// For a start that serves before the stored memory limit is known, since the body budget cannot change later.
    pub fn assume_least_memory(&mut self) {
        self.policy.limits.body_budget = policy::body_budget(self.given.memory_limit.unwrap_or(0));
    }

    /// As flags, the settings that are given with another value than `stored` has.
    pub fn given_unlike(&self, stored: &store::Settings) -> Vec<String> {
        let stored = as_flags(stored);
        flags(&self.given).into_iter().filter(|flag| !stored.contains(flag)).collect()
    }
}

/// Such as `--retention=30d`.
pub fn as_flags(settings: &store::Settings) -> Vec<String> {
    let mut all = GivenSettings::from(settings.config);
    all.window = Some(settings.window);
    all.id_retention = Some(settings.payments.id_retention);
    all.correction_period = Some(settings.payments.correction_period);
    all.denials_kept = Some(settings.payments.denials_kept);
    flags(&all)
}

fn flags(given: &GivenSettings) -> Vec<String> {
    let text = |span: Option<Span>| span.map(|span| span.to_string());
    let auto = given.coarsens_with_age.then(|| parse::AUTO_RESOLUTION.to_owned());
    [
        (table::WINDOW, text(given.window)),
        (table::RETENTION, text(given.retention)),
        (table::RESOLUTION, auto.or(text(given.resolution))),
        (table::ID_RETENTION, text(given.id_retention)),
        (table::MAX_SKEW, text(given.max_skew)),
        (table::MEMORY_LIMIT, given.memory_limit.map(exact_size)),
        (table::CORRECTION_PERIOD, text(given.correction_period)),
        (table::DENIALS_KEPT, given.denials_kept.map(|count| count.to_string())),
    ]
    .into_iter()
    .filter_map(|(setting, value)| Some(format!("--{}={}", setting.flag, value?)))
    .collect()
}

/// `ByteSize` would round, and so show two different limits alike.
fn exact_size(bytes: u64) -> String {
    let units = [(ByteSize::gib(1), "GiB"), (ByteSize::mib(1), "MiB"), (ByteSize::kib(1), "KiB")];
    match units.into_iter().find(|(unit, _)| bytes.is_multiple_of(unit.0)) {
        Some((unit, name)) => format!("{}{name}", bytes / unit.0),
        None => format!("{bytes}B"),
    }
}
