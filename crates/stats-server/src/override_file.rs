//! Reads overrides without a server: from a file, or as a service lists them.

use crate::control_file::Format;
use crate::handlers::{not_edited, overrides};
use anyhow::{Context, Result, anyhow, bail, ensure};
use contract::{ApiError, Contract, Policy};
use controls::{Controls, Definition, Edit, EditFault, NewOverride};
use prometheus::Registry;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::BTreeMap;
use window::Name;

/// The most that a file may hold, with its aliases written out.
pub const MAX_BYTES: usize = 256 << 20;

const SHAPE: &str = "each control's name with a list of its overrides, such as \
    {\"daily-spend\": [{\"key\": \"card:81\", \"maxSum\": 2000}]}";

/// By the name of their control.
pub type Overrides = BTreeMap<Name, Vec<NewOverride>>;

/// It refuses what `POST /controls/{name}/overrides` would under these controls, but takes lists of any length, and ends
/// that have passed.
pub fn read(bytes: &[u8], format: Format, definitions: &[Definition]) -> Result<Overrides> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_malformed, "it is not valid UTF-8: save it as that");
    let json = match format {
        Format::Json => text,
        Format::Yaml => Cow::Owned(contract::yaml_to_json(&text, MAX_BYTES)?),
    };
    let mut reader = serde_json::Deserializer::from_str(&json);
    let lists = reader.deserialize_map(Lists).and_then(|lists| reader.end().map(|()| lists));
    let lists = lists.map_err(|error| match error.is_data() {
        true => anyhow!("it must have {SHAPE}"),
        false => anyhow!("it is not JSON: {error}"),
    })?;

    let contract = Contract::parse(stats_api::DOCUMENT, Policy::default(), &Registry::new())?;
    let (operation, mut all) = (contract.operation("addOverrides")?, Overrides::new());
    let mut controls = Controls::new([0; 16], 0);
    controls.edit(&Edit::ReplaceAll { definitions: definitions.to_vec(), may_reset: false })?;
    for (name, items) in lists {
        if definitions.iter().all(|own| own.name != name) {
            bail!(
                "{name:?} is not among the controls: correct the name, or leave its overrides out"
            );
        }
        ensure!(!all.contains_key(&name), "it gives {name} twice: join the two lists");
        let mut list = Vec::with_capacity(items.len());
        for (position, item) in items.into_iter().enumerate() {
            let one = operation.body_from_bytes("application/json", format!("[{item}]").as_bytes());
            let place = |error| relocated(&error, "/0", &format!("/{name}/{position}"));
            list.extend(one.and_then(overrides::from_list).map_err(place)?);
        }
        store(&mut controls, &name, list.clone())
            .map_err(|fault| relocated(&not_edited(fault), "/", &format!("/{name}/")))?;
        all.insert(name, list);
    }
    Ok(all)
}

/// The one or two layers of an item of `GET /controls/{name}/overrides`. `distinct_of` is that control's.
pub fn from_listed(mut item: Value, distinct_of: Option<&Name>) -> Result<Vec<NewOverride>> {
    let top = item.as_object_mut().context("an override is no object")?;
    let mut standing = top.remove("standing");
    if let Some(Value::Object(standing)) = &mut standing {
        standing.extend(top.get("key").map(|key| ("key".into(), key.clone())));
    }
    // The models read amounts from text.
    let text = Value::from_iter(standing.into_iter().chain([item])).to_string();
    let mut layers = overrides::from_list(serde_json::from_str(&text)?)?;
    for layer in layers.iter_mut().filter(|own| own.value.ceilings.max_distinct.is_some()) {
        layer.distinct_of = distinct_of.cloned();
    }
    Ok(layers)
}

/// Stores all or none, after the zones that they need.
pub fn store(
    controls: &mut Controls,
    control: &Name,
    overrides: Vec<NewOverride>,
) -> Result<(), EditFault> {
    let edit = Edit::SetOverrides { control: control.clone(), overrides };
    controls
        .zones_needed_by(&edit)
        .iter()
        .chain([&edit])
        .try_for_each(|own| controls.edit(own).map(drop))
}

/// The error, with its paths as they are in the file.
fn relocated(error: &ApiError, start: &str, in_file: &str) -> anyhow::Error {
    let line = |line: &str| match line.strip_prefix(start) {
        Some(rest) => format!("{in_file}{rest}"),
        None => format!("{in_file}: {line}"),
    };
    anyhow!(error.to_string().lines().map(line).collect::<Vec<_>>().join("\n"))
}

/// Keeps each item as text, and a name that is repeated.
struct Lists;

impl<'de> Visitor<'de> for Lists {
    type Value = Vec<(Name, Vec<&'de RawValue>)>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(SHAPE)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
