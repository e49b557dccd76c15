//! Where settings come from, and in which order.

use super::file;
use super::table::{self, Setting};
use anyhow::{Result, anyhow};
use clap::{Arg, ArgAction, ArgMatches, Command};
use config::{Config, ConfigError, Map, Source, Value};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;

const HEALTHCHECK_HELP: &str =
    "Serve nothing; succeed if the server that these settings describe is ready";
const CONFIG_VARIABLE: &str = "RTS_CONFIG";

/// What settings are read from.
pub struct Sources {
    /// The parsed [`command`].
    pub flags: ArgMatches,
    /// The environment variables.
    pub environment: BTreeMap<String, String>,
    /// Where settings files are looked for.
    pub directory: PathBuf,
}

/// The command line.
pub fn command() -> Command {
    let config = Arg::new("config").long("config").value_name("FILE").help(format!(
        "A YAML or .properties file of settings\n[env: {CONFIG_VARIABLE}] [default: application.yml, application.properties]"
    ));
    let flags = table::ALL.iter().map(|setting| {
        let default =
            setting.default.map(|default| format!(" [default: {default}]")).unwrap_or_default();
        let help = format!(
            "{}\n[env: {}] [file: {}]{default}",
            setting.help,
            setting.variable(),
            setting.file_key
        );
        let flag =
            Arg::new(setting.flag).long(setting.flag).value_name(setting.value_name).help(help);
        match (setting.is_switch(), setting.is_list()) {
            (true, _) => flag.num_args(0..=1).default_missing_value("true"),
            (_, true) => flag.action(ArgAction::Append),
            _ => flag,
        }
    });
    clap::command!()
        .name("realtime-statistic")
        .after_help(
            "A flag wins over the environment, which wins over the file.\n\
             Durations are written 1500ms, 10s, 5m, 24h or 7d; a bare number is seconds.",
        )
        .arg(
            Arg::new("healthcheck")
                .long("healthcheck")
                .action(ArgAction::SetTrue)
                .help(HEALTHCHECK_HELP),
        )
        .arg(config)
        .args(flags)
}

impl Sources {
    /// Those of this process. Exits on `--help`, `--version` and unknown flags.
    pub fn of_process() -> Self {
        let text = |os: std::ffi::OsString| os.to_string_lossy().into_owned();
        let environment =
            std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect();
        Self { flags: command().get_matches(), environment, directory: PathBuf::new() }
    }

    pub(super) fn merge(&self) -> Result<Merged> {
        let (mut defaults, mut variables, mut flags) =
            (Layer::default(), Layer::default(), Layer::default());
        variables.set(&table::PORT, "PORT", self.environment.get("PORT"));
        for setting in table::ALL {
            defaults.set(setting, "the default", setting.default);
            variables.set(setting, &setting.variable(), self.environment.get(&setting.variable()));
            let given = self
                .flags
                .get_many::<String>(setting.flag)
                .map(|all| all.cloned().collect::<Vec<_>>().join(","));
            flags.set(setting, &format!("--{}", setting.flag), given);
        }
        let named_file =
            self.flags.get_one::<String>("config").or(self.environment.get(CONFIG_VARIABLE));
        let named_file = named_file.filter(|name| !name.is_empty());
        let files = file::layers(&self.directory, named_file)?;
        let layers = [defaults].into_iter().chain(files).chain([variables, flags]);
        Ok(Merged(
            layers
                .fold(Config::builder(), |builder, layer| builder.add_source(layer))
                .build()?
                .collect()?,
        ))
    }

    /// Variables that look like settings and are none. They cannot stop the start, as Kubernetes defines
    /// such names for every service called `rts`.
    pub(super) fn stray_variables(&self) -> impl Iterator<Item = &String> {
        let known = |name: &str| {
            name == CONFIG_VARIABLE || table::ALL.iter().any(|setting| setting.variable() == name)
        };
        self.environment.keys().filter(move |name| name.starts_with("RTS_") && !known(name))
    }
}

/// The values of one source by flag name, each labelled with where it was written.
#[derive(Debug, Clone, Default)]
pub(super) struct Layer(Map<String, Value>);

impl Layer {
    pub fn set(&mut self, setting: &Setting, origin: &str, text: Option<impl AsRef<str>>) {
        if let Some(text) = text {
            self.0.insert(
                setting.flag.to_owned(),
                Value::new(Some(&origin.to_owned()), text.as_ref().trim()),
            );
        }
    }

    pub fn has(&self, setting: &Setting) -> bool {
        self.0.contains_key(setting.flag)
    }
}

impl Source for Layer {
    fn clone_into_box(&self) -> Box<dyn Source + Send + Sync> {
        Box::new(self.clone())
    }

    fn collect(&self) -> Result<Map<String, Value>, ConfigError> {
        Ok(self.0.clone())
    }
}

/// The winning value of each setting.
pub(super) struct Merged(Map<String, Value>);

impl Merged {
    /// `parse` words its error as what follows the value: "is not a port".
    pub fn optional<T, E: Display>(
        &self,
        setting: &Setting,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        let Some(value) = self.0.get(setting.flag) else { return Ok(None) };
        let (origin, text) = (value.origin().unwrap_or(setting.flag), value.to_string());
        // A URL has its password before the @.
        let shown = text.rsplit_once('@').map_or(text.clone(), |(_, rest)| format!("…@{rest}"));
        parse(&text).map(Some).map_err(|error| anyhow!("{origin}: {shown:?} {error}"))
    }

    /// Each item of a list. An error does not quote the item, which may be a secret.
    pub fn list<T, E: Display>(
        &self,
        setting: &Setting,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Vec<T>> {
        let Some(value) = self.0.get(setting.flag) else { return Ok(Vec::new()) };
        let (origin, text) = (value.origin().unwrap_or(setting.flag), value.to_string());
        let item = |(position, item): (usize, &str)| {
            parse(item.trim()).map_err(|error| anyhow!("{origin}: value {position} {error}"))
        };
        (1..).zip(text.split(',')).map(item).collect()
    }

    pub fn required<T, E: Display>(
        &self,
        setting: &Setting,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T> {
        self.optional(setting, parse)?.ok_or_else(|| anyhow!("--{} must be set", setting.flag))
    }
}
