//! Where settings come from, and in which order.

use super::command_line::{self, RESTORE};
use super::file::{Entry, Files, Overrides, Scope, has_any_variable, is_quoted, variable_warnings};
use super::service_links;
use super::table::{self, Setting};
use anyhow::{Result, anyhow, ensure};
use clap::{ArgMatches, Command};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(super) const CONFIG_VARIABLE: &str = "RTS_CONFIG";
const DEFAULT_ORIGIN: &str = "the default";

/// What settings are read from.
pub struct Sources {
    /// The parsed [`command`](super::command).
    pub flags: ArgMatches,
    /// The environment variables.
    pub environment: BTreeMap<String, String>,
    /// Where settings files are looked for.
    pub directory: PathBuf,
}

impl Sources {
    /// Those of this process. Exits on `--help`, `--version` and unknown flags.
    pub fn of_process(command: Command) -> Self {
        let text = |os: std::ffi::OsString| os.to_string_lossy().into_owned();
        let environment =
            std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect();
        let flags = command.get_matches_from(command_line::words(std::env::args_os().collect()));
        Self { flags, environment, directory: PathBuf::new() }
    }

    /// The backup that the subcommand `restore` names.
    pub fn file_to_restore(&self) -> Option<&Path> {
        self.flags.subcommand_matches(RESTORE)?.get_one::<PathBuf>("file").map(PathBuf::as_path)
    }

    /// The values of a flag, before and after the subcommand.
    fn flag_values(&self, flag: &str) -> Vec<&str> {
        let places = [Some(&self.flags), self.flags.subcommand().map(|(_, flags)| flags)];
        let values =
            places.into_iter().flatten().filter_map(|flags| flags.get_many::<String>(flag));
        values.flatten().map(String::as_str).collect()
    }

    pub(super) fn merge(&self) -> Result<Merged> {
        let single = table::ALL.iter().filter(|setting| !setting.is_list());
        for flag in single.map(|setting| setting.flag).chain(["config"]) {
            ensure!(self.flag_values(flag).len() <= 1, "--{flag} is given twice: give it once");
        }
        let environment = service_links::without_addresses(&self.environment);
        let given: BTreeMap<_, _> = table::ALL
            .iter()
            .filter_map(|setting| Some((setting.file_key, self.given(setting, &environment)?)))
            .collect();
        let overrides = Overrides {
            settings: given.iter().map(|(key, value)| (*key, value.text.clone())).collect(),
            environment: &environment,
        };
        let named_file = self.flag_values("config").pop().map(str::to_owned);
        let named_file = named_file.as_ref().or(environment.get(CONFIG_VARIABLE));
        let named_file = named_file.filter(|name| !name.is_empty());
        let files = Files::load(&self.directory, named_file, &overrides)?;
        let scope = files.scope(&overrides);

        let mut warnings: Vec<_> = self.stray_variables().collect();
        warnings.extend(variable_warnings(&overrides, &files.references));
        warnings.extend(given.values().filter_map(|value| literal_warning(value, &environment)));
        let mut values = BTreeMap::new();
        for setting in table::ALL {
            let value = if let Some(value) = given.get(setting.file_key) {
                Ok(value.clone())
            } else if let Some(entry) = scope.entry(setting.file_key) {
                warnings.extend(renamed_storage_warning(setting, entry));
                file_value(setting, entry, &scope)
            } else if let Some(default) = setting.default {
                Ok(Value::new(DEFAULT_ORIGIN, default))
            } else {
                continue;
            };
            values.insert(setting.flag, value);
        }
        warnings.extend(files.warnings);
        Ok(Merged { values, files: files.paths, profiles: files.profiles, warnings })
    }

    /// The value of the setting's flag, or else of its variable.
    fn given(&self, setting: &Setting, environment: &BTreeMap<String, String>) -> Option<Value> {
        let values = self.flag_values(setting.flag);
        let flag = (!values.is_empty())
            .then(|| Value::new(&format!("--{}", setting.flag), &values.join(",")));
        let variable = |name: &str| Some(Value::new(name, environment.get(name)?));
        flag.or_else(|| variable(&setting.variable()))
            .or_else(|| variable("PORT").filter(|_| setting.flag == table::PORT.flag))
    }

    /// Warns of variables that look like settings and are none. They cannot stop the start, as they may be meant
    /// for another program that shares the environment.
    fn stray_variables(&self) -> impl Iterator<Item = String> {
        let known = |name: &str| {
            name == CONFIG_VARIABLE || table::ALL.iter().any(|setting| setting.variable() == name)
        };
        let ours = self.environment.iter().filter(|(name, _)| {
            (name.starts_with("RTS_") || *name == "PORT")
                && !service_links::is_set_by_link(name, &self.environment)
        });
        ours.filter_map(move |(name, value)| {
            if service_links::is_address(name, value) {
                Some(format!("{name} is ignored: it has a service's address, and not a port"))
            } else {
                (name != "PORT" && !known(name))
                    .then(|| format!("{name} is no setting: --help lists them"))
            }
        })
    }
}

