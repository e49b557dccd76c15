//! Takes over a service's overrides and blocks, and tells of those that do not fit.

use super::super::policy::Policy;
use super::reader::Reader;
use crate::commands::figures::{counted, printable};
use anyhow::{Context, Result};
use controls::{Block, Controls, Edit, EditFault};
use realtime_statistic::override_file;
use serde::Deserialize;
use stats_api::models::Time;
use window::Name;

/// What matters here of a control in the service.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Control {
    pub name: Name,
    pub counting_since: Option<Time>,
    max_distinct: Option<Distinct>,
}

#[derive(Deserialize)]
struct Distinct {
    of: Name,
}

#[derive(Deserialize)]
struct KeyBlock {
    key: Name,
    until: Option<Time>,
    standing: Option<serde::de::IgnoredAny>,
}

/// Those of one list that were refused.
#[derive(Default)]
struct Misfits {
    count: u64,
    first: Option<String>,
}

/// The policy must be in force. Its own overrides of a control replace the service's. Returns the warnings.
pub fn install(
    reader: &Reader,
    live: &[Control],
    policy: &Policy,
    controls: &mut Controls,
) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for Control { name, max_distinct, .. } in live {
        if policy.overrides.contains_key(name) {
            continue;
        }
        let (mut misfits, distinct_of) =
            (Misfits::default(), max_distinct.as_ref().map(|own| &own.of));
        reader.each_item(&format!("/controls/{name}/overrides"), "overrides", |item| {
            let layers = override_file::from_listed(item, distinct_of);
            for layer in layers.context("an override of the service cannot be read")? {
                let key = layer.key.clone();
                misfits.note(&key, override_file::store(controls, name, vec![layer]));
            }
            Ok(())
        })?;
        warnings.extend(misfits.warning("override", &format!(" of {name}")));
    }
    let mut misfits = Misfits::default();
    reader.each_item("/blocks", "blocks", |item| {
        let block = serde_json::from_str(&item.to_string());
        let KeyBlock { key, until, standing } =
            block.context("a block of the service cannot be read")?;
        let until = until.filter(|_| standing.is_none()).map(|own| own.0);
        let edit = Edit::Block { key: key.clone(), block: Block { reason: None, until } };
        misfits.note(&key, controls.edit(&edit).map(drop));
        Ok(())
    })?;
    warnings.extend(misfits.warning("block", ""));
    Ok(warnings)
}

impl Misfits {
    fn note(&mut self, key: &str, stored: Result<(), EditFault>) {
        let Err(fault) = stored else { return };
        self.count += 1;
        self.first.get_or_insert_with(|| match fault {
            EditFault::Invalid { flaw, .. } => {
                format!("for {key}, {} {}", flaw.field, flaw.message)
            }
            _ => format!("{fault} in --controls"),
        });
    }

    fn warning(self, noun: &str, owner: &str) -> Option<String> {
        let (all, why) = (counted(self.count, noun), self.first?);
        Some(printable(&format!("left out {all}{owner} that the service has: {why}")))
    }
}
