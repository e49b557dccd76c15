//! Reads settings files, including those written for Spring Boot.

use super::sources::Layer;
use super::table;
use anyhow::{Context, Result, bail, ensure};
use config::{FileFormat, Format, Map, Value, ValueKind};
use encoding_rs::UTF_8;
use java_properties::PropertiesIter;
use std::path::Path;

/// A later one wins, as in Spring Boot.
const DEFAULT_NAMES: [&str; 3] = ["application.yaml", "application.yml", "application.properties"];

/// The replaced service's file has it, and it changes nothing.
const IGNORED_KEY: &str = "spring.application.name";

/// Dotted keys and their text, in no particular order.
type Entries = Vec<(String, String)>;

/// The named file, or else those of the default names that exist.
pub(super) fn layers(directory: &Path, named: Option<&String>) -> Result<Vec<Layer>> {
    let paths = match named {
        Some(name) => vec![directory.join(name)],
        None => DEFAULT_NAMES
            .iter()
            .map(|name| directory.join(name))
            .filter(|path| path.exists())
            .collect(),
    };
    paths.iter().map(|path| layer(path).with_context(|| path.display().to_string())).collect()
}

fn layer(path: &Path) -> Result<Layer> {
    let bytes = std::fs::read(path)?;
    let (text, ..) = UTF_8.decode(&bytes);
    let is_properties =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("properties"));
    let mut layer = Layer::default();
    for (key, value) in if is_properties { properties(&text)? } else { yaml(&text)? } {
        if let Some(setting) =
            table::ALL.iter().find(|setting| relaxed(setting.file_key) == relaxed(&key))
        {
            ensure!(!layer.has(setting), "{key} is given twice");
            layer.set(setting, &format!("{key} in {}", path.display()), Some(value));
        } else if relaxed(&key) != IGNORED_KEY {
            let known: Vec<&str> = table::ALL.iter().map(|setting| setting.file_key).collect();
            bail!("unknown key {key:?}; the known keys are {}", known.join(", "));
        }
    }
    Ok(layer)
}

/// Spring Boot takes `timeInterval`, `time-interval` and `TIME_INTERVAL` for one key.
fn relaxed(key: &str) -> String {
    key.replace(['-', '_'], "").to_lowercase()
}

fn properties(text: &str) -> Result<Entries> {
    let mut entries = Entries::new();
    PropertiesIter::new_with_encoding(text.as_bytes(), UTF_8)
        .read_into(|key, value| entries.push((key, value)))?;
    Ok(entries)
}

fn yaml(text: &str) -> Result<Entries> {
    let table = FileFormat::Yaml.parse(None, text).map_err(anyhow::Error::from_boxed);
    Ok(flatten(
        "",
        table.context("it is not YAML: write `key: value`, or name the file .properties")?,
    ))
}

fn flatten(prefix: &str, table: Map<String, Value>) -> Entries {
    let entries = |(name, value): (String, Value)| match value.kind {
        ValueKind::Table(table) if !table.is_empty() => flatten(&format!("{prefix}{name}."), table),
        // A section whose keys are all commented out.
        ValueKind::Nil | ValueKind::Table(_) if is_section(&format!("{prefix}{name}.")) => {
            Entries::new()
        }
        ValueKind::Array(items) => {
            vec![(
                format!("{prefix}{name}"),
                items.iter().map(Value::to_string).collect::<Vec<_>>().join(","),
            )]
        }
        ValueKind::Nil | ValueKind::Table(_) => vec![(format!("{prefix}{name}"), String::new())],
        _ => vec![(format!("{prefix}{name}"), value.to_string())],
    };
    table.into_iter().flat_map(entries).collect()
}

fn is_section(prefix: &str) -> bool {
    table::ALL
        .iter()
        .map(|setting| setting.file_key)
        .chain([IGNORED_KEY])
        .any(|key| key.starts_with(prefix))
}
