//! A Valkey log of format 1: a stream of commands, and a stream with the facts of those that did not simply go through.

use super::Migrate;
use super::facts::{self, Fact};
use crate::command::Command;
use crate::log::valkey::{Predecessor, ValkeyLog};
use crate::log::{Log, LogError, Stamp};
use crate::machine::Machine;
use crate::settings::default_id_retention;
use crate::{GivenSettings, Settings, format};
use std::collections::HashMap;
use std::sync::Once;
use window::{Exceeded, Millis, Transaction};

/// An entry may hold a whole batch.
const PAGE_ENTRIES: usize = 64;
const PAGES_PER_SWEEP: usize = 256;

/// The fields of entries, by their ids, which are "time-number".
type Entries = Vec<(String, HashMap<String, Vec<u8>>)>;

impl Migrate for ValkeyLog {
    async fn unmigrated(&mut self, given: GivenSettings) -> Result<Option<Machine>, LogError> {
        static WARNING: Once = Once::new();
        let [meta_key, log_key, facts_key] = ["meta", "log", "facts"].map(|name| self.key(name));
        let meta: HashMap<String, String> = self.ask(redis::cmd("HGETALL").arg(meta_key)).await?;
        let has_log = match meta.get("format") {
            Some(format) => format == "1",
            None => self.ask::<u64>(redis::cmd("XLEN").arg(&log_key)).await? > 0,
        };
        let newest = redis::cmd("HGET").arg((self.key("state"), "newest")).clone();
        let is_format_1 = has_log && self.ask::<Option<String>>(&newest).await?.is_none();
        // These are what a replica of format 1 changes when it appends or decides.
        let field = |name| format!("{name}={}", meta.get(name).map_or("", String::as_str));
        let expected = ["head", "settled"].map(field).join(" ");
        let found = is_format_1.then(|| Predecessor { keys: vec![log_key, facts_key], expected });
        let earlier = std::mem::replace(&mut self.predecessor, found);
        if !is_format_1 {
            return Ok(None);
        }
        if earlier.is_some() && earlier != self.predecessor {
            WARNING.call_once(|| tracing::warn!(
                "the log cannot be migrated while replicas of the first release write to it: stop them"
            ));
        }
        read(self, &meta, given).await.map(Some)
    }
}

async fn read(
    log: &mut ValkeyLog,
    meta: &HashMap<String, String>,
    given: GivenSettings,
) -> Result<Machine, LogError> {
    let [log_key, facts_key] = ["log", "facts"].map(|name| log.key(name));
    // The entries up to this one may have lost their causes to trimming, so they must not be decided again.
    let decided_through = match meta.get("settled").and_then(|number| number.parse::<f64>().ok()) {
        // Redis 7.2.0 to 7.2.4 store a round number with an exponent.
        Some(number) => number as u64,
        None => {
            let last: Entries =
                log.ask(redis::cmd("XREVRANGE").arg((&facts_key, "+", "-", "COUNT", 1))).await?;
            last.first().and_then(|(id, _)| time_and_number(id)).map_or(0, |(_, number)| number)
        }
    };
    let stored = meta.get("settings").and_then(|flags| settings(flags));
    let mut machine = Machine::empty(stored.unwrap_or_else(|| given.or_defaults()));
    let mut from = "-".to_owned();
    for page in 1.. {
        let entries: Entries = log
            .ask(redis::cmd("XRANGE").arg((&log_key, &from, "+", "COUNT", PAGE_ENTRIES)))
            .await?;
        let Some((last, _)) = entries.last() else { break };
        let decided: Entries = log.ask(redis::cmd("XRANGE").arg((&facts_key, &from, last))).await?;
        let decided: HashMap<_, _> = decided.into_iter().collect();
        for (id, fields) in &entries {
            let facts = decided.get(id).and_then(|fields| fields.get("facts"));
            if apply(&mut machine, id, fields.get("commands"), facts, decided_through).is_none() {
                let fix = "delete it, or choose another --redis-prefix";
                return Err(log
                    .error(format!("entry {id} of {log_key} is unreadable: {fix}"))
                    .into());
            }
        }
        from = format!("({last}");
        if page % PAGES_PER_SWEEP == 0 {
            super::sweep(&mut machine);
        }
    }
    Ok(machine)
}

/// `None` if the entry is unreadable.
fn apply(
    machine: &mut Machine,
    id: &str,
    commands: Option<&Vec<u8>>,
    facts: Option<&Vec<u8>>,
    decided_through: u64,
) -> Option<()> {
    let (time, number) = time_and_number(id)?;
    if let Some(facts) = facts.filter(|_| number <= decided_through) {
        facts::decode(facts)?.into_iter().for_each(|fact| fact.apply_to(machine));
        return Some(());
    }
    for command in format::decode(commands?)? {
        if number <= decided_through {
            as_sent(&command, time).apply_to(machine);
        } else {
            drop(machine.apply(Stamp { time, wall: time }, command).ok()?);
        }
    }
    Some(())
}

/// The fact of a command of which nothing was refused, denied, expired or known already.
fn as_sent(command: &Command, at: Millis) -> Fact {
    let mut transactions = command.transactions().to_vec();
    transactions.iter_mut().for_each(Transaction::normalize_keys);
    match command {
        Command::Clear => Fact::Cleared { at },
        _ => Fact::Recorded { at, transactions, exceeded: Exceeded::default() },
    }
}

fn time_and_number(id: &str) -> Option<(Millis, u64)> {
    let (time, number) = id.split_once('-')?;
    Some((time.parse().ok()?, number.parse().ok()?))
}

/// They are stored as flags: `--window=1m --retention=1h …`.
fn settings(flags: &str) -> Option<Settings> {
    let flags: HashMap<&str, &str> =
        flags.split(' ').filter_map(|flag| flag.split_once('=')).collect();
    let span = |name| flags.get(name)?.parse().ok();
    let (retention, id_retention) = (span("--retention")?, span("--id-retention")?);
    let given = GivenSettings {
        window: span("--window"),
        retention: Some(retention),
        resolution: span("--resolution"),
        id_retention: Some(id_retention).filter(|own| *own != default_id_retention(retention)),
        max_skew: span("--max-skew"),
        memory_limit: flags.get("--memory-limit")?.parse().ok(),
        ..GivenSettings::default()
    };
    Some(given.or_defaults())
}