fn file_value(setting: &Setting, entry: &Entry, scope: &Scope) -> Result<Value> {
    let filled = scope.fill(entry)?;
    let takes_number = ["BOOL", "COUNT", "DURATION", "PORT", "SIZE"].contains(&setting.value_name);
    let text = entry.number.as_ref().filter(|_| takes_number).unwrap_or(&filled);
    let mut value = Value::new(&entry.origin, text);
    if filled != entry.text {
        value.shown = format!("the value filled from {}", entry.placeholder_names());
    }
    Ok(value)
}

/// `docker run --env-file` and the like pass on the quotes and variables that a shell would have replaced.
fn literal_warning(value: &Value, environment: &BTreeMap<String, String>) -> Option<String> {
    let Value { origin, text, .. } = value;
    let fault = if text.split_once("${").is_some_and(|(_, rest)| rest.contains('}')) {
        "has a ${…} that is taken as it is: only files have placeholders"
    } else if has_any_variable(text, environment) {
        "has what looks like a variable's name, which is taken as it is"
    } else if is_quoted(text) {
        "is in quotes, which are taken as part of the value"
    } else {
        return None;
    };
    Some(format!("{origin} {fault}"))
}

/// Version 0.0.1 read `007` as `7`, and so kept its transactions under that name.
fn renamed_storage_warning(setting: &Setting, entry: &Entry) -> Option<String> {
    let number = entry.number.as_ref().filter(|number| **number != entry.text)?;
    [table::STORAGE.flag, table::REDIS_PREFIX.flag].contains(&setting.flag).then(|| {
        format!(
            "{}: version 0.0.1 read {} as {number}; write {number} to use what it stored, or add quotes",
            entry.origin, entry.text
        )
    })
}

/// The text of one setting.
#[derive(Clone)]
struct Value {
    /// The flag, variable or file key that gave it.
    origin: String,
    text: String,
    /// What a message calls it, without any secret.
    shown: String,
}

impl Value {
    fn new(origin: &str, text: &str) -> Self {
        let text = text.trim();
        // A URL has its password before the @, or in its query. Either may contain the other's mark.
        let start = text.rfind('@');
        let query = text.find('?').map(|mark| mark + 1);
        let end = text.to_ascii_lowercase().find("password=").into_iter().chain(query).min();
        let safe = text.get(start.unwrap_or(0)..end.unwrap_or(text.len())).unwrap_or_default();
        let [before, after] = [start, end].map(|cut| cut.map_or("", |_| "…"));
        let shown = format!("{before}{safe}{after}");
        Self { origin: origin.to_owned(), text: text.to_owned(), shown: format!("{shown:?}") }
    }
}

/// The winning value of each setting.
pub(super) struct Merged {
    /// By flag name. An error counts only once the setting is asked for: a demo never asks for the storage.
    values: BTreeMap<&'static str, Result<Value>>,
    pub files: Vec<PathBuf>,
    pub profiles: Vec<String>,
    pub warnings: Vec<String>,
}

impl Merged {
    fn value(&self, setting: &Setting) -> Result<Option<&Value>> {
        let value = self.values.get(setting.flag).map(Result::as_ref);
        value.transpose().map_err(|error| anyhow!("{error:#}"))
    }

    /// `parse` words its error as what follows the value: "is not a port".
    pub fn optional<T>(
        &self,
        setting: &Setting,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(Value { origin, text, shown }) = self.value(setting)? else { return Ok(None) };
        parse(text).map(Some).map_err(|error| anyhow!("{origin}: {shown} {error}"))
    }

    /// Like [`Self::optional`], but `None` in place of the default.
    pub fn given<T>(
        &self,
        setting: &Setting,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let is_given = self.value(setting)?.is_some_and(|value| value.origin != DEFAULT_ORIGIN);
        if is_given { self.optional(setting, parse) } else { Ok(None) }
    }

    /// Each item of a list. An error does not quote the item, which may be a secret.
    pub fn list<T>(&self, setting: &Setting, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
        let Some(Value { origin, text, .. }) = self.value(setting)? else { return Ok(Vec::new()) };
        let item = |(position, item): (usize, &str)| {
            parse(item.trim()).map_err(|error| anyhow!("{origin}: value {position} {error}"))
        };
        (1..).zip(text.split(',')).map(item).collect()
    }

    pub fn required<T>(
        &self,
        setting: &Setting,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<T> {
        self.optional(setting, parse)?.ok_or_else(|| anyhow!("--{} must be set", setting.flag))
    }
}
