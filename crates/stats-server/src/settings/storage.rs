//! The settings that say where transactions are kept.

use super::sources::Merged;
use super::{parse, table};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use store::{Postgres, Sentinel, Storage, Valkey};

pub(super) fn storage(merged: &Merged, environment: &BTreeMap<String, String>) -> Result<Storage> {
    let fsync = merged.optional(&table::FSYNC, parse::switch)?;
    let prefix = merged.required(&table::REDIS_PREFIX, prefix)?;
    let schema = merged.required(&table::POSTGRES_SCHEMA, schema)?;
    let mut storage = merged.required(&table::STORAGE, |text| {
        if !Postgres::is_url(text) {
            return place(text, fsync, prefix);
        }
        ensure!(fsync != Some(false), "always commits before an answer: leave --fsync out");
        Ok(Storage::Postgres(Postgres::new(text, schema, environment)?.into()))
    })?;
    // Ignored, either would have two programmes share their counters.
    let is_given = |setting| merged.given(setting, parse::any_text).map(|own| own.is_some());
    match storage {
        Storage::Postgres(_) => ensure!(
            !is_given(&table::REDIS_PREFIX)?,
            "--redis-prefix does not apply to PostgreSQL: use --postgres-schema"
        ),
        _ => ensure!(
            !is_given(&table::POSTGRES_SCHEMA)?,
            "--postgres-schema needs a postgres:// URL as --storage"
        ),
    }
    let wait_replicas = merged.optional(&table::REDIS_WAIT_REPLICAS, |text| {
        text.parse().ok().context("is not a count")
    })?;
    let authorities = merged.optional(&table::REDIS_CA_FILE, parse::certificates)?;
    let primary = merged.optional(&table::REDIS_SENTINEL, parse::word)?;
    let password = merged.optional(&table::REDIS_SENTINEL_PASSWORD, parse::any_text)?;
    ensure!(
        password.is_none() || primary.is_some(),
        "--redis-sentinel-password needs --redis-sentinel"
    );
    let Storage::Valkey(valkey) = &mut storage else {
        let is_unused = wait_replicas.is_none() && authorities.is_none() && primary.is_none();
        ensure!(is_unused, "the --redis-… settings need a redis:// or rediss:// URL as --storage");
        return Ok(storage);
    };
    ensure!(
        authorities.is_none() || valkey.nodes.is_encrypted(),
        "--redis-ca-file needs a rediss:// URL"
    );
    valkey.wait_replicas = wait_replicas;
    valkey.authorities = authorities;
    valkey.sentinel = primary.map(|primary| Sentinel { primary, password });
    Ok(storage)
}

fn place(text: &str, fsync: Option<bool>, prefix: String) -> Result<Storage> {
    if text.is_empty() || text.contains("://") {
        let nodes = text.parse()?;
        ensure!(fsync != Some(true), "takes no --fsync: set appendfsync always in Valkey instead");
        return Ok(Storage::Valkey(Valkey::new(nodes, prefix).into()));
    }
    // Taken for a directory, it would give each replica totals of its own without a word.
    let has_port = text.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let (small, is_path) = (text.to_ascii_lowercase(), text.starts_with(['.', '/']));
    let is_address = has_port
        || ["redis:", "rediss:", "postgres:", "postgresql:"]
            .iter()
            .any(|own| text.starts_with(own))
        || (!is_path
            && ["host=", "server=", "dbname=", "password="].iter().any(|own| small.contains(own)));
    ensure!(
        !is_address,
        "looks like a server: write postgres://host:port/database or redis://host:port, or for a directory start with ./ and end with /"
    );
    ensure!(
        !text.starts_with('~'),
        "starts with a ~ that no shell has expanded: write the path in full"
    );
    if text.eq_ignore_ascii_case("memory") {
        ensure!(
            fsync != Some(true),
            "has no disk for --fsync: write a directory, or leave --fsync out"
        );
        return Ok(Storage::Memory);
    }
    Ok(Storage::Directory { path: text.into(), fsync: fsync.unwrap_or(true) })
}

/// SQL reads a name without quotes in lower case, so any other would surprise whoever queries it.
fn schema(text: &str) -> Result<String> {
    let is_plain = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '_' | '-');
    ensure!(
        Postgres::is_schema_name(text) && text.chars().all(is_plain),
        "is not a schema's name: write up to 63 small letters, digits, _ and -, and no pg_ at the start"
    );
    Ok(text.to_owned())
}

fn prefix(text: &str) -> Result<String> {
    ensure!(!text.contains(['{', '}']), "has a brace: the keys get theirs anyway");
    parse::word(text)
}
